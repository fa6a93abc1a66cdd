"""Scores ordered pairs of mentions for each property, and a third mention for each qualifier role."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..inventory import PROPERTIES, ROLES
from .encoder import WIDTH
from .layout import DISTANCES, STOPS, Layout
from .lists import FEATURES, GAIN

HIDDEN, LIKENESS, ROLE_HIDDEN = 512, 128, 256
HEADS, KEY, VALUE = 4, 32, 64


class Attention(nn.Module):
    """How much one argument of a pair attends to each piece. It starts by preferring those nearby."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(WIDTH, HEADS * KEY)
        self.key = nn.Linear(WIDTH, HEADS * KEY)
        far = (torch.arange(DISTANCES) - DISTANCES // 2).abs().view(-1, 1, 1) + torch.arange(STOPS).view(
            1, -1, 1
        )
        self.place = nn.Parameter((far * -torch.linspace(0.05, 0.2, HEADS)).reshape(-1, HEADS))

    def forward(self, states: Tensor, vectors: Tensor, layout: Layout) -> Tensor:
        """Logits, by head, mention and piece."""
        query = self.query(vectors).reshape(-1, HEADS, KEY).transpose(0, 1)
        key = self.key(states).reshape(-1, HEADS, KEY).permute(1, 2, 0)
        place = functional.embedding(layout.distances * STOPS + layout.stops, self.place)
        # Doubled, so that a table of few weights keeps up with the rest.
        logits: Tensor = query @ key / KEY**0.5 + 2 * place.permute(2, 0, 1)
        return logits


class Sides(NamedTuple):
    """All that a window's pairs share, which is worked out once however often they are asked about."""

    subject_logits: Tensor
    """By head, mention and piece, as is the next."""
    value_logits: Tensor
    contents: Tensor
    """By head and piece."""
    as_subject: Tensor
    """By mention, as are the next three."""
    as_value: Tensor
    subject_likeness: Tensor
    value_likeness: Tensor
    gaps: Tensor
    """By mention and mention, as is the next."""
    listed: Tensor


class PairEncoder(nn.Module):
    """A pair is its two mentions, and the pieces that both attend to (after Zhou et al. 2021)."""

    def __init__(self) -> None:
        super().__init__()
        self.subject = nn.Linear(WIDTH, HIDDEN + LIKENESS)
        self.value = nn.Linear(WIDTH, HIDDEN + LIKENESS)
        self.subject_attention = Attention()
        self.value_attention = Attention()
        self.contents = nn.Linear(WIDTH, HEADS * VALUE)
        self.joint = nn.Linear(HEADS * VALUE + LIKENESS, HIDDEN)
        self.gaps = nn.Embedding(DISTANCES * STOPS, HIDDEN)
        self.lists = nn.Linear(FEATURES, HIDDEN, bias=False)
        nn.init.zeros_(self.gaps.weight)
        nn.init.zeros_(self.lists.weight)

    def sides(self, states: Tensor, vectors: Tensor, layout: Layout, listed: Tensor) -> Sides:
        subject, subject_likeness = self.subject(vectors).split([HIDDEN, LIKENESS], 1)
        value, value_likeness = self.value(vectors).split([HIDDEN, LIKENESS], 1)
        return Sides(
            self.subject_attention(states, vectors, layout),
            self.value_attention(states, vectors, layout),
            2 * self.contents(states).reshape(-1, HEADS, VALUE).transpose(0, 1),
            subject,
            value,
            subject_likeness,
            value_likeness,
            layout.gaps(),
            listed,
        )

    def forward(self, sides: Sides, subjects: Tensor, values: Tensor) -> Tensor:
        logits = sides.subject_logits.index_select(1, subjects) + sides.value_logits.index_select(1, values)
        context = (logits.softmax(-1) @ sides.contents).transpose(0, 1).reshape(-1, HEADS * VALUE)
        likeness = sides.subject_likeness[subjects] * sides.value_likeness[values]
        joint = self.joint(torch.cat([context, likeness], 1))
        rows = subjects * sides.gaps.shape[0] + values
        placed = self.gaps(sides.gaps.reshape(-1)[rows]) + self.lists(
            GAIN * sides.listed.reshape(-1, FEATURES)[rows]
        )
        return functional.gelu(sides.as_subject[subjects] + sides.as_value[values] + joint + placed)


class PropertyHead(nn.Module):
    """A property's weights start from the encoding of its description, so a rare one shares what its like have learned."""

    descriptions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("descriptions", torch.zeros(len(PROPERTIES), WIDTH))
        self.described = nn.Linear(WIDTH, HIDDEN, bias=False)
        self.own = nn.Parameter(torch.zeros(len(PROPERTIES), HIDDEN))
        self.any = nn.Parameter(torch.zeros(HIDDEN))
        self.bias = nn.Parameter(torch.full((len(PROPERTIES),), -7.0))

    def weights(self) -> Tensor:
        weights: Tensor = self.described(self.descriptions) + self.own + self.any
        return weights

    def forward(self, pairs: Tensor, weights: Tensor) -> Tensor:
        return functional.linear(pairs, weights, self.bias)


class RoleHead(nn.Module):
    """A qualifier is read from the fact's pair and property, and from its own pairs with the subject and the value."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs = nn.Linear(HIDDEN, 3 * ROLE_HIDDEN)
        self.properties = nn.Embedding(len(PROPERTIES), ROLE_HIDDEN)
        self.roles = nn.Linear(ROLE_HIDDEN, len(ROLES))
        nn.init.normal_(self.properties.weight, std=0.1)
        nn.init.constant_(self.roles.bias, -5.0)

    def forward(self, pairs: Tensor, triangles: Tensor, properties: Tensor) -> Tensor:
        return self.read(pairs, triangles, self.properties(properties))

    def read(self, pairs: Tensor, triangles: Tensor, embeddings: Tensor) -> Tensor:
        """A triangle is three rows of `pairs`: subject to value, subject to qualifier, and value to qualifier."""
        sides = self.pairs(pairs).reshape(-1, ROLE_HIDDEN)
        rows = triangles * 3 + torch.arange(3, device=triangles.device)
        hidden = functional.embedding(rows, sides).sum(1) + embeddings
        logits: Tensor = self.roles(functional.gelu(hidden))
        return logits
