"""A new output head needs only its class and a row of the table."""

from statistics import fmean

import pytest
import torch

import sgsrl
from runs import flags, starter, write_records
from sgsrl.cli.main import main as run_command
from sgsrl.core.arrays import UNKNOWN
from sgsrl.core.heads.base import FrameHead, OutputHead
from sgsrl.core.heads.table import OUTPUT_HEADS
from sgsrl.run_srl import main as run_training


class TwoClasses:
    def make_layer(self, hidden_size, settings):
        return torch.nn.Linear(hidden_size, 2)

    def decode(self, logits, heads, settings):
        return (logits.argmax(1) == 1).tolist()


class IsEarly(TwoClasses, FrameHead):
    def label(self, frame):
        return int(frame.get("early", UNKNOWN))


class IsArticle(TwoClasses, OutputHead):
    def labels(self, record, classes):
        return list(map(int, record.get("article", [UNKNOWN] * len(record["words"]))))


@pytest.fixture
def toy_heads():
    for kind, key in (IsEarly, "early"), (IsArticle, "article"):
        names = {"labels_key": f"{key}_labels", "logits_key": f"{key}_logits"}
        names |= {"layer_name": f"{key}_classifier", "setting": f"predicts_{key}"}
        OUTPUT_HEADS.append(kind(key=key, weight=4.0, **names))
    yield
    del OUTPUT_HEADS[-2:]


def train(encoder, records, folder, epochs):
    corpus = write_records(folder / "train.jsonl", records)
    settings = {"shared_layers": 2, "per_device_train_batch_size": 8, "save_strategy": "no"}
    settings |= {"learning_rate": 1e-2, "head_learning_rate": 3e-2, "num_train_epochs": epochs}
    paths = {"model_name_or_path": encoder, "train_file": corpus, "output_dir": folder / "model"}
    assert run_training(flags(**settings, **paths)) == 0
    return folder / "model"


def articles_of(records):
    return [value for record in records for value in record["article"]]


def early_of(records):
    return [frame["early"] for record in records for frame in record["frames"]]


def accuracy(predicted, gold):
    return fmean(left == right for left, right in zip(predicted, gold, strict=True))


def test_new_heads_learn_and_appear_in_the_records_of_a_model_and_its_export(
    toy_heads, tiny_encoder, tmp_path
):
    gold = starter("train", 16)
    for record in gold:
        record["article"] = [word.lower() in ("a", "the") for word in record["words"]]
        for frame in record["frames"]:
            frame["early"] = frame["predicate"] < 4
    # Always giving the commoner answer would fail the checks below.
    assert 0.1 < fmean(articles_of(gold)) < 0.9 and 0.2 < fmean(early_of(gold)) < 0.8
    model = train(tiny_encoder, gold, tmp_path, epochs=30)
    assert run_command(["export", str(model), str(tmp_path / "export")]) == 0

    # The frames come with wrong values, which prediction must replace.
    given = [
        {
            "words": record["words"],
            "frames": [frame | {"early": not frame["early"]} for frame in record["frames"]],
        }
        for record in gold
    ]
    for folder in model, tmp_path / "export":
        labelled = sgsrl.load(folder).label(given)
        assert accuracy(articles_of(labelled), articles_of(gold)) > 0.95
        assert accuracy(early_of(labelled), early_of(gold)) > 0.9


def test_a_head_without_labels_is_not_switched_on(toy_heads, tiny_encoder, tmp_path):
    model = train(tiny_encoder, starter("train", 8), tmp_path, epochs=1)
    (record,) = sgsrl.load(model)({"words": ["Mia", "left"], "frames": [{"predicate": 1}]})
    assert "article" not in record and "early" not in record["frames"][0]
