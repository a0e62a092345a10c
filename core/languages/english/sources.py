"""Finds each frame's source within its sentence: who is reported to say or believe it."""

from collections.abc import Iterator
from typing import NamedTuple

from ...features.lexicon import Lexicon, Report
from ...schema import Frame, Phrase, Span
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, plain_role

_QUOTATION_MARKS = {'"', "“", "”", "``", "''", "‘", "’", "'"}
# Any verb can introduce a direct quotation. Then ARG0 speaks, and ARG1 is what is said.
_QUOTING = Report(0, [1])
_DESCRIPTIONS = ("appos", "acl", "acl:relcl", "parataxis")


class _Attribution(NamedTuple):
    words: range
    source: Phrase


def mark_sources(sentence: ParsedSentence, lexicon: Lexicon) -> None:
    """Set `source` from the narrowest attribution that holds the predicate."""
    if not lexicon.reports:
        return
    attributions = [
        *(
            found
            for frame in sentence.frames.values()
            for found in _reported(frame, sentence, lexicon)
        ),
        *_according_to(sentence),
    ]
    sources: list[Phrase | None] = [None] * len(sentence.words)
    for words, source in sorted(attributions, key=lambda attribution: -len(attribution.words)):
        sources[words.start : words.stop] = [source] * len(words)
    for predicate, frame in sentence.frames.items():
        found = sources[predicate]
        frame["source"] = found and found.copy()


def _reported(frame: Frame, sentence: ParsedSentence, lexicon: Lexicon) -> list[_Attribution]:
    """Attribute the clause in `Police said he fled`.

    Only a clause counts. In `Police named the man who fled`, the fleeing is the writer's word.
    """
    spans, report = frame["spans"], lexicon.reports.get(frame.get("sense") or "")
    if report is None and not any(_is_quotation(span, sentence) for span in spans):
        return []
    speaker_number, content_numbers = report or _QUOTING
    numbered = [
        (core_number(plain_role(span["role"])), span) for span in spans if span["role"][:2] != "R-"
    ]
    speaker = next((span for number, span in numbered if number == speaker_number), None)
    contents = [span for number, span in numbered if number in content_numbers]
    has_clause = any(sentence.is_clause(span["head"], positions_of(span)) for span in contents)
    if speaker is None or not has_clause:
        return []
    source = _source_phrase(sentence, speaker["head"], positions_of(speaker))
    return [_Attribution(positions_of(span), source) for span in contents]


def _is_quotation(span: Span, sentence: ParsedSentence) -> bool:
    if plain_role(span["role"]) != "ARG1":
        return False
    is_quoted = span["start"] > 0 and sentence.words[span["start"] - 1] in _QUOTATION_MARKS
    return span["role"].endswith("-DSP") or (
        is_quoted and sentence.relations[span["head"]] == "ccomp"
    )


def _according_to(sentence: ParsedSentence) -> Iterator[_Attribution]:
    """Attribute `He fled, according to police`, but not `He acted according to the rules`."""
    words, heads = sentence.words, sentence.heads
    for start in [at for at, word in enumerate(words[:-2]) if word in ("according", "According")]:
        is_adverbial = any(
            (span["start"], span["role"]) == (start, "ARGM-ADV")
            for frame in sentence.frames.values()
            for span in frame["spans"]
        )
        is_aside = start == 0 or not words[start - 1].isalnum() or is_adverbial
        noun = max(heads[start], heads[start + 1])
        if is_aside and words[start + 1] == "to" and noun > start + 1:
            end = sentence.extent(noun).stop
            clause_head = heads[start] if heads[noun] == start else heads[noun]
            clause = sentence.extent(clause_head) if clause_head >= 0 else range(len(words))
            source = _source_phrase(sentence, noun, range(start + 2, end))
            yield _Attribution(range(clause.start, start), source)
            yield _Attribution(range(end, clause.stop), source)


def _source_phrase(sentence: ParsedSentence, head: int, within: range) -> Phrase:
    """Leave out a preposition before the phrase, and any description that follows it."""
    start, end = within.start, within.stop
    while start < head and sentence.relations[start] in ("case", "fixed", "punct"):
        start += 1
    for description in sentence.dependents(head, *_DESCRIPTIONS, within=range(head, end)):
        first = sentence.extent(description).start
        # After a common noun, an apposition is usually the name itself: `the mayor, Jo Li`.
        is_name = sentence.relations[description] == "appos" and not sentence.words[head].istitle()
        if first > head and not is_name:
            end = min(end, first)
    while end - 1 > head and sentence.relations[end - 1] == "punct":
        end -= 1
    return sentence.phrase(start, end)
