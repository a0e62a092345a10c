"""Building a `datasets.Dataset` of examples, which leaves nothing on the disk."""

import tempfile

import datasets

from sgsrl.data.builder import build_dataset
from support import records, tiny_model


def test_examples_hold_the_tokenized_input_and_the_heads():
    _, processor = tiny_model()
    first, *others = build_dataset(records(), processor.examples)
    assert len(others) == 2
    assert first["input_ids"] == processor.tokenizer("Ravi sold the van .")["input_ids"]
    assert first["heads"] == first["head_labels"] == [2, 0, 4, 2, 2]


def test_no_copy_of_the_sentences_stays_in_a_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert len(build_dataset(records(), tiny_model()[1].examples)["input_ids"][:]) == 3
    assert list(tmp_path.iterdir()) == []
