"""The network, cut into the graphs that are served. Each takes one window, and its integers have 32 bits."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .model.layout import Layout
from .model.lists import Lists
from .model.reader import Reader
from .model.relations import Sides
from .pretrained import in_bytes
from .top_layers import LOWER_LAYERS, top_weights, transform

STATE_STEP = 1 / 16


class Graph(nn.Module):
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        raise NotImplementedError

    def forward(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        return self.run(*(given if given.is_floating_point() else given.long() for given in arguments))


class PiecesGraph(Graph):
    """It is apart since training never changes it, so git keeps its file once."""

    inputs, outputs = ("pieces",), ("embeddings",)

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        # ONNX Runtime would give the whole table one scale, which is several times coarser.
        steps, scales = in_bytes(reader.encoder.pieces.weight)
        self.steps, self.scales = nn.Buffer(steps), nn.Buffer(scales)

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        (pieces,) = arguments
        return (self.steps[pieces].float() * self.scales[pieces],)


class EncoderGraph(Graph):
    inputs, outputs = ("embeddings", "shapes", "first", "last"), ("states", "lower", "kinds")

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        embeddings, shapes, first, last = arguments
        states = [self.reader.encoder.embed(embeddings, shapes, torch.ones_like(shapes).cumsum(0) - 1)]
        for layer in self.reader.encoder.layers:
            states.append(layer(states[-1], None))
        lower = (states[LOWER_LAYERS] / STATE_STEP).round().clamp(-127, 127).to(torch.int8)
        return states[-1], lower, self.reader.spans(states[-1], first, last)


class MentionsGraph(Graph):
    inputs, outputs = ("pieces", "states", "first", "last", "kind"), ("antecedents", *Sides._fields)

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        pieces, states, first, last, kind = arguments
        lists = Lists(layout := Layout(pieces, first, last), kind)
        vectors, listed = self.reader.mentions(states, layout, lists), lists.all_features()
        *floats, gaps, listed = self.reader.pairs.sides(states, vectors, layout, listed)
        return self.reader.coreference(vectors, layout, listed), *floats, gaps.int(), listed


class PairsGraph(Graph):
    """The scorer is fed, since the stream's rounds add rows to it."""

    inputs, outputs = (*Sides._fields, "subjects", "values", "scorer"), ("properties", "pairs")

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        *sides, subjects, values, scorer = arguments
        pairs = self.reader.pairs(Sides(*sides), subjects, values)
        return functional.linear(pairs, scorer[:, :-1], scorer[:, -1]), pairs


class RolesGraph(Graph):
    inputs, outputs = ("pairs", "triangles", "properties"), ("roles",)

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        known = reader.roles.properties.weight
        self.properties = nn.Buffer(torch.cat([known, known.mean(0, keepdim=True)]))
        """The last row is for any property that a round adds."""

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        pairs, triangles, properties = arguments
        return (self.reader.roles.read(pairs, triangles, self.properties[properties]),)


class LayersGraph(Graph):
    """The extractor's two layers, on one sentence. It holds no weights: each model adds its own."""

    outputs = ("upper",)

    def __init__(self, reader: Reader) -> None:
        super().__init__(reader)
        self.inputs = ("lower", *top_weights(reader))

    def run(self, *arguments: Tensor) -> tuple[Tensor, ...]:
        lower, *weights = arguments
        return (transform(lower, weights),)


GRAPHS: dict[str, type[Graph]] = {
    "pieces": PiecesGraph,
    "encoder": EncoderGraph,
    "mentions": MentionsGraph,
    "pairs": PairsGraph,
    "roles": RolesGraph,
    "layers": LayersGraph,
}
