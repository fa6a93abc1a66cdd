"""Which pairs of mentions are scored, and how their scores become those of pairs of things."""

from collections import defaultdict
from itertools import product

import torch
from torch import Tensor

from .window import Span

NEVER_SUBJECTS = ("t", "n")
ANCHORS = 2

Pair = tuple[int, int]


class Pairing:
    def __init__(self, mentions: list[Span], across_parts: bool) -> None:
        self.mentions = mentions
        self.of_thing: dict[int, list[int]] = defaultdict(list)
        for n, mention in enumerate(mentions):
            if mention.thing is not None:
                self.of_thing[mention.thing].append(n)
        self.rows: dict[Pair, int] = {}
        """Of each pair of mentions."""
        self.bags: dict[Pair, int] = {}
        """Of each pair of things."""
        self.bag_of_row: list[int] = []
        for (subject, own), (value, others) in product(self.of_thing.items(), repeat=2):
            first, other = mentions[own[0]], mentions[others[0]]
            if (
                subject != value
                and first.kinds not in NEVER_SUBJECTS
                and (across_parts or first.part == other.part)
            ):
                bag = self.bags.setdefault((subject, value), len(self.bags))
                for pair in product(own, others):
                    self.row(pair)
                    self.bag_of_row.append(bag)

    def row(self, pair: Pair) -> int:
        """Adds the pair if it is new, in no bag."""
        return self.rows.setdefault(pair, len(self.rows))

    def gap(self, a: int, b: int) -> int:
        return abs(self.mentions[a].first - self.mentions[b].first)

    def triangles(self, subject: int, value: int, qualifier: int) -> list[list[int]]:
        """The rows of the three things' closest mentions, as the role head takes them."""
        trios = product(self.of_thing[subject], self.of_thing[value], self.of_thing[qualifier])
        closest = sorted(
            trios, key=lambda t: self.gap(t[0], t[1]) + self.gap(t[1], t[2]) + self.gap(t[0], t[2])
        )
        return [[self.row((s, v)), self.row((s, q)), self.row((v, q))] for s, v, q in closest[:ANCHORS]]


def pool(logits: Tensor, bags: list[int], count: int) -> Tensor:
    """A bag's odds are the sum of its members': one sentence that states a fact is enough."""
    odds = logits.new_zeros(count, logits.shape[1]).index_add(
        0, torch.tensor(bags, device=logits.device), logits.clamp(-40, 40).exp()
    )
    return odds.log()
