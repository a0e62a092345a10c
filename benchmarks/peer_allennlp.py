"""Times AllenNLP's `SrlBert`. `peers.py` runs this in AllenNLP's own environment.

The one argument is the encoder's folder, and the job comes on standard input. The tag layer is
untrained, which does not change the speed.
"""

import json
import sys
from typing import Any

import torch
from allennlp.data import Token, Vocabulary
from allennlp.data.dataset_readers.dataset_utils import bio_tags_to_spans
from allennlp_models.structured_prediction import SrlBert, SrlReader
from timing import LATENCY_REPEATS, median_seconds  # type: ignore[import-not-found]

_BATCH_PREDICATES = 64


folder = sys.argv[1]
job = json.load(sys.stdin)
torch.set_num_threads(job["threads"])
reader = SrlReader(bert_model_name=folder)
reader.lowercase_input = job["lowercase"]
vocabulary = Vocabulary()
tags = {tag for frame in job["labelling"] + job["latency"] for tag in frame["tags"]}
vocabulary.add_tokens_to_namespace(sorted(tags), "labels")
model = SrlBert(vocabulary, folder, ignore_span_metric=True, srl_eval_path=None).eval()


def label(frames: list[dict[str, Any]]) -> list[Any]:
    instances = [
        reader.text_to_instance(
            [Token(word) for word in frame["words"]],
            [int(position == frame["predicate"]) for position in range(len(frame["words"]))],
        )
        for frame in frames
    ]
    instances.sort(key=lambda instance: len(instance["tokens"]))
    return [
        bio_tags_to_spans(output["tags"])
        for start in range(0, len(instances), _BATCH_PREDICATES)
        for output in model.forward_on_instances(instances[start : start + _BATCH_PREDICATES])
    ]


seconds = {
    "latency": median_seconds(lambda: label(job["latency"]), LATENCY_REPEATS),
    "labelling": median_seconds(lambda: label(job["labelling"]), job["repeats"]),
}
print(json.dumps(seconds))
