"""Parquet tables in and out. Between the two, cells travel as JSON values."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ...core.errors import InputError
from ...core.text.blocks import make_blocks
from ...events.rows import LongInteger, Row, cell_text
from ..packed_files import refusing_damage
from ..text_files import check_size, plain_name
from .text_rows import Place, TextRow, choose_column, no_column, text_row

_ROWS_READ = 32
_CHARACTERS_WRITTEN = 4_000_000


def read_parquet(path: Path, wanted: str | None) -> Iterator[TextRow]:
    with (
        refusing_damage(path, "a Parquet table"),
        path.open("rb") as source,
        pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False) as file,
    ):
        names = file.schema_arrow.names
        if (column := choose_column(names, wanted)) is None:
            raise no_column(str(path), names, wanted)
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            check_size(group.total_byte_size // max(group.num_rows, 1), str(path))
        batches = file.iter_batches(_ROWS_READ, use_threads=False)
        rows = (row for batch in batches for row in _rows(batch, names.index(column), path))
        for number, row in enumerate(rows, 1):
            cells = dict(zip(names, row, strict=True))
            yield text_row(Place(f"{path}, row {number}", number), cells, column)


def write_parquet(
    file: BinaryIO, rows: Iterator[Row], types: Mapping[str, set[type] | pa.DataType]
) -> None:
    """Write rows, given each column's Arrow type or the types of its values."""
    schema = pa.schema({k: _type_for(v) if isinstance(v, set) else v for k, v in types.items()})
    with pq.ParquetWriter(file, schema) as writer:
        sized = ((row, sum(len(str(cell)) for cell in row.values())) for row in rows)
        for batch in make_blocks(sized, _CHARACTERS_WRITTEN):
            arrays = [_array([row.get(own.name) for row in batch], own.type) for own in schema]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def input_types(inputs: Iterable[str | Path]) -> dict[str, pa.DataType]:
    """Give the column types that can be written back, if all inputs are Parquet and agree."""
    found: dict[str, set[pa.DataType]] = {}
    for path in inputs:
        if not plain_name(path).endswith(".parquet"):
            return {}
        with Path(path).open("rb") as file:
            for field in pq.read_schema(file):
                found.setdefault(field.name, set()).add(field.type)
    agreed = {name: kinds.pop() for name, kinds in found.items() if len(kinds) == 1}
    return {name: kind for name, kind in agreed.items() if _is_spelt(kind) or _is_plain(kind)}


def _rows(batch: pa.RecordBatch, text_column: int, path: Path) -> Iterator[tuple[Any, ...]]:
    columns = batch.columns
    kind = getattr(columns[text_column].type, "value_type", columns[text_column].type)
    if "binary" in str(kind):  # Some writers do not mark their text as text.
        try:
            columns[text_column] = columns[text_column].cast(pa.large_string())
        except pa.ArrowInvalid:
            raise InputError(f"{path}: the text column holds bytes that are not UTF-8") from None
    return zip(*map(_values, columns), strict=True)


def _values(array: pa.Array) -> list[Any]:
    values: list[Any] = (array.cast(pa.string()) if _is_spelt(array.type) else array).to_pylist()
    # JSON has no NaN, and no bytes, times or durations.
    text = json.dumps(values, default=lambda v: v.hex() if isinstance(v, bytes) else str(v))
    return list(
        json.loads(text, parse_constant=lambda name: None if name == "NaN" else float(name))
    )


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    if kind == pa.string() or _is_spelt(kind):
        return pa.array([v if v is None else cell_text(v) for v in values], pa.string()).cast(kind)
    return pa.array(values, kind)


def _type_for(types: set[type]) -> pa.DataType:
    if types == {bool}:
        return pa.bool_()
    if types and types <= {int, LongInteger}:
        return pa.int64()
    if types and types <= {int, float}:
        return pa.float64()
    return pa.string()


def _is_spelt(kind: pa.DataType) -> bool:
    """Tell whether Arrow writes the type as text and reads it back unchanged."""
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_decimal(kind))


def _is_plain(kind: pa.DataType) -> bool:
    """Tell whether JSON holds the type's values as they are."""
    if pa.types.is_struct(kind) or pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return all(_is_plain(kind.field(index).type) for index in range(kind.num_fields))
    others = (pa.bool_(), pa.float32(), pa.float64(), pa.string(), pa.large_string())
    return bool(pa.types.is_integer(kind) or kind in others)
