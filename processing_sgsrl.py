"""The transformers processor, which turns records into tensors and outputs into records."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import BatchEncoding, ProcessorMixin

from .core.arrays import Example
from .core.errors import InputError
from .core.features.examples import ExampleMaker
from .core.features.lexicon import Lexicon
from .core.features.subwords import Subwords
from .core.frames.frame_reader import FrameReader, Labelled, Passage
from .core.options import Options, Source, check_sentence
from .core.schema import Record
from .core.storage.remote_code import MODEL_CODE, SavesCodeItself, write_code
from .core.storage.saving import saving
from .core.storage.upgrades import upgrade_processor
from .core.storage.uploading import Publishable
from .labeller_sgsrl import finish_records, label_sentences
from .records_sgsrl import check_record


class SgsrlProcessor(SavesCodeItself, Publishable, ProcessorMixin):
    """The tokenizer, the roles and the lexicon of one model. `lexicon` is a saved `Lexicon`."""

    tokenizer: Any

    def __init__(
        self,
        tokenizer: Any,
        roles: list[str] | None = None,
        lexicon: dict[str, Any] | None = None,
        max_subwords: int = 512,
        relations: list[str] | None = None,
        drops_word_marks: bool = False,
    ) -> None:
        super().__init__(tokenizer)  # type: ignore[no-untyped-call]
        self.roles = list(roles or [])
        self.relations = list(relations or [])
        self.lexicon = lexicon
        self.max_subwords = max_subwords
        self.drops_word_marks = drops_word_marks

    @classmethod
    def get_processor_dict(cls, *args: Any, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        saved, kwargs = super().get_processor_dict(*args, **kwargs)
        return upgrade_processor(saved), kwargs

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "auto_map": {"AutoProcessor": "processing_sgsrl.SgsrlProcessor"}
        }

    def __getstate__(self) -> dict[str, Any]:
        # `datasets.map` caches by a hash of the pickle, so the pickle must not change with use.
        return {name: value for name, value in vars(self).items() if name != "examples"}

    @cached_property
    def examples(self) -> ExampleMaker:
        subwords = Subwords(
            self.tokenizer.backend_tokenizer.to_str(),
            unknown=self.tokenizer.unk_token,
            padding=self.tokenizer.pad_token,
            max_subwords=self.max_subwords,
            drops_word_marks=self.drops_word_marks,
        )
        return ExampleMaker(
            subwords, self.roles, Lexicon(self.lexicon), {"relations": self.relations}
        )

    def __call__(
        self, records: Record | Sequence[Record], *, heads: Source = None, predicates: Source = None
    ) -> BatchEncoding:
        """Make one batch of the records, with labels if any of them is labelled.

        `heads` and `predicates` are "given", "predicted", or None to predict what is missing.
        """
        if not (records := _checked_records(records)):
            raise InputError("a batch needs at least one record")
        with_labels = predicates != "predicted" and any(map(_has_labels, records))
        options = Options(heads=heads, predicates=predicates)
        for record in records:
            check_sentence(record, options, None)
        encoded = self.examples.encode(records, options, labels=with_labels)
        return BatchEncoding(self.collate([example for group in encoded for example in group]))

    def collate(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """Pad examples into one batch of tensors."""
        batch = self.examples.collate(examples)
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def decode(self, outputs: Any, records: Record | Sequence[Record], **options: Any) -> Any:
        """Return the records, labelled with the model's outputs for `self(records)`.

        Pass the same `heads` and `predicates` as in that call. Any pipeline option is allowed.
        """
        if (decisions := outputs.decisions) is None:
            raise InputError("a model in training mode decodes nothing: call model.eval() first")
        scorer = decisions.scorer
        reader = FrameReader(scorer.settings, scorer.crf, self.examples.lexicon)
        chosen_options = Options.of_model(scorer.settings).updated(**options)

        def read_outputs(_: object, passages: list[Passage], options: Options) -> list[Labelled]:
            lengths = [passage.window.end - passage.window.start for passage in passages]
            if lengths != list(decisions.choices.lengths):
                raise InputError("these outputs come from other records")
            emissions = outputs.emissions.detach().cpu().numpy()
            return reader.read(
                passages, decisions.batch, decisions.choices, emissions, options.decoding
            )

        labelled = label_sentences(
            _checked_records(records), self.examples, reader, chosen_options, read_outputs
        )
        return finish_records(labelled, scorer, self.examples, chosen_options)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:  # type: ignore[override]
        with self._then_push(save_directory, kwargs), saving(save_directory) as draft:
            super().save_pretrained(draft, **kwargs)
            write_code(draft, MODEL_CODE, self.tokenizer.name_or_path)

    def pair_settings(self) -> dict[str, Any]:
        """Return the `SgsrlConfig` settings that say how the tokenizer joins two sequences."""
        pair = self.tokenizer("a", "a")
        ids, sequence_ids = pair["input_ids"], pair.sequence_ids()
        second = sequence_ids.index(1)  # The position of the second sequence's first subword.
        first_length = len(self.tokenizer("a")["input_ids"])
        return {
            "pair_infix": ids[first_length:second],
            "pair_suffix": ids[second + sequence_ids.count(1) :],
            "pair_token_type": pair["token_type_ids"][second] if "token_type_ids" in pair else 0,
        }


def _checked_records(records: Record | Sequence[Record]) -> list[Record]:
    return list(map(check_record, [records] if isinstance(records, dict) else records))


def _has_labels(record: Record) -> bool:
    """Tell whether the record has spans, or says with an empty list that it has no frames."""
    frames = record.get("frames")
    return frames == [] or any(frame.get("spans") is not None for frame in frames or [])
