"""Links each frame to its parent: the frame whose argument holds it most tightly."""

from bisect import bisect_left

from ..features.lexicon import Lexicon
from ..languages.english.senses import is_auxiliary, is_light
from ..syntax import ParsedSentence
from ..tags import is_predicate_role, plain_role


def mark_parents(sentence: ParsedSentence, _: Lexicon) -> None:
    """Set `parent` and `parent_role`. Of two frames that hold each other, only one is a parent."""
    frames, predicates = sentence.frames, list(sentence.frames)
    links = []
    for parent, frame in frames.items():
        frame["parent"] = frame["parent_role"] = None
        if is_light(frame) or is_auxiliary(frame):
            continue
        for span in frame["spans"]:
            start, end, role = span["start"], span["end"], span["role"]
            if not (is_predicate_role(role) or role == "ARGM-LVB"):
                inside = predicates[bisect_left(predicates, start) : bisect_left(predicates, end)]
                links += [
                    (end - start, sentence.heads[parent] == child, child, parent, role)
                    for child in inside
                ]
    # The shortest span wins. On a tie, a link that goes against the tree comes last.
    for _length, _is_reversed, child, parent, role in sorted(links):
        if frames[child]["parent"] is None:
            ancestor: int | None = parent
            while ancestor is not None and ancestor != child:
                ancestor = frames[ancestor]["parent"]
            if ancestor is None:  # The link closes no cycle.
                frames[child].update({"parent": parent, "parent_role": plain_role(role)})
