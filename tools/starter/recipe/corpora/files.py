"""What the corpora's readers share."""

import gzip
import json
import re
import zlib
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..inventory import PROPERTIES, QUALIFIERS
from ..text import Text

Row = dict[str, Any]

PRONOUN = re.compile(
    r"he|him|his|she|her|it|its|they|them|their|who|whose|which|(?:him|her|it)self", re.IGNORECASE
)


def read_rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(map(json.loads, file) if ".jsonl" in path.suffixes else json.load(file))


def wikidata_properties(data: Path) -> list[Row]:
    return read_rows(data / "wikimedia/properties/properties_2022.json.gz")


def fingerprint(text: str) -> int:
    """The same for one sentence in two corpora, however each spaced, cased and punctuated it."""
    return zlib.crc32(re.sub(r"[^a-z]", "", text.lower())[:60].encode())


def is_held_out(text: str) -> bool:
    return fingerprint(text) % 10 == 0


def join_tokens(tokens: list[str]) -> tuple[str, list[int]]:
    """The text, and where each token starts, with one more start past the end."""
    return " ".join(tokens), [0, *accumulate(len(token) + 1 for token in tokens)]


def narrow_kinds(text: Text) -> Text:
    """Gives an untyped corpus's mentions the kinds that their facts and their capitals allow."""
    for mention in text.mentions:
        words = text.text[mention.start : mention.end]
        if PRONOUN.fullmatch(words):
            mention.kinds = ">"
            continue
        limits = [PROPERTIES[fact.property].subject for fact in text.facts if fact.subject == mention.thing]
        limits += [PROPERTIES[fact.property].value for fact in text.facts if fact.value == mention.thing]
        limits += [
            QUALIFIERS[p].value for fact in text.facts for p, q in fact.qualifiers if q == mention.thing
        ]
        for limit in limits:
            mention.kinds = "".join(kind for kind in mention.kinds if kind in limit) or mention.kinds
        if words.islower():
            # "The actor" and "who" stand for a person, and name none.
            mention.kinds = "".join(kind for kind in mention.kinds if kind in "rctnx") or ">"
    return text
