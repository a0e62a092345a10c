"""Finds the turns of a transcript, each of which begins with a label such as `Priya:`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ....schema import Speaker
from ....text.passages import Passage, PlacedSentence
from .cues import Cue

_NAME = r"[A-ZÀ-Þ][\w.'’-]*(?: (?:- |(?:van|von|de|der|al|bin) )?[A-ZÀ-Þ.][\w.'’-]*){0,4}"
_TIME = r"[\[(]? ?\d\d?:[\d:]+(?: [AaPp][Mm])? ?[\])]?"
_ROLE = rf"\( [^()]{{1,40}} \)|, {_NAME}"
# This matches words with a space between each two. A label may be bold, or have a time or a role.
_LABEL = re.compile(
    rf"(?P<before>(?:\*\* )?(?:{_TIME} (?:- )?)?)(?P<name>{_NAME}|(?i:speaker) \d\d?)"
    rf"(?: {_TIME}| (?:{_ROLE}))?(?: \*\*)? :(?: \*\*)?(?= |\Z)|(?:[QA] ?\.|Q)(?= [A-Z]|\Z)"
)
_MAX_LABEL_WORDS = 16
# The last word of a header, a field of a form or an item of a list, none of which speaks.
_HEADER = re.compile(
    r"""(?:subject|from|to|b?cc|re|fwd?|date|sent|time|note|nb|n\.b\.|p\.?s\.?|tip|hint|update|edit
    |error|info|debug|danger|important|example|source|title|name|address|e-?mail|phone|tel|fax|web
    |url|link|page|price|cost|total|status|type|result|method|background|summary|abstract|aim|goal
    |purpose|problem|cause|effect|issue|risk|impact|fix|pro|con|step|task|topic|agenda|present|place
    |venue|when|where|who|what|why|how|author|photo|image|figure|table|fact|myth|verdict|overview
    |input|output|by|law|notice|reason|scope|context|detail|feature|benefit|item|rule|before|after|first|second
    |third|finally|today|yesterday|tomorrow|\w+day|disclaimer|reminder|key|design|speed|size|owner
    |\w{3,}(?:tion|sion|ment|ness|[ir]ty|ance|ence|ive|ure|ology)|\w{4,}ing)s?""",
    re.VERBOSE | re.IGNORECASE,
)
# One of these words, soon after a label, shows that people are talking.
_TALK = re.compile(
    "i|me|my|we|us|our|you|your|he|she|they|it|please|yes|no|ok(?:ay)?|sorry|thanks|hi|too|[?!]"
    r"|n?['’](?:t|ll|ve|re|m)",
    re.IGNORECASE,
)
_TALK_WORDS = 12


class Turn(NamedTuple):
    label: range
    words: range
    cue: Cue | None  # A header begins a stretch that nobody speaks.


def find_turns(passage: Passage, speaking: Cue | None) -> Iterator[Turn]:
    """Yield the turns. The first may be the rest of `speaking`'s, from the passage before.

    One label does not make a transcript. It takes two, and a name that recurs or a sign of talk.
    """
    # `A.` labels an answer only where `Q.` labels a question. Elsewhere it numbers an item.
    has_questions = any(sentence.words[0] in ("Q", "Q.") for sentence in passage.sentences)
    sentences = (
        sentence
        for sentence in passage.sentences
        if has_questions or sentence.words[0] not in ("A", "A.") or sentence.words[1:2] == [":"]
    )
    labelled = list(filter(None, map(_read_label, sentences)))
    cues = [turn.cue for turn in labelled if turn.cue]
    names = {cue.speaker["text"] for cue in cues if cue.speaker}
    is_sustained = speaking is not None or len(names) < len(cues)
    talkative = [turn for turn in labelled if turn.cue and _is_talk(passage, turn.label.stop)]
    if not (is_sustained or (len(names) > 1 and 2 * len(talkative) >= len(cues))):
        return
    # Where only one side has labels, or no label recurs, an unlabelled paragraph may be anyone's.
    spans_paragraphs = speaking is not None or (is_sustained and len(names) > 1)
    first = Turn(range(0), range(0), speaking)
    last = Turn(range(len(passage.words), 0), range(0), None)
    for turn, following in pairwise([first, *labelled, last]):
        words = range(turn.label.stop, following.label.start)
        if words and not spans_paragraphs:
            words = range(words.start, min(words.stop, passage.paragraph_end(words.start)))
        yield turn._replace(words=words)


def _is_talk(passage: Passage, start: int) -> bool:
    return any(map(_TALK.fullmatch, passage.words[start : start + _TALK_WORDS]))


def _read_label(sentence: PlacedSentence) -> Turn | None:
    """Return the turn that this sentence begins, if any. Its `words` are not known yet."""
    words = [word.replace(" ", "_") for word in sentence.words[:_MAX_LABEL_WORDS]]
    if not (match := _LABEL.match(" ".join(words))):
        return None
    start, name_words = (match["before"] or "").count(" "), (match["name"] or words[0]).split(" ")
    name = range(start, start + len(name_words))
    speaker: Speaker = {"start": start, "end": name.stop, "text": " ".join(name_words)}
    cue = Cue(sentence, start, None, speaker, sentence.head_of(name), [])
    is_header = len(name) <= 2 and _HEADER.fullmatch(name_words[-1])
    label = range(sentence.start, sentence.start + match[0].count(" ") + 1)
    return Turn(label, range(0), None if is_header else cue)
