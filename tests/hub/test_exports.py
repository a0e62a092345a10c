"""An export as the start of a run, and the repository that has one beside the full weights."""

import json
import shutil

import pytest

import sgsrl
from runs import flags, last_error, results, snapshot, weights
from sgsrl.core.storage.model_files import GRAPHS
from sgsrl.data.sources import read_records
from sgsrl.hub.published_files import copy_published
from sgsrl.run_srl import main
from sgsrl.training.evaluating import without_labels
from stand_in_hub import WRITE_TOKEN

TEXT = "Ravi sold the van. Mia cheered."
CARD = 'The owner\'s card.\n\n```python\nsrl = sgsrl.load("path/to/this/model")\n```\n'

USE_EVERY_WAY = """
import json, runpy
folder, text = sys.argv[1:]
handler = runpy.run_path(f"{folder}/handler.py")["EndpointHandler"](folder)
answer = handler({"inputs": text, "parameters": {"records": True}})
assert not {"torch", "transformers"} & sys.modules.keys()
from transformers import AutoModel, pipeline
AutoModel.from_pretrained(folder, trust_remote_code=True)
print(json.dumps([answer, pipeline("token-classification", folder, trust_remote_code=True)(text)]))
"""


@pytest.fixture
def export(int8_export, tmp_path):
    folder = shutil.copytree(int8_export, tmp_path / "english")
    (folder / "README.md").write_text(CARD)
    return folder


def save(model, status=0, **settings):
    assert main(flags(model_name_or_path=model, do_train=False, **settings)) == status


def test_an_export_is_evaluated_as_it_is_and_left_whole(train, export, corpus):
    before = snapshot(export)
    train("english", model_name_or_path=export, do_eval=True)
    assert before.items() <= snapshot(export).items()
    expected = sgsrl.load(export).label([without_labels(r) for r in corpus[:4]], heads="predicted")
    written = read_records(export / "evaluation" / "eval_predictions.jsonl")
    assert [f["spans"] for r in written for f in r["frames"]] == [
        f["spans"] for r in expected for f in r["frames"]
    ]


def test_an_export_is_fine_tuned_into_a_full_model(train, export, saved_model):
    folder = train(model_name_or_path=export, max_steps=2, validation_file=None)
    assert results(folder)["chosen_step"] == 2
    name = "encoder.embeddings.word_embeddings.weight"
    assert 0 < (weights(folder)[name] - weights(saved_model)[name]).abs().max() < 0.05
    assert type(sgsrl.load(folder).scorer).__name__ == "TorchScorer"


def test_an_export_becomes_a_repository_that_loads_every_way(export, without_sgsrl, tmp_path):
    save(export, output_dir=tmp_path / "whole")
    assert (tmp_path / "whole" / "README.md").read_text() == CARD
    answer, piped = json.loads(without_sgsrl(USE_EVERY_WAY, str(tmp_path / "whole"), TEXT))
    assert answer == sgsrl.load(export)(TEXT) == sgsrl.load(tmp_path / "whole")(TEXT)
    assert [record["text"] for record in piped] == [record["text"] for record in answer]
    assert any(record["frames"] for record in piped)
    required = (tmp_path / "whole" / "requirements.txt").read_text()
    assert "onnxruntime" in required and "transformers" not in required


def test_a_repository_is_not_written_over_a_model_or_for_nothing(export, saved_model, capsys):
    save(saved_model, 1, output_dir=export)
    assert "already holds a finished model" in last_error(capsys)
    save(export, 1, output_dir=f"{export}/../english", overwrite_output_dir=True)
    assert "starts from" in last_error(capsys)
    save(export, 1)
    assert "--push_to_hub, or a new --output_dir" in last_error(capsys)


def test_a_pushed_export_keeps_its_card_and_goes_when_other_weights_come(hub, export, train):
    push = {"push_to_hub": True, "hub_token": WRITE_TOKEN}
    save(export, **push)
    files = hub.repositories["tester/english"].files
    assert files["README.md"].decode() == CARD.replace("path/to/this/model", "tester/english")
    assert sgsrl.load("tester/english", token=WRITE_TOKEN)(TEXT) == sgsrl.load(export)(TEXT)
    assert {"int8.safetensors", "model.safetensors"} <= files.keys()
    train(**push, hub_model_id="english", hub_strategy="end")
    assert "int8.safetensors" not in files and set(GRAPHS[:2]) <= files.keys()


def test_a_copy_for_a_space_labels_and_holds_nothing_else(export, tmp_path):
    (export / "notes.txt").write_text("Mine.")
    copy_published(export, tmp_path / "copy")
    assert sgsrl.load(tmp_path / "copy")(TEXT) == sgsrl.load(export)(TEXT)
    assert not (tmp_path / "copy" / "notes.txt").exists()
