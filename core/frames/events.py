"""Links a sentence's frames: which one lies in which, and by whose account each one stands."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..features.lexicon import Report
from ..schema import Frame, Phrase, Span, is_auxiliary, is_light
from ..tags import core_number, is_predicate_role, plain_role
from .syntax import Syntax

_QUOTES = {'"', "“", "”", "``", "''", "‘", "’", "'"}
# A role of a frame without a VerbNet link is taken for what is said only in quotation marks.
_QUOTING = Report(0, [1])
_DESCRIPTIONS = ("appos", "acl", "acl:relcl", "parataxis")


class _Account(NamedTuple):
    words: range
    source: Phrase


def mark_parents(frames: list[Frame], syntax: Syntax) -> None:
    """Set `parent` and `parent_role`. Of two frames that hold each other, only one is a parent."""
    by_position = {frame["predicate"]: frame for frame in frames}
    positions, links = sorted(by_position), []
    for frame in frames:
        frame["parent"] = frame["parent_role"] = None
        if is_light(frame) or is_auxiliary(frame):
            continue
        holder = frame["predicate"]
        for span in frame["spans"]:
            start, end, role = span["start"], span["end"], span["role"]
            if not (is_predicate_role(role) or role == "ARGM-LVB"):
                for held in positions[bisect_left(positions, start) : bisect_left(positions, end)]:
                    links.append((end - start, syntax.heads[holder] == held, held, holder, role))
    for _, _, held, holder, role in sorted(links):
        if by_position[held]["parent"] is None:
            above: int | None = holder
            while above is not None and above != held:
                above = by_position[above]["parent"]
            if above is None:
                by_position[held].update({"parent": holder, "parent_role": plain_role(role)})


def mark_sources(frames: list[Frame], syntax: Syntax, reports: Mapping[str, Report]) -> None:
    """Set `source` by the narrowest account that holds the predicate."""
    accounts = [own for frame in frames for own in _reported(frame, syntax, reports)]
    sources: list[Phrase | None] = [None] * len(syntax.words)
    for words, source in sorted(
        [*accounts, *_according(frames, syntax)], key=lambda account: -len(account.words)
    ):
        sources[words.start : words.stop] = [source] * len(words)
    for frame in frames:
        found = sources[frame["predicate"]]
        frame["source"] = found and found.copy()


def _reported(frame: Frame, syntax: Syntax, reports: Mapping[str, Report]) -> list[_Account]:
    """`Police said he fled`, but not `Police named the man who fled`: that is the writer's word."""
    spans, report = frame["spans"], reports.get(frame.get("sense") or "")
    if report is None and not any(_is_quotation(span, syntax) for span in spans):
        return []
    speaker, contents = report or _QUOTING
    numbered = [(core_number(plain_role(s["role"])), s) for s in spans if s["role"][:2] != "R-"]
    who = next((span for number, span in numbered if number == speaker), None)
    said = [span for number, span in numbered if number in contents]
    if who is None or not any(syntax.is_clause(s["head"], _words(s)) for s in said):
        return []
    source = _source(syntax, who["head"], _words(who))
    return [_Account(_words(span), source) for span in said]


def _is_quotation(span: Span, syntax: Syntax) -> bool:
    if plain_role(span["role"]) != "ARG1":
        return False
    is_quoted = span["start"] > 0 and syntax.words[span["start"] - 1] in _QUOTES
    return span["role"].endswith("-DSP") or (
        is_quoted and syntax.relations[span["head"]] == "ccomp"
    )


def _according(frames: list[Frame], syntax: Syntax) -> Iterator[_Account]:
    """`He fled, according to police`, but not `He acted according to the rules`."""
    words, heads = syntax.words, syntax.heads
    for at in [at for at, word in enumerate(words[:-2]) if word in ("according", "According")]:
        is_aside = at == 0 or not words[at - 1].isalnum()
        is_aside = is_aside or any(
            (span["start"], span["role"]) == (at, "ARGM-ADV") for f in frames for span in f["spans"]
        )
        noun = max(heads[at], heads[at + 1])
        if is_aside and words[at + 1] == "to" and noun > at + 1:
            end = syntax.extent(noun).stop
            top = heads[at] if heads[noun] == at else heads[noun]
            clause = syntax.extent(top) if top >= 0 else range(len(words))
            source = _source(syntax, noun, range(at + 2, end))
            yield _Account(range(clause.start, at), source)
            yield _Account(range(end, clause.stop), source)


def _source(syntax: Syntax, head: int, within: range) -> Phrase:
    """Leave out a preposition before the phrase, and what describes it further after a comma."""
    start, end = within.start, within.stop
    while start < head and syntax.relations[start] in ("case", "fixed", "punct"):
        start += 1
    for at in syntax.below(head, _DESCRIPTIONS, range(head, end)):
        first = syntax.extent(at).start
        if first > head and (syntax.relations[at] != "appos" or syntax.words[head].istitle()):
            end = min(end, first)
    while end - 1 > head and syntax.relations[end - 1] == "punct":
        end -= 1
    return syntax.phrase(start, end)


def _words(span: Span) -> range:
    return range(span["start"], span["end"])
