"""Expands a rule into words with numbered slots, and gathers the facts that those words state."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random

from .things import Thing, draw
from .verbs import inflect
from .wording import rows, rules

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)(\*?)(?:([=^#])(\w+))?([.~][^{}]+)?\}")
_CALL = re.compile(r"@([-?]?)(\w+)(?::(\w+))?(?:\(([\w,]+)\))?")
_PREDICATES = ("is", "vp", "act", "idle")
_SUBJECTS = ["p"] * 12 + ["firm"] * 5 + ["film", "book", "town", "band"]
_LIST_LENGTHS = [2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 10, 11, 12]
_OF_THE_DEAD = {"P20", "P570", "P119", "P509", "P576"}


class Misfit(Exception):
    """The draws so far make no sensible passage."""


@dataclass
class Claim:
    things: list[Thing]
    """Its subject, its value and its qualifiers' values."""
    properties: list[str]
    is_sure: bool
    has_ended: bool


@cache
def _relations(many_values: bool, many_subjects: bool) -> list[list[str]]:
    return [r for r in rows("relations.tsv") if "M" * many_values in r[5] and "G" * many_subjects in r[5]]


class Draft:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.era = random.randint(1950, 2003) if random.random() < 0.8 else random.randint(1850, 1950)
        self.things: list[Thing] = []
        self.claims: list[Claim] = []
        self.raised: set[tuple[Thing, str]] = set()
        """What has been said or denied of each thing, so that nothing is both."""

    def _draw(self, pool: str, stem: str = "", given: str = "") -> Thing:
        pool = {"x": self.random.choice(_SUBJECTS), "y": self.random.choice(["p", "p", "firm"])}.get(
            pool, pool
        )
        for _ in range(8):
            thing = draw(pool, self.era, self.random, stem, given)
            if not any(
                (thing.name == other.name and not (stem and given))
                or (thing.stem == other.stem != stem)
                or (thing.given == other.given != given)
                for other in self.things
                if thing.stem or thing.name == other.name
            ):
                self.things.append(thing)
                return thing
        raise Misfit

    def _choose(self, line: str, is_bare: bool) -> str:
        def option(match: re.Match[str]) -> str:
            if match[1].startswith("?"):
                return "" if is_bare or self.random.random() < 0.5 else match[1][1:]
            return self.random.choice(match[1].split("|"))

        while "<" in line:
            line = _CHOICE.sub(option, line)
        return line

    def _relate(self, line: str) -> str:
        """Fills a template's `$` words from one relation."""
        subject, predicate, link, value, prop, _ = self.random.choice(_relations("$M" in line, "$G" in line))
        is_present, predicate = predicate[0] == "*", predicate.lstrip("*")
        if "$_" in line and not link:
            raise Misfit
        words = {"S": subject, "G": subject, "V": value, "M": value, "P": prop, "in": link, "_": link}
        return re.sub(
            r"\$(verb(?::(\w+))?|in|[SGVMP_])",
            lambda m: words[m[1]] if m[1] in words else inflect(predicate, m[2] or "", is_present),
            line,
        )

    def _bind(self, slot: re.Match[str], scope: dict[str, Thing], is_topic: bool) -> str:
        name, is_list, tie, other, use = slot.groups("")
        if name not in scope:
            pool = name[:-1]
            if is_list:
                members = [self._draw(pool) for _ in range(self.random.choice(_LIST_LENGTHS))]
                self.things.append(Thing(pool, members[0].kind, members=members))
            elif tie:
                model = scope[other]
                pool = "mf"[model.is_female] if tie != "=" else pool
                self._draw(pool, model.stem * (tie != "^"), model.given * (tie != "="))
            else:
                self._draw(pool)
            scope[name] = self.things[-1]
            scope[name].is_topic = is_topic
        return f"⟦{self.things.index(scope[name])}{use}⟧"

    def _state(self, fact: str, scope: dict[str, Thing], stance: str) -> set[tuple[Thing, str]]:
        """A fact about a slot that was left out is dropped, and so is such a qualifier."""
        subject, prop, value, *rest = fact.lstrip("?!- ").removesuffix("ended").split()
        if subject not in scope or value not in scope:
            return set()
        if prop[0] == "~":
            subject, prop, value = value, prop[1:], subject
        pairs = [(role, name) for role, name in zip(rest[::2], rest[1::2], strict=True) if name in scope]
        raised = set()
        for one, other in product(*(scope[n].members or [scope[n]] for n in (subject, value))):
            if prop == "P26" and one.is_female == other.is_female and self.random.random() < 0.9:
                raise Misfit
            named = ("P25" if other.is_female else "P22") if prop == "PARENT" else prop
            raised |= {(one, named), (other, f"~{named}")}
            if fact[0] != "-" and (stance != "-" or fact[0] == "!"):
                things = [one, other, *(scope[name] for _, name in pairs)]
                properties = [named, *(role for role, _ in pairs)]
                self.claims.append(
                    Claim(things, properties, not stance and fact[0] != "?", fact.endswith("ended"))
                )
        return raised

    def expand(self, rule: str, given: tuple[Thing, ...] = (), form: str = "", stance: str = "") -> str:
        """`stance` is "-" inside a clause that is not asserted, and "?" inside one that may be."""
        lines = rules().get(rule) or rules().get(f"{rule}@{given[0].pool}")
        if not lines:
            raise Misfit
        line = self._choose(self.random.choice(lines), form in ("not", "nt", "never", "base"))
        text, _, facts = (self._relate(line) if "$" in line else line).partition(" => ")
        scope = dict(zip("AB", given, strict=False))
        text = _SLOT.sub(lambda slot: self._bind(slot, scope, rule not in _PREDICATES), text)
        raised = {pair for fact in facts.split("; ") if fact for pair in self._state(fact, scope, stance)}
        if rule in _PREDICATES:
            is_present = text[0] == "*" or (text[0] == "~" and self.random.random() < 0.5)
            text = inflect(text.lstrip("*~"), form, is_present, f"⟦{self.things.index(given[0])}.he⟧")
            raised.add((given[0], line))
            if is_present:
                raised.add((given[0], "alive"))
        if any(prop != "alive" for _, prop in raised & self.raised):
            raise Misfit
        self.raised |= raised
        if any(prop in _OF_THE_DEAD and (thing, "alive") in self.raised for thing, prop in self.raised):
            raise Misfit

        def call(match: re.Match[str]) -> str:
            names = match[4].split(",") if match[4] else []
            for name in names:
                if name not in scope:
                    scope[name] = self._draw(name[:-1])
                scope[name].is_topic = True
            return self.expand(
                match[2], tuple(scope[name] for name in names), match[3] or "", match[1] or stance
            )

        return _CALL.sub(call, text)
