"""Write an HTML report on the errors of one or more systems."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import InputError
from ..core.storage.safe_writing import open_output
from ..data.sources import check_corpus_output
from ..data.text_files import display_name
from ..evaluation.analysis import analyze
from ..evaluation.significance import RESAMPLES
from ..pages.report import render_report
from ..pages.report_examples import MAX_EXAMPLES
from .scoring_inputs import add_gold_arguments, read_aligned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_gold_arguments(parser)
    parser.add_argument(
        "predicted",
        metavar="PREDICTED",
        nargs="+",
        help="each system's labels for the same sentences; each is compared with those before it",
    )
    parser.add_argument("--output", metavar="FILE", help="where to write the HTML report")
    parser.add_argument("--json", action="store_true", help="print the report's figures as JSON")
    numbers = (
        ("--max_examples", MAX_EXAMPLES, "sentences kept behind each cell; 0 leaves all text out"),
        ("--resamples", RESAMPLES, "how many times the bootstrap draws the corpus"),
        ("--seed", 0, "the bootstrap's seed"),
    )
    for flag, default, text in numbers:
        parser.add_argument(
            flag, type=_count, default=default, metavar="N", help=f"{text} (default: {default})"
        )


def run(args: argparse.Namespace) -> None:
    if not args.output and not args.json:
        raise InputError("give --output report.html, or --json, or both")
    check_corpus_output(args.output or "-", [args.gold, *args.predicted], data_dir=args.data_dir)
    gold, predictions = read_aligned(args, args.predicted)
    systems = dict(zip(_short_names(args.predicted), predictions, strict=True))
    analysis = analyze(gold, systems, resamples=args.resamples, seed=args.seed, match=args.match)
    if args.output:
        (title,) = _short_names([args.gold])
        with open_output(args.output) as file:
            file.write(render_report(analysis, title=title, max_examples=args.max_examples))
    if args.json:
        print(json.dumps(analysis.figures, indent=2, ensure_ascii=False))


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, 0 or more, got {text!r}")
    return int(text)


def _short_names(sources: Sequence[str]) -> list[str]:
    """Name each source by the shortest end of its path that tells it from the others."""
    paths = [Path(display_name(source)).parts or (source,) for source in sources]
    depth = 1
    while len({parts[-depth:] for parts in paths}) < len(set(paths)):
        depth += 1
    names = [Path(*parts[-depth:]).as_posix() for parts in paths]
    return [
        name if names.count(name) == 1 else f"{name} ({number})"
        for number, name in enumerate(names, 1)
    ]
