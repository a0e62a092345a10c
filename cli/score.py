"""Score predictions against gold labels, as the official CoNLL scorer does."""

import argparse
import json

from ..core.frames.display import escape_controls
from ..evaluation.metrics import other_figures
from ..evaluation.scorer import score_records
from .scoring_inputs import add_gold_arguments, read_aligned

_NAMES = {
    "token_accuracy": "Token accuracy",
    "seqeval_strict_f1": "seqeval strict F1 (not the official F1)",
    "predicate_f1": "Predicate F1",
    "uas": "Unlabelled attachment (UAS)",
    "las": "Labelled attachment (LAS)",
    "happened_r": "Whether it happened: Pearson's r",
    "sense_accuracy": "Sense accuracy",
    "lemma_accuracy": "Lemma accuracy",
    "pos_accuracy": "Part-of-speech accuracy",
    "head_accuracy": "Head word accuracy, of right spans",
    "span_ece": "Span calibration error",
    "sense_ece": "Sense calibration error",
    "predicate_ece": "Predicate calibration error",
    "bio_violations": "Frames with a BIO violation",
    "core_role_violations": "Frames with a repeated core role",
    "disagreement_rate": "Disagreement rate (phrase)",
    "disagreement_rate_phrase_or_word": "Disagreement rate (phrase or word)",
    "disagreement_rate_heads": "Disagreement rate (heads)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_gold_arguments(parser)
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in any format")
    parser.add_argument("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    parser.add_argument("--seqeval", action="store_true", help="add seqeval's strict F1 (slower)")


def run(args: argparse.Namespace) -> None:
    gold, (predicted,) = read_aligned(args, [args.predicted])
    score = score_records(gold, predicted)
    others = other_figures(gold, predicted, seqeval=args.seqeval)
    if args.json:
        print(json.dumps(score.as_dict() | others, indent=2, ensure_ascii=False))
        return
    print(escape_controls(score.table()), end="\n\n")
    for key, value in {"token_accuracy": score.token_accuracy, **others}.items():
        figure = str(value) if isinstance(value, int) else f"{100 * value:.2f}"
        print(f"{_NAMES[key]:<52}{figure:>8}")
