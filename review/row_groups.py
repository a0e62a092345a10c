"""Decides which rows of a table belong to one sentence, whatever their order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from .role_cells import fold
from .table_row import TableRow

# Two sentences that share this much of their letters are taken for one that was typed in two ways.
_MIN_SIMILARITY = 0.9


def group_rows(rows: Sequence[TableRow]) -> list[list[TableRow]]:
    """Return each sentence's rows. The sentences come in the order of their first rows."""
    by_text: dict[str, list[TableRow]] = defaultdict(list)
    for row in rows:
        by_text[fold(row.text)].append(row)
    positions = {row: position for position, row in enumerate(rows)}
    groups = (group for same_text in by_text.values() for group in _copies(same_text))
    return sorted(groups, key=lambda group: min(map(positions.__getitem__, group)))


def _copies(rows: list[TableRow]) -> list[list[TableRow]]:
    """Split the rows of one text, if the table holds that sentence more than once.

    A review holds each sentence once. In a corpus, another `id` alone does not show a copy, because
    a spreadsheet raises the `id` of a row that is filled down. A copy also repeats a predicate,
    or has none.
    """
    copies: dict[tuple[str, ...], list[TableRow]] = defaultdict(list)
    for row in rows:
        copies[row.identity].append(row)
    added = copies.pop(("",) * len(rows[0].identity), [])
    predicates = Counter(
        predicate
        for copy in copies.values()
        for predicate in {fold(row.get("predicate")) for row in copy}
    )
    is_repeated = "" in predicates or max(predicates.values(), default=0) > 1
    if not is_repeated or any(row.part in ("train", "dev") for row in rows):
        return [rows]
    first, *others = copies.values()
    return [first + added, *others]


def retyped_sentences(groups: Sequence[list[TableRow]]) -> Iterator[str]:
    """Describe each sentence of a review that differs only slightly between two of its rows."""
    # For each `id`, the sentences so far. A row without an `id` is compared with all of them.
    earlier: dict[str, dict[str, TableRow]] = defaultdict(dict)
    rows = (max(group, key=lambda row: (bool(row.part), bool(row.get("id")))) for group in groups)
    for row in sorted(rows, key=lambda row: not (row.part and row.get("id"))):
        text, candidates = fold(row.text), earlier[row.get("id")]
        if row.is_from_workbook and (
            close := get_close_matches(text, candidates, 1, _MIN_SIMILARITY)
        ):
            yield (
                f"{row.where}, column sentence: it is almost that of {candidates[close[0]].where}. "
                "Make the two the same or, if it is another sentence, give it an id of its own"
            )
        if row.part and row.get("id"):
            candidates[text] = earlier[""][text] = row
