"""Runs an export for the labeller, in ONNX Runtime on the CPU, without torch.

An export has a graph for each of the network's methods. They hold no weights: all take
theirs by name from one safetensors file, from which the torch model can be made again.
"""

import json
import math
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..features.examples import ExampleMaker
from ..features.grouping import Budget
from ..features.lexicon import Lexicon
from ..features.subwords import Subwords
from ..settings import Settings
from ..storage.model_files import (
    CONFIG,
    GRAPH_WEIGHTS,
    PROCESSOR_FILES,
    export_files,
    read_json,
    read_weights,
)
from ..storage.upgrades import upgrade_config, upgrade_processor

# Labelling holds the GIL for about a sixth of its time, so more workers would only wait for it.
_MAX_WORKERS = 8
# A container's share of the CPU, in the two versions of Linux's control groups.
_CGROUP = Path("/sys/fs/cgroup")
_CPU_QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


class OnnxScorer:
    """Each core labels a separate batch. That is faster than splitting the small products up."""

    def __init__(
        self, config: Mapping[str, Any], graphs: dict[str, bytes], weights: dict[str, Any]
    ) -> None:
        self._arguments = config, graphs, weights
        self._chosen: dict[str, int] = {}  # A pickle keeps the threads that were asked for.
        self.workers = min(count_cores(), _MAX_WORKERS)
        self.settings = Settings.from_config(config)
        is_narrow = self.settings.predicate_width > 0
        self.budget = Budget(512, 1024, 16, 96) if is_narrow else Budget(512, 512, 16, 16)
        self.crf = {name: weights[f"crf.{name}"] for name in ("start", "transitions", "end")}
        self._sentences, self._frames, *linker = (
            open_session(file, graphs[file], {name: weights[name] for name in names})
            for file, names in zip(graphs, config[GRAPH_WEIGHTS], strict=True)
        )
        self._linker = dict(zip(("score_mentions", "score_links"), linker, strict=False))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, self._chosen | {"_chosen": self._chosen}

    def use_threads(self, threads: int) -> None:
        self.workers, self._chosen = threads, {"workers": threads}

    def score_sentences(self, inputs: Mapping[str, Any]) -> dict[str, Floats]:
        return _run_whole(self._sentences, inputs)

    def score_frames(self, inputs: Mapping[str, Any], output: str) -> Floats:
        return run(self._frames, [output], inputs)[0]

    def run_linker(self, method: str, inputs: Mapping[str, Any]) -> dict[str, Floats]:
        return _run_whole(self._linker[method], inputs)

    def zeros(self, shape: tuple[int, ...]) -> Floats:
        return np.zeros(shape, dtype=np.float32)

    def to_numpy(self, scores: Floats) -> Floats:
        return scores

    def labelling(self) -> AbstractContextManager[None]:
        return nullcontext()


def open_export(folder: Path) -> tuple[OnnxScorer, ExampleMaker]:
    """Open a folder that holds an export, as the two parts of a `Labeller`."""
    config = upgrade_config(read_json(folder / CONFIG))
    *graph_files, weights_file = export_files(config)
    graphs = {name: (folder / name).read_bytes() for name in graph_files}
    try:
        scorer = OnnxScorer(config, graphs, read_weights(folder / weights_file))
    except KeyError as error:
        raise InputError(f"{folder} is not a whole export: it lacks {error}") from None
    except InputError as error:
        raise InputError(f"{folder}: {error}") from None
    processor, tokenizer, tokens = (read_json(folder / name) for name in PROCESSOR_FILES)
    subwords = Subwords(
        json.dumps(tokenizer),
        unknown=tokens.get("unk_token"),
        padding=tokens.get("pad_token"),
        max_subwords=processor["max_subwords"],
        drops_word_marks=processor.get("drops_word_marks", False),
    )
    lexicon = Lexicon(upgrade_processor(processor, inflect=False).get("lexicon"))
    return scorer, ExampleMaker(subwords, processor["roles"], lexicon)


def open_session(file: str, graph: bytes, weights: Mapping[str, Any], threads: int = 1) -> Any:
    """Load a graph. `weights` must outlive the session."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # A saved model's code skips sgsrl's setup.
    import onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import InvalidProtobuf

    onnxruntime.disable_telemetry_events()  # In case it was imported before sgsrl.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin on the cores that other work needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in weights.values()]
    options.add_external_initializers(list(weights), values)
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except InvalidProtobuf:
        raise InputError(f"{file} is damaged or cut short") from None


def run(session: Any, outputs: list[str] | None, inputs: Mapping[str, Any]) -> list[Floats]:
    """Run a graph on those of the inputs that it reads."""
    return list(
        session.run(outputs, {node.name: inputs[node.name] for node in session.get_inputs()})
    )


def _run_whole(session: Any, inputs: Mapping[str, Any]) -> dict[str, Floats]:
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, run(session, names, inputs), strict=True))


def count_cores() -> int:
    """Count the cores that this process may use, or those that `OMP_NUM_THREADS` asks for."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for files in _CPU_QUOTAS:
        with suppress(OSError, ValueError):  # There is no such file, or it says "max".
            text = " ".join((_CGROUP / name).read_text() for name in files)
            quota, period = map(int, text.split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
