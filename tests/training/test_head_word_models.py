"""A model of head words, from its corpus to its records."""

import json

import pytest
from transformers import pipeline

import sgsrl
from runs import last_error, results, starter, write_records
from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.core.frames.headwords import with_head_arguments
from sgsrl.evaluation.scorer import score_records


def head_records(count):
    return list(map(with_head_arguments, starter("train", count)))


@pytest.fixture(scope="module")
def head_corpus(tmp_path_factory):
    return write_records(tmp_path_factory.mktemp("heads") / "heads.jsonl", head_records(15))


@pytest.fixture(scope="module")
def head_model(run_in, head_corpus, tmp_path_factory):
    longer = {"num_train_epochs": 20, "eval_strategy": "no", "save_strategy": "no"}
    return run_in(
        tmp_path_factory.mktemp("model"), mix=head_corpus, argument_kind="heads", **longer
    )


def test_spans_and_head_words_train_one_model_of_head_words(head_model, head_corpus, capsys):
    predictions = head_model / "eval_predictions.jsonl"
    assert main(["score", str(head_corpus), str(predictions), "--json"]) == 0
    scored, figures = json.loads(capsys.readouterr().out), results(head_model)
    assert figures["eval_f1"] == scored["f1"] > 0.5
    assert figures["eval_f1_with_senses"] == scored["f1_with_senses"]
    card = (head_model / "README.md").read_text()
    assert "eval09.pl" in card and "CoNLL-2005 s" not in card


def test_every_interface_gives_one_word_arguments_and_says_so(head_model, tmp_path):
    assert main(["export", str(head_model), str(tmp_path / "export")]) == 0
    query = {"words": head_records(1)[0]["words"]}
    for srl in (
        sgsrl.load(head_model),
        sgsrl.load(tmp_path / "export"),
        pipeline("token-classification", model=str(head_model), trust_remote_code=True),
    ):
        (record,) = srl(query)
        lengths = {
            span["end"] - span["start"] for each in record["frames"] for span in each["spans"]
        }
        assert (record["argument_kind"], lengths) == ("heads", {1})
    for make_table in sgsrl.to_statements, sgsrl.to_triples, sgsrl.to_quotes:
        with pytest.raises(InputError, match="need whole phrases"):
            make_table([record])
    assert sgsrl.to_rows([record])[0]["argument_kind"] == "heads"


def test_a_role_may_repeat_and_the_rules_for_spans_are_off(head_model):
    decoding = sgsrl.load(head_model).options.decoding
    assert not (decoding.unique_core_roles or decoding.dependent_roles)


def test_a_span_model_is_scored_on_the_head_words_of_a_corpus(train, trained, head_corpus):
    folder = train(
        model_name_or_path=trained, do_train=False, do_eval=True, validation_file=head_corpus
    )
    lines = (folder / "eval_predictions.jsonl").read_text().splitlines()
    predicted = list(map(json.loads, lines))
    assert not any("argument_kind" in record for record in predicted)
    expected = score_records(head_records(15), predicted, match="heads").f1
    assert results(folder)["eval_f1"] == expected > 0.3


def test_the_kind_follows_the_corpus_and_overlaps_are_named(train, tmp_path, capsys):
    records = head_records(8)
    spans = records[0]["frames"][0]["spans"]
    spans.insert(0, spans[0] | {"role": "ARGM-CAU"})
    corpus = write_records(tmp_path / "overlaps.jsonl", records)
    folder = train(train_file=corpus, validation_file=corpus)
    assert json.loads((folder / "config.json").read_text())["argument_kind"] == "heads"
    printed = capsys.readouterr()
    assert "1 argument(s) overlap" in printed.err and "overlaps.jsonl, line 1" in printed.err
    assert "ARGM-CAU" in printed.out  # Dev is scored against in full.


def test_overlapping_spans_train_but_are_not_written_as_brackets(train, tmp_path, capsys):
    records = starter("train", 8)
    length = len(records[0]["words"])
    records[0]["frames"][0]["spans"].insert(0, {"role": "ARGM-CAU", "start": 0, "end": length})
    corpus = write_records(tmp_path / "overlaps.jsonl", records)
    train(train_file=corpus, validation_file=corpus)
    assert "The first are: ARGM-CAU of" in capsys.readouterr().err
    assert main(["convert", str(corpus), "--output", str(tmp_path / "out.props")]) == 1
    assert "overlaps.jsonl, line 1: spans ARGM-CAU" in last_error(capsys)


def test_a_conll2009_corpus_trains_beside_one_that_spells_roles_in_full(train, tmp_path):
    spans = write_records(tmp_path / "spans.jsonl", starter("train", 8))
    corpus = tmp_path / "train.conll09"
    assert main(["convert", str(spans), "--output", str(corpus)]) == 0
    corpus.write_text(corpus.read_text().replace("ARG", "A"))
    folder = train(train_file=corpus, mix=spans, argument_kind="heads")
    roles = json.loads((folder / "config.json").read_text())["roles"]
    assert "A0" in roles and not any("ARG" in role for role in roles)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "pass --argument_kind heads"),
        ({"argument_kind": "spans"}, "cannot teach spans"),
        ({"argument_kind": "heads", "semantic_weight": 1}, "semantic_weight needs spans"),
        ({"argument_kind": "heads", "syntactic_weight": 1}, "syntactic_weight needs spans"),
        ({"argument_kind": "heads", "rewrites": 0.5}, "rewrites needs spans"),
    ],
)
def test_what_needs_spans_is_refused(train, head_corpus, capsys, changes, message):
    train(status=1, mix=head_corpus, **changes)
    assert message in last_error(capsys)


def test_a_teacher_of_spans_cannot_teach_head_words(train, trained, tmp_path, capsys):
    (text := tmp_path / "text.txt").write_text("Mia left.")
    train(status=1, argument_kind="heads", teacher=trained, unlabeled_file=text)
    assert "so must every teacher's be" in last_error(capsys)
