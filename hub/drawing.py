"""Draws one predicate's syntax as HTML: the sentence's tree, and the guided attention."""

from itertools import accumulate
from typing import Any, NamedTuple

import torch

from ..inference.display import one_line, role_group
from ..modeling_sgsrl import SgsrlModel
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import Frame, Record
from .rendering import render

_MAX_LABEL = 16
_MAX_ATTENTION_WORDS = 40
# In pixels. Words are set in a monospace font, so their widths are known without a browser.
_LETTER, _GAP, _LEVEL = 8.5, 16, 18


class Attention(NamedTuple):
    start: int  # The first word that `weights` covers.
    weights: list[list[float]]  # Row i is what word `start + i` attends to.


def guided_attention(
    model: SgsrlModel, processor: SgsrlProcessor, record: Record, predicate: int
) -> Attention | None:
    """Return the weights among the words around the predicate, or None if there is no guidance."""
    # No heads are given, so that the model is guided just as it was when it labelled the text.
    query = {"words": record["words"], "frames": [{"predicate": predicate}]}
    with torch.inference_mode():
        outputs = model(**processor([query]).to(model.device), output_attention=True)
    if model.config.guidance == "none" or outputs.attention is None:
        return None
    (windows,) = processor.encode([query])
    window_start, window_end = windows[int(outputs.predicates[0, 0])]["window"][:2]
    centred = min(predicate - _MAX_ATTENTION_WORDS // 2, window_end - _MAX_ATTENTION_WORDS)
    start = max(centred, window_start)
    shown = slice(
        start - window_start, min(start + _MAX_ATTENTION_WORDS, window_end) - window_start
    )
    return Attention(start, outputs.attention[0, shown, shown].tolist())


def draw_tree(record: Record, frame: Frame) -> str:
    """Draw an arc from each head to its word, with the words in their roles' colours."""
    if not record.get("heads"):
        return render(
            "note.html", text="This model does not parse: its training data had no heads."
        )
    words = _words(record, frame)
    widths = [len(word["label"]) * _LETTER + _GAP for word in words]
    for box, width, edge in zip(words, widths, accumulate(widths), strict=True):
        box.update(x=edge - width / 2, width=width)

    # Each arc rises one level above the shorter ones that it covers.
    levels = [0] * len(words)  # The highest so far over the gap after each word.
    arcs = []
    links = [(head - 1, word) for word, head in enumerate(record["heads"]) if head]
    for head, word in sorted(links, key=lambda link: abs(link[0] - link[1])):
        left, right = sorted((head, word))
        level = 1 + max(levels[left:right])
        levels[left:right] = [level] * (right - left)
        turn = 5 if head < word else -5
        start, end = words[head]["x"] + turn, words[word]["x"]
        arcs.append({"start": start, "end": end, "rise": level * _LEVEL, "turn": turn})
    roots = [word["x"] for word, head in zip(words, record["heads"], strict=True) if not head]
    base = (max(levels) + 2) * _LEVEL
    return render("tree.html", words=words, arcs=arcs, roots=roots, base=base, width=sum(widths))


def draw_attention(record: Record, frame: Frame, attention: Attention | None) -> str:
    """Draw the weights as a table of shaded cells."""
    if attention is None:
        return render("note.html", text="This model has no guided attention to show.")
    words = _words(record, frame)[attention.start : attention.start + len(attention.weights)]
    return render(
        "attention.html",
        words=words,
        weights=attention.weights,
        # Under the published softmax all weights are small, so shade them against the largest.
        largest=max(map(max, attention.weights)) or 1.0,
        first=attention.start + 1,
        total=len(record["words"]),
    )


def _words(record: Record, frame: Frame) -> list[dict[str, Any]]:
    groups = {
        position: role_group(span["role"])
        for span in frame["spans"]
        for position in range(span["start"], span["end"])
    } | {frame["predicate"]: "predicate"}
    labels = (one_line(word) for word in record["words"])
    return [
        {
            "label": label if len(label) <= _MAX_LABEL else f"{label[: _MAX_LABEL - 1]}…",
            "group": groups.get(position, "outside"),
        }
        for position, label in enumerate(labels)
    ]
