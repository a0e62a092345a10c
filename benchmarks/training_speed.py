"""Training speed on EWT, beside AllenNLP's with the same encoder and threads."""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
from pathlib import Path

import torch
from transformers import PrinterCallback

from sgsrl.benchmarks.experiments import markdown_table
from sgsrl.benchmarks.peers import time_allennlp
from sgsrl.core.schema import Record
from sgsrl.data.builder import build_dataset
from sgsrl.data.corpora.ewt import read_ewt
from sgsrl.inference.torch_models import load_model
from sgsrl.training.corpus.splits import count_predicates
from sgsrl.training.settings.recipes import parse_arguments
from sgsrl.training.trainer import SgsrlTrainer

RECIPE = "ewt-small"
SENTENCES = 100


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
        dataset = build_dataset(sample, processor.examples, str(scratch))
        trainer = SgsrlTrainer(model, args, processing_class=processor, train_dataset=dataset)
        trainer.remove_callback(PrinterCallback)
        seconds.append(trainer.train().metrics["train_runtime"])
    trainer.accelerator.state._reset_state(reset_partial_state=True)  # It fixes the precision.
    return count_predicates(sample) / float(statistics.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help=f"a model or an export with {RECIPE}'s encoder")
    parser.add_argument("--allennlp_python", help="the Python of AllenNLP's environment")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of these")
    args = parser.parse_args()
    sample = random.Random(0).sample(read_ewt("train", args.data_dir), SENTENCES)
    with tempfile.TemporaryDirectory() as scratch:
        rates = {
            kind: time_training(
                args.model, sample, args.repeats, Path(scratch), bf16=kind == "bf16"
            )
            for kind in ("float32", "bf16")
        }
    threads = torch.get_num_threads()
    if args.allennlp_python:
        encoder = parse_arguments([RECIPE, "--bf16_if_native", "false"]).model.model_name_or_path
        seconds = time_allennlp(
            args.allennlp_python, encoder, threads=threads, repeats=args.repeats, training=sample
        )
        rates["AllenNLP"] = count_predicates(sample) / seconds["training"]
    rows = [[name, f"{rate:.0f}"] for name, rate in rates.items() if rate]
    print(markdown_table([f"{threads} threads", "predicates a second"], rows))


if __name__ == "__main__":
    main()
