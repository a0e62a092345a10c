"""Labels a text whose mentions are marked by hand, so that a test does not rest on the linker."""

import re

from sgsrl.core.entities.mentions import mention_head
from sgsrl.core.languages.english.pronouns import is_pronoun
from sgsrl.core.stages import DOCUMENT_STAGES
from sgsrl.core.syntax import ParsedSentence
from sgsrl.core.text.offsets import locate_words

# `[He]r` is a mention of the entity `r`. In `[He]r?`, its link is not sure.
_MARK = re.compile(r"\[|\](\w)(\??)")
ENTITIES = {
    "n": ("organization", "Northfield Energy"),
    "w": ("organization", "World Health Organization"),
    "r": ("person", "Tom Reilly"),
    "m": ("person", "Maria Delgado"),
    "o": ("person", "Omar Haddad"),
    "f": ("person", "A farmer"),
    "p": ("person", "Police"),
    "e": ("person", "Every pupil"),
    "x": ("person", None),
    "y": ("person", None),
    "d": ("place", "Dayton"),
    "l": ("other", "a loan"),
    "t": ("time", "Monday"),
}


def _unmarked(marked):
    text, opened, found, end = "", [], [], 0
    for mark in _MARK.finditer(marked):
        text, end = text + marked[end : mark.start()], mark.end()
        if mark[1]:
            found.append((opened.pop(), len(text), mark[1], not mark[2]))
        else:
            opened.append(len(text))
    return text + marked[end:], found


def unlinked(srl, records):
    return srl.label(records, entities=False, skip_stages=["speakers", "names"])


def with_mentions(srl, marked, *, has_text=True):
    """Return the records as the linker would give them, before the later document stages."""
    text, found = _unmarked(marked)
    records = unlinked(srl, list(srl.sentences_of(text)))
    for record in records:
        offset, bounds = record["char_start"], locate_words(record["text"], record["words"])
        record["mentions"] = []
        for first, last, key, is_sure in found:
            inside = [at for at, (start, _) in enumerate(bounds) if first <= offset + start < last]
            if inside:
                start, end, words = inside[0], inside[-1] + 1, text[first:last]
                head = mention_head(ParsedSentence(record), start, end)
                is_name = record["words"][head][0].isupper() and key != "p"
                form = "pronoun" if is_pronoun(words) else "name" if is_name else "description"
                kind, name = ENTITIES[key]
                record["mentions"].append(
                    {"start": start, "end": end, "head": head, "text": words, "form": form}
                    | {"entity": ord(key), "type": kind, "name": name if is_sure else None}
                    | {"score": 0.9}
                )
    if has_text:
        return records
    plain = unlinked(srl, [{"words": record["words"]} for record in records])
    return [
        each | {"mentions": record["mentions"]} for each, record in zip(plain, records, strict=True)
    ]


def run_stages(srl, records):
    """Run the stages that follow the linker."""
    for stage in DOCUMENT_STAGES:
        if stage.name in ("speakers", "names"):
            records = stage.run(records, srl.examples.lexicon)
    return list(records)


def named(srl, marked, **options):
    return run_stages(srl, with_mentions(srl, marked, **options))
