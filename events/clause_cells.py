"""The columns that statements and triples share, and the cells that a clause puts in them."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ..core.frames.display import frame_lemma, least_score, sense_lemma
from ..core.languages.english.clauses import Clause, Clauses
from ..core.languages.english.naming import mention_name, put_names, without_article
from ..core.languages.english.phrases import Argument, by_name, name_words, split_preposition
from ..core.schema import Mention, Record
from .rows import Row, checked_for_events
from .wording import Wording, named_source

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "action", "object", "head", "relation", "tail"), str),
    **dict.fromkeys(("subject_type", "object_type", "status", "source", "sense"), str),
    **{"negated": bool, "happened": float, "time": str, "place": str, "score": float},
    **{"sentence": str, "char_start": int, "char_end": int},
}


class ClauseCells:
    """Writes out the parts of one sentence's clauses."""

    def __init__(self, record: Record) -> None:
        self.record = checked_for_events(record)
        self.sentence, self.wording = Clauses(record), Wording(record)

    def spell(self, words: Sequence[int], names: Mapping[int, str] | None = None) -> str:
        """Write the words as the text has them. A space stands for any that are left out.

        `names` has other text for some of the words.
        """
        text, bounds = "", self.wording.bounds
        for previous, word in pairwise([-2, *words]):
            piece = (names or {}).get(word, self.wording.words[word])
            is_next = previous == word - 1
            is_joined = bounds and (
                bounds[previous][1] >= bounds[word][0] if is_next else piece[:1] in ",;:.)”"
            )
            text += piece if is_joined or not piece else f" {piece}"
        return re.sub(" +", " ", text).strip()

    def find(self, argument: Argument) -> tuple[list[int], Mention | None]:
        """Return the words to count an argument by, and the mention that they are."""
        words, mentions = name_words(self.sentence, argument), self.sentence.mentions
        return words, None if argument.is_clause else mentions.find(words[0], words[-1] + 1)

    def parties(self, column: str, arguments: list[Argument], clause: Clause | None = None) -> Row:
        """Give the cells of `subject` or `object`, and of its type, for some conjuncts."""
        mentions, names, types = self.sentence.mentions, [], []
        for argument in arguments:
            words, mention = self.find(argument)
            name = mention_name(mentions, mention)
            if not (name or argument.is_clause) and (changes := put_names(mentions, words)):
                name = self.spell(words, changes)  # As in `Acme's plant` for `its plant`.
            name = without_article(name) if name else self.spell(words)
            # One who is `against the plan` is not the plan.
            if clause and clause.verb.get("lemma") == "be" and not argument.is_clause:
                name = f"{self.spell(split_preposition(self.sentence, argument)[0])} {name}"
            names.append(name.lstrip())
            types.append(mention.get("type") if mention else None)
        return {
            column: "; ".join(names) or None,
            f"{column}_type": "; ".join(dict.fromkeys(filter(None, types))) or None,
        }

    def as_written(self, head: Argument | None, relation: list[int], tail: Argument | None) -> Row:
        """Give `head`, `relation` and `tail`. The tail's preposition goes to the relation."""
        preposition, tail = split_preposition(self.sentence, tail) if tail else ([], None)
        return {
            "head": head and self.spell(by_name(self.sentence, head).words),
            "relation": self.spell(relation + preposition),
            "tail": tail and self.spell(by_name(self.sentence, tail).words),
        }

    def of_event(self, clause: Clause) -> Row:
        """Give the cells that are the same in all of a clause's rows."""
        event, verb = clause.event, clause.verb
        circumstances = {
            column: [self.spell(each.words) for each in clause.others if each.role.endswith(ending)]
            for column, ending in (("time", "M-TMP"), ("place", "M-LOC"))
        }
        return {
            # A noun has its sense's verb: `decide` for `decision`.
            "action": (event.get("pos") == "NOUN" and sense_lemma(event))
            or frame_lemma(self.record, event),
            "status": verb.get("status"),
            "source": named_source(self.record, verb),
            "sense": event.get("sense"),
            "negated": event.get("negated") or verb.get("negated"),
            "happened": verb.get("happened"),
            **{column: "; ".join(texts) or None for column, texts in circumstances.items()},
            "score": least_score(event),
            **self.of_word(event["predicate"]),
        }

    def of_word(self, position: int) -> Row:
        """Give the sentence and, for raw text, the word's offsets in the input."""
        bounds, offset = self.wording.bounds, self.record.get("char_start")
        if not bounds or not isinstance(offset, int):
            return {"sentence": self.wording.text}
        start, end = (offset + bound for bound in bounds[position])
        return {"sentence": self.wording.text, "char_start": start, "char_end": end}
