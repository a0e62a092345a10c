"""The bootstrap against the binomial distribution, and the threshold against Table A.1."""

import math

import pytest

from sgsrl.core.errors import InputError
from sgsrl.evaluation.scorer import Counts, Score
from sgsrl.evaluation.significance import chernoff_threshold, f1_difference, f1_interval


def score_of(right, sentences=400):
    """One argument in each sentence, so that F1 is the share of sentences that are right."""
    wrong = sentences - right
    by_sentence = [Counts(1, 0, 0)] * right + [Counts(0, 1, 1)] * wrong
    return Score(overall=Counts(right, wrong, wrong), by_sentence=by_sentence)


@pytest.mark.parametrize(
    ("words", "tags", "error", "printed"),
    [(148647, 105, 0.112, 0.0133), (18814, 105, 0.180, 0.0475), (639622, 129, 0.130, 0.0077)],
)
def test_threshold_equals_table_a1(words, tags, error, printed):
    assert round(chernoff_threshold(tags=tags, error=error, words=words), 4) == printed


def test_interval_equals_the_binomial_one():
    margin = 1.96 * math.sqrt(0.7 * 0.3 / 400)
    assert f1_interval(score_of(280)) == pytest.approx((0.7, 0.7 - margin, 0.7 + margin), abs=0.005)


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    baseline, system = score_of(280), score_of(296)
    assert f1_interval(system).low < f1_interval(baseline).high
    margin = 1.96 * math.sqrt(0.04 * 0.96 / 400)
    expected = (0.04, 0.04 - margin, 0.04 + margin, 0)
    assert f1_difference(baseline, system) == pytest.approx(expected, abs=0.004)


def test_p_value_is_twice_the_chance_of_drawing_no_better_sentence():
    expected = 2 * (1 - 2 / 400) ** 400
    assert f1_difference(score_of(280), score_of(282)).p_value == pytest.approx(expected, abs=0.04)


def test_a_system_does_not_differ_from_itself():
    assert f1_difference(score_of(280), score_of(280), resamples=50) == (0, 0, 0, 1)


def test_an_empty_corpus_has_an_empty_interval():
    assert f1_interval(Score(), resamples=5) == (0, 0, 0)


def test_systems_scored_on_other_sentences_are_refused():
    with pytest.raises(InputError, match="400 and 300"):
        f1_difference(score_of(280), score_of(280, 300))
