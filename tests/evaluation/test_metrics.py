"""The figures beside the official ones, against values worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import record
from sgsrl.core.errors import InputError
from sgsrl.evaluation import load_metric
from sgsrl.evaluation.metrics import (
    expected_calibration_error,
    measure,
    predicate_outcomes,
    sense_outcomes,
    span_outcomes,
)
from sgsrl.evaluation.violations import bio_violations, core_role_violations

TAGS = st.lists(st.sampled_from(["O", "B-A0", "I-A0", "B-AM-TMP", "I-AM-TMP"]), max_size=8)


def figures(gold, predicted):
    return measure(gold, predicted, seqeval=False)


def test_figures_that_nothing_measured_are_left_out():
    sentence = record("B-ARG0 B-V")
    assert figures([sentence], [sentence]) == {
        **dict.fromkeys(["f1", "precision", "recall", "token_accuracy", "perfect_propositions"], 1),
        "bio_violations": 0,
        "core_role_violations": 0,
    }


def test_seqeval_counts_the_verb_and_half_an_argument():
    result = measure([record("B-ARG1 B-V B-C-ARG1")], [record("B-ARG1 B-V O")])
    assert (result["f1"], result["seqeval_strict_f1"]) == (0, pytest.approx(0.8))


def test_predicate_f1_counts_sentences_without_predicates():
    gold = [
        record("B-V O", "O B-V"),
        {"words": ["w0"], "frames": []},
        record("B-V O", partial=True),
    ]
    found = [record("B-V O"), record("B-V"), record("B-V O", "O B-V")]
    assert "predicate_f1" not in figures(gold, found)
    found = [item | {"predicted": ["predicates"]} for item in found]
    assert figures(gold, found)["predicate_f1"] == pytest.approx(2 * 2 / (2 * 2 + 1 + 1))


def test_attachment_is_measured_only_on_predicted_heads():
    gold, parsed = record("O B-V O O", heads=[2, 0, 4, 2]), record("O B-V O O", heads=[2, 0, 2, 2])
    assert "uas" not in figures([gold], [parsed])
    assert figures([gold], [parsed | {"predicted": ["heads"]}])["uas"] == 3 / 4


def test_sense_accuracy_is_over_predicates_with_both_senses():
    gold, predicted = (record("B-V O O", "O B-V O", "O O B-V") for _ in range(2))
    for frame in gold["frames"]:
        frame["sense"] = "run.01"
    predicted["frames"][0]["sense"], predicted["frames"][1]["sense"] = "run.01", "run.02"
    assert figures([gold], [predicted])["sense_accuracy"] == 1 / 2


def frames(*keys, **record_keys):
    """Build a record with a bare predicate for each set of keys."""
    listed = [{"predicate": position, **frame} for position, frame in enumerate(keys)]
    return {"words": ["w"] * 4, "frames": listed, **record_keys}


def test_a_null_sense_is_wrong():
    gold = frames({"sense": "run.01"}, {"sense": "run.01"}, {"sense": None})
    predicted = frames({"sense": "run.01"}, {"sense": None}, {"sense": None})
    assert figures([gold], [predicted])["sense_accuracy"] == 1 / 2


def test_lemmas_and_tags_are_compared_where_gold_has_them():
    gold = frames({"lemma": "turn off", "pos": "VERB"}, {"lemma": "sale", "pos": "NOUN"}, {})
    predicted = frames(*[{"lemma": "turn off", "pos": pos} for pos in ("VERB", "NOUN", "ADJ")])
    result = figures([gold], [predicted])
    assert (result["lemma_accuracy"], result["pos_accuracy"]) == (1 / 2, 1)


def test_the_lemma_column_of_a_props_file_is_no_dictionary_form():
    named, props = frames({"sense": "sell.01", "lemma": "sale"}), frames({"lemma": "sell"})
    assert "lemma_accuracy" not in figures([named], [props]) | figures([props], [named])


def test_head_words_are_judged_on_right_spans_by_the_gold_tree():
    gold = record("B-ARG0 I-ARG0 B-V B-ARG1 I-ARG1 B-ARG2", heads=[2, 3, 0, 5, 3, 3])
    predicted = record("B-ARG0 I-ARG0 B-V B-ARG1 I-ARG1 B-ARG3", heads=[2, 3, 0, 3, 4, 3])
    for span, head in zip(predicted["frames"][0]["spans"], (1, 2, 3, 5), strict=True):
        span["head"] = head
    assert figures([gold], [predicted])["head_accuracy"] == 1 / 2


def test_sense_calibration_is_over_gold_predicates_that_were_given_a_sense():
    gold = frames(*[{"sense": "run.01"}] * 3)
    guesses = [("run.01", 0.9), ("run.02", 0.5), (None, None), ("run.01", 0.2)]
    predicted = frames(*[{"sense": sense, "sense_score": score} for sense, score in guesses])
    assert sense_outcomes([gold], [predicted]) == [(0.9, True), (0.5, False)]
    assert figures([gold], [predicted])["sense_ece"] == pytest.approx(0.3)


def test_predicate_calibration_needs_found_predicates_and_complete_gold():
    scores = {"score": 0.9}, {"score": 0.7}
    gold, found = frames({}), frames(*scores, predicted=["predicates"])
    assert predicate_outcomes([gold], [found]) == [(0.9, True), (0.7, False)]
    assert figures([gold], [found])["predicate_ece"] == pytest.approx(0.4)
    assert predicate_outcomes([gold | {"partial": True}, gold], [found, frames(*scores)]) == []


def test_a_missing_library_is_named_with_its_extra(monkeypatch):
    monkeypatch.setattr("sgsrl.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"needs seqeval.*'train'"):
        measure([], [])
    with pytest.raises(InputError, match=r"needs evaluate.*'train'"):
        load_metric()


def test_calibration_leaves_out_the_verb_and_spurious_frames():
    gold, predicted = record("B-ARG0 B-V B-ARG1"), record("B-ARG0 B-V B-ARG2", "B-V B-ARG1 O")
    for frame in predicted["frames"]:
        for span, score in zip(frame["spans"], (1.0, 0.5, 0.3), strict=False):
            span["score"] = score
    assert span_outcomes([gold], [predicted]) == [(1.0, True), (0.3, False)]
    assert figures([gold], [predicted])["span_ece"] == pytest.approx(0.15)


@pytest.mark.parametrize("score", [-3.2, 17, float("nan"), "high"])
def test_scores_that_are_not_probabilities_have_no_calibration(score):
    sentence = record("B-ARG0 B-V")
    sentence["frames"][0]["spans"][0]["score"] = score
    assert "span_ece" not in figures([sentence], [sentence])


def test_frames_without_a_span_score_zero():
    empty = {"words": ["Go"], "frames": [{"predicate": 0, "spans": []}]}
    assert measure([empty], [empty])["seqeval_strict_f1"] == measure([], [])["f1"] == 0


@given(st.lists(st.tuples(st.integers(0, 64), st.booleans()), min_size=1))
def test_calibration_error_equals_its_definition(draws):
    outcomes = [(sixty_fourths / 64, right) for sixty_fourths, right in draws]
    expected = 0
    for tenth in range(10):
        inside = [item for item in outcomes if tenth <= min(10 * item[0], 9.5) < tenth + 1]
        if inside:
            confidence, accuracy = (sum(side) / len(inside) for side in zip(*inside, strict=True))
            expected += len(inside) / len(outcomes) * abs(confidence - accuracy)
    assert expected_calibration_error(outcomes) == pytest.approx(expected)


def test_violations_are_read_from_the_path_before_constraints():
    gold, predicted = record("B-ARG0 B-V O"), record("B-ARG0 B-V O")
    predicted["frames"][0]["raw_tags"] = ["B-ARG0", "B-V", "I-ARG0"]
    result = figures([gold] * 2, [predicted, record("B-ARG1 B-V B-ARG1")])
    assert (result["bio_violations"], result["core_role_violations"]) == (1, 2)


@given(TAGS)
def test_violations_equal_a_tag_by_tag_check(tags):
    opens = [tag[2:] != before[2:] for before, tag in zip(["O", *tags], tags, strict=False)]
    stray = [word for word, tag in enumerate(tags) if tag[0] == "I" and opens[word]]
    starts = [
        word for word, tag in enumerate(tags) if tag == "B-A0" or (tag == "I-A0" and opens[word])
    ]
    repeated = [
        word
        for word, tag in enumerate(tags)
        if tag[2:] == "A0" and starts[1:] and word >= starts[1]
    ]
    assert (bio_violations(tags), core_role_violations(tags)) == (stray, repeated)


def test_disagreement_is_averaged_over_frames_with_arguments_against_the_gold_parse():
    gold = record("O B-V O O", heads=[2, 0, 4, 2], constituents=[[2, 4], [0, 4]])
    predicted = record("B-ARG0 B-V B-ARG1 I-ARG1", "B-V B-ARG1 I-ARG1 O", "O O O B-V")
    result = figures([gold], [predicted | {"constituents": [[0, 1], [1, 3]]}])
    assert result["disagreement_rate"] == (1 / 2 + 1) / 2
    assert result["disagreement_rate_phrase_or_word"] == result["disagreement_rate_heads"] == 1 / 2


def test_labelled_attachment_ignores_subtypes_and_happened_is_a_correlation():
    def sentence(heads, relations, values):
        frames = [{"predicate": word, "happened": value} for word, value in enumerate(values)]
        tree = {"heads": heads, "relations": relations.split(), "predicted": ["heads"]}
        return [{"words": list("abcd"), "frames": frames} | tree]

    gold = sentence([2, 0, 2, 2], "nsubj:pass root obj obl", [0, 0.5, 1])
    found = sentence([2, 0, 2, 3], "nsubj root iobj obl", [0.2, 0.6, 0.4])
    figures = measure(gold, found, seqeval=False)
    assert (figures["uas"], figures["las"]) == (0.75, 0.5)
    assert figures["happened_r"] == pytest.approx(0.5)
