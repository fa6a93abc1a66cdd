"""Writes a draft in the passages' markup, choosing for each slot a name or a pronoun that a reader can resolve."""

import re

from .grammar import Draft, Misfit
from .things import Thing, draw

TITLED = 0.12
_SLOT = re.compile(r"⟦(\d+)([^⟧]*)⟧")
_PRONOUNS = {"he": ("he", "she", "it"), "him": ("him", "her", "it"), "his": ("his", "her", "its")}
_NOUNS = {
    "firm": ["company", "company", "firm", "business", "group"],
    "film": ["film"],
    "book": ["book", "novel"],
    "town": ["town"],
    "band": ["band", "group"],
    "building": ["building"],
    "river": ["river"],
    "product": ["product"],
}
_SENTENCE_START = re.compile(r'((?:^|\n|(?<!\bfl)(?<!\b[bcdr])[.?!]"? )"?(?:\[>?\w+ )?)([a-z])')


class _Writer:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.random = draft, draft.random
        self.ids: dict[Thing, str] = {}
        self.mentioned: list[Thing] = []
        self.aliases: dict[Thing, Thing] = {}

    def mark(self, thing: Thing, words: str, sign: str = "") -> str:
        self.mentioned.append(thing)
        return f"[{sign}{self.ids.setdefault(thing, f'{thing.kind}{len(self.ids) + 1}')} {words}]"

    def _short_name(self, thing: Thing) -> str:
        others = [other for other in self.draft.things if other is not thing]
        if thing.kind == "p":
            if not any(other.kind == "p" and other.stem == thing.stem for other in others):
                return thing.stem
            return thing.name if any(other.given == thing.given for other in others) else thing.given
        is_own = thing.pool == "firm" and thing.stem and all(other.stem != thing.stem for other in others)
        return thing.stem if is_own and thing.name.startswith(f"{thing.stem} ") else thing.name

    def _name(self, thing: Thing) -> str:
        is_short = thing in self.ids and self.random.random() < 0.9
        return thing.lead + self.mark(thing, self._short_name(thing) if is_short else thing.name)

    def _spelled(self, thing: Thing, pattern: str) -> str:
        if thing not in self.aliases:
            pool = "mf"[thing.is_female] if thing.kind == "p" else thing.pool
            self.aliases[thing] = draw(pool, self.draft.era, self.random, "", "")
        alias, initials = self.aliases[thing], "".join(re.findall(r"\b[A-Z]", thing.name))
        if pattern == "I" and len(initials) < 2:
            raise Misfit
        parts = {
            "G": thing.given,
            "%": thing.stem,
            "H": alias.given,
            "&": alias.stem,
            "N": alias.name,
            "I": initials,
        }
        return " ".join(parts.get(word, word) for word in pattern.split())

    def _has_rival(self, thing: Thing) -> bool:
        others = [other for other in self.ids if other is not thing and other.kind == thing.kind]
        return any(thing.kind != "p" or (o.is_topic and o.is_female == thing.is_female) for o in others)

    def _is_eclipsed(self, thing: Thing) -> bool:
        """A predicate has brought in someone else, whom its template could not foresee."""
        alike = [o for o in self.mentioned if (o.kind, o.is_female) == (thing.kind, thing.is_female)]
        topics = [other for other in self.mentioned if other.is_topic]
        return bool(alike) and not alike[-1].is_topic and (thing.kind != "p" or topics[-1:] != [thing])

    def _reference(self, thing: Thing, case: str, is_forced: bool) -> str:
        is_forced &= not self._is_eclipsed(thing) or (thing.kind, case) == ("o", "his")
        if not is_forced and (thing not in self.ids or self._has_rival(thing) or self.random.random() < 0.15):
            return self._name(thing) + "'s" * (case == "his")
        if case == "the" or (
            thing.kind != "p" and not is_forced and case != "his" and self.random.random() < 0.4
        ):
            return self.mark(thing, f"the {self.random.choice(_NOUNS[thing.pool])}", ">")
        return self.mark(thing, _PRONOUNS[case][thing.is_female if thing.kind == "p" else 2], ">")

    def fill(self, slot: re.Match[str]) -> str:
        thing, use = self.draft.things[int(slot[1])], slot[2]
        if thing.members:
            *first, last = map(self._name, thing.members)
            return ", ".join(first) + "," * (len(first) > 1 and self.random.random() < 0.3) + f" and {last}"
        if use == ".unsaid":
            return ""
        if use.startswith("~"):
            return use[1:].split("/")[thing.is_female]
        if use.startswith(".as "):
            return self.mark(thing, use[4:].replace("%", thing.stem), ">")
        if use.startswith(".named "):
            return self.mark(thing, self._spelled(thing, use[7:]))
        if use == ".who":
            return "who" if thing.kind == "p" else "which"
        return self._reference(thing, use.strip(".!"), use.endswith("!")) if use else self._name(thing)


def render(text: str, draft: Draft) -> str:
    writer, heading = _Writer(draft), ""
    if "¶" in text:
        heading, _, text = text.partition(" ¶ ")
        heading = f"# {heading}\n"
    elif (
        opening := re.match(r"⟦(\d+)⟧ (?=[a-z])(?!and |n?or )", text)
    ) and draft.random.random() < TITLED * 2:
        subject = draft.things[int(opening[1])]
        if not subject.members and subject.pool in ("p", *_NOUNS):
            heading = f"# {writer.mark(subject, subject.name)}\n"
            text = text.replace("⟧", ".he⟧", 1) if draft.random.random() < 0.7 else text
    text = " ".join(_SLOT.sub(writer.fill, text).split())
    text = re.sub(r",+( ?[,.;:?)])", r"\1", text.replace(" ,", ",").replace(" .", "."))
    text = re.sub(r"\b([Aa]) (?=(?:\[\w+ )?(?!Uk|Ur|Ug|uni|Eu|one)[aeiouAEIOU])(?![^[]*\])", r"\1n ", text)
    text = _SENTENCE_START.sub(lambda match: match[1] + match[2].upper(), text).replace(".].", ".]")
    facts = []
    for claim in draft.claims:
        subject_id, *values = (writer.ids[thing] for thing in claim.things)
        pairs = " ".join(f"{prop} {value}" for prop, value in zip(claim.properties, values, strict=True))
        facts.append(f"{'? ' * (not claim.is_sure)}{subject_id} {pairs}{' ended' * claim.has_ended}")
    return f"{heading}{text}\n= {'; '.join(facts)}".rstrip()
