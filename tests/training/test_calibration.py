"""The least score of a span, against labelling with each."""

import pytest

from sgsrl.evaluation.scorer import score_records
from sgsrl.training.calibration import fit_min_span_score
from support import labeller_of, records, tiny_model


@pytest.mark.parametrize("keeps_pieces", [False, True])
@pytest.mark.parametrize("least", [0.3, 0.4, 0.5])
def test_the_least_score_is_fitted_under_the_labellers_own_pruning(keeps_pieces, least):
    model, processor = tiny_model(
        shared_layers=2, keeps_pieces=keeps_pieces, decoding={"dependent_roles": True}
    )
    labeller = labeller_of(model, processor)
    words = [word for record in records() for word in record["words"]]
    given = [{"words": words, "frames": [{"predicate": n} for n in range(len(words))]}]
    gold = [record | {"predicted": []} for record in labeller.label(given, min_span_score=least)]
    predicted = labeller.label(given)
    assert score_records(gold, predicted).f1 < 1
    assert fit_min_span_score(model.config, gold, predicted) == least
