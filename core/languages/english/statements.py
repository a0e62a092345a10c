"""Writes a clause as a sentence that is true to the text when it is read alone.

A clause is cut loose only if its own words, with `According to`, show its status. Any other clause
is given inside the smallest one around it that can be cut loose: `Congress tried to cut the tax`.
"""

import re
from bisect import bisect, insort
from collections.abc import Callable, Mapping, Sequence

from ...schema import Frame, Speaker
from .arguments import is_participant
from .clauses import Clause, Clauses
from .complements import SUBJECTS
from .modality import HEARSAY
from .naming import as_phrase, better_name, put_names
from .phrases import Argument, trimmed, without_asides
from .pronouns import FIRST_PERSON_FORMS, is_plural, is_pronoun, is_relative, uncapitalised
from .saying import ASSERTING
from .verb_groups import AUXILIARIES
from .words import QUOTATION_MARKS

# This writes out the words at some positions, with other text in the place of some of them.
Spell = Callable[[Sequence[int], Mapping[int, str]], str]

_SUPPOSING = {"if", "unless", "whether", "until", "before", "lest", "so", "or", "nor", "than"}
_ASKING = {"how", "what", "whatever", "who", "whoever", "why"}
_AS_OBJECT = {"I": "me", "he": "him", "she": "her", "we": "us", "they": "them"}


def makes_statement(sentence: Clauses, clause: Clause) -> bool:
    """Tell a clause from a verb that is only a part of another's statement.

    `Began to sell vans` is one statement, whose action is `sell`. A purpose makes none of its own.
    """
    relation, first = sentence.relations[clause.top], sentence.words[clause.relation[0]]
    if clause.verb["predicate"] in sentence.leading or (
        first == "to" and relation in ("acl", "advcl")
    ):
        return False
    if clause.head is None:  # It may be an order.
        return bool(clause.others) and relation in ("root", "")
    ends_chain = any(
        word in sentence.by_top and word in sentence.leading for word in clause.relation
    )
    return (
        bool(clause.others) or ends_chain or not sentence.heads or _can_be_finite(sentence, clause)
    )


def write_statement(sentence: Clauses, clause: Clause, spell: Spell) -> str:
    """Write the smallest clause that stands alone and holds this one, or else the sentence."""
    anchor, words = _anchor(sentence, clause), list(range(len(sentence.words)))
    frame = (anchor or clause).verb
    last = (sentence.subtree(anchor.top) if anchor else words)[-2:]
    is_question = frame.get("status") != "fact" and "?" in (sentence.words[word] for word in last)
    if anchor:
        words = _clause_words(sentence, anchor, needed=clause.top)
    mark = _cut_quotation_mark(sentence, words) if anchor and not frame.get("source") else None
    if mark is not None:
        insort(words, mark)
    head = [at for at in anchor.head.words if at not in words] if anchor and anchor.head else []
    is_named = (frame.get("source") or {}).get("start") in head + words
    source = None if is_named else frame.get("source")
    is_opened_before = mark is not None and mark < frame["predicate"]
    # `I` needs no name beside its speaker, as in `Li: I left`.
    kept = FIRST_PERSON_FORMS if is_named else set()
    free = [word for word in head + words if sentence.words[word].lower() not in kept]
    named = source.get("entity") if source else None
    names = put_names(sentence.mentions, free, named, begins_quoted=is_opened_before)
    text = (
        _in_order(sentence, anchor, words, lambda part: spell(part, names))
        if anchor
        else spell(trimmed(sentence, words), names)
    )
    if mark is not None:  # The quotation goes on in another sentence, so it lacks one mark here.
        text = f'"{text}' if is_opened_before else f'{text}."'
    words += head
    is_marked = is_named or any(sentence.words[word].lower() in HEARSAY for word in words)
    is_claim = frame.get("status") in ("claimed", "denied")
    return _attributed(text, source, is_claim and not is_marked, "?" if is_question else ".")


def _cut_quotation_mark(sentence: Clauses, words: list[int]) -> int | None:
    """Return the sentence's only quotation mark, if it stood among these words."""
    marks = [at for at, word in enumerate(sentence.words) if word in QUOTATION_MARKS]
    return marks[0] if len(marks) == 1 and words and words[0] < marks[0] < words[-1] else None


def write_apposition(
    name: str, verb: str, description: str, source: Speaker | None, is_claim: bool
) -> str:
    return _attributed(f"{name} {verb} {uncapitalised(description)}", source, is_claim, ".")


def _attributed(text: str, speaker: Speaker | None, is_claim: bool, end: str) -> str:
    """Make the words a sentence that names their source, or says that they are only a claim."""
    source = " ".join((speaker or {}).get("text", "").split())
    if speaker and (name := better_name(speaker, source)) and name not in source:
        source = as_phrase(name, speaker)
    if source and end == "?":
        text = f"{source} asked: {_capitalised(text)}"
    elif source:
        source = uncapitalised(source)
        text = f"According to {_AS_OBJECT.get(source, source)}, {uncapitalised(text)}"
    elif is_claim:
        text = f"Reportedly, {uncapitalised(text)}"
    return _capitalised(text) + ("" if re.search(r"[.?!][\"”']?$", text) else end)


def form_of_be(sentence: Clauses, subject: Argument, *, is_past: bool) -> str:
    noun = sentence.words[subject.head]
    is_joined = sentence.dependents(subject.head, "conj", within=subject.words)
    is_name = noun.istitle() and subject.head > 0 and not is_pronoun(noun)
    is_several = bool(is_joined or (is_plural(noun) and not is_name))
    return (("is", "are"), ("was", "were"))[is_past][is_several]


def _anchor(sentence: Clauses, clause: Clause) -> Clause | None:
    """Find the smallest clause that holds this one and can be cut loose."""
    path = [clause.top]
    while sentence.heads and sentence.heads[path[-1]] >= 0:
        path.append(sentence.heads[path[-1]])
    anchor = outer = None
    for inner in (sentence.by_top[word] for word in reversed(path) if word in sentence.by_top):
        is_root = sentence.relations[inner.top] == "root"
        is_shown = inner.verb.get("status") == "fact" or (
            outer is not None and outer is anchor and _shows_status(sentence, inner, outer)
        )
        if is_root or (is_shown and _can_be_finite(sentence, inner)):
            anchor = inner
        outer = inner
    return anchor


def _can_be_finite(sentence: Clauses, clause: Clause) -> bool:
    """Tell whether it has a subject and a tense, or is a participle that `was` completes."""
    top, relation = clause.top, sentence.relations[clause.top]
    first = sentence.words[clause.relation[0]].lower()
    if clause.head is None or first.endswith("ing") or "to" in (first, sentence.words[top - 1]):
        return False
    if relation.endswith("relcl"):  # Only `who`, `which` and `that` can give way to their noun.
        links = [at for at in sentence.extent(top) if at < top and is_relative(sentence.words[at])]
        # `The time it was sold` has no place for its noun once it is cut loose.
        parties = [each for each in (clause.head, *clause.others) if is_participant(each.role)]
        has_noun = any(sentence.heads[top] in party.words for party in parties)
        return has_noun and all(
            sentence.relations[at] in (*SUBJECTS, "obj", "mark") for at in links
        )
    if sentence.dependents(top, *SUBJECTS):  # `What a queue is` needs its `They know`.
        opening = {sentence.words[word] for word in sentence.subtree(top)[:2]}
        return relation != "xcomp" and opening.isdisjoint(_ASKING)
    if relation == "conj" and sentence.relations[sentence.heads[top]] != "conj":
        first_clause = sentence.by_top.get(sentence.heads[top])
        return first_clause is not None and _can_be_finite(sentence, first_clause)
    return relation in ("acl", "advcl") and clause.head is not clause.subject


def _shows_status(sentence: Clauses, clause: Clause, outer: Clause) -> bool:
    """Tell whether a clause that is no fact can do without the words of the clause around it."""
    frame, top = clause.verb, clause.top
    source, outer_source = (_source(each.verb) for each in (clause, outer))
    has_modal = any(span["role"] == "ARGM-MOD" for span in frame.get("spans") or [])
    has_subject = bool(sentence.dependents(top, *SUBJECTS))
    shown = {
        "claimed": source and not frame.get("negated"),
        "denied": source and frame.get("negated") and has_subject,
        "untrue": frame.get("negated") and has_subject,
        "open": has_modal and has_subject and sentence.relations[top] != "advcl",
    }
    links = {sentence.words[at].lower() for at in sentence.dependents(top, "mark", "cc")}
    if not shown.get(frame.get("status") or "") or links & _SUPPOSING:
        return False
    if sentence.relations[top] == "ccomp":
        is_asserted = outer.verb.get("lemma") in ASSERTING and outer.verb.get("status") == "fact"
        return bool(source) and is_asserted
    is_beside = sentence.relations[top] in ("conj", "parataxis", "advcl", "acl:relcl")
    return is_beside and source == outer_source and outer.verb.get("status") in ("fact", "claimed")


def _clause_words(sentence: Clauses, clause: Clause, needed: int) -> list[int]:
    """Return the words below the clause's head, less those that make statements of their own."""
    top, frame = clause.top, clause.verb
    words, children = set(sentence.subtree(top)), sentence.children[top]
    # All before a link goes with it, as `even` does in `even when she was young`.
    links = [
        child
        for child in children
        if child < top
        and sentence.relations[top] != "root"
        and (sentence.relations[child] == "mark" or is_relative(sentence.words[child]))
    ]
    for child in children:
        relation, below = sentence.relations[child], sentence.subtree(child)
        joiners = {sentence.words[at] for at in sentence.dependents(child, "cc")}
        # In `It rained, he thinks`, nothing else would show whose word it is.
        is_saying = child in sentence.frames and sentence.frames[child].get("lemma") in ASSERTING
        is_only_sign = not frame.get("source") and (
            frame.get("parent") in below or (is_saying and relation == "parataxis")
        )
        is_beside = relation in ("conj", "parataxis") and child in sentence.by_top
        is_apart = is_beside and not is_only_sign and joiners.isdisjoint(_SUPPOSING)
        is_link = relation == "cc" or child in links or (links and child < links[0])
        is_quotation_mark = frame.get("source") and sentence.words[child] in QUOTATION_MARKS
        if needed not in below and (is_apart or is_link or is_quotation_mark):
            words.difference_update(below)
    for other in clause.others:  # Both verbs of `bought and sold vans` have the object.
        if other.is_clause or other.head > top:
            words.update(other.words)
    if any(other.is_clause and other.head < top for other in clause.others):
        words.update(at for at in range(min(words), top) if sentence.words[at] == ",")
    return trimmed(sentence, without_asides(sentence, sorted(words), needed))


def _in_order(
    sentence: Clauses, clause: Clause, words: list[int], spell: Callable[[list[int]], str]
) -> str:
    """Bring in the subject that a clause shares with another, or the noun that it describes."""
    head, top, relation = clause.head, clause.top, sentence.relations[clause.top]
    has_subject = any(word in words for word in sentence.dependents(top, *SUBJECTS))
    if head and not has_subject and relation != "root":
        rest = trimmed(sentence, sorted({*words, *clause.relation}.difference(head.words)))
        has_auxiliary = any(sentence.relations[word] in AUXILIARIES for word in clause.relation)
        is_participle = head is not clause.subject and not has_auxiliary and relation != "acl:relcl"
        auxiliary = [form_of_be(sentence, head, is_past=True)] if is_participle else []
        return " ".join([spell(head.words), *auxiliary, spell(rest)])
    noun = [
        word
        for other in clause.others
        if relation == "acl:relcl" and sentence.heads[top] in other.words
        for word in other.words
        if word not in words
    ]
    after_verb = bisect(words, clause.relation[-1])
    if not noun:
        return spell(words)
    return f"{spell(words[:after_verb])} {uncapitalised(spell(noun + words[after_verb:]))}"


def _source(frame: Frame) -> str:
    return " ".join((frame.get("source") or {}).get("text", "").split())


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
