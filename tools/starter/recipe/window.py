"""Lays samples out as one input of the encoder: `[CLS] title | section [SEP] paragraph [SEP] paragraph [SEP]`."""

from dataclasses import dataclass, field, replace

from .inventory import NAMES
from .model.encoder import POSITIONS
from .sample import Sample
from .text import Fact
from .words import PARAGRAPH, SHAPES, Vocabulary, shape_of

LONGEST_MENTION = 14
"""In words."""


@dataclass
class Span:
    """A mention, by its first and last piece."""

    first: int
    last: int
    kinds: str
    thing: int | None
    part: int
    is_guess: bool = False
    """The model found it, and the corpus does not mark it."""


@dataclass
class Window:
    corpus: str
    pieces: list[int]
    shapes: list[int]
    paragraphs: list[list[tuple[int, int]]] = field(default_factory=list)
    """The first and last piece of each word."""
    mentions: list[Span] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    part_starts: list[int] = field(default_factory=list)
    """Short samples share a window, each as a part."""
    judged: list[list[str]] = field(default_factory=list)
    judged_of: dict[int, dict[str, float]] = field(default_factory=dict)
    """By thing and property, the chance that a fact is marked."""

    def candidates(self) -> list[tuple[int, int]]:
        """Every span that could be a mention."""
        return [
            (first, last)
            for words in self.paragraphs
            for n, (first, _) in enumerate(words)
            for _, last in words[n : n + LONGEST_MENTION]
        ]


def _append(
    window: Window, words: list[str], vocabulary: Vocabulary, in_heading: bool
) -> list[tuple[int, int]]:
    bounds = []
    for word in words:
        pieces = vocabulary.pieces(word)
        if len(window.pieces) + len(pieces) >= POSITIONS and word != PARAGRAPH:
            break
        bounds.append((len(window.pieces), len(window.pieces) + len(pieces) - 1))
        window.pieces += pieces
        window.shapes += [shape_of(word) + SHAPES * in_heading] * len(pieces)
    return bounds


def _add(window: Window, sample: Sample, vocabulary: Vocabulary, names: dict[str, int]) -> None:
    part = len(window.part_starts)
    window.part_starts.append(len(window.pieces))
    window.judged.append(sample.judged)
    # Two parts that use one name speak of one thing.
    named = [
        (" ".join(sample.words[m.start : m.end]), m.thing)
        for m in sample.mentions
        if m.kinds != ">" and m.thing is not None
    ]
    is_own = sample.corpus in ("passages", "contrasts")
    known = {thing: names[name] for name, thing in named if name in names and is_own}

    def renumbered(thing: int) -> int:
        return known.get(thing, 1000 * part + thing)

    names.update((name, renumbered(thing)) for name, thing in named)
    if sample.title:
        heading = _append(
            window,
            [*sample.title, *["|"] * bool(sample.section), *sample.section, PARAGRAPH],
            vocabulary,
            True,
        )
        if sample.subject is not None:
            window.judged_of[renumbered(sample.subject)] = sample.judged_of_subject
            window.mentions.append(
                Span(
                    heading[0][0], heading[len(sample.title) - 1][1], NAMES, renumbered(sample.subject), part
                )
            )
    bounds = _append(window, sample.words, vocabulary, False)
    _append(window, [PARAGRAPH], vocabulary, False)
    window.paragraphs.append([])
    for word, bound in zip(sample.words, bounds, strict=False):
        if word == PARAGRAPH:
            window.paragraphs.append([])
        else:
            window.paragraphs[-1].append(bound)
    window.mentions += [
        Span(
            bounds[m.start][0],
            bounds[m.end - 1][1],
            m.kinds,
            None if m.thing is None else renumbered(m.thing),
            part,
        )
        for m in sample.mentions
        if m.end <= len(bounds)
    ]
    window.facts += [
        replace(
            f,
            subject=renumbered(f.subject),
            value=renumbered(f.value),
            qualifiers=[(p, renumbered(q)) for p, q in f.qualifiers],
        )
        for f in sample.facts
    ]


def window_of(samples: list[Sample], vocabulary: Vocabulary) -> Window:
    """What does not fit is cut off."""
    window = Window(samples[0].corpus, [vocabulary.ids["[CLS]"]], [SHAPES - 1])
    names: dict[str, int] = {}
    for sample in samples:
        _add(window, sample, vocabulary, names)
    del window.pieces[POSITIONS:], window.shapes[POSITIONS:]
    return window
