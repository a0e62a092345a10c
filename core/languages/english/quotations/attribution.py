"""Chooses the cue that gives a quoted piece its speaker."""

import re
from functools import cache, cached_property
from itertools import pairwise

from ....text.passages import Passage, PlacedSentence
from .cues import Cue, cue_of_noun, cue_of_verb, find_cues
from .marks import MARKS, STOPS
from .verbs import QUOTING, SPEAKING

MIN_QUOTED_WORDS = 4  # Fewer words than this may be in scare quotes, unless a cue governs them.
_MAIN_RELATIONS = ("root", "parataxis", "conj")
_DASH = re.compile("[-–—―~]+")
# These words before a quotation show that the subject has spoken: `She issued a statement`.
_UTTERANCES = {"statement", "letter", "speech", "message", "tribute", "warning", "interview", ":"}


class CueChooser:
    """Answers who speaks, for one passage. Positions count the words of the passage."""

    def __init__(self, passage: Passage, pieces: list[range]) -> None:
        self.passage, self.words = passage, passage.words
        self._cues_of = cache(lambda sentence: list(find_cues(sentence)))
        self.depths = [0] * len(self.words)  # How many pieces hold each word.
        for piece in pieces:
            self.depths[piece.start : piece.stop] = [self.depths[piece.start] + 1] * len(piece)

    def beside(self, piece: range, is_embedded: bool) -> Cue | None:
        """Choose among the cues of the sentences in which the piece begins and ends.

        The best is one that directly follows. Next is the verb whose shortest argument holds the
        piece, then the nearest cue, and last a speaker who has no verb of speech.
        """
        depth = self.depths[piece.start - 1]
        first, last = map(self.passage.sentence_at, (piece.start - 1, piece[-1]))
        before = [cue for cue in self.cues(first, depth) if cue.place < piece.start]
        after = [cue for cue in self.cues(last, depth) if cue.place > piece.stop]
        if piece.stop + 2 < last.end and self.depths[piece.stop + 2] > depth and not is_embedded:
            after = []  # Another speaker's quotation follows at once, and those cues are its own.
        governing = [
            (cue.speaker is None, span["end"] - span["start"], cue)
            for cue in before + after
            for span in cue.contents
            if span["start"] < piece.stop - cue.sentence.start
            and span["end"] > piece.start - cue.sentence.start
        ]
        tag = self._tag(piece, last, is_embedded)
        if tag and (tag.verb in SPEAKING or not (before or after or is_embedded)):
            return tag
        if governing:
            return min(governing, key=lambda option: option[:2])[2]
        if is_embedded and len(piece) < MIN_QUOTED_WORDS:
            return None
        for cue in before[::-1] + after:
            if cue.verb not in QUOTING or (cue in before and not is_embedded):
                return cue
        for position, frame in first.frames.items():  # The stage `status` knows further verbs.
            source = frame.get("source") or {}
            is_outside = "start" in source and first.start + source["start"] not in piece
            if is_outside and first.start + position in piece:
                head = first.head_of(range(source["start"], source["end"]))
                return Cue(first, head, None, source, head, [])
        if _UTTERANCES.intersection(self.words[first.start : piece.start]):
            return self.actor(first)
        return None if is_embedded else self._signature(piece, last)

    def reporter(self, sentence: PlacedSentence) -> Cue | None:
        """Return the cue by which a sentence reports someone in its main clause."""
        for cue in self.cues(sentence, 0):
            is_main = sentence.relations[cue.position] in _MAIN_RELATIONS
            is_speech = cue.verb in SPEAKING or self._is_somebody(sentence.words[cue.head])
            if cue.speaker and (cue.verb == "according to" or (is_main and is_speech)):
                return cue
        return None

    def actor(self, sentence: PlacedSentence) -> Cue | None:
        """Return the subject of the sentence, if that is a name, `he`, `she` or `I`."""
        cues = (
            cue_of_noun(sentence, subject)
            for root in sentence.children[-1]
            for subject in sentence.dependents(root, "nsubj")
            if self._is_somebody(sentence.words[subject])
            and not self.depths[sentence.start + subject]
        )
        return next(cues, None)

    def _is_somebody(self, word: str) -> bool:
        return word.lower() in ("he", "she", "i") or word in self._names

    @cached_property
    def _names(self) -> set[str]:
        """Return the words that have a capital in mid-sentence, or before another such word."""
        pairs = [pair for sentence in self.passage.sentences for pair in pairwise(sentence.words)]
        later = {right for left, right in pairs if right.istitle() and left.isalpha()}
        return later | {left for left, right in pairs if left.istitle() and right.istitle()}

    def cues(self, sentence: PlacedSentence, depth: int) -> list[Cue]:
        """Return the sentence's cues that lie inside so many quotations."""
        return [cue for cue in self._cues_of(sentence) if self.depths[cue.place] == depth]

    def _tag(self, piece: range, last: PlacedSentence, is_embedded: bool) -> Cue | None:
        """Find the cue that directly follows, as in `"No," Jo sighed`. Any verb will do."""
        if is_embedded and STOPS.isdisjoint(self.words[piece.stop - 1 : piece.stop + 2]):
            return None
        start = max(piece.stop + 1 - last.start, 0)
        for position, frame in last.frames.items():
            if position >= start and frame.get("pos") == "VERB":
                cue = cue_of_verb(last, position)
                is_adjacent = cue.speaker and min(position, cue.speaker["start"]) - start in (0, 1)
                is_adjacent = is_adjacent and cue.head >= start and last.relations[start] != "cc"
                is_main = last.relations[position] in ("root", "parataxis", "ccomp")
                is_outside = self.depths[last.start + position] < self.depths[piece.start]
                if is_adjacent and is_main and is_outside:
                    return cue
        return None

    def _signature(self, piece: range, last: PlacedSentence) -> Cue | None:
        """Find a name after a dash, or a cue that a full stop has cut off: `"No." Jo said.`"""
        start = piece.stop + 1 + (self.words[piece.stop + 1 : piece.stop + 2] == ["."])
        if start + 1 >= len(self.words):
            return None
        sentence = self.passage.sentence_at(start + 1)
        index = start + 1 - sentence.start
        head = sentence.head_of(range(index, len(sentence.words)))
        # A plain hyphen may also begin an item of a list, so it needs a surer name.
        is_name = self._is_somebody(self.words[start + 1]) or self.words[start] != "-"
        if _DASH.fullmatch(self.words[start]) and self.words[start + 1].istitle() and is_name:
            return None if sentence.is_clause(head) else cue_of_noun(sentence, head)
        if sentence.start != start or sentence.paragraph != last.paragraph:
            return None
        cue = self._tag(piece, sentence, False)
        is_bare = (
            cue
            and cue.verb in SPEAKING
            and MARKS.isdisjoint(sentence.words)
            and not any(span["role"] == "ARG1" for span in cue.contents)
        )
        return cue if is_bare or self.words[start].islower() else None
