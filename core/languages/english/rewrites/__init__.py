"""Rewrites labelled sentences into constructions that corpora lack, and keeps their labels.

Each kind of rewrite is a function of a sentence and the `Corpus`. It returns a new record, or None
if it does not suit the sentence.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, zip_longest

from ....schema import Record
from ....syntax import ParsedSentence
from . import fronting, names, passives, questions, quotations
from .corpus import Corpus

KINDS: dict[str, Callable[[ParsedSentence, Corpus], Record | None]] = {
    "split quotation": quotations.split_by_speaker,
    "split report": partial(quotations.split_by_speaker, quoted=False),
    "quoted clause": quotations.quote_clause,
    "fronted manner": partial(fronting.front_modifier, roles=("ARGM-MNR",)),
    "fronted circumstance": partial(
        fronting.front_modifier, roles=("ARGM-TMP", "ARGM-LOC", "ARGM-CAU", "ARGM-PRP", "ARGM-ADV")
    ),
    "fronted participle": fronting.front_participle,
    "unusual name": names.rename,
    "question": questions.ask,
    "yes or no": partial(questions.ask, yes_or_no=True),
    "passive": passives.make_passive,
    "stranding passive": partial(passives.make_passive, stranding=True),
    "passive light verb": partial(passives.make_passive, light_verb=True),
}


class Rewriter:
    """Rewrites the records that have spans and a UD tree. One seed always gives one result."""

    def __init__(self, records: Sequence[Record], seed: int) -> None:
        self._corpus = Corpus(records, seed)

    def rewrite(self, count: int) -> list[Record]:
        """Return at most `count` rewrites. The kinds take turns."""
        turns = zip_longest(*(self.of_kind(kind) for kind in KINDS))
        return list(islice(filter(None, chain.from_iterable(turns)), count))

    def of_kind(self, kind: str) -> Iterator[Record]:
        """Yield one rewrite of each sentence that suits the kind, in random order."""
        corpus = self._corpus
        for sentence in corpus.random.sample(corpus.sentences, len(corpus.sentences)):
            if record := KINDS[kind](sentence, corpus):
                yield record | {"id": f"{kind}:{sentence.record.get('id')}"}
