"""The whole network."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .coreference import CoreferenceHead
from .encoder import Encoder
from .relations import PairEncoder, PropertyHead, RoleHead
from .spans import MentionVectors, SpanHead


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.spans = SpanHead()
        self.mentions = MentionVectors()
        self.coreference = CoreferenceHead()
        self.pairs = PairEncoder()
        self.properties = PropertyHead()
        self.roles = RoleHead()

    @torch.no_grad()
    def describe_properties(self, descriptions: list[list[int]]) -> None:
        """Call it before any training: only the pretrained encoder compares sentences."""
        pieces, lengths = (
            torch.tensor([piece for text in descriptions for piece in text]),
            [*map(len, descriptions)],
        )
        states: Tensor = self.encoder(pieces, torch.zeros_like(pieces), lengths)
        means = torch.stack([text.mean(0) for text in torch.split(states, lengths)])
        self.properties.descriptions.copy_(functional.normalize(means - means.mean(0)))
