"""Draws one predicate's syntax as HTML: the sentence's tree, and the guided attention."""

from itertools import accumulate
from typing import Any

from ..core.frames.display import one_line, role_group, shown_spans
from ..core.schema import Frame, Record
from ..labeller_sgsrl import Attention
from .rendering import render

_MAX_LABEL_LETTERS = 16
_MAX_ATTENTION_WORDS = 40
# In pixels. Words are set in a monospace font, so their widths are known without a browser.
_LETTER_WIDTH, _WORD_GAP, _LEVEL_HEIGHT = 8.5, 16, 18


def draw_tree(record: Record, frame: Frame) -> str:
    """Draw an arc from each head to its word, with the words in their roles' colours."""
    if not record.get("heads"):
        return render("note.html", text="This model does not parse, so there is no tree.")
    words = _words(record, frame)
    widths = [len(word["label"]) * _LETTER_WIDTH + _WORD_GAP for word in words]
    for box, width, edge in zip(words, widths, accumulate(widths), strict=True):
        box.update(x=edge - width / 2, width=width)

    # Each arc rises one level above the shorter ones that it covers.
    levels = [0] * len(words)  # The level of the highest arc so far over the gap after each word.
    arcs = []
    links = [(head - 1, word) for word, head in enumerate(record["heads"]) if head]
    for head, word in sorted(links, key=lambda link: abs(link[0] - link[1])):
        left, right = sorted((head, word))
        level = 1 + max(levels[left:right])
        levels[left:right] = [level] * (right - left)
        turn = 5 if head < word else -5
        start, end = words[head]["x"] + turn, words[word]["x"]
        arcs.append({"start": start, "end": end, "rise": level * _LEVEL_HEIGHT, "turn": turn})
    roots = [word["x"] for word, head in zip(words, record["heads"], strict=True) if not head]
    base = (max(levels) + 2) * _LEVEL_HEIGHT
    return render("tree.html", words=words, arcs=arcs, roots=roots, base=base, width=sum(widths))


def draw_attention(record: Record, frame: Frame, attention: Attention | None) -> str:
    """Draw the weights among the words around the predicate, as a table of shaded cells."""
    if attention is None:
        return render("note.html", text="This model has no guided attention to show.")
    centred = frame["predicate"] - attention.start - _MAX_ATTENTION_WORDS // 2
    first = max(min(centred, len(attention.weights) - _MAX_ATTENTION_WORDS), 0)
    shown = slice(first, first + _MAX_ATTENTION_WORDS)
    weights = attention.weights[shown, shown]
    if not weights.any():
        return render("note.html", text="Here the guidance lets no word attend to another.")
    start, words = attention.start + first, _words(record, frame)
    rows = attention.weights[shown]  # A word may attend most to one outside the grid.
    return render(
        "attention.html",
        words=words[start : start + len(weights)],
        most_attended=[
            (words[attention.start + row.argmax()]["label"], float(row.max())) for row in rows
        ],
        weights=weights.tolist(),
        # Under the published softmax all weights are small, so shade them against the largest.
        largest=float(weights.max()),
        first=start + 1,
        total=len(record["words"]),
    )


def _words(record: Record, frame: Frame) -> list[dict[str, Any]]:
    """Return each word's label, the CSS class of its role, and whether it is the predicate."""
    kinds = {
        position: f"sgsrl-{role_group(span['role'])}"
        for span in shown_spans(frame)
        for position in range(span["start"], span["end"])
    }
    labels = (one_line(word) for word in record["words"])
    return [
        {
            "label": label
            if len(label) <= _MAX_LABEL_LETTERS
            else f"{label[: _MAX_LABEL_LETTERS - 1]}…",
            "kind": kinds.get(position, "outside"),
            "is_predicate": position == frame["predicate"],
        }
        for position, label in enumerate(labels)
    ]
