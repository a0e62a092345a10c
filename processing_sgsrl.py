"""Turns records into the model's tensors, and its outputs into labelled records."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import BatchEncoding, ProcessorMixin

from .configuration_sgsrl import UNKNOWN, bio_tags
from .decoding_sgsrl import Decoding, path_spans
from .records_sgsrl import Frame, InputError, Record, check_record, spans_to_tags
from .senses_sgsrl import SenseLexicon
from .windows_sgsrl import Window, cut_windows, join_heads

# One window of one sentence, as lists: the model's arguments for it, and the `window` itself.
Example = dict[str, Any]

OUTSIDE = -1  # A head beyond the window.

_MAX_WORD_SUBWORDS = 16
_MAX_WORD_CHARACTERS = 200
_BATCH_SUBWORDS = {"cpu": 2048}
_ACCELERATOR_BATCH_SUBWORDS = 16384
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_TREEBANK_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
}  # fmt: skip
_PADDING = {
    "word_starts": 0,
    "word_ends": 0,
    "predicates": 0,
    "heads": 0,
    "head_labels": UNKNOWN,
    "predicate_labels": UNKNOWN,
    "sense_labels": UNKNOWN,
}


class _Labelled(NamedTuple):
    """What the model made of one window."""

    window: Window
    frames: list[Frame]
    heads: list[int] | None  # None unless the model parsed it.


def spelling(word: str) -> str:
    """Return the word as the encoder and the sense lexicon see it."""
    return _TREEBANK_ESCAPES.get(word) or word[:_MAX_WORD_CHARACTERS].translate(_STRAIGHT_QUOTES)


class SgsrlProcessor(ProcessorMixin):
    """The tokenizer, the roles and the sense lexicon of one model.

    `max_subwords` bounds the encoder's input, special tokens and the predicate's copy included.
    `lexicon` gives for each lower-cased word the indices of its `senses`.
    """

    tokenizer: Any

    def __init__(
        self,
        tokenizer: Any,
        roles: list[str] | None = None,
        senses: list[str] | None = None,
        lexicon: dict[str, list[int]] | None = None,
        max_subwords: int = 512,
    ) -> None:
        super().__init__(tokenizer)  # type: ignore[no-untyped-call]
        self.roles = list(roles or [])
        self.senses = list(senses or [])
        self.lexicon = dict(lexicon or {})
        self.max_subwords = max_subwords

    def __call__(
        self,
        records: Record | Sequence[Record],
        *,
        heads: str | None = None,
        predicates: str | None = None,
    ) -> BatchEncoding:
        """Make one batch of the records, with labels if any of them is labelled.

        `heads` and `predicates` are "given", "predicted", or None to predict what is missing.
        """
        records = _checked([records] if isinstance(records, dict) else records)
        if not records:
            raise InputError("a batch needs at least one record")
        labels = predicates != "predicted" and any(map(_has_labels, records))
        encoded = self.encode(records, heads=heads, predicates=predicates, labels=labels)
        return BatchEncoding(self.collate([example for group in encoded for example in group]))

    def decode(
        self,
        outputs: Any,
        records: Record | Sequence[Record],
        *,
        heads: str | None = None,
        predicates: str | None = None,
    ) -> list[Record]:
        """Return the records, labelled with the model's outputs for `self(records)`."""
        records = [records] if isinstance(records, dict) else records
        encoded = self.encode(records, heads=heads, predicates=predicates)
        items = _with_records(records, encoded)
        return _assemble(records, encoded, self._read(outputs, items), predicates)

    def label(
        self,
        model: Any,
        records: Sequence[Record],
        *,
        heads: str | None = None,
        predicates: str | None = None,
        decoding: Decoding | None = None,
        batch_subwords: int | None = None,
    ) -> list[Record]:
        """Label any number of records, in batches of similar length, and keep their order."""
        records = _checked(records)
        if decoding and decoding.parse_penalty and decoding.parse_test != "heads":
            _require(records, "constituents", f"the parse test {decoding.parse_test!r}")
        if heads == "predicted" and not model.config.parses:
            raise InputError("this model cannot predict heads: it was trained without any")
        if not model.config.finds_predicates and predicates is None:
            records_have_frames = all(record.get("frames") is not None for record in records)
            predicates = "given" if records_have_frames else None
        encoded = self.encode(records, heads=heads, predicates=predicates)
        items = _with_records(records, encoded)
        budget = batch_subwords or _BATCH_SUBWORDS.get(
            model.device.type, _ACCELERATOR_BATCH_SUBWORDS
        )
        labelled: dict[int, _Labelled] = {}
        for indices in _batches([len(example["input_ids"]) for _, example in items], budget):
            chosen = [items[index] for index in indices]
            batch = self.collate([example for _, example in chosen])
            with torch.inference_mode():
                inputs = {name: tensor.to(model.device) for name, tensor in batch.items()}
                outputs = model(**inputs, decoding=decoding)
            labelled.update(zip(indices, self._read(outputs, chosen), strict=True))
        in_order = [labelled[index] for index in range(len(items))]
        return _assemble(records, encoded, in_order, predicates)

    def encode(
        self,
        records: Sequence[Record],
        *,
        heads: str | None = None,
        predicates: str | None = None,
        labels: bool = False,
    ) -> list[list[Example]]:
        """Return each record's examples: one, or several if it is too long for the encoder."""
        for name, source, key in ("heads", heads, "heads"), ("predicates", predicates, "frames"):
            if source not in (None, "given", "predicted"):
                raise InputError(f"{name} must be 'given' or 'predicted', got {source!r}")
            if source == "given":
                _require(records, key, f"{name}='given'")
        subwords = self._subwords({word for record in records for word in record["words"]})
        encoded = []
        for record in records:
            pieces = [subwords[word] for word in record["words"]]
            frames = sorted(record.get("frames") or [], key=lambda frame: frame["predicate"])
            known = _known_predicates(record, predicates)
            examples = []
            for window in cut_windows([len(word) for word in pieces], self._room):
                example = self._example(pieces, window)
                example["predicates"] = _owned(known, window, 0)
                example["heads"] = _window_heads(record, window, heads != "predicted")
                example["constituents"] = [
                    [start - window.start, end - window.start]
                    for start, end in record.get("constituents") or []
                    if window.start <= start and end <= window.end
                ]
                if labels:
                    example |= self._labels(record, frames, window)
                examples.append(example)
            encoded.append(examples)
        return encoded

    def collate(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """Pad examples into one batch of tensors."""
        ids = [example["input_ids"] for example in examples]
        batch = {
            "input_ids": _pad(ids, self.tokenizer.pad_token_id or 0),
            "attention_mask": _pad([[1] * len(row) for row in ids], 0),
        }
        for name, padding in _PADDING.items():
            if name in examples[0]:
                batch[name] = _pad([example[name] for example in examples], padding)
        phrases = [example["constituents"] for example in examples]
        bounds = _pad([[bound for phrase in row for bound in phrase] for row in phrases], 0)
        batch["constituents"] = bounds.reshape(len(examples), bounds.shape[1] // 2, 2)
        if "labels" in examples[0]:
            frames = max(1, *(len(example["labels"]) for example in examples))
            labels = np.full((len(examples), frames, batch["heads"].shape[1]), UNKNOWN)
            for row, example in zip(labels, examples, strict=True):
                if tags := example["labels"]:
                    row[: len(tags), : len(tags[0])] = tags
            batch["labels"] = labels
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def pair_settings(self) -> dict[str, Any]:
        """Return the `SgsrlConfig` settings that extend a sentence's input to a pair."""
        pair = self.tokenizer("a", "a")
        ids, parts = pair["input_ids"], pair.sequence_ids()
        second = parts.index(1)
        sentence = len(self.tokenizer("a")["input_ids"])
        return {
            "pair_infix": ids[sentence:second],
            "pair_suffix": ids[second + parts.count(1) :],
            "pair_token_type": pair["token_type_ids"][second] if "token_type_ids" in pair else 0,
        }

    @cached_property
    def _special_tokens(self) -> tuple[list[int], list[int]]:
        single = self.tokenizer("a")
        ids, parts = single["input_ids"], single.sequence_ids()
        return ids[: parts.index(0)], ids[parts.index(0) + parts.count(0) :]

    @cached_property
    def _word_limit(self) -> int:
        return max(1, min(_MAX_WORD_SUBWORDS, self.max_subwords // 8))

    @cached_property
    def _room(self) -> int:
        """The subwords that a sentence may have, once the special tokens and predicate are in."""
        special: int = self.tokenizer.num_special_tokens_to_add(pair=True)
        return self.max_subwords - special - self._word_limit

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        return {tag: index for index, tag in enumerate(bio_tags(self.roles))}

    @cached_property
    def _sense_ids(self) -> dict[str, int]:
        return {sense: index for index, sense in enumerate(self.senses)}

    @cached_property
    def _sense_lexicon(self) -> SenseLexicon:
        return SenseLexicon(self.senses, self.lexicon)

    def _subwords(self, vocabulary: set[str]) -> dict[str, list[int]]:
        """Tokenize each distinct word once. The space makes it a word's start in any tokenizer."""
        words = list(vocabulary)
        if not words:
            return {}
        tokenized = self.tokenizer(
            [f" {spelling(word)}" for word in words],
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            verbose=False,
        )["input_ids"]
        unknown = [self.tokenizer.unk_token_id or 0]
        return {
            word: ids[: self._word_limit] or unknown
            for word, ids in zip(words, tokenized, strict=True)
        }

    def _example(self, pieces: list[list[int]], window: Window) -> Example:
        prefix, suffix = self._special_tokens
        ids = list(prefix)
        bounds = [len(ids)]
        for word in pieces[window.start : window.end]:
            ids += word
            bounds.append(len(ids))
        return {
            "window": list(window),
            "input_ids": ids + suffix,
            "word_starts": bounds[:-1],
            "word_ends": bounds[1:],
        }

    def _labels(self, record: Record, frames: list[Frame], window: Window) -> Example:
        length = window.end - window.start
        is_complete = record.get("frames") is not None and not record.get("partial")
        predicates = [UNKNOWN] * length
        if is_complete:
            owned = range(window.own_start - window.start, window.own_end - window.start)
            predicates[owned.start : owned.stop] = [0] * len(owned)
        senses = [UNKNOWN] * length
        tags = []
        for frame in frames:
            if window.own_start <= frame["predicate"] < window.own_end:
                predicates[frame["predicate"] - window.start] = 1
                sense = self._sense_ids.get(frame.get("sense", ""), UNKNOWN)
                senses[frame["predicate"] - window.start] = sense
                tags.append(self._tags(frame, window))
        return {
            "labels": tags,
            "head_labels": _window_heads(record, window, True),
            "predicate_labels": predicates,
            "sense_labels": senses,
        }

    def _tags(self, frame: Frame, window: Window) -> list[int]:
        length = window.end - window.start
        if frame.get("spans") is None:
            return [UNKNOWN] * length
        visible = [
            {
                "role": span["role"],
                "start": max(span["start"] - window.start, 0),
                "end": min(span["end"] - window.start, length),
            }
            for span in frame["spans"]
            if span["start"] < window.end and span["end"] > window.start
        ]
        return [self._tag_ids.get(tag, 0) for tag in spans_to_tags(visible, length)]

    def _read(self, outputs: Any, items: Sequence[tuple[Record, Example]]) -> list[_Labelled]:
        if outputs.tags is None:
            raise InputError("a model in training mode decodes nothing: call model.eval() first")
        if len(outputs.heads) != len(items):
            raise InputError("these outputs come from other records")
        labelled = []
        for (_, example), heads in zip(items, outputs.heads.tolist(), strict=True):
            was_parsed = example["heads"][0] == UNKNOWN and heads[0] != UNKNOWN
            window = Window(*example["window"])
            labelled.append(
                _Labelled(window, [], heads[: window.end - window.start] if was_parsed else None)
            )
        tags, frame_scores = outputs.tags.tolist(), outputs.predicate_scores.tolist()
        span_scores = outputs.span_scores.cpu().numpy()
        sense_logits = outputs.sense_logits.detach().cpu().numpy()
        raw_tags = None if outputs.raw_tags is None else outputs.raw_tags.tolist()
        names = list(self._tag_ids)
        for row, (item, position) in enumerate(outputs.predicates.tolist()):
            words, (start, end, _, _) = items[item][0]["words"], labelled[item].window
            frame: Frame = {"predicate": start + position}
            if self.senses:
                frame["sense"] = self._sense(words[start + position], sense_logits[row])
            frame["score"] = round(frame_scores[row], 4)
            frame["spans"] = [
                {
                    "role": self.roles[role],
                    "start": start + first,
                    "end": start + last,
                    "text": " ".join(words[start + first : start + last]),
                    "score": round(span_scores.item(row, last - 1), 4),
                }
                for role, first, last in path_spans(tags[row], len(self.roles))
            ]
            if end - start < len(words):
                frame["window"] = [start, end]
            if raw_tags is not None:
                seen = [names[tag] for tag in raw_tags[row][: end - start]]
                frame["raw_tags"] = ["O"] * start + seen + ["O"] * (len(words) - end)
            labelled[item].frames.append(frame)
        return labelled

    def _sense(self, word: str, logits: Any) -> str:
        word = spelling(word)
        if candidates := self._sense_lexicon.candidates(word):
            return self.senses[max(candidates, key=logits.item)]
        return self._sense_lexicon.invent(word)


def _checked(records: Sequence[Record]) -> list[Record]:
    return [check_record(record) for record in records]


def _has_labels(record: Record) -> bool:
    frames = record.get("frames")
    return frames == [] or any(frame.get("spans") is not None for frame in frames or [])


def _require(records: Sequence[Record], key: str, purpose: str) -> None:
    for record in records:
        if record.get(key) is None:
            name = record.get("id") or " ".join(record["words"][:8])
            raise InputError(f"{purpose} needs '{key}' in every record, and {name!r} has none")


def _known_predicates(record: Record, source: str | None) -> list[int]:
    frames = None if source == "predicted" else record.get("frames")
    is_open = frames is None or (source is None and record.get("partial"))
    known = [UNKNOWN if is_open else 0] * len(record["words"])
    for frame in frames or []:
        known[frame["predicate"]] = 1
    return known


def _owned(values: list[int], window: Window, filler: int) -> list[int]:
    return (
        [filler] * (window.own_start - window.start)
        + values[window.own_start : window.own_end]
        + [filler] * (window.end - window.own_end)
    )


def _window_heads(record: Record, window: Window, wanted: bool) -> list[int]:
    if not wanted or record.get("heads") is None:
        return [UNKNOWN] * (window.end - window.start)
    return [
        head - window.start if window.start < head <= window.end else OUTSIDE if head else 0
        for head in record["heads"][window.start : window.end]
    ]


def _pad(rows: Sequence[Sequence[int]], padding: int) -> Any:
    array = np.full((len(rows), max(map(len, rows))), padding, dtype=np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def _with_records(
    records: Sequence[Record], encoded: list[list[Example]]
) -> list[tuple[Record, Example]]:
    return [
        (record, example)
        for record, examples in zip(records, encoded, strict=True)
        for example in examples
    ]


def _batches(sizes: list[int], budget: int) -> Iterator[list[int]]:
    """Group indices, longest first, so that no padded batch is larger than the budget."""
    order = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    start = 0
    while start < len(order):
        end = start + max(budget // sizes[order[start]], 1)
        yield order[start:end]
        start = end


def _assemble(
    records: Sequence[Record],
    encoded: list[list[Example]],
    labelled: list[_Labelled],
    predicates: str | None,
) -> list[Record]:
    remaining = iter(labelled)
    results = []
    for record, examples in zip(records, encoded, strict=True):
        parts = [next(remaining) for _ in examples]
        result = dict(record)
        # What an earlier prediction supplied, and we took as given, is still not gold.
        earlier = record.get("predicted")
        predicted = {*earlier} & {"heads", "predicates"} if isinstance(earlier, list) else set()
        if trees := [part.heads for part in parts if part.heads is not None]:
            result["heads"] = join_heads([part.window for part in parts], trees)
            predicted.add("heads")
        if any(UNKNOWN in example["predicates"] for example in examples):
            result.pop("partial", None)
            predicted.add("predicates")
        listed = [] if predicates == "predicted" else record.get("frames") or []
        given = {frame["predicate"]: frame for frame in listed}
        result["frames"] = [
            _merge_frame(given.get(frame["predicate"], {}), frame)
            for part in parts
            for frame in part.frames
        ]
        result["predicted"] = sorted(predicted)
        results.append(result)
    return results


def _merge_frame(given: Frame, labelled: Frame) -> Frame:
    """Keep a given frame's own keys. Old labels go, but a bare predicate keeps its sense."""
    kept = {
        key: value
        for key, value in given.items()
        if key not in ("score", "spans", "window", "raw_tags") and value is not None
    }
    if given.get("spans") is not None:
        kept.pop("sense", None)
    return labelled | kept


SgsrlProcessor.register_for_auto_class()
