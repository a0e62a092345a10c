"""Says who `I` and `we` are. That depends on who speaks, which the linker does not know."""

from typing import cast

from ....schema import Mention
from ....text.passages import PlacedSentence
from ..mention_index import MentionIndex, identity_of
from ..pronouns import FIRST_PLURAL, FIRST_SINGULAR, SECOND_PERSON, is_plural, is_pronoun
from .cues import Cue
from .marks import MARKS

_PERSONAL = FIRST_SINGULAR | FIRST_PLURAL | SECOND_PERSON


def forget_names(sentence: PlacedSentence) -> None:
    """Replace each mention that is `I`, `we` or `you` by a copy without the linker's name."""
    if mentions := sentence.record.get("mentions"):
        sentence.record["mentions"] = [
            mention | {"name": None} if _pronoun(sentence, mention) in _PERSONAL else mention
            for mention in mentions
        ]


def speaker_mention(cue: Cue | None) -> Mention | None:
    if cue is None or cue.speaker is None:
        return None
    return MentionIndex(cue.sentence).find(cue.speaker["start"], cue.speaker["end"])


def link_to_speaker(sentence: PlacedSentence, quoted: range, cue: Cue, speaker: Mention) -> None:
    """Make `I` the person who speaks, and `we` the organization that speaks.

    A pronoun between further quotation marks may be someone else's, and so it is left.
    """
    head = cue.sentence.words[speaker.get("head", cue.head)]
    is_several = head in ("and", "or") or (speaker.get("form") != "name" and is_plural(head))
    is_person = speaker.get("type") == "person" and head not in ("Q", "Q.", "A", "A.")
    pronouns = FIRST_SINGULAR if is_person and not is_several else set()
    if speaker.get("type") == "organization":
        pronouns = FIRST_PLURAL
    link = {**identity_of(speaker), "score": speaker.get("score")}
    for mention in sentence.record.get("mentions") or []:
        if mention["start"] in quoted and _pronoun(sentence, mention) in pronouns:
            marks = [word in MARKS for word in sentence.words[quoted.start : mention["start"]]]
            if sum(marks) % 2 == 0:
                mention.update(cast(Mention, link))


def _pronoun(sentence: PlacedSentence, mention: Mention) -> str:
    """Return the pronoun that the mention is, or "". A corpus's mentions have no `name` to mend."""
    is_predicted_pronoun = "name" in mention and mention.get("form") == "pronoun"
    word = sentence.words[mention.get("head", mention["start"])]
    return word.lower() if is_predicted_pronoun and is_pronoun(word) else ""
