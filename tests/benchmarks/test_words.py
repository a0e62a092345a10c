"""The benchmark of raw text counts roles as the official scorer does, but by characters."""

import runpy
from pathlib import Path

import pytest

from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.text.sentences import split_sentences
from sgsrl.evaluation.scorer import Counts, score_records


@pytest.fixture(scope="module")
def measure():
    return runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "words.py")["measure"]


def sentence(text, predicate, *spans, **keys):
    spans = [dict(zip(("role", "start", "end"), span, strict=True)) for span in spans]
    frames = [{"predicate": predicate, "spans": spans}]
    return {"document": "d", "text": text, "words": text.split(), "frames": frames} | keys


def test_with_the_gold_words_roles_count_as_in_the_official_scorer(measure):
    text = "Prices , Jo said , rose"
    gold = sentence(text, 3, ("ARG1", 0, 1), ("ARG0", 2, 3), ("V", 3, 4), ("C-ARG1", 5, 6))
    predicted = sentence(text, 3, ("ARG1", 0, 1), ("ARG0", 2, 3), ("V", 3, 4), char_start=1)
    counts = measure([gold], lambda _: [[predicted]])
    assert counts["role"] == score_records([gold], [predicted]).overall == Counts(1, 1, 1)


def test_a_missed_boundary_costs_only_the_roles_that_it_spoils(measure):
    gold = [
        sentence("Jo left", 1, ("ARG0", 0, 1)),
        sentence("Mia sold tea", 1, ("ARG0", 0, 1), ("ARG1", 2, 3)),
    ]
    joined = sentence("Jo left Mia sold tea", 3, ("ARG0", 0, 3), ("ARG1", 4, 5), char_start=1)
    assert measure(gold, lambda _: [[joined]]) == {
        "word": Counts(correct=5),
        "sentence": Counts(excess=1, missed=2),
        "role": Counts(correct=1, excess=1, missed=2),
    }


def test_the_splitter_keeps_its_accuracy_on_ewt_dev(measure, shared):
    from sgsrl.data.corpora.ewt import read_ewt

    counts = measure(
        read_ewt("dev", shared / "ewt"),
        lambda texts: (split_sentences(text, ENGLISH) for text in texts),
    )
    assert counts["word"].f1 > 0.992
    assert counts["sentence"].f1 > 0.88
