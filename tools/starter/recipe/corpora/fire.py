"""FIRE: financial news, with its own relations put as Wikidata's properties."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..text import Fact, Mention, Text
from .files import Row, is_held_out, read_rows

TEST_LINES = 300

KINDS = {
    "Company": "o",
    "Person": "p",
    "Location": "l",
    "GeopoliticalEntity": "lo",
    "Date": "t",
    "Money": "n",
    "Quantity": "n",
    "Designation": "rc",
    "Sector": "c",
    "Product": "dc",
    "BusinessUnit": "olc",
}
JUDGED = ["P108", "P127", "P159", "P169", "P355", "P414", "P749"]

# FIRE takes a bracket into a firm's name, and does not tell a planned deal from a done one, or a seat from a branch.
BRACKET = re.compile(r" ?\((?:(?P<exchange>[A-Z][\w ]+?) ?: ?(?P<ticker>[A-Z.]+)\))?")
PLANNED = re.compile(
    r"\b(to (acquire|buy|purchase|take|sell|merge)|will|would|agree\w*|plan\w*|propos\w+|pending|bid)\b",
    re.IGNORECASE,
)
SEAT = re.compile(r"headquarter|based", re.IGNORECASE)
CHIEF = re.compile(r"\bCEO\b|chief executive", re.IGNORECASE)


class _Reading:
    def __init__(self, row: Row) -> None:
        self.row = row
        self.text: str = row["text"]
        self.types: list[str] = [entity["type"] for entity in row["entities"]]

    def words(self, thing: int) -> str:
        return self.text[slice(*self.row["entities"][thing]["mentions"][0])]

    def pairs(self, relation: str) -> list[tuple[int, int]]:
        return [(f["subject"], f["value"]) for f in self.row["facts"] if f["property"] == relation]

    def values(self, subjects: list[int], relation: str, of_type: str) -> list[int]:
        return [v for s, v in self.pairs(relation) if s in subjects and self.types[v] == of_type]

    def acquisitions(self) -> Iterator[Fact]:
        for buyer, bought in self.pairs("ActionBuy"):
            about = self.pairs("Actionto") + self.pairs("Propertyof")
            deal = [bought, *(s for s, v in about if v == bought and self.types[s] == "Action")]
            qualifiers = [("P580", date) for date in self.values(deal, "Actionin", "Date")]
            qualifiers += [("P2130", price) for price in self.values(deal, "Value", "Money")]
            is_sure = self.types[bought] == "Company" and not PLANNED.search(self.text)
            yield Fact(bought, "P127", buyer, qualifiers, 1.0 if is_sure else None, ["P580", "P2130"])
        for seller, sold in self.pairs("ActionSell"):
            yield Fact(sold, "P127", seller, belief=None)
        for part, whole in self.pairs("Propertyof"):
            yield Fact(part, "P127", whole, belief=None)

    def jobs(self) -> Iterator[Fact]:
        jobs = [(person, firm) for person, firm in self.pairs("Employeeof") if self.types[person] == "Person"]
        for person, firm in jobs:
            titles = self.values([person], "Designation", "Designation")
            is_only = [who for who, _ in jobs].count(person) == 1
            yield Fact(
                person, "P108", firm, [("P39", title) for title in titles if is_only], roles=["P39"] * is_only
            )
            if any(CHIEF.search(self.words(title)) for title in titles):
                yield Fact(firm, "P169", person, belief=1.0 if is_only else None)

    def firms(self) -> Iterator[Fact]:
        yield from (Fact(firm, "P749", parent) for firm, parent in self.pairs("Subsidiaryof"))
        yield from (
            Fact(firm, "P452", sector)
            for firm, sector in self.pairs("Sector")
            if self.types[firm] == "Company"
        )
        for thing, place in self.pairs("Locatedin"):
            is_seat = (self.types[thing], self.types[place]) == ("Company", "Location") and SEAT.search(
                self.text
            )
            yield Fact(thing, "P159", place, belief=1.0 if is_seat else None)
            yield from (Fact(thing, p, place, belief=None) for p in ("P17", "P131"))


def _text(row: Row) -> Text:
    reading = _Reading(row)
    facts = [*reading.acquisitions(), *reading.jobs(), *reading.firms()]
    mentions, count = [], len(row["entities"])
    for n, entity in enumerate(row["entities"]):
        [[start, end]] = entity["mentions"][:1]
        bracket = BRACKET.search(reading.text, start + 1, end)
        if entity["type"] in KINDS:
            mentions.append(Mention(start, bracket.start() if bracket else end, KINDS[entity["type"]], n))
        if bracket and bracket["ticker"]:
            mentions += [
                Mention(*bracket.span("exchange"), "o", count),
                Mention(*bracket.span("ticker"), "x", count + 1),
            ]
            facts.append(Fact(n, "P414", count, [("P249", count + 1)], roles=["P249"]))
            count += 2
    marked = {mention.thing for mention in mentions}
    facts = [fact for fact in facts if {fact.subject, fact.value} <= marked]
    return Text("fire", reading.text, mentions, facts, judged=JUDGED, held_out=is_held_out(reading.text))


def read(data: Path) -> Iterator[Text]:
    return map(_text, read_rows(data / "corpora/fire.jsonl.gz")[:-TEST_LINES])


def read_test(data: Path) -> Iterator[Text]:
    return map(_text, read_rows(data / "corpora/fire.jsonl.gz")[-TEST_LINES:])
