"""Turns a graph's matrix products into int8 ones. A weight has seven bits, as sums of eight overflow without VNNI."""

from pathlib import Path

import onnx
from onnx import NodeProto
from onnxruntime.quantization import QuantType, quantize_dynamic

_INT8_PRODUCT = """
    product () => () {{
        {w}_size = Abs({w})
        {w}_most = ReduceMax<axes = [0], keepdims = 0>({w}_size)
        {w}_least = Constant<value = float {{1e-9}}>()
        {w}_range = Max({w}_most, {w}_least)
        {w}_levels = Constant<value = float {{64}}>()
        {w}_scale = Div({w}_range, {w}_levels)
        {w}_exact = Div({w}, {w}_scale)
        {w}_rounded = Round({w}_exact)
        {w}_steps = Cast<to = 3>({w}_rounded)
        {w}_zero = Constant<value = int8 {{0}}>()
        {w}_x, {w}_x_scale, {w}_x_zero = DynamicQuantizeLinear("{x}")
        {w}_sums = MatMulInteger({w}_x, {w}_steps, {w}_x_zero, {w}_zero)
        {w}_floats = Cast<to = 1>({w}_sums)
        {w}_scales = Mul({w}_x_scale, {w}_scale)
        "{y}" = Mul({w}_floats, {w}_scales)
    }}
"""


def quantize(exact: Path, path: Path) -> None:
    quantize_dynamic(exact, path, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)


def quantize_on_loading(exact: Path, path: Path, weights: set[str]) -> None:
    """These inputs become constants that the file lacks. Once they are added, the runtime rounds them as it opens it."""

    def in_int8(node: NodeProto) -> list[NodeProto]:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            return [node]
        text = _INT8_PRODUCT.format(x=node.input[0], w=node.input[1], y=node.output[0])
        return list(onnx.parser.parse_graph(text).node)

    model = onnx.load(exact)
    graph = model.graph
    nodes = [part for node in graph.node for part in in_int8(node)]
    inputs = [given for given in graph.input if given.name not in weights]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, inputs, graph.output))
    onnx.save(model, path)


def in_floats(quantized: Path, path: Path) -> None:
    """The same graph for a GPU, which lacks the int8 products. Its weights are to be added from the other's file."""
    model = onnx.load(quantized)
    graph = model.graph
    makers = {output: node for node in graph.node for output in node.output}
    takers = {name: node for node in graph.node for name in node.input}
    replaced: dict[str, list[NodeProto]] = {}
    for product in (node for node in graph.node if node.op_type == "MatMulInteger"):
        rounding, cast = makers[product.input[0]], takers[product.output[0]]
        scaling, steps = takers[cast.output[0]], product.input[1]
        scales = makers[scaling.input[1]]
        replaced |= {node.name: [] for node in (rounding, product, cast, scales)}
        replaced[scaling.name] = [
            onnx.helper.make_node("Cast", [steps], [f"{steps}_floats"], to=onnx.TensorProto.FLOAT),
            onnx.helper.make_node("Mul", [f"{steps}_floats", scales.input[1]], [f"{steps}_scaled"]),
            onnx.helper.make_node("MatMul", [rounding.input[0], f"{steps}_scaled"], scaling.output),
        ]
    nodes = [part for node in graph.node for part in replaced.get(node.name, [node])]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output))
    onnx.save(model, path)
