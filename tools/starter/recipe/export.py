"""Writes an encoder's folder, and beside it the weights that a first model starts from."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor

from .closure import INVERSES
from .graphs import GRAPHS, Graph
from .inventory import KINDS, PROPERTIES, QUALIFIERS, SINGLE_VALUED, STRING_VALUED
from .model.encoder import WIDTH
from .model.reader import Reader
from .top_layers import top_weights


def _trace(graph: Graph, known: dict[str, Tensor], path: Path) -> None:
    arguments = tuple(known[name] for name in graph.inputs)
    for name, output in zip(graph.outputs, graph(*arguments), strict=True):
        known.setdefault(name, output)
    fixed = top_weights(graph.reader)
    axes = {name: {0: f"{name}_rows"} for name in graph.inputs + graph.outputs if name not in fixed}
    if "properties" in graph.outputs:
        axes["properties"][1] = "properties_columns"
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


def _example() -> dict[str, Tensor]:
    """Any window will do, as only the operations are recorded."""
    integers = {
        "pieces": [*range(1000, 1011)],
        "shapes": [0] * 11,
        "owners": [0] * 4 + [1] * 7,
        "first": [1, 3, 6],
        "last": [1, 4, 8],
        "kind": [0, 0, 2],
        "subjects": [0, 0, 1, 2, 2],
        "values": [1, 2, 2, 0, 1],
        "triangles": [[0, 1, 2], [1, 0, 4]],
        "properties": [0, 1],
    }
    tensors = {name: torch.tensor(values, dtype=torch.int32) for name, values in integers.items()}
    return tensors | {"lower": torch.zeros(11, WIDTH)}


@torch.no_grad()
def export(reader: Reader, vocabulary: Path, folder: Path) -> None:
    scorer = torch.cat([reader.cpu().properties.weights(), reader.properties.bias.unsqueeze(1)], 1)
    weights = top_weights(reader) | {"scorer": scorer}
    for part in ("encoder", "weights"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for name, weight in weights.items():
        weight.numpy().astype("<f4").tofile(folder / "weights" / name)
    known = _example() | weights
    with TemporaryDirectory() as scratch:
        for name, graph in GRAPHS.items():
            _trace(graph(reader).eval(), known, exact := Path(scratch) / f"{name}.onnx")
            # Seven bits a weight, since the sums of eight overflow on processors without VNNI.
            quantize_dynamic(
                exact,
                folder / "encoder" / f"{name}.onnx",
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
    shutil.copyfile(vocabulary, folder / "encoder/vocab.txt")
    (folder / "encoder/encoder.json").write_text(json.dumps(_spec()) + "\n")
