"""Decides which frames' events a sentence denies."""

import re

from ...features.lexicon import Lexicon
from ...schema import Frame, Span
from ...syntax import ParsedSentence
from ...tags import NEGATION_ROLES, is_core_role

_NEGATIONS = {"not", "n't", "nt", "never", "cannot", "neither", "nor"}
_NEGATIVE_MODIFIERS = {"never", "neither", "nor", "nowhere", "no longer", "no way"}
# `In no time`, `at no cost` and `for no reason` deny nothing.
_NEGATIVE_CIRCUMSTANCE = re.compile(
    "in no (way|event|case|sense|instance|respect|manner)|at no (time|point|stage|moment)"
    "|(in|under|on) no (circumstances?|conditions?|account|occasion)|by no means"
)
_NEGATIVE_PRONOUNS = {"nobody", "nothing", "none", "neither", "noone", "no-one", "nowhere"}
_NEGATIVE_DETERMINERS = {"no", "neither"}
_EXCEPTIVES = {"but", "except", "than"}  # `Nobody but Mia came` says that Mia came.
_LIMITERS = {"just", "merely", "simply"}

_FINITE_BE = {"am", "is", "are", "was", "were", "'m", "'s", "'re", "ai"}
# A negation follows its clause's finite auxiliary, so only these can stand between it and a verb.
_AUXILIARIES = {"be", "been", "being", "have", "having", "get", "gets", "got", "gotten", "getting"}
_TO = {"to", "na", "ta"}  # Treebanks split `gonna` and `gotta`.
_BEFORE_TO = {"going", "gon", "have", "has", "had", "having", "got", "use", "used", "able", "about"}
_ADVERBS = {"even", "ever", "yet", "always", "just", "still", "also", "quite", "so", "very", "too"}
_MAX_VERB_GROUP_WORDS = 10
_CUES = sorted({*_NEGATIONS, *_NEGATIVE_PRONOUNS, *_NEGATIVE_DETERMINERS, "without"})
_ANY_CUE = re.compile(rf"\b({'|'.join(_CUES)})\b|n['\u2019]t")


def mark_negation(sentence: ParsedSentence, _: Lexicon) -> None:
    """Set each frame's `negated`, from the words, the spans and any UD heads."""
    frames = sentence.frames.values()
    roles = (span["role"] for frame in frames for span in frame.get("spans") or [])
    has_cue = not NEGATION_ROLES.isdisjoint(roles) or _ANY_CUE.search(
        " ".join(sentence.words).lower()
    )
    rules = _NegationRules(sentence) if has_cue else None  # Most sentences need no rules at all.
    for frame in frames:
        frame["negated"] = rules is not None and rules.denies(frame)
    for first, later in rules.alternatives() if rules else ():
        later["negated"] |= first["negated"]


class _NegationRules:
    """The rules for one sentence, with the sets of word positions that they all use."""

    def __init__(self, sentence: ParsedSentence) -> None:
        # The two empty words stand for whatever lies beyond either end of the sentence.
        self.words = [word.lower().replace("\u2019", "'") for word in sentence.words] + ["", ""]
        self.heads, self.frames = sentence.heads, sentence.frames
        self.with_no = self._heads_of({"no"})
        self.under_denial = self._heads_of({"nor", "without"})
        self.under_denial |= {  # The verb above `in no way` or `at no time`.
            self.heads[noun] for noun in self.with_no if self._is_circumstance(noun - 2, noun + 1)
        }
        self.with_article = self._heads_of({"a", "an", "the"})
        # For each word that begins a core argument, the first predicate after it that has it.
        self.predicate_of = {
            span["start"]: frame["predicate"]
            for frame in reversed(self.frames.values())
            for span in _core_spans(frame)
            if span["end"] <= frame["predicate"] and not _is_antecedent(span, frame)
        }

    def denies(self, frame: Frame) -> bool:
        if self._is_auxiliary(frame):
            return False
        return (
            any(self._is_negation(span, frame) for span in frame.get("spans") or [])
            or any(self._is_negative_argument(span, frame) for span in _core_spans(frame))
            or frame["predicate"] in self.under_denial
            or (self._has_no(frame) if self._is_noun(frame) else self._is_under_negation(frame))
        )

    def alternatives(self) -> list[tuple[Frame, Frame]]:
        """Return pairs of verbs that share a negation, as in `will not sign, amend or veto it`."""
        pairs, open_lists = [], set()
        for position, frame in reversed(self.frames.items()):
            head = self.heads[position] if self.heads else -1
            if head < position and head in self.frames and not self._is_noun(frame):
                before = self.words[position - 1 - (self.words[position - 1] == "to")]
                if before == "or" or (before == "," and head in open_lists):
                    open_lists.add(head)
                    pairs.append((self.frames[head], frame))
        return pairs[::-1]

    def _heads_of(self, words: set[str]) -> set[int]:
        """Return the heads of these words, where the head comes later and no comma follows."""
        return {
            head
            for position, head in enumerate(self.heads)
            if head > position and self.words[position] in words and self.words[position + 1] != ","
        }

    def _is_auxiliary(self, frame: Frame) -> bool:
        """Tell whether the frame only supports another verb, which takes the arguments."""
        word, after = self.words[frame["predicate"] : frame["predicate"] + 2]
        is_auxiliary = frame.get("pos") == "AUX" or word in _FINITE_BE or word in _AUXILIARIES
        roles = {span["role"] for span in frame.get("spans") or []}
        return roles <= {"V"} and (is_auxiliary or (word in _BEFORE_TO and after in _TO))

    def _is_noun(self, frame: Frame) -> bool:
        pos = frame.get("pos")
        return bool(pos == "NOUN" if pos else frame["predicate"] in self.with_article)

    def _has_no(self, frame: Frame) -> bool:
        position = frame["predicate"]
        return position in self.with_no or self.words[position - 1] in _NEGATIVE_DETERMINERS

    def _is_negation(self, span: Span, frame: Frame) -> bool:
        if span["role"] in NEGATION_ROLES:
            return not self._denies_nothing(span["start"], frame)
        is_short = span["end"] - span["start"] <= 3
        return (
            is_short
            and span["role"].startswith(("ARGM-", "AM-"))
            and (
                " ".join(self.words[span["start"] : span["end"]]) in _NEGATIVE_MODIFIERS
                or self._is_circumstance(span["start"], span["end"])
            )
        )

    def _is_circumstance(self, start: int, end: int) -> bool:
        return bool(_NEGATIVE_CIRCUMSTANCE.fullmatch(" ".join(self.words[start:end])))

    def _denies_nothing(self, negation: int, frame: Frame) -> bool:
        """Tell whether the negation is like those in `not only sang` and `whether or not`."""
        after = self.words[negation + 1]
        # `She can't just leave` does deny the leaving.
        has_modal = any(span["role"].endswith("M-MOD") for span in frame.get("spans") or [])
        return self.words[negation] != "never" and (
            after == "only"
            or (after in _LIMITERS and not has_modal)
            or (self.words[negation - 2], self.words[negation - 1]) == ("whether", "or")
        )

    def _is_under_negation(self, frame: Frame) -> bool:
        """Tell whether a negation is before the verb group: `not really going to be signed`."""
        words, verb = self.words, frame["predicate"]
        if words[verb] in _FINITE_BE and words[verb + 1] in ("not", "n't", "nt", "never"):
            return not self._denies_nothing(verb + 1, frame)
        # In `doesn't have good food`, `have` is not an auxiliary.
        takes_have = frame.get("pos") != "ADJ"
        for position in range(verb - 1, max(verb - 1 - _MAX_VERB_GROUP_WORDS, -1), -1):
            word = words[position]
            if word in _NEGATIONS or word.endswith("n't"):
                return not self._denies_nothing(position, frame)
            if word == "without" or (words[position - 1], word) == ("no", "longer"):
                return True
            if words[position + 1] in _TO:
                # In `is not used to working`, `used` has arguments, so it is not an auxiliary.
                is_accustomed = (
                    word == "used"
                    and position in self.frames
                    and _core_spans(self.frames[position])
                )
                is_in_group = word in _BEFORE_TO and not is_accustomed
            elif word in _AUXILIARIES:
                is_in_group, takes_have = takes_have or not word.startswith("hav"), True
            else:
                is_adverb = word in _ADVERBS or (
                    word.endswith("ly") and position not in self.frames
                )
                is_in_group = is_adverb or word in _TO
            if not is_in_group:
                break
        return False

    def _is_negative_argument(self, span: Span, frame: Frame) -> bool:
        """Return True for `nobody` or `by neither party`, but False for `(said) nobody came`."""
        start, end, predicate = span["start"], span["end"], frame["predicate"]
        first = start + 1 if self.words[start] in ("by", "to", "of") and end - start > 1 else start
        is_pronoun = self.words[first] in _NEGATIVE_PRONOUNS
        is_determiner = self.words[first] in _NEGATIVE_DETERMINERS and first + 1 < end
        if not (is_pronoun or is_determiner):
            return False
        if _EXCEPTIVES.intersection(self.words[first : min(first + 4, end)]):
            return False
        # `Nobody who came was late` does not deny the coming.
        if _is_antecedent(span, frame):
            return False
        if not self.heads:
            is_clause = first < self.predicate_of.get(first, end) < end
            return not is_clause and (is_pronoun or self.words[first + 1] not in ("to", ","))
        # Nor does `nobody I know` deny the knowing.
        if predicate >= end and start <= self.heads[predicate] < end:
            return False
        noun = self.heads[first] if is_determiner and first < self.heads[first] < end else first
        is_clause = noun != first and noun in self.frames and self.frames[noun].get("pos") == "VERB"
        return (
            (is_pronoun or noun != first) and not is_clause and not start <= self.heads[noun] < end
        )


def _core_spans(frame: Frame) -> list[Span]:
    return [span for span in frame.get("spans") or [] if is_core_role(span["role"])]


def _is_antecedent(span: Span, frame: Frame) -> bool:
    """Tell whether a relative pronoun of the same frame refers to the span."""
    return any(other["role"] == f"R-{span['role']}" for other in frame["spans"])
