"""Generates short, fully marked passages from the templates that contrasts/README.md describes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from random import Random

from ..markup import parse_passage
from ..text import Text
from .grammar import Draft, Misfit
from .render import render

KINDS = (
    "claims",
    "unreal",
    "negation",
    "pronouns",
    "namesakes",
    "pairs",
    "direction",
    "lookalikes",
    "aliases",
)
COUNT = 40_000
FEWEST_WORDS, MOST_WORDS = 7, 45


def generate(count: int, seed: int = 0) -> Iterator[tuple[str, str]]:
    """Different passages, each after its kind. Some kinds have two turns, since they have the most frames."""
    random, seen = Random(seed), set[str]()
    for _, kind in zip(range(count), cycle([*KINDS, "claims", "pairs", "pronouns"])):
        while True:
            draft = Draft(random)
            try:
                passage = render(draft.expand(kind), draft)
            except Misfit:
                continue
            body = passage.rpartition("\n")[0]
            if FEWEST_WORDS <= len(body.split()) - body.count("[") <= MOST_WORDS and body not in seen:
                break
        seen.add(body)
        yield kind, passage


def read() -> Iterator[Text]:
    for _, passage in generate(COUNT):
        yield replace(parse_passage(passage), corpus="contrasts")
