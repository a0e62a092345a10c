"""Finds the cues in one sentence: the words, such as `Jo said`, that tell who speaks."""

from collections.abc import Iterator
from typing import NamedTuple

from ....schema import Span, Speaker
from ....syntax import positions_of
from ....tags import is_core_role, plain_role
from ....text.passages import PlacedSentence
from ..sources import cited_sources, source_phrase
from .marks import MARKS
from .verbs import QUOTING, SPEAKING

_PUT_IT = (["it", ","], ["it", ":"], ["it", "."])  # As in `As Jo put it, ...`


class Cue(NamedTuple):
    """Who speaks, and with what verb. Positions count the words of the cue's own sentence."""

    sentence: PlacedSentence
    position: int  # Of the verb or, without one, of the speaker's head word.
    verb: str | None  # Its lemma, or `according to`.
    speaker: Speaker | None  # Nobody speaks in `It was said` or in `She never said`.
    head: int  # The speaker's head word.
    contents: list[Span]  # The verb's other core arguments.

    @property
    def place(self) -> int:
        """Return `position` as it is counted in the whole passage."""
        return self.sentence.start + self.position


def find_cues(sentence: PlacedSentence) -> Iterator[Cue]:
    """Yield a cue for each listed verb, and then for each `according to`."""
    for position, frame in sentence.frames.items():
        lemma = frame.get("lemma")
        is_idiom = lemma == "put" and sentence.words[position + 1 : position + 3] in _PUT_IT
        if (lemma in SPEAKING or lemma in QUOTING or is_idiom) and frame.get("pos") == "VERB":
            yield cue_of_verb(sentence, position)
    for speaker in cited_sources(sentence).values():
        head = sentence.head_of(range(speaker["start"], speaker["end"]))
        yield Cue(sentence, head, "according to", speaker, head, [])


def cue_of_noun(sentence: PlacedSentence, head: int) -> Cue:
    return Cue(sentence, head, None, source_phrase(sentence, head, sentence.extent(head)), head, [])


def cue_of_verb(sentence: PlacedSentence, verb: int) -> Cue:
    """Take the verb's agent for the speaker or, if its frame has none, its subject in the tree."""
    frame, words, above = sentence.frames[verb], sentence.words, sentence.heads[verb]
    spans = [span for span in frame.get("spans") or [] if is_core_role(plain_role(span["role"]))]
    agents = [span for span in spans if span["role"] == "ARG0"]
    contents = [span for span in spans if not span["role"].endswith("ARG0")]
    cue = Cue(sentence, verb, frame.get("lemma"), None, verb, contents)
    if frame.get("negated") or cue.verb == "quote":
        return cue
    if above in sentence.frames and sentence.frames[above].get("lemma") in ("quote", "cite"):
        for head in sentence.dependents(above, "obj", "nsubj:pass")[-1:]:  # `quoted Jo as saying`
            return cue._replace(
                position=above, speaker=cue_of_noun(sentence, head).speaker, head=head
            )
    is_inverted = (verb == 0 or words[verb - 1] in MARKS) and words[verb].endswith(("d", "s"))
    if is_inverted and cue.verb in SPEAKING:  # In `cried a voice`, the model may see an object.
        agents += [span for span in contents if span["start"] == verb + 1]
    if agents:
        head = agents[0].get("head", agents[0]["start"])
        return cue._replace(
            speaker=source_phrase(sentence, head, positions_of(agents[0])), head=head
        )
    shares_subject = words[verb].endswith("ing") and sentence.relations[verb] == "advcl"
    for head in sentence.dependents(above if shares_subject else verb, "nsubj"):
        if words[head] not in ("who", "which", "that"):
            return cue._replace(speaker=cue_of_noun(sentence, head).speaker, head=head)
    return cue
