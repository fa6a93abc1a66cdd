"""Judges the facts that `factstream extract` found in bare texts against those texts' labels."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .corpora.files import Row
from .inventory import PROPERTIES
from .text import Text

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


@dataclass(frozen=True)
class Verdict:
    """On a fact, or on a qualifier of a right one. One that was missed has no confidence."""

    corpus: str
    property: str
    is_right: bool
    confidence: float | None
    is_qualifier: bool = False
    found: Row | None = None


def revision_of(number: int, text: Text) -> Row:
    section = f"== {text.section} ==\n\n" if text.section else ""
    body = section + text.text.replace("\n", "\n\n")
    title = {"title": text.title} if text.corpus == "passages" and text.title else {}
    return {
        "source": "held-out",
        "pageId": number,
        "timestamp": "2020-01-01",
        "format": "text",
        "text": body,
    } | title


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "s"}


def _is_called(value: Row, name: str) -> bool:
    if value.get("type") == "time":
        year, month = map(int, value["time"][1:].split("-")[:2])
        return str(year) in name and (
            not month or not any(m in name.lower() for m in MONTHS) or MONTHS[month - 1] in name.lower()
        )
    if value.get("type") == "quantity":
        digits = re.sub(r"\D", "", name).strip("0")
        return not digits or digits == re.sub(r"\D", "", value["amount"]).strip("0")
    ours, theirs = (
        _words(value.get("label") or value["value"]),
        _words(re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", name)),
    )
    return len(ours & theirs) > len(ours | theirs) / 2


def _verdicts_on(text: Text, found: list[Row], complete: set[str]) -> Iterator[Verdict]:
    names = defaultdict(set, {text.subject: {text.title}} if text.title else {})
    for mention in text.mentions:
        if mention.kinds != ">":
            names[mention.thing].add(text.text[mention.start : mention.end])

    def things(value: Row) -> list[int]:
        return [
            thing
            for thing, own in names.items()
            if thing is not None and any(_is_called(value, name) for name in own)
        ]

    labelled = defaultdict(list)
    for fact in text.facts:
        labelled[fact.subject, fact.property, fact.value].append(fact)
    related = {pair for f in text.facts if f.belief for pair in ((f.subject, f.value), (f.value, f.subject))}
    # A fact of a bare pronoun has no name to be found under.
    missed = {
        key
        for key, same in labelled.items()
        if any(f.belief for f in same) and {key[0], key[2]} <= names.keys()
    }
    unfilled = {(key, role, thing) for key in missed for f in labelled[key] for role, thing in f.qualifiers}
    for row in found:
        prop, confidence = row["property"], row["confidence"]
        pairs = [(s, v) for s in things(row["subject"]) for v in things(row["value"])]
        keys = [(s, prop, v) for s, v in pairs if (s, prop, v) in labelled]
        if not keys and (prop in complete or related.intersection(pairs)):
            yield Verdict(text.corpus, prop, False, confidence, found=row)
        for key in keys[:1]:
            if key in missed:
                missed.remove(key)
                yield Verdict(text.corpus, prop, True, confidence, found=row)
            for qualifier in row["qualifiers"]:
                hits = unfilled & {
                    (key, qualifier["property"], thing) for thing in things(qualifier["value"])
                }
                unfilled -= hits
                if hits or any(f.belief and qualifier["property"] in f.roles for f in labelled[key]):
                    yield Verdict(text.corpus, qualifier["property"], bool(hits), confidence, True, qualifier)
    yield from (Verdict(text.corpus, prop, True, None) for _, prop, _ in missed)
    yield from (Verdict(text.corpus, role, True, None, is_qualifier=True) for _, role, _ in unfilled)


def judge(texts: list[Text], facts: list[Row]) -> list[Verdict]:
    """A fact is wrong where its text would have marked it: for any pair in a complete corpus, and else for a marked pair."""
    on_page = defaultdict(list)
    for fact in facts:
        for page in {evidence["pageId"] for evidence in fact["evidence"]}:
            on_page[int(page)].append(fact)
    complete = {
        "passages": set(PROPERTIES),
        "redocred": {fact.property for text in texts if text.corpus == "redocred" for fact in text.facts},
    }
    return [
        verdict
        for number, text in enumerate(texts)
        for verdict in _verdicts_on(text, on_page[number], complete.get(text.corpus, set(text.judged)))
    ]
