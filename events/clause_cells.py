"""The columns that statements and triples share, and the cells that a clause puts in them."""

from collections.abc import Sequence
from itertools import groupby

from ..core.frames.display import frame_lemma, least_score, sense_lemma, source_name
from ..core.languages.english.clauses import Clause, Clauses
from ..core.languages.english.phrases import Argument, by_name, name_words, split_preposition
from ..core.schema import Record
from .rows import Row
from .wording import Wording

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("subject", "action", "object", "head", "relation", "tail"), str),
    **dict.fromkeys(("subject_type", "object_type", "status", "source", "sense"), str),
    **{"negated": bool, "happened": float, "time": str, "place": str, "score": float},
    **{"sentence": str, "char_start": int, "char_end": int},
}


class ClauseCells:
    """Writes out the parts of one sentence's clauses."""

    def __init__(self, record: Record) -> None:
        self.record, self.sentence, self.wording = record, Clauses(record), Wording(record)

    def spell(self, words: Sequence[int]) -> str:
        """Write the words as the text has them. A space stands for any that are left out."""
        text = ""
        for _, pairs in groupby(enumerate(words), key=lambda pair: pair[1] - pair[0]):
            run = [word for _, word in pairs]
            piece = self.wording.of({"start": run[0], "end": run[-1] + 1, "text": ""})
            is_closing = self.wording.bounds and piece[:1] in ",;:.)”"
            text += piece if is_closing or not text else f" {piece}"
        return text

    def name(self, clause: Clause, argument: Argument) -> str:
        """Return the phrase to count by. One who is `against the plan` is not the plan."""
        keeps_preposition = clause.verb.get("lemma") == "be" and not argument.is_clause
        preposition = split_preposition(self.sentence, argument)[0] * keeps_preposition
        return self.spell(preposition + name_words(self.sentence, argument))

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
            "source": source_name(self.record, verb) or None,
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
