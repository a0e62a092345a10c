"""Finds which mention a phrase is, and so who it is."""

from typing import cast

from ...schema import Identity, Mention
from ...syntax import ParsedSentence
from .parties import is_name_after
from .pronouns import is_relative


class MentionIndex:
    """A sentence's mentions, by their head words."""

    def __init__(self, sentence: ParsedSentence) -> None:
        self.sentence, mentions = sentence, sentence.record.get("mentions") or []
        self.by_head = {mention["head"]: mention for mention in mentions if "head" in mention}
        self._by_bounds = {(mention["start"], mention["end"]): mention for mention in mentions}

    def find(self, start: int, end: int) -> Mention | None:
        """Return the mention that has the phrase's head word or, failing that, its bounds.

        A relative pronoun stands for its noun, and `the mayor, Jo Li` stands for `Jo Li`.
        """
        sentence, words = self.sentence, range(start, end)
        if not (self.by_head and sentence.heads and sentence.record.get("heads")):
            return self._by_bounds.get((start, end))
        tops = (word for word in words if sentence.heads[word] not in words)
        head = max(tops, key=lambda word: len(sentence.children[word]), default=start)
        clause = sentence.heads[head]
        if is_relative(sentence.words[head]) and sentence.relations[clause] == "acl:relcl":
            head, words = sentence.heads[clause], range(head)
        names = sentence.dependents(head, "appos", within=words)
        # A coordination is headed by its last conjunction.
        conjuncts = sentence.dependents(head, "conj", within=words)
        heads = [word for other in conjuncts for word in sentence.dependents(other, "cc")][-1:]
        heads = heads or [name for name in names if is_name_after(sentence, name)] + [head]
        found = filter(None, map(self.by_head.get, heads))
        return next(found, self._by_bounds.get((start, end)))


def identity_of(mention: Mention | None) -> Identity:
    return cast(Identity, {key: mention and mention.get(key) for key in ("entity", "type", "name")})
