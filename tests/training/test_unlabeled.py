"""Learning from sentences without roles."""

import json

import pytest

import sgsrl
from runs import assert_same_weights, starter, weights, write_records
from sgsrl.training.unlabeled import freeze_agreeing_spans, freeze_syntax

# One step of plain SGD at rate 1 on the roles alone, so that the weights move by their gradient.
ONE_STEP = {
    **{"optim": "sgd", "learning_rate": 1, "head_learning_rate": 1, "warmup_steps": 0},
    **{"max_grad_norm": 0, "dropout": 0, "encoder_dropout": 0, "per_device_train_batch_size": 64},
    **{"heads_weight": 0, "predicates_weight": 0, "senses_weight": 0},
    "load_best_model_at_end": False,
}


def arguments_of(frame):
    return [span for span in frame["spans"] if span["role"] not in ("V", "C-V")]


def heads_outside(records):
    """Count, for every argument, its words whose head is outside it."""
    return {
        sum(not span["start"] < head <= span["end"] for head in heads[span["start"] : span["end"]])
        for heads, frames in ((record["heads"], record["frames"]) for record in records)
        for frame in frames
        for span in arguments_of(frame)
    }


@pytest.fixture(scope="module")
def labeller(trained):
    return sgsrl.load(trained)


@pytest.fixture(scope="module")
def unlabeled(labeller):
    return freeze_syntax(labeller, starter("dev", 30), ignore_given=False)


def test_frozen_spans_agree_with_the_trees_where_the_models_best_do_not(labeller, unlabeled):
    assert heads_outside(labeller.label(unlabeled)) != {1}
    assert heads_outside(freeze_agreeing_spans(labeller, unlabeled, "heads")) == {1}


def test_a_sentence_without_the_tests_tree_gets_no_spans(labeller, unlabeled):
    records = [unlabeled[0], unlabeled[1] | {"constituents": [[0, 2]]}, unlabeled[2]]
    frozen = freeze_agreeing_spans(labeller, records, "phrase")
    assert frozen[::2] == records[::2]
    assert frozen[1]["words"] == records[1]["words"] and frozen[1]["frames"][0]["spans"]


def test_agreeing_paths_teach_as_labels_would_and_the_files_roles_do_not(
    train, trained, labeller, unlabeled, tmp_path
):
    frozen = freeze_agreeing_spans(labeller, unlabeled, "heads")
    frozen = [record for record in frozen if all(map(arguments_of, record["frames"]))]
    for frame in (frame for record in frozen for frame in record["frames"]):
        frame.pop("sense", None)  # A new one would grow the sense classifier.
    sentences = [record["words"] for record in frozen]
    with_roles = [record for record in starter("dev", 30) if record["words"] in sentences]
    common = ONE_STEP | {"model_name_or_path": trained}
    semi = train(
        "semi",
        **common,
        unlabeled_file=write_records(tmp_path / "raw.jsonl", with_roles),
        unlabeled_path="agreeing",
        unlabeled_ratio=len(frozen) / 24,
        syntactic_weight=1,
        tags_weight=0,
    )
    taught = train("taught", **common, train_file=write_records(tmp_path / "own.jsonl", frozen))
    assert_same_weights(semi, taught, 1e-4)
    moved = weights(semi)["classifier.weight"] - weights(trained)["classifier.weight"]
    assert moved.abs().max() > 0.05


def test_without_unlabelled_sentences_their_path_changes_nothing(train, trained):
    joint = ONE_STEP | {"model_name_or_path": trained, "syntactic_weight": 1}
    assert_same_weights(train("a", **joint), train("b", **joint, unlabeled_path="agreeing"))


@pytest.mark.parametrize("path", ["best", "agreeing"])
def test_plain_text_trains_through_the_constraints_with_each_term_logged(
    train, trained, tmp_path, path
):
    text = tmp_path / "raw.txt"
    text.write_text("\n\n".join(" ".join(record["words"]) for record in starter("train", 30)))
    semi = {"unlabeled_file": text, "syntactic_weight": 0.1, "semantic_weight": 1}
    folder = train(model_name_or_path=trained, logging_steps=1, unlabeled_path=path, **semi)
    _, first, *_ = json.loads((folder / "trainer_state.json").read_text())["log_history"]
    terms = ["tags", "heads", "predicates", "senses", "semantic", "syntactic"]
    assert all(first[f"{term}_loss"] != 0 for term in terms)


def test_unlabelled_data_that_would_teach_nothing_is_refused(train, settings, trained, capsys):
    semi = {"unlabeled_file": settings["validation_file"], "status": 1}
    train(**semi, syntactic_weight=1)
    assert "continues from a trained model" in capsys.readouterr().err
    train(**semi, model_name_or_path=trained)
    assert "set --syntactic_weight" in capsys.readouterr().err
    train(**semi, model_name_or_path=trained, syntactic_weight=1, parse_test="phrase")
    assert "needs 'constituents'" in capsys.readouterr().err


def test_text_without_heads_is_refused_for_a_model_that_cannot_parse(train, tmp_path, capsys):
    records = [{"words": r["words"], "frames": r["frames"]} for r in starter("train", 8)]
    path = write_records(tmp_path / "headless.jsonl", records)
    start = train("start", train_file=path)
    semi = {"unlabeled_file": path, "syntactic_weight": 1}
    train(model_name_or_path=start, train_file=path, status=1, **semi)
    assert "needs 'heads'" in capsys.readouterr().err
