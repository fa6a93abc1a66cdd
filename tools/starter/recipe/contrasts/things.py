"""Draws the people, firms, places and dates that fill a passage's slots."""

import re
from calendar import month_name
from dataclasses import dataclass, field
from random import Random

from .wording import pools

_YEARS = {
    "year": (0, 0),
    "later": (3, 14),
    "when": (-9, 9),
    "date": (-9, 9),
    "born": (-55, -28),
    "byear": (-55, -28),
    "died": (15, 22),
    "dyear": (15, 22),
}
"""Counted from the passage's era, so that lives run forwards."""
_MONTHS = list(month_name)[1:]
_PART = re.compile(r"\{(\w+)\}")


@dataclass(eq=False)
class Thing:
    pool: str
    kind: str
    name: str = ""
    lead: str = ""
    """An article or a preposition, which stays outside the mention."""
    stem: str = ""
    """A surname, or the word that sets a firm apart."""
    given: str = ""
    is_female: bool = False
    is_topic: bool = False
    """A reader could take a later pronoun to mean it."""
    members: list["Thing"] = field(default_factory=list)


def _pick(pool: str, random: Random) -> str:
    entry = random.choice(pools()[pool][1]).replace("%", "{stem}")
    return _PART.sub(lambda part: _pick(part[1], random), entry)


def _date(pool: str, era: int, random: Random) -> Thing:
    year = era + random.randint(*_YEARS[pool])
    if pool.endswith("year") or pool == "later":
        return Thing(pool, "t", str(year))
    day, month = random.randint(1, 28), random.randrange(12)
    name = _MONTHS[month]
    nth = f"{day}{'th' if 3 < day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
    days = [f"{day} {name} {year}", f"{name} {day}, {year}"] * 4 + [
        f"{nth} {name} {year}",
        f"{day} {name[:3]} {year}",
        f"{name[:3]}{'.' * (len(name) > 3)} {day}, {year}",
        f"{year}-{month + 1:02}-{day:02}",
    ]
    if random.random() < 0.3:
        return Thing(pool, "t", random.choice(days), "" if pool == "date" else "on ")
    return Thing(
        pool, "t", f"{name} {year}" if random.random() < 0.2 else str(year), "in " * (pool != "date")
    )


def draw(pool: str, era: int, random: Random, stem: str = "", given: str = "") -> Thing:
    if pool in _YEARS:
        return _date(pool, era, random)
    if pool in ("p", "m", "f"):
        is_female = pool == "f" or (pool == "p" and random.random() < 0.5)
        given, stem = (
            given or _pick("female" if is_female else "male", random),
            stem or _pick("surname", random),
        )
        initial = f" {random.choice('ABCDEFGHJKLMRSTW')}." * (random.random() < 0.04)
        return Thing("p", "p", f"{given}{initial} {stem}", "", stem, given, is_female)
    kind, entries = pools()[pool]
    entry = random.choice([entry for entry in entries if "%" in entry] if stem else entries)
    if "%" in entry and kind != "n":
        stem = stem or _pick("stem", random)
        entry = entry.replace("%", stem)
    name = _PART.sub(lambda part: _pick(part[1], random), entry)
    return Thing(pool, kind, name.removeprefix("the "), "the " * name.startswith("the "), stem)
