"""What the starter reads: kinds of mention, properties and qualifiers."""

import csv
from dataclasses import dataclass
from pathlib import Path

HOME = Path(__file__).parent.parent

KINDS = {
    "p": "person",
    "o": "organization",
    "l": "place",
    "w": "work",
    "e": "event",
    "d": "product",
    "x": "other",
    "t": "time",
    "n": "quantity",
    "r": "role",
    "c": "concept",
    ">": "reference",
}
"""Each kind has a letter, so that a set of kinds is a string. A reference is a pronoun, or "the company"."""

ALL_KINDS = "".join(KINDS)
NAMES = "polwedx"
THINGS = ALL_KINDS.removesuffix(">")


@dataclass(frozen=True)
class Signature:
    """The kinds that a property's subject and value may have."""

    label: str
    subject: str
    value: str


def _read(name: str) -> dict[str, Signature]:
    with (HOME / name).open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["id"]: Signature(row["label"], row.get("subject", ""), row["value"]) for row in rows}


PROPERTIES = _read("properties.tsv")
QUALIFIERS = _read("qualifiers.tsv")

SINGLE_VALUED = {"P22", "P25", "P569", "P570", "P571", "P576"}
STRING_VALUED = {"P249", "P670", "P1545"}

ENDED = "ended"
"""That a fact holds no longer is scored as one more role, which its value fills."""

ROLES = [*QUALIFIERS, ENDED]
