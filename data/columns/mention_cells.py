"""Mentions as brackets: CoNLL-2012's coreference column, and CoNLL-U's `Entity=`.

The second is CorefUD's format (Nedoluzhko et al., 2022). A comment, `# global.Entity`, names the
fields that follow each opening bracket.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, cast

from ...core.entities.mentions import mention_head
from ...core.errors import InputError
from ...core.frames.headwords import span_head
from ...core.schema import ENTITY_TYPES, MENTION_FORMS, Mention, Record
from ...core.syntax import ParsedSentence
from .blocks import Block

# The fields that we write. `GRP` is an entity's number in its document, and `head` counts the
# mention's words from 1. It comes last, since udapi refuses an empty one.
ENTITY_FIELDS = "GRP-etype-form-head"

# A bracket is `(7-person`, `7)` or `(7-person)`. Only CoNLL-2012 puts `|` between brackets.
_BRACKET = re.compile(r"\(([^()|]+)(\)?)|(?<![^()|])([^()|]+)\)")
# The form of a mention, by its head's UPOS tag. With any other tag it is a description.
_FORMS = {"PROPN": "name", "PRON": "pronoun", "_": None}


def in_text_order(mentions: list[Mention]) -> list[Mention]:
    """Sort mentions by their first words. A mention comes before those inside it."""
    return sorted(mentions, key=lambda mention: (mention["start"], -mention["end"]))


def read_coreference_column(block: Block) -> list[Mention]:
    """Read the last column of a CoNLL-2012 sentence."""
    mentions: list[Mention] = []
    for rows, (entity, *_) in _read_brackets(block, [cells[-1] for cells in block.rows]):
        if not re.fullmatch("[0-9]{1,9}", entity):
            raise block.error(rows[0], f"the coreference column has {entity!r:.40}, not a number")
        mentions.append({"start": rows.start, "end": rows.stop, "entity": int(entity)})
    return in_text_order(mentions)


def read_entity_cells(
    block: Block, record: Record, fields: Sequence[str], numbers: dict[str, int]
) -> list[Mention]:
    """Read `Entity=` from the rows of a CoNLL-U sentence's words and empty nodes.

    `numbers` holds the number of each entity that the document has had so far.
    """
    cells = ["".join(re.findall(r"(?:^|\|)Entity=([^|]*)", row[9])) for row in block.rows]
    word_rows = [row for row, columns in enumerate(block.rows) if "." not in columns[0]]
    word_at = {row: word for word, row in enumerate(word_rows)}
    tags = [block.rows[row][3] for row in word_rows]
    sentence = ParsedSentence(record)
    mentions = []
    for rows, head_row, entity, values in _main_pieces(block, cells, fields):
        # A mention of empty nodes alone is a dropped pronoun, which has no words to point to.
        if words := [word_at[row] for row in rows if row in word_at]:
            start, end, head = words[0], words[-1] + 1, word_at.get(head_row)
            # Others give a coordination its first conjunct's head, and we give it its conjunction.
            if sentence.heads and head in (None, span_head(record["heads"], start, end)):
                head = mention_head(sentence, start, end)
            form, kind = values.get("form"), values.get("etype")
            if form not in MENTION_FORMS:
                form = None if head is None else _FORMS.get(tags[head], "description")
            mention: dict[str, Any] = {
                "start": start,
                "end": end,
                "entity": entity,
                "head": head,
                "type": kind if kind in ENTITY_TYPES else "other" if kind else None,
                "form": form,
            }
            mentions.append(cast(Mention, {k: v for k, v in mention.items() if v is not None}))
    return [
        mention | {"entity": numbers.setdefault(str(mention["entity"]), len(numbers))}
        for mention in in_text_order(mentions)
    ]


def entity_cells(record: Record) -> list[str]:
    """Return the MISC column of a CoNLL-U sentence."""
    opening, single, closing = ([""] * len(record["words"]) for _ in range(3))
    # For each entity, the last words of the mentions that are open.
    open_ends: dict[int, list[int]] = defaultdict(list)
    for mention in in_text_order(record.get("mentions") or []):
        first, last, entity = mention["start"], mention["end"] - 1, mention["entity"]
        ends = open_ends[entity] = [end for end in open_ends[entity] if end > first]
        if ends and last > ends[-1]:
            raise InputError(f"CoNLL-U cannot hold crossing mentions of entity {entity}")
        ends.append(last)
        head = mention.get("head")
        kind, form = mention.get("type") or "", mention.get("form") or ""
        bracket = f"({entity}-{kind}-{form}-{'' if head is None else head - first + 1}".rstrip("-")
        if first == last:
            single[first] += f"{bracket})"
        else:
            opening[first] += bracket
            closing[last] = f"{entity}){closing[last]}"
    cells = (
        closes + opens + singles if opens else singles + closes
        for opens, singles, closes in zip(opening, single, closing, strict=True)
    )
    return [f"Entity={cell}" if cell else "_" for cell in cells]


def _main_pieces(
    block: Block, cells: Sequence[str], fields: Sequence[str]
) -> Iterator[tuple[range, int, str, dict[str, str]]]:
    """Yield each mention's rows, its head's row or -1, its entity, and its fields by name.

    A discontinuous mention has pieces such as `e7[1/2]` and `e7[2/2]`. We keep the piece that
    holds its head, or else the first.
    """
    pieces: dict[str, list[range]] = defaultdict(list)
    for rows, texts in _read_brackets(block, cells):
        entity, _, piece = texts[0].rstrip("]").partition("[")
        number, _, total = piece.partition("/")
        key = f"{entity}/{total}"
        pieces[key].append(rows)
        if number == total:
            values, parts = dict(zip(fields, texts, strict=False)), pieces.pop(key)
            places = enumerate((row for part in parts for row in part), 1)
            head = next((row for place, row in places if str(place) == values.get("head")), -1)
            yield next((part for part in parts if head in part), parts[0]), head, entity, values


def _read_brackets(block: Block, cells: Sequence[str]) -> Iterator[tuple[range, list[str]]]:
    """Yield each mention's rows and its fields, of which the first is its entity."""
    opened: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for row, cell in enumerate(cells):
        for opening, closes, closed in _BRACKET.findall(cell):
            entity = closed or opening.partition("-")[0]
            if opening:
                opened[entity].append((row, opening.split("-")))
            if closes or closed:
                if not opened[entity]:
                    raise block.error(row, f"a mention of entity {entity:.40} ends but never began")
                first, fields = opened[entity].pop()
                yield range(first, row + 1), fields
    for entity, unclosed in opened.items():
        if unclosed:
            cause = f"a mention of entity {entity:.40} does not end in its sentence"
            raise block.error(unclosed[0][0], cause)
