"""Training and labelling on a CUDA GPU, in each precision."""

import pytest
import torch

import sgsrl
from runs import results, starter, write_records
from sgsrl.evaluation.scorer import score_records

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")

LONGER = {"use_cpu": False, "num_train_epochs": 30, "eval_strategy": "no", "save_strategy": "no"}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"bf16": True},
        {"fp16": True},
        {"bf16": True, "predicate_width": 32},
        {"bf16": True, "lora_rank": 8},
        {"bf16": True, "shared_layers": 0, "guidance": "predicate", "guidance_heads": "tree"},
        {"bf16": True, "semantic_weight": 1, "syntactic_weight": 0.1},
    ],
    ids=str,
)
def test_a_model_learns_there_and_scores_the_same_on_a_cpu(train, changes):
    folder = train(**LONGER | changes)
    again = train("again", model_name_or_path=folder, do_train=False, shared_layers=None)
    assert results(folder)["eval_f1"] > 0.3
    assert results(again)["eval_f1"] == pytest.approx(results(folder)["eval_f1"], abs=0.02)


def test_a_teacher_labels_there(train, trained, tmp_path):
    text = write_records(tmp_path / "raw.jsonl", [{"words": r["words"]} for r in starter("dev", 9)])
    folder = train(use_cpu=False, bf16=True, teacher=trained, unlabeled_file=text)
    assert results(folder)["taught_predicates"] > 0


def test_the_ready_model_finds_the_same_frames_there(ready_model):
    sentences = [{"words": record["words"]} for record in starter("train", 200)]
    found = [sgsrl.load(ready_model, device=device).label(sentences) for device in ("cpu", "cuda")]
    assert score_records(*found).overall.f1 > 0.97
