"""Turns a graph's matrix products into int8 ones. A weight has seven bits, as sums of eight overflow without VNNI."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import onnx
from onnx import GraphProto, ModelProto, NodeProto
from onnxruntime.quantization import QuantType, quantize_dynamic

_CONTRIBUTED = onnx.helper.make_opsetid("com.microsoft", 1)

_ROUNDED_WEIGHTS = """
    "{w}_size" = Abs("{w}")
    "{w}_most" = ReduceMax<axes = [0], keepdims = 0>("{w}_size")
    "{w}_least" = Constant<value = float {{1e-9}}>()
    "{w}_range" = Max("{w}_most", "{w}_least")
    "{w}_levels" = Constant<value = float {{64}}>()
    "{scales}" = Div("{w}_range", "{w}_levels")
    "{w}_exact" = Div("{w}", "{scales}")
    "{w}_rounded" = Round("{w}_exact")
    "{steps}" = Cast<to = 3>("{w}_rounded")
"""

_AS_ONE = """
    "{y}_bytes", "{y}_step", "{y}_zero" = DynamicQuantizeLinear("{x}")
    "{y}_none" = Constant<value = int8 {{0}}>()
    "{y}_sums" = MatMulInteger("{y}_bytes", "{steps}", "{y}_zero", "{y}_none")
    "{y}_floats" = Cast<to = 1>("{y}_sums")
    "{y}_scales" = Mul("{y}_step", "{scales}")
    "{y}" = Mul("{y}_floats", "{y}_scales")
"""

_BY_ROWS = """
    "{y}_size" = {size}("{x}")
    "{y}_most" = ReduceMax<axes = [1]>("{y}_size")
    "{y}_least" = Constant<value = float {{{least}}}>()
    "{y}_range" = Max("{y}_most", "{y}_least")
    "{y}_share" = Constant<value = float {{{share}}}>()
    "{y}_column" = Mul("{y}_range", "{y}_share")
    "{y}_flat" = Constant<value = int64[1] {{-1}}>()
    "{y}_step" = Reshape("{y}_column", "{y}_flat")
    "{y}_rows" = Shape("{y}_step")
    "{y}_zero" = Constant<value = uint8 {{{zero}}}>()
    "{y}_zeros" = Expand("{y}_zero", "{y}_rows")
    "{y}_bytes" = QuantizeLinear<axis = 0>("{x}", "{y}_step", "{y}_zeros")
    "{y}" = com.microsoft.MatMulIntegerToFloat("{y}_bytes", "{steps}", "{y}_column", "{scales}", "{y}_zero")
"""

_IN_FLOATS = """
    "{steps}_floats" = Cast<to = 1>("{steps}")
    "{steps}_scaled" = Mul("{steps}_floats", "{scales}")
    "{y}" = MatMul("{x}", "{steps}_scaled")
"""


@dataclass(frozen=True)
class Product:
    """The names in y = x · (steps × scales)."""

    x: str
    steps: str
    scales: str
    y: str


def _nodes(template: str, product: Product, **others: object) -> list[NodeProto]:
    return list(onnx.parser.parse_graph(f"g () => () {{{template.format(**vars(product), **others)}}}").node)


def _by_rows(product: Product) -> list[NodeProto]:
    """
    Of the two products around a layer's GELU, and none for any other. There [CLS] has states ten times as large as a
    word's, and one scale for all rows would move the last layer's by 11%, where a scale for each moves them by 4%.
    """
    if "expand" in product.steps:
        return _nodes(_BY_ROWS, product, size="Abs", least=1e-6, zero=128, share=1 / 127)
    if "contract" in product.steps:
        # GELU gives no less than -0.17, so most of a byte is left for what lies above zero.
        return _nodes(_BY_ROWS, product, size="Identity", least=1.5, zero=26, share=1 / 229)
    return []


def _int8_products(graph: GraphProto) -> Iterator[tuple[Product, list[NodeProto]]]:
    """Each with the nodes that `quantize` made of it, the last of which gives its result."""
    makers = {output: node for node in graph.node for output in node.output}
    takers = {name: node for node in graph.node for name in node.input}
    for sums in (node for node in graph.node if node.op_type == "MatMulInteger"):
        rounding, cast = makers[sums.input[0]], takers[sums.output[0]]
        scaling = takers[cast.output[0]]
        scales = makers[scaling.input[1]]
        product = Product(rounding.input[0], sums.input[1], scales.input[1], scaling.output[0])
        yield product, [rounding, sums, cast, scales, scaling]


def _replace(graph: GraphProto, replaced: dict[str, list[NodeProto]]) -> None:
    nodes = [part for node in graph.node for part in replaced.get(node.name, [node])]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer))


def _rewritten(path: Path, nodes_for: Callable[[Product], list[NodeProto]]) -> ModelProto:
    model = onnx.load(path)
    replaced: dict[str, list[NodeProto]] = {}
    for product, (*others, last) in _int8_products(model.graph):
        if nodes := nodes_for(product):
            replaced |= {node.name: [] for node in others} | {last.name: nodes}
    _replace(model.graph, replaced)
    return model


def quantize(exact: Path, path: Path) -> None:
    quantize_dynamic(
        exact, path, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
    )


def adapt_encoder(path: Path, for_gpu: Path) -> None:
    """Refines a quantized encoder in place. A GPU lacks int8 products, and its graph takes the weights of the other."""
    floats, refined = (
        _rewritten(path, lambda product: _nodes(_IN_FLOATS, product)),
        _rewritten(path, _by_rows),
    )
    del floats.graph.initializer[:]
    onnx.save(floats, for_gpu)
    refined.opset_import.append(_CONTRIBUTED)
    onnx.save(refined, path)


def quantize_on_loading(exact: Path, path: Path, weights: set[str]) -> None:
    """These inputs become constants that the file lacks. Once they are added, the runtime rounds them as it opens it."""
    model = onnx.load(exact)
    replaced = {}
    for node in model.graph.node:
        if node.op_type == "MatMul" and (weight := node.input[1]) in weights:
            product = Product(node.input[0], f"{weight}_steps", f"{weight}_scales", node.output[0])
            rounding = _nodes(_ROUNDED_WEIGHTS, product, w=weight)
            replaced[node.name] = rounding + (_by_rows(product) or _nodes(_AS_ONE, product))
    _replace(model.graph, replaced)
    for given in [given for given in model.graph.input if given.name in weights]:
        model.graph.input.remove(given)
    model.opset_import.append(_CONTRIBUTED)
    onnx.save(model, path)
