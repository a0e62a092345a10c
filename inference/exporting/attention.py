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
    """Take `scaled_dot_product_attention`'s arguments, for self-attention with an added mask.

    The attention heads are joined into one dimension again. These transposes undo those of the
    network, so the optimizer removes both.
    """
    _, heads, _, width = query.shape
    joined = [op.Reshape(_swapped(part), [0, 0, heads * width]) for part in (query, key, value)]
    # The shape comes from the mask alone, so that the layers which share a mask share one copy.
    positions = op.Shape(attn_mask, start=-1)
    attended, *_ = op.Attention(
        *joined,
        op.Expand(attn_mask, op.Concat(positions, positions, axis=0)),
        q_num_heads=heads,
        kv_num_heads=heads,
        is_causal=is_causal,
        scale=scale,
    )
    return _swapped(op.Reshape(attended, [0, 0, heads, width]))


def _swapped(states: Any) -> Any:
    return op.Transpose(states, perm=[0, 2, 1, 3])
