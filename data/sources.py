"""Reads checked records from a file, a folder, standard input or a public corpus."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..core.errors import InputError
from ..core.languages.english.language import ENGLISH
from ..core.schema import PART_KEY, Located, Record
from ..core.storage.safe_writing import check_output
from ..core.text.language import Language
from ..records_sgsrl import check_record
from .columns.conll2005 import parallel_files
from .columns.conllu_roles import treebanks_of
from .columns.thesis_trees import TREES
from .corpora.public import is_public, public_files, read_public
from .detection import corpus_format, format_by_name, has_corpus_name
from .folders import corpus_files
from .jsonl import read_jsonl
from .text_files import STANDARD_INPUT, display_name

# A review spreads its dev sentences evenly, so one of them comes within this many sentences.
_MAX_SENTENCES_BEFORE_DEV = 5000


def read_records(
    source: str | Path, *, data_dir: Path | None = None, trees: str = "ud"
) -> Iterator[Record]:
    """Stream a source's records. An error is an `InputError` with its file, line and cause.

    `data_dir` holds a public corpus's files. With `trees="thesis"`, copulas and prepositions
    become heads in the trees of EWT and of CoNLL-U files.
    """
    yield from (record for _, record in read_located(source, data_dir=data_dir, trees=trees))


def read_located(
    source: str | Path,
    *,
    data_dir: Path | None = None,
    trees: str = "ud",
    language: Language = ENGLISH,
) -> Iterator[Located]:
    """Stream `(location, record)`, where a location reads "file.jsonl, line 12".

    `language` splits the sentences of a format that gives text without words.
    """
    if trees not in TREES:
        raise InputError(f"trees must be one of {', '.join(TREES)}, got {trees!r}")
    located = None
    for located in checked(_read_source(source, data_dir, trees, language)):
        yield located
    if located is None:
        raise InputError(f"{display_name(source)}: there are no records in it")


def checked(located: Iterable[Located]) -> Iterator[Located]:
    """Pass records on, and refuse a bad one with its location."""
    for location, record in located:
        try:
            yield location, check_record(record)
        except InputError as error:
            raise InputError(f"{location}: {error}") from None


def split_part(source: str | Path) -> tuple[Path, str | None]:
    """Split `review.xlsx:dev` into the file and its part."""
    name, _, part = str(source).rpartition(":")
    if name and part in ("train", "dev") and not (is_public(source) or Path(source).exists()):
        return Path(name).expanduser(), part
    return Path(source).expanduser(), None


def has_dev_part(source: str) -> bool:
    """Tell whether a file is a review with a checked dev sentence. Errors are left for later."""
    path = Path(source).expanduser()
    if path.is_file() and format_by_name(path).holds_parts:
        with suppress(InputError):
            parts = (record.get(PART_KEY) for record in read_records(path))
            return "dev" in islice(parts, _MAX_SENTENCES_BEFORE_DEV)
    return False


def input_files(source: str | Path, *, data_dir: Path | None = None) -> list[str | Path]:
    """List the files that reading a source may open, so that no output replaces one."""
    if is_public(source):
        return [*public_files(source, data_dir)]
    if str(source) == STANDARD_INPUT:
        return [STANDARD_INPUT]
    path, _ = split_part(source)
    files = corpus_files(path) if path.is_dir() else [path]
    parallels = (other for file in files for other in parallel_files(file))
    return [*files, *parallels, *treebanks_of(files)]


def check_corpus_output(
    output: str | Path, sources: Sequence[str], *, data_dir: Path | None = None
) -> None:
    """Refuse an output that the sources read, or that one of their folders would read next time."""
    check_output(output, sources, reads=has_corpus_name)
    check_output(
        output, [file for name in sources for file in input_files(name, data_dir=data_dir)]
    )


def _read_source(
    source: str | Path, data_dir: Path | None, trees: str, language: Language
) -> Iterator[Located]:
    if is_public(source):
        for record in read_public(source, data_dir, trees):
            yield f"{source}, sentence {record['id']}", record
    elif str(source) == STANDARD_INPUT:
        yield from read_jsonl(source, language)
    elif not str(source):
        raise InputError("the name of the file is empty")
    else:
        path, part = split_part(source)
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
        for file in corpus_files(path) if path.is_dir() else [path]:
            file_format = corpus_format(file)
            for location, record in file_format.read(
                file_format.reader, file, trees=trees, language=language
            ):
                if part is None or (isinstance(record, dict) and record.get(PART_KEY) == part):
                    yield location, record
