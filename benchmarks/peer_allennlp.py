"""Times AllenNLP's `SrlBert`. `peers.py` runs this in AllenNLP's own environment.

The one argument is a folder with the encoder and `job.json`. The tag layer is untrained, which
changes no time.
"""

from __future__ import annotations

import json
import random
import sys
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.data import Batch, Token, Vocabulary
from allennlp.data.dataset_readers.dataset_utils import bio_tags_to_spans
from allennlp_models.structured_prediction import SrlBert, SrlReader
from timing import LATENCY_REPEATS, median_seconds  # type: ignore[import-not-found]


def main() -> None:
    folder = Path(sys.argv[1])
    job = json.loads((folder / "job.json").read_bytes())
    torch.set_num_threads(job["threads"])
    reader = SrlReader(bert_model_name=str(folder))
    reader.lowercase_input = job["lowercase"]
    vocabulary = Vocabulary()
    tasks = job["tasks"]
    tags = {tag for frames in tasks.values() for frame in frames for tag in frame["tags"]}
    if "training" in tasks:  # Its reader gives a word's later subwords an I tag.
        tags |= {f"I-{tag[2:]}" for tag in tags if tag != "O"}
    vocabulary.add_tokens_to_namespace(sorted(tags), "labels")
    model = SrlBert(vocabulary, str(folder), ignore_span_metric=True, srl_eval_path=None)

    def batches(frames: list[dict[str, Any]], *, labelled: bool) -> list[list[Any]]:
        instances = [
            reader.text_to_instance(
                [Token(word) for word in frame["words"]],
                [int(place == frame["predicate"]) for place in range(len(frame["words"]))],
                frame["tags"] if labelled else None,
            )
            for frame in frames
        ]
        instances.sort(key=lambda instance: len(instance["tokens"]))
        size = job["batch_predicates"]
        return [instances[start : start + size] for start in range(0, len(instances), size)]

    def label(frames: list[dict[str, Any]]) -> list[Any]:
        return [
            bio_tags_to_spans(output["tags"])
            for batch in batches(frames, labelled=False)
            for output in model.forward_on_instances(batch)
        ]

    def time_training(frames: list[dict[str, Any]]) -> Any:
        model.train()
        embeddings = model.bert_model.embeddings.word_embeddings
        embeddings.requires_grad_(not job["freeze_word_embeddings"])
        parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        optimizer = torch.optim.AdamW(parameters, lr=5e-5)
        prepared = [Batch(batch) for batch in batches(frames, labelled=True)]
        random.Random(0).shuffle(prepared)
        for batch in prepared:
            batch.index_instances(vocabulary)

        def train() -> None:
            for batch in prepared:
                optimizer.zero_grad(set_to_none=True)
                model(**batch.as_tensor_dict())["loss"].backward()
                torch.nn.utils.clip_grad_norm_(parameters, 1.0)
                optimizer.step()

        return median_seconds(train, job["repeats"])

    model.eval()
    seconds = {
        task: median_seconds(partial(label, tasks[task]), repeats)
        for task, repeats in [("latency", LATENCY_REPEATS), ("labelling", job["repeats"])]
        if task in tasks
    }
    if "training" in tasks:
        seconds["training"] = time_training(tasks["training"])
    (folder / "seconds.json").write_text(json.dumps(seconds), encoding="utf-8")


if __name__ == "__main__":
    main()
