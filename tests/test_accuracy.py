"""The accuracy of `english`, on samples of the dev corpora that are small enough for a test."""

import pytest

from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records


def without_labels(record):
    """Keep only the words and the predicates, so that no gold label can reach the model."""
    frames = [{"predicate": frame["predicate"]} for frame in record["frames"]]
    return {"words": record["words"], "frames": frames}


# A rise fails too. When the model improves, write its new F1 here, so that the gain is guarded.
@pytest.mark.parametrize(
    ("corpus", "step", "sentences", "f1"),
    [("ewt:dev", 4, 485, 84.51), ("masc:dev", 2, 433, 82.60)],
)
def test_the_official_f1_stays_within_a_point(srl, shared, corpus, step, sentences, f1):
    gold = list(read_records(corpus, data_dir=shared))[::step]
    predicted = srl.label([without_labels(record) for record in gold], heads="predicted")
    score = score_records(gold, predicted)
    assert score.sentences == sentences
    assert 100 * score.f1 == pytest.approx(f1, abs=1)


def test_the_f1_on_head_words_stays_within_a_point(srl, shared):
    gold = list(read_records("up-english:dev", data_dir=shared / "languages"))[::4]
    predicted = srl.label([without_labels(record) for record in gold], heads="predicted")
    assert 100 * score_records(gold, predicted, match="heads").f1 == pytest.approx(84.79, abs=1)
