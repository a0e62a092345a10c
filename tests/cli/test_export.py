"""An ONNX export against the model that it was made from."""

import json
import sys

import pytest
import torch

from runs import ROOT, write_records
from sgsrl.cli.main import main
from sgsrl.inference.exporting import export
from sgsrl.inference.loading import load_labeller
from support import records, tiny_model


@pytest.fixture(scope="module")
def int8_export(saved_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", str(saved_model), str(folder), "--int8"]) == 0
    return folder


@pytest.mark.parametrize(
    ("kind", "shared_layers"),
    [("bert", 0), ("bert", 2), ("distilbert", 0), ("roberta", 2), ("modernbert", 2)],
)
def test_an_export_computes_what_the_model_does_at_any_size(kind, shared_layers, tmp_path):
    model, processor = tiny_model(kind, shared_layers=shared_layers)
    export(model, processor, tmp_path / "export", int8=False)
    exported, _ = load_labeller(tmp_path / "export")
    lone = {"words": ["sold"], "frames": [{"predicate": 0}]}
    for sentences in (records(), [lone]):
        batch = processor(sentences, heads="predicted")
        expected, outputs = model(**batch), exported(**batch)
        assert torch.equal(outputs.tags, expected.tags)
        torch.testing.assert_close(outputs.span_scores, expected.span_scores, atol=1e-3, rtol=0)


def test_int8_stays_near_the_model_without_being_it(saved_model, int8_export):
    (model, processor), (exported, _) = load_labeller(saved_model), load_labeller(int8_export)
    batch = processor(records()[0])
    expected, emissions = model(**batch).emissions, exported(**batch).emissions
    assert 1e-4 < (emissions - expected).norm() / expected.norm() < 0.1


def test_int8_labels_a_sentence_the_same_alone_and_in_a_batch(int8_export):
    exported, processor = load_labeller(int8_export)
    alone = exported(**processor(records()[0])).emissions
    batched = exported(**processor(records())).emissions[: len(alone), : alone.shape[1]]
    torch.testing.assert_close(batched, alone, atol=1e-4, rtol=0)


def test_predict_takes_an_export(int8_export, tmp_path, capsys):
    source = write_records(tmp_path / "in.jsonl", records())
    assert main(["predict", str(int8_export), str(source)]) == 0
    labelled = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [len(record["frames"]) for record in labelled] == [1, 2, 0]


def test_an_export_holds_no_local_path(saved_model, int8_export):
    content = b"".join(path.read_bytes() for path in int8_export.iterdir())
    for path in (saved_model, int8_export.parent, ROOT / "modeling", sys.prefix + "/lib"):
        assert str(path).encode() not in content


def test_a_used_folder_and_an_export_of_an_export_are_refused(
    saved_model, int8_export, tmp_path, capsys
):
    assert main(["export", str(saved_model), str(saved_model)]) == 1
    assert "already exists" in capsys.readouterr().err
    assert main(["export", str(int8_export), str(tmp_path / "again")]) == 1
    assert "an export already" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
