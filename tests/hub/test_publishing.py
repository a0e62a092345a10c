"""`--push_to_hub`, with the real client and a stand-in server."""

import json
import re
import shutil

import pytest
import torch
from huggingface_hub import ModelCard
from safetensors.torch import load

import sgsrl
import stand_in_hub
from runs import ROOT, assert_same_weights, flags, weights, write_records
from sgsrl.core.storage.model_files import GRAPHS
from sgsrl.core.storage.uploading import HubRepository
from sgsrl.inference.torch_models import load_model
from sgsrl.run_srl import main
from sgsrl.training.settings.arguments import SgsrlTrainingArguments
from sgsrl.training.trainer import SgsrlTrainer
from stand_in_hub import READ_TOKEN, WRITE_TOKEN, Repository

PUSH = {"push_to_hub": True, "hub_token": WRITE_TOKEN}
NAME = "tester/labeller"
SOLD = {"words": ["Ravi", "sold", "it"], "frames": [{"predicate": 1}]}
# A saved model holds all of core/ except these files, which only the commands and training use.
NOT_CARRIED = {
    *("english/appositions.py", "english/arguments.py", "english/clauses.py"),
    *("english/naming.py", "english/phrases.py", "english/saying.py", "english/statements.py"),
    *("english/verb_groups.py", "english/word_forms.py", "english/common_words.py"),
    *("quotations/names.py", "quotations/reports.py", "rewrites/*.py"),
    *("features/rearranging.py", "frames/display.py"),
    *("storage/code_links.py", "storage/safe_writing.py"),
}
FILES = {
    *("README.md", "config.json", "handler.py", "model.safetensors", "processor_config.json"),
    *("requirements.txt", "tokenizer.json", "tokenizer_config.json"),
    *(f"{name}_sgsrl.py" for name in ("configuration", "modeling", "processing", "pipeline")),
    *("labeller_sgsrl.py", "records_sgsrl.py", "words_sgsrl.py"),
    *(
        "_".join(path.relative_to(ROOT).with_suffix("").parts) + "_sgsrl.py"
        for path in ROOT.glob("core/**/[a-z]*.py")
        if not any(map(path.match, NOT_CARRIED))
    ),
}

USE_AND_SAVE_AGAIN = """
import json
from huggingface_hub import hf_hub_download
card = open(hf_hub_download(sys.argv[1], "README.md"), encoding="utf-8").read()
exec(card.split("```python")[2].split("```")[0])
srl.model.save_pretrained("again")
sys.path.insert(0, "again")
from handler import EndpointHandler
answer = EndpointHandler("again")({"inputs": records[0]["text"], "parameters": {"records": True}})
print(json.dumps([records, answer]))
"""


def assert_is_the_folders_model(repository, folder):
    assert repository.files["README.md"] == (folder / "README.md").read_bytes()
    torch.testing.assert_close(load(repository.files["model.safetensors"]), weights(folder))


def test_every_push_is_the_fixed_files_with_nothing_private(
    hub, train, corpus, tiny_encoder, tmp_path
):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    for name in ("config.json", "tokenizer_config.json"):
        settings = json.loads((encoder / name).read_text()) | {"lexicon_file": f"{tmp_path}/words"}
        (encoder / name).write_text(json.dumps(settings))
    (tmp_path / "labeller").mkdir()
    (tmp_path / "labeller" / "notes_sgsrl.py").write_text("# Not to be shared.")
    tests = [write_records(tmp_path / f"clinic-{ward}.jsonl", corpus) for ward in ("icu", "ward9")]
    folder = train(
        **PUSH,
        model_name_or_path=encoder,
        test_file=tests,
        num_train_epochs=2,
        hub_always_push=True,
        run_name="clinic",
        cache_dir=tmp_path / "cache",
    )

    repository = hub.repositories[NAME]
    assert repository.private
    assert [set(commit) for commit in repository.commits] == [FILES, FILES, {*FILES, *GRAPHS[:2]}]
    cards = [commit["README.md"].decode() for commit in repository.commits]
    assert ["had not finished" in card for card in cards] == [True, True, False]
    assert_is_the_folders_model(repository, folder)
    spans = [
        [(span["role"], span["start"]) for frame in record["frames"] for span in frame["spans"]]
        for name in (NAME, folder)
        for record in sgsrl.load(name, token=WRITE_TOKEN)(SOLD)
    ]
    assert spans[0] == spans[1] != []

    sent = b"\n".join(hub.received).decode("latin-1")
    private = [WRITE_TOKEN, str(tmp_path.parent), str(ROOT), "clinic", "ward9"]
    assert [text for text in private if text in sent] == []
    phrases = [r"\W+".join(map(re.escape, record["words"][:4])) for record in corpus]
    assert not re.search("|".join(phrases), sent)
    predictions = (folder / "test_icu_predictions.jsonl").read_text()
    assert all(re.search(phrase, predictions) for phrase in phrases)  # The search can find them.


def test_the_cards_lines_load_it_by_name_and_it_saves_again_whole_without_sgsrl(
    hub, train, without_sgsrl, tmp_path
):
    folder = train(**PUSH, hub_private_repo=False, hub_strategy="end")
    assert not hub.repositories[NAME].private
    assert len(hub.repositories[NAME].commits) == 1
    records, answer = json.loads(without_sgsrl(USE_AND_SAVE_AGAIN, NAME))
    assert records[0]["text"] == "The baker sold her old van yesterday."
    assert answer == records
    again = tmp_path / "again"
    assert {path.name for path in again.glob("[!.]*") if path.is_file()} == FILES
    assert (again / "README.md").read_bytes() == (folder / "README.md").read_bytes()
    assert_same_weights(again, folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hub_token": None}, "hf auth login"),
        ({"hub_token": "hf_stand_in_revoked"}, "did not accept the token"),
        ({"hub_token": READ_TOKEN}, f"cannot write to {NAME}"),
        ({"hub_token": READ_TOKEN, "hub_model_id": "existing"}, "cannot write to tester/existing"),
        ({"hub_model_id": "others/labeller"}, "cannot write to others/labeller"),
        ({"hub_model_id": "not a name"}, "Repo id must"),
        ({"hub_model_id": "open"}, "tester/open exists and is public"),
        ({"hub_strategy": "checkpoint"}, "every_save or end"),
        ({"hub_space_id": "a) <b>"}, "user/name"),
    ],
)
def test_what_would_stop_the_upload_is_reported_before_training(hub, train, capsys, changes, cause):
    hub.repositories = {"tester/existing": Repository(True), "tester/open": Repository(False)}
    folder = train(status=1, **PUSH | changes)
    message = capsys.readouterr().err.splitlines()[-1]
    assert cause in message and "hf_stand_in" not in message
    assert not folder.exists()
    assert not any(repository.commits for repository in hub.repositories.values())


def test_a_failed_upload_loses_nothing_and_the_same_command_repeats_it(hub, train, capsys):
    hub.fails_commits = True
    folder = train(status=1, **PUSH)
    message = capsys.readouterr().err
    assert "Training goes on" in message and "Run this command again" in message
    assert not hub.repositories[NAME].files
    written = (folder / "model.safetensors").stat().st_mtime_ns

    hub.fails_commits = False
    train(**PUSH)
    assert (folder / "model.safetensors").stat().st_mtime_ns == written
    assert_is_the_folders_model(hub.repositories[NAME], folder)


def test_a_finished_model_is_published_later_with_its_edited_card(hub, train, monkeypatch):
    folder = train()
    with (folder / "README.md").open("a") as file:
        file.write("\nA line of the owner's.\n")
    monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
    later = {"push_to_hub": True, "hub_space_id": "tester/demo", "hub_revision": "v1"}
    monkeypatch.chdir(folder.parent)
    assert main(flags(model_name_or_path=folder, do_train=False, **later)) == 0
    assert not list(folder.parent.glob("outputs/*/*"))
    card = hub.repositories[NAME].branches["v1"]["README.md"].decode()
    assert f'model="{NAME}"' in card and "/spaces/tester/demo)" in card
    assert card.endswith("A line of the owner's.\n")
    assert not hub.repositories[NAME].files


def test_another_runs_model_is_never_taken_for_this_ones(hub, train, monkeypatch, capsys):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    train()
    monkeypatch.setattr(SgsrlTrainer, "train", interrupt)
    train(seed=1, overwrite_output_dir=True, status=130)
    train(seed=1, status=1, **PUSH)
    assert "already holds a finished model" in capsys.readouterr().err
    assert not hub.repositories


def test_a_trainer_made_by_hand_pushes_the_same_files_privately(hub, train, tmp_path):
    model, processor = load_model(train("first"))
    arguments = SgsrlTrainingArguments(str(tmp_path / "labeller"), eval_strategy="no", use_cpu=True)
    SgsrlTrainer(model, arguments, processing_class=processor).push_to_hub(token=WRITE_TOKEN)
    repository = hub.repositories[NAME]
    assert repository.private and set(repository.files) == {*FILES, *GRAPHS[:2]}
    assert ModelCard(repository.files["README.md"].decode()).data.license == "unknown"


def test_the_models_own_push_is_private_and_keeps_the_card(hub, saved_model):
    model, _ = load_model(saved_model)
    model.push_to_hub("labeller", token=WRITE_TOKEN)
    repository = hub.repositories[NAME]
    assert repository.private and set(repository.files) == FILES
    assert_is_the_folders_model(repository, saved_model)
    repository.private = False
    with pytest.raises(ValueError, match="exists and is public"):
        model.push_to_hub("labeller", token=WRITE_TOKEN)


def test_a_token_that_is_renewed_during_the_run_is_the_one_used(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", WRITE_TOKEN)
    repository = HubRepository.open("labeller", token=None, public=False)
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    monkeypatch.setattr(stand_in_hub, "WRITE_TOKEN", "hf_stand_in_renewed")
    with pytest.raises(ValueError, match="upload to tester/labeller failed"):
        repository.upload(tmp_path / "model")
    monkeypatch.setenv("HF_TOKEN", "hf_stand_in_renewed")
    repository.upload(tmp_path / "model")
    assert hub.repositories[NAME].files == {"config.json": b"{}"}


def test_an_upload_removes_an_earlier_releases_code_and_nothing_of_the_owners(hub, saved_model):
    model, _ = load_model(saved_model)
    model.push_to_hub(NAME, token=WRITE_TOKEN)
    hub.repositories[NAME].files.update(dict.fromkeys(["crf_sgsrl.py", *GRAPHS, "notes.py"], b"-"))
    model.push_to_hub(NAME, token=WRITE_TOKEN)
    assert set(hub.repositories[NAME].files) == {*FILES, "notes.py"}
