"""The labeller. The network only scores, and every decision is made here, in numpy."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, groupby, islice, tee
from typing import Any, NamedTuple, cast

from .core.arrays import Batch, Example, Floats
from .core.decoding.predicates import Choices
from .core.documents import Document, document_name, split_documents
from .core.entities.linking import VECTORS_KEY, carry_vectors, link_entities
from .core.errors import InputError
from .core.features.examples import ExampleMaker, given_frames
from .core.features.grouping import group_by_size
from .core.features.windows import Window
from .core.frames.assembly import add_head_words, join_windows
from .core.frames.frame_reader import FrameReader, Labelled, Passage, passages_of
from .core.language_codes import ENGLISH_CODE, language_of
from .core.languages.english.senses import is_auxiliary
from .core.languages.registry import get_language
from .core.options import Options, check_sentence
from .core.passes import Scorer, run_passes
from .core.schema import COLUMN_PREFIX, Frame, Record, without
from .core.settings import Settings
from .core.stages import DOCUMENT_STAGES, SENTENCE_STAGES, choose_steps
from .core.syntax import ParsedSentence
from .core.text.blocks import BLOCK_WORDS, label_in_blocks, map_documents
from .core.text.containers import map_inputs
from .core.text.language import Language
from .core.text.sentences import split_sentences
from .records_sgsrl import check_record
from .words_sgsrl import locate_spans

_MIN_BATCH_SUBWORDS = 64  # In a smaller batch, most of the time is overhead.

# Labels each example, which is one window of a sentence.
WindowLabeller = Callable[[list[Example], list[Passage], Options], list[Labelled]]


class Sentences(list[Record]):
    """The labelled records of one input, in order. A notebook draws them."""

    def _repr_html_(self) -> str | None:
        # A saved model's copy of this file has no drawing code, and may run without sgsrl.
        if find_spec("sgsrl") is None:
            return None
        return str(import_module("sgsrl.pages.drawing").draw_for_notebook(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle must open where this class cannot be imported, so it holds a plain list.
        return list, (list(self),)


class Attention(NamedTuple):
    start: int  # The position in the sentence of the first word that `weights` covers.
    weights: Floats  # (words, words): row i is what word `start + i` attends to.


class Labeller:
    """Finds the predicates in text and labels their semantic roles.

    ```python
    srl = sgsrl.load(MODEL)
    srl("Ravi sold the van. Mia cheered.")  # a list of records, one per sentence
    srl(["one text", "another"])  # a list of such lists; a generator gives a generator
    srl({"words": ["Mia", "left"], "frames": [{"predicate": 1}]})  # a list of one record
    ```

    It may be shared between threads, and pickled.

    Options, for the labeller or for one call:
        heads, predicates: "given" or "predicted". By default, what a record lacks is predicted.
        auxiliaries: `False` leaves out found frames such as be.03 and have.01.
        entities: `False` leaves out `mentions`, and so the names that come from them.
        language: a code such as "en", for any input that names none. By default the model's.
        skip_stages: the names of stages to leave out, such as ["negation"].
        block_words: how many words are read ahead, across inputs, to be sorted into batches.
        Any field of `Decoding`, such as `min_span_score`. By default they are the model's own.
    """

    # A saved model's copy of this code has its own error class. Callers can catch it by this name.
    InputError = InputError
    reader_class = FrameReader

    def __init__(
        self,
        scorer: Scorer,
        examples: ExampleMaker,
        *,
        block_words: int = BLOCK_WORDS,
        **options: Any,
    ) -> None:
        self.scorer, self.examples, self.block_words = scorer, examples, block_words
        self.settings = scorer.settings
        self.options = Options.of_model(self.settings).updated(**options)
        self._reader = self.reader_class(self.settings, scorer.crf, examples.lexicon)

    def __getstate__(self) -> dict[str, Any]:
        # `datasets.map` caches by a hash of the pickle, so the pickle must not change with use.
        return {name: value for name, value in vars(self).items() if name != "_reader"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._reader = self.reader_class(self.settings, self.scorer.crf, self.examples.lexicon)

    def __call__(self, inputs: Any, *, block_words: int | None = None, **options: Any) -> Any:
        """Label a text or a record, or each one of a list or of any other iterable."""
        options.pop("batch_size", None)  # Batches are made by length, but pipelines take this.
        chosen = self.options.updated(**options)

        def stream(items: Iterable[Any]) -> Iterator[Sentences]:
            label = partial(self._label_sentences, options=chosen)
            size = block_words or self.block_words
            results = label_in_blocks(
                items, partial(self.sentences_of, options=chosen), label, size
            )
            return finish_inputs(results, self.scorer, self.examples, chosen, size)

        return map_inputs(inputs, stream)

    def text_rules(self, options: Options | None = None) -> Language:
        """Return the rules by which raw text is split."""
        return get_language((options or self.options).language_for(self.settings), self.settings)

    def sentences_of(self, item: Any, options: Options | None = None) -> Iterable[Record]:
        """Return the sentences of one input, as records."""
        if isinstance(item, str):
            return split_sentences(item, self.text_rules(options))
        if isinstance(item, Mapping):
            return [check_record(dict(item))]
        if isinstance(item, Document):
            return item.sentences
        raise InputError(
            "an input must be a text or a record such as {'words': [...]}, "
            f"got {type(item).__name__}"
        )

    def label(self, records: Sequence[Record], **options: Any) -> list[Record]:
        """Return a labelled copy of each record, in order. They are all labelled as one block."""
        chosen = self.options.updated(**options)
        labelled = self._label_sentences(list(map(check_record, records)), chosen)
        return finish_records(labelled, self.scorer, self.examples, chosen)

    def label_block(self, records: Sequence[Record]) -> list[Record]:
        """Do the part of `label` that needs no other sentence. `finish_document` does the rest."""
        return self._label_sentences(records, self.options)

    def finish_document(self, records: Iterable[Record]) -> Iterator[Record]:
        """Run the document stages over one document's records, as `label_block` gave them."""
        return _run_document_stages(records, self.scorer, self.examples, self.options)

    def attention(self, record: Record, predicate: int) -> Attention | None:
        """Return the guided attention in the predicate's window, or None without guidance."""
        if self.settings.guidance == "none":
            return None
        # Predicted heads are left out, so that the model parses again and is guided as before.
        heads = None if "heads" in (record.get("predicted") or []) else record.get("heads")
        query = {"words": record["words"], "heads": heads, "frames": [{"predicate": predicate}]}
        language = language_of(record, self.options.language_for(self.settings))
        sentence = check_record({**query, "language": language})
        check_sentence(sentence, Options(), self.settings)
        (examples,) = self.examples.encode([sentence])
        example = next(example for example in examples if 1 in example["predicate_marks"])
        batch = self.examples.collate([example])
        _, weights = self._score(batch, output="attention")
        return Attention(Window(*example["window"]).start, weights[0])

    def _label_sentences(self, records: Sequence[Record], options: Options) -> list[Record]:
        return label_sentences(records, self.examples, self._reader, options, self._label_windows)

    def _label_windows(
        self, examples: list[Example], passages: list[Passage], options: Options
    ) -> list[Labelled]:
        """Sort the examples into batches by length, and share those among the workers."""
        sizes = [len(example["input_ids"]) for example in examples]
        workers, budget = self.scorer.workers, self.scorer.budget
        subwords = budget.subwords
        if workers > 1:  # A short text is cut into smaller batches, so that every worker has one.
            subwords = min(subwords, max(sum(sizes) // workers, _MIN_BATCH_SUBWORDS))
        batches = [rows.tolist() for rows in group_by_size(sizes, subwords, padding=budget.padding)]

        def label_batch(rows: list[int]) -> list[Labelled]:
            batch = self.examples.collate([examples[row] for row in rows])
            choices, emissions = self._score(
                batch, skipped=self._reader.bare_senses, entities=options.entities
            )
            batch_passages = [passages[row] for row in rows]
            return self._reader.read(batch_passages, batch, choices, emissions, options.decoding)

        with ThreadPoolExecutor(workers) as pool:
            results = (pool.map if min(workers, len(batches)) > 1 else map)(label_batch, batches)
            by_row = dict(zip(chain(*batches), chain(*results), strict=True))
        return [by_row[row] for row in range(len(examples))]

    def _score(self, batch: Batch, **wanted: Any) -> tuple[Choices, Floats]:
        with self.scorer.labelling():
            _, choices, scores = run_passes(self.scorer, batch, **wanted)
        return choices, self.scorer.to_numpy(scores)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Put off garbage collection until a block is labelled.

    A block makes so many dictionaries that Python would otherwise search the whole heap again and
    again, for cycles that records do not have.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def label_sentences(
    records: Sequence[Record],
    example_maker: ExampleMaker,
    reader: FrameReader,
    options: Options,
    label_windows: WindowLabeller,
) -> list[Record]:
    """Check and encode the records, label their windows, join those and run the sentence stages."""
    settings = reader.settings
    steps_for = cache(partial(choose_steps, SENTENCE_STAGES, settings, options.skip_stages))
    steps_for(settings.language)  # This refuses an unknown stage before any work is done.
    records = [_with_language(record, options, settings) for record in records]
    for record in records:
        check_sentence(record, options, settings)
    if not settings.finds_predicates:  # Then even a partial record gets no further frames.
        options = options.updated(predicates="given")
    encoded = example_maker.encode(records, options)
    windows = iter(label_windows(list(chain(*encoded)), passages_of(records, encoded), options))

    results = []
    for record, examples in zip(records, encoded, strict=True):
        given = given_frames(record, options.predicates)
        labelled = list(islice(windows, len(examples)))
        result = join_windows(record, given, examples, labelled)
        result.pop("argument_kind", None)  # It was the kind of the input's labels.
        if settings.argument_kind == "heads":
            result["argument_kind"] = "heads"
        if options.entities and labelled[0].word_vectors is not None:
            carry_vectors(result, [part.window.middle_of(part.word_vectors) for part in labelled])
        if settings.has_ud_heads and result.get("heads"):
            add_head_words(result)
        sentence = ParsedSentence(result if settings.has_ud_heads else result | {"heads": []})
        for step in steps_for(language_of(record)):
            step(sentence, reader.lexicon)
        if not options.auxiliaries:
            _drop_auxiliaries(result, given)
        results.append(locate_spans(result))
    return results


def finish_inputs(
    results: Iterable[list[Record]],
    scorer: Scorer,
    examples: ExampleMaker,
    options: Options,
    block_words: int = BLOCK_WORDS,
) -> Iterator[Sentences]:
    """Run the document stages over each input's records, and yield those again, input by input.

    An input is a document, except that consecutive records of one document are taken together.
    """

    def finish(document: Iterable[list[Record]]) -> Iterator[Sentences]:
        inputs, copies = tee(document)
        finished = _run_document_stages(chain.from_iterable(copies), scorer, examples, options)
        return (Sentences(islice(finished, len(records))) for records in inputs)

    return map_documents(
        finish,
        split_documents(results, lambda records: records and document_name(records[0])),
        lambda records: sum(len(record["words"]) for record in records),
        workers=document_workers(scorer, options),
        block_words=block_words,
    )


def document_workers(scorer: Scorer, options: Options) -> int:
    """Of the document stages, only the linker's network lets other threads run beside it."""
    return scorer.workers if options.entities and scorer.settings.linker_width else 1


def finish_records(
    records: list[Record], scorer: Scorer, examples: ExampleMaker, options: Options
) -> list[Record]:
    """Run the document stages over a list of records, which may hold several documents."""
    return list(chain(*finish_inputs(([record] for record in records), scorer, examples, options)))


def _run_document_stages(
    records: Iterable[Record], scorer: Scorer, examples: ExampleMaker, options: Options
) -> Iterator[Record]:
    """Yield the records again. Sentences that change language are read as separate stretches."""
    settings, may_link = scorer.settings, options.entities and scorer.settings.linker_width
    for language, group in groupby(records, language_of):
        stretch: Iterable[Record] = group
        if may_link and language == settings.language:
            # Entities are numbered once for a document, so only one stretch can have them.
            stretch, may_link = link_entities(stretch, scorer, examples.subwords), False
        elif settings.linker_width:
            stretch = (without(record, VECTORS_KEY) for record in stretch)
        for step in choose_steps(DOCUMENT_STAGES, settings, options.skip_stages, language):
            stretch = step(stretch, examples.lexicon)
        yield from stretch


def _with_language(record: Record, options: Options, settings: Settings) -> Record:
    """Make the record name its language, unless it and the model are both English."""
    language = options.language_for(settings)
    if language_of(record, "") or language == settings.language == ENGLISH_CODE:
        return record
    # A value that is no code, such as `Portuguese`, is kept as one of the input's cells.
    cell = {f"{COLUMN_PREFIX}language": record["language"]} if record.get("language") else {}
    return cast(Record, {**record, "language": language, **cell})


def _drop_auxiliaries(record: Record, given: Sequence[Frame]) -> None:
    """Leave out the auxiliaries that the model found. One that the caller gave stays."""
    kept = {frame["predicate"] for frame in given}
    frames = [
        frame for frame in record["frames"] if frame["predicate"] in kept or not is_auxiliary(frame)
    ]
    if len(frames) < len(record["frames"]):
        # Otherwise, training on this record would teach that those words are not predicates.
        record.update({"frames": frames, "partial": True})
