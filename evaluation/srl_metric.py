"""The scorer as a module of the `evaluate` library.

`evaluate.load` runs a copy of this file outside the package, so its imports are absolute.
"""

import json
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate

from sgsrl.core.errors import InputError
from sgsrl.core.schema import Frame, Record
from sgsrl.core.tags import tags_to_spans
from sgsrl.evaluation.metrics import other_figures
from sgsrl.evaluation.scorer import score_records
from sgsrl.records_sgsrl import check_record

_CITATION = """\
@inproceedings{carreras-marquez-2005-introduction,
    title = "Introduction to the {CoNLL}-2005 Shared Task: Semantic Role Labeling",
    author = "Carreras, Xavier and M{\\`a}rquez, Llu{\\'i}s",
    booktitle = "Proceedings of CoNLL-2005",
    year = "2005",
    pages = "152--164",
}
"""

_INPUTS = """
Args:
    predictions: one sgsrl record for each sentence, or one list of BIO tags for each predicate.
    references: the gold ones, in the same order and form.
Returns:
    The official `f1`, `precision`, `recall`, `correct`, `excess` and `missed`, the same for each
    role under `roles`, `perfect_propositions`, `token_accuracy`, `seqeval_strict_f1`, and whatever
    else `sgsrl score --json` can measure. Shares run from 0 to 1.
"""


class SrlMetric(evaluate.Metric):  # type: ignore[misc]
    """The official semantic role labelling scores."""

    def _info(self) -> evaluate.MetricInfo:
        # Records have optional keys, which no Arrow schema holds, so they are kept as JSON text.
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Labelled-span precision, recall and F1, as the CoNLL-2005 script "
            "srl-eval.pl counts.",
            citation=_CITATION,
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add(self, *, prediction: object, reference: object) -> None:
        """Keep one prediction and its reference until `compute`."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Iterable[object], references: Iterable[object]) -> None:
        """Keep predictions and their references until `compute`."""
        super().add_batch(
            predictions=[json.dumps(_as_record(item)) for item in predictions],
            references=[json.dumps(_as_record(item)) for item in references],
        )

    def _compute(self, *, predictions: list[str], references: list[str]) -> dict[str, Any]:
        gold, predicted = list(map(json.loads, references)), list(map(json.loads, predictions))
        return score_records(gold, predicted).as_dict() | other_figures(gold, predicted)


def _as_record(item: object) -> Record:
    if not isinstance(item, list | tuple):
        return check_record(item)
    if not all(isinstance(tag, str) for tag in item):
        raise InputError(f"tags must be strings such as 'B-ARG0', got {item[:5]!r}")
    # Tags come paired already, so the predicate's position only has to be the same on both sides.
    frame: Frame = {"predicate": 0, "spans": tags_to_spans(item), "raw_tags": [*item]}
    return {"words": [""] * len(item), "wordless": True, "frames": [frame]}
