"""Writes an encoder's folder, and beside it the weights that a first model starts from."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import Tensor

from .closure import INVERSES
from .graphs import GRAPHS, Graph, LayersGraph
from .inventory import KINDS, PROPERTIES, QUALIFIERS, SINGLE_VALUED, STRING_VALUED
from .model.encoder import WIDTH
from .model.reader import Reader
from .quantization import adapt_encoder, quantize, quantize_on_loading
from .top_layers import top_weights

VARYING_AXES = {
    "antecedents": (0, 1),
    "subject_logits": (1, 2),
    "value_logits": (1, 2),
    "contents": (1,),
    "gaps": (0, 1),
    "listed": (0, 1),
}
"""Of any other tensor, only the number of rows varies."""


def _trace(graph: Graph, known: dict[str, Tensor], path: Path) -> None:
    arguments = tuple(known[name] for name in graph.inputs)
    for name, output in zip(graph.outputs, graph(*arguments), strict=True):
        known.setdefault(name, output)
    fixed = top_weights(graph.reader)
    axes = {
        name: {axis: f"{name}_{axis}" for axis in VARYING_AXES.get(name, (0,))}
        for name in graph.inputs + graph.outputs
        if name not in fixed
    }
    if "properties" in graph.outputs:
        axes["properties"][1] = "properties_1"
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
            path = folder / "encoder" / f"{name}.onnx"
            if graph is LayersGraph:
                quantize_on_loading(exact, path, set(weights))
            else:
                quantize(exact, path)
    adapt_encoder(folder / "encoder/encoder.onnx", folder / "encoder/encoder-gpu.onnx")
    shutil.copyfile(vocabulary, folder / "encoder/vocab.txt")
    (folder / "encoder/encoder.json").write_text(json.dumps(_spec()) + "\n")
