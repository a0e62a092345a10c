"""The scorers of benchmarks/open_ie.py give what the official ones give."""

import gzip
import re
from collections import defaultdict

import pytest

from sgsrl.benchmarks import open_ie
from sgsrl.core.errors import InputError


@pytest.fixture
def folder(shared):
    return shared / "open-ie"


def test_carbs_sample_output_scores_as_published(folder):
    gold, found = open_ie.read_carb("dev", folder), defaultdict(list)
    sentences = {open_ie.letters(sentence): sentence for sentence in gold}
    with gzip.open(folder / "carb" / "dev.sample-output.tsv.gz", "rt", encoding="utf-8") as file:
        for line in file:
            sentence, _confidence, *extraction = line.strip().split("\t")
            found[sentences.get(open_ie.letters(sentence))].append(extraction)
    assert round(open_ie.f1(*open_ie.score_carb(gold, found)), 1) == 52.9


def test_clausie_scores_as_published_on_benchie(folder):
    sentences = dict(re.findall(r"sent_id:(\d+)\t(.*)", (folder / "benchie-part.txt").read_text()))
    found = defaultdict(list)
    for line in (folder / "benchie-part.clausie.tsv").read_text().splitlines():
        number, head, relation, tail = line.split("\t")
        found[sentences[number].strip()].append((relation, head, tail))
    scores = open_ie.score_benchie(open_ie.read_benchie(folder), found)
    assert round(open_ie.f1(*scores), 1) == 35.3


def test_the_sets_are_read_as_they_are_downloaded(folder, tmp_path):
    """CaRB comes unpacked, and BenchIE with sentences that we leave out."""
    carb = gzip.decompress((folder / "carb" / "dev.tsv.gz").read_bytes())
    (tmp_path / "dev.tsv").write_bytes(carb)
    other = "sent_id:999\tAnn left .\n999--> Cluster 1:\nAnn --> left --> XXX\n\n"
    whole = other + (folder / "benchie-part.txt").read_text()
    (tmp_path / "benchie_gold_annotations_en.txt").write_text(whole)
    assert len(open_ie.read_benchie(tmp_path)) == 157
    (tmp_path / "dev.tsv").write_bytes(carb[:-9])
    with pytest.raises(InputError, match="not the pinned version"):
        open_ie.read_carb("dev", tmp_path)


def test_carb_shares_words_slot_by_slot():
    gold = {"s": [["said", "Ann", "it rained"], ["is", "Ann", "a nurse", "in Leeds"]]}
    assert open_ie.score_carb(gold, {"s": [["said", "it rained", "Ann"]]}) == (1, 0.5)
    assert open_ie.score_carb(gold, {"s": [["be", "Ann", "a"], ["is", "Ann"]]}) == (0.5, 0.25)
