"""Reads the whole articles that several benchmarks label."""

import json
import math
from itertools import accumulate
from pathlib import Path

from sgsrl.data.text_files import read_lines


def read_articles(path: Path, words: float = math.inf) -> list[str]:
    """Return the `text` of a file's first JSON lines, up to so many words between spaces."""
    texts = [json.loads(line)["text"] for _, line in read_lines(path) if line.strip()]
    totals = accumulate(len(text.split()) for text in texts)
    return [text for text, total in zip(texts, totals, strict=True) if total <= words]
