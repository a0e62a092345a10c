"""Scoring and analysing roles on head words."""

import json

import pytest
from hypothesis import given

from scoring_cases import corpora, record, write_jsonl
from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.core.frames.headwords import with_head_arguments
from sgsrl.evaluation.metrics import measure
from sgsrl.evaluation.scorer import Counts, score_records

TREE = [2, 3, 0, 5, 3]
SPANS = record("B-ARG0 I-ARG0 B-V B-ARG1 I-ARG1", heads=TREE)
HEADS = with_head_arguments(SPANS)


def run(capsys, tmp_path, command, gold, predicted, *flags):
    files = (
        write_jsonl(tmp_path / f"{n}.jsonl", [each]) for n, each in enumerate([gold, predicted])
    )
    return main([command, *files, *flags]), capsys.readouterr()


@pytest.mark.parametrize("name", ["conll2009-edges", "conll2009-ewt-dev"])
def test_the_semantic_scores_are_those_of_the_official_script(shared, capsys, name):
    stem = shared / "scoring" / name
    assert main(["score", f"{stem}.gold.txt", f"{stem}.pred.txt"]) == 0
    blocks = stem.with_suffix(".expected.txt").read_text().split("\n\n")
    assert "SEMANTIC SCORES" in blocks[1]
    assert capsys.readouterr().out.startswith(f"{blocks[1]}\n\n")


@pytest.mark.parametrize("command", ["score", "analyze"])
@pytest.mark.parametrize("sides", [(HEADS, SPANS), (SPANS, HEADS)])
def test_head_words_are_compared_with_spans_only_on_request(capsys, tmp_path, command, sides):
    status, printed = run(capsys, tmp_path, command, *sides, "--json")
    assert status and "--match heads" in printed.err
    status, printed = run(capsys, tmp_path, command, *sides, "--json", "--match", "heads")
    figures = json.loads(printed.out)
    assert figures["match"] == "heads"
    figures = figures["systems"]["1.jsonl"] if command == "analyze" else figures
    assert (figures["correct"], figures["f1"], figures["token_accuracy"]) == (2, 1, 1)


def test_a_prediction_gets_its_head_words_from_the_tree_that_it_carries(capsys, tmp_path):
    parsed = SPANS | {"heads": [3, 1, 0, 5, 3], "predicted": ["heads"]}
    assert score_records([HEADS], [parsed], match="heads").overall == Counts(1, 1, 1)
    for predicted, is_flagged in (parsed, False), (SPANS, True), (HEADS | {"heads": None}, False):
        _, printed = run(capsys, tmp_path, "score", HEADS, predicted, "--match", "heads")
        assert ("GOLD trees" in printed.out) == is_flagged
    with pytest.raises(InputError, match="predicted sentence 1 has no dependency tree"):
        score_records([HEADS], [SPANS | {"heads": None}], match="heads")


def test_the_report_has_no_sections_on_spans(capsys, tmp_path):
    spans = [{"role": role, "start": 1, "end": 2} for role in ("ARG0", "ARG1")]
    gold = HEADS | {"frames": [{"predicate": 2, "spans": spans}]}
    report = tmp_path / "report.html"
    _, printed = run(capsys, tmp_path, "analyze", gold, HEADS, "--json", "--output", str(report))
    figures = json.loads(printed.out)["systems"]["1.jsonl"]
    assert (figures["correct"], figures["missed"], figures["confusion"]) == (1, 1, {})
    page = report.read_text()
    assert "by their head words" in page and "<h2>Span length" not in page


@given(corpora())
def test_the_counts_equal_those_of_sets_of_triples(corpus):
    gold, predicted = (
        {
            (number, frame["predicate"], word, span["role"])
            for number, sentence in enumerate(side)
            for frame in sentence["frames"]
            for span in frame["spans"]
            for word in range(span["start"], span["end"])
            if span["role"] != "V"
            and sentence["heads"][word] - 1 not in range(span["start"], span["end"])
        }
        for side in corpus
    )
    expected = Counts(len(gold & predicted), len(predicted - gold), len(gold - predicted))
    assert score_records(*corpus, match="heads").overall == expected
    figures = measure(*corpus, match="heads")
    assert figures["f1"] == expected.f1 and "bio_violations" not in figures
