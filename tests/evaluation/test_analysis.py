"""The report's figures, against counts made by hand and against the scorer's totals."""

import math

import pytest
from hypothesis import assume, given

from scoring_cases import corpora, record
from sgsrl.core.errors import InputError
from sgsrl.evaluation.analysis import analyze


def figures_of(gold, predicted):
    return analyze(gold, {"system": predicted}, resamples=2).figures["systems"]["system"]


def test_confusion_takes_right_bounds_with_the_wrong_role():
    gold = [record("B-ARG0 B-V B-ARG1 I-ARG1")] * 4
    rows = ["B-ARG1 B-V B-ARG2 O", "B-ARG1 B-V O O", "B-ARG2 B-V O O", "B-ARG0 B-V B-ARG1 I-ARG1"]
    analysis = analyze(gold, {"system": [record(row) for row in rows]}, resamples=2)
    assert analysis.figures["systems"]["system"]["confusion"] == {
        "ARG0": {"ARG1": {"count": 2, "share": 2 / 3}, "ARG2": {"count": 1, "share": 1 / 3}}
    }
    marks = {"gold": {0}, "predicted": {0}}
    assert analysis.examples["system"]["confusion", "ARG0", "ARG1"] == {
        (0, 1): marks,
        (1, 1): marks,
    }


def test_accuracy_is_split_by_the_gold_heads_or_else_the_systems():
    gold, predicted = record("B-A0 B-V O O", "O O B-A1 B-V"), record("O B-V O O", "B-A0 O O B-V")
    expected = {
        "head_is_predicate": {"tokens": 3, "wrong": 2, "accuracy": 1 / 3},
        "head_is_not_predicate": {"tokens": 5, "wrong": 1, "accuracy": 4 / 5},
        "predicate_is_root": {"tokens": 4, "wrong": 1, "accuracy": 3 / 4},
        "predicate_is_not_root": {"tokens": 4, "wrong": 2, "accuracy": 2 / 4},
    }
    tree, other = {"heads": [2, 0, 4, 2]}, {"heads": [0, 1, 1, 1]}
    assert figures_of([gold | tree], [predicted | other])["accuracy_splits"] == expected
    assert figures_of([gold], [predicted | tree])["accuracy_splits"] == expected
    assert figures_of([gold], [predicted])["accuracy_splits"] == {}


def test_arguments_fall_in_buckets_by_all_their_words_and_their_nearest_piece():
    gold = record("B-A1 I-A1 O O O B-V B-A0 B-C-A1 O B-A2")
    figures = figures_of([gold], [gold])
    lengths, distances = (
        {name: row["correct"] for name, row in figures[key].items() if row["correct"]}
        for key in ("by_length", "by_distance")
    )
    assert lengths == {"1": 2, "3-4": 1}
    assert distances == {"0": 1, "1-2": 1, "3-6": 1}


def test_violations_are_counted_by_sentence_frame_and_token():
    gold = record("B-A0 B-V O O", "B-V O O O")
    predicted = record("B-A0 B-V B-A0 I-A0", "B-V B-A1 B-A1 O")
    predicted["frames"][1]["raw_tags"] = ["B-V", "I-A1", "B-A1", "O"]
    assert figures_of([gold], [predicted])["violations"] == {
        "bio": {"sentences": 1, "frames": 1, "tokens": 1},
        "core_role": {"sentences": 1, "frames": 2, "tokens": 3},
        "mislabelled": {"sentences": 1, "frames": 2, "tokens": 4},
    }


def test_no_violations_is_known_only_from_the_path_before_constraints():
    gold = record("B-A0 B-V")
    assert figures_of([gold], [gold])["violations"]["bio"]["frames"] is None
    gold["frames"][0]["raw_tags"] = ["B-A0", "B-V"]
    assert figures_of([gold], [gold])["violations"]["bio"]["frames"] == 0


@given(corpora())
def test_every_breakdown_adds_up_to_the_scorers_figure(corpus):
    assume(any(sentence["frames"] for sentence in corpus[0]))
    figures = figures_of(*corpus)
    for key in ("by_length", "by_distance"):
        for outcome in ("correct", "excess", "missed"):
            assert sum(row[outcome] for row in figures[key].values()) == figures[outcome]
    for prefix in ("head_", "predicate_"):
        rows = [row for name, row in figures["accuracy_splits"].items() if name.startswith(prefix)]
        error = sum(row["wrong"] for row in rows) / sum(row["tokens"] for row in rows)
        assert 1 - error == pytest.approx(figures["token_accuracy"])
    repeated = figures["violations"]["core_role"]["frames"] or 0
    assert repeated == figures.get("core_role_violations", 0)
    rate = figures["disagreement"].get("heads", {}).get("predicted")
    assert rate == figures.get("disagreement_rate_heads")


def test_each_system_is_compared_with_those_before_it():
    gold, weak = [record("B-A0 B-V O O")] * 5, [record("O B-V O O")] * 5
    comparisons = analyze(gold, {"a": weak, "b": gold, "c": weak}, resamples=9).figures[
        "comparisons"
    ]
    gains = [(row["baseline"], row["system"], row["f1_difference"]["value"]) for row in comparisons]
    assert gains == [("a", "b", 1), ("a", "c", 0), ("b", "c", -1)]
    assert comparisons[0]["token_accuracy_difference"] == 1 / 4
    assert comparisons[0]["threshold"] == pytest.approx(math.sqrt(3 * 5 / 4 * math.log(20) / 80))


def test_gold_without_frames_is_refused():
    with pytest.raises(InputError, match="nothing to analyse"):
        figures_of([{"words": ["w0"], "frames": []}], [record("B-V")])
