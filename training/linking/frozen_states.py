"""Computes the states of the frozen encoder that the linker reads, once for each section."""

from collections.abc import Iterator, Sequence
from typing import cast

import torch
from torch import Tensor

from ...core.arrays import Integers
from ...core.entities.word_features import Section, encoder_inputs
from ...core.features.examples import ExampleMaker
from ...core.features.grouping import group_by_size
from ...core.features.windows import Window
from ...core.network.encoder import run_lower
from ...core.network.linker import PassageReader, SentenceReader
from ...core.runtime.torch_scorer import TorchScorer, on_device

_CPU_SUBWORDS, _CPU_PADDING = 2048, 100


class FrozenStates:
    """Keeps them in memory, in half precision: 3 kB a word for `english`."""

    def __init__(self, scorer: TorchScorer, examples: ExampleMaker) -> None:
        self.scorer, self.model, self.examples = scorer, scorer.model, examples
        self._known: dict[Section, list[Tensor]] = {}

    def of(self, sections: list[Section]) -> list[Tensor]:
        """Return a tensor for each passage, with a row for each of its words or subwords."""
        if new := [section for section in sections if section not in self._known]:
            read = (
                self._read_passages if self.model.config.linker_adapters else self._read_sentences
            )
            is_mixed = self.scorer.dtype != torch.float32
            with (
                torch.no_grad(),
                torch.autocast(self.model.device.type, self.scorer.dtype, is_mixed),
            ):
                states = (part.to("cpu", torch.bfloat16, copy=True) for part in read(new))
                self._known |= {
                    section: [next(states) for _ in section.passages] for section in new
                }
        return [part for section in sections for part in self._known[section]]

    def groups(self, sizes: Sequence[int]) -> Iterator[Integers]:
        """Group rows to run together. Padding is costly on a CPU, and each call is on a GPU."""
        if self.model.device.type == "cpu":
            return group_by_size(sizes, _CPU_SUBWORDS, padding=_CPU_PADDING)
        return group_by_size(sizes, self.scorer.budget.subwords)

    def _read_passages(self, sections: list[Section]) -> list[Tensor]:
        reader = cast(PassageReader, self.model.linker.reader)
        passages = [(section, words) for section in sections for words in section.passages]
        sizes = [len(section.encode(words)[0]) for section, words in passages]
        states: dict[int, Tensor] = {}
        for rows in self.groups(sizes):
            arrays = encoder_inputs(
                [passages[row] for row in rows], self.examples.subwords.padding_id
            )
            inputs = on_device(arrays, self.model.device)
            lower = reader.frozen_states(
                self.model.encoder, inputs["input_ids"], inputs["attention_mask"]
            )
            states |= {row: part[: sizes[row]] for row, part in zip(rows, lower, strict=True)}
        return [states[row] for row in sorted(states)]

    def _read_sentences(self, sections: list[Section]) -> list[Tensor]:
        sentences = [sentence.words for section in sections for sentence in section.sentences]
        encoded = self.examples.encode([{"words": words, "frames": []} for words in sentences])
        windows = [example for examples in encoded for example in examples]
        sizes = [len(example["input_ids"]) for example in windows]
        states = {}
        for rows in self.groups(sizes):
            inputs = on_device(
                self.examples.collate([windows[row] for row in rows]), self.model.device
            )
            layers = run_lower(
                self.model.encoder,
                inputs["input_ids"],
                inputs["attention_mask"],
                self.model.config.shared_layers,
            )
            words = SentenceReader.frozen_states(layers, inputs["word_starts"])
            for row, part in zip(rows, words, strict=True):
                states[row] = Window(*windows[row]["window"]).middle_of(part)
        lengths = [len(words) for section in sections for words in section.passages]
        return list(torch.cat([states[row] for row in sorted(states)]).split(lengths))
