"""The one labeller: it makes every decision, in numpy, over a network that only scores."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from .assembly_sgsrl import assemble
from .choices_sgsrl import Choices, check_abilities, choose
from .examples_sgsrl import Batch, Example, ExampleMaker, require_key
from .frames_sgsrl import FrameReader, Labelled, Passage, passages_of
from .inputs_sgsrl import BLOCK_WORDS, label_inputs
from .records_sgsrl import InputError, Record, check_record
from .runs_sgsrl import SENTENCE_INPUTS, Budget, group_by_size, predicate_runs
from .settings_sgsrl import Options, Settings
from .viterbi_sgsrl import Floats
from .windows_sgsrl import Window

_LEAST_SHARE = 64  # Subwords. In a smaller batch, most of the time is overhead.


class Scorer(Protocol):
    """The two methods of `SgsrlModel`, in torch or in ONNX Runtime, on numpy arrays."""

    settings: Settings
    crf: dict[str, Any]
    budget: Budget
    workers: int  # So many batches are labelled at once, each in a thread of its own.

    def score_sentences(self, inputs: Batch) -> tuple[dict[str, Floats], dict[str, Any]]:
        """Return the scores that decisions read, and all outputs as `score_frames` takes them."""

    def score_frames(self, inputs: dict[str, Any], output: str) -> Floats:
        """Return "emissions" or "attention"."""


class Attention(NamedTuple):
    start: int  # The sentence's first word that `weights` covers.
    weights: Floats  # (words, words): row i is what word `start + i` attends to.


class Labeller:
    """Finds the predicates in English text and labels their semantic roles.

    ```python
    srl = sgsrl.load(MODEL)
    srl("Ravi sold the van. Mia cheered.")  # a list of records, one per sentence
    srl(["one text", "another"])  # a list of such lists; a generator gives a generator
    srl({"words": ["Mia", "left"], "frames": [{"predicate": 1}]})  # a list of one record
    ```

    It may be shared between threads, and pickled.

    Options, for the labeller or for one call:
        heads, predicates: "given" or "predicted". By default, as given and else predicted.
        auxiliaries: `False` leaves out found frames such as be.03 and have.01.
        block_words: how many words are read ahead, across inputs, to be sorted into batches.
        Any field of `Decoding`, such as `min_span_score`. By default they are the model's own.
    """

    # A model's own copy of this code has its own class, which this always names.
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
        self.options = Options(decoding=self.settings.decoding).updated(**options)
        self._reader = self.reader_class(self.settings, scorer.crf, examples.lexicon)

    def __getstate__(self) -> dict[str, Any]:
        # `datasets.map` caches by a hash of the pickle, so that must not change with use.
        return {name: value for name, value in vars(self).items() if name != "_reader"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._reader = self.reader_class(self.settings, self.scorer.crf, self.examples.lexicon)

    def __call__(self, inputs: Any, *, block_words: int | None = None, **options: Any) -> Any:
        """Label a text or a record, or each one of a list or of any other iterable."""
        options.pop("batch_size", None)  # Batches are made by length, but pipelines take this.
        chosen = self.options.updated(**options)
        size = block_words or self.block_words
        return label_inputs(inputs, lambda records: self._label(records, chosen), size)

    def label(self, records: Sequence[Record], **options: Any) -> list[Record]:
        """Return a labelled copy of each record, in order."""
        return self._label(list(map(check_record, records)), self.options.updated(**options))

    def attention(self, record: Record, predicate: int) -> Attention | None:
        """Return the guided attention in the predicate's window, or None without guidance."""
        if self.settings.guidance == "none":
            return None
        # Heads that the model parsed are left out, so that it is guided just as it was then.
        heads = None if "heads" in (record.get("predicted") or []) else record.get("heads")
        query = {"words": record["words"], "heads": heads, "frames": [{"predicate": predicate}]}
        (examples,) = self.examples.encode([check_record(query)])
        example = next(example for example in examples if 1 in example["predicate_marks"])
        batch = self.examples.collate([example])
        (run,) = predicate_runs(self.settings, batch, *self._choose(batch), self.scorer.budget)
        weights = self.scorer.score_frames(run.inputs, "attention")[0]
        return Attention(Window(*example["window"]).start, weights)

    def _label(self, records: Sequence[Record], options: Options) -> list[Record]:
        options = self._checked(records, options)
        encoded = self.examples.encode(records, options)
        examples = [example for group in encoded for example in group]
        passages = passages_of(records, encoded)
        sizes = [len(example["input_ids"]) for example in examples]
        workers, (budget, _, padding) = self.scorer.workers, self.scorer.budget
        # A short text is cut into smaller batches, so that every worker has one.
        budget = min(budget, max(sum(sizes) // workers, _LEAST_SHARE)) if workers > 1 else budget
        batches = [rows.tolist() for rows in group_by_size(sizes, budget, padding=padding)]

        def work(rows: list[int]) -> list[Labelled]:
            chosen = [examples[row] for row in rows], [passages[row] for row in rows]
            return self._label_batch(*chosen, options)

        with ThreadPoolExecutor(workers) as pool:
            parts = (pool.map if min(workers, len(batches)) > 1 else map)(work, batches)
            labelled = dict(zip(chain(*batches), chain(*parts), strict=True))
        in_order = (labelled[row] for row in range(len(examples)))
        return assemble(records, encoded, in_order, self._reader, options)

    def _checked(self, records: Sequence[Record], options: Options) -> Options:
        decoding = options.decoding
        if decoding.parse_penalty and decoding.parse_test != "heads":
            require_key(records, "constituents", f"the parse test {decoding.parse_test!r}")
        if options.heads == "predicted" and not self.settings.parses:
            raise InputError("this model cannot predict heads: it was not trained to parse")
        if options.predicates or self.settings.finds_predicates:
            return options
        # The frames of a partial record are all that such a model can label.
        has_frames = all(record.get("frames") is not None for record in records)
        return options.updated(predicates="given") if has_frames else options

    def _label_batch(
        self, examples: list[Example], passages: list[Passage], options: Options
    ) -> list[Labelled]:
        batch = self.examples.collate(examples)
        shared, choices = self._choose(batch)
        wanted = np.flatnonzero(~self._reader.is_bare(batch, choices))
        runs = predicate_runs(
            self.settings, batch, shared, choices, self.scorer.budget, wanted=wanted
        )
        shape = len(choices.positions), batch["heads"].shape[1], len(self._reader.tags)
        emissions = np.zeros(shape, dtype=np.float32)
        for run in runs:
            emissions[run.rows, : run.width] = self.scorer.score_frames(run.inputs, "emissions")
        return self._reader.read(passages, batch, choices, emissions, options.decoding)

    def _choose(self, batch: Batch) -> tuple[dict[str, Any], Choices]:
        check_abilities(self.settings, batch)
        scores, shared = self.scorer.score_sentences({key: batch[key] for key in SENTENCE_INPUTS})
        return shared, choose(self.settings, batch, scores)
