"""Writes torch's attention as ONNX's one operator, in the form that ONNX Runtime runs fastest."""

from typing import Any

from onnxscript import opset23

op: Any = opset23  # Its type hints do not allow a list for a tensor, though the operators do.


def attention(
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
) -> Any:
    """Take `scaled_dot_product_attention`'s arguments, with a mask that is added to the scores.

    The attention heads are joined into one dimension again. These transposes undo those of the
    network, so the optimizer removes both.
    """
    _, heads, _, width = query.shape
    joined = [op.Reshape(_swapped(part), [0, 0, heads * width]) for part in (query, key, value)]
    square = op.Concat(op.Shape(query, start=2, end=3), op.Shape(key, start=2, end=3), axis=0)
    attended, *_ = op.Attention(
        *joined,
        op.Expand(attn_mask, square),
        q_num_heads=heads,
        kv_num_heads=heads,
        is_causal=is_causal,
        scale=scale,
    )
    return _swapped(op.Reshape(attended, [0, 0, heads, width]))


def _swapped(states: Any) -> Any:
    return op.Transpose(states, perm=[0, 2, 1, 3])
