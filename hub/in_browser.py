"""Runs the demo in Pyodide, where JavaScript builds stand in for the native libraries.

Each class has only what our labeller calls of the library whose name it takes.
"""

import json
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

_TYPES = {"F32": "float32", "I8": "int8", "I64": "int64"}


def start(bridge: Any, folder: str) -> Callable[[str, str], str]:
    """Open the model. `bridge` is worker.js's. What is returned answers the page, in JSON."""
    os.environ["OMP_NUM_THREADS"] = "1"
    sys.modules.update(_libraries(bridge))
    from ..core.errors import InputError
    from ..core.runtime.onnx_scorer import open_export
    from ..labeller_sgsrl import Labeller
    from ..pages.demo_answers import QUESTIONS

    labeller = Labeller(*open_export(Path(folder)))

    def answer(question: str, body: str) -> str:
        try:
            return json.dumps(QUESTIONS[question](labeller, json.loads(body)))
        except InputError as error:
            return json.dumps({"error": str(error)})

    return answer


def _libraries(bridge: Any) -> dict[str, Any]:
    def ignore(*_: Any) -> None:
        pass

    def boundaries(language: str, text: str) -> Any:
        text.encode()  # As the library does, refuse what is not Unicode.
        return bridge.boundaries(language, text).to_py()

    # The graphs say where in the file their weights lie, so none need be handed over.
    options = SimpleNamespace(add_session_config_entry=ignore, add_external_initializers=ignore)
    return {
        "onnxruntime": SimpleNamespace(
            disable_telemetry_events=ignore,
            SessionOptions=lambda: options,
            OrtValue=SimpleNamespace(ortvalue_from_numpy=ignore),
            InferenceSession=lambda graph, *_: _Session(bridge, graph),
        ),
        "onnxruntime.capi.onnxruntime_pybind11_state": SimpleNamespace(InvalidProtobuf=OSError),
        "safetensors": SimpleNamespace(SafetensorError=OSError),
        "safetensors.numpy": SimpleNamespace(load_file=_read_weights),
        "sentencex": SimpleNamespace(get_sentence_boundaries=boundaries),
        "tokenizers": SimpleNamespace(
            Tokenizer=SimpleNamespace(from_str=lambda text: _Tokenizer(bridge, text))
        ),
    }


def _read_weights(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    data = 8 + int.from_bytes(content[:8], "little")
    return {
        name: np.ndarray(own["shape"], _TYPES[own["dtype"]], content, data + own["data_offsets"][0])
        for name, own in json.loads(content[8:data]).items()
        if name != "__metadata__"
    }


class _Session:
    def __init__(self, bridge: Any, graph: bytes) -> None:
        self._ffi, self._bridge = import_module("pyodide.ffi"), bridge
        self._session = self._ffi.run_sync(bridge.open(self._ffi.to_js(graph)))
        self._types = {own.name: own.type for own in self._session.inputMetadata}

    def get_inputs(self) -> list[Any]:
        return [SimpleNamespace(name=name) for name in self._types]

    def get_outputs(self) -> list[Any]:
        return [SimpleNamespace(name=name) for name in self._session.outputNames]

    def run(self, outputs: list[str], inputs: dict[str, Any]) -> list[Any]:
        feeds = [  # numpy's default integer has 32 bits here.
            [name, kind, inputs[name].astype(kind).tobytes(), inputs[name].shape]
            for name, kind in self._types.items()
        ]
        to_js, run_sync = self._ffi.to_js, self._ffi.run_sync
        results = run_sync(self._bridge.run(self._session, to_js(feeds), to_js(outputs)))
        return [
            np.frombuffer(own.data.to_bytes(), own.type).reshape(list(own.dims)).copy()
            for own in results
        ]


class _Tokenizer:
    def __init__(self, bridge: Any, definition: str) -> None:
        self._whole = bridge.tokenizer(definition)
        parsed = json.loads(definition)  # Without its special tokens, "[SEP]" is text.
        parsed["added_tokens"] = [own for own in parsed["added_tokens"] if not own["special"]]
        self._bridge, self._plain = bridge, bridge.tokenizer(json.dumps(parsed))
        self.token_to_id = self._whole.token_to_id

    def no_padding(self) -> None:
        """This build neither pads nor truncates."""

    no_truncation = no_padding

    def encode(self, text: str, add_special_tokens: bool = True) -> Any:
        own = list(self._bridge.encode(self._plain, text, False))
        if not add_special_tokens:
            return SimpleNamespace(ids=own)
        ids = list(self._bridge.encode(self._whole, text, True))
        return SimpleNamespace(ids=ids, sequence_ids=[0 if id_ in own else None for id_ in ids])

    def num_special_tokens_to_add(self, is_pair: bool) -> int:
        with_them, without = (
            len(self._bridge.encode(self._whole, "a", adds, "a" if is_pair else None))
            for adds in (True, False)
        )
        return with_them - without
