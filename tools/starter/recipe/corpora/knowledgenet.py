"""KnowledgeNet (Mesquita et al. 2019): passages that each have every fact of a few properties marked."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..inventory import THINGS
from ..text import Fact, Mention, Text
from .files import Row, is_held_out, narrow_kinds, read_rows

# Where Wikidata has several properties for one of KnowledgeNet's, a fact says only that one of them holds.
PROPERTIES = {
    "CEO": ["P169"],
    "CHILD_OF": ["P40"],
    "DATE_FOUNDED": ["P571"],
    "DATE_OF_BIRTH": ["P569"],
    "DATE_OF_DEATH": ["P570"],
    "EDUCATED_AT": ["P69"],
    "EMPLOYEE_OR_MEMBER_OF": ["P108", "P463", "P54"],
    "FOUNDED_BY": ["P112"],
    "HEADQUARTERS": ["P159"],
    "NATIONALITY": ["P27"],
    "PLACE_OF_BIRTH": ["P19"],
    "PLACE_OF_RESIDENCE": ["P551", "P937"],
    "POLITICAL_AFFILIATION": ["P102"],
    "SPOUSE": ["P26"],
    "SUBSIDIARY_OF": ["P749"],
}


def _text(rows: list[Row]) -> Text:
    text, offset = rows[0]["text"], rows[0]["passage"][0]
    spans: dict[tuple[int, int], int] = {}

    def thing(span: list[int]) -> int:
        return spans.setdefault((span[0] - offset, span[1] - offset), len(spans))

    facts = []
    for row in rows:
        if row["subjectText"] is not None:
            ends = [thing(row["subject"]), thing(row["object"])]
            subject, value = reversed(ends) if row["property"] == "CHILD_OF" else ends
            choices = PROPERTIES[row["property"]]
            facts += [Fact(subject, p, value, belief=1.0 if len(choices) == 1 else None) for p in choices]
    mentions = [Mention(start, end, THINGS, n) for (start, end), n in spans.items()]
    judged = sorted({p for row in rows for p in PROPERTIES[row["property"]]})
    return narrow_kinds(
        Text("knowledgenet", text, mentions, facts, judged=judged, held_out=is_held_out(text))
    )


def read(data: Path) -> Iterator[Text]:
    passages = defaultdict(list)
    for row in read_rows(data / "benchmarks/knowledgenet/annotations.jsonl.gz"):
        passages[row["doc"], *row["passage"]].append(row)
    return map(_text, passages.values())
