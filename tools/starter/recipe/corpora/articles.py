"""Windows of whole Wikipedia articles, which `articles.ts` labels distantly by infobox-derived statements."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..inventory import HOME, NAMES
from ..pretrained import vocabulary_in
from ..text import Fact, Mention, Text
from ..trust import infobox_chance
from .files import Row, narrow_kinds, read_rows

TOOL = HOME.parent.parent / "dist/tools/starter/articles.js"
KINDS = {"person": "p", "time": "t", None: NAMES + "rc"}
SCHOOL = re.compile(r"\b(?:School|Academy)\b")
"""An infobox seldom lists one, though the prose names it just as it does a college."""


def text_of(row: Row) -> Text:
    things: dict[str, int] = defaultdict(count().__next__)
    subject = things[row["subject"]]
    mentions = [
        Mention(m["start"], m["end"], KINDS[m.get("kind")], things[m["thing"]]) for m in row["mentions"]
    ]
    facts = [
        Fact(
            subject,
            fact["property"],
            things[fact["value"]],
            [(role, things[value]) for role, value in fact["qualifiers"]],
            1.0 if fact["isStated"] else None,
            fact["roles"],
        )
        for fact in row["facts"]
        if fact["value"] != row["subject"]
    ]
    schools = {m.thing for m in mentions if SCHOOL.search(row["text"][m.start : m.end])}
    facts += [Fact(subject, "P69", school, belief=None) for school in schools if school]
    return narrow_kinds(
        Text(
            "articles",
            row["text"],
            mentions,
            facts,
            row["title"],
            row["section"],
            subject,
            held_out=row["isHeldOut"],
            judged_of_subject={p: infobox_chance(p, is_found) for p, is_found in row["properties"].items()},
        )
    )


def read(data: Path, work: Path) -> Iterator[Text]:
    if not (path := work / "articles.jsonl.gz").exists():
        inputs = [data / "replay/revisions.jsonl.gz", data / "replay/wikidata.json.gz", vocabulary_in(work)]
        subprocess.run(["node", TOOL, *inputs, path], check=True)
    return map(text_of, read_rows(path))
