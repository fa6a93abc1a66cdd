"""Ranks each mention's antecedents against having none (Lee et al. 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .encoder import WIDTH
from .layout import DISTANCES, STOPS, Layout
from .lists import FEATURES, GAIN

HIDDEN, LIKENESS = 128, 64


def _shared_pieces(layout: Layout) -> Tensor:
    """How much of each mention's spelling is in each other's, and whether they begin and end alike."""
    same = (layout.pieces.unsqueeze(0) == layout.pieces.unsqueeze(1)).float()
    share = layout.averaging @ (layout.averaging @ same > 0).float().T
    whole = (share > 0.999).float()
    ends = [same[end][:, end] for end in (layout.first, layout.last)]
    return torch.stack([share, share.T, whole, whole.T, whole * whole.T, *ends], -1)


class CoreferenceHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.anaphor = nn.Linear(WIDTH, HIDDEN + LIKENESS)
        self.antecedent = nn.Linear(WIDTH, HIDDEN + LIKENESS)
        self.likeness = nn.Linear(LIKENESS, HIDDEN)
        self.spelling = nn.Linear(7, HIDDEN)
        self.gaps = nn.Embedding(DISTANCES * STOPS, HIDDEN)
        self.score = nn.Linear(HIDDEN, 1)
        self.shortcut = nn.Linear(7, 1)
        self.lists = nn.Linear(FEATURES, HIDDEN, bias=False)
        nn.init.zeros_(self.gaps.weight)
        nn.init.zeros_(self.lists.weight)
        nn.init.constant_(self.shortcut.weight, 1.0)
        nn.init.constant_(self.shortcut.bias, -4.0)

    def forward(self, vectors: Tensor, layout: Layout, listed: Tensor) -> Tensor:
        """Logits, by mention and antecedent."""
        own, own_likeness = self.anaphor(vectors).unsqueeze(1).split([HIDDEN, LIKENESS], -1)
        other, other_likeness = self.antecedent(vectors).unsqueeze(0).split([HIDDEN, LIKENESS], -1)
        spelling = _shared_pieces(layout)
        hidden = (
            own
            + other
            + self.likeness(own_likeness * other_likeness)
            + self.spelling(spelling)
            + self.gaps(layout.gaps())
            + self.lists(GAIN * listed)
        )
        logits: Tensor = (self.score(functional.gelu(hidden)) + self.shortcut(spelling)).squeeze(-1)
        return logits
