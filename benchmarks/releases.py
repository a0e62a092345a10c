"""Words a second of this checkout's code and `english`, against another checkout's, by turns."""

import argparse
import json
import os
import statistics
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sgsrl.data.text_files import read_lines

# Each warms up on other paragraphs than those that are timed.
_TIMING = """
import json, sys, time, sgsrl
srl, text = sgsrl.load(sys.argv[1]), json.load(sys.stdin)
srl(text[: len(text) // 3])
started = time.perf_counter()
srl(timed := text[len(text) // 3 :])
print(len(" ".join(timed).split()) / (time.perf_counter() - started))
"""


def words_a_second(checkout: Path, text: list[str], threads: int) -> float:
    with TemporaryDirectory() as folder:
        Path(folder, "sgsrl").symlink_to(checkout.resolve())
        command = [sys.executable, "-c", _TIMING, "sgsrl/models/english"]
        settings = os.environ | {"OMP_NUM_THREADS": str(threads)}
        sent = json.dumps(text).encode()
        return float(subprocess.check_output(command, input=sent, cwd=folder, env=settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other checkout")
    parser.add_argument("text", help="raw text, with a paragraph on each line")
    parser.add_argument("--paragraphs", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    text = list(islice((line for _, line in read_lines(args.text) if line), args.paragraphs))
    checkouts = Path(__file__).parents[1], args.other
    for threads in 1, 2:
        turns = [
            [words_a_second(own, text, threads) for own in checkouts] for _ in range(args.repeats)
        ]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        print(f"{threads} thread(s): {ours:,.0f} against {theirs:,.0f}: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
