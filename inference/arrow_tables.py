"""Labels an Arrow table of texts, as Spark, Ray and `datasets` hand it to each of their workers."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.settings import Settings
from ..core.storage.folder_swap import AnyPath
from ..core.text.blocks import make_blocks
from ..data.formats import FORMATS, resolve
from ..data.tables.text_rows import choose_column
from ..data.text_files import check_size
from ..events.rows import Layout, Row
from ..extras import require
from .finding import read_config
from .loading import HUB_OPTIONS, load_once

require("tables", purpose="Labelling an Arrow table", modules=("pyarrow",))
import pyarrow as pa  # noqa: E402

from ..data.tables.parquet import arrow_type  # noqa: E402

# The format whose layout gives each kind of rows.
_ROW_FORMATS = {"frames": "parquet"} | {
    name: name for name, row in FORMATS.items() if row.layout and row.saved_as
}
# Texts of this many bytes are labelled together. Only their records are in memory at a time.
_GROUP_BYTES = 200_000
_TEXT_TYPES = (
    *(pa.string(), pa.large_string(), pa.string_view()),
    *(pa.binary(), pa.large_binary(), pa.binary_view()),
    pa.null(),  # pandas and Ray give this type to a batch in which every cell is missing.
)
# Arrow cannot take rows from a column of views, as Polars makes them. It is cast there and back.
_WITHOUT_VIEW = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


class _Plan(NamedTuple):
    """What the rows look like. The input's schema and the model decide it, and no text does."""

    text_column: str
    layout: Layout
    header: dict[str, tuple[int, str]]  # As `Layout.header` gives it.
    schema: pa.Schema


def table_schema(
    schema: pa.Schema,
    *,
    text_column: str | None = None,
    rows: str = "frames",
    model: AnyPath | None = None,
    **options: Any,
) -> pa.Schema:
    """Return the schema that `label_table` gives for the same arguments. No weights are read."""
    hub = {key: options[key] for key in HUB_OPTIONS if key in options}
    return _plan(schema, text_column, rows, Settings.from_config(read_config(model, **hub))).schema


def label_table(
    table: pa.Table | pa.RecordBatch,
    *,
    text_column: str | None = None,
    rows: str = "frames",
    model: AnyPath | None = None,
    device: Any = None,
    threads: int | None = None,
    **options: Any,
) -> Any:
    """Label each text as one document, and return a table for a table or a batch for a batch.

    Each row has its input's other columns, then those of `rows`, then `error`. A text that cannot
    be labelled gives one row, whose `error` says why.

    Args:
        text_column: by default, the column `text` or `sentence`.
        rows: "frames", "statements", "triples" or "quotes".
        model, device, threads, options: as for `load`. A process opens each model only once.
    """
    if not isinstance(table, pa.Table | pa.RecordBatch):
        raise InputError(
            f"label_table takes a pyarrow Table or RecordBatch, got {type(table).__name__}: "
            "convert it with pyarrow.table()"
        )
    hub = {key: options.pop(key) for key in HUB_OPTIONS if key in options}
    labeller = load_once(model, device=device, threads=threads, **hub)
    plan = _plan(table.schema, text_column, rows, labeller.settings)
    label = partial(_events, partial(labeller, **options), plan.layout)
    label([b"It works."])  # If the model or an option can give no such rows, this raises.

    texts = table[plan.text_column]
    if pa.types.is_dictionary(texts.type):
        texts = texts.cast(texts.type.value_type)
    cells = (cell.as_py() or b"" for cell in texts.cast(pa.large_binary()))
    batches, first = [], 0
    for group in make_blocks(((cell, len(cell) + 1) for cell in cells), _GROUP_BYTES):
        batches += _as_arrow(_events_or_errors(label, group), table, first, plan).to_batches()
        first += len(group)
    if isinstance(table, pa.Table):
        return pa.Table.from_batches(batches, plan.schema)
    return pa.concat_batches(batches or [pa.RecordBatch.from_pylist([], plan.schema)])


def _as_arrow(by_text: list[list[Row]], table: Any, first: int, plan: _Plan) -> pa.Table:
    """Join the events of consecutive texts to their other cells, which start at row `first`."""
    events = [
        event | {"input": number} for number, found in enumerate(by_text, first) for event in found
    ]
    inputs = table.slice(first, len(by_text))
    places = pa.array([event["input"] - first for event in events], pa.int64())
    columns = [
        pa.array([event.get(key) for event in events], field.type)
        if is_event
        else inputs[key].cast(_WITHOUT_VIEW.get(field.type, field.type)).take(places)
        for field, (is_event, key) in zip(plan.schema, plan.header.values(), strict=True)
    ]
    return pa.Table.from_arrays(columns, schema=plan.schema)


def _plan(schema: pa.Schema, text_column: str | None, rows: str, settings: Settings) -> _Plan:
    if rows not in _ROW_FORMATS:
        raise InputError(f"rows must be one of {', '.join(_ROW_FORMATS)}, got {rows!r}")
    text_column = _checked_text_column(schema, text_column)
    layout: Layout = resolve(FORMATS[_ROW_FORMATS[rows]].layout)
    passed = [name for name in schema.names if name != text_column]
    keys = {*settings.roles}
    if settings.argument_kind == "heads":
        keys.add("argument_kind")
    if not passed:  # Nothing else would say which text a row comes from.
        keys.add("input")
    types = layout.own_columns(keys) | {"error": str}
    header = layout._replace(columns=lambda _: types).header(passed, set())
    fields = [
        pa.field(name, arrow_type({types[key]})) if is_event else schema.field(key).with_name(name)
        for name, (is_event, key) in header.items()
    ]
    return _Plan(text_column, layout, header, pa.schema(fields))


def _checked_text_column(schema: pa.Schema, asked: str | None) -> str:
    names = schema.names
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the table has two columns named {repeated[0]!r}: rename one")
    if (name := choose_column(names, asked)) is None:
        raise InputError(
            f"the table has no column {asked or 'text'!r}, but has {', '.join(map(repr, names))}. "
            "Name the one to label with text_column"
        )
    kind = schema.field(name).type
    if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
        raise InputError(f"the column {name!r} must hold text, but its type is {kind}")
    return name


def _events_or_errors(
    label: Callable[[list[bytes]], list[list[Row]]], cells: list[bytes]
) -> list[list[Row]]:
    """Return each text's events. Texts that fail are halved, until the one at fault is alone."""
    try:
        return label(cells)
    except Exception as error:  # Even a fault of ours on one text must not end a long job.
        if len(cells) == 1:
            return [[{"error": str(error) if isinstance(error, InputError) else repr(error)}]]
    middle = len(cells) // 2
    return _events_or_errors(label, cells[:middle]) + _events_or_errors(label, cells[middle:])


def _events(
    labeller: Callable[[list[str]], Any], layout: Layout, cells: list[bytes]
) -> list[list[Row]]:
    results = labeller(list(map(_decoded, cells)))
    without_events: list[Row] = [{}] if layout.keeps_empty else []
    return [[event for _, event in layout.stream(records)] or without_events for records in results]


def _decoded(cell: bytes) -> str:
    try:
        text = cell.decode()
    except UnicodeDecodeError as error:
        raise InputError(f"the text is not UTF-8: byte {error.start} is invalid") from None
    check_size(len(text), "the text")
    return text
