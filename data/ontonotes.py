"""Rows in the shape of the Hub's `conll2012_ontonotesv5` data set: one document each."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from ..core.errors import InputError
from ..core.schema import Frame, Located, Mention, Record
from ..core.tags import is_predicate_role, tags_to_spans
from ..records_sgsrl import check_record
from .allennlp import check_tags, find_predicates, list_of
from .columns.brackets import WRAPPERS
from .columns.gold_conll import with_part
from .columns.mention_cells import in_text_order
from .columns.sense_cells import with_sense

logger = logging.getLogger(__name__)

# A leaf, an opening bracket with its label, or a closing bracket.
_NODE = re.compile(r"(\([^\s()]+\s+[^\s()]+\))|\(([^\s()]*)|\)")


def records_from_rows(rows: Iterable[dict[str, Any]]) -> Iterator[Record]:
    """Yield a checked record for each sentence of each row."""
    for number, row in enumerate(rows, 1):
        yield from (record for _, record in read_row(row, f"row {number}"))


def is_row(value: dict[str, Any]) -> bool:
    return "srl_frames" in value or ("sentences" in value and "words" not in value)


def read_row(row: dict[str, Any], location: str) -> Iterator[Located]:
    """Yield the location and checked record of each sentence. A row may be a single sentence."""
    sentences = list_of(
        dict,
        [row] if "srl_frames" in row else row.get("sentences"),
        f"{location}: expected 'sentences', a list of objects with 'words' and 'srl_frames'",
    )
    document = row.get("document_id")
    counts: Counter[str] = Counter()
    # Some of OntoNotes has no coreference labels. Such a part gets no `mentions`, not `[]`.
    linked_parts = {str(each.get("part_id", 0)) for each in sentences if each.get("coref_spans")}
    for number, sentence in enumerate(sentences, 1):
        place = f"{location}, sentence {number}"
        names = {} if document is None else {"document": document}
        if names and sentence is not row:
            part = f"{document}:{sentence.get('part_id', 0)}"
            names = {"id": f"{part}:{counts[part]}"} | names
            counts[part] += 1
        try:
            keys = {**names, **_read_sentence(sentence, place)}
            if (part := str(sentence.get("part_id", 0))) in linked_parts:
                keys |= with_part(_read_mentions(sentence), part)
            record = check_record(keys)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        yield place, record


def _read_sentence(sentence: dict[str, Any], place: str) -> Record:
    record = check_record({"words": sentence.get("words")})
    words = record["words"]
    if isinstance(tree := sentence.get("parse_tree"), str) and tree:
        if (constituents := _read_tree(tree, len(words))) is not None:
            record["constituents"] = constituents
        else:
            logger.warning("%s: 'parse_tree' does not fit the words; left it out", place)

    frames = list_of(
        dict,
        sentence.get("srl_frames"),
        "'srl_frames' must be a list of objects with 'verb' and 'frames'",
    )
    tags = [_outer_tags(check_tags(frame.get("frames"), len(words)), place) for frame in frames]
    lemmas = _per_word(sentence, "predicate_lemmas", len(words))
    numbers = _per_word(sentence, "predicate_framenet_ids", len(words))

    with_frameset = [position for position, number in enumerate(numbers) if number]
    predicates = find_predicates(words, [frame.get("verb") for frame in frames], tags)
    if len(with_frameset) == len(frames) and all(
        is_predicate_role(row[position][2:]) or "B-V" not in row
        for position, row in zip(with_frameset, tags, strict=True)
    ):
        predicates = list(with_frameset)
    record["frames"] = []
    for position, row in zip(predicates, tags, strict=True):
        if position is None:
            raise InputError(f"cannot tell the predicate of frame {len(record['frames']) + 1}")
        frame: Frame = {"predicate": position, "spans": tags_to_spans(row)}
        if lemma := lemmas[position]:
            frame = with_sense(frame, lemma, numbers[position] or "-")
        record["frames"].append(frame)
    return record


def _read_mentions(sentence: dict[str, Any]) -> list[Mention]:
    spans = sentence.get("coref_spans") or []
    refusal = "'coref_spans' must be a list of [entity, first word, last word]"
    if any(len(list_of(int, span, refusal)) != 3 for span in list_of(list, spans, refusal)):
        raise InputError(refusal)
    return in_text_order(
        [{"start": first, "end": last + 1, "entity": entity} for entity, first, last in spans]
    )


def _per_word(sentence: dict[str, Any], key: str, length: int) -> list[str | None]:
    values = sentence.get(key) or [None] * length
    if not isinstance(values, list) or len(values) != length:
        raise InputError(f"{key!r} must be a list with an entry for each of the {length} words")
    return [None if value in (None, "", "-") else str(value) for value in values]


def _outer_tags(tags: list[str], place: str) -> list[str]:
    """Where two spans open on one word, the tag reads `B-ARG1(V`. Keep the first role."""
    if nested := [tag for tag in tags if "(" in tag]:
        logger.warning("%s: the tag %s holds two roles; kept the first", place, nested[0])
    return [tag.partition("(")[0] for tag in tags]


def _read_tree(tree: str, length: int) -> list[list[int]] | None:
    """Return the bounds of a bracketed tree's phrases, or None if it does not fit the words."""
    opened: list[tuple[str, int]] = []
    bounds = set()
    position = 0
    for node in _NODE.finditer(tree):
        if node[1]:
            position += 1
        elif node[0] != ")":
            opened.append((node[2], position))
        elif not opened or opened[-1][1] == position:
            return None
        else:
            label, start = opened.pop()
            if label and label not in WRAPPERS:
                bounds.add((start, position))
    return None if opened or position != length else [list(pair) for pair in sorted(bounds)]
