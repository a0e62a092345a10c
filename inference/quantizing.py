"""Rewrites an ONNX graph's linear layers to multiply in eight-bit integers.

ONNX Runtime's own dynamic quantizer gives all of a batch one scale. A few outliers then cost every
word its precision, and a sentence's labels depend on its batch. Here each word has its own scale.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

# Seven bits for weights, as sums of full eight-bit products overflow on CPUs without VNNI.
_WEIGHT_LEVELS = 63
_RUNTIME_DOMAIN = "com.microsoft"
_CONSTANTS = {
    "int8.last_axis": np.array([-1]),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.tiny": np.array(1e-12, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.zero_point": np.array(128, np.uint8),
}


def quantize(path: Path) -> None:
    model = onnx.load(path)
    graph = model.graph
    matrices = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    arrays: dict[str, Any] = dict(_CONSTANTS)
    quantized_inputs = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in matrices:
            nodes.append(node)
            continue
        states, weights = node.input
        if states not in quantized_inputs:
            quantized_inputs.add(states)
            nodes += _quantize_rows(states)
        matrix = numpy_helper.to_array(matrices[weights])
        scales = np.abs(matrix).max(0).clip(min=1e-12) / _WEIGHT_LEVELS
        arrays[f"{weights}.int8"] = (matrix / scales).round().astype(np.int8)
        arrays[f"{weights}.scales"] = scales
        nodes += _multiply(states, weights, node.output[0])

    rewritten = helper.make_graph(nodes, graph.name, graph.input, graph.output)
    used = {name for node in nodes for name in node.input}
    added = (numpy_helper.from_array(array, name) for name, array in arrays.items())
    rewritten.initializer.extend(t for t in (*graph.initializer, *added) if t.name in used)
    graph.CopyFrom(rewritten)
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))
    onnx.save(model, path)


def _quantize_rows(states: str) -> Iterator[NodeProto]:
    """Make `{states}.int8`, and `{states}.scale` with one value for each row."""

    def step(kind: str, inputs: str, output: str, **attributes: Any) -> NodeProto:
        names = [name.replace("$", states) for name in inputs.split()]
        return helper.make_node(kind, names, [f"{states}.{output}"], **attributes)

    yield step("ReduceMax", "$ int8.last_axis", "high")
    yield step("ReduceMin", "$ int8.last_axis", "low")
    yield step("Neg", "$.low", "depth")
    yield step("Max", "$.high $.depth int8.tiny", "peak")
    yield step("Mul", "$.peak int8.step", "scale")
    # QuantizeLinear takes scales along one axis only, so the rows are laid end to end.
    yield step("Flatten", "$", "rows", axis=-1)
    yield step("Reshape", "$.scale int8.last_axis", "scales")
    yield step("Shape", "$.scales", "count")
    yield step("Expand", "int8.zero_point $.count", "zero_points")
    yield step("QuantizeLinear", "$.rows $.scales $.zero_points", "int8_rows", axis=0)
    yield step("Shape", "$", "shape")
    yield step("Reshape", "$.int8_rows $.shape", "int8")


def _multiply(states: str, weights: str, output: str) -> Iterator[NodeProto]:
    inputs = [f"{states}.int8", f"{weights}.int8", "int8.one", f"{weights}.scales"]
    yield helper.make_node(
        "MatMulIntegerToFloat",
        [*inputs, "int8.zero_point"],
        [f"{output}.unscaled"],
        domain=_RUNTIME_DOMAIN,
    )
    yield helper.make_node("Mul", [f"{output}.unscaled", f"{states}.scale"], [output])
