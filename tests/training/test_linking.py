"""`--task entities`, on a tiny model and a corpus of a user's own."""

import copy

import pytest
import torch

import sgsrl
from runs import assert_same_weights, flags, last_error, results, weights, write_records
from sgsrl.core.entities.word_features import Section
from sgsrl.run_srl import main
from sgsrl.training.linking.labels import word_labels
from sgsrl.training.linking.trainer import LinkerTrainer
from sgsrl.training.muon import MuonBeside
from support import parsed, tiny_model


def story(number, seller, buyer, pronoun_entity):
    """Two sentences, whose mentions have neither heads, types nor forms, as in CoNLL-2012."""
    sentences = [
        (f"{seller} sold the van to {buyer} .", [(0, 1, 0), (2, 4, 1), (5, 6, 2)]),
        ("She kept it .", [(0, 1, pronoun_entity), (2, 3, 1)]),
    ]
    keys = ("start", "end", "entity")
    return [
        {
            "document": str(number),
            "words": text.split(),
            "paragraph_start": "sold" in text,
            "mentions": [dict(zip(keys, span, strict=True)) for span in spans],
        }
        for text, spans in sentences
    ]


@pytest.fixture(scope="module")
def linking(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    model, processor = tiny_model(shared_layers=2, relations=["nsubj", "det", "root"])
    processor.relations = model.config.relations
    model.save_pretrained(folder / "start", processor=processor)
    corpus = write_records(
        folder / "c.jsonl", story(0, "Ravi", "Mia", 2) + story(1, "Mia", "Ravi", 0)
    )
    return {
        "task": "entities",
        "model_name_or_path": folder / "start",
        "train_file": corpus,
        "validation_file": corpus,
        "shared_layers": None,
        "per_device_train_batch_size": None,
        "linker_width": 32,
        "linker_layers": 1,
        "head_learning_rate": 1e-2,
        "num_train_epochs": 60,
        "eval_strategy": "no",
        "save_strategy": "no",
    }


@pytest.fixture(scope="module")
def linked(run_in, linking, tmp_path_factory):
    return run_in(tmp_path_factory.mktemp("linked"), **linking | {"linker_adapters": 1})


def test_it_learns_its_corpus_and_changes_no_other_weight(linked, linking):
    assert results(linked)["eval_conll_f1"] == 1
    kept = {name: tensor for name, tensor in weights(linked).items() if "linker." not in name}
    torch.testing.assert_close(kept, weights(linking["model_name_or_path"]), atol=0, rtol=0)
    assert "CoNLL F1" in (linked / "README.md").read_text()


def test_a_student_learns_from_a_teachers_mentions(train, linking, linked, tmp_path):
    (text := tmp_path / "text.jsonl").write_text(
        '{"text": "Ravi sold the van to Mia. She kept it."}\n'
        '{"text": "Mia sold the van to Ravi. She kept it."}\n'
    )
    dev = write_records(tmp_path / "dev.jsonl", story(0, "Jo", "Bo", 2)[:1])
    taught = {"teacher": linked, "unlabeled_file": text, "gold_weight": 0, "validation_file": dev}
    _, second = sgsrl.load(train(**linking | taught))("Ravi sold the van to Mia. She kept it.")
    assert [mention["entity"] for mention in second["mentions"]] == [2, 1]


def test_a_teachers_labels_are_found_again_after_the_text_moves(train, linking, linked, tmp_path):
    taught = {"teacher": linked, "teacher_labels": tmp_path / "labels", "max_steps": 1}
    for name in "first", "second":
        (text := tmp_path / f"{name}.jsonl").write_text('{"text": "Bo sold it. He left."}\n')
        train(name, **linking | taught, unlabeled_file=text)
    assert len(list((tmp_path / "labels").glob("*.jsonl"))) == 1


@pytest.mark.parametrize("recipe", ["english-entities", "english-large-entities"])
def test_each_recipe_trains_for_a_step(recipe, linking, linked, tmp_path):
    corpus, start = linking["train_file"], linking["model_name_or_path"]
    changes = {"model_name_or_path": start, "parser": start, "train_file": corpus, "mix": corpus}
    if recipe == "english-entities":
        changes |= {"teacher": linked, "unlabeled_file": corpus}
    else:
        changes["linker_adapters"] = 1
    assert main([recipe, *flags(**changes, max_steps=1, output_dir=tmp_path / "out")]) == 0
    assert results(tmp_path / "out")["train_loss"] > 0


def test_an_interrupted_run_resumes_to_the_same_weights(train, linking, monkeypatch):
    def step(self, *arguments):
        if self.state.global_step == 3:
            raise KeyboardInterrupt
        return real(self, *arguments)

    real = LinkerTrainer.training_step
    short = linking | {"num_train_epochs": 3, "save_strategy": "epoch", "words_per_batch": 11}
    short |= {"linker_width": 128, "muon_learning_rate": 1e-3}
    with monkeypatch.context() as patch:
        patch.setattr(LinkerTrainer, "training_step", step)
        train(status=130, **short)
    assert_same_weights(train(**short), train("unbroken", **short))


def test_muon_steps_the_large_matrices_and_leaves_the_rest_to_the_other_optimizer():
    torch.manual_seed(0)
    layers = [layer := torch.nn.Linear(128, 128), copy.deepcopy(layer)]
    together = MuonBeside(torch.optim.AdamW(layer.parameters(), 0.01), 0.02, 0.1)
    muon = torch.optim.Muon([layers[1].weight], 0.02, 0.1, adjust_lr_fn="match_rms_adamw")
    adam = torch.optim.AdamW([layers[1].bias], 0.01)
    for inputs in torch.randn(3, 4, 128):
        sum(each(inputs).square().sum() for each in layers).backward()
        for optimizer in (together, muon, adam):
            optimizer.step()
            optimizer.zero_grad()
    torch.testing.assert_close(layers[0].state_dict(), layers[1].state_dict())


def test_training_the_roles_again_drops_a_linker_that_would_be_stale(train, linked):
    assert not sgsrl.load(train(model_name_or_path=linked)).settings.linker_width


def test_a_corpus_without_mentions_and_a_model_without_relations_are_refused(
    train, linking, settings, saved_model, capsys
):
    train(status=1, **linking | {"train_file": settings["train_file"]})
    assert "has no mentions" in last_error(capsys)
    train(status=1, **linking | {"model_name_or_path": saved_model})
    assert "UD trees with relations" in last_error(capsys)


def test_an_unlabelled_word_may_head_a_mention_of_a_type_that_the_corpus_leaves_out():
    record = parsed("Jo/2/nsubj left/0/root") | {
        "mentions": [{"start": 0, "end": 1, "entity": 7, "type": "person"}],
        "labelled_types": ["person", "organization", "place"],
    }
    labels = word_labels(Section([record], tiny_model()[1].examples.subwords, []))
    assert labels.classes.astype(int).tolist() == [[0, 1, 0, 0, 0, 0], [1, 0, 0, 0, 1, 1]]
