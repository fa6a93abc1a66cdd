"""Which mentions form lists, and what stands between two of them. A small encoder does not learn to count."""

import torch
from torch import Tensor
from torch.nn import functional

from ..inventory import KINDS
from .layout import DISTANCES, Layout, distance_bucket

# A comma, "and", "or", "the" and quotation marks.
JOINING_PIECES = (1010, 1998, 2030, 1996, 1000, 1523, 1524)

PLACES = 4
FEATURES = 2 * (len(KINDS) + 4) + 6 + DISTANCES
GAIN = 3
"""Of what is learned from these, so that a table of few weights keeps up with the rest."""


class Lists:
    """A list is a run of mentions of one kind, with only joining words between them. Most have one member."""

    def __init__(self, layout: Layout, kinds: Tensor) -> None:
        first, last = layout.first, layout.last
        self.kinds = functional.one_hot(kinds, len(KINDS)).float()
        alike = self.kinds @ self.kinds.T
        joining = (layout.pieces.unsqueeze(1) == torch.tensor(JOINING_PIECES, device=first.device)).float()
        breaks = (alike @ layout.averaging + joining.sum(1) == 0).long().cumsum(1)[:, first]
        self.together = alike * (breaks == breaks.T).float()
        """By mention and mention."""
        self.size = self.together.sum(1)
        self.index = (self.together * (first < first.unsqueeze(1)).float()).sum(1)
        self.start = torch.where(self.together > 0, first, first.unsqueeze(1)).amin(1)
        self.end = torch.where(self.together > 0, last, last.unsqueeze(1)).amax(1)
        self.before = (last < self.start.unsqueeze(1)).float() @ self.kinds
        """By mention and kind, how many come before its list. The next counts the list too."""
        self.through = (first <= self.end.unsqueeze(1)).float() @ self.kinds

    def places(self) -> Tensor:
        """One code for whether each mention has others of its list before it, and after it."""
        return 2 * (self.index > 0).long() + (self.index < self.size - 1).long()

    def all_features(self) -> Tensor:
        """By mention and mention."""
        rows = torch.ones_like(self.together).long().cumsum(0) - 1
        return self.features(rows.reshape(-1), rows.T.reshape(-1)).reshape(rows.shape[0], -1, FEATURES)

    def features(self, ones: Tensor, others: Tensor) -> Tensor:
        """Of some pairs of mentions: the rivals between their lists, and whether they hold like places in them."""
        parts = []
        for earlier, later in ((ones, others), (others, ones)):
            between = (self.before[later] - self.through[earlier]).clamp(0, 2)
            rivals = torch.stack([(between * self.kinds[end]).sum(1) for end in (ones, others)], 1)
            parts += [between / 2, rivals.clamp(max=1), (rivals - 1).clamp(min=0)]
        together = self.together[ones, others]
        own, other = (self.size[ones] > 1).float(), (self.size[others] > 1).float()
        apart = own * other * (1 - together)
        even = apart * (self.size[ones] == self.size[others]).float()
        level = (self.index[ones] == self.index[others]).float()
        parts.append(torch.stack([own, other, together, apart * level, even * level, even * (1 - level)], 1))
        onward, back = self.start[others] - self.end[ones], self.start[ones] - self.end[others]
        distance = distance_bucket(onward.clamp(min=0) - back.clamp(min=0))
        return torch.cat([*parts, functional.one_hot(distance, DISTANCES).float()], 1)
