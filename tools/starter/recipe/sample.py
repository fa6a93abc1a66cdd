"""A text cut into words, as it is packed and trained on."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from .text import Fact, Mention, Text
from .words import WORD

_PERSONAL_PRONOUNS = {"he", "him", "his", "she", "her"}


@dataclass
class Sample:
    """See `Text` for the fields. Here offsets count words."""

    corpus: str
    words: list[str]
    mentions: list[Mention]
    facts: list[Fact]
    title: list[str] = field(default_factory=list)
    section: list[str] = field(default_factory=list)
    subject: int | None = None
    judged: list[str] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    held_out: bool = False
    judged_of_subject: dict[str, float] = field(default_factory=dict)


def sample_of(text: Text) -> Sample:
    matches = list(WORD.finditer(text.text))
    words, starts, ends = [m[0] for m in matches], [m.start() for m in matches], [m.end() for m in matches]
    mentions: dict[tuple[int, int], Mention] = {}
    for mention in text.mentions:
        start, end = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
        if start < end:
            mentions.setdefault((start, end), Mention(start, end, mention.kinds, mention.thing))
    for n, word in enumerate(words):
        if word.lower() in _PERSONAL_PRONOUNS and not any(start <= n < end for start, end in mentions):
            mentions[n, n + 1] = Mention(n, n + 1, ">", None)
    return Sample(
        text.corpus,
        words,
        [mentions[span] for span in sorted(mentions)],
        text.facts,
        WORD.findall(text.title),
        WORD.findall(text.section),
        text.subject,
        text.judged,
        [bisect_left(starts, start) for start in text.sentences],
        text.held_out,
        text.judged_of_subject,
    )
