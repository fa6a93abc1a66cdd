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
    kept: float = 1.0
    """The share of its change to the weights that stays, which undoes overfitting (Wortsman et al. 2022)."""

    def rate_at(self, pieces: int) -> float:
        start, end = self.rates
        return min(1, (pieces + 1000) / WARM_UP) * (start + (end - start) * pieces / self.pieces)


_BROAD: dict[str, float] = {
    "docred": 26,
    "redocred": 5,
    "passages": 15,
    "contrasts": 9,
    "articles": 11,
    "distant": 19,
    "hyperred": 6,
    "knowledgenet": 3.5,
    "complextred": 2,
    "fire": 2,
    "gap": 2,
    "coreference": 1.2,
    "few-nerd": 0.8,
}

# The end of training leans on the corpora that mark every fact, and on qualifiers.
_THOROUGH: dict[str, float] = {
    "docred": 19,
    "redocred": 9,
    "passages": 21,
    "contrasts": 10,
    "articles": 12,
    "distant": 14,
    "hyperred": 10,
    "knowledgenet": 2,
    "complextred": 1.5,
    "fire": 1.5,
    "gap": 1.2,
    "coreference": 0.6,
    "few-nerd": 0.2,
}

# Whole articles are what the stream reads, and the stages before this one leave most of theirs unseen.
_LONG: dict[str, float] = {
    "docred": 15,
    "redocred": 5,
    "passages": 20,
    "contrasts": 12,
    "articles": 24,
    "distant": 13,
    "hyperred": 8,
    "knowledgenet": 1.5,
    "complextred": 1.5,
    "fire": 1.5,
    "gap": 1.5,
    "coreference": 0.6,
    "few-nerd": 0.2,
}

STAGES = {
    "broad": Stage(2_600_000, (2.2e-4, 1.4e-4), _BROAD),
    "thorough": Stage(2_750_000, (1.5e-4, 0), _THOROUGH),
    "long": Stage(3_800_000, (1.5e-4, 0), _LONG, kept=0.65),
}
