"""The transformers processor: records to the model's tensors, and its outputs back to records."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import BatchEncoding, ProcessorMixin

from .assembly_sgsrl import assemble
from .examples_sgsrl import Example, ExampleMaker
from .frames_sgsrl import FrameReader, passages_of
from .layout_sgsrl import read_lexicon
from .pushing_sgsrl import Publishable
from .records_sgsrl import InputError, Record, check_record
from .repository_sgsrl import saving
from .settings_sgsrl import Options, Source
from .subwords_sgsrl import Subwords


class SgsrlProcessor(Publishable, ProcessorMixin):
    """The tokenizer, the roles and the lexicon of one model.

    `lexicon` is a saved `Lexicon` or, beside format 1's `senses`, each word's indices into those.
    """

    tokenizer: Any

    def __init__(
        self,
        tokenizer: Any,
        roles: list[str] | None = None,
        senses: list[str] | None = None,
        lexicon: dict[str, Any] | None = None,
        max_subwords: int = 512,
    ) -> None:
        super().__init__(tokenizer)  # type: ignore[no-untyped-call]
        self.roles = list(roles or [])
        self.senses = senses
        self.lexicon = lexicon
        self.max_subwords = max_subwords

    def __getstate__(self) -> dict[str, Any]:
        # `datasets.map` caches by a hash of the pickle, so that must not change with use.
        return {name: value for name, value in vars(self).items() if name != "examples"}

    @cached_property
    def examples(self) -> ExampleMaker:
        subwords = Subwords(
            self.tokenizer.backend_tokenizer.to_str(),
            unknown=self.tokenizer.unk_token,
            padding=self.tokenizer.pad_token,
            max_subwords=self.max_subwords,
        )
        return ExampleMaker(subwords, self.roles, read_lexicon(self.senses, self.lexicon))

    def __call__(
        self, records: Record | Sequence[Record], *, heads: Source = None, predicates: Source = None
    ) -> BatchEncoding:
        """Make one batch of the records, with labels if any of them is labelled.

        `heads` and `predicates` are "given", "predicted", or None to predict what is missing.
        """
        records = _listed(records)
        if not records:
            raise InputError("a batch needs at least one record")
        labels = predicates != "predicted" and any(map(_has_labels, records))
        options = Options(heads=heads, predicates=predicates)
        encoded = self.examples.encode(records, options, labels=labels)
        return BatchEncoding(self.collate([example for group in encoded for example in group]))

    def collate(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """Pad examples into one batch of tensors."""
        batch = self.examples.collate(examples)
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def decode(self, outputs: Any, records: Record | Sequence[Record], **options: Any) -> Any:
        """Return the records, labelled with the model's outputs for `self(records)`.

        Give the same `heads` and `predicates` as there, and any other option of the pipeline.
        """
        if (decisions := outputs.decisions) is None:
            raise InputError("a model in training mode decodes nothing: call model.eval() first")
        records = _listed(records)
        chosen = Options(decoding=decisions.settings.decoding).updated(**options)
        encoded = self.examples.encode(records, chosen)
        passages = passages_of(records, encoded)
        if [end - start for _, (start, end, _, _) in passages] != list(decisions.choices.lengths):
            raise InputError("these outputs come from other records")
        reader = FrameReader(decisions.settings, decisions.crf, self.examples.lexicon)
        scored = decisions.batch, decisions.choices, outputs.emissions.detach().cpu().numpy()
        labelled = reader.read(passages, *scored, chosen.decoding)
        return assemble(records, encoded, iter(labelled), reader, chosen)

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:  # type: ignore[override]
        with self._then_push(save_directory, kwargs), saving(save_directory) as draft:
            super().save_pretrained(draft, **kwargs)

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


def _listed(records: Record | Sequence[Record]) -> list[Record]:
    return list(map(check_record, [records] if isinstance(records, dict) else records))


def _has_labels(record: Record) -> bool:
    frames = record.get("frames")
    return frames == [] or any(frame.get("spans") is not None for frame in frames or [])


SgsrlProcessor.register_for_auto_class()
