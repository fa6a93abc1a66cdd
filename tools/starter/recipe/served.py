"""Lets training go on from the weights in an encoder's graphs, so that git need not hold them twice."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor

OWNER = "reader."


def stored_in(folder: Path) -> dict[str, Tensor]:
    """All that an encoder's graphs hold, as they hold it."""
    return {
        tensor.name.removeprefix(OWNER): torch.tensor(to_array(tensor))
        for path in folder.glob("*.onnx")
        for tensor in onnx.load(path).graph.initializer
    }
