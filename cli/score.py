"""Score predictions against gold labels, as the official CoNLL scorers do."""

import argparse
import json

from ..core.frames.display import escape_controls
from ..evaluation.coreference import score_entities
from ..evaluation.matching import carries_gold_trees, matched
from ..evaluation.metrics import other_figures
from ..evaluation.scorer import HeadScore, score_records
from .scoring_inputs import add_gold_arguments, has_key, read_aligned

_GOLD_TREES = (
    "The predictions carry the GOLD trees, which new text lacks. If those guided the model, or "
    "turned its spans\ninto head words, these figures flatter it: predict with --heads predicted."
)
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
    "conll_f1": "Coreference: CoNLL F1",
    "muc_f1": "Coreference: MUC F1",
    "b_cubed_f1": "Coreference: B-cubed F1",
    "ceaf_e_f1": "Coreference: CEAF-e F1",
    "mention_f1": "Coreference: F1 of the mentions",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_gold_arguments(parser)
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in any format")
    parser.add_argument("--json", action="store_true", help="print JSON, with shares from 0 to 1")
    parser.add_argument("--seqeval", action="store_true", help="add seqeval's strict F1 (slower)")


def run(args: argparse.Namespace) -> None:
    keys = ("frames", "mentions")
    gold, (predicted,) = read_aligned(args, [args.predicted], keys)
    has_frames, has_mentions = (has_key(gold, key) and has_key(predicted, key) for key in keys)
    sides = matched(gold, predicted, args.match) if has_frames else None
    score = score_records(*sides) if sides else None
    others = other_figures(*sides, seqeval=args.seqeval) if sides else {}
    figures = score.as_dict() if score else {}
    if isinstance(score, HeadScore):
        figures |= {"match": "heads", "gold_trees": carries_gold_trees(gold, predicted)}
    if has_mentions:
        others |= score_entities(gold, predicted)
    if args.json:
        print(json.dumps(figures | others, indent=2, ensure_ascii=False))
        return
    if score:
        print(escape_controls(score.table()), end="\n\n")
        others = {"token_accuracy": score.token_accuracy, **others}
    for key, value in others.items():
        figure = str(value) if isinstance(value, int) else f"{100 * value:.2f}"
        print(f"{_NAMES[key]:<52}{figure:>8}")
    if figures.get("gold_trees"):
        print(f"\n{_GOLD_TREES}")
