"""Time and peak memory of `sgsrl predict` on ten times the input."""

import argparse
import contextlib
import csv
import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from sgsrl.benchmarks.formatting import markdown_table
from sgsrl.benchmarks.timing import median_seconds
from sgsrl.data.sources import read_records

COMMAND = [sys.executable, "-m", "sgsrl"]


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Run `sgsrl`, and return its seconds and its peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"sgsrl {arguments[0]} failed")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * bytes_per_unit / 1e6


def growth(before: float, after: float) -> str:
    return f"{before:.1f} → {after:.1f} ({after / before:.2f} times)"


def as_csv(texts: list[str]) -> str:
    table = io.StringIO()
    csv.writer(table).writerows([("id", "text"), *enumerate(texts)])
    return table.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's folder, or its export")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--sentences", type=int, default=500, help="the smaller input's size")
    args = parser.parse_args()
    # Each shape of input has a file name, a function that writes its text, and flags.
    shapes: dict[str, tuple[str, Callable[[list[str]], str], list[str]]] = {
        "a sentence a line": ("input.txt", "\n".join, ["--lines"]),
        "one document on one line": ("input.txt", " ".join, []),
        "a CSV in and out": ("input.csv", as_csv, ["--output", "frames.csv"]),
    }
    model = Path(args.model).resolve() if Path(args.model).exists() else args.model
    data_dir = ["--data_dir", args.data_dir.resolve()] if args.data_dir else []
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        # Another process reads the corpus, because on Linux the peak memory of a child process
        # is never less than its parent's.
        gold = Path("dev.jsonl")
        measure("convert", "ewt:dev", "--output", gold, *data_dir)
        texts = [record["text"] for record in islice(read_records(gold), args.sentences)]

        def predict(source: str, text: str, flags: list[str]) -> tuple[float, float]:
            Path(source).write_text(text, encoding="utf-8")
            return measure("predict", model, source, "--device", "cpu", *flags)

        loading = median_seconds(lambda: predict("input.txt", "", []), 3)
        rows = []
        for name, (source, join, flags) in shapes.items():
            # Loading takes half of a short run and varies, so take the median of three runs.
            seconds, memory = sorted(predict(source, join(texts), flags) for _ in range(3))[1]
            large_seconds, large_memory = predict(source, join(texts * 10), flags)
            times = growth(seconds - loading, large_seconds - loading)
            rows.append([name, times, growth(memory, large_memory)])
    header = [f"{len(texts)} → {10 * len(texts)} sentences", "seconds after loading", "peak MB"]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main()
