"""Train or evaluate a model: `accelerate launch run_srl.py [RECIPE] [--flag value ...]`."""

from __future__ import annotations

import logging
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sgsrl.cli.main import report_mistakes
from sgsrl.core.frames.display import escape_controls
from sgsrl.extras import require
from sgsrl.pages.terminal import format_text

if TYPE_CHECKING:
    from sgsrl.training.evaluating import Outcome

_DEMONSTRATION_TEXT = (
    "The baker sold her old van yesterday. We will meet them at the station. "
    "The children did not eat the soup because it was cold."
)


def main(argv: Sequence[str] | None = None) -> int:
    return report_mistakes(lambda: _run(sys.argv[1:] if argv is None else argv))


def _run(argv: Sequence[str]) -> None:
    require("train", purpose="run_srl.py")
    from sgsrl.training.settings.threads import share_cores

    share_cores()  # This must run before torch is imported.
    from accelerate import PartialState

    from sgsrl.training.running import run
    from sgsrl.training.settings.recipes import parse_arguments

    arguments = parse_arguments(argv)
    is_main = arguments.training.process_index == 0
    if not is_main:
        logging.getLogger("sgsrl").setLevel(logging.WARNING)
    outcome = run(arguments)
    if is_main and outcome:
        _print_figures(outcome, trained=arguments.training.do_train)
        if arguments.data.dataset_name == "starter" and outcome.labeller.settings.finds_predicates:
            _print_demonstration(outcome)
    PartialState().destroy_process_group()


def _print_figures(outcome: Outcome, *, trained: bool) -> None:
    results = outcome.results
    for prefix, table in outcome.tables.items():
        print(escape_controls(f"\n{table}"))
        figure = (
            f"on {'dev' if prefix == 'eval' else prefix}: {100 * results[f'{prefix}_f1']:.2f} "
            f"(predicates: {results['predicates']}, heads: {results['heads']})"
        )
        if f"{prefix}_f1_with_senses" in results:
            print(f"F1 of the arguments by their head words, without senses, {figure}")
            continue
        print(
            f"Official F1 {figure}\n"
            f"Not the official measure: token accuracy "
            f"{100 * results[f'{prefix}_token_accuracy']:.2f}, "
            f"seqeval strict F1 {100 * results[f'{prefix}_seqeval_strict_f1']:.2f}"
        )
    for name in (name for name in results if name.endswith("_conll_f1")):
        part = name.removesuffix("_conll_f1").replace("eval", "dev")
        print(
            f"CoNLL F1 on {part}, by head words and without singletons: {100 * results[name]:.2f}"
        )
    if trained:
        print(escape_controls(f"The model is in {outcome.folder}"))
    print(escape_controls(f"All figures are in {outcome.folder / 'all_results.json'}"))


def _print_demonstration(outcome: Outcome) -> None:
    print()
    for record in outcome.labeller(_DEMONSTRATION_TEXT):
        print(format_text(record), end="")
    script = "-m sgsrl.run_srl ewt-small" if __package__ else "run_srl.py recipes/ewt-small.yaml"
    print(
        "The starter corpus is 300 model-labelled sentences, so a model trained on it is only a\n"
        "demonstration. To train a real one, on the English Web Treebank:\n\n"
        f"  accelerate launch {script}"
    )


if __name__ == "__main__":
    sys.exit(main())
