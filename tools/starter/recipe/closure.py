"""Corpora state a relation from one side, or under one of its names. This keeps the others from being taught as false."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from .sample import Sample
from .text import Fact, Text

Labelled = Text | Sample

_MUTUAL = [
    ("P749", "P355"),
    ("P361", "P527"),
    ("P155", "P156"),
    ("P1365", "P1366"),
    ("P36", "P1376"),
    ("P710", "P1344"),
]
_SYMMETRIC = ["P26", "P47", "P190", "P197", "P451", "P1327", "P3373"]
INVERSES = (
    dict(_MUTUAL)
    | {b: a for a, b in _MUTUAL}
    | {p: p for p in _SYMMETRIC}
    | {"P22": "P40", "P25": "P40", "P150": "P131", "P974": "P403", "P674": "P1441"}
)

CHAINS = {
    ("P131", "P131"): "P131",
    ("P131", "P17"): "P17",
    ("P159", "P17"): "P17",
    ("P159", "P131"): "P159",
    ("P276", "P131"): "P276",
    ("P19", "P131"): "P19",
    ("P20", "P131"): "P20",
    ("P551", "P131"): "P551",
    ("P740", "P131"): "P740",
    ("P3373", "P3373"): "P3373",
    ("P22", "P40"): "P3373",
    ("P25", "P40"): "P3373",
}

Companion = tuple[str, bool]
"""A property, and whether it runs the other way."""

LEAST_SHARE, LEAST_COUNT = 0.2, 3
_KNOWN_COMPANIONS: dict[str, list[Companion]] = {
    "P127": [("P749", False), ("P355", True)],
    "P749": [("P127", False)],
    "P403": [("P974", True)],
    "P169": [("P108", True), ("P1037", False)],
    "P39": [("P106", False)],
    "P495": [("P17", False)],
    "P17": [("P495", False)],
    "P40": [("P22", True), ("P25", True)],
}


def _add(text: Labelled, facts: list[Fact]) -> None:
    known = {(f.subject, f.property, f.value) for f in text.facts}
    for fact in facts:
        if (key := (fact.subject, fact.property, fact.value)) not in known and fact.subject != fact.value:
            known.add(key)
            text.facts.append(fact)


def _add_inverses(text: Labelled) -> None:
    inverses = [
        replace(f, subject=f.value, property=INVERSES[f.property], value=f.subject)
        for f in text.facts
        if f.property in INVERSES
    ]
    for fact in inverses:
        if fact.property not in _SYMMETRIC:
            # A qualifier such as an ordinal holds from one side only.
            fact.roles, fact.qualifiers = [], []
    _add(text, inverses)


def _companions_in(texts: Sequence[Labelled]) -> dict[str, list[Companion]]:
    """For each property, those that often hold of the same two things in texts that have all their facts marked."""
    totals: Counter[str] = Counter()
    together: Counter[tuple[str, Companion]] = Counter()
    for text in texts:
        on_pair = defaultdict(list)
        for fact in text.facts:
            on_pair[fact.subject, fact.value].append(fact.property)
        for fact in text.facts:
            totals[fact.property] += 1
            together.update(
                (fact.property, (p, False)) for p in on_pair[fact.subject, fact.value] if p != fact.property
            )
            together.update((fact.property, (p, True)) for p in on_pair[fact.value, fact.subject])
    companions = defaultdict(list, {p: list(known) for p, known in _KNOWN_COMPANIONS.items()})
    for (prop, companion), count in together.items():
        if count >= max(LEAST_COUNT, LEAST_SHARE * totals[prop]):
            companions[prop].append(companion)
    return companions


def _excuse_consequences(text: Labelled, companions: dict[str, list[Companion]]) -> None:
    """Marks as unknown what may follow from a text's facts."""
    for _ in range(2):
        onward = defaultdict(list)
        for fact in text.facts:
            onward[fact.subject].append(fact)
        _add(
            text,
            [
                Fact(a.subject, CHAINS[a.property, b.property], b.value, belief=None)
                for a in text.facts
                for b in onward[a.value]
                if (a.property, b.property) in CHAINS
            ],
        )
        _add(
            text,
            [
                Fact(f.value, p, f.subject, belief=None)
                if is_reversed
                else Fact(f.subject, p, f.value, belief=None)
                for f in text.facts
                for p, is_reversed in companions.get(f.property, [])
                if f.belief or f.property in CHAINS.values()
            ],
        )


def close(samples: Sequence[Labelled], corpora: Sequence[Labelled]) -> None:
    """Re-DocRED's samples, among `corpora`, show which properties go together."""
    for sample in samples:
        _add_inverses(sample)
    companions = _companions_in(
        [sample for sample in corpora if sample.corpus == "redocred" and not sample.held_out]
    )
    for sample in samples:
        if sample.corpus != "redocred":
            _excuse_consequences(sample, companions)
