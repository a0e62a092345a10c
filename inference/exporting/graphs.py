"""Edits an exported ONNX graph so that it takes its weights by name, as floats or as integers.

ONNX Runtime's own dynamic quantizer gives all of a batch one scale. A few outliers then cost every
word its precision, and a sentence's labels depend on its batch. Here a scale is either fixed at
export time, or computed for each word separately.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, StringStringEntryProto, TensorProto, helper, numpy_helper

from ...core.storage.int8 import FACTORS, SCALES
from ...core.storage.model_files import GRAPHS
from .ranges import Range

Ranges = Mapping[str, Range]

_RUNTIME_DOMAIN = "com.microsoft"
_CONSTANTS = {
    "int8.last_axis": np.array([-1]),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.tiny": np.array(1e-12, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.zero_point": np.array(128, np.uint8),
}


def attach_weights(model: ModelProto, weights: Mapping[str, Any], ranges: Ranges) -> list[str]:
    """Turn the graph's inputs that are weights into references, and name those it uses.

    A weight that has scales in `weights` is an int8 matrix. One in `ranges` has a fixed scale for
    its input.
    """
    graph = model.graph
    matrices = {value.name for value in graph.input if value.name + SCALES in weights}
    nodes = _without_unused(_with_integers(list(graph.node), matrices, ranges), graph.output)
    used = {name for node in nodes for name in node.input}
    inputs = [value for value in graph.input if value.name in used and value.name not in weights]
    names = sorted(used & weights.keys())
    initializers = [
        *graph.initializer,
        *(numpy_helper.from_array(array, name) for name, array in _CONSTANTS.items()),
        *(_reference(name, weights[name]) for name in names),
    ]
    kept = [tensor for tensor in initializers if tensor.name in used]
    # A new graph also leaves out the exporter's notes, which hold local paths.
    for node in nodes:
        del node.metadata_props[:]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, inputs, graph.output, kept))
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))
    return names


def place_weights(folder: Path, weights_file: str) -> None:
    """Write each weight's offset in the file into the graphs, so that any runtime can open them."""
    with (folder / weights_file).open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data_start = file.tell()
    for path in filter(Path.exists, (folder / name for name in GRAPHS)):
        model = ModelProto.FromString(path.read_bytes())
        for tensor in model.graph.initializer:
            if tensor.data_location == TensorProto.EXTERNAL:
                start, end = header[tensor.name]["data_offsets"]
                place = {
                    "location": weights_file,
                    "offset": data_start + start,
                    "length": end - start,
                }
                del tensor.external_data[:]
                tensor.external_data.extend(
                    StringStringEntryProto(key=key, value=str(value))
                    for key, value in place.items()
                )
        path.write_bytes(model.SerializeToString())


def _reference(name: str, array: Any) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    return TensorProto(
        name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL
    )


def _with_integers(nodes: list[NodeProto], matrices: set[str], ranges: Ranges) -> list[NodeProto]:
    """Rewrite products and look-ups to use the int8 matrices. Any other node gets floats."""
    transposed = {
        node.output[0]: node.input[0]
        for node in nodes
        if node.op_type == "Transpose" and node.input[0] in matrices
    }
    rewritten = [node for matrix in sorted(matrices) for node in _other_forms(matrix)]
    quantized = set()
    fixed: dict[str, tuple[str, str]] = {}  # The input and matrix of each fixed-scale product.
    looked_up = {
        node.output[0]
        for node in nodes
        if node.op_type == "Gather" and node.input[0] in matrices and _picks_rows(node)
    }
    for node in nodes:
        if node.op_type == "MatMul" and node.input[1] in transposed:
            states, matrix = node.input[0], transposed[node.input[1]]
            bounds = ranges.get(matrix)
            if bounds and bounds.factors is not None:
                rewritten.append(_node("Mul", f"{states} ${FACTORS}", "$.input", matrix))
                states = f"{matrix}.input"
            if (states, not bounds) not in quantized:
                quantized.add((states, not bounds))
                rewritten += _quantize(states, bounds) if bounds else _quantize_rows(states)
            if bounds:
                fixed[node.output[0]] = states, matrix
                rewritten.append(_multiply(states, matrix, "", node.output[0]))
            else:
                rewritten += _multiply_rows(states, matrix, node.output[0])
        elif node.op_type == "Add" and node.input[0] in fixed and node.input[1].endswith(".bias"):
            rewritten.append(_multiply(*fixed[node.input[0]], node.input[1], node.output[0]))
        elif node.output[0] in looked_up:
            rewritten += _look_up(node.input[0], node.input[1], node.output[0])
        elif node.op_type == "MatMul" and node.input[1] in looked_up:
            rewritten += _sum_rows(node.input[0], node.input[1], node.output[0])
        elif node.op_type == "Gelu" and matrices:
            # The tanh form is faster, and its error is far smaller than that of quantization.
            rewritten.append(helper.make_node("Gelu", node.input, node.output, approximate="tanh"))
        else:
            node.input[:] = [f"{name}.float" if name in matrices else name for name in node.input]
            rewritten.append(node)
    return rewritten


def _picks_rows(gather: NodeProto) -> bool:
    return all(attribute.i == 0 for attribute in gather.attribute if attribute.name == "axis")


def _without_unused(nodes: list[NodeProto], outputs: Any) -> list[NodeProto]:
    needed, kept = {output.name for output in outputs}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    return kept[::-1]


def _node(kind: str, inputs: str, output: str, value: str, **attributes: Any) -> NodeProto:
    """Make a node, in whose names `$` stands for `value`."""
    names = [name.replace("$", value) for name in inputs.split()]
    return helper.make_node(kind, names, [output.replace("$", value)], **attributes)


def _other_forms(matrix: str) -> list[NodeProto]:
    """Derive the matrix's transpose and floats. ONNX Runtime computes them once, on loading."""
    return [
        _node("Transpose", "$", "$.columns", matrix),
        _node("Unsqueeze", f"${SCALES} int8.last_axis", "$.row_scales", matrix),
        _node("Cast", "$", "$.steps", matrix, to=TensorProto.FLOAT),
        _node("Mul", "$.steps $.row_scales", "$.float", matrix),
    ]


def _look_up(matrix: str, ids: str, output: str) -> list[NodeProto]:
    return [
        _node("Gather", f"{matrix} {ids}", "$.int8_rows", output),
        _node("Gather", f"{matrix}.row_scales {ids}", "$.row_scales", output),
        # This gives what `Cast` gives, a little faster.
        _node(
            "DequantizeLinear", "$.int8_rows int8.one", "$.steps", output, domain=_RUNTIME_DOMAIN
        ),
        _node("Mul", "$.steps $.row_scales", "$", output),
    ]


def _sum_rows(shares: str, rows: str, output: str) -> list[NodeProto]:
    """Compute `shares @ rows`, a weighted sum of rows that were looked up in an int8 matrix.

    The rows' scales are applied to the shares, which are far fewer numbers. That assumes exactly
    one row of shares for each product: (..., 1, n) times (..., n, width), as `_pooled` in
    `core/network/senses.py` has. With more rows, the reshape of the scales fails.
    """
    return [
        _node("Shape", shares, "$.shape", output),
        _node("Reshape", f"{rows}.row_scales $.shape", "$.scales", output),
        _node("Mul", f"{shares} $.scales", "$.shares", output),
        _node("MatMul", f"$.shares {rows}.steps", "$", output),
    ]


def _quantize(states: str, bounds: Range) -> Iterator[NodeProto]:
    """Make `{states}.fixed`, with one step and one zero point for all values in the range."""
    step = (bounds.high - bounds.low) / 255
    for name, value in ("step", np.float32(step)), ("zero", np.uint8(round(-bounds.low / step))):
        tensor = numpy_helper.from_array(np.array(value))
        yield helper.make_node("Constant", [], [f"{states}.{name}"], value=tensor)
    yield _rounding("$ $.step $.zero", "$.fixed", states)


def _rounding(inputs: str, output: str, value: str, **attributes: Any) -> NodeProto:
    # ONNX Runtime 1.23, the last for Macs with Intel's chips, lacks this operator in the opset.
    return _node("QuantizeLinear", inputs, output, value, domain=_RUNTIME_DOMAIN, **attributes)


def _multiply(states: str, matrix: str, bias: str, output: str) -> NodeProto:
    inputs = [
        f"{states}.fixed",
        f"{matrix}.columns",
        f"{states}.step",
        matrix + SCALES,
        f"{states}.zero",
        "",
        bias,
    ]
    return helper.make_node("MatMulIntegerToFloat", inputs, [output], domain=_RUNTIME_DOMAIN)


def _quantize_rows(states: str) -> list[NodeProto]:
    """Make `{states}.int8`, and `{states}.scale` with one value for each row."""
    return [
        _node("ReduceMax", "$ int8.last_axis", "$.high", states),
        _node("ReduceMin", "$ int8.last_axis", "$.low", states),
        _node("Neg", "$.low", "$.depth", states),
        _node("Max", "$.high $.depth int8.tiny", "$.peak", states),
        _node("Mul", "$.peak int8.step", "$.scale", states),
        # QuantizeLinear takes scales along one axis only, so all other axes are flattened.
        _node("Flatten", "$", "$.rows", states, axis=-1),
        _node("Reshape", "$.scale int8.last_axis", "$.flat_scale", states),
        _node("Shape", "$.flat_scale", "$.count", states),
        _node("Expand", "int8.zero_point $.count", "$.zeros", states),
        _rounding("$.rows $.flat_scale $.zeros", "$.flat_int8", states, axis=0),
        _node("Shape", "$", "$.shape", states),
        _node("Reshape", "$.flat_int8 $.shape", "$.int8", states),
    ]


def _multiply_rows(states: str, matrix: str, output: str) -> list[NodeProto]:
    inputs = f"{states}.int8 {matrix}.columns int8.one {matrix}{SCALES} int8.zero_point"
    return [
        _node("MatMulIntegerToFloat", inputs, "$.unscaled", output, domain=_RUNTIME_DOMAIN),
        _node("Mul", f"$.unscaled {states}.scale", "$", output),
    ]
