"""The `evaluate` module, loaded by path."""

import pytest

from scoring_cases import record
from sgsrl.core.errors import InputError
from sgsrl.evaluation import load_metric


@pytest.fixture(scope="module")
def metric():
    return load_metric(keep_in_memory=True)


def test_records_get_the_official_figures(metric):
    result = metric.compute(
        predictions=[record("B-ARG0 B-V O"), record("B-ARG1 B-V O")],
        references=[record("B-ARG0 B-V O", id=1), record("B-ARG1 B-V B-C-ARG1", id="two")],
    )
    assert (result["f1"], result["perfect_propositions"]) == (0.5, 0.5)
    assert (result["roles"]["ARG0"]["f1"], result["roles"]["ARG1"]["f1"]) == (1, 0)
    assert result["token_accuracy"] == pytest.approx(5 / 6)
    assert result["seqeval_strict_f1"] == pytest.approx(8 / 9)


def test_tags_can_be_added_a_batch_at_a_time(metric):
    metric.add(prediction=["I-A0", "B-V"], reference=["B-A0", "B-V"])
    metric.add_batch(predictions=[["B-V", "O"]], references=[["B-V", "B-A1"]])
    result = metric.compute()
    assert (result["precision"], result["recall"], result["bio_violations"]) == (1, 0.5, 1)


def test_tag_numbers_are_refused(metric):
    with pytest.raises(InputError, match="tags must be strings"):
        metric.compute(predictions=[[0, 1]], references=[[0, 1]])
