"""Syntax-guided semantic role labelling."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core.arrays import Batch as Batch
    from .core.errors import InputError as InputError
    from .core.schema import Frame as Frame
    from .core.schema import Phrase as Phrase
    from .core.schema import Record as Record
    from .core.schema import Span as Span
    from .events.frame_rows import to_rows as to_rows
    from .events.quotes import to_quotes as to_quotes
    from .events.statements import to_statements as to_statements
    from .events.triples import to_triples as to_triples
    from .inference.arrow_tables import label_table as label_table
    from .inference.arrow_tables import table_schema as table_schema
    from .inference.loading import load as load
    from .labeller_sgsrl import Labeller as Labeller

__version__ = "0.5.0"

# ONNX Runtime sends usage reports unless this is set before any library imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Each public name, with its module. It is imported at first use, so that commands start fast.
_PUBLIC = {
    "load": ".inference.loading",
    **dict.fromkeys(("label_table", "table_schema"), ".inference.arrow_tables"),
    "to_quotes": ".events.quotes",
    "to_rows": ".events.frame_rows",
    "to_statements": ".events.statements",
    "to_triples": ".events.triples",
    "Labeller": ".labeller_sgsrl",
    "InputError": ".core.errors",
    "Batch": ".core.arrays",
    **dict.fromkeys(("Record", "Frame", "Span", "Phrase"), ".core.schema"),
}


def __getattr__(name: str) -> object:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]
