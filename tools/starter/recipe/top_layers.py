"""The encoder's top two layers as a function of their weights. `src/extract/network/layers.ts` trains the same."""

from itertools import product

import torch
from torch import Tensor
from torch.nn import functional

from .model.encoder import WIDTH, Layer
from .model.reader import Reader

LOWER_LAYERS = 4
PARTS = ("project", "mix", "mixed", "expand", "contract", "contracted")


def top_weights(reader: Reader) -> dict[str, Tensor]:
    """As matrices, under the names that a model gives them."""
    weights = {}
    for (n, layer), part in product(enumerate(reader.encoder.layers[LOWER_LAYERS:], 1), PARTS):
        weight, bias = layer.get_parameter(f"{part}.weight"), layer.get_parameter(f"{part}.bias")
        weights[f"{part}Kernel{n}"] = (weight.T if weight.dim() == 2 else weight[None]).detach().contiguous()
        weights[f"{part}Bias{n}"] = bias[None].detach()
    return weights


def transform(states: Tensor, weights: list[Tensor]) -> Tensor:
    left = iter(weights)

    def dense(x: Tensor) -> Tensor:
        return torch.matmul(x, next(left)) + next(left)[0]

    def norm(x: Tensor) -> Tensor:
        return functional.layer_norm(x, (WIDTH,), next(left)[0], next(left)[0], 1e-12)

    for _ in range(2):
        states = norm(states + dense(Layer.attend(dense(states))))
        states = norm(states + dense(functional.gelu(dense(states))))
    return states
