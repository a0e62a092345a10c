"""Gathers a verb's arguments from its spans, and from the tree where the frame lacks one.

The model leaves a span out if its bounds are unsure, or if it lies outside the clause.
"""

from collections.abc import Iterator

from ...schema import Frame, Span
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, is_continuation, plain_role
from .complements import GOVERNED, SUBJECTS
from .implications import IMPLICATIONS, JUDGING
from .phrases import Argument, as_argument
from .pronouns import is_relative

_NO_ARGUMENT = ("M-DIS", "M-PRR", "M-ADJ")
_PARTICIPANTS = ("M-COM", "M-DIR", "M-GOL")
_ROLES_BY_RELATION = {
    **dict.fromkeys(("obj", "xcomp", "ccomp"), "ARG1"),
    **dict.fromkeys(("obl", "advmod"), "ARGM-ADV"),
    **{"iobj": "ARG2", "obl:agent": "ARG0", "obl:unmarked": "ARGM-TMP"},
}


def is_participant(role: str) -> bool:
    """Tell who takes part from a circumstance, such as a time. A user's own roles all take part."""
    return bool(role) and (not role.startswith(("ARGM-", "AM-")) or role.endswith(_PARTICIPANTS))


def labelled_arguments(
    sentence: ParsedSentence, spans: list[Span], verb: set[int]
) -> list[Argument]:
    """Join each span to its continuations. `verb` holds the words that are in no argument."""
    arguments: list[Argument] = []
    for span in sorted(spans, key=lambda span: span["start"]):
        role, within = plain_role(span["role"]), positions_of(span)
        head = span["head"] if span.get("head") in within else within[-1]
        words = [word for word in within if word not in verb]
        # `When` is no time of `arrived` in `when Mia arrived`.
        is_link = len(words) == 1 and is_relative(sentence.words[head]) and not is_participant(role)
        if not words or is_link or role.startswith("R-") or role.endswith(_NO_ARGUMENT):
            continue
        argument = as_argument(sentence, role, head, words)
        earlier = [at for at, other in enumerate(arguments) if other.role == role]
        # In `He seems to know`, the two pieces of one role stay apart.
        if is_continuation(span["role"]) and earlier and sentence.relations[head] != "xcomp":
            first = arguments.pop(earlier[-1])
            is_clause = first.is_clause or argument.is_clause
            argument = Argument(role, first.head, first.words + argument.words, is_clause)
        arguments.append(argument)
    return arguments


def corrected_agents(
    sentence: ParsedSentence, arguments: list[Argument], top: int
) -> list[Argument]:
    """Take the deed off an `ARG0` where the tree shows that it is not the one who acts."""
    relation, verb = sentence.relations[top], sentence.words[top]
    agent = next((each for each in arguments if each.role == "ARG0" and each.head < top), None)
    if agent is None or sentence.dependents(top, *SUBJECTS):
        return arguments
    if relation == "acl" and verb.endswith("ed") and not sentence.dependents(top, "aux", "obj"):
        corrected = agent._replace(role="ARG1")  # As in `the farmer mentioned in the video`.
    elif (objects := _acting_objects(sentence, top)) and not (
        objects[0] in agent.words or is_relative(sentence.words[objects[0]])
    ):
        corrected = as_argument(sentence, "ARG0", objects[0], sentence.subtree(objects[0]))
    else:
        return arguments
    return [corrected if argument is agent else argument for argument in arguments]


def unlabelled_arguments(
    sentence: ParsedSentence, verb: int, top: int, taken: set[int]
) -> Iterator[Argument]:
    """Yield the verb's dependents, or what follows `is`, if none of their words is taken."""
    for child in sentence.children[top] if top == verb else [top]:
        role, words = _ROLES_BY_RELATION.get(sentence.relations[child]), sentence.subtree(child)
        if child == top:
            later = sentence.dependents(top, "conj", "parataxis", within=range(top, words[-1] + 1))
            end = min((sentence.extent(clause).start for clause in later), default=words[-1] + 1)
            role, words = (
                "ARG2",
                [word for word in words if verb < word < end and word not in taken],
            )
        is_free = child in words and taken.isdisjoint(words)
        if role and is_free and not is_relative(sentence.words[child]):
            yield as_argument(sentence, role, child, words)


def find_head(
    sentence: ParsedSentence, arguments: list[Argument], verb: Frame, top: int
) -> Argument | None:
    """Find the grammatical subject, or else the last participant before the verb."""
    participants = [each for each in arguments if is_participant(each.role)]
    for word in sentence.dependents(top, *SUBJECTS):
        if holder := next((each for each in participants if word in each.words), None):
            return holder
        if sentence.relations[word] == "expl":  # `There` has no role in `There is a risk`.
            return Argument("", word, [word])
        if (
            verb.get("pos") != "NOUN"
            and not any(word in each.words for each in arguments)
            and not is_relative(sentence.words[word])
        ):
            role = "ARG1" if sentence.relations[word].endswith("pass") else verb.get("first_role")
            return as_argument(sentence, role or "ARG0", word, sentence.subtree(word))
    before = [each for each in participants if each.head < verb["predicate"] and not each.is_clause]
    if before or verb.get("pos") == "NOUN":
        return max(before, key=lambda each: (core_number(each.role) == 0, each.head), default=None)
    for word in _implicit_subjects(sentence, verb["predicate"], top)[:1]:
        if not (is_relative(sentence.words[word]) or any(word in each.words for each in arguments)):
            role = verb.get("first_role") or "ARG0"
            return as_argument(sentence, role, word, sentence.subtree(word))
    return None


def _implicit_subjects(sentence: ParsedSentence, verb: int, top: int) -> list[int]:
    """Find `They` in `They left without paying`, and `us` in `They asked us to pay`."""
    is_active = sentence.words[verb].endswith("ing") or sentence.dependents(top, "mark", "nsubj")
    if not is_active or sentence.dependents(top, "aux:pass", "nsubj:pass"):
        return []
    wanted = ["nsubj"]
    while not sentence.dependents(top, *SUBJECTS):
        if (objects := _acting_objects(sentence, top)) is not None:
            return objects
        relation = sentence.relations[top]
        if relation not in ("xcomp", "advcl", "conj") or (top := sentence.heads[top]) < 0:
            return []
        if relation == "xcomp":
            if controllers := sentence.dependents(top, "iobj", "obj"):
                return controllers
            wanted.append("nsubj:pass")
    return sentence.dependents(top, *wanted)


def _acting_objects(sentence: ParsedSentence, clause: int) -> list[int] | None:
    """Find `Bo` in `Ann accused Bo of lying`, and `Clark` in `They quoted Clark as saying`.

    Return `None` where the subject above acts, as in `Ann won by lying`. Return nobody where the
    words leave it open, as `Ann paid a reward for finding it` does.
    """
    if sentence.relations[clause] != "advcl" or clause < (governor := sentence.heads[clause]):
        return None
    marks = {sentence.words[word].lower() for word in sentence.dependents(clause, "mark")}
    objects = sentence.dependents(governor, "iobj", "obj", "nsubj:pass")
    lemma = sentence.frames[governor].get("lemma") if governor in sentence.frames else None
    if lemma in JUDGING and marks & {"of", "for", "over", "with"}:
        return objects
    if "against" in marks:  # As in `Ann warned against paying`.
        return []
    if not objects:
        return None
    if "as" in marks or ("from" in marks and (lemma, "from") in IMPLICATIONS):
        return objects
    role = sentence.frames[clause].get("parent_role") if clause in sentence.frames else None
    is_purpose = "to" in marks and core_number(role or "") is None
    return [] if marks & GOVERNED and not is_purpose else None
