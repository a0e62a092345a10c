"""Runs the peers' scripts in their own environments, and brings back what they timed."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from sgsrl.core.schema import Record
from sgsrl.core.tags import spans_to_tags
from sgsrl.training.settings.recipes import parse_arguments

Seconds = dict[str, float]


def time_allennlp(
    python: str, encoder: str, *, threads: int, repeats: int, **tasks: list[Record]
) -> Seconds:
    """Time `labelling`, `latency` or `training` on records, with ewt-small's batch and dropout."""
    recipe = parse_arguments(["ewt-small", "--bf16_if_native", "false"])
    rate = recipe.model.encoder_dropout
    model = AutoModel.from_pretrained(
        encoder, hidden_dropout_prob=rate, attention_probs_dropout_prob=rate
    )
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    job = {
        "repeats": repeats,
        "lowercase": tokenizer.do_lower_case,
        "batch_predicates": recipe.training.predicates_per_batch,
        "freeze_word_embeddings": recipe.training.freeze_word_embeddings,
        "tasks": {task: _frames(records) for task, records in tasks.items()},
    }
    with tempfile.TemporaryDirectory() as folder:
        torch.save(model.state_dict(), Path(folder, "pytorch_model.bin"))
        model.config.save_pretrained(folder)
        tokenizer.backend_tokenizer.model.save(folder)
        return _run(python, "peer_allennlp.py", Path(folder), threads, job)


def time_spacy(
    python: str, paragraphs: list[str], sentence: str, *, threads: int, repeats: int
) -> Seconds:
    """Time `text` and `latency`. spaCy uses more cores by more processes, each of one thread."""
    job = {"repeats": repeats, "processes": threads, "text": paragraphs, "latency": sentence}
    with tempfile.TemporaryDirectory() as folder:
        return _run(python, "peer_spacy.py", Path(folder), 1, job)


def _frames(records: list[Record]) -> list[dict[str, Any]]:
    return [
        {
            "words": record["words"],
            "predicate": frame["predicate"],
            "tags": spans_to_tags(frame["spans"], len(record["words"])),
        }
        for record in records
        for frame in record["frames"]
    ]


def _run(python: str, script: str, folder: Path, threads: int, job: dict[str, Any]) -> Seconds:
    (folder / "job.json").write_text(json.dumps(job | {"threads": threads}), encoding="utf-8")
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    subprocess.run([python, Path(__file__).with_name(script), folder], env=environment, check=True)
    seconds: Seconds = json.loads((folder / "seconds.json").read_bytes())
    return seconds
