"""Reads the passages' markup, which passages/README.md describes. Run on files, it checks them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from .inventory import ENDED, PROPERTIES, QUALIFIERS
from .text import Fact, Mention, Text

BRACKET = re.compile(r"\[(>?)([polwedxtnrc]\d+) |\]")
HEADING = re.compile(r"# (?:\[([polwedxrc]\d+) ([^]]+)\]|([^|]+?))(?: \| (.+))?")


class MarkupError(ValueError):
    pass


def _unmark(marked: str, things: dict[str, int]) -> tuple[str, list[Mention]]:
    text, position = "", 0
    mentions: list[Mention] = []
    opened: list[Mention] = []
    for match in BRACKET.finditer(marked):
        text += marked[position : match.start()]
        position = match.end()
        if match[2]:
            thing = things.setdefault(match[2], len(things))
            opened.append(Mention(len(text), len(text), match[1] or match[2][0], thing))
            mentions.append(opened[-1])
        elif opened:
            opened.pop().end = len(text)
        else:
            raise MarkupError(f'a stray "]" after "{text[-30:]}"')
    text += marked[position:]
    if opened or "[" in text:
        raise MarkupError("a bracket is left open, or does not start with an id")
    return text, mentions


def _fact(written: str, things: dict[str, int]) -> Fact:
    def thing(name: str, kinds: str) -> int:
        if name not in things:
            raise MarkupError(f'"{written}": {name} is not marked in the text')
        if name[0] not in kinds:
            raise MarkupError(f'"{written}": {name} must be of a kind among "{kinds}"')
        return things[name]

    words = written.removeprefix("?").removesuffix("ended").split()
    if len(words) < 3 or len(words) % 2 == 0:
        raise MarkupError(f'"{written}" is not a subject, a property, a value and qualifiers')
    subject, prop, value, *rest = words
    if prop not in PROPERTIES or any(role not in QUALIFIERS for role in rest[::2]):
        raise MarkupError(f'"{written}" has an unknown property or qualifier')
    return Fact(
        thing(subject, PROPERTIES[prop].subject),
        prop,
        thing(value, PROPERTIES[prop].value),
        [
            (role, thing(name, QUALIFIERS[role].value))
            for role, name in zip(rest[::2], rest[1::2], strict=True)
        ],
        belief=None if written.startswith("?") else 1.0,
        roles=[*QUALIFIERS, ENDED],
        ended=written.endswith("ended"),
    )


def parse_passage(passage: str) -> Text:
    *lines, last = passage.split("\n")
    if not lines or not last.startswith("="):
        raise MarkupError('a passage ends with one line that starts with "="')
    things: dict[str, int] = {}
    heading = HEADING.fullmatch(lines[0])
    subject = things.setdefault(heading[1], 0) if heading and heading[1] else None
    text, mentions = _unmark("\n".join(lines[1:] if heading else lines), things)
    facts = [_fact(written.strip(), things) for written in last[1:].split(";") if written.strip()]
    title, section = (heading[2] or heading[3], heading[4] or "") if heading else ("", "")
    return Text("passages", text, mentions, facts, title, section, subject)


def passages_in(path: Path) -> Iterator[tuple[int, str]]:
    """Each passage, with its line."""
    content = path.read_text(encoding="utf-8")
    for match in re.finditer(r".+(?:\n.+)*", content):
        yield content.count("\n", 0, match.start()) + 1, match[0]


def check(paths: list[Path]) -> list[str]:
    faults = []
    for path in paths:
        for line, passage in passages_in(path):
            try:
                parse_passage(passage)
            except MarkupError as error:
                faults.append(f"{path}:{line}: {error}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(check([Path(name) for name in sys.argv[1:]])) or None)
