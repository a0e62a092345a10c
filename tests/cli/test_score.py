"""`sgsrl score`, from files to printed figures."""

import json

import pytest

from scoring_cases import record, write_jsonl
from sgsrl.cli.main import main

GOLD = [record("B-A0 B-V B-A1"), record("B-A0 B-V")]


@pytest.fixture
def gold(tmp_path):
    return write_jsonl(tmp_path / "gold.jsonl", GOLD)


def test_the_official_table_comes_first(shared, capsys):
    stem = shared / "scoring" / "edges"
    assert main(["score", f"{stem}.gold.props", f"{stem}.pred.props"]) == 0
    table = stem.with_suffix(".expected.txt").read_text()
    assert capsys.readouterr().out.startswith(f"{table}\nToken accuracy")


def test_a_props_file_is_scored_against_records_with_words(gold, tmp_path, capsys):
    props = tmp_path / "predicted.props"
    props.write_text("-\t(A0*)\ngo\t(V*)\n-\t*\n\n-\t(A1*)\ngo\t(V*)\n")
    assert main(["score", gold, str(props), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    expected = {
        "f1": 0.4,
        "precision": 0.5,
        "recall": 1 / 3,
        "correct": 1,
        "excess": 1,
        "missed": 2,
    }
    assert expected.items() <= figures.items()
    assert "seqeval_strict_f1" not in figures


def test_every_measured_figure_is_printed(tmp_path, capsys):
    full = record("B-A0 B-V", heads=[2, 0], constituents=[], predicted=["heads", "predicates"])
    full["frames"][0]["sense"] = "go.01"
    full["frames"][0]["spans"][0]["score"] = 0.75
    path = write_jsonl(tmp_path / "full.jsonl", [full])
    assert main(["score", path, path, "--seqeval"]) == 0
    lines = capsys.readouterr().out.rpartition("\n\n")[2].splitlines()
    expected = ["100.00"] * 5 + ["25.00", "0", "0", "100.00", "0.00", "0.00"]
    assert [line.split()[-1] for line in lines] == expected


@pytest.mark.parametrize(
    ("predicted", "parts"),
    [
        (GOLD[:1], ["gold.jsonl, line 2", "predicted.jsonl, line 1", "past the end"]),
        (
            [GOLD[0] | {"frames": [{"predicate": 1, "raw_tags": [0, 1, 2]}]}, GOLD[1]],
            ["predicted.jsonl, line 1: 'raw_tags' must be"],
        ),
        (GOLD * 2, ["predicted.jsonl, line 3", "gold.jsonl, line 2", "past the end"]),
        (GOLD[::-1], ["gold.jsonl, line 1", "predicted.jsonl, line 1", "3 words against 2"]),
        (
            [GOLD[0], record("B-A0 B-V", words=["w0", "ran"])],
            ["gold.jsonl, line 2", "predicted.jsonl, line 2", "word 2 is 'w1' against 'ran'"],
        ),
        (
            [{"words": item["words"]} for item in GOLD],
            ["predicted.jsonl: no sentence has 'frames'"],
        ),
    ],
)
def test_predictions_that_do_not_fit_are_refused(predicted, parts, gold, tmp_path, capsys):
    assert main(["score", gold, write_jsonl(tmp_path / "predicted.jsonl", predicted)]) == 1
    output, message = capsys.readouterr()
    assert (output, message.count("\n")) == ("", 1)
    assert [part for part in parts if part not in message] == []


def test_unlabelled_gold_is_refused(tmp_path, capsys):
    path = write_jsonl(tmp_path / "plain.jsonl", [{"words": ["Hi"]}])
    assert main(["score", path, path]) == 1
    assert "no sentence has 'frames' or 'mentions' to score against" in capsys.readouterr().err


def linked(*entities):
    mentions = [{"start": n, "end": n + 1, "entity": entity} for n, entity in enumerate(entities)]
    return {"words": ["Ann", "her", "she"], "mentions": mentions}


def test_mentions_are_scored_without_frames(tmp_path, capsys):
    gold = write_jsonl(tmp_path / "gold.jsonl", [linked(0, 0, 0)])
    predicted = write_jsonl(tmp_path / "predicted.jsonl", [linked(4, 4, 5) | {"frames": []}])
    assert main(["score", gold, predicted, "--json"]) == 0
    expected = {"muc_f1": 2 / 3, "b_cubed_f1": 8 / 13, "ceaf_e_f1": 0.8, "mention_f1": 0.8}
    assert json.loads(capsys.readouterr().out) == pytest.approx(
        expected | {"conll_f1": 0.694}, abs=0.001
    )
    assert main(["score", gold, predicted]) == 0
    assert capsys.readouterr().out.split()[:4] == ["Coreference:", "CoNLL", "F1", "69.40"]


@pytest.mark.parametrize("supplied", [["heads"], ["heads", "mentions"]])
def test_mentions_are_scored_beside_frames_unless_they_were_given(tmp_path, capsys, supplied):
    sentence = GOLD[0] | linked(0, 1, 0)
    gold = write_jsonl(tmp_path / "gold.jsonl", [sentence])
    predicted = write_jsonl(tmp_path / "predicted.jsonl", [sentence | {"predicted": supplied}])
    assert main(["score", gold, predicted, "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert (figures["f1"], figures.get("conll_f1")) == (1, 1 if "mentions" in supplied else None)
