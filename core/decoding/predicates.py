"""The decisions between the network's two passes: the predicates, their senses and the tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import IMPOSSIBLE, UNKNOWN, Batch, Floats, Integers, sigmoid
from ..features.lexicon import PARTS
from ..schema import PARTS_OF_SPEECH
from ..settings import Settings
from .trees import best_trees

_MIN_PROBABILITY = 1e-6
# Labelling adjusts a sense's logit by three terms, whose weights were chosen on EWT dev.
_FREQUENCY_WEIGHT = 0.15  # Times the log of the sense's count in training.
_UNSEEN_COUNT = 0.01  # Added to each count, so that an unseen sense has a finite log.
_ATTACHMENT_WEIGHT = 8.0  # Times the probability that the word is the head of the particle.
# The word has the sense only as another part of speech. For example, the noun `dice` and `die.01`.
_OTHER_PART_COST = 4.0
_PART_BITS = np.array([PARTS[name] for name in PARTS_OF_SPEECH])


@dataclass(frozen=True)
class Choices:
    """Unless noted, an array is (predicates,), in order of sentence and then of word."""

    sentence_of: Integers
    positions: Integers
    predicate_scores: Floats  # 1 where given
    candidates: Integers  # (predicates, candidates): rows of the batch's `candidates`, or -1
    sense_rows: Integers  # Rows of the batch's descriptions of senses; row 0 is no sense.
    sense_scores: Floats
    partners: Integers  # The position of the sense's particle, or else the predicate's own.
    lengths: Integers  # (sentences,)
    heads: Integers  # (sentences, words), given or parsed; `UNKNOWN` where neither
    scores: Mapping[str, Floats]  # The sentence pass's scores, from which output heads are decoded.


def choose(
    settings: Settings, batch: Batch, scores: Mapping[str, Floats], *, learning: bool = False
) -> Choices:
    """Decide what the batch leaves open, from the scores of `SgsrlModel.score_sentences`.

    While `learning`, no predicate is added, and a tree is decoded only if guidance needs it.
    """
    marks, logits = batch["predicate_marks"], scores["predicate_logits"]
    is_found = (marks == UNKNOWN) & (logits > 0) & (not learning)
    sentence_of, positions = rows = np.nonzero((marks == 1) | is_found)
    found_scores = calibrated(sigmoid(logits[rows]), settings.predicate_calibration)

    lengths, heads = (batch["word_ends"] > 0).sum(1), batch["heads"].copy()
    tree_guides = settings.needs_heads and settings.guidance_heads == "tree"
    if settings.parses and (tree_guides or not learning):
        unparsed = heads[:, 0] == UNKNOWN
        heads[unparsed] = best_trees(scores["head_scores"][unparsed], lengths[unparsed])

    candidate_rows = _candidate_rows(batch["candidates"], sentence_of, positions, marks.shape[1])
    sense_logits = scores["sense_logits"]
    if settings.reads_lexicon and not learning:
        sense_logits = sense_logits + _sense_priors(settings, batch, scores)
    winners, sense_scores = _best_senses(batch["candidates"], candidate_rows, sense_logits)
    return Choices(
        sentence_of=sentence_of,
        positions=positions,
        predicate_scores=np.where(is_found[rows], found_scores, np.float32(1)),
        candidates=candidate_rows,
        sense_rows=winners[:, 3],
        sense_scores=calibrated(sense_scores, settings.sense_calibration),
        partners=np.where(winners[:, 3] > 0, winners[:, 2], positions),
        lengths=lengths,
        heads=heads,
        scores=scores,
    )


def calibrated(probabilities: Floats, calibration: Sequence[float]) -> Floats:
    """Apply a slope and an intercept to the logits (Platt, 1999)."""
    slope, intercept = calibration
    clipped = probabilities.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    return sigmoid(slope * np.log(clipped / (1 - clipped)) + intercept)


def _candidate_rows(
    candidates: Integers, sentence_of: Integers, positions: Integers, words: int
) -> Integers:
    """Return the rows of `candidates` that belong to each predicate, padded with -1."""
    places, wanted = candidates[:, 0] * words + candidates[:, 1], sentence_of * words + positions
    first, last = places.searchsorted(wanted), places.searchsorted(wanted, "right")
    rows = first[:, None] + np.arange((last - first).max(initial=1))
    return np.where(rows < last[:, None], rows, -1)


def _sense_priors(settings: Settings, batch: Batch, scores: Mapping[str, Floats]) -> Floats:
    """Return what is added to each candidate's logit: (candidates,).

    The parser's score helps because it can tell a particle from a preposition, even after a verb
    that never had this particle in training.
    """
    sentence, word, partner, sense_row, parts = batch["candidates"].T
    priors = _FREQUENCY_WEIGHT * np.log(batch["sense_counts"][sense_row] + _UNSEEN_COUNT)
    # In the thesis's trees, the verb is also the head of a preposition, so the arc tells nothing.
    if settings.parses and settings.trees == "ud":
        attached = np.exp(scores["head_scores"][sentence, partner, word]) * (partner != word)
        priors += _ATTACHMENT_WEIGHT * attached
    if settings.names_pos and settings.senses_follow_pos:
        predicted_part = _PART_BITS[scores["pos_logits"][sentence, word].argmax(1)]
        priors -= _OTHER_PART_COST * ((parts > 0) & (parts & predicted_part == 0))
    return np.asarray(priors, dtype=np.float32)


def _best_senses(candidates: Integers, rows: Integers, logits: Floats) -> tuple[Integers, Floats]:
    """Return each predicate's best candidate, or zeros, and the probability of its sense."""
    # Padding is -1, so it points to the row that is appended here.
    entries = np.pad(candidates, [(0, 1), (0, 0)])[rows]
    scores = np.append(logits, np.float32(IMPOSSIBLE))[rows]
    winners = entries[np.arange(len(rows)), scores.argmax(1)]
    weights = np.exp(scores - scores.max(1, keepdims=True))
    # Two candidates have the same sense if its particle occurs twice. Their probabilities add up.
    return winners, (weights * (entries[..., 3] == winners[:, 3:4])).sum(1) / weights.sum(1)
