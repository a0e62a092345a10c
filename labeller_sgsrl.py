"""The one labeller: it makes every decision, in numpy, over a network that only scores."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from .core.arrays import Batch, Floats
from .core.decoding.predicates import Choices
from .core.errors import InputError
from .core.features.examples import ExampleMaker
from .core.features.grouping import group_by_size
from .core.features.windows import Window
from .core.frames.assembly import assemble
from .core.frames.drawing import CSS, draw_legend, draw_sentence
from .core.frames.frame_reader import FrameReader, Labelled, passages_of
from .core.options import Options, check_sentence
from .core.passes import Scorer, run_passes
from .core.schema import Record
from .core.text.sentences import split_sentences
from .core.text.streaming import BLOCK_WORDS, label_in_blocks, map_inputs
from .records_sgsrl import check_record
from .words_sgsrl import locate_spans, spaced_words

_LEAST_SHARE = 64  # Subwords. In a smaller batch, most of the time is overhead.


_MOST_DRAWN = 50


class Sentences(list[Record]):
    """The labelled records of one input, in order, which a notebook draws."""

    def _repr_html_(self) -> str:
        drawn = "".join(draw_sentence(own, spaced_words(own)) for own in self[:_MOST_DRAWN])
        if len(self) > _MOST_DRAWN:
            drawn += (
                f'<p class="sgsrl-note">The first {_MOST_DRAWN} of {len(self):,} sentences.</p>'
            )
        # Jupyter and Colab would otherwise set the text between two dollar signs as mathematics.
        classes = "tex2jax_ignore mathjax_ignore"
        return f'<style>{CSS}</style><div class="{classes}">{drawn}{draw_legend()}</div>'

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle must open where this class cannot be imported, as with a model's own code.
        return list, (list(self),)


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
        self.options = Options.of_model(self.settings).updated(**options)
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
        label, size = partial(self._label, options=chosen), block_words or self.block_words
        return map_inputs(
            inputs, lambda items: map(Sentences, label_in_blocks(items, sentences_of, label, size))
        )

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
        check_sentence(sentence := check_record(query), Options(), self.settings)
        (examples,) = self.examples.encode([sentence])
        example = next(example for example in examples if 1 in example["predicate_marks"])
        batch = self.examples.collate([example])
        _, weights = self._score(batch, output="attention")
        return Attention(Window(*example["window"]).start, weights[0])

    def _label(self, records: Sequence[Record], options: Options) -> list[Record]:
        for record in records:
            check_sentence(record, options, self.settings)
        if not self.settings.finds_predicates:  # Then a partial record's frames are all there is.
            options = options.updated(predicates="given")
        encoded = self.examples.encode(records, options)
        examples = [example for group in encoded for example in group]
        passages = passages_of(records, encoded)
        sizes = [len(example["input_ids"]) for example in examples]
        workers, (budget, _, padding, _) = self.scorer.workers, self.scorer.budget
        # A short text is cut into smaller batches, so that every worker has one.
        budget = min(budget, max(sum(sizes) // workers, _LEAST_SHARE)) if workers > 1 else budget
        batches = [rows.tolist() for rows in group_by_size(sizes, budget, padding=padding)]

        def work(rows: list[int]) -> list[Labelled]:
            batch = self.examples.collate([examples[row] for row in rows])
            choices, emissions = self._score(batch, skipped=self._reader.bare_senses)
            own = [passages[row] for row in rows]
            return self._reader.read(own, batch, choices, emissions, options.decoding)

        with ThreadPoolExecutor(workers) as pool:
            parts = (pool.map if min(workers, len(batches)) > 1 else map)(work, batches)
            labelled = dict(zip(chain(*batches), chain(*parts), strict=True))
        in_order = (labelled[row] for row in range(len(examples)))
        return list(map(locate_spans, assemble(records, encoded, in_order, self._reader, options)))

    def _score(self, batch: Batch, **wanted: Any) -> tuple[Choices, Floats]:
        with self.scorer.labelling():
            _, choices, scores = run_passes(self.scorer, batch, **wanted)
        return choices, self.scorer.to_numpy(scores)


def sentences_of(item: Any) -> Iterable[Record]:
    """Return the sentences of one input, as records."""
    if isinstance(item, str):
        return split_sentences(item)
    if isinstance(item, Mapping):
        return [check_record(dict(item))]
    raise InputError(
        f"an input must be a text or a record such as {{'words': [...]}}, got {type(item).__name__}"
    )
