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
    "obl:unmarked", "dep",
})  # fmt: skip
# A phrase does not reach past these, so `coins` in `coins and medals of gold` stands alone.
_BARRIERS = frozenset({"case", "cop", "nsubj", "conj", "appos"})
_CLOSING_MARKS = {"(": ")", "[": "]", "“": "”", '"': '"'}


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
        first = sentence.heads[conjunct]
        # What follows the last conjunct, and depends on the first, belongs to them all.
        phrases = _phrase(sentence, first, _BARRIERS - {"conj"}), _phrase(sentence, conjunct)
        start = min(head, *(phrase.start for phrase in phrases))
        return range(start, max(head + 1, *(phrase.stop for phrase in phrases)))
    return _phrase(sentence, head)


def subject_of_object(sentence: ParsedSentence, head: int) -> list[int]:
    """Return the subject of the verb whose object this word is, if it is one."""
    is_object = sentence.relations[head] in ("obj", "iobj")
    return sentence.dependents(sentence.heads[head], "nsubj") if is_object else []


def _phrase(sentence: ParsedSentence, head: int, barriers: frozenset[str] = _BARRIERS) -> range:
    stops = sentence.dependents(head, *barriers)
    left = max((stop for stop in stops if stop < head), default=-1)
    right = min((stop for stop in stops if stop > head), default=len(sentence.words))
    inside = [
        child
        for child in sentence.children[head]
        if left < child < right and sentence.relations[child] not in _OUTSIDE
    ]
    below = (word for child in inside for word in sentence.subtree(child))
    words = [head, *(word for word in below if sentence.relations[word] != "punct")]
    return _with_closing_mark(sentence.words, min(words), max(words) + 1)


def _with_closing_mark(words: list[str], start: int, end: int) -> range:
    """Add the next word if it closes a bracket or a quotation that began in the span."""
    unclosed: list[str] = []
    for word in words[start:end]:
        if unclosed[-1:] == [word]:
            unclosed.pop()
        elif word in _CLOSING_MARKS:
            unclosed.append(_CLOSING_MARKS[word])
    return range(start, end + (bool(unclosed) and words[end : end + 1] == unclosed[-1:]))
