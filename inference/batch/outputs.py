"""The one table of output formats, and the writing of records in each, a block at a time."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, cast

from ...core.errors import InputError
from ...core.frames.display import escape_controls
from ...core.schema import Located
from ...core.storage.safe_writing import blaming, is_stream, open_binary_output, open_output
from ...data.corpus_writing import format_records
from ...data.detection import format_by_name
from ...data.tables.table_writing import spooled_table, stream_table, write_line
from ...data.text_files import plain_name
from ...events.counts import GRAPHS, RANKING_COLUMNS, EventCounts
from ...events.frame_rows import FRAMES
from ...events.triples import TRIPLES
from ...extras import require
from ...review.files import REVIEW_FORMATS, check_review_file, write_review_file

if TYPE_CHECKING:
    from ...core.features.lexicon import Lexicon

# Each format, with the endings that choose it. A corpus's other names, as it is read, do too.
FORMATS = {
    "jsonl": (".jsonl",),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "parquet": (".parquet",),
    "html": (".html", ".htm"),
    "text": (".txt",),
    "props": (".props",),
    "conllu": (".conllu",),
    "conll2005": (".conll05",),
    "conll2012": (".gold_conll",),
    "propbank": (),
    "allennlp": (),
    "triples": (),
    "ranking": (),
    "gexf": (".gexf",),
    "graphml": (".graphml",),
    "xlsx": (".xlsx",),
    "label-studio": (),
}
_TABLES = ("csv", "tsv", "parquet")
_CORPORA = FORMATS.keys() - {
    *_TABLES,
    *GRAPHS,
    *REVIEW_FORMATS,
    "html",
    "text",
    "triples",
    "ranking",
}


@dataclass(frozen=True, kw_only=True)
class Output:
    """Where records go, to `path` or to standard output, and in which of `FORMATS`."""

    path: Path | None
    format: str
    rows: str = "frames"  # What a table holds: frames, triples or a ranking.
    inputs: Sequence[str | Path] = ()  # A Parquet table keeps the column types of its sources.

    @property
    def is_file(self) -> bool:
        return self.path is not None and not is_stream(self.path)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def check(self, located: Located) -> None:
        """Refuse a sentence that the format could not hold, before it is labelled."""
        if self.format in _CORPORA - {"jsonl"} and located[1]["words"]:
            list(format_records([(located[0], located[1] | {"frames": []})], self.format))

    def write(
        self,
        sentences: Iterable[Located],
        roles: Sequence[str] | None = None,
        lexicon: "Lexicon | None" = None,
    ) -> None:
        """Write the sentences as they come. A table has columns for `roles` and any others."""
        if self.format in GRAPHS or self.rows == "ranking":
            self._write_counts(EventCounts(record for _, record in sentences))
            return
        if self.format in _TABLES:
            self._write_table(sentences, roles)
            return
        if self.format != "allennlp":  # Like a table, it has a place for an input without text.
            sentences = (located for located in sentences if located[1]["words"])
        if self.format in REVIEW_FORMATS:
            write_review_file(cast(Path, self.path), self.format, sentences, roles or (), lexicon)
            return
        with self._open() as file:
            # The text format has escaped the user's control characters, and may hold colours.
            escape = self.format != "text" and file.isatty()
            for text in self._format(sentences if self.is_file else _flushing(sentences, file)):
                file.write(escape_controls(text) if escape else text)

    def _format(self, sentences: Iterable[Located]) -> Iterator[str]:
        if self.format == "html":
            from ...pages.frames_page import page_ends, render_fragment  # Jinja is slow to import.

            before, after = page_ends()
            yield before
            yield from (render_fragment([record]) for _, record in sentences)
            yield after
        elif self.format == "text":
            from ...pages.terminal import format_text

            colour = self.is_terminal and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
            yield from (format_text(r, colour=colour) for _, r in sentences)
        else:
            yield from format_records(sentences, self.format)

    def _write_counts(self, counts: EventCounts) -> None:
        if self.format in GRAPHS:
            with open_binary_output(cast(Path, self.path)) as binary:
                counts.write_graph(binary, self.format)
            return
        rows = [RANKING_COLUMNS, *counts.ranking()]
        with self._open() as file:
            file.write("\ufeff" * (self.is_file and not str(rows).isascii()))
            for row in rows:
                write_line(file, row, self.format)

    def _write_table(self, sentences: Iterable[Located], roles: Sequence[str] | None) -> None:
        layout = TRIPLES if self.rows == "triples" else FRAMES
        if self.format != "parquet" and roles is not None and not self.is_file:
            with self._open() as file:
                records = (record for _, record in _flushing(sentences, file))
                stream_table(file, layout, records, roles, self.format)
            return
        folder = None
        if self.path and self.is_file:
            (folder := self.path.resolve().parent).mkdir(parents=True, exist_ok=True)
        records = (record for _, record in sentences)
        with (
            blaming(self.path or "standard output"),
            spooled_table(layout, records, roles or (), folder) as table,
        ):
            if self.path and self.format == "parquet":
                with open_binary_output(self.path) as binary:
                    table.write_parquet(binary, self.inputs)
            else:
                with self._open() as file:
                    table.write_text(file, self.format, mark=self.is_file)

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        if self.path:
            with open_output(self.path) as file:
                yield file
        else:
            with blaming("standard output"):
                yield sys.stdout
                sys.stdout.flush()


def choose_output(
    name: str | None, kind: str | None, inputs: Sequence[str | Path], *, on_terminal: str = "jsonl"
) -> Output:
    """Take the format that is asked for, or else the one that the name stands for."""
    path = None if name in (None, "-") else Path(str(name))
    if path and path.is_dir():
        raise InputError(f"{path}: this is a folder, where a file name is needed")
    if kind is None:
        kind = _format_for(path) if path else on_terminal if sys.stdout.isatty() else "jsonl"
    rows = "frames"
    if kind in ("triples", "ranking"):
        rows, kind = kind, _table_for(path, _TABLES if kind == "triples" else ("csv", "tsv"))
    if kind in REVIEW_FORMATS:
        check_review_file(path, kind)
    if kind in GRAPHS and (path is None or path.suffix.lower() == ".gz"):
        raise InputError(f"a graph needs an --output, such as graph.{kind}, without .gz")
    if kind == "parquet":
        require("tables", purpose="Parquet output", modules=("pyarrow",))
        if path is None or path.suffix.lower() == ".gz":
            raise InputError("Parquet output needs an --output, without .gz: it is compressed")
    return Output(path=path, format=kind, rows=rows, inputs=inputs)


def _table_for(path: Path | None, kinds: Sequence[str]) -> str:
    suffix = Path(plain_name(path)).suffix if path and not is_stream(path) else ""
    if suffix and suffix[1:] not in kinds:
        raise InputError(f"{path}: end this table's name in {', '.join(f'.{k}' for k in kinds)}")
    return suffix[1:] or "csv"


def _format_for(path: Path) -> str:
    suffix = Path(plain_name(path)).suffix
    kind = next((kind for kind in FORMATS if suffix in FORMATS[kind]), format_by_name(path))
    if kind is None and (not suffix or is_stream(path)):
        return "jsonl"
    if kind is None or kind not in FORMATS:
        endings = ", ".join(suffixes[0] for suffixes in FORMATS.values() if suffixes)
        raise InputError(
            f"{path}: the name does not say which format to write; "
            f"end it in one of {endings}, or give --format"
        )
    return kind


def _flushing(sentences: Iterable[Located], file: TextIO) -> Iterator[Located]:
    """Pass the sentences on, and show each one's output before waiting for the next."""
    for sentence in sentences:
        yield sentence
        file.flush()
