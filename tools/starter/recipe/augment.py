"""Varies a sample in ways that leave its labels true."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from .sample import Sample
from .text import Fact
from .words import Vocabulary


def excerpt(sample: Sample, first: int, end: int) -> Sample:
    """Some of a document's sentences. A fact that may rest on the others becomes unknown."""
    start, stop = sample.sentences[first], [*sample.sentences, len(sample.words)][end]
    mentions = [
        replace(m, start=m.start - start, end=m.end - start)
        for m in sample.mentions
        if start <= m.start and m.end <= stop
    ]

    def is_stated(fact: Fact) -> bool:
        # The first sentence is cited for naming the subject, which the title now does.
        missing = {n for n in fact.evidence if not first <= n < end}
        if missing == {0} and sample.title and len(fact.evidence) > 1:
            return sample.subject in (fact.subject, fact.value)
        return not missing and (bool(fact.evidence) or first == 0)

    facts = [fact if is_stated(fact) else replace(fact, belief=None) for fact in sample.facts]
    return replace(sample, words=sample.words[start:stop], mentions=mentions, facts=facts, sentences=[])


class Renamer:
    """Swaps rare words in names for others, so that a text that comes often is not learned by heart."""

    def __init__(self, samples: list[Sample], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        pools = defaultdict(set)
        for sample in samples:
            if sample.corpus == "docred":
                for kind, word in self._rare_words(sample):
                    pools[kind].add(word)
                for mention in sample.mentions:
                    if mention.kinds == "p" and mention.end - mention.start == 2:
                        pools["p"].update(word for word in [sample.words[mention.end - 1]] if word.istitle())
        self.pools = {kind: sorted(words) for kind, words in pools.items()}

    def _rare_words(self, sample: Sample) -> list[tuple[str, str]]:
        return [
            (mention.kinds, word)
            for mention in sample.mentions
            if mention.kinds in ("p", "o", "l")
            for word in sample.words[mention.start : mention.end]
            if word.istitle() and len(self.vocabulary.pieces(word)) > 1
        ]

    def __call__(self, sample: Sample, random: Random) -> Sample:
        swaps = {word: random.choice(self.pools[kind]) for kind, word in self._rare_words(sample)}
        return replace(
            sample,
            words=[swaps.get(w, w) for w in sample.words],
            title=[swaps.get(w, w) for w in sample.title],
        )


def in_capitals(sample: Sample, random: Random) -> Sample:
    """Puts some names, or their last words, in capitals."""
    words = list(sample.words)
    for mention in sample.mentions:
        if mention.kinds in ("p", "o", "l") and random.random() < 0.6:
            start = mention.end - 1 if mention.kinds == "p" and random.random() < 0.4 else mention.start
            words[start : mention.end] = [word.upper() for word in words[start : mention.end]]
    return replace(sample, words=words)
