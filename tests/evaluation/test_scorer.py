"""The scorer against srl-eval.pl's output, and against a plain count."""

import pytest
from hypothesis import given

from scoring_cases import corpora, record
from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import Counts, score_records


def overall(gold, predicted):
    return score_records([gold], [predicted]).overall


@pytest.mark.parametrize("name", ["edges", "ewt-dev"])
def test_table_equals_the_official_scripts(shared, name):
    folder = shared / "scoring"
    gold, predicted = (read_records(folder / f"{name}.{side}.props") for side in ("gold", "pred"))
    expected = (folder / f"{name}.expected.txt").read_text()
    assert score_records(gold, predicted).table().splitlines() == expected.splitlines()


@given(corpora(roles=("ARG0", "ARG1", "R-ARG0", "V")))
def test_without_continuations_the_counts_are_set_differences(corpus):
    gold, predicted = (
        {
            (number, frame["predicate"], *span.values())
            for number, sentence in enumerate(side)
            for frame in sentence["frames"]
            for span in frame["spans"]
            if span["role"] != "V"
        }
        for side in corpus
    )
    expected = Counts(len(gold & predicted), len(predicted - gold), len(gold - predicted))
    assert score_records(*corpus).overall == expected


@given(corpora())
def test_sentences_and_roles_add_up_to_the_whole(corpus):
    score = score_records(*corpus)
    for parts in (score.by_sentence, score.roles.values()):
        for outcome in ("correct", "excess", "missed"):
            assert sum(getattr(part, outcome) for part in parts) == getattr(score.overall, outcome)


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("B-R-ARG0 B-V O", "B-ARG0 B-V O", Counts(0, 1, 1)),
        ("B-ARG1 B-V B-C-ARG1", "B-ARG1 B-V O", Counts(0, 1, 1)),
        ("B-ARG1 B-V B-C-ARG1", "B-ARG1 B-V B-C-ARG1", Counts(1, 0, 0)),
        ("O B-V B-ARG1", "O B-V B-C-ARG1", Counts(1, 0, 0)),
        ("B-A1 O B-V B-C-A1", "B-A1 B-A1 B-V B-C-A1", Counts(0, 2, 1)),
        ("O B-V B-C-V", "O B-V O", Counts(0, 0, 0)),
        ("B-UNSEEN B-V", "O B-V", Counts(0, 0, 1)),
    ],
)
def test_an_argument_is_right_only_as_a_whole(gold, predicted, expected):
    assert overall(record(gold), record(predicted)) == expected


def test_gold_spans_outside_a_window_are_missed():
    windowed = record("O O B-V B-ARG1")
    windowed["frames"][0]["window"] = [1, 4]
    assert overall(record("B-ARG0 O B-V B-ARG1"), windowed) == Counts(1, 0, 1)


def test_a_spurious_predicate_is_excess_and_a_missed_one_is_missed():
    score = score_records([record("B-ARG0 B-V O B-ARG1")], [record("B-ARG0 O B-V O")])
    assert score.overall == Counts(0, 1, 2)
    assert (score.propositions, score.token_accuracy) == (1, 1 / 4)


def test_what_the_gold_leaves_open_is_not_scored():
    predicted = record("B-ARG0 B-V O", "B-ARG0 O B-V")
    assert overall(record("B-ARG0 B-V O", partial=True), predicted) == Counts(1, 0, 0)
    unlabelled_frame = record("B-ARG0 B-V O")
    unlabelled_frame["frames"].append({"predicate": 2})
    assert overall(unlabelled_frame, predicted) == Counts(1, 0, 0)
    unlabelled = score_records([{"words": predicted["words"]}], [predicted])
    assert (unlabelled.sentences, unlabelled.overall) == (0, Counts())
    assert overall({"words": predicted["words"], "frames": []}, predicted) == Counts(0, 2, 0)


def test_nothing_scores_zero():
    figures = score_records([], []).as_dict()
    assert figures["f1"] == figures["token_accuracy"] == figures["perfect_propositions"] == 0


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([], "gold sentence 1: this sentence is past the end of the predictions"),
        ([{"words": ["a", "b"]}] * 2, "predicted sentence 2: .* last sentence is gold sentence 1"),
        ([{"words": ["a"], "wordless": True}], "2 words against 1"),
        ([{"words": ["a", "c"]}], "word 2 is 'b' against 'c'"),
    ],
)
def test_records_that_do_not_line_up_are_refused(predicted, message):
    with pytest.raises(InputError, match=message):
        score_records([{"words": ["a", "b"], "frames": []}], predicted)
