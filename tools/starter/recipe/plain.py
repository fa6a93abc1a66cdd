"""HyperRED marks only facts that have a qualifier, and so teaches that every fact has one. This teaches otherwise."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from .inventory import QUALIFIERS
from .sample import Sample

CORPORA = ("docred", "redocred", "distant", "knowledgenet")
RARELY = 0.06
FACTS_A_TEXT = 2


def presume_unqualified(samples: Sequence[Sample]) -> None:
    """A few facts of each text are taken to have no qualifier, where their property seldom has one in the passages."""
    facts = [fact for sample in samples if sample.corpus == "passages" for fact in sample.facts]
    stated, qualified = (
        Counter(f.property for f in facts if f.qualifiers or not only) for only in (False, True)
    )
    plain = {prop for prop, count in stated.items() if (qualified[prop] + 1) / count < RARELY}
    random, roles = Random(0), list(QUALIFIERS)
    for sample in samples:
        if sample.corpus in CORPORA:
            unjudged = [f for f in sample.facts if f.belief and not f.roles and f.property in plain]
            for fact in random.sample(unjudged, min(FACTS_A_TEXT, len(unjudged))):
                fact.roles = roles
