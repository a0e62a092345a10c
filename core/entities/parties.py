"""The stage `names`, which gives each party and source the entity, type and name of its mention."""

from collections.abc import Iterable, Iterator
from typing import cast

from ..features.lexicon import Lexicon
from ..languages.english.mention_index import MentionIndex, identity_of
from ..schema import Identity, Record
from ..syntax import ParsedSentence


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
