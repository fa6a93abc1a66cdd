"""The network, cut into the four graphs that are served. Each takes one window."""

import torch
from torch import Tensor, nn

from .model.layout import Layout
from .model.reader import Reader
from .pretrained import in_bytes


class Graph(nn.Module):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader


class EncoderGraph(Graph):
    inputs, outputs = ("pieces", "shapes", "first", "last"), ("states", "kinds")

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        # ONNX Runtime would give the whole table one scale, which is several times coarser.
        steps, scales = in_bytes(reader.encoder.pieces.weight)
        self.steps, self.scales = nn.Buffer(steps), nn.Buffer(scales)

    def forward(self, pieces: Tensor, shapes: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        embeddings = self.steps[pieces].float() * self.scales[pieces]
        states = self.reader.encoder.embed(embeddings, shapes, torch.ones_like(pieces).cumsum(0) - 1)
        for layer in self.reader.encoder.layers:
            states = layer(states, None)
        return states, self.reader.spans(states, first, last)


class MentionsGraph(Graph):
    inputs, outputs = ("pieces", "states", "first", "last"), ("vectors", "antecedents")

    def forward(self, pieces: Tensor, states: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        layout = Layout(pieces, first, last)
        vectors = self.reader.mentions(states, first, last, layout.averaging)
        return vectors, self.reader.coreference(vectors, layout)


class PairsGraph(Graph):
    inputs, outputs = (
        ("pieces", "states", "first", "last", "vectors", "subjects", "values"),
        ("pairs", "properties"),
    )

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        self.weights = nn.Parameter(reader.properties.weights().detach())

    def forward(
        self,
        pieces: Tensor,
        states: Tensor,
        first: Tensor,
        last: Tensor,
        vectors: Tensor,
        subjects: Tensor,
        values: Tensor,
    ) -> tuple[Tensor, Tensor]:
        pairs = self.reader.pairs(states, vectors, Layout(pieces, first, last), subjects, values)
        return pairs, self.reader.properties(pairs, self.weights)


class RolesGraph(Graph):
    inputs, outputs = ("pairs", "triangles", "properties"), ("roles",)

    def forward(self, pairs: Tensor, triangles: Tensor, properties: Tensor) -> tuple[Tensor]:
        return (self.reader.roles(pairs, triangles, properties),)


GRAPHS: dict[str, type[Graph]] = {
    "encoder": EncoderGraph,
    "mentions": MentionsGraph,
    "pairs": PairsGraph,
    "roles": RolesGraph,
}
