"""The senses that a word may have, its lemma, and what each sense's roles mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self

from ..arrays import Candidate
from ..language_codes import ENGLISH_CODE
from ..schema import ADJECTIVE, NOUN, VERB
from ..text.language import Language
from ..text.spelling import CACHED_WORDS

PARTS = {"VERB": VERB, "AUX": VERB, "NOUN": NOUN, "ADJ": ADJECTIVE}

_CORE_NUMBERS = frozenset(range(6))
_MAX_PARTICLE_DISTANCE = 8  # The farthest in EWT's training split is 6 words after its verb.
_NEAREST_PARTICLES = 2
# Outside English, an unseen form borrows the senses of the forms that share its stem. That is its
# longest beginning that they have too, within these lengths, which were chosen on Portuguese dev.
_MIN_STEM, _MAX_ENDING = 5, 3
_CACHED_SENSES = 4096
_CREDIT = (
    "The rolesets are adapted from PropBank's frame files 3.1, by the PropBank project "
    "(https://github.com/propbank/propbank-frames), under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/). Only names, aliases and roles are kept."
)


class Roleset(NamedTuple):
    """A sense's entry in PropBank's frame files."""

    definition: str
    roles: dict[int, tuple[str, str]]  # From a core number to its function tag and description.


class Report(NamedTuple):
    """For a sense of saying or believing: the core numbers of the speaker and of the content."""

    speaker: int
    contents: list[int]


@dataclass
class Entry:
    """One lemma's forms and senses, each with its parts of speech as bits.

    A sense's key is its name and its particle, or "" if it has none.
    """

    forms: dict[str, int] = field(default_factory=dict)
    senses: dict[tuple[str, str], int] = field(default_factory=dict)


class Usage(NamedTuple):
    """How often training saw a sense, and with which core numbers."""

    frames: int
    numbers: frozenset[int]


@lru_cache(CACHED_WORDS)
def form_of(word: str) -> str:
    """Return the word as the lexicon lists it. White space would break the packed strings."""
    return "_".join(word.lower().split())


class Lexicon:
    """PropBank's rolesets and the training data's senses, by the forms of their lemmas.

    It is saved as lists of strings, each of which is parsed only when a word needs it.
    The senses that training saw come first, and `counts` says how often it saw each.

    Its words are English. `of_language` gives the same senses by the words of another language.
    """

    def __init__(self, saved: Mapping[str, Any] | None = None) -> None:
        self._saved = dict(saved or {})
        self.senses: list[str] = self._saved.get("senses", [])
        self._usage: list[str] = self._saved.get("usage", [])  # "194 012"
        self._rolesets: list[str] = self._saved.get("rolesets", [])  # "give\t0PAG giver\t..."
        self._lemmas: list[str] = self._saved.get("lemmas", [])  # "sell\t1sold ...\t17:off ..."
        self.counts = [int(usage.split()[0]) for usage in self._usage]
        self.has_rolesets = bool(self._rolesets)
        self.reports = {
            sense: Report(*numbers) for sense, numbers in self._saved.get("reports", {}).items()
        }
        self.has_lemmas: bool = self._saved.get("has_lemmas", False)
        self.default_language: str = self._saved.get("default_language", ENGLISH_CODE)
        self._cached_language = cache(self._of_language)
        self._cached_readings = lru_cache(CACHED_WORDS)(self._readings_with_stem)
        self._cached_lemma = lru_cache(CACHED_WORDS)(self._lemma)
        self._cached_roleset = lru_cache(_CACHED_SENSES)(self._roleset)
        self._cached_entry = cache(self._entry)
        self._cached_lacks = lru_cache(_CACHED_SENSES)(self._lacks)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._saved,)  # Leave out the caches, which change with use.

    @classmethod
    def from_entries(
        cls,
        entries: Mapping[str, Entry],
        usage: Mapping[str, Usage],
        rolesets: Mapping[str, Roleset],
        *,
        has_lemmas: bool = True,
        dictionary: Mapping[str, str] | None = None,
        reports: Mapping[str, Report] | None = None,
    ) -> Self:
        """Pack a lexicon. Of two lemmas that fit a word equally well, the earlier wins."""
        senses = [*usage, *sorted(rolesets.keys() - usage.keys())]
        ids = {sense: index for index, sense in enumerate(senses)}
        saved = {
            "has_lemmas": has_lemmas,
            "senses": senses,
            "usage": [
                f"{count} {''.join(map(str, sorted(numbers)))}" for count, numbers in usage.values()
            ],
            "lemmas": [_pack_entry(lemma, entry, ids) for lemma, entry in entries.items()],
        }
        if rolesets:
            saved |= {
                "credit": _CREDIT,
                "rolesets": [_pack_roleset(rolesets.get(sense)) for sense in senses],
            }
        if reports:
            saved["reports"] = {sense: list(report) for sense, report in reports.items()}
        return cls(saved | ({"dictionary": dictionary} if dictionary else {}))

    def to_saved(self) -> dict[str, Any]:
        return dict(self._saved)

    def of_language(self, code: str) -> "Lexicon":
        """Return a lexicon that knows only the words that training saw in this language."""
        return self if code == ENGLISH_CODE else self._cached_language(code)

    def with_languages(self, others: Mapping[str, Mapping[str, Entry]]) -> Self:
        """Return a copy that also has these entries, by the code of their language."""
        packed = {
            code: [_pack_entry(lemma, entry, self._ids) for lemma, entry in entries.items()]
            for code, entries in others.items()
        }
        return type(self)(self._saved | {"other_lemmas": packed}) if packed else self

    def other_entries(self) -> dict[str, dict[str, Entry]]:
        return {
            code: self.of_language(code).entries() for code in self._saved.get("other_lemmas", {})
        }

    def entries(self) -> dict[str, Entry]:
        """Unpack every lemma, to build a larger lexicon from this one."""
        return dict(map(self._entry, range(len(self._lemmas))))

    def usage(self) -> dict[str, Usage]:
        return {
            sense: Usage(count, self._seen_numbers(index))
            for index, (sense, count) in enumerate(zip(self.senses, self.counts, strict=False))
        }

    def candidates(self, words: Sequence[str]) -> list[Candidate]:
        """List the senses that fit each word, and its particle where one is needed."""
        forms = list(map(form_of, words))
        candidates: list[Candidate] = []
        for word, readings in enumerate(map(self._cached_readings, forms)):
            after = forms[word + 1 : word + 1 + _MAX_PARTICLE_DISTANCE] if readings else []
            for sense, particle, parts in readings:
                if not particle:
                    candidates.append((word, word, sense, parts))
                elif particle in after:
                    partners = [i for i, other in enumerate(after, word + 1) if other == particle]
                    candidates += [(word, i, sense, parts) for i in partners[:_NEAREST_PARTICLES]]
        return candidates

    def senses_of(self, word: str) -> set[str]:
        """Return every sense that the word may have, with any particle."""
        form = form_of(word)
        readings = self._cached_readings(form) if form in self._rows else []
        return {self.senses[index] for index, _, _ in readings}

    def index(self, sense: str) -> int | None:
        return self._ids.get(sense)

    def roleset(self, sense: str) -> Roleset | None:
        return self._cached_roleset(sense)

    def lacks(self, sense: str) -> frozenset[int]:
        """Return the core numbers that neither the sense's roleset nor the training data has."""
        return self._cached_lacks(sense)

    def lemma(
        self,
        word: str,
        language: Language,
        pos: str | None,
        sense: str | None,
        particle: str | None = None,
    ) -> str:
        """Return the word's lemma. The sense decides, for example, if `found` is from "find"."""
        lemma = self._cached_lemma(word, language.guess_lemma, PARTS.get(pos or "", 0), sense)
        return f"{lemma} {particle.lower()}" if particle else lemma

    def _lemma(self, word: str, guess: Callable[..., str], part: int, sense: str | None) -> str:
        form = form_of(word)
        lemma, best = word.lower(), (False, False)
        for row in self._rows.get(form, ()):
            name, entry = self._cached_entry(row)
            has_part = _fits(entry.forms[form], part)
            # A noun or an adjective is not given the lemma of a verb that has the same form.
            if has_part or part == VERB:
                has_sense = any(listed == sense for listed, _ in entry.senses)
                if (fit := (has_sense, has_part)) > best:
                    lemma, best = word.lower() if name == form else name, fit
        if not any(best) and form.replace("-", "").isalpha() and part in self._dictionary:
            return guess(form, part, *self._dictionary[part])
        return lemma

    def _lacks(self, sense: str) -> frozenset[int]:
        if (roleset := self.roleset(sense)) is None:
            return frozenset()
        return _CORE_NUMBERS.difference(roleset.roles, self._seen_numbers(self._ids[sense]))

    def _roleset(self, sense: str) -> Roleset | None:
        index = self.index(sense)
        return (
            _unpack_roleset(self._rolesets[index]) if index is not None and self._rolesets else None
        )

    def _of_language(self, code: str) -> "Lexicon":
        lemmas = self._saved.get("other_lemmas", {}).get(code, [])
        return Lexicon(self._saved | {"lemmas": lemmas, "dictionary": {}, "guesses_stems": True})

    def _readings_with_stem(self, form: str) -> Sequence[tuple[int, str, int]]:
        """Return the form's readings if it is listed, or else those of the forms with its stem."""
        if form in self._rows:
            return self._readings(form)
        lengths = range(len(form), max(_MIN_STEM, len(form) - _MAX_ENDING) - 1, -1)
        listed = next(filter(None, (self._forms_by_stem.get(form[:end]) for end in lengths)), [])
        return sorted({*chain(*map(self._readings, listed))})

    @cached_property
    def _forms_by_stem(self) -> dict[str, list[str]]:
        by_stem: dict[str, list[str]] = {}
        for form in self._rows if self._saved.get("guesses_stems") else ():
            for end in range(_MIN_STEM, len(form) + 1):
                by_stem.setdefault(form[:end], []).append(form)
        return by_stem

    @cached_property
    def _dictionary(self) -> dict[int, tuple[set[str], dict[str, str]]]:
        """For a part of speech, its base forms and its irregular ones: "mouse mice:mouse"."""
        unpacked = {}
        for part, packed in self._saved.get("dictionary", {}).items():
            items = packed.split()
            irregular = dict(item.split(":") for item in items if ":" in item)
            unpacked[int(part)] = set(items), irregular
        return unpacked

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {sense: index for index, sense in enumerate(self.senses)}

    @cached_property
    def _rows(self) -> dict[str, tuple[int, ...]]:
        """For each form, the rows of its lemmas."""
        rows: dict[str, tuple[int, ...]] = {}
        for row, packed in enumerate(self._lemmas):
            for item in packed.split("\t")[1].split():
                form = item[1:]
                rows[form] = (*rows.get(form, ()), row)
        return rows

    def _entry(self, row: int) -> tuple[str, Entry]:
        lemma, forms, senses = self._lemmas[row].split("\t")
        items = ((item[0], *item[1:].partition(":")) for item in senses.split())
        return lemma, Entry(
            {item[1:]: int(item[0]) for item in forms.split()},
            {(self.senses[int(i)], particle): int(parts) for parts, i, _, particle in items},
        )

    def _readings(self, form: str) -> Sequence[tuple[int, str, int]]:
        """Return a form's senses, each with the particle that it needs and its parts."""
        merged: dict[tuple[int, str], int] = {}
        for row in self._rows[form]:
            entry = self._cached_entry(row)[1]
            form_parts = entry.forms[form]
            for (sense, particle), parts in entry.senses.items():
                if _fits(form_parts, parts):
                    key = (self._ids[sense], particle)
                    merged[key] = merged.get(key, 0) | (form_parts & parts or form_parts | parts)
        return [(*key, parts) for key, parts in sorted(merged.items())]

    def _seen_numbers(self, index: int) -> frozenset[int]:
        seen = self._usage[index].partition(" ")[2] if index < len(self._usage) else ""
        return frozenset(map(int, seen))


def _fits(parts: int, others: int) -> bool:
    """Tell whether two sets of parts of speech overlap. An unknown set (0) overlaps any."""
    return not parts or not others or bool(parts & others)


def _pack_entry(lemma: str, entry: Entry, ids: Mapping[str, int]) -> str:
    forms = " ".join(f"{parts}{form}" for form, parts in sorted(entry.forms.items()))
    senses = " ".join(
        f"{parts}{ids[sense]}:{particle}".removesuffix("" if particle else ":")
        for (sense, particle), parts in sorted(entry.senses.items())
    )
    return f"{lemma}\t{forms}\t{senses}"


def _unpack_roleset(packed: str) -> Roleset | None:
    if not packed:
        return None
    definition, *roles = packed.split("\t")
    parts = (role.partition(" ") for role in roles if role)
    return Roleset(definition, {int(tag[0]): (tag[1:], text) for tag, _, text in parts})


def _pack_roleset(roleset: Roleset | None) -> str:
    if roleset is None:
        return ""
    roles = "\t".join(f"{number}{tag} {text}" for number, (tag, text) in roleset.roles.items())
    return f"{roleset.definition}\t{roles}"
