"""Builds a model's lexicon from PropBank's rolesets, the training data and a lemma library."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import filterfalse

from ...core.features.lexicon import PARTS, Entry, Lexicon, Usage, form_of
from ...core.language_codes import is_english, language_of
from ...core.languages.english.word_forms import (
    PART_NAMES,
    british_spellings,
    inflect,
    is_typo,
    lemmas_of,
    packed_dictionary,
)
from ...core.schema import ADJECTIVE, NOUN, VERB, Frame, Record
from ...core.tags import core_number, is_predicate_role
from ...core.text.spelling import spelling
from ...data.corpora.frame_files import FrameEntry
from .label_checks import frames_in
from .reporting import find_reports

_ALIAS_PARTS = {"v": VERB, "n": NOUN, "j": ADJECTIVE}
_PHRASAL_SENSE = re.compile(r"[a-z-]+(?:_[a-z]+)+\.[0-9]+")


def build_lexicon(
    train: list[Record], known: Lexicon, rolesets: Mapping[str, FrameEntry] | None
) -> Lexicon:
    """Add the training data's senses, and PropBank's if given, to a lexicon.

    The senses that `known` was trained on keep their indices, so that their weights stay valid.
    """
    table = _LemmaTable()
    if known.has_lemmas:
        table.entries.update(known.entries())
    else:
        for word, entry in known.entries().items():
            for sense, _ in entry.senses:
                table.add_frame([word], {"predicate": 0, "sense": sense})
    known_lemmas = list(table.entries)
    for sense, frame_entry in (rolesets or {}).items():
        table.add_aliases(sense, frame_entry.aliases)
    counts = Counter(
        table.add_frame(record["words"], frame)
        for record in filter(is_english, train)
        for frame in record.get("frames") or []
    )

    table.fix_spellings()
    lemmas = [*known_lemmas, *sorted(table.entries, key=lambda lemma: (-counts[lemma], lemma))]
    meanings = {sense: roleset for sense in known.senses if (roleset := known.roleset(sense))}
    meanings |= {sense: frame_entry.roleset for sense, frame_entry in (rolesets or {}).items()}
    entries = {lemma: table.entries[lemma] for lemma in lemmas}
    dictionary = packed_dictionary() if meanings else None
    usage, reports = _count_usage(train, known), known.reports | find_reports(rolesets or {})
    english = Lexicon.from_entries(entries, usage, meanings, dictionary=dictionary, reports=reports)
    return english.with_languages(_other_entries(train, known))


def _other_entries(train: list[Record], known: Lexicon) -> dict[str, dict[str, Entry]]:
    """Return the entries of the languages other than English. They hold only what was seen."""
    others = known.other_entries()
    for record in filterfalse(is_english, train):
        entries = others.setdefault(language_of(record), {})
        for frame in record.get("frames") or []:
            form = form_of(spelling(record["words"][frame["predicate"]]))
            entry = entries.setdefault(form_of(frame.get("lemma") or "") or form, Entry())
            part = PARTS.get(str(frame.get("pos")), 0)
            entry.forms[form] = entry.forms.get(form, 0) | part
            if sense := frame.get("sense"):
                entry.senses[sense, ""] = entry.senses.get((sense, ""), 0) | part
    return others


class _LemmaTable:
    """The lemmas so far, each with its forms and senses."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = defaultdict(Entry)

    def add_aliases(self, sense: str, aliases: tuple[tuple[str, str], ...]) -> None:
        stem, sense_particle = _split_name(sense)
        spellings = [(form_of(text), _ALIAS_PARTS[pos]) for text, pos in aliases if pos != "l"]
        whole_words = {alias for alias, _ in spellings}
        for alias, part in spellings:
            first, particle = _split_name(alias)
            if not particle:
                # `check` is listed under check_in.02, but only `check in` has that sense.
                is_bare = sense_particle and alias in inflect(stem, VERB)
                self._add(alias, part, sense, sense_particle if is_bare else "")
            elif sense_particle or first in whole_words:
                self._add(first, part, sense, particle)
                if part == NOUN or _is_noun(first + particle):
                    self._add(first + particle, NOUN, sense, "")
            else:
                self._add(alias.replace("_", "-"), part, sense, "")

    def add_frame(self, words: list[str], frame: Frame) -> str:
        """Add the predicate of a training frame under its lemma, and return that lemma."""
        form, sense = form_of(spelling(words[frame["predicate"]])), frame.get("sense")
        stem, sense_particle = _split_name(form_of(sense or ""))
        lemma, parts = _lemma_and_parts(form, frame, stem)
        # An underscore marks a particle only in a sense name of PropBank's style.
        if _PHRASAL_SENSE.fullmatch(sense or "") and (lemma == stem or form in inflect(stem, VERB)):
            particle = sense_particle
        else:
            particle = _marked_particle(words, frame)
        for part in [part for part in PART_NAMES if part & parts] or [0]:
            self._add(lemma, part, sense, particle)
        forms = self.entries[lemma].forms
        forms[form] = forms.get(form, 0) | parts
        return lemma

    def fix_spellings(self) -> None:
        """Drop the forms that only a typo supports, and give British spellings their senses."""
        for lemma, entry in list(self.entries.items()):
            entry.forms = {
                form: parts for form, parts in entry.forms.items() if not is_typo(form, lemma)
            }
            for british in british_spellings(lemma):
                for (sense, particle), parts in entry.senses.items():
                    for part in (part for part in PART_NAMES if part & parts):
                        self._add(british, part, sense, particle)

    def _add(self, lemma: str, part: int, sense: str | None, particle: str) -> None:
        entry = self.entries[lemma]
        for form in inflect(lemma, part):
            entry.forms[form] = entry.forms.get(form, 0) | part
        if sense:
            entry.senses[sense, particle] = entry.senses.get((sense, particle), 0) | part


def _count_usage(train: list[Record], known: Lexicon) -> dict[str, Usage]:
    """Return how often each sense occurs, and with which core arguments.

    A sense keeps the larger of its old count and its new one, because the data may be the same.
    """
    counts: Counter[str] = Counter()
    numbers: dict[str, set[int]] = defaultdict(set)
    for frame in frames_in(train):
        if sense := frame.get("sense"):
            counts[sense] += 1
            numbers[sense] |= {
                number
                for span in frame.get("spans") or []
                if (number := core_number(span["role"])) is not None
            }
    usage = known.usage()
    for sense in sorted(counts):
        count, seen = usage.get(sense, Usage(0, frozenset()))
        usage[sense] = Usage(max(count, counts[sense]), seen | numbers[sense])
    return usage


def _split_name(name: str) -> tuple[str, str]:
    """Split `turn_off.07` or `turn_off` into `turn` and `off`; `turn.01` into `turn` and ""."""
    first, second, *_ = [*name.rsplit(".", 1)[0].split("_"), ""]
    return first, second


def _marked_particle(words: list[str], frame: Frame) -> str:
    """Return the first word after the predicate in a `V` or `C-V` span, as CoNLL-2005 marks it."""
    positions = sorted(
        position
        for span in frame.get("spans") or []
        if is_predicate_role(span["role"])
        for position in range(max(span["start"], frame["predicate"] + 1), span["end"])
    )
    return next((form_of(spelling(words[i])) for i in positions if words[i].isalpha()), "")


def _lemma_and_parts(form: str, frame: Frame, stem: str) -> tuple[str, int]:
    """Return the lemma and the parts of speech, from the frame or else from the lemma library."""
    part = PARTS.get(str(frame.get("pos")), 0)
    given = str(frame.get("lemma") or "").lower().split()
    if given and part:
        return given[0], part
    stem = given[0] if given else stem
    # The library cannot tell whether `'s` is `be` or `have`, but the sense can.
    if stem and part in (0, VERB) and (form in inflect(stem, VERB) or form.startswith("'")):
        return stem, VERB
    lemmas = lemmas_of(form)
    lemma = next(iter(given or [name for pos, name in lemmas.items() if part in (0, pos)]), form)
    return lemma, part or sum(pos for pos, name in lemmas.items() if name == lemma)


def _is_noun(word: str) -> bool:
    return lemmas_of(word).get(NOUN) == word
