"""The decisions between the network's two passes: the predicates, their senses and the tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import IMPOSSIBLE, UNKNOWN, Batch, Floats, Integers
from ..features.lexicon import PARTS
from ..schema import PARTS_OF_SPEECH
from ..settings import Settings
from .trees import best_trees

_LEAST_PROBABILITY = 1e-6
# What is added to a sense's logit, chosen on EWT dev: this times the log of its count in training,
# and this times the probability that the tree hangs its particle on the word.
_FREQUENCY_WEIGHT, _UNSEEN_COUNT = 0.15, 0.01
_ATTACHMENT_WEIGHT = 8.0
# What it loses if the word has the sense only as another part of speech: `dice` is no `die.01`.
_OTHER_PART_COST = 4.0
_PART_BITS = np.array([PARTS[name] for name in PARTS_OF_SPEECH])


@dataclass(frozen=True)
class Choices:
    """Arrays are (predicates,), by sentence and then by word, unless they say otherwise."""

    sentence_of: Integers
    positions: Integers
    predicate_scores: Floats  # 1 where given
    rivals: Integers  # (predicates, most candidates): rows of the batch's `candidates`, or -1
    sense_rows: Integers  # Rows of the batch's descriptions of senses; row 0 is no sense.
    sense_scores: Floats
    partners: Integers  # The position of the sense's particle, or else the predicate's own.
    parts_of_speech: Integers | None
    happened: Floats | None
    lengths: Integers  # (sentences,)
    heads: Integers  # (sentences, words), given or parsed; `UNKNOWN` where neither
    relations: Integers | None  # (sentences, words)


def choose(
    settings: Settings, batch: Batch, scores: Mapping[str, Floats], *, learning: bool = False
) -> Choices:
    """Decide what the batch leaves open, from the scores of `SgsrlModel.score_sentences`.

    While `learning`, no predicate is added, and a tree is searched for only if it is to guide.
    """
    marks, logits = batch["predicate_marks"], scores["predicate_logits"]
    is_found = (marks == UNKNOWN) & (logits > 0) & (not learning)
    sentence_of, positions = rows = np.nonzero((marks == 1) | is_found)
    found_scores = calibrated(_sigmoid(logits[rows]), settings.predicate_calibration)

    lengths, heads = (batch["word_ends"] > 0).sum(1), batch["heads"].copy()
    tree_guides = settings.needs_heads and settings.guidance_heads == "tree"
    if settings.parses and (tree_guides or not learning):
        unparsed = heads[:, 0] == UNKNOWN
        heads[unparsed] = best_trees(scores["head_scores"][unparsed], lengths[unparsed])

    rivals = _rivals(batch["candidates"], sentence_of, positions, marks.shape[1])
    sense_logits = scores["sense_logits"]
    if settings.reads_lexicon and not learning:
        sense_logits = sense_logits + _sense_priors(settings, batch, scores)
    winners, sense_scores = _best_senses(batch["candidates"], rivals, sense_logits)
    return Choices(
        sentence_of=sentence_of,
        positions=positions,
        predicate_scores=np.where(is_found[rows], found_scores, np.float32(1)),
        rivals=rivals,
        sense_rows=winners[:, 3],
        sense_scores=calibrated(sense_scores, settings.sense_calibration),
        partners=np.where(winners[:, 3] > 0, winners[:, 2], positions),
        parts_of_speech=scores["pos_logits"][rows].argmax(1) if settings.names_pos else None,
        happened=_sigmoid(scores["happened_logits"][rows]) if settings.judges_happened else None,
        lengths=lengths,
        heads=heads,
        relations=_relations(settings, scores, heads) if settings.relations else None,
    )


def calibrated(probabilities: Floats, line: Sequence[float]) -> Floats:
    """Apply a slope and an intercept to the logits (Platt, 1999)."""
    slope, intercept = line
    clipped = probabilities.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return _sigmoid(slope * np.log(clipped / (1 - clipped)) + intercept)


def _relations(settings: Settings, scores: Mapping[str, Floats], heads: Integers) -> Integers:
    """Give each word its likeliest relation. Only a root is `root`, and every root is."""
    is_root = np.array(settings.relations) == "root"
    fits = (heads == 0)[..., None] == is_root
    return np.asarray(np.where(fits, scores["relation_logits"], IMPOSSIBLE).argmax(2))


def _rivals(candidates: Integers, sentence_of: Integers, positions: Integers, words: int) -> Any:
    places, wanted = candidates[:, 0] * words + candidates[:, 1], sentence_of * words + positions
    first, last = places.searchsorted(wanted), places.searchsorted(wanted, "right")
    rows = first[:, None] + np.arange((last - first).max(initial=1))
    return np.where(rows < last[:, None], rows, -1)


def _sense_priors(settings: Settings, batch: Batch, scores: Mapping[str, Floats]) -> Floats:
    """Favour a common sense, and one whose particle is the word's in the tree: (candidates,).

    The parser knows a particle from a preposition even for a verb that training never saw with it.
    """
    sentence, word, partner, sense_row, parts = batch["candidates"].T
    priors = _FREQUENCY_WEIGHT * np.log(batch["sense_counts"][sense_row] + _UNSEEN_COUNT)
    if (
        settings.parses and settings.trees == "ud"
    ):  # In the thesis's, a preposition hangs there too.
        attached = np.exp(scores["head_scores"][sentence, partner, word]) * (partner != word)
        priors += _ATTACHMENT_WEIGHT * attached
    if settings.names_pos and settings.senses_follow_pos:
        taken_for = _PART_BITS[scores["pos_logits"][sentence, word].argmax(1)]
        priors -= _OTHER_PART_COST * ((parts > 0) & (parts & taken_for == 0))
    return np.asarray(priors, dtype=np.float32)


def _best_senses(candidates: Integers, rivals: Integers, logits: Floats) -> tuple[Integers, Floats]:
    """Return each predicate's best candidate, or zeros, and the probability of its sense."""
    # Row -1 of each is what a predicate's padding points to.
    entries = np.pad(candidates, [(0, 1), (0, 0)])[rivals]
    scores = np.append(logits, np.float32(IMPOSSIBLE))[rivals]
    winners = entries[np.arange(len(rivals)), scores.argmax(1)]
    weights = np.exp(scores - scores.max(1, keepdims=True))
    # A sense may stand twice, with the particle in two places.
    return winners, (weights * (entries[..., 3] == winners[:, 3:4])).sum(1) / weights.sum(1)


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
