"""HyperRED (Chia et al. 2022), which marks only facts that have a qualifier."""

from collections.abc import Iterator
from pathlib import Path

from ..inventory import PROPERTIES, QUALIFIERS, THINGS
from ..text import Fact, Mention, Text
from .files import Row, join_tokens, narrow_kinds, read_rows, wikidata_properties

# The last 400 lines are the test set.
TRAINING_LINES, HELD_OUT_LINES = 3200, 400


def _text(row: Row, ids: dict[str, str], roles: list[str], held_out: bool) -> Text:
    text, starts = join_tokens(row["sentences"][0])
    spans: dict[tuple[int, int], int] = {}

    def thing(first: int, last: int) -> int:
        return spans.setdefault((starts[first], starts[last + 1] - 1), len(spans))

    facts = [
        Fact(
            thing(a, b),
            ids[name[3:]],
            thing(c, d),
            [(ids[q[3:]], thing(e, f)) for e, f, q in qualifiers],
            roles=roles,
        )
        for a, b, c, d, name, qualifiers in row["relations"][0]
        if ids[name[3:]] in PROPERTIES
    ]
    mentions = [Mention(start, end, THINGS, n) for (start, end), n in spans.items()]
    return narrow_kinds(Text("hyperred", text, mentions, facts, held_out=held_out))


def read(data: Path) -> Iterator[Text]:
    known = wikidata_properties(data)
    ids = {name: p["id"] for p in known for name in p["aliases"]} | {p["label"]: p["id"] for p in known}
    rows = read_rows(data / "benchmarks/hyperred/sentences.jsonl.gz")[: TRAINING_LINES + HELD_OUT_LINES]
    used = {ids[q[2][3:]] for row in rows for fact in row["relations"][0] for q in fact[5]}
    roles = [role for role in QUALIFIERS if role in used]
    for line, row in enumerate(rows):
        yield _text(row, ids, roles, line >= TRAINING_LINES)
