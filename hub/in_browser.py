"""Runs the demo in Pyodide, where JavaScript builds stand in for the native libraries.

Each stand-in has only those functions of its library that the labeller calls.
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

_DTYPES = {"F32": "float32", "I8": "int8", "I64": "int64"}


def start(bridge: Any, folder: str) -> Callable[[str, str], str]:
    """Open the model, and return a function that answers the page's requests in JSON.

    `bridge` holds the JavaScript functions of worker.js.
    """
    os.environ["OMP_NUM_THREADS"] = "1"
    sys.modules.update(_stand_in_libraries(bridge))
    from ..core.errors import InputError
    from ..core.runtime.export_scorer import open_export
    from ..labeller_sgsrl import Labeller
    from ..pages.demo_answers import QUESTIONS

    labeller = Labeller(*open_export(Path(folder)))

    def answer(question: str, body: str) -> str:
        try:
            return json.dumps(QUESTIONS[question](labeller, json.loads(body)))
        except InputError as error:
            return json.dumps({"error": str(error)})

    return answer


def _stand_in_libraries(bridge: Any) -> dict[str, Any]:
    def ignore(*_: Any) -> None:
        """Stand in for a call that has no effect in the browser."""

    def boundaries(language: str, text: str) -> Any:
        text.encode()  # This raises for a lone surrogate, as the native library does.
        return bridge.boundaries(language, text).to_py()

    # The graphs record their weights' offsets in the file, so the weights need not be passed in.
    options = SimpleNamespace(add_session_config_entry=ignore, add_external_initializers=ignore)
    return {
        "onnxruntime": SimpleNamespace(
            disable_telemetry_events=ignore,
            SessionOptions=lambda: options,
            OrtValue=SimpleNamespace(ortvalue_from_numpy=ignore),
            InferenceSession=lambda graph, *_: _Session(bridge, graph),
        ),
        "onnxruntime.capi.onnxruntime_pybind11_state": SimpleNamespace(InvalidProtobuf=OSError),
        "regex": SimpleNamespace(split=lambda _, text: bridge.segments(text).to_py()),
        "safetensors": SimpleNamespace(SafetensorError=OSError),
        "safetensors.numpy": SimpleNamespace(load_file=_read_weights),
        "sentencex": SimpleNamespace(get_sentence_boundaries=boundaries),
        "tokenizers": SimpleNamespace(
            Tokenizer=SimpleNamespace(from_str=lambda text: _Tokenizer(bridge, text))
        ),
    }


def _read_weights(path: Path) -> dict[str, Any]:
    """Read a safetensors file: eight bytes of header length, a JSON header, and the data."""
    content = path.read_bytes()
    data_start = 8 + int.from_bytes(content[:8], "little")
    return {
        name: np.ndarray(
            entry["shape"], _DTYPES[entry["dtype"]], content, data_start + entry["data_offsets"][0]
        )
        for name, entry in json.loads(content[8:data_start]).items()
        if name != "__metadata__"
    }


class _Session:
    def __init__(self, bridge: Any, graph: bytes) -> None:
        self._ffi, self._bridge = import_module("pyodide.ffi"), bridge
        self._session = self._ffi.run_sync(bridge.open(self._ffi.to_js(graph)))
        self._input_types = {entry.name: entry.type for entry in self._session.inputMetadata}

    def get_inputs(self) -> list[Any]:
        return [SimpleNamespace(name=name) for name in self._input_types]

    def get_outputs(self) -> list[Any]:
        return [SimpleNamespace(name=name) for name in self._session.outputNames]

    def run(self, outputs: list[str], inputs: dict[str, Any]) -> list[Any]:
        feeds = [  # Each input is cast, because numpy's default integer has only 32 bits here.
            [name, dtype, inputs[name].astype(dtype).tobytes(), inputs[name].shape]
            for name, dtype in self._input_types.items()
        ]
        results = self._ffi.run_sync(
            self._bridge.run(self._session, self._ffi.to_js(feeds), self._ffi.to_js(outputs))
        )
        return [
            np.frombuffer(tensor.data.to_bytes(), tensor.type).reshape(list(tensor.dims)).copy()
            for tensor in results
        ]


class _Tokenizer:
    def __init__(self, bridge: Any, definition: str) -> None:
        self._full = bridge.tokenizer(definition)
        # A second tokenizer has no special tokens, so it reads a word such as "[SEP]" as text.
        parsed = json.loads(definition)
        parsed["added_tokens"] = [token for token in parsed["added_tokens"] if not token["special"]]
        self._bridge, self._plain = bridge, bridge.tokenizer(json.dumps(parsed))
        self.token_to_id = self._full.token_to_id

    def no_padding(self) -> None:
        """This build neither pads nor truncates."""

    no_truncation = no_padding

    def encode(self, text: str, add_special_tokens: bool = True) -> Any:
        plain_ids = list(self._bridge.encode(self._plain, text, False))
        if not add_special_tokens:
            return SimpleNamespace(ids=plain_ids)
        ids = list(self._bridge.encode(self._full, text, True))
        return SimpleNamespace(
            ids=ids, sequence_ids=[0 if id_ in plain_ids else None for id_ in ids]
        )

    def num_special_tokens_to_add(self, is_pair: bool) -> int:
        with_special, without_special = (
            len(self._bridge.encode(self._full, "a", add_special_tokens, "a" if is_pair else None))
            for add_special_tokens in (True, False)
        )
        return with_special - without_special
