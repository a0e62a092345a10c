"""The linker's loss: which words head mentions, of what type and form, and what they link to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...core.arrays import IMPOSSIBLE, UNKNOWN
from ...core.entities.linking import MENTION_PROBABILITY
from ...core.entities.pair_features import describe, link_inputs
from ...core.entities.word_features import Section, encoder_inputs, passage_inputs
from ...core.network.losses import total_loss
from ...core.runtime.torch_scorer import on_device
from .frozen_states import FrozenStates
from .labels import WordLabels, word_labels


class LinkerObjective:
    """A batch holds only the indices of its sections. It has the methods of `Objective`."""

    def __init__(self, sections: Sequence[Section], frozen: FrozenStates) -> None:
        self.sections, self.frozen = sections, frozen
        self.labels = list(map(word_labels, sections))
        self.linker, self.device = frozen.model.linker, frozen.model.device
        self.weights = {"types": 2.0, "forms": 0.3, "links": 1.0, "rough_links": 0.3}
        self.tally = torch.zeros(2, len(self.weights), device=self.device)

    def count(self, batch: dict[str, Tensor]) -> Tensor:
        entities = np.concatenate(
            [self.labels[index].entities for index in batch["sections"].tolist()]
        )
        return torch.tensor([len(entities), *[int((entities != UNKNOWN).sum())] * 3]).float()

    def loss(
        self,
        model: nn.Module,
        batch: dict[str, Tensor],
        totals: Tensor | None,
        *,
        logs: bool = True,
    ) -> Tensor:
        indices, counts = batch["sections"].tolist(), self.count(batch).to(self.device)
        sections = [self.sections[index] for index in indices]
        parts = zip(*(self.labels[index] for index in indices), strict=True)
        labels = WordLabels(*map(np.concatenate, parts))
        dtype = self.frozen.scorer.dtype
        with torch.autocast(self.device.type, dtype, enabled=dtype != torch.float32):
            scores = self._score_words(sections)
            sums = self._word_losses(scores, labels) | self._link_losses(sections, scores, labels)
        if logs:
            self.tally += torch.stack([torch.stack(list(sums.values())).detach(), counts])
        by_term = dict(zip(self.weights, counts if totals is None else totals, strict=True))
        return total_loss(sums, by_term, self.weights)

    def _score_words(self, sections: list[Section]) -> dict[str, Tensor]:
        """Return what `score_mentions` gives, with one row for each word of the sections."""
        passages = [(section, words) for section in sections for words in section.passages]
        frozen, sizes = self.frozen.of(sections), [len(words) for _, words in passages]
        by_row = {}
        for rows in self.frozen.groups(sizes):
            group = [passages[row] for row in rows]
            states = pad_sequence([frozen[row] for row in rows], batch_first=True)
            states = states.to(self.device, self.frozen.scorer.dtype)
            if self.frozen.model.config.linker_adapters:
                inputs = on_device(encoder_inputs(group, 0), self.device)
                vectors = self.linker.reader(
                    self.frozen.model.encoder,
                    states,
                    inputs["attention_mask"],
                    inputs["word_starts"],
                )
            else:
                vectors = self.linker.reader(states)
            scores = self.linker.score_mentions(
                vectors, **on_device(passage_inputs(group), self.device)
            )
            unbound = {key: tensor.unbind() for key, tensor in scores.items()}
            for place, row in enumerate(rows):
                by_row[row] = {key: parts[place][: sizes[row]] for key, parts in unbound.items()}
        return {key: torch.cat([by_row[row][key] for row in sorted(by_row)]) for key in scores}

    def _word_losses(self, scores: dict[str, Tensor], labels: WordLabels) -> dict[str, Tensor]:
        classes, forms = self._tensor(labels.classes), self._tensor(labels.forms)
        return {
            "types": _marginal_loss(scores["type_logits"], classes).sum(),
            "forms": functional.cross_entropy(scores["form_logits"], forms, reduction="sum"),
        }

    def _link_losses(
        self, sections: list[Section], scores: dict[str, Tensor], labels: WordLabels
    ) -> dict[str, Tensor]:
        """Link the labelled mentions together with those that the linker finds, as labelling will.

        A found mention that has no label is known to be wrong only if its type is labelled
        throughout. Otherwise it gets no loss, and only such a type's mentions are kept from it.
        """
        logits = scores["type_logits"].detach()
        is_found = (1 - logits.softmax(1)[:, 0] > MENTION_PROBABILITY).cpu().numpy()
        is_labelled = labels.entities != UNKNOWN
        kinds = np.where(
            is_labelled, labels.classes.argmax(1), 1 + logits[:, 1:].argmax(1).cpu().numpy()
        )
        is_complete = labels.is_complete[np.arange(len(kinds)), kinds]

        firsts = np.cumsum([0, *(len(section.words) for section in sections)])
        chosen = [np.flatnonzero(part) for part in np.split(is_found | is_labelled, firsts[1:-1])]
        inputs = link_inputs([
            [describe(section, head) for head in heads.tolist()]
            for section, heads in zip(sections, chosen, strict=True)
        ])  # fmt: skip
        words = np.zeros(inputs["mention_mask"].shape, dtype=np.int64)  # (sections, mentions)
        words[inputs["mention_mask"]] = np.flatnonzero(is_found | is_labelled)
        is_known, entities = (is_labelled | is_complete)[words], labels.entities[words]
        inputs["allowed"] &= is_known[:, None] | is_complete[words][..., None]
        is_right = (entities[..., None] == entities[:, None]) & is_labelled[words][..., None]
        inputs["mention_states"] = scores["word_states"][self._tensor(words)]
        links = self.linker.score_links(**on_device(inputs, self.device))

        right = self._tensor(is_right & inputs["allowed"])
        weights = self._tensor(labels.weights[words] * is_known * inputs["mention_mask"])
        ranked = _antecedent_loss(links["link_logits"], right.gather(2, links["antecedents"]))
        return {
            "links": (weights * ranked).sum(),
            "rough_links": (weights * _antecedent_loss(links["rough_logits"], right)).sum(),
        }

    def _tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def _marginal_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """Return minus the log of the probability that the right classes have together."""
    return logits.logsumexp(-1) - logits.masked_fill(~is_right, IMPOSSIBLE).logsumexp(-1)


def _antecedent_loss(logits: Tensor, is_right: Tensor) -> Tensor:
    """Having no antecedent scores 0, and is right where no candidate is (Lee et al., 2017)."""
    has_none = ~is_right.any(2, keepdim=True)
    return _marginal_loss(functional.pad(logits, (1, 0)), torch.cat([has_none, is_right], 2))
