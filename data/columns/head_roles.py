"""What the formats with roles on head words share: their frames, and a column for each of those."""

from collections.abc import Iterable, Sequence

from ...core.schema import Frame, Span
from .blocks import Block

EMPTY_CELLS = ("_", "-", "")


def head_frame(predicate: int, sense: str, arguments: Iterable[tuple[int, str]]) -> Frame:
    """Make a frame from each argument's position and role. It gets a `V` if it has none."""
    spans: list[Span] = [{"role": role, "start": word, "end": word + 1} for word, role in arguments]
    if all(span["role"] != "V" for span in spans):
        spans.append({"role": "V", "start": predicate, "end": predicate + 1})
    spans.sort(key=lambda span: span["start"])
    return {"predicate": predicate, "sense": sense, "spans": spans}


def read_role_columns(
    block: Block, senses: Sequence[str], columns: Sequence[Sequence[str]]
) -> list[Frame]:
    """Pair the rows that have a sense with the columns of cells such as `A0` and `A0|A1`."""
    predicates = [row for row, sense in enumerate(senses) if sense not in EMPTY_CELLS]
    # Some writers pad a sentence with empty columns.
    padding = (cell for column in columns[len(predicates) :] for cell in column)
    if len(columns) < len(predicates) or not set(padding).issubset(EMPTY_CELLS):
        raise block.error(
            0,
            f"the sentence that starts here has {len(predicates)} predicate(s) with a sense "
            f"but {len(columns)} argument column(s)",
        )
    return [
        head_frame(predicate, senses[predicate], _arguments(column))
        for predicate, column in zip(predicates, columns, strict=False)
    ]


def _arguments(column: Sequence[str]) -> list[tuple[int, str]]:
    return [
        (word, role)
        for word, cell in enumerate(column)
        for role in cell.split("|")
        if role not in EMPTY_CELLS
    ]
