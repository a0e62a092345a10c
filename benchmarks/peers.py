"""Times what `speed.py` compares with, in other processes: AllenNLP, spaCy or another commit."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from sgsrl.core.schema import Record
from sgsrl.core.tags import spans_to_tags

Seconds = dict[str, float]  # The time that each task took, by its name.


# Prints the words a second of the `sgsrl` on the path. The first third of the text is a warm-up.
_CHECKOUT_SCRIPT = """
import json, sys, time, sgsrl
job = json.load(sys.stdin)
srl, texts = sgsrl.load(job["options"].pop("model"), **job["options"]), job["texts"]
srl(texts[: len(texts) // 3])
started = time.perf_counter()
srl(timed := texts[len(texts) // 3 :])
print(len(" ".join(timed).split()) / (time.perf_counter() - started))
"""


def checkout_rate(checkout: Path, options: dict[str, Any], texts: list[str], threads: int) -> float:
    """Return the words a second of a checkout's code. A ready model's name means its own copy."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sgsrl").symlink_to(checkout.resolve())
        command = [sys.executable, "-P", "-c", _CHECKOUT_SCRIPT]
        return float(
            _run(command, {"options": options, "texts": texts}, threads, PYTHONPATH=folder)
        )


def time_allennlp(
    python: str,
    encoder: str,
    records: list[Record],
    sentence: Record,
    *,
    threads: int,
    repeats: int,
) -> Seconds:
    """Time `labelling` on the records' predicates, and `latency` on one sentence's."""
    model, tokenizer = AutoModel.from_pretrained(encoder), AutoTokenizer.from_pretrained(encoder)
    job = {
        "threads": threads,
        "repeats": repeats,
        "lowercase": tokenizer.do_lower_case,
        "labelling": _frames(records),
        "latency": _frames([sentence]),
    }
    with tempfile.TemporaryDirectory() as folder:
        torch.save(model.state_dict(), Path(folder, "pytorch_model.bin"))
        model.config.save_pretrained(folder)
        tokenizer.backend_tokenizer.model.save(folder)
        return dict(
            _run([python, Path(__file__).with_name("peer_allennlp.py"), folder], job, threads)
        )


def time_spacy(
    python: str, texts: list[str], sentence: str, *, threads: int, repeats: int
) -> Seconds:
    """Time `text` and `latency`. To use more cores, spaCy starts more processes of one thread."""
    job = {"repeats": repeats, "processes": threads, "text": texts, "latency": sentence}
    return dict(_run([python, Path(__file__).with_name("peer_spacy.py")], job, threads=1))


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


def _run(command: list[Any], job: object, threads: int, **variables: str) -> Any:
    """Give the job to a script as JSON on standard input, and return its last line's JSON."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)} | variables
    printed = subprocess.check_output(command, input=json.dumps(job).encode(), env=environment)
    return json.loads(printed.splitlines()[-1])
