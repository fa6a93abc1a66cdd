"""A corpus teaches only what it marks. This says how likely each one is to have marked a fact that its text states."""

from collections import Counter
from dataclasses import dataclass

import torch
from torch import Tensor

from .inventory import ALL_KINDS, NAMES, PROPERTIES, SINGLE_VALUED
from .sample import Sample


@dataclass(frozen=True)
class Trust:
    complete_kinds: str = ""
    """Every mention of these is marked."""
    spans: float = 0.3
    """The weight of its mentions' bounds, which string matches and other conventions get wrong."""
    coreference: bool = False
    silence: float = 0.0
    """What its silence is worth: the chance that it marks a fact of a property that it did not look for."""
    rivals: float = 0.8
    """The same, where it marks another fact between the same two things."""
    peers: float = 0.0
    """The same, where it marks another fact of the same property. This teaches which two things a wording relates."""
    has_facts: bool = True
    weight: float = 1.0
    """Of its losses. A short, clean text has few facts, whose lessons the noise of long ones would drown."""


TRUST = {
    "passages": Trust(ALL_KINDS, 1.0, True, silence=1.0, rivals=1.0, weight=1.3),
    "contrasts": Trust(ALL_KINDS, 1.0, True, silence=1.0, rivals=1.0, weight=2),
    "redocred": Trust(NAMES + "tn", 1.0, True, silence=0.2, rivals=0.2),
    "docred": Trust(NAMES + "tn", 1.0, True, silence=0.15, rivals=0.15),
    "fire": Trust("p", 0.5, silence=0.2, peers=0.8),
    "hyperred": Trust(spans=0.5, silence=0.05, rivals=0.6, peers=0.8),
    "complextred": Trust(silence=0.05, rivals=0.6, peers=0.8),
    "knowledgenet": Trust(silence=0.05, rivals=0.6, peers=0.6),
    "distant": Trust(silence=0.05, peers=0.6),
    "articles": Trust(spans=0.1, silence=0.02, rivals=0.3),
    "few-nerd": Trust(spans=0.5, has_facts=False),
    "gap": Trust(coreference=True, has_facts=False),
    "coreference": Trust(coreference=True, has_facts=False),
}

PROPERTY_INDEX = {prop: n for n, prop in enumerate(PROPERTIES)}

THOROUGH = 0.98
"""The chance that a corpus marks a fact of a property that it looked for."""
PRIOR_FACTS = 0.02
"""A text's worth of facts, half of them marked, which steadies the rate of a rare property."""


def infobox_chance(prop: str, is_found: bool) -> float:
    """That an infobox has a fact of a property that it lists. Prose that states none of its values may disagree with it."""
    if not is_found:
        return 0.5
    return 0.95 if prop in SINGLE_VALUED | {"P19", "P20", "P102", "P740"} else 0.8


def _facts_a_text(samples: list[Sample], corpus: str, belief: float | None) -> dict[str, float]:
    own = [sample for sample in samples if sample.corpus == corpus and not sample.held_out]
    counts = Counter(fact.property for sample in own for fact in sample.facts if fact.belief == belief)
    return {prop: count / len(own) for prop, count in counts.items()}


def marking_chances(samples: list[Sample]) -> dict[str, Tensor]:
    """By corpus and property. DocRED's is the share that it has of the facts that Re-DocRED finds in as many texts."""
    chances = {corpus: torch.zeros(len(PROPERTIES)) for corpus in TRUST}
    marked, excused = _facts_a_text(samples, "docred", 1), _facts_a_text(samples, "docred", None)
    for prop, stated in _facts_a_text(samples, "redocred", 1).items():
        left = max(0, stated - excused.get(prop, 0) / 2)
        chances["redocred"][PROPERTY_INDEX[prop]] = THOROUGH
        chances["docred"][PROPERTY_INDEX[prop]] = min(
            0.9, (marked.get(prop, 0) + PRIOR_FACTS / 2) / (left + PRIOR_FACTS)
        )
    return chances
