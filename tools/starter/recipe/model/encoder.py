"""MiniLM-L6 (Wang et al. 2020), with an embedding of each piece's shape added to its input."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from ..words import SHAPES

WIDTH, HEADS, LAYERS, POSITIONS, PIECES = 384, 12, 6, 512, 30522


def _norm() -> nn.LayerNorm:
    return nn.LayerNorm(WIDTH, eps=1e-12)


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mixed = _norm()
        self.expand = nn.Linear(WIDTH, 4 * WIDTH)
        self.contract = nn.Linear(4 * WIDTH, WIDTH)
        self.contracted = _norm()

    @staticmethod
    def attend(projected: Tensor) -> Tensor:
        query, key, value = projected.reshape(1, -1, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4).unbind()
        return (
            functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1).reshape(-1, WIDTH)
        )

    def forward(self, states: Tensor, lengths: list[int] | None) -> Tensor:
        projected = self.project(states)
        windows = projected.split(lengths) if lengths else [projected]
        states = self.mixed(states + self.mix(torch.cat([self.attend(window) for window in windows])))
        result: Tensor = self.contracted(states + self.contract(functional.gelu(self.expand(states))))
        return result


class Encoder(nn.Module):
    """Takes windows laid end to end, so that no time goes on padding."""

    def __init__(self) -> None:
        super().__init__()
        # Most words never come up in training, and would be left behind if the others moved.
        self.pieces = nn.Embedding(PIECES, WIDTH).requires_grad_(False)
        self.positions = nn.Embedding(POSITIONS, WIDTH)
        self.shapes = nn.Embedding(2 * SHAPES, WIDTH)
        self.embedded = _norm()
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    def embed(self, embeddings: Tensor, shapes: Tensor, positions: Tensor) -> Tensor:
        states: Tensor = self.embedded(embeddings + self.shapes(shapes) + self.positions(positions))
        return states

    def forward(self, pieces: Tensor, shapes: Tensor, lengths: list[int]) -> Tensor:
        states = self.embed(
            self.pieces(pieces), shapes, torch.cat([torch.arange(n, device=pieces.device) for n in lengths])
        )
        for layer in self.layers:
            states = layer(states, lengths)
        return states

    def load_pretrained(self, path: Path) -> None:
        given = load_file(path)
        weights = {
            "pieces.weight": given["embeddings.word_embeddings.weight"],
            "positions.weight": given["embeddings.position_embeddings.weight"]
            + given["embeddings.token_type_embeddings.weight"][0],
            "shapes.weight": torch.zeros_like(self.shapes.weight),
        }
        names = {
            "project": ["attention.self.query", "attention.self.key", "attention.self.value"],
            "mix": ["attention.output.dense"],
            "mixed": ["attention.output.LayerNorm"],
            "expand": ["intermediate.dense"],
            "contract": ["output.dense"],
            "contracted": ["output.LayerNorm"],
        }
        for part in ("weight", "bias"):
            weights[f"embedded.{part}"] = given[f"embeddings.LayerNorm.{part}"]
            for n in range(LAYERS):
                for ours, theirs in names.items():
                    weights[f"layers.{n}.{ours}.{part}"] = torch.cat(
                        [given[f"encoder.layer.{n}.{name}.{part}"] for name in theirs]
                    )
        self.load_state_dict(weights)
