"""Lists the PropBank senses that a word may have, also a word that training never saw."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from os.path import commonprefix

_LONGEST_ENDING = 5
_SHORTEST_STEM = 2
_SHORTEST_KNOWN_STEM = 3


class SenseLexicon:
    """The senses that training gave each word, and the spelling rules that follow from them."""

    def __init__(self, senses: Sequence[str], words: Mapping[str, Sequence[int]]) -> None:
        self.words = words
        self.by_lemma: dict[str, list[int]] = defaultdict(list)
        for index, sense in enumerate(senses):
            self.by_lemma[_lemma(sense)].append(index)
        # For each ending of a word: how many letters to cut and what to add to reach its lemma.
        self.rules: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for word, indices in words.items():
            for lemma in sorted({_lemma(senses[index]) for index in indices}):
                stem = len(commonprefix([word, lemma]))  # noqa: RUF071
                if stem >= _SHORTEST_STEM:
                    rule = (len(word) - stem, lemma[stem:])
                    # What holds for `robbed` must not be applied to `absorbed`.
                    is_doubled = word[stem - 1] == word[stem : stem + 1]
                    shortest = max(rule[0] + is_doubled, 1)
                    for size in range(shortest, min(_LONGEST_ENDING, len(word)) + 1):
                        self.rules[word[-size:]][rule] += 1

    def candidates(self, word: str) -> Sequence[int]:
        """Return the known senses to choose from: the word's own, or else its likely lemma's."""
        word = word.lower()
        if word in self.words:
            return self.words[word]
        for lemma in (word, *self._lemmas(word, _SHORTEST_KNOWN_STEM)):
            if lemma in self.by_lemma:
                return self.by_lemma[lemma]
        return []

    def invent(self, word: str) -> str:
        """Return the first sense of the word's likeliest lemma."""
        word = word.lower()
        return f"{next(iter(self._lemmas(word, _SHORTEST_STEM)), word)}.01"

    def _lemmas(self, word: str, shortest_stem: int) -> list[str]:
        """Apply the rules, those of the longest ending first. A rule seen once is an exception."""
        return [
            word[: len(word) - cut] + added
            for size in range(min(_LONGEST_ENDING, len(word)), 0, -1)
            for (cut, added), count in self.rules.get(word[-size:], Counter()).most_common()
            if count > 1 and len(word) - cut >= shortest_stem
        ]


def _lemma(sense: str) -> str:
    """Return `sell` for `sell.01`, and for `sell_out.04`."""
    return sense.rsplit(".", 1)[0].split("_")[0]
