"""The gain of some runs of run_srl.py over others, on EWT dev, paired by their seeds."""

import argparse
import statistics
from pathlib import Path

from scipy import stats

from sgsrl.benchmarks.formatting import format_interval, markdown_table
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.evaluation.significance import f1_difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="output folders, one for each seed")
    parser.add_argument("--baselines", nargs="+", type=Path, required=True, help="as many others")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    if not len(args.runs) == len(args.baselines) > 1:
        parser.error("give a run and a baseline for each of at least two seeds")
    gold, rows, gains = read_ewt("dev", args.data_dir), [], []
    for folders in zip(args.baselines, args.runs, strict=True):
        baseline, run = (
            score_records(gold, list(read_records(folder / "eval_predictions.jsonl")))
            for folder in folders
        )
        gains.append(run.f1 - baseline.f1)
        interval = format_interval(f1_difference(baseline, run)[:3], "+")
        rows.append([folders[1].name, f"{100 * baseline.f1:.2f}", f"{100 * run.f1:.2f}", interval])
    mean = statistics.mean(gains)
    low, high = stats.t.interval(0.95, len(gains) - 1, mean, stats.sem(gains))
    rows.append(
        ["mean, by Student's t over seeds", "", "", format_interval((mean, low, high), "+")]
    )
    print(markdown_table(["run", "the baseline's F1", "F1", "gain (95% interval)"], rows))


if __name__ == "__main__":
    main()
