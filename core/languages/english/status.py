"""Gives each frame its `status` and `source`, by composing them from the main clause downward.

In `Police said he did not manage to flee`, `said` holds on the writer's word. It reports `manage`,
which is negated, and a failure to manage implies a failure to flee. So `flee` is denied, by Police.
"""

from typing import NamedTuple

from ...features.lexicon import Lexicon
from ...schema import Frame, Speaker, Status
from ...syntax import ParsedSentence
from .complements import SUBJECTS, Complements
from .implications import FACTIVE, UNCOMMITTED, Effect, Implication
from .modality import CONDITIONS, HEARSAY, HEDGES, Clause
from .senses import is_auxiliary
from .sources import cited_sources, speaker_of

_SUPPOSING = {*CONDITIONS, "whether", "lest", "case"}
_REPLACING = {"instead", "rather"}

# What each effect makes of a complement's truth, and the `happened` that it suggests, if any.
_OUTCOMES: dict[Effect, tuple[bool | None, float | None]] = {
    Effect.HOLDS: (True, 0.9),
    Effect.CONCEDES: (True, 0.9),
    Effect.ATTESTS: (True, 0.85),
    Effect.CLAIMS: (True, 0.65),
    Effect.APPEARS: (True, 0.65),
    Effect.UNSURE: (True, None),
    Effect.PLAUSIBLE: (None, 0.5),
    Effect.OPEN: (None, None),
    Effect.ENTERTAINS: (None, None),
    Effect.UNLIKELY: (None, 0.1),
    Effect.DENIES: (False, 0.1),
    Effect.FAILS: (False, 0.0),
}
_SPOKEN = {Effect.CONCEDES, Effect.ATTESTS, Effect.CLAIMS, Effect.ENTERTAINS, Effect.DENIES}
_REPORTED = _SPOKEN - {Effect.CONCEDES} | {Effect.APPEARS}

# A clause stays true only if the network's `happened` reaches a threshold. That is higher where
# the grammar gives cause for doubt, and lower where a governing word has implied the clause.
_USUAL_THRESHOLD, _DOUBTFUL_THRESHOLD, _IMPLIED_THRESHOLD = 0.6, 0.75, 0.2
# The network learnt from raters who seldom were sure of a "no", so its scale starts here.
_NETWORK_ZERO = 0.2
# It saw few complements, so a governing word's suggestion has this share in their `happened`.
_GOVERNOR_SHARE = 0.9
_MIN_FOR_FACT, _MAX_FOR_NO_FACT = 0.51, 0.49


class _Standing(NamedTuple):
    """What the text says of a clause."""

    truth: bool | None = True  # None if it is left open.
    is_reported: bool = False  # Its truth is somebody else's word, and not the writer's.
    source: Speaker | None = None
    is_doubted: bool = False  # It is denied or imagined as a whole, with all that it contains.
    is_governed: bool = False  # It is a complement, so a governing word has a say in its truth.
    suggested: float | None = None  # The `happened` that the governing word suggests.
    threshold: float = _USUAL_THRESHOLD

    @property
    def status(self) -> Status:
        if self.truth is None:
            return "open"
        if self.is_reported:
            return "claimed" if self.truth else "denied"
        return "fact" if self.truth else "untrue"


def mark_status(sentence: ParsedSentence, lexicon: Lexicon) -> None:
    composer = _Composer(sentence, lexicon)
    # All are worked out before any is written, because the rules read the network's `happened`.
    standings = [composer.standing_of(frame) for frame in sentence.frames.values()]
    for frame, standing in zip(sentence.frames.values(), standings, strict=True):
        is_decided = frame.get("pos") != "NOUN" or composer.decides_noun(frame)
        frame["source"] = standing.source and standing.source.copy()
        frame["status"] = standing.status if is_decided else None
        if is_decided and (happened := frame.get("happened")) is not None:
            frame["happened"] = round(_agreeing(happened, standing), 4)


def _agreeing(happened: float, standing: _Standing) -> float:
    """Combine the network's `happened` with the rules', so that it agrees with the status."""
    happened = max(happened - _NETWORK_ZERO, 0) / (1 - _NETWORK_ZERO)
    if standing.suggested is not None:
        happened += _GOVERNOR_SHARE * (standing.suggested - happened)
    if not standing.truth:
        return min(happened, _MAX_FOR_NO_FACT)
    return happened if standing.is_reported else max(happened, _MIN_FOR_FACT)


class _Composer:
    def __init__(self, sentence: ParsedSentence, lexicon: Lexicon) -> None:
        self.sentence, self.lexicon = sentence, lexicon
        self.links = Complements(sentence, lexicon)
        self.cited = cited_sources(sentence)
        # A word's context comes from above it. Its standing adds its own negation and modality.
        self.contexts: dict[int, _Standing] = {}
        self.standings: dict[int, _Standing] = {-1: _Standing()}

    def standing_of(self, frame: Frame) -> _Standing:
        """An auxiliary or a copula stands as the word that it goes with."""
        word = frame["predicate"]
        if self.sentence.relations[word] in ("aux", "aux:pass", "cop"):
            word = self.sentence.heads[word]
        elif is_auxiliary(frame):  # As in `going to` and `have to`.
            word = min(self.sentence.dependents(word, "xcomp"), default=word)
        path, above = [], word
        while above not in self.standings:
            path.append(above)
            above = self.links.governors[above]
        for above in reversed(path):
            self.contexts[above] = self._context(above)
            self.standings[above] = self._qualified(self.contexts[above], Clause(self.links, above))
        return self.standings[word]

    def decides_noun(self, frame: Frame) -> bool:
        """Tell `denied the theft`, `the alleged theft` and `no theft` from any other `theft`."""
        noun = frame["predicate"]
        is_governed = self.standing_of(frame).is_governed and not self.sentence.is_clause(noun)
        adjectives = self.links.words_under(noun, "amod")
        return bool(
            is_governed or frame.get("negated") or adjectives & HEARSAY or adjectives & HEDGES
        )

    def _context(self, word: int) -> _Standing:
        links, governor = self.links, self.links.governors[word]
        above, marks = self.standings[governor], links.words_under(word, "mark", "cc", "case")
        if links.is_conjunct(word):
            context = self._conjunct(word, governor)
        elif implication := links.implication(word):
            context = self._complement(word, governor, implication)
        else:
            # Any other clause is taken for granted, on the word of whoever speaks. But `did not
            # leave without paying` does not say that there was no payment.
            is_open = above.is_doubted or ("without" in marks and not above.truth)
            is_open |= "to" in links.words_under(word, "mark")  # As in `She is to pay`.
            is_plain = above.truth and above.threshold != _DOUBTFUL_THRESHOLD
            threshold = _USUAL_THRESHOLD if is_plain else _DOUBTFUL_THRESHOLD
            truth = None if is_open else True
            context = _Standing(
                truth, above.is_reported, above.source, above.is_doubted, threshold=threshold
            )
        if marks & _SUPPOSING or marks >= {"as", "though"} or marks >= {"so", "that"}:
            context = context._replace(truth=None, suggested=None)
        elif marks & _REPLACING:
            context = context._replace(truth=False if above.truth else None, suggested=0.0)
        if word in self.cited:
            context = context._replace(is_reported=True, source=self.cited[word])
        return context

    def _conjunct(self, word: int, first: int) -> _Standing:
        """A conjunct has the first one's context. Without a subject, it shares its modality too."""
        context = self.contexts[first]
        if self.sentence.dependents(word, *SUBJECTS):
            return context
        shared = self.standings[first]
        if shared.truth is None and not self.sentence.dependents(word, "aux", "cop"):
            context = shared if Clause(self.links, first).has_modal else context
        return context._replace(is_reported=shared.is_reported)

    def _complement(self, word: int, governor: int, implication: Implication) -> _Standing:
        above = self.standings[governor]
        if implication == FACTIVE:  # The clause is presupposed, whatever is said of its governor.
            effect = Effect.OPEN if above.is_doubted else Effect.HOLDS
        elif above.truth is None:
            effect = Effect.OPEN
        else:
            effect = implication.if_true if above.truth else implication.if_false
        truth, suggested = _OUTCOMES[effect]
        speaker = speaker_of(self.sentence, governor, self.lexicon) if effect in _SPOKEN else None
        is_unreal = effect in (Effect.FAILS, Effect.UNLIKELY) or implication == UNCOMMITTED
        return _Standing(
            truth=truth,
            is_reported=above.is_reported or effect in _REPORTED,
            source=speaker or above.source,
            is_doubted=above.is_doubted
            or effect is Effect.DENIES
            or (is_unreal and self.links.form(word) == "that"),
            is_governed=True,
            suggested=None if above.truth is None else suggested,
            threshold=_DOUBTFUL_THRESHOLD if effect is Effect.UNSURE else _IMPLIED_THRESHOLD,
        )

    def _qualified(self, context: _Standing, clause: Clause) -> _Standing:
        """Apply what the clause's own words say."""
        if clause.modifiers & HEARSAY:
            context = context._replace(is_reported=True, threshold=_IMPLIED_THRESHOLD)
        if context.truth is None:
            return context
        suggested = context.suggested
        is_negated = clause.is_negated(is_ruled_out=not context.truth)
        if clause.is_open(is_negated=is_negated):
            return context._replace(truth=None, suggested=suggested and suggested / 2)
        if is_negated:
            opposite = None if suggested is None else 1 - suggested
            return context._replace(truth=not context.truth, suggested=opposite)
        if (
            context.truth
            and (happened := clause.happened) is not None
            and happened < context.threshold
        ):
            return context._replace(truth=None, suggested=None)
        return context
