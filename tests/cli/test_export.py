"""An ONNX export against the model that it was made from."""

import json
import sys

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import sgsrl
from runs import ROOT, write_records
from sgsrl.cli.main import main
from sgsrl.core.features.grouping import Budget
from sgsrl.inference.torch_models import load_model
from support import labeller_of, records, tiny_model

LONE = {"words": ["sold"], "frames": [{"predicate": 0}]}
WITHOUT_SENSES = {"words": ["van"], "frames": [{"predicate": 0}]}
LONG = {"words": ["it", "sold", "out"] * 12}


def emissions(labeller, sentences, monkeypatch):
    """Return those of the first sentence's first predicate."""
    seen, read = [], labeller._reader.read

    def spy(passages, batch, choices, scores, decoding):
        row = [passage.words for passage in passages].index(sentences[0]["words"])
        seen.append(scores[choices.sentence_of.searchsorted(row), : choices.lengths[row]])
        return read(passages, batch, choices, scores, decoding)

    with monkeypatch.context() as patch:
        patch.setattr(labeller._reader, "read", spy)
        labeller.label(sentences)
    return seen[0]


def roughly(value):
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(roughly, value))
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("bert", {"guidance": "predicate", "guidance_heads": "tree"}),
        ("roberta", {"shared_layers": 2}),
        ("distilbert", {"shared_layers": 2, "predicate_width": 8}),
        ("modernbert", {"shared_layers": 2, "guidance": "none", "parses": False}),
    ],
)
def test_an_export_labels_as_the_model_does_at_any_size(kind, settings, tmp_path):
    model, processor = tiny_model(kind, **settings)
    model.save_pretrained(tmp_path / "model", processor=processor)
    assert main(["export", str(tmp_path / "model"), str(tmp_path / "export")]) == 0
    exported, expected = sgsrl.load(tmp_path / "export"), labeller_of(model, processor)
    for sentences in (records(), [LONE], [WITHOUT_SENSES], [LONG, LONE]):
        assert exported.label(sentences) == roughly(expected.label(sentences))
    restored, _ = load_model(tmp_path / "export")
    torch.testing.assert_close(restored.state_dict(), model.state_dict(), atol=0, rtol=0)


def test_int8_stays_near_the_model_without_being_it(saved_model, int8_export, monkeypatch):
    exact, rounded = (
        emissions(sgsrl.load(folder, device="cpu"), records()[:1], monkeypatch)
        for folder in (saved_model, int8_export)
    )
    assert 1e-4 < np.linalg.norm(rounded - exact) / np.linalg.norm(exact) < 0.1
    weights = load_file(int8_export / "int8.safetensors")
    assert weights["encoder.embeddings.word_embeddings.weight"].dtype == np.int8


def test_int8_labels_a_sentence_the_same_alone_and_in_a_batch(int8_export, monkeypatch):
    exported = sgsrl.load(int8_export)
    exported.scorer.budget, exported.scorer.workers = Budget(512, 512), 1  # One padded batch.
    alone, batched = (emissions(exported, some, monkeypatch) for some in (records()[:1], records()))
    np.testing.assert_allclose(batched, alone, atol=1e-4)


def test_an_int8_export_goes_back_into_a_model_that_trains(saved_model, int8_export):
    (original, _), (restored, processor) = load_model(saved_model), load_model(int8_export)
    saved = load_file(int8_export / "int8.safetensors")
    assert any(name.endswith(".factors") and weights.min() < 1 for name, weights in saved.items())
    for name, weight in original.state_dict().items():
        largest = abs(weight.numpy() / saved.get(f"{name}.factors", 1)).max()
        assert (restored.state_dict()[name] - weight).abs().max() <= largest / 125, name
    restored.train()(**processor(records())).loss.backward()
    assert restored.get_input_embeddings().weight.grad.any()


def test_predict_takes_an_export(int8_export, tmp_path, capsys):
    source = write_records(tmp_path / "in.jsonl", records())
    assert main(["predict", str(int8_export), str(source)]) == 0
    labelled = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [len(record["frames"]) for record in labelled] == [1, 2, 0]


def test_an_export_holds_no_local_path(saved_model, int8_export):
    content = b"".join(path.read_bytes() for path in int8_export.iterdir())
    for path in (saved_model, int8_export.parent, ROOT / "modeling", sys.prefix + "/lib"):
        assert str(path).encode() not in content


def test_a_used_folder_is_refused(saved_model, capsys):
    assert main(["export", str(saved_model), str(saved_model)]) == 1
    assert "already exists" in capsys.readouterr().err
