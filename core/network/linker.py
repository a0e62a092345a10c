"""The linker's network: it finds the words that head mentions, and ranks their antecedents.

It follows word-level coreference resolution (Dobrovolskii, 2021): a rough bilinear score keeps a
few earlier mentions, and a feed-forward network ranks those.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import IMPOSSIBLE
from ..entities.pair_features import ANTECEDENTS, MATCHES, PAIR_FEATURES, SIGNED_GAPS
from ..entities.word_features import WORD_FEATURES
from ..schema import ENTITY_TYPES, MENTION_FORMS
from ..settings import NARROW_HEADS, Settings
from .encoder import layers_of, padding_bias, run_layers, run_lower
from .predicate_passes import distances, gather
from .senses import ZeroEmbedding, ZeroLinear
from .transformer import BIAS_SCALE, TransformerLayer

_SENTENCE_LAYERS = 4  # How many of the sentence pass's layers are read, evenly spaced.
_ADAPTER_WIDTH = 192
_MENTION_LAYERS = 2
_MAX_DISTANCE = 48  # Words that are further apart share one attention bias.
_SLOPES = (0.5, 0.15, 0.06, 0.03)  # What each attention head loses for each word of distance.
_PAIR_BIAS_SCALE = 32.0  # These few weights must reach several units early in training.
_DROPOUT = 0.1
# Embeddings start small beside the normalised word vectors, so they are scaled up.
_FEATURE_SCALE = 8.0


class SentenceReader(nn.Module):
    """Makes word vectors from the states that the sentence pass has computed anyway."""

    def __init__(self, hidden: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(_SENTENCE_LAYERS * hidden, width)

    @staticmethod
    def frozen_states(layer_states: Sequence[Tensor], word_starts: Tensor) -> Tensor:
        """Return (sentences, words, layers * hidden). Training does not change these."""
        last = len(layer_states) - 1
        depths = (step * last // (_SENTENCE_LAYERS - 1) for step in range(_SENTENCE_LAYERS))
        return torch.cat([_normalised(gather(layer_states[at], word_starts)) for at in depths], 2)

    def forward(self, states: Tensor) -> Tensor:
        return _normalised(self.project(functional.dropout(states, _DROPOUT, self.training)))


class PassageReader(nn.Module):
    """Makes word vectors by running the encoder again, over a passage of several sentences.

    The encoder stays frozen. Its upper layers each get a parallel adapter (He et al., 2022),
    which only this pass uses, so the frames do not change.
    """

    def __init__(self, hidden: int, width: int, depth: int, adapters: int) -> None:
        super().__init__()
        self.frozen_layers = depth - adapters
        self.adapters = nn.ModuleList(
            nn.Sequential(
                nn.Linear(hidden, _ADAPTER_WIDTH), nn.ReLU(), ZeroLinear(_ADAPTER_WIDTH, hidden)
            )
            for _ in range(adapters)
        )
        self.project = nn.Linear(2 * hidden, width)

    def frozen_states(self, encoder: Any, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Return (passages, subwords, hidden). Training does not change these."""
        return run_lower(encoder, input_ids, attention_mask, self.frozen_layers)[-1]

    def forward(
        self, encoder: Any, lower: Tensor, attention_mask: Tensor, word_starts: Tensor
    ) -> Tensor:
        states, bias = lower, padding_bias(attention_mask, lower.dtype)
        layers = layers_of(encoder)[self.frozen_layers :]
        for adapter, layer in zip(self.adapters, layers, strict=False):
            states = run_layers(encoder, [layer], states, bias)[-1] + adapter(states)
        words = torch.cat([_normalised(gather(part, word_starts)) for part in (lower, states)], 2)
        return _normalised(self.project(functional.dropout(words, _DROPOUT, self.training)))


class _Features(nn.Linear):
    """Adds up the embeddings of (..., features) ids. As one product, that trains much faster."""

    def forward(self, ids: Tensor) -> Tensor:
        is_present = torch.zeros((*ids.shape[:-1], self.in_features), device=ids.device)
        return super().forward(is_present.scatter(-1, ids.long(), _FEATURE_SCALE))


class _PairBiases(ZeroEmbedding):
    """Biases a pair's rough score and attention, by how its words match and by its distance."""

    def __init__(self) -> None:
        super().__init__(MATCHES + SIGNED_GAPS, 1 + NARROW_HEADS)

    def forward(self, ids: Tensor) -> Tensor:
        """Turn (sections, mentions, mentions) ids into (sections, 1 + heads, mentions, mentions)."""
        weight = self.weight.T * _PAIR_BIAS_SCALE
        table = (weight[:, :MATCHES, None] + weight[:, None, MATCHES:]).flatten(1)
        flat = ids.long().flatten()[None].expand(self.embedding_dim, -1)
        return table.gather(1, flat).view(self.embedding_dim, *ids.shape).transpose(0, 1)


class _DistanceBiases(ZeroEmbedding):
    """Lets words attend to near ones first (Press et al., 2022), and learns to correct that."""

    def __init__(self) -> None:
        super().__init__(2 * _MAX_DISTANCE + 1, NARROW_HEADS)

    def forward(self, words: Tensor) -> Tensor:
        """Return (heads, words, words)."""
        gaps = torch.arange(-_MAX_DISTANCE, _MAX_DISTANCE + 1, device=words.device).abs()
        slopes = torch.tensor(_SLOPES, device=words.device)[:, None]
        table = self.weight.T * BIAS_SCALE - slopes * gaps
        flat = distances(words, words, _MAX_DISTANCE).flatten()[None].expand(NARROW_HEADS, -1)
        return table.gather(1, flat).view(NARROW_HEADS, words.shape[0], words.shape[0])


class Linker(nn.Module):
    def __init__(self, hidden: int, depth: int, settings: Settings) -> None:
        super().__init__()
        width = settings.linker_width
        self.reader: SentenceReader | PassageReader = (
            PassageReader(hidden, width, depth, settings.linker_adapters)
            if settings.linker_adapters
            else SentenceReader(hidden, width)
        )
        self.word_features = _Features(WORD_FEATURES + len(settings.relations) + 1, width)
        self.neighbours = nn.Linear(2 * width, width)
        self.word_layers = _layers(settings.linker_layers, width, 3 * width)
        self.distance_bias = _DistanceBiases()
        self.word_norm = nn.LayerNorm(width)
        self.word_classifier = nn.Sequential(
            nn.Linear(width, width),
            nn.ReLU(),
            nn.Linear(width, 1 + len(ENTITY_TYPES) + len(MENTION_FORMS)),
        )

        self.mention_layers = _layers(_MENTION_LAYERS, width, 2 * width)
        self.pair_bias = _PairBiases()
        self.mention_norm = nn.LayerNorm(width)
        self.roles = nn.Linear(width, 5 * width)
        self.pair_features = _Features(PAIR_FEATURES, width)
        self.product = nn.Linear(width, width)
        self.ranker = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width // 2), nn.ReLU(), nn.Linear(width // 2, 1)
        )

    def score_mentions(
        self, word_vectors: Tensor, word_features: Tensor, parents: Tensor, word_mask: Tensor
    ) -> dict[str, Tensor]:
        """Read each passage's words in context. `passage_inputs` describes the arguments.

        Returns:
            word_states: (passages, words, width).
            type_logits: (passages, words, 1 + types). The first class is for no mention.
            form_logits: (passages, words, forms).
        """
        states = word_vectors + self.word_features(word_features)
        words = torch.arange(parents.shape[1], device=parents.device)
        arcs = (parents[..., None] == words).to(states.dtype)  # (passages, child, parent)
        children = arcs.mT @ states / (1 + arcs.sum(1)[..., None]).sqrt()
        states = states + self.neighbours(torch.cat([arcs @ states, children], 2))
        bias = self.distance_bias(words) + padding_bias(word_mask, states.dtype)
        for layer in self.word_layers:
            states = layer(states, bias)
        states = self.word_norm(states)
        logits = self.word_classifier(states).float()
        return {
            "word_states": states.float(),
            "type_logits": logits[..., : 1 + len(ENTITY_TYPES)],
            "form_logits": logits[..., 1 + len(ENTITY_TYPES) :],
        }

    def score_links(
        self,
        mention_states: Tensor,
        mention_mask: Tensor,
        allowed: Tensor,
        rough_features: Tensor,
        pair_features: Tensor,
    ) -> dict[str, Tensor]:
        """Score each mention's antecedents. Having none scores 0. See `link_inputs`.

        Returns:
            rough_logits: (sections, mentions, mentions).
            antecedents: (sections, mentions, ANTECEDENTS), the best by the rough score.
            link_logits: (sections, mentions, ANTECEDENTS).
        """
        states, biases = mention_states, self.pair_bias(rough_features)
        bias = biases[:, 1:] + padding_bias(mention_mask, states.dtype)
        for layer in self.mention_layers:
            states = layer(states, bias)
        states = self.mention_norm(states)
        query, as_mention, as_antecedent, factor, other_factor = self.roles(states).chunk(5, 2)

        rough = (query @ states.mT).float() / states.shape[2] ** 0.5 + biases[:, 0]
        rough = torch.where(allowed, rough, IMPOSSIBLE)
        best, antecedents = rough.topk(ANTECEDENTS)
        sections = torch.arange(states.shape[0], device=states.device)[:, None, None]
        features = pair_features.gather(2, antecedents[..., None].expand(-1, -1, -1, 4))
        pairs = (
            self.product((1 + factor[:, :, None]) * other_factor[sections, antecedents])
            + as_mention[:, :, None]
            + as_antecedent[sections, antecedents]
            + self.pair_features(features)
        )
        logits = best + self.ranker(pairs)[..., 0].float() * BIAS_SCALE
        return {"rough_logits": rough, "antecedents": antecedents, "link_logits": logits}


def _layers(count: int, width: int, inner_width: int) -> nn.ModuleList:
    return nn.ModuleList(TransformerLayer(width, inner_width, _DROPOUT) for _ in range(count))


def _normalised(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[-1:])
