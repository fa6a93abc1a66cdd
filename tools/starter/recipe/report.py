"""Tables of verdicts: by corpus, by property and by confidence."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .inventory import PROPERTIES, QUALIFIERS
from .judge import Verdict

LEAST_FACTS, GOOD_F1 = 5, 0.4
COMPLETE = ("passages", "redocred")


@dataclass(frozen=True)
class Score:
    right: int
    found: int
    wanted: int

    @classmethod
    def of(cls, verdicts: list[Verdict]) -> "Score":
        found = [verdict for verdict in verdicts if verdict.confidence is not None]
        return cls(sum(v.is_right for v in found), len(found), sum(v.is_right for v in verdicts))

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, self.found + self.wanted)

    def __str__(self) -> str:
        precision, recall = self.right / max(1, self.found), self.right / max(1, self.wanted)
        return f"precision {precision:.2f}  recall {recall:.2f}  F1 {self.f1:.2f}  of {self.wanted}"


def _scores(verdicts: list[Verdict], key: Callable[[Verdict], str]) -> dict[str, Score]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[key(verdict)].append(verdict)
    return {name: Score.of(groups[name]) for name in sorted(groups)}


def report(verdicts: list[Verdict]) -> Iterator[str]:
    facts, qualifiers = ([v for v in verdicts if v.is_qualifier == wanted] for wanted in (False, True))
    by_property = _scores(facts, lambda v: PROPERTIES[v.property].label)
    by_role = _scores(
        [v for v in qualifiers if v.property in QUALIFIERS],
        lambda v: f"qualifier: {QUALIFIERS[v.property].label}",
    )
    by_corpus = _scores(verdicts, lambda v: f"all {'qualifiers' if v.is_qualifier else 'facts'}: {v.corpus}")
    for name, score in (by_property | by_role | by_corpus).items():
        if score.wanted >= LEAST_FACTS:
            yield f"{name[:48]:50}{score}"

    sure = [verdict for verdict in facts if verdict.confidence is not None and verdict.corpus in COMPLETE]
    for name, score in _scores(
        sure, lambda v: f"{v.corpus}, confidence from {min(9, int(10 * (v.confidence or 0))) / 10}"
    ).items():
        yield f"{name:50}{score.right / score.found:.2f} of {score.found} are right"
    good = sum(score.wanted >= LEAST_FACTS and score.f1 >= GOOD_F1 for score in by_property.values())
    yield f"{good} properties have {LEAST_FACTS} facts or more here, and an F1 of at least {GOOD_F1}"
