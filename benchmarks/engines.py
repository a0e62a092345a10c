"""Runs the manual's lines on real Spark and Ray, and compares their rows with `sgsrl predict`'s.

    python benchmarks/engines.py ARTICLES.jsonl.gz [--documents 2000] [--characters N]

Each line of the file is a JSON object with `text`. `.ci/engines` installs what this needs.
An engine first labels a few documents, so its time leaves out the start of its workers.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

_PAGE = Path(__file__).parents[1] / "docs" / "engines.md"
_FILES = 8  # The articles are saved in this many files, which two workers can share evenly.
_FLAW_EVERY = 100  # Of so many documents, one is missing, one is empty and one is not UTF-8.
_BAD_TEXT = "Mia \ud83d left.".encode(errors="surrogatepass")
_ENVIRONMENT = {
    "PYSPARK_PYTHON": sys.executable,
    "SPARK_LOCAL_IP": "127.0.0.1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this keeps Ray on loopback.
    "RAY_DATA_DISABLE_PROGRESS_BARS": "1",
    "OMP_NUM_THREADS": "1",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("articles", type=Path)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--characters", type=int, help="cut each article to this length")
    args = parser.parse_args()
    os.environ.update(_ENVIRONMENT)
    lines = gzip.decompress(args.articles.read_bytes()).splitlines()
    texts = [json.loads(line)["text"][: args.characters] for line in lines]
    flaws = {1: None, 2: b"", 3: _BAD_TEXT}
    cells = [
        flaws.get(number % _FLAW_EVERY, text.encode())
        for number, text in enumerate(islice(cycle(texts), args.documents))
    ]
    print(f"{len(cells):,} documents of {sum(len(cell or b'') for cell in cells):,} bytes.\n")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _compare(cells)


def _compare(cells: list[bytes | None]) -> None:
    _save(cells, "all")
    _save(cells[: 2 * _FILES], "few")
    _save([None if cell == _BAD_TEXT else cell for cell in cells], "readable")
    bad_ids = [number for number, cell in enumerate(cells) if cell == _BAD_TEXT]
    print("| | one worker | two workers | ratio |\n| --- | --- | --- | --- |")
    _print_times("`sgsrl predict`", [_time_plain(processes) for processes in (1, 2)])
    expected = _rows(pq.read_table("expected").drop_columns(["table", "row"]))
    for name, engine in {"Spark": _spark, "Ray": _ray}.items():
        times: list[float] = []
        for workers, kills in (1, False), (2, False), (2, True):
            with engine(workers) as names:
                _run_manual(name, "few", names)
                killer = _Killer(times[-1] / 3) if kills else None
                seconds, table = _run_manual(name, "all", names)
            if killer and not killer.has_killed:
                sys.exit(f"{name}: no worker was found to kill")
            is_bad = table["error"].is_valid()
            if sorted(table.filter(is_bad)["id"].to_pylist()) != bad_ids:
                sys.exit(f"{name}: the errors are not those of the bad documents")
            if _rows(table.filter(table["error"].is_null()).drop_columns("error")) != expected:
                sys.exit(f"{name}: the rows differ, with {workers} worker(s), killing: {kills}")
            times.append(seconds)
        _print_times(name, times[:2])
    print(f"\nEvery run gave the same {expected.total():,} rows, also when a worker was killed.")


def _save(cells: list[bytes | None], folder: str) -> None:
    """Deal the documents out among the files. A view makes strings without checking them."""
    table = pa.table({"id": range(len(cells)), "body": pa.array(cells).view(pa.string())})
    Path(folder).mkdir()
    for part in range(_FILES):
        rows = list(range(part, len(cells), _FILES))
        pq.write_table(table.take(rows), f"{folder}/{part}.parquet")


def _time_plain(processes: int) -> float:
    """Label the files with separate commands at once. Two processes leave their rows behind."""
    Path("expected").mkdir(exist_ok=True)
    files, start = sorted(map(str, Path("readable").iterdir())), time.perf_counter()
    command = [sys.executable, "-m", "sgsrl", "predict", "english"]
    flags = ["--text_column", "body", "--format", "statements", "--output"]
    started = [
        subprocess.Popen([*command, *files[part::processes], *flags, f"expected/{part}.parquet"])
        for part in range(processes)
    ]
    if any(process.wait() for process in started):
        sys.exit("sgsrl predict failed")
    return time.perf_counter() - start


@contextmanager
def _spark(workers: int) -> Iterator[dict[str, Any]]:
    from pyspark.sql import SparkSession

    # A cluster tries a task four times. Local mode does so only if it is told to.
    builder = SparkSession.builder.master(f"local[{workers},4]").config("spark.ui.enabled", False)
    with builder.config("spark.ui.showConsoleProgress", False).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("OFF")
        yield {"spark": spark}


@contextmanager
def _ray(workers: int) -> Iterator[dict[str, Any]]:
    import ray

    with ray.init(address="local", num_cpus=workers, include_dashboard=False, log_to_driver=False):
        yield {}


def _run_manual(section: str, articles: str, names: dict[str, Any]) -> tuple[float, pa.Table]:
    """Run the section's code on a folder of articles, and return its time and its rows."""
    pattern = rf"^## {section}\n.*?^```python\n(.*?)^```"
    (code,) = re.findall(pattern, _PAGE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    Path("articles").symlink_to(articles)
    start = time.perf_counter()
    exec(code, {"__name__": "__main__", **names})
    seconds, table = time.perf_counter() - start, pq.read_table("statements")
    Path("articles").unlink()
    Path("statements").rename(tempfile.mkdtemp(dir="."))
    return seconds, table


class _Killer:
    """After some seconds, kills one process that this one started and that is labelling."""

    def __init__(self, seconds: float) -> None:
        self.has_killed = False
        threading.Timer(seconds, self._kill).start()

    def _kill(self) -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                has_model = any("onnxruntime" in part.path for part in process.memory_maps())
                if has_model and process.cpu_percent(interval=0.5) > 5:
                    process.kill()
                    self.has_killed = True
                    return


def _rows(table: pa.Table) -> Counter[tuple[Any, ...]]:
    """Leave out the score, since its last digit depends on what was labelled with the text."""
    return Counter(tuple(row.items()) for row in table.drop_columns("score").to_pylist())


def _print_times(name: str, seconds: list[float]) -> None:
    one, two = seconds
    print(f"| {name} | {one:.0f} s | {two:.0f} s | {one / two:.2f} |", flush=True)


if __name__ == "__main__":
    main()
