"""The whole network, and its weights on disk."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from .coreference import CoreferenceHead
from .encoder import Encoder
from .relations import PairEncoder, PropertyHead, RoleHead
from .spans import MentionVectors, SpanHead

FROZEN = "encoder.pieces.weight"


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

    def save(self, path: Path) -> None:
        """Only what was trained, in float16."""
        save_file({name: weight.half() for name, weight in self.state_dict().items() if name != FROZEN}, path)

    def load(self, path: Path, piece_embeddings: Tensor) -> None:
        self.load_state_dict(load_file(path) | {FROZEN: piece_embeddings})
