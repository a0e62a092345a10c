"""Relations, `happened`, mixed corpora and adapters, from a corpus to a saved model's records."""

import json

import pytest
import torch

import sgsrl
from runs import last_error, results, starter, weights, write_records
from sgsrl.cli.main import main
from sgsrl.inference.torch_models import load_model


def judged(count):
    """Relations follow from the tree, and an event happened if it is the root."""
    records = starter("train", count)
    for record in records:
        arcs = enumerate(record["heads"], 1)
        record["relations"] = ["root" if not h else "nsubj" if h > at else "obj" for at, h in arcs]
        for frame in record["frames"]:
            frame["happened"] = float(record["heads"][frame["predicate"]] == 0)
    return records


@pytest.fixture(scope="module")
def skilled(run_in, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("skilled")
    corpus = write_records(folder / "judged.jsonl", judged(24))
    data = {"mix": f"{corpus}=2", "validation_file": corpus, "model_name_or_path": trained}
    schedule = {"num_train_epochs": 8, "eval_strategy": "no", "save_strategy": "no"}
    return run_in(folder / "out", **data, **schedule)


def test_a_mixed_in_corpus_teaches_both_and_they_are_scored(skilled):
    figures = results(skilled)
    assert figures["eval_uas"] >= figures["eval_las"] > 0.8 * figures["eval_uas"] > 0.3
    assert figures["eval_happened_r"] > 0.7
    assert "MIX=2" in (skilled / "README.md").read_text()


def test_given_relations_stay_unless_the_tree_is_parsed_anew(skilled, trained):
    given = {"words": ["Mia", "left"], "heads": [2, 0], "relations": ["mine", "root"]}
    srl = sgsrl.load(skilled)
    assert srl(given)[0]["relations"] == ["mine", "root"]
    (named,) = srl(given | {"relations": None})
    assert named["relations"] == ["nsubj", "root"] and "heads" not in named["predicted"]
    assert "mine" not in srl(given, heads="predicted")[0]["relations"]
    assert "relations" not in sgsrl.load(trained)(given, heads="predicted")[0]


def test_a_sentence_in_windows_has_one_root(skilled):
    (record,) = sgsrl.load(skilled)({"words": ["the", "clerk", "left", "and"] * 60})
    assert [r == "root" for r in record["relations"]] == [h == 0 for h in record["heads"]]


def test_a_student_learns_both_from_its_teacher(skilled, train, tmp_path):
    text = write_records(tmp_path / "raw.jsonl", [{"words": r["words"]} for r in starter("dev", 8)])
    gold = write_records(tmp_path / "gold.jsonl", judged(4))
    folder = train(
        train_file=gold, teacher=skilled, unlabeled_file=text, gold_weight=0, logging_steps=1
    )
    logged = json.loads((folder / "trainer_state.json").read_text())["log_history"][0]
    assert logged["relations_loss"] > 0 < logged["happened_loss"]


@pytest.fixture
def on_the_hub(tiny_encoder, tmp_path, monkeypatch):
    """An encoder as the Hub's client caches it, with no way to reach the Hub itself."""
    repository, revision = tmp_path / "cache" / "models--tester--encoder", "a" * 40
    (repository / "snapshots").mkdir(parents=True)
    (repository / "snapshots" / revision).symlink_to(tiny_encoder)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(revision)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return repository


def test_adapters_alone_are_learnt_saved_and_packed(train, on_the_hub, tiny_encoder, tmp_path):
    lora = {"lora_rank": 2, "lora_from_layer": 1, "num_train_epochs": 3}
    folder = train(model_name_or_path="tester/encoder", **lora)
    adapters = [name for name in weights(folder) if name.startswith("encoder.")]
    assert len(adapters) == 2 * 6 * 2 and all(".lora_" in name for name in adapters)
    assert all(weights(folder)[name].any() for name in adapters)

    (on_the_hub / "refs" / "main").write_text("b" * 40)  # The Hub's has moved on.
    model, processor = load_model(folder)
    assert model.config.encoder_revision == "a" * 40
    loaded = {name.replace(".base_layer", ""): w for name, w in model.encoder.state_dict().items()}
    assert all(
        torch.equal(loaded[name], w) for name, w in weights(tiny_encoder).items() if name in loaded
    )

    batch = processor(starter("dev", 4))
    expected = model(**batch).emissions
    torch.testing.assert_close(model.merged()(**batch).emissions, expected, atol=1e-4, rtol=0)
    assert main(["export", str(folder), str(tmp_path / "packed"), "--adapter"]) == 0
    packed = load_model(tmp_path / "packed")[0](**batch).emissions
    assert 0 < (packed - expected).abs().max() < 0.05 * expected.abs().max()
    further = train("further", model_name_or_path=tmp_path / "packed", validation_file=None)
    assert weights(further).keys() == weights(folder).keys()


def test_adapters_on_a_local_encoder_are_saved_with_it(train, tiny_encoder, tmp_path, capsys):
    folder = train(lora_rank=2)
    name = "encoder.layer.0.output.dense"
    assert torch.equal(
        weights(folder)[f"encoder.{name}.base_layer.weight"],
        weights(tiny_encoder)[f"{name}.weight"],
    )
    assert sgsrl.load(folder)("Mia left.")[0]["heads"]
    assert main(["export", str(folder), str(tmp_path / "packed"), "--adapter"]) == 1
    assert "encoder of the Hub's" in last_error(capsys)


def test_a_corpus_without_relations_trains_and_is_told_that_nothing_is_rewritten(train, capsys):
    train(rewrites=0.5)
    assert "No training sentence is rewritten" in capsys.readouterr().err


def test_a_trained_model_takes_a_narrow_pass_and_keeps_its_sentence_pass(train, capsys):
    wide = train("wide", shared_layers=2)
    settings = {"predicate_width": 8, "learning_rate": 0, "validation_file": None}
    narrow = train("narrow", model_name_or_path=wide, **settings)
    before, after = weights(wide), weights(narrow)
    kept = {name for name in after if name.startswith("encoder.")}
    assert kept == {name for name in before if name.startswith("encoder.") and ".2." not in name}
    assert all(torch.equal(before[name], after[name]) for name in kept)
    assert sgsrl.load(narrow)("Mia left.")[0]["heads"]
    train("other", status=1, model_name_or_path=narrow, predicate_width=16)
    assert "predicate_width is 8" in last_error(capsys)


def test_predicates_alone_do_not_teach_the_finder_that_every_word_is_one(train, trained, tmp_path):
    partial = [record | {"partial": True} for record in starter("train", 8)]
    data = {"train_file": write_records(tmp_path / "p.jsonl", partial), "validation_file": None}
    further = train(model_name_or_path=trained, weight_decay=0, **data)
    assert torch.equal(weights(further)["finder.bias"], weights(trained)["finder.bias"])
