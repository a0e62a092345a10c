"""Which files `sgsrl predict` reads, and of what kind each is by its name."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...data.corpora.public import is_public
from ...data.detection import format_by_name
from ...data.documents import DOCUMENTS
from ...data.folders import corpus_files, visible_files
from ...data.sources import split_part
from ...data.text_files import STANDARD_INPUT, plain_name
from ...pages.drawing import CSS

logger = logging.getLogger(__name__)

INPUT_FORMATS = ("text", "table", "corpus")

_KINDS = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown", ".rst", *DOCUMENTS), "text"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".parquet"), "table"),
}
_AS_TEXT = "save its text as .txt"
_UNREAD = {
    suffix: reason
    for suffixes, reason in {
        ".srt .vtt .ass .ssa .sbv": f"subtitles; {_AS_TEXT}, without the times",
        ".eml .mbox .msg .pst": f"raw mail; {_AS_TEXT}, without the headers",
        ".doc .odt .rtf .pages": "this word processor's files; save it as .docx or .txt",
        ".xls .xlsb .ods .numbers": "this kind of workbook; save it as .xlsx or .csv",
        ".ppt .pptx .odp": "slides; save them as .pdf or .txt",
        ".epub .mobi": f"e-books; {_AS_TEXT}",
        ".xml .tei .sgml .tex .ipynb .mhtml": f"this markup; {_AS_TEXT}",
        ".arrow .feather .orc .pkl .db .sqlite": "this kind of table; save it as .parquet or .csv",
        ".zip .tar .tgz .bz2 .xz .zst .7z .rar": "archives other than gzip; unpack it",
        ".png .jpg .jpeg .gif .tif .tiff .webp": "images; run OCR on it first",
        ".mp3 .wav .m4a .mp4": "recordings; transcribe it first",
    }.items()
    for suffix in suffixes.split()
}
_ABOUT_A_FOLDER = re.compile(r"(readme|licen[cs]e|copying|notice|changelog)(\..*)?")


_PAGE_HEAD_BYTES = 8192  # Our pages' style sheet begins within these.


class Input(NamedTuple):
    name: str
    in_folder: bool = False  # Then `input_format` has chosen it, and does not say how to read it.


def suffix_of(source: str | Path) -> str:
    return Path(plain_name(source)).suffix


def kind_by_name(source: str | Path) -> str | None:
    """Give the one of `INPUT_FORMATS` that a name stands for. JSON counts as a corpus."""
    is_corpus = is_public(source) or format_by_name(source) or split_part(source)[1]
    return "corpus" if is_corpus else _KINDS.get(suffix_of(source))


def list_inputs(
    source: str, input_format: str | None = None, *, output: str | None = None
) -> list[Input]:
    """Give the source, or a folder's files. Refuse now what we cannot read, and not hours later.

    The run's `output` may lie in the folder. It is listed only if it is of the kind that is read.
    """
    if source == STANDARD_INPUT or is_public(source) or split_part(source)[1]:
        return [Input(source)]
    if not source or not Path(source).exists():
        raise InputError(f"{source}: there is no such file or folder")
    if not Path(source).is_dir():
        if input_format is None and (reason := _UNREAD.get(suffix_of(source))):
            raise InputError(f"{source}: sgsrl does not read {reason}")
        return [Input(source)]
    files = [path for path in visible_files(Path(source)) if not _is_our_page(path)]
    written = Path(output).resolve() if output else None
    own = [path for path in files if written and path.resolve() == written]
    chosen = _choose(Path(source), [path for path in files if path not in own] or own, input_format)
    own = [path for path in own if kind_by_name(path) == kind_by_name(chosen[0])]
    return [Input(str(path), in_folder=True) for path in chosen + own]


def _is_our_page(path: Path) -> bool:
    if path.suffix.lower() not in (".html", ".htm") or not path.is_file():
        return False
    with path.open("rb") as file:
        is_ours = CSS.partition("{")[0].encode() + b"{" in file.read(_PAGE_HEAD_BYTES)
    if is_ours:
        logger.info("%s: passed over, as it is a page that sgsrl wrote", path)
    return is_ours


def _choose(folder: Path, files: Sequence[Path], input_format: str | None) -> list[Path]:
    """Take the files of one kind, since a table or a corpus beside texts is often about them."""
    kinds: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        if kind := kind_by_name(path):
            kinds[kind].append(path)
    if len(kinds) > 1 and all(_ABOUT_A_FOLDER.fullmatch(plain_name(p)) for p in kinds["text"]):
        del kinds["text"]
    if input_format is None and len(kinds) > 1:
        examples = ", ".join(f"{kind} ({paths[0].name})" for kind, paths in kinds.items())
        raise InputError(
            f"{folder} holds files of several kinds: {examples}. "
            "Choose one with --input_format, or name the files"
        )
    kind = input_format or next(iter(kinds), "")
    if not kinds.get(kind):
        raise InputError(
            f"{folder}: the folder has no {input_format or 'text, table or corpus'} files, "
            "such as .txt, .csv or .jsonl; name its files to have them read whatever their names"
        )
    if kind == "corpus":
        chosen = corpus_files(folder, kinds[kind])
        return [path for path in chosen if path.stat().st_size] or chosen
    if others := Counter(suffix_of(p) or "other" for p in files if kind_by_name(p) != kind):
        counts = ", ".join(f"{count:,} {suffix}" for suffix, count in others.most_common())
        logger.warning("%s: read its %s files, and passed over %s", folder, kind, counts)
    return kinds[kind]
