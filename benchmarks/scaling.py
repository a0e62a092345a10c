"""Time and peak memory of `sgsrl predict` on ten times the input, and how fast commands start."""

from __future__ import annotations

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
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * unit / 1e6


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
    shapes: dict[str, tuple[str, Callable[[list[str]], str], list[str]]] = {
        "a sentence a line": ("input.txt", lambda texts: "\n".join(texts), ["--lines"]),
        "one document on one line": ("input.txt", " ".join, []),
        "a CSV in and out": ("input.csv", as_csv, ["--output", "frames.csv"]),
    }
    model = Path(args.model).resolve() if Path(args.model).exists() else args.model
    data_dir = ["--data_dir", args.data_dir.resolve()] if args.data_dir else []
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        gold = Path("dev.jsonl")
        measure("convert", "ewt:dev", "--output", gold, *data_dir)
        texts = [record["text"] for record in islice(read_records(gold), args.sentences)]

        def predict(source: str, text: str, flags: list[str]) -> tuple[float, float]:
            Path(source).write_text(text, encoding="utf-8")
            return measure("predict", model, source, "--device", "cpu", *flags)

        loading = median_seconds(lambda: predict("input.txt", "", []), 3)
        rows = []
        for name, (source, join, flags) in shapes.items():
            # Loading is half of a short run, so its noise needs a median.
            short, low = sorted(predict(source, join(texts), flags) for _ in range(3))[1]
            long, high = predict(source, join(texts * 10), flags)
            short, long = short - loading, long - loading
            times = f"{short:.1f} → {long:.1f} ({long / short:.1f} times)"
            rows.append([name, times, f"{low:.0f} → {high:.0f} ({high / low:.2f} times)"])
        header = [f"{len(texts)} → {10 * len(texts)} sentences", "seconds", "peak MB"]

        starts = {
            "`sgsrl --help`": median_seconds(lambda: measure("--help"), 5),
            "`sgsrl score` on EWT dev": median_seconds(lambda: measure("score", gold, gold), 5),
            "`sgsrl predict` on no text, left out above": loading,
        }
    # This brings in torch, and on Linux a child's peak memory is never less than its parent's.
    from sgsrl.benchmarks.experiments import markdown_table

    print(markdown_table(header, rows), end="\n\n")
    print(markdown_table(["command", "seconds"], [[k, f"{v:.2f}"] for k, v in starts.items()]))


if __name__ == "__main__":
    main()
