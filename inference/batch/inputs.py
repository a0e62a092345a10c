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
from ...data.folders import corpus_files, visible_files
from ...data.formats import UNSUPPORTED
from ...data.sources import split_part
from ...data.text_files import STANDARD_INPUT, plain_name, suffix_of

logger = logging.getLogger(__name__)

INPUT_FORMATS = ("text", "table", "corpus")

_ABOUT_A_FOLDER = re.compile(r"(readme|licen[cs]e|copying|notice|changelog)(\..*)?")
_PAGE_HEAD_BYTES = 8192  # In a page that sgsrl wrote, the style sheet begins within so many bytes.


class Input(NamedTuple):
    name: str
    # For a folder, `input_format` chooses among the files, and does not say how to read them.
    in_folder: bool = False


def kind_by_name(source: str | Path) -> str | None:
    """Return the one of `INPUT_FORMATS` that a name stands for. JSON counts as a corpus."""
    return "corpus" if is_public(source) or split_part(source)[1] else format_by_name(source).kind


def list_inputs(
    source: str, input_format: str | None = None, *, output: str | None = None
) -> list[Input]:
    """Return the source, or a folder's files. Refuse an unreadable one now, and not hours later.

    The run's `output` may lie in the folder. If it is of the kind that is read, it is listed too,
    so that the caller refuses to overwrite it.
    """
    if source == STANDARD_INPUT or is_public(source) or split_part(source)[1]:
        return [Input(source)]
    if not source or not Path(source).exists():
        raise InputError(f"{source}: there is no such file or folder")
    if not Path(source).is_dir():
        if input_format is None and (reason := UNSUPPORTED.get(suffix_of(source))):
            raise InputError(f"{source}: sgsrl does not read {reason}")
        return [Input(source)]
    files = [path for path in visible_files(Path(source)) if not _is_our_page(path)]
    written = Path(output).resolve() if output else None
    outputs = [path for path in files if written and path.resolve() == written]
    others = [path for path in files if path not in outputs]
    chosen = _choose(Path(source), others or outputs, input_format)
    outputs = [path for path in outputs if kind_by_name(path) == kind_by_name(chosen[0])]
    return [Input(str(path), in_folder=True) for path in chosen + outputs]


def _is_our_page(path: Path) -> bool:
    if path.suffix.lower() not in (".html", ".htm") or not path.is_file():
        return False
    from ...pages.drawing import CSS  # It loads numpy, which reading does not need.

    with path.open("rb") as file:
        return CSS.partition("{")[0].encode() + b"{" in file.read(_PAGE_HEAD_BYTES)


def _choose(folder: Path, files: Sequence[Path], input_format: str | None) -> list[Path]:
    """Return the files of one kind only, as a table beside texts often just describes them."""
    kinds: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        if kind := kind_by_name(path):
            kinds[kind].append(path)
    if len(kinds) > 1 and all(
        _ABOUT_A_FOLDER.fullmatch(plain_name(path)) for path in kinds["text"]
    ):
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
    if others := Counter(
        suffix_of(path) or "other" for path in files if kind_by_name(path) != kind
    ):
        counts = ", ".join(f"{count:,} {suffix}" for suffix, count in others.most_common())
        logger.warning("%s: read its %s files, and passed over %s", folder, kind, counts)
    return kinds[kind]
