"""Where records are written, and in which format. The format's row says how."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, cast

from ..core.errors import InputError
from ..core.frames.display import escape_controls
from ..core.schema import Located, argument_kind
from ..core.storage.folder_swap import naming_errors
from ..core.storage.safe_writing import is_stream, open_output
from .formats import FORMATS, resolve
from .label_errors import refuse_overlaps

if TYPE_CHECKING:
    from ..core.features.lexicon import Lexicon


@dataclass(frozen=True, kw_only=True)
class Output:
    """A file, or standard output if `path` is None, and the name of its format."""

    path: Path | None
    format: str
    rows: str | None = None  # The format of a table's rows, such as "triples". None means frames.
    inputs: Sequence[str | Path] = ()  # A Parquet table keeps the column types of its inputs.
    # `write` sets these two for the format's writer.
    roles: Sequence[str] | None = None
    lexicon: "Lexicon | None" = None

    @property
    def is_file(self) -> bool:
        return self.path is not None and not is_stream(self.path)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    @property
    def file_path(self) -> Path:
        """The path, for a format whose check has already refused standard output."""
        return cast(Path, self.path)

    def check(self, located: Located) -> None:
        """Refuse a sentence that the format could not hold, before it is labelled."""
        if FORMATS[self.format].needs_words and located[1]["words"]:
            list(
                resolve(FORMATS[self.format].formatter)([(located[0], located[1] | {"frames": []})])
            )

    def check_argument_kind(self, kind: str, source: str) -> None:
        """Refuse roles on head words if the format would pass them off as whole arguments."""
        if kind == "heads" and FORMATS[name := self.rows or self.format].needs_spans:
            raise InputError(
                f"{source}: its roles are on head words, and the {name} format needs whole spans; "
                "write .jsonl, .conll09 or .csv"
            )

    def write(
        self,
        sentences: Iterable[Located],
        roles: Sequence[str] | None = None,
        lexicon: "Lexicon | None" = None,
    ) -> None:
        """Write the sentences as they come.

        A table has a column for each of `roles`, and for any other role that occurs. A review
        takes the meanings of the roles from `lexicon`.
        """
        sentences = self._of_right_kind(sentences)
        if writer := FORMATS[self.rows or self.format].writer or FORMATS[self.format].writer:
            resolve(writer)(replace(self, roles=roles, lexicon=lexicon), sentences)
        else:
            self.write_text(resolve(FORMATS[self.format].formatter), sentences)

    def write_text(
        self,
        formatter: Callable[[Iterable[Located]], Iterable[str]],
        sentences: Iterable[Located],
        *,
        escape: bool = True,
    ) -> None:
        """Write a formatter's text. With `escape`, no control character reaches a terminal."""
        with self.open() as file:
            texts = formatter(self.flushing(self._writable(sentences), file))
            file.writelines(map(escape_controls, texts) if escape and file.isatty() else texts)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        if self.path:
            with open_output(self.path) as file:
                yield file
        else:
            with naming_errors("standard output"):
                yield sys.stdout
                sys.stdout.flush()

    def flushing(self, sentences: Iterable[Located], file: TextIO) -> Iterator[Located]:
        """Pass the sentences on. On a stream, flush each one's output before reading the next."""
        is_file = self.is_file
        for sentence in sentences:
            yield sentence
            if not is_file:
                file.flush()

    def _of_right_kind(self, sentences: Iterable[Located]) -> Iterator[Located]:
        for location, record in sentences:
            self.check_argument_kind(argument_kind(record), location)
            if FORMATS[self.rows or self.format].needs_spans:
                refuse_overlaps(location, record)
            yield location, record

    def _writable(self, sentences: Iterable[Located]) -> Iterator[Located]:
        row = FORMATS[self.format]
        for location, record in sentences:
            if row.needs_words and record.get("wordless"):
                raise InputError(
                    f"{location}: the source has no words, and the {row.name} format needs them"
                )
            if record["words"] or row.holds_empty_inputs:
                yield location, record
