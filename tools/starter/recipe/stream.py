"""An endless, seeded stream of training windows, in which each corpus has its share of the pieces."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random

from .augment import Renamer, excerpt, in_capitals
from .sample import Sample
from .window import Window, window_of
from .words import Vocabulary

RENAMED = {"passages": 0.7, "redocred": 0.6, "hyperred": 0.3, "docred": 0.15}
IN_CAPITALS = 0.03
EXCERPTS, TITLED = 0.25, 0.15
LONGEST_JOINED = 150
"""In words."""


def _name_words(sample: Sample) -> set[str]:
    return {
        word.lower()
        for mention in sample.mentions
        if mention.kinds in ("p", "o", "l")
        for word in sample.words[mention.start : mention.end]
        if word[0].isupper()
    }


@dataclass
class Position:
    """How far the stream has come, so that a resumed run goes on to texts that it has not seen."""

    windows: int = 0
    taken: dict[str, int] = field(default_factory=dict)


class Stream:
    def __init__(
        self, samples: list[Sample], vocabulary: Vocabulary, shares: dict[str, float], position: Position
    ) -> None:
        self.vocabulary, self.shares, self.position = vocabulary, shares, position
        self.rename = Renamer(samples, vocabulary)
        self.samples = defaultdict(list)
        for sample in samples:
            if not sample.held_out:
                self.samples[sample.corpus].append(sample)
        self.pieces = dict.fromkeys(shares, 0)
        self.shuffled = cache(self._shuffled)

    def _shuffled(self, corpus: str, epoch: int) -> list[Sample]:
        return Random(f"{corpus} {epoch}").sample(self.samples[corpus], len(self.samples[corpus]))

    def _peek(self, corpus: str) -> Sample:
        epoch, n = divmod(self.position.taken.get(corpus, 0), len(self.samples[corpus]))
        return self.shuffled(corpus, epoch)[n]

    def _take(self, corpus: str, random: Random) -> Sample:
        sample = self._peek(corpus)
        self.position.taken[corpus] = self.position.taken.get(corpus, 0) + 1
        if sample.sentences:
            draw, count = random.random(), len(sample.sentences)
            if draw < EXCERPTS and sample.subject is not None and count > 3:
                sample = excerpt(sample, random.randint(1, count // 2), count)
            elif draw > EXCERPTS + TITLED:
                sample = replace(sample, title=[])
        if random.random() < RENAMED.get(corpus, 0):
            sample = self.rename(sample, random)
        return in_capitals(sample, random) if random.random() < IN_CAPITALS else sample

    def next(self) -> Window:
        random = Random(self.position.windows)
        self.position.windows += 1
        corpus = min(self.shares, key=lambda corpus: self.pieces[corpus] / self.shares[corpus])
        samples, room = [self._take(corpus, random)], random.randint(0, LONGEST_JOINED)
        while not samples[0].title and not self._peek(corpus).title:
            if sum(len(sample.words) for sample in [*samples, self._peek(corpus)]) > room:
                break
            # Generated names come from small pools, and a neighbour's namesake would make a short name ambiguous.
            if corpus == "contrasts" and any(
                _name_words(s) & _name_words(self._peek(corpus)) for s in samples
            ):
                break
            samples.append(self._take(corpus, random))
        window = window_of(samples, self.vocabulary)
        self.pieces[corpus] += len(window.pieces)
        return window
