"""Answers requests to an Inference Endpoint. Every saved model holds a copy, as handler.py.

The endpoint imports this file outside any package, so the handler makes a package of the model's
folder. If the folder holds an export, the handler needs neither torch nor transformers.
"""

import sys
import uuid
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

MAX_CHARACTERS = 20_000
MAX_TEXTS = 256

# Hub clients send `aggregation_strategy` to get whole spans. Ours always are, so it is ignored.
_PARAMETERS = ("predicate", "records", "aggregation_strategy")

Json = dict[str, Any]


class Answers:
    """Turns `{"inputs": text}` into the roles of each sentence's main predicate, as entities.

    `inputs` may also be a list of texts. The optional `parameters` are:
        predicate: a word, or the offset of one of its characters, to label as the predicate.
        records: true for whole records in place of entities.

    A bad request raises `ValueError`, with a message for the caller.
    """

    def __init__(self, labeller: Any, package: str) -> None:
        self.labeller = labeller
        self._locate_words = import_module(f"{package}.words_sgsrl").locate_words

    def __call__(self, data: object) -> list[Any]:
        inputs, parameters = _parse_request(data)
        texts = [inputs] if isinstance(inputs, str) else inputs
        if (predicate := parameters.get("predicate")) is None:
            results = self.labeller(texts)
        else:
            results = [self._label_predicate(text, predicate) for text in texts]
        if not parameters.get("records"):
            results = [to_entities(records) for records in results]
        return list(results[0] if isinstance(inputs, str) else results)

    def _label_predicate(self, text: str, predicate: str | int) -> list[Json]:
        """Label the named word, whether or not the model would take it for a predicate."""
        records = [
            record | {"frames": [{"predicate": position}], "partial": True}
            for record in self.labeller.sentences_of(text)
            if (position := self._find_word(record, predicate)) is not None
        ]
        if not records:
            place = "" if isinstance(predicate, str) else "at character "
            raise ValueError(f"'predicate': the text has no word {place}{predicate!r:.80}")
        return [record for (record,) in self.labeller(records, predicates="given")]

    def _find_word(self, record: Json, predicate: str | int) -> int | None:
        """Return the position of the first word that `predicate` names, if there is one."""
        words = record["words"]
        if isinstance(predicate, str):
            matches = [word.casefold() == predicate.casefold() for word in words]
        else:
            offset = predicate - record["char_start"]
            matches = [
                start <= offset < end for start, end in self._locate_words(record["text"], words)
            ]
        return matches.index(True) if any(matches) else None


class EndpointHandler(Answers):
    """Answers with the model in `path`, using the copy of the code that is saved with it."""

    def __init__(self, path: str = "") -> None:
        folder = Path(path).resolve()
        package = ModuleType(f"sgsrl_endpoint_{uuid.uuid4().hex}")
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package

        def import_saved(name: str) -> Any:
            return import_module(f"{package.__name__}.{name}_sgsrl")

        files = import_saved("core_storage_model_files")
        if files.EXPORT_KEY in files.read_json(folder / files.CONFIG):
            scorer, examples = import_saved("core_runtime_export_scorer").open_export(folder)
            labeller = import_saved("labeller").Labeller(scorer, examples)
        else:
            from transformers import pipeline

            labeller = pipeline("token-classification", str(folder), trust_remote_code=True)
        super().__init__(labeller, package.__name__)


def to_entities(records: list[Json]) -> list[Json]:
    """Return the spans of each sentence's main frame. Those of several frames would overlap."""
    return [
        {
            "entity_group": span["role"],
            "word": span["text"],
            "start": span["char_start"],
            "end": span["char_end"],
            "score": span["score"],
        }
        for record in records
        if record["frames"]
        for span in main_frame(record)["spans"]
    ]


def main_frame(record: Json) -> Json:
    """Prefer a frame with arguments, then one nearer the tree's root, then one with more words."""

    def rank(frame: Json) -> tuple[bool, int, int]:
        arguments = [span for span in frame["spans"] if span["role"] not in ("V", "C-V")]
        depth, word = 0, frame["predicate"] + 1
        while record.get("heads") and (word := record["heads"][word - 1]):
            depth += 1
        return bool(arguments), -depth, sum(span["end"] - span["start"] for span in arguments)

    frames: list[Json] = record["frames"]
    return max(frames, key=rank)


def _parse_request(data: object) -> tuple[str | list[str], Json]:
    """Return the request's inputs and parameters, or raise `ValueError` with what is wrong."""
    if not isinstance(data, dict) or "inputs" not in data:
        raise ValueError('a request must be a JSON object such as {"inputs": "Mia left."}')
    inputs = data["inputs"]
    texts = inputs if isinstance(inputs, list) else [inputs]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("'inputs' must be a text or a list of texts")
    if len(texts) > MAX_TEXTS:
        raise ValueError(f"'inputs' has {len(texts):,} texts, and the limit is {MAX_TEXTS}")
    if (size := sum(map(len, texts))) > MAX_CHARACTERS:
        raise ValueError(
            f"'inputs' has {size:,} characters, and the limit is {MAX_CHARACTERS:,}: "
            "send it in parts"
        )

    parameters = {} if data.get("parameters") is None else data["parameters"]
    if not isinstance(parameters, dict):
        raise ValueError("'parameters' must be a JSON object")
    if unknown := [name for name in parameters if name not in _PARAMETERS]:
        raise ValueError(
            f"unknown parameter {unknown[0]!r:.80}: there are 'predicate' and 'records'"
        )
    predicate = parameters.get("predicate")
    if isinstance(predicate, bool) or not isinstance(predicate, str | int | None):
        raise ValueError("'predicate' must be a word, or the offset of one of its characters")
    if not isinstance(parameters.get("records"), bool | None):
        raise ValueError("'records' must be true or false")
    return inputs, parameters
