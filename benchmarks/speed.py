"""Labelling and training speed on EWT, beside AllenNLP's with the same encoder and threads."""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import torch
from transformers import AutoModel, PrinterCallback

from sgsrl.benchmarks.experiments import markdown_table
from sgsrl.cli.main import main as sgsrl
from sgsrl.data.builder import build_dataset
from sgsrl.data.ewt import read_ewt
from sgsrl.decoding_sgsrl import Decoder
from sgsrl.evaluation.scorer import score_records
from sgsrl.inference.loading import load
from sgsrl.inference.torch_models import load_model
from sgsrl.layout_sgsrl import WEIGHTS
from sgsrl.records_sgsrl import Record, spans_to_tags
from sgsrl.training.corpus import count_predicates
from sgsrl.training.evaluating import without_labels
from sgsrl.training.recipes import parse_arguments
from sgsrl.training.trainer import SgsrlTrainer

RECIPE = "ewt-small"
TRAINING_SENTENCES = 100


class Labelling(NamedTuple):
    rate: float  # Predicates a second.
    network_share: float  # Of the time, spent in the network's two passes.
    search_share: float  # Of the time, spent on the search under constraints.
    f1: float


def time_labelling(folder: Path, dev: list[Record], repeats: int) -> Labelling:
    """Label from words to spans, with given predicates and the model's own heads."""
    labeller = load(folder, device="cpu", heads="predicted")
    inputs = [without_labels(record) for record in dev]
    labeller.label(inputs[:32])
    totals: list[float] = []
    in_network: list[float] = []
    in_search: list[float] = []

    def timed(method: Callable[..., Any], times: list[float]) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            started = time.perf_counter()
            result = method(*args, **kwargs)
            times[-1] += time.perf_counter() - started
            return result

        return call

    with ExitStack() as stack:
        for name in ("score_sentences", "score_frames"):
            method = timed(getattr(labeller.scorer, name), in_network)
            stack.enter_context(mock.patch.object(labeller.scorer, name, method))
        stack.enter_context(mock.patch.object(Decoder, "_best", timed(Decoder._best, in_search)))
        for _ in range(repeats):
            in_network.append(0.0)
            in_search.append(0.0)
            started = time.perf_counter()
            labelled = labeller.label(inputs)
            totals.append(time.perf_counter() - started)
    rate = count_predicates(dev) / statistics.median(totals)
    shares = (sum(times) / sum(totals) for times in (in_network, in_search))
    return Labelling(rate, next(shares), next(shares), score_records(dev, labelled).f1)


def time_training(
    folder: Path, sample: list[Record], repeats: int, scratch: Path, *, bf16: bool
) -> float | None:
    """Return the predicates a second in an epoch of the recipe, or None without native bf16."""
    flags = f"--num_train_epochs 1 --eval_strategy no --save_strategy no --bf16_if_native {bf16}"
    flags += " --use_cpu --disable_tqdm true --logging_strategy no --output_dir"
    args = parse_arguments([RECIPE, *flags.split(), str(scratch)]).training
    if bf16 and not args.bf16:
        return None
    seconds = []
    for _ in range(repeats):
        model, processor = load_model(folder)
        dataset = build_dataset(sample, processor, str(scratch))
        trainer = SgsrlTrainer(model, args, processing_class=processor, train_dataset=dataset)
        trainer.remove_callback(PrinterCallback)
        seconds.append(trainer.train().metrics["train_runtime"])
    trainer.accelerator.state._reset_state(reset_partial_state=True)  # It fixes the precision.
    return count_predicates(sample) / float(statistics.median(seconds))


def time_peer(
    python: str, folder: Path, dev: list[Record], sample: list[Record], repeats: int, scratch: Path
) -> dict[str, float]:
    """Give AllenNLP the model's own encoder, dropout, batch size and frozen embeddings."""
    model, processor = load_model(folder)
    recipe = parse_arguments([RECIPE, "--bf16_if_native", "false"]).training
    scratch.mkdir()
    encoder = AutoModel.from_config(model.config.encoder_config)
    torch.save(encoder.state_dict() | model.encoder.state_dict(), scratch / "pytorch_model.bin")
    encoder.config.save_pretrained(scratch)
    processor.tokenizer.backend_tokenizer.model.save(str(scratch))

    def frames(records: list[Record]) -> list[dict[str, Any]]:
        return [
            {
                "words": record["words"],
                "predicate": frame["predicate"],
                "tags": spans_to_tags(frame["spans"], len(record["words"])),
            }
            for record in records
            for frame in record["frames"]
        ]

    job = {
        "threads": torch.get_num_threads(),
        "repeats": repeats,
        "lowercase": processor.tokenizer.do_lower_case,
        "batch_predicates": recipe.predicates_per_batch,
        "freeze_word_embeddings": recipe.freeze_word_embeddings,
        "tags": list(model.config.label2id or {}),
        "dev": frames(dev),
        "train": frames(sample),
    }
    (scratch / "job.json").write_text(json.dumps(job), encoding="utf-8")
    subprocess.run([python, Path(__file__).with_name("peer.py"), scratch], check=True)
    rates: dict[str, float] = json.loads((scratch / "rates.json").read_bytes())
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help=f"a model or int8 export with {RECIPE}'s encoder")
    parser.add_argument("--peer_python", help="the Python of AllenNLP's environment")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of these")
    parser.add_argument("--max_sentences", type=int, help="use only so many, drawn at random")
    args = parser.parse_args()
    dev = read_ewt("dev", args.data_dir)
    dev = random.Random(0).sample(dev, min(args.max_sentences or len(dev), len(dev)))
    sample = random.Random(0).sample(read_ewt("train", args.data_dir), TRAINING_SENTENCES)
    sample = sample[: args.max_sentences]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Whichever form the model is in, both are made from it.
        model, processor = load_model(args.model)
        model.save_pretrained(scratch / "float32", processor=processor)
        export = args.model
        if not (export / WEIGHTS["int8"]).exists():
            sgsrl(["export", str(args.model), str(export := scratch / "int8"), "--int8"])
        labelling = {
            "torch, float32": time_labelling(scratch / "float32", dev, args.repeats),
            "int8 export": time_labelling(export, dev, args.repeats),
        }
        training = {
            kind: time_training(args.model, sample, args.repeats, scratch, bf16=kind == "bf16")
            for kind in ("float32", "bf16")
        }
        peer = args.peer_python and time_peer(
            args.peer_python, args.model, dev, sample, args.repeats, scratch / "peer"
        )

    def row(task: str, system: str, rate: float, *rest: str) -> list[str]:
        ratio = f"{rate / peer[task]:.1f}" if peer else ""
        return [f"{task}, {system}", f"{rate:.0f}", ratio, *(rest or ("", "", ""))]

    rows = [row("labelling", "AllenNLP", peer["labelling"])] if peer else []
    for system, (rate, network, search, f1) in labelling.items():
        figures = f"{1 - network:.0%}", f"{search:.1%}", f"{100 * f1:.2f}"
        rows.append(row("labelling", system, rate, *figures))
    rows += [row("training", "AllenNLP", peer["training"])] if peer else []
    rows += [row("training", kind, rate) for kind, rate in training.items() if rate]
    header = ["", "predicates a second", "times AllenNLP", "time outside the network"]
    header += ["in the constrained search", "F1"]
    print(f"{torch.get_num_threads()} threads, medians of {args.repeats}\n")
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main()
