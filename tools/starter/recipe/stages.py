"""The stages of training, in order."""

from dataclasses import dataclass

WARM_UP = 100_000
"""In word pieces, as all lengths here are."""


@dataclass(frozen=True)
class Stage:
    pieces: int
    rates: tuple[float, float]
    """The encoder's learning rate at the start and at the end."""
    shares: dict[str, float]

    def rate_at(self, pieces: int) -> float:
        start, end = self.rates
        return min(1, (pieces + 1000) / WARM_UP) * (start + (end - start) * pieces / self.pieces)


_BROAD: dict[str, float] = {
    "docred": 28,
    "redocred": 6,
    "passages": 20,
    "distant": 22,
    "hyperred": 7,
    "knowledgenet": 5,
    "complextred": 3,
    "fire": 2.5,
    "gap": 3,
    "coreference": 2,
    "few-nerd": 1.5,
}

# The end of training leans on the corpora that mark every fact, and on qualifiers.
_THOROUGH = _BROAD | {
    "docred": 23,
    "redocred": 11,
    "passages": 27,
    "distant": 16,
    "hyperred": 11,
    "knowledgenet": 3,
    "complextred": 2.5,
    "fire": 2,
    "gap": 2.5,
    "coreference": 1.5,
    "few-nerd": 0.5,
}

STAGES = {
    "broad": Stage(3_000_000, (2.2e-4, 1.2e-4), _BROAD),
    "thorough": Stage(3_400_000, (1.5e-4, 0), _THOROUGH),
}
