"""Writes a model folder: int8 ONNX graphs, the vocabulary, and what the graphs' columns mean."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor

from .closure import INVERSES
from .graphs import GRAPHS, Graph
from .inventory import HOME, KINDS, PROPERTIES, QUALIFIERS, SINGLE_VALUED, STRING_VALUED
from .model.reader import Reader


def _trace(graph: Graph, known: dict[str, Tensor], path: Path) -> None:
    arguments = tuple(known[name] for name in graph.inputs)
    known.update(
        (name, output)
        for name, output in zip(graph.outputs, graph(*arguments), strict=True)
        if name not in known
    )
    axes = {name: {0: f"{name}_rows"} for name in graph.inputs + graph.outputs}
    if "antecedents" in axes:
        axes["antecedents"][1] = "antecedents_columns"
    torch.onnx.export(
        graph,
        arguments,
        path,
        input_names=graph.inputs,
        output_names=graph.outputs,
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )


def _spec() -> dict[str, object]:
    def kinds(letters: str) -> list[str]:
        return [KINDS[letter] for letter in letters]

    return {
        "v": 1,
        "kinds": list(KINDS.values()),
        "calibration": json.loads((HOME / "calibration.json").read_text()),
        "properties": [
            {
                "id": prop,
                "label": s.label,
                "subject": kinds(s.subject),
                "value": kinds(s.value),
                "singleValued": prop in SINGLE_VALUED,
            }
            | ({"inverse": INVERSES[prop]} if prop in INVERSES else {})
            for prop, s in PROPERTIES.items()
        ],
        "qualifiers": [
            {"id": prop, "label": s.label, "value": kinds(s.value), "isString": prop in STRING_VALUED}
            for prop, s in QUALIFIERS.items()
        ],
    }


@torch.no_grad()
def export(reader: Reader, vocabulary: Path, folder: Path) -> None:
    # Any window will do, as only the operations are recorded.
    known = {
        "pieces": torch.arange(1000, 1011),
        "shapes": torch.zeros(11, dtype=torch.long),
        "first": torch.tensor([1, 3, 6]),
        "last": torch.tensor([1, 4, 8]),
        "subjects": torch.tensor([0, 0, 1, 2, 2]),
        "values": torch.tensor([1, 2, 2, 0, 1]),
        "triangles": torch.tensor([[0, 1, 2], [1, 0, 4]]),
        "properties": torch.tensor([0, 1]),
    }
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        for name, graph in GRAPHS.items():
            _trace(graph(reader.cpu()).eval(), known, exact := Path(scratch) / f"{name}.onnx")
            # Seven bits a weight, since the sums of eight overflow on processors without VNNI.
            quantize_dynamic(
                exact,
                folder / f"{name}.onnx",
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
    shutil.copyfile(vocabulary, folder / "vocab.txt")
    (folder / "reader.json").write_text(json.dumps(_spec()) + "\n")
