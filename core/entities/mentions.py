"""Converts between a mention's span and its head word, by the sentence's tree.

The linker works on head words alone (Dobrovolskii, 2021). A coordination is headed by its
conjunction, so that `Ann and Bo` and `Ann` have different heads.
"""

from ..frames.headwords import span_head
from ..syntax import ParsedSentence

# These dependents of a noun are outside its phrase. Most belong to a clause that it heads.
_OUTSIDE = frozenset({
    "case", "mark", "cc", "cc:preconj", "conj", "appos", "punct", "parataxis", "list", "orphan",
    "discourse", "vocative", "dislocated", "reparandum", "cop", "aux", "aux:pass", "expl", "nsubj",
    "nsubj:pass", "nsubj:outer", "csubj", "csubj:outer", "advcl", "advcl:relcl", "advmod", "obl",
    "obl:unmarked",
})  # fmt: skip


def mention_head(sentence: ParsedSentence, start: int, end: int) -> int:
    """Return the head word of the mention that has this span."""
    span = range(start, end)
    head = span_head(sentence.record["heads"], start, end)
    conjuncts = sentence.dependents(head, "conj", within=span)
    conjunctions = [
        word for conjunct in conjuncts for word in sentence.dependents(conjunct, "cc", within=span)
    ]
    return conjunctions[-1] if conjunctions else head


def mention_span(sentence: ParsedSentence, head: int) -> range:
    """Return the span of the mention that has this head word."""
    conjunct = sentence.heads[head]
    if (
        sentence.relations[head] == "cc"
        and conjunct >= 0
        and sentence.relations[conjunct] == "conj"
    ):
        first, last = _phrase(sentence, sentence.heads[conjunct]), _phrase(sentence, conjunct)
        return range(min(first.start, head), max(last.stop, head + 1))
    return _phrase(sentence, head)


def _phrase(sentence: ParsedSentence, head: int) -> range:
    inside = [
        child for child in sentence.children[head] if sentence.relations[child] not in _OUTSIDE
    ]
    below = (word for child in inside for word in sentence.subtree(child))
    words = [head, *(word for word in below if sentence.relations[word] != "punct")]
    return range(min(words), max(words) + 1)
