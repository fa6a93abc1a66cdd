"""Where a window's mentions stand, as the heads see it."""

from bisect import bisect
from dataclasses import dataclass

import torch
from torch import Tensor

# The pieces "[SEP]", "!", "." and "?". Counting them needs no sentence splitter, whose faults would be learned.
PARAGRAPH_PIECE, STOP_PIECES = 102, (999, 1012, 1029)

_BOUNDS = (1, 2, 3, 4, 6, 9, 14, 24, 48, 96)
DISTANCES = 2 * len(_BOUNDS) + 1
STOPS = 6


_FARTHEST = _BOUNDS[-1]
_BUCKETS = [
    len(_BOUNDS) + bisect(_BOUNDS, abs(distance)) * (1 if distance > 0 else -1)
    for distance in range(-_FARTHEST, _FARTHEST + 1)
]


def distance_bucket(distance: Tensor) -> Tensor:
    return torch.tensor(_BUCKETS, device=distance.device)[distance.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST]


@dataclass
class Layout:
    pieces: Tensor
    first: Tensor
    """Each mention's first piece."""
    last: Tensor

    def __post_init__(self) -> None:
        position = torch.ones_like(self.pieces).cumsum(0) - 1
        is_stop = (
            (self.pieces.unsqueeze(1) == torch.tensor(STOP_PIECES, device=position.device)).long().sum(1)
        )
        stops, paragraphs = is_stop.cumsum(0), (self.pieces == PARAGRAPH_PIECE).long().cumsum(0)
        first, last = self.first.unsqueeze(1), self.last.unsqueeze(1)
        nearest = torch.minimum(torch.maximum(position, first), last)
        inside = (nearest == position).float()

        self.averaging: Tensor = inside / inside.sum(1, keepdim=True)
        """By mention and piece, as are the next two."""
        self.distances: Tensor = distance_bucket(position - nearest)
        between = (stops - stops[nearest]).abs().clamp(max=STOPS - 2)
        self.stops: Tensor = torch.where(paragraphs == paragraphs[nearest], between, STOPS - 1)

    def gaps(self) -> Tensor:
        """One code for the distance and the stops from each mention to each other."""
        return self.distances[:, self.first] * STOPS + self.stops[:, self.first]
