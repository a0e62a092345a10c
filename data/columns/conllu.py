"""CoNLL-U: words, trees and mentions, and roles where crfsrl has put them in the DEPS column."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...core.documents import document_name
from ...core.errors import InputError
from ...core.schema import Frame, Located, Record
from ...core.tags import tags_to_spans
from .blocks import Block, as_cell, format_columns, read_blocks, split_cells
from .mention_cells import ENTITY_FIELDS, entity_cells, read_entity_cells
from .thesis_trees import thesis_heads

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
# A frame's `pos`, by its predicate's UPOS tag.
FRAME_POS = {"VERB": "VERB", "AUX": "AUX", "NOUN": "NOUN", "PROPN": "NOUN", "ADJ": "ADJ"}

_LAYOUT = f"{', '.join(COLUMNS[:-1])} and {COLUMNS[-1]}"
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")  # A multiword token or an empty node.
_MULTIWORD_TOKEN = re.compile(r"[0-9]+-[0-9]+")
_ROLE = r"\d+:(?:O|[BI]-[^|\s]+|\[prd\])"
_ROLES = re.compile(rf"{_ROLE}(?:\|{_ROLE})*")
_COMMENT = re.compile(
    r"#\s*(sent_id|text|sentence-text|newdoc|doc-name|newpar|global\.Entity|labelled_types)"
    r"(?:\s+id)?\s*(?:[=:]\s*(.*))?"
)
# Treebanks from before UD 2 have other names for these comments.
_OLDER_COMMENTS = {"sentence-text": "text", "doc-name": "newdoc"}


def read_conllu(
    path: str | Path, *, trees: str = "ud", tagged: bool = False, text: str | None = None
) -> Iterator[Located]:
    """Yield each sentence's location and its record. Pass the file's `text` if it is not on disk.

    With `tagged`, a record also has each word's lemma and UPOS tag, as `lemmas` and `tags`.
    """
    has_roles = text is None and Path(path).is_file() and _has_roles(path)
    blocks = read_blocks(path, split=_split, text=text)
    yield from parse_conllu(blocks, trees, tagged=tagged, has_roles=has_roles)


def parse_conllu(
    blocks: Iterable[Block], trees: str, *, tagged: bool, has_roles: bool = False
) -> Iterator[Located]:
    """Turn a file's sentences, whose rows have the ten columns, into records."""
    document = None
    fields, has_mentions, document_count, entities = [""], False, 0, dict[str, int]()
    for block in blocks:
        matches = filter(None, map(_COMMENT.fullmatch, block.comments))
        notes = {_OLDER_COMMENTS.get(match[1], match[1]): match[2] for match in matches}
        if "newdoc" in notes:
            document, has_mentions, entities = notes["newdoc"], False, {}
            document_count += 1
        if notes.get("global.Entity"):
            fields, has_mentions = notes["global.Entity"].split("-"), True
        has_mentions = has_mentions or any("Entity=(" in cells[-1] for cells in block.rows)
        named = {
            "id": notes.get("sent_id"),
            "document": document,
            "text": notes.get("text"),
            "paragraph_start": "newpar" in notes or "newdoc" in notes,
        }
        record: Any = {key: value for key, value in named.items() if value}
        record |= _read_tree(block, trees, tagged, has_roles)
        # Formats older than CorefUD's do not begin a bracket with its entity, and are not read.
        if has_mentions and fields[0] in ("eid", "GRP"):
            # Links hold only inside a document, so it needs a name.
            record.setdefault("document", f"{block.name}:{document_count}")
            nodes = _without_rows(block, _MULTIWORD_TOKEN)
            record["mentions"] = read_entity_cells(nodes, record, fields, entities)
            if "labelled_types" in notes:
                record["labelled_types"] = (notes["labelled_types"] or "").split()
        yield block.location(), record


def format_conllu(record: Record, previous: Record | None = None) -> str:
    """Write the words, their tree and the mentions. Without relations, each is `dep` or `root`."""
    words = record["words"]
    for word in words:
        if not word or word != word.strip() or re.search("[\t\r\n\0]", word):
            raise InputError(f"the word {word!r} cannot be a cell of a CoNLL-U file; use .jsonl")
    name, has_mentions = _document_id(record), record.get("mentions") is not None
    # A sentence that names no document has entities of its own.
    is_new = name != (previous and _document_id(previous)) or (has_mentions and name is None)
    comments = []
    if is_new:
        comments.append("# newdoc" if name is None else f"# newdoc id = {as_cell(name)}")
    elif record.get("paragraph_start"):
        comments.append("# newpar")
    if has_mentions and (is_new or not previous or previous.get("mentions") is None):
        comments.append(f"# global.Entity = {ENTITY_FIELDS}")
    comments += [
        f"# {note} = " + re.sub("[\r\n\0]+", " ", str(record.get(key)))
        for key, note in (("id", "sent_id"), ("text", "text"))
        if record.get(key) is not None
    ]
    if (types := record.get("labelled_types")) is not None:
        comments.append(" ".join(["# labelled_types =", *types]))
    blank = ["_"] * len(words)
    heads = [str(head) for head in record.get("heads") or blank]
    default_relations = [{"_": "_", "0": "root"}.get(head, "dep") for head in heads]
    relations = list(map(as_cell, record.get("relations") or default_relations))
    numbers = [str(number) for number in range(1, len(words) + 1)]
    misc = entity_cells(record)
    columns = [numbers, words, blank, blank, blank, blank, heads, relations, blank, misc]
    return "".join(f"{comment}\n" for comment in comments) + format_columns(columns)


def _document_id(record: Record) -> str | None:
    """Name the record's document. Entities begin anew in each line or cell, so it adds that."""
    if record.get("mentions") is None:
        return record.get("document")
    return ":".join(str(part) for part in document_name(record) or () if part is not None) or None


def word_rows(block: Block) -> Block:
    """Leave out the multiword tokens and the empty nodes, so that each row is a word."""
    if not (words := _without_rows(block, _NOT_A_WORD)).rows:
        raise block.error(0, "the sentence has no row with a whole-number ID")
    return words


def _without_rows(block: Block, ids: re.Pattern[str]) -> Block:
    kept = [row for row, cells in enumerate(block.rows) if not ids.fullmatch(cells[0])]
    rows, lines = [block.rows[row] for row in kept], [block.lines[row] for row in kept]
    return Block(block.name, rows, lines, block.comments)


def _has_roles(path: str | Path) -> bool:
    """Tell whether DEPS holds roles. We read up to its first filled cell, as many are empty."""
    rows = (cells for block in read_blocks(path, split=_split) for cells in block.rows)
    filled = (cells[8] for cells in rows if len(cells) == 10 and cells[8] != "_")
    return _ROLES.fullmatch(next(filled, "")) is not None


def _read_frames(tree: Block, cells: list[str]) -> list[Frame]:
    """Read cells such as `2:B-ARG0|7:O`, in which `0:[prd]` marks a predicate."""
    tags: dict[int, list[str]] = defaultdict(lambda: ["O"] * len(cells))  # By predicate.
    for row, cell in enumerate(cells):
        if cell != "_" and not _ROLES.fullmatch(cell):
            raise tree.error(row, f"DEPS has {cell!r} where roles such as 2:B-ARG0 belong")
        for number, tag in re.findall(r"(\d+):([^|]+)", cell):
            column = tags[row if tag == "[prd]" else int(number) - 1]
            column[row] = column[row] if tag == "[prd]" else tag
    for predicate, column in tags.items():
        if predicate in range(len(column)) and column[predicate] == "O":
            column[predicate] = "B-V"
    return [{"predicate": row, "spans": tags_to_spans(tags[row])} for row in sorted(tags)]


def _split(line: str) -> list[str]:
    # Between tabs a word may hold a space.
    cells = line.strip().split("\t")
    return cells if len(cells) == 10 else split_cells(line)


def _read_tree(block: Block, trees: str, tagged: bool, has_roles: bool) -> dict[str, Any]:
    for row, cells in enumerate(block.rows):
        if len(cells) != 10:
            raise block.error(row, f"expected the 10 columns {_LAYOUT}, but found {len(cells)}")
    tree = word_rows(block)
    numbers, words, lemmas, tags, _, _, heads, relations, roles, _ = (
        [cell.strip(" ") for cell in column] for column in zip(*tree.rows, strict=True)
    )
    tree.check_numbering(numbers, 1)
    record: dict[str, Any] = {"words": words} | ({"lemmas": lemmas, "tags": tags} if tagged else {})
    if has_roles or _ROLES.fullmatch(roles[0]):
        record["frames"] = _read_frames(tree, roles)
    if set(heads) == {"_"}:
        return record
    positions = {number: position for position, number in enumerate(["0", *numbers])}
    for row, head in enumerate(heads):
        if head not in positions:
            raise tree.error(row, f"HEAD must be a number from 0 to {len(words)}, got {head!r}")
    parents = [positions[head] for head in heads]
    # A program that knows no relations writes `dep` for all of them, so those are not kept.
    if trees == "ud" and "_" not in relations and set(relations) != {"root", "dep"}:
        return record | {"heads": parents, "relations": relations}
    if trees == "thesis":
        try:
            parents = thesis_heads(parents, relations, tags)
        except InputError as error:
            raise tree.error(0, str(error)) from None
    return record | {"heads": parents}
