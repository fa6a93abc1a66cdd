"""Corpora with no facts: Few-NERD (Ding et al. 2021) for kinds, and GAP, GUM and LitBank for coreference."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..text import Mention, Text
from .files import PRONOUN, Row, fingerprint, is_held_out, read_rows

FEW_NERD = {
    "person": "p",
    "organization": "o",
    "location": "l",
    "building": "l",
    "art": "w",
    "event": "e",
    "product": "d",
    "other": "xc",
}
FEW_NERD_SHARE = 5
CHAINS = {
    "person": "p",
    "PER": "p",
    "organization": "o",
    "ORG": "o",
    "place": "l",
    "GPE": "l",
    "LOC": "l",
    "FAC": "l",
}
NAME = re.compile(r"(?:(?:[Tt]he|Mrs?\.?|Miss|Dr\.?) )?([A-Z][\w.-]+(?: (?:of )?[A-Z][\w.-]*)*)(?:['’]s)?")
DESCRIPTION = re.compile(r"[Tt]h(?:e|is) [a-z]+(?: [a-z]+)?")
NO_NAME = re.compile(r"we|us|our|me|my|your?|th(?:is|at|ese|ose|ere)|here", re.IGNORECASE)
PASSAGE = re.compile(r".{500,900}[.!?][\"”]?\s", re.DOTALL)


def _few_nerd(row: Row) -> Text:
    mentions = [
        Mention(start, end, FEW_NERD[entity["type"].split("-")[0]], None)
        for entity in row["entities"]
        for start, end in entity["mentions"]
    ]
    return Text("few-nerd", row["text"], mentions, [])


def _chain(text: str, entity: Row, thing: int) -> list[Mention]:
    """The names and references of a named thing. These corpora mark whole phrases, and we mark names."""
    mentions = []
    for start, end in entity["mentions"]:
        if PRONOUN.fullmatch(text, start, end) or DESCRIPTION.fullmatch(text, start, end):
            mentions.append(Mention(start, end, ">", thing))
        elif not NO_NAME.fullmatch(text, start, end) and (name := NAME.fullmatch(text, start, end)):
            mentions.append(Mention(*name.span(1), CHAINS.get(entity["type"], "wedx"), thing))
    return mentions if any(mention.kinds != ">" for mention in mentions) else []


def _chains(row: Row) -> list[Mention]:
    return [mention for n, entity in enumerate(row["entities"]) for mention in _chain(row["text"], entity, n)]


def _passages(row: Row) -> Iterator[Text]:
    mentions = _chains(row)
    for passage in PASSAGE.finditer(row["text"]):
        start, end = passage.span()
        inside = [
            Mention(m.start - start, m.end - start, m.kinds, m.thing)
            for m in mentions
            if start <= m.start and m.end <= end
        ]
        named = {m.thing for m in inside if m.kinds != ">"}
        if sum(m.kinds == ">" and m.thing in named for m in inside) >= 2:
            yield Text(
                "coreference", passage[0].replace("\n", " "), inside, [], held_out=is_held_out(row["text"])
            )


def read(data: Path) -> Iterator[Text]:
    for row in read_rows(data / "corpora/few-nerd.jsonl.gz"):
        if fingerprint(row["text"]) % FEW_NERD_SHARE == 0:
            yield _few_nerd(row)
    for row in read_rows(data / "corpora/gap.jsonl.gz"):
        mentions = _chains(row)
        if any(mention.kinds == ">" for mention in mentions):
            yield Text("gap", row["text"], mentions, [], held_out=is_held_out(row["text"]))
    for name in ("gum", "litbank"):
        for row in read_rows(data / f"corpora/{name}.jsonl.gz"):
            yield from _passages(row)
