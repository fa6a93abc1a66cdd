"""Sentences that were labelled from Wikidata's statements. Most have only the pair of one fact marked."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..inventory import PROPERTIES, THINGS
from ..text import Fact, Mention, Text
from .files import Row, fingerprint, is_held_out, narrow_kinds, read_rows

# The cleanest come first, and a property takes from the next only while it lacks examples.
CORPORA = [
    "wiki80",
    "wiki80-more",
    "emerge",
    "zsre",
    "wita",
    "wiki-nre",
    "text2kgbench",
    "wiki20m",
    "wdv",
    "kelm",
    "wiki-zsl",
    "trex",
]
TEXTS_A_PROPERTY = 350
# Their distant labels are nearly all of sentences that only name the value, such as a language by a nationality.
SELDOM_STATED = {"P37", "P30", "P364", "P407", "P937", "P1412"}
CHECKED_BY_PEOPLE = {"wiki80", "wiki80-more", "emerge"}

TIME_ROLES = ["P577", "P580", "P582", "P585"]


def _text(corpus: str, row: Row, roles: list[str]) -> Text:
    mentions = [
        Mention(start, end, "t" if entity["type"] == "TIME" else THINGS, n)
        for n, entity in enumerate(row["entities"])
        for start, end in entity["mentions"]
    ]
    facts = [
        Fact(
            f["subject"],
            f["property"],
            f["value"],
            [(q["property"], q["value"]) for q in f["qualifiers"]],
            roles=roles,
        )
        for f in row["facts"]
        if f["property"] in PROPERTIES
    ]
    return narrow_kinds(Text(corpus, row["text"], mentions, facts, held_out=is_held_out(row["text"])))


def read(data: Path) -> Iterator[Text]:
    for row in read_rows(data / "corpora/complextred.jsonl.gz"):
        yield _text("complextred", row, TIME_ROLES)
    counts: Counter[str] = Counter()
    seen: set[int] = set()
    for name in CORPORA:
        for row in sorted(
            read_rows(data / f"corpora/{name}.jsonl.gz"), key=lambda row: fingerprint(row["text"])
        ):
            text = _text("distant", row, [])
            if name not in CHECKED_BY_PEOPLE:
                text.facts = [fact for fact in text.facts if fact.property not in SELDOM_STATED]
            properties = {fact.property for fact in text.facts}
            if fingerprint(text.text) not in seen and any(counts[p] < TEXTS_A_PROPERTY for p in properties):
                seen.add(fingerprint(text.text))
                counts.update(properties)
                yield text
