"""The layers that read the lexicon: one scores senses, and one describes a sense's roles.

Both read the lexicon's descriptions through the encoder's subword embeddings. So they also work for
rolesets that training never saw, and the model needs no weights for those.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..features.rolesets import FUNCTIONS, NO_SUBWORD, NUMBERS
from ..tags import CORE_ROLES, core_number

_SENSE_WIDTH = 128
_ROLE_WIDTH = 64
_MAX_PARTICLE_GAP = 4
_ALIAS_KINDS = 8  # Three bits: as a verb, a noun, an adjective.
# Training hides a sense's own weights with a probability of this / (this + its count). The model
# then learns to choose by the lexicon's entry alone, as it must for a sense that it never saw.
_UNSEEN_WEIGHT = 1.0


class ZeroLinear(nn.Linear):
    """Starts at zero, so that adding it to a trained model changes no score."""


class ZeroEmbedding(nn.Embedding):
    """Starts at zero, as `ZeroLinear` does."""


class SenseScorer(nn.Module):
    """Scores each candidate as the product of its word's query and its sense's key."""

    def __init__(self, hidden: int, embedding: int, senses: int, *, reads_lexicon: bool) -> None:
        super().__init__()
        self.reads_lexicon = reads_lexicon
        self.query = nn.Sequential(nn.Linear(hidden, _SENSE_WIDTH), nn.GELU())
        self.seen = nn.Linear(_SENSE_WIDTH, max(senses, 1))
        if reads_lexicon:
            self.meaning = ZeroLinear(embedding, _SENSE_WIDTH, bias=False)
            self.particle = ZeroLinear(hidden, _SENSE_WIDTH, bias=False)
            self.number = ZeroEmbedding(len(NUMBERS), _SENSE_WIDTH)
            self.alias = ZeroEmbedding(_ALIAS_KINDS, _SENSE_WIDTH)
            self.gap = ZeroEmbedding(1 + _MAX_PARTICLE_GAP, _SENSE_WIDTH)

    def forward(
        self,
        features: Tensor,
        embeddings: nn.Module,
        *,
        candidates: Tensor,
        sense_ids: Tensor,
        sense_counts: Tensor,
        sense_numbers: Tensor,
        sense_meanings: Tensor,
    ) -> Tensor:
        """Return (candidates,) logits, from (sentences, words, hidden) features."""
        sentence, word, partner, sense_row, alias = (candidates[:, column] for column in range(5))
        counts = sense_counts[sense_row]
        is_seen = counts > 0
        if self.training and self.reads_lexicon:
            is_seen = torch.rand_like(counts.float()) * (counts + _UNSEEN_WEIGHT) < counts
        ids = sense_ids[sense_row] * is_seen
        keys = functional.embedding(ids, self.seen.weight) * is_seen[:, None]
        if self.reads_lexicon:
            entries = self.meaning(_pooled(embeddings, sense_meanings)) + self.number(sense_numbers)
            gaps = (partner - word).abs().clamp(max=_MAX_PARTICLE_GAP)
            particles = self.particle(functional.normalize(features, dim=2))[sentence, partner]
            keys = keys + entries[sense_row] + self.alias(alias) + self.gap(gaps)
            keys = keys + particles * (gaps > 0)[:, None]
        logits: Tensor = (self.query(features)[sentence, word] * keys).sum(1)
        return (logits + self.seen.bias[ids] * is_seen).float()


class RolesetGuide(nn.Module):
    """Tells the predicate pass what each core role of the chosen sense means.

    ARG2 is a buyer for one sense and an instrument for another. So each word is matched against
    the meaning of each numbered role, and that score is added to the role's emissions.
    """

    def __init__(
        self, hidden: int, embedding: int, hint: int, roles: Sequence[str], dropout: float
    ) -> None:
        super().__init__()
        self.function = nn.Embedding(len(FUNCTIONS), _ROLE_WIDTH)
        self.meaning = nn.Linear(embedding, _ROLE_WIDTH, bias=False)
        self.to_hint = ZeroLinear(CORE_ROLES * _ROLE_WIDTH, hint, bias=False)
        self.query = ZeroLinear(hidden, 2 * _ROLE_WIDTH)
        self.dropout = dropout
        # Each tag's column among the matches, which has the B tags of the core roles and then their
        # I tags. Any other tag gets a column past the end, and so no match.
        numbers = [core_number(role) for role in roles]
        self.columns = [2 * CORE_ROLES] + [
            2 * CORE_ROLES if number is None else part * CORE_ROLES + number
            for part in range(2)
            for number in numbers
        ]

    def describe(
        self, embeddings: nn.Module, functions: Tensor, meanings: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Describe each predicate's roles. Training sometimes withholds a whole roleset.

        Returns:
            role_vectors: (predicates, core roles, width), for `match`.
            hint: (predicates, 1, hint), which is added to every word's input.
        """
        if self.training:
            is_hidden = torch.rand(len(functions), 1, device=functions.device) < self.dropout
            functions = functions.masked_fill(is_hidden, FUNCTIONS.index("unknown"))
            meanings = meanings.masked_fill(is_hidden[..., None], NO_SUBWORD)
        role_vectors = self.function(functions) + self.meaning(_pooled(embeddings, meanings))
        role_vectors = functional.dropout(role_vectors, self.dropout, self.training)
        return role_vectors, self.to_hint(role_vectors.flatten(1)[:, None])

    def match(self, states: Tensor, role_vectors: Tensor) -> Tensor:
        """Return what is added to the emissions, (predicates, words, tags)."""
        matches = torch.cat(
            [query @ role_vectors.mT for query in self.query(states).chunk(2, 2)], 2
        )
        # Multiplying by a 0/1 matrix copies the matches to their tags faster than indexing does.
        rows = torch.arange(2 * CORE_ROLES, device=states.device)[:, None]
        spread = rows == torch.tensor(self.columns, device=states.device)
        return torch.matmul(matches * _ROLE_WIDTH**-0.5, spread.to(matches.dtype))


def _pooled(embeddings: nn.Module, subwords: Tensor) -> Tensor:
    """Sum the subwords' embeddings along the last dimension, and scale each sum to length 1."""
    vectors = embeddings(subwords.clamp(min=0)).detach()
    is_subword = (subwords != NO_SUBWORD).to(vectors.dtype)[..., None, :]
    with torch.autocast(vectors.device.type, enabled=False):
        return functional.normalize((is_subword @ vectors)[..., 0, :], dim=-1)
