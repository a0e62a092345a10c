"""Reads and writes Parquet tables. Between the two, a record carries each cell as a JSON value."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.schema import Located
from ...core.storage.safe_writing import open_binary_output
from ...core.text.blocks import make_blocks
from ...events.rows import LongInteger, cell_text
from ..output import Output
from ..packed_files import refusing_damage
from ..text_files import check_size, plain_name
from .table_writing import spooled_table
from .text_rows import Place, TextRow, choose_column, no_column, text_row

_ROWS_PER_READ = 32
_CHARACTERS_PER_WRITE = 4_000_000
# A column gets the first of these types that holds all its values, and is otherwise text.
_ARROW_TYPES: dict[pa.DataType, set[type]] = {
    pa.bool_(): {bool},
    pa.int64(): {int, LongInteger},
    pa.float64(): {int, float},
}


def read_parquet(path: Path, text_column: str | None) -> Iterator[TextRow]:
    with (
        refusing_damage(path, "a Parquet table"),
        path.open("rb") as source,
        pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file,
    ):
        names = file.schema_arrow.names
        if (column := choose_column(names, text_column)) is None:
            raise no_column(str(path), names, text_column)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            check_size(group.total_byte_size // max(group.num_rows, 1), str(path))
        batches = file.iter_batches(_ROWS_PER_READ, use_threads=False)
        rows = (row for batch in batches for row in _rows(batch, names.index(column)))
        for number, row in enumerate(rows, 1):
            cells = dict(zip(names, row, strict=True))
            yield text_row(Place(f"{path}, row {number}", number), cells, column)


def write_parquet(output: Output, sentences: Iterable[Located]) -> None:
    """Write a table. A column that came from Parquet inputs keeps its type where it can."""
    with spooled_table(output, sentences) as table, open_binary_output(output.file_path) as file:
        kept_types = _input_types(output.inputs)
        schema = pa.schema(
            (name, kept_types.get(table.input_names.get(name), arrow_type(types)))
            for name, types in table.column_types.items()
        )
        with pq.ParquetWriter(file, schema) as writer:
            sized = ((row, sum(len(str(cell)) for cell in row.values())) for row in table.rows)
            for batch in make_blocks(sized, _CHARACTERS_PER_WRITE):
                arrays = [
                    _array([row.get(field.name) for row in batch], field.type) for field in schema
                ]
                writer.write_batch(pa.record_batch(arrays, schema=schema))


def _input_types(inputs: Iterable[str | Path]) -> dict[str | None, pa.DataType]:
    """Return the column types that can be written back, if all inputs are Parquet and agree."""
    types: dict[str, set[pa.DataType]] = {}
    for path in inputs:
        if not plain_name(path).endswith(".parquet"):
            return {}
        with Path(path).open("rb") as file:
            for field in pq.read_schema(file):
                types.setdefault(field.name, set()).add(field.type)
    return {
        name: kind
        for name, (kind, *others) in types.items()
        if not others and (_survives_as_text(kind) or _survives_as_json(kind))
    }


def _rows(batch: pa.RecordBatch, text_index: int) -> Iterator[tuple[Any, ...]]:
    columns = batch.columns
    kind = getattr(columns[text_index].type, "value_type", columns[text_index].type)
    if "binary" in str(kind):  # Some writers do not mark their text as text.
        columns[text_index] = columns[text_index].cast(pa.large_string())
    return zip(*map(_values, columns), strict=True)


def _values(array: pa.Array) -> list[Any]:
    values: list[Any] = (
        array.cast(pa.string()) if _survives_as_text(array.type) else array
    ).to_pylist()
    # JSON has no NaN, and no bytes, times or durations.
    text = json.dumps(
        values, default=lambda value: value.hex() if isinstance(value, bytes) else str(value)
    )
    return list(
        json.loads(text, parse_constant=lambda name: None if name == "NaN" else float(name))
    )


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string() or _survives_as_text(kind):
        texts = [None if value is None else cell_text(value) for value in values]
        return pa.array(texts, pa.string()).cast(kind)
    return pa.array(values, kind)


def arrow_type(types: set[type]) -> pa.DataType:
    fitting = (kind for kind, held in _ARROW_TYPES.items() if types and types <= held)
    return next(fitting, pa.string())


def _survives_as_text(kind: pa.DataType) -> bool:
    """Tell whether Arrow writes the type as text and reads it back unchanged."""
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_decimal(kind))


def _survives_as_json(kind: pa.DataType) -> bool:
    """Tell whether JSON holds the type's values as they are."""
    if pa.types.is_struct(kind) or pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return all(_survives_as_json(kind.field(index).type) for index in range(kind.num_fields))
    others = (pa.bool_(), pa.float32(), pa.float64(), pa.string(), pa.large_string())
    return bool(pa.types.is_integer(kind) or kind in others)
