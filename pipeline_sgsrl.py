"""Text or records in, labelled records out, a block at a time: the transformers pipeline."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar, cast

from transformers import Pipeline

from .decoding_sgsrl import Decoding
from .processing_sgsrl import SgsrlProcessor
from .records_sgsrl import InputError, Record, check_record
from .text_sgsrl import locate_spans, split_sentences

# Enough for sorting by length to remove most padding, and little enough to hold in memory.
BLOCK_WORDS = 8192

# PropBank's rolesets that never take arguments, "going to", "have to" and "used to" among them.
AUXILIARY_SENSES = frozenset({"be.03", "do.01", "get.24", "go.04", "have.01", "have.02", "use.03"})

Item = TypeVar("Item")
_DECODING_OPTIONS = frozenset(option.name for option in fields(Decoding))
_OPTIONS = _DECODING_OPTIONS | {"heads", "predicates", "auxiliaries", "block_words"}


def make_blocks(sized_items: Iterable[tuple[Item, int]], size: int) -> Iterator[list[Item]]:
    """Group items in order, closing a block as soon as their sizes add up to `size`."""
    block, filled = [], 0
    for item, item_size in sized_items:
        block.append(item)
        filled += item_size
        if filled >= size:
            yield block
            block, filled = [], 0
    if block:
        yield block


@dataclass(frozen=True)
class LabellingOptions:
    """What to predict. `None` uses what a record gives, and predicts what it lacks."""

    heads: Literal["given", "predicted"] | None = None
    predicates: Literal["given", "predicted"] | None = None
    auxiliaries: bool = True
    decoding: Decoding = field(default_factory=Decoding)

    def __post_init__(self) -> None:
        for name, value in ("heads", self.heads), ("predicates", self.predicates):
            if value not in (None, "given", "predicted"):
                raise InputError(f"{name} must be 'given' or 'predicted', got {value!r}")


def label_block(
    model: Any, processor: SgsrlProcessor, records: Sequence[Record], options: LabellingOptions
) -> list[Record]:
    """Return labelled copies of the records, with character offsets where they came from text."""
    if not records:
        return []
    labelled = processor.label(
        model,
        records,
        heads=options.heads,
        predicates=options.predicates,
        decoding=options.decoding,
    )
    for record, result in zip(records, labelled, strict=True):
        if not options.auxiliaries:
            given = [] if options.predicates == "predicted" else record.get("frames") or []
            _drop_auxiliaries(result, keep={frame["predicate"] for frame in given})
        locate_spans(result)
    return labelled


def _drop_auxiliaries(record: Record, keep: set[int]) -> None:
    frames = [
        frame
        for frame in record["frames"]
        if frame["predicate"] in keep or frame.get("sense") not in AUXILIARY_SENSES
    ]
    if len(frames) < len(record["frames"]):
        # Training on this record must not learn that the words left out are no predicates.
        record.update(frames=frames, partial=True)


class SgsrlPipeline(Pipeline):
    """Find the predicates in English text and label their semantic roles.

    ```python
    srl = pipeline("token-classification", model=MODEL, trust_remote_code=True)
    srl("Ravi sold the van. Mia cheered.")  # a list of records, one per sentence
    srl(["one text", "another"])  # a list of such lists; a generator gives a generator
    srl({"words": ["Mia", "left"], "frames": [{"predicate": 1}]})  # a list of one record
    ```

    Options, for the pipeline or for one call:
        heads, predicates: "given" or "predicted". By default, as given and else predicted.
        auxiliaries: `False` leaves out found frames such as be.03 and have.01.
        block_words: how many words are read ahead, across inputs, to be sorted into batches.
        Any field of `Decoding`, such as `unique_core_roles` or `parse_penalty`.
    """

    _load_processor = True  # type: ignore[assignment]
    _load_tokenizer = False  # type: ignore[assignment]
    _load_image_processor = False  # type: ignore[assignment]
    _load_video_processor = False  # type: ignore[assignment]
    _load_feature_extractor = False  # type: ignore[assignment]

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        """Label a text or a record, or each one of a list or of any other iterable."""
        # Batches are made by length and size, so the base class's two settings do not apply.
        options.pop("batch_size", None)
        options.pop("num_workers", None)
        options = {**self._forward_params, **self._sanitize_parameters(**options)[1]}
        block_words = options.pop("block_words", BLOCK_WORDS)
        decoding = Decoding(**{name: options.pop(name) for name in _DECODING_OPTIONS & {*options}})
        labelling = LabellingOptions(decoding=decoding, **options)

        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable):
            return next(self._stream([inputs], labelling, block_words))
        results = self._stream(inputs, labelling, block_words)
        return list(results) if isinstance(inputs, list | tuple) else results

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        """Save the model, the processor and their code. The base class omits the processor."""
        self.model.save_pretrained(save_directory, **kwargs)
        cast(SgsrlProcessor, self.processor).save_pretrained(save_directory)

    def _sanitize_parameters(
        self, **options: Any
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options.pop("local_files_only", None)  # `pipeline()` reads this, and passes it on too.
        if unknown := sorted(options.keys() - _OPTIONS):
            raise TypeError(f"unknown option {unknown[0]!r}; there are {sorted(_OPTIONS)}")
        return {}, options, {}

    def preprocess(self, input_: Any, **_: Any) -> Any:
        """Return the sentences of one input, as records."""
        if isinstance(input_, str):
            return split_sentences(input_)
        if isinstance(input_, Mapping):
            return [check_record(dict(input_))]
        raise InputError(
            f"an input must be a text or a record such as {{'words': [...]}}, "
            f"got {type(input_).__name__}"
        )

    def _forward(self, input_tensors: Any, **parameters: Any) -> Any:
        processor = cast(SgsrlProcessor, self.processor)
        with self.device_placement():
            return label_block(self.model, processor, input_tensors, parameters["options"])

    def postprocess(self, model_outputs: Any, **_: Any) -> Any:
        """Return the records as they are: the processor has decoded them."""
        return model_outputs

    def _stream(
        self, inputs: Iterable[Any], options: LabellingOptions, block_words: int
    ) -> Iterator[list[Record]]:
        result: list[Record] = []
        for block in make_blocks(self._read(inputs), block_words):
            records = [record for record in block if record is not None]
            labelled = iter(self._forward(records, options=options))
            for record in block:
                if record is None:
                    yield result
                    result = []
                else:
                    result.append(next(labelled))

    def _read(self, inputs: Iterable[Any]) -> Iterator[tuple[Record | None, int]]:
        """Yield each sentence with its size, and `None` at the end of each input."""
        for index, item in enumerate(inputs):
            try:
                for record in self.preprocess(item):
                    yield record, len(record["words"])
            except InputError as error:
                raise InputError(f"input {index}: {error}") from None
            yield None, 1  # It has a size, so that a stream of empty texts still flows.
