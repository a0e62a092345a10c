"""Finds the phrase for whoever says or believes something, within one sentence."""

from ...features.lexicon import Lexicon
from ...schema import Speaker
from ...syntax import ParsedSentence, positions_of
from ...tags import core_number, is_core_role

_DESCRIPTIONS = ("appos", "acl", "acl:relcl", "parataxis")
_OPINIONS = ("view", "opinion", "estimation")


def speaker_of(sentence: ParsedSentence, word: int, lexicon: Lexicon) -> Speaker | None:
    """Return who speaks or thinks with this word: its role for that, or else its active subject."""
    frame = sentence.frames.get(word) or {"predicate": word, "spans": []}
    report = lexicon.reports.get(frame.get("sense") or "")
    # In `the man suspected of it`, the model may take the man for the one who suspects.
    is_participle = sentence.relations[word] == "acl" and sentence.words[word].endswith("ed")
    for span in frame["spans"]:
        if is_participle and span["start"] < word:
            continue
        is_speaker = core_number(span["role"]) == (report.speaker if report else 0)
        is_clause = sentence.is_clause(span["head"], positions_of(span))
        if is_speaker and is_core_role(span["role"]) and not is_clause:
            return source_phrase(sentence, span["head"], positions_of(span))
    subjects = sentence.dependents(word, "nsubj") if frame.get("pos") != "NOUN" else []
    if subjects and sentence.words[subjects[0]].lower() not in ("it", "who", "which", "that"):
        return source_phrase(sentence, subjects[0], sentence.extent(subjects[0]))
    return None


def cited_sources(sentence: ParsedSentence) -> dict[int, Speaker]:
    """Return the source of each clause with `according to` or `in her view`, by its head.

    `He fled, according to police` has one, and `He acted according to the rules` has none.
    """
    words, heads, sources = sentence.words, sentence.heads, {}
    for start in [at for at, word in enumerate(words[:-2]) if word in ("according", "According")]:
        is_adverbial = any(
            (span["start"], span["role"]) == (start, "ARGM-ADV")
            for frame in sentence.frames.values()
            for span in frame.get("spans") or []
        )
        is_aside = start == 0 or not words[start - 1].isalnum() or is_adverbial
        noun = max(heads[start], heads[start + 1])
        if is_aside and words[start + 1] == "to" and noun > start + 1:
            clause = heads[start] if heads[noun] == start else heads[noun]
            within = range(start + 2, sentence.extent(noun).stop)
            sources[clause] = source_phrase(sentence, noun, within)
    for noun in [at for at, word in enumerate(words) if word in _OPINIONS]:
        holders = sentence.dependents(noun, "nmod:poss", "nmod")
        is_aside = "in" in (words[word].lower() for word in sentence.dependents(noun, "case"))
        if holders and is_aside:
            sources[heads[noun]] = source_phrase(sentence, holders[0], sentence.extent(holders[0]))
    return sources


def source_phrase(sentence: ParsedSentence, head: int, within: range) -> Speaker:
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
    for place in sentence.dependents(head, "nmod", within=range(head, end)):
        is_of = sentence.words[sentence.extent(place).start] == "of"
        if sentence.dependents(place, "acl") and not is_of:  # As in `CNN in a report aired today`.
            end = min(end, sentence.extent(place).start)
    while (
        end - 1 > head
        and sentence.relations[end - 1] in ("punct", "case")
        and sentence.words[end - 1] != ")"
    ):
        end -= 1
    return {"start": start, "end": end, "text": " ".join(sentence.words[start:end])}
