"""DocRED (Yao et al. 2019), whose labels are incomplete, and Re-DocRED (Tan et al. 2022), which completes them."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from ..text import Fact, Mention, Text
from .files import Row, join_tokens, read_rows

KINDS = {"PER": "p", "ORG": "o", "LOC": "l", "TIME": "t", "NUM": "n", "MISC": "wedx"}

# Re-DocRED's later lines are the test set.
TRAINING_LINES, HELD_OUT_LINES = 250, 50


def _subject(row: Row) -> int | None:
    def words(name: str) -> set[str]:
        return set(re.findall(r"\w+", name.lower()))

    title = words(re.sub(r"\(.*\)|,.*", "", row["title"]))
    likeness = [
        max(len(title & words(m["name"])) / max(1, len(title | words(m["name"]))) for m in thing)
        for thing in row["vertexSet"]
    ]
    return likeness.index(max(likeness)) if max(likeness) >= 0.5 else None


def _text(corpus: str, row: Row, held_out: bool) -> Text:
    text, starts = join_tokens([token for sentence in row["sents"] for token in sentence])
    firsts = [0, *accumulate(map(len, row["sents"]))]
    mentions = [
        Mention(
            starts[firsts[m["sent_id"]] + m["pos"][0]],
            starts[firsts[m["sent_id"]] + m["pos"][1]] - 1,
            KINDS[m["type"]],
            n,
        )
        for n, thing in enumerate(row["vertexSet"])
        for m in thing
    ]
    facts = [Fact(label["h"], label["r"], label["t"], evidence=label["evidence"]) for label in row["labels"]]
    sentences = [starts[first] for first in firsts[:-1]]
    return Text(
        corpus, text, mentions, facts, row["title"], "", _subject(row), sentences=sentences, held_out=held_out
    )


def read(data: Path) -> Iterator[Text]:
    for row in read_rows(data / "benchmarks/docred/docred_train_annotated.json.gz"):
        yield _text("docred", row, False)
    rows = read_rows(data / "benchmarks/docred/redocred_dev.json.gz")
    for line, row in enumerate(rows[: TRAINING_LINES + HELD_OUT_LINES]):
        yield _text("redocred", row, line >= TRAINING_LINES)
