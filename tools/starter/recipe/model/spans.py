"""Scores spans of words as mentions of each kind. Spans may nest, as a state does in its governor's title."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..inventory import KINDS
from .encoder import WIDTH
from .layout import Layout
from .lists import GAIN, PLACES, Lists

HIDDEN, LENGTHS = 128, 24


class SpanHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.opens = nn.Linear(2 * WIDTH, HIDDEN)
        self.closes = nn.Linear(2 * WIDTH, HIDDEN)
        self.lengths = nn.Embedding(LENGTHS, HIDDEN)
        self.kinds = nn.Linear(HIDDEN, len(KINDS))
        self.inside = nn.Linear(WIDTH, len(KINDS))
        nn.init.zeros_(self.lengths.weight)
        nn.init.constant_(self.kinds.bias, -3.0)

    def forward(self, states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """The odds of each kind against being no mention, as logits."""
        neighbours = torch.cat([states[:-1], states[1:]], 1)
        ends = self.opens(neighbours).index_select(0, first - 1) + self.closes(neighbours).index_select(
            0, last
        )
        hidden = functional.gelu(ends + self.lengths((last - first).clamp(max=LENGTHS - 1)))
        # Two ends alone can't tell one name from "A and B".
        # ONNX has no `logsigmoid`, and the log of its sigmoid is infinite from -18 down, which spoils every later sum.
        inside = -functional.softplus(-self.inside(states)).cumsum(0)
        logits: Tensor = self.kinds(hidden) + inside.index_select(0, last) - inside.index_select(0, first - 1)
        return logits


class MentionVectors(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.ends = nn.Linear(2 * WIDTH, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.places = nn.Embedding(PLACES, WIDTH)
        nn.init.zeros_(self.places.weight)

    def forward(self, states: Tensor, layout: Layout, lists: Lists) -> Tensor:
        ends = self.ends(torch.cat([states[layout.first], states[layout.last]], 1))
        vectors: Tensor = self.norm(layout.averaging @ states + ends + GAIN * self.places(lists.places()))
        return vectors
