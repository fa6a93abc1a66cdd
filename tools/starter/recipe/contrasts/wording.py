"""Loads the templates and the pools of names."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..inventory import HOME

FOLDER = HOME / "contrasts"


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


def _lines(path: Path) -> Iterator[tuple[list[str], str]]:
    """Each line, after the words of the heading that it is under."""
    heading: list[str] = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("## "):
            heading = line.split()[1:]
        else:
            yield heading, line


@cache
def rules() -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in sorted((FOLDER / "templates").glob("*.txt")):
        for names, line in _lines(path):
            for name in names:
                found[name].append(line)
    return dict(found)


@cache
def pools() -> dict[str, tuple[str, list[str]]]:
    """Each pool's kind and entries."""
    found: dict[str, tuple[str, list[str]]] = {}
    for (name, kind), line in _lines(FOLDER / "pools.txt"):
        found.setdefault(name, (kind, []))[1].extend(line.split(", "))
    return found
