"""Answers requests to an Inference Endpoint. Every saved model holds a copy, as handler.py.

The endpoint imports this file outside any package, so the handler makes a package of the model's
folder. If the folder holds an export, the handler needs neither torch nor transformers.
"""

import sys
import uuid
from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

MAX_CHARACTERS = 100_000  # About 16,000 words.
MAX_TEXTS = 256

# Hub clients send these. `options` is for the Hub's proxy, and `aggregation_strategy` asks for
# whole spans, which ours always are. So both are accepted, and have no effect.
_HUB_KEY, _HUB_PARAMETER = "options", "aggregation_strategy"

Json = dict[str, Any]
View = Callable[[Any], list[Any]]  # Makes an answer from one text's records.


class Answers:
    """Turns `{"inputs": text}` into the roles of each sentence's main predicate, as entities.

    `inputs` may also be a list of texts. The optional `parameters` are:
        predicate: a word, or the offset of one of its characters, to label as the predicate.
        records: true for whole records in place of entities.
        The name of one of `tables`: true for its rows in place of entities.

    If several are true, a text's answer is an object with a key for each.
    A bad request raises `ValueError`, with a message for the caller.
    """

    def __init__(
        self,
        labeller: Any,
        package: str,
        tables: Mapping[str, View] | None = None,
        max_characters: int = MAX_CHARACTERS,
    ) -> None:
        self.labeller, self._max_characters = labeller, max_characters
        self._views: dict[str, View] = {"records": list, **(tables or {})}
        self._word_bounds = import_module(f"{package}.words_sgsrl").word_bounds

    def __call__(self, data: object) -> Any:
        if not isinstance(data, dict) or "inputs" not in data:
            raise ValueError('a request must be a JSON object such as {"inputs": "Mia left."}')
        texts = _read_texts(data["inputs"], self._max_characters)
        predicate, asked = _read_parameters(data, self._views)
        if predicate is None:
            results = self.labeller(texts)
        else:
            results = [self._label_predicate(text, predicate) for text in texts]
        answers = [self._answer(records, asked) for records in results]
        return answers[0] if isinstance(data["inputs"], str) else answers

    def _answer(self, records: list[Json], asked: list[str]) -> Any:
        if len(asked) > 1:
            return {name: self._views[name](records) for name in asked}
        return self._views[asked[0]](records) if asked else to_entities(records)

    def _label_predicate(self, text: str, predicate: str | int) -> list[Json]:
        """Label the named word, whether or not the model would take it for a predicate."""
        sentences = list(self.labeller.sentences_of(text))
        positions = [self._find_word(record, predicate) for record in sentences]
        if all(position is None for position in positions):
            place = "" if isinstance(predicate, str) else "at character "
            raise ValueError(f"'predicate': the text has no word {place}{predicate!r:.80}")
        # A frame's status and source depend on the other frames and sentences, so all of them are
        # labelled. The document's name is unique, since a server labels several requests at once.
        shared = {"document": uuid.uuid4().hex, "partial": True}
        queries = [
            record | shared | {"frames": [] if position is None else [{"predicate": position}]}
            for record, position in zip(sentences, positions, strict=True)
        ]
        named = []
        for (record,), position in zip(self.labeller(queries), positions, strict=True):
            if frames := [frame for frame in record["frames"] if frame["predicate"] == position]:
                del record["document"]
                named.append(record | {"frames": frames, "partial": True})
        return named

    def _find_word(self, record: Json, predicate: str | int) -> int | None:
        """Return the position of the first word that `predicate` names, if there is one."""
        words = record["words"]
        if isinstance(predicate, str):
            matches = [word.casefold() == predicate.casefold() for word in words]
        else:
            offset = predicate - record["char_start"]
            matches = [start <= offset < end for start, end in self._word_bounds(record)]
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


def _read_texts(inputs: Any, max_characters: int) -> list[str]:
    texts = inputs if isinstance(inputs, list) else [inputs]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("'inputs' must be a text or a list of texts")
    if len(texts) > MAX_TEXTS:
        raise ValueError(f"'inputs' has {len(texts):,} texts, and the limit is {MAX_TEXTS}")
    if (size := sum(map(len, texts))) > max_characters:
        raise ValueError(
            f"'inputs' has {size:,} characters, and the limit is {max_characters:,}: "
            "send it in parts, or to `sgsrl serve` with a larger --max_characters"
        )
    return texts


def _read_parameters(data: Json, views: Collection[str]) -> tuple[str | int | None, list[str]]:
    """Return the predicate that a request names, and those of the `views` that it asks for."""
    known = ("predicate", *views)
    choices = ", ".join(map(repr, known))
    if misplaced := [key for key in data if key not in ("inputs", "parameters", _HUB_KEY)]:
        raise ValueError(
            f"{misplaced[0]!r:.80} cannot stand beside 'inputs': only 'parameters' can, "
            f"which is an object that may hold {choices}"
        )
    parameters = {} if data.get("parameters") is None else data["parameters"]
    if not isinstance(parameters, dict):
        raise ValueError("'parameters' must be a JSON object")
    if unknown := [name for name in parameters if name not in (*known, _HUB_PARAMETER)]:
        raise ValueError(f"unknown parameter {unknown[0]!r:.80}: there are {choices}")
    predicate = parameters.get("predicate")
    if isinstance(predicate, bool) or not isinstance(predicate, str | int | None):
        raise ValueError("'predicate' must be a word, or the offset of one of its characters")
    if wrong := [name for name in views if not isinstance(parameters.get(name), bool | None)]:
        raise ValueError(f"{wrong[0]!r} must be true or false")
    asked = [name for name in views if parameters.get(name)]
    if predicate is not None and "quotes" in asked:
        raise ValueError("a quote may run over several sentences, so leave out 'predicate'")
    return predicate, asked
