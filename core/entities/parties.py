"""The stage `names`, which gives each party and source the entity, type and name of its mention."""

from collections.abc import Iterable, Iterator
from typing import cast

from ..features.lexicon import Lexicon
from ..languages.english.phrases import is_name_after
from ..languages.english.pronouns import is_relative
from ..schema import Identity, Mention, Record
from ..syntax import ParsedSentence
from .mentions import mention_head


class MentionIndex:
    """Finds which mention of a sentence a phrase is."""

    def __init__(self, sentence: ParsedSentence) -> None:
        self.sentence, mentions = sentence, sentence.record.get("mentions") or []
        self.by_head = {mention["head"]: mention for mention in mentions if "head" in mention}
        self._by_bounds = {(mention["start"], mention["end"]): mention for mention in mentions}

    def find(self, start: int, end: int) -> Mention | None:
        """Return the mention that has the phrase's head word or, without a tree, its bounds.

        A relative pronoun stands for its noun, and `the mayor, Jo Li` stands for `Jo Li`.
        """
        sentence = self.sentence
        if not (self.by_head and sentence.heads and sentence.record.get("heads")):
            return self._by_bounds.get((start, end))
        head = mention_head(sentence, start, end)
        clause = sentence.heads[head]
        if is_relative(sentence.words[head]) and sentence.relations[clause] == "acl:relcl":
            noun = sentence.heads[clause]
            head = mention_head(sentence, noun, max(head, noun + 1))
        for name in sentence.dependents(head, "appos", within=range(start, end)):
            if is_name_after(sentence, name) and name in self.by_head:
                return self.by_head[name]
        return self.by_head.get(head) or self._by_bounds.get((start, end))


def identity_of(mention: Mention | None) -> Identity:
    return cast(Identity, {key: mention and mention.get(key) for key in ("entity", "type", "name")})


def name_parties(records: Iterable[Record], _: Lexicon) -> Iterator[Record]:
    """A source in another sentence is left as it is, since the stage `speakers` has named it."""
    for record in records:
        if record.get("mentions") is not None:
            mentions = MentionIndex(ParsedSentence(record))
            for frame in record["frames"]:
                parties = (party for span in frame["spans"] for party in span.get("parties", ()))
                source = frame.get("source")
                for phrase in (*parties, *([source] if source and "start" in source else [])):
                    identity = identity_of(mentions.find(phrase["start"], phrase["end"]))
                    cast(Identity, phrase).update(identity)
        yield record
