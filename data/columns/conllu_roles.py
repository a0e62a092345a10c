"""The corpora that add roles on head words to CoNLL-U: Universal PropBank and the Finnish PropBank.

Each reader takes the words and the tree as from plain CoNLL-U, and then reads its own cells. Their
roles are all spelt as EWT's are, so that one model can learn from several of them.
"""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice, tee
from pathlib import Path
from typing import Any, TypeAlias

from ...core.errors import InputError
from ...core.schema import Frame, Located, Record, without
from ...records_sgsrl import check_heads
from ..text_files import plain_name, read_lines, suffix_of
from .blocks import Block, read_blocks, split_cells, split_tabs
from .conllu import COLUMNS, FRAME_POS, parse_conllu, read_conllu, word_rows
from .head_roles import EMPTY_CELLS, head_frame, read_role_columns

logger = logging.getLogger(__name__)

# For each kind of flaw in a file's labels, the locations that have it.
_Flaws: TypeAlias = dict[str, list[str]]

_TREE_COLUMNS = 8  # ID to DEPREL. The corpora differ in what comes after.
_LINES_TO_RECOGNISE = 20_000
_MAX_NAMED_FLAWS = 3
_split = partial(split_tabs, at_least=len(COLUMNS))
_SHORT_ROLE = re.compile(r"^([CR]-)?A(?=[0-9]|M-|A$)")
_PROPBANK_ROLE = re.compile(r"([CR]-)?(V|ARG[0-9A](-[A-Z]+)?|ARGM-[A-Z]+)")
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_UD_RELEASE = "hdl.handle.net/11234/1-4611"  # UD r2.9, as UP 2.0's published files name it.
_SOURCE = re.compile(r"#\s*source_sent_id\s*=.* (UD_[\w-]+)/([\w-]+\.conllu) .*")


def format_with_roles(path: Path) -> str | None:
    """Name the format of a file like CoNLL-U, if its first lines show roles on head words."""
    for _, line in islice(read_lines(path), _LINES_TO_RECOGNISE):
        if line.lstrip("\ufeff ").startswith("#"):
            if _HEADER.search(line) and "ARGHEADS" in line:
                return "conllup"
        elif cells := _split(line)[_TREE_COLUMNS:]:
            if ":PBArg" in cells[0] or "PBSENSE=" in cells[-1]:
                return "finnish-propbank"
            if cells[0] == "Y" or (len(cells) > 2 and re.fullmatch(r"\S+\.\w+", cells[2])):
                return "universal-propbank"
            if re.match(r"A([0-5]|M-[A-Z]+):[0-9]", cells[-1]):
                return "conllup"
    return None


def read_universal_propbank(path: Path, *, trees: str = "ud") -> Iterator[Located]:
    """Read version 1.0, which has a column of rolesets and then a column for each predicate."""
    with _reporting_flaws() as flaws:
        for block, record in _with_trees(read_blocks(path, split=_split), trees, flaws):
            if any(re.fullmatch(r"#\s*propbank\s*=\s*no-up", line) for line in block.comments):
                flaws["sentence(s) that nobody labelled were skipped"].append(block.location())
                continue
            columns = block.columns(len(COLUMNS), "of CoNLL-U, and then the roles")
            # English keeps DEPS and MISC. The other languages have `Y` and the roleset there.
            senses, *arguments = columns[9 if "Y" in columns[8] else 10 :] or [()]
            yield block.location(), _labelled(record, read_role_columns(block, senses, arguments))


def read_finnish_propbank(path: Path, *, trees: str = "ud") -> Iterator[Located]:
    """Read `PBSENSE=alkaa.1` in MISC, and roles such as `3:PBArgM_tmp` in DEPS."""
    with _reporting_flaws() as flaws:
        for block, record in _with_trees(read_blocks(path, split=_split), trees, flaws):
            *_, dependencies, notes = block.columns(len(COLUMNS), "of CoNLL-U")[: len(COLUMNS)]
            arguments: dict[str, list[tuple[int, str]]] = defaultdict(list)
            for word, cell in enumerate(dependencies):
                for number, is_modifier, name in re.findall(r"([^|]*):PBArg(M?)_([^|]+)", cell):
                    role = ("ARGM-" if is_modifier else "ARG") + name.upper()
                    arguments[number].append((word, role))
            frames = [
                head_frame(word, sense[1], arguments.pop(str(word + 1), []))
                for word, cell in enumerate(notes)
                if (sense := re.search(r"PBSENSE=([^|]+)", cell))
            ]
            flaws["argument(s) of a word without a sense were skipped"] += (
                block.location(word) for left in arguments.values() for word, _ in left
            )
            yield block.location(), _labelled(record, frames)


def read_conllu_plus(
    path: Path, *, trees: str = "ud", treebank: Path | None = None
) -> Iterator[Located]:
    """Read Universal PropBank 2.0 and its gold files, whose first line names the columns.

    A predicate's row has its roleset, and its arguments' heads, such as `A0:1|AM-TMP:6`. A file
    without words takes them from the UD file `treebank`, which by default is looked for near it.
    """
    blocks = _in_usual_order(read_blocks(path, split=_split_keeping_empty))
    with _reporting_flaws() as flaws:
        if _has_words(path):
            sentences = _with_trees(blocks, trees, flaws)
        else:
            treebank = treebank or _find_treebank(path)
            sentences = _join(_without_shifted(blocks, flaws), path, treebank, trees)
        for block, record in sentences:
            yield block.location(), _labelled(record, list(_listed_frames(block, flaws)))


def treebanks_of(files: Iterable[Path]) -> list[Path]:
    """List the UD files that are read together with these, because they have the words."""
    labels = (path for path in files if suffix_of(path) == ".conllup" and path.is_file())
    return [found for path in labels if not _has_words(path) and (found := _find_treebank(path))]


def _find_treebank(path: Path) -> Path | None:
    places = (place for place in _treebank_places(path) if place != path)
    return next(filter(Path.is_file, places), None)


def _split_keeping_empty(line: str) -> list[str]:
    cells = line.lstrip().split("\t") if "\t" in line.strip() else split_cells(line.strip())
    return [cell.strip(" ") for cell in cells]


def _first_comments(path: Path) -> list[str]:
    return next(read_blocks(path), Block("")).comments


def _has_words(path: Path) -> bool:
    return any(_HEADER.match(line) and "FORM" in line for line in _first_comments(path))


def _treebank_places(path: Path) -> list[Path]:
    """List where the UD file may be: beside the labels, or in UD's folder beside or near them."""
    places = []
    for source in filter(None, map(_SOURCE.fullmatch, _first_comments(path))):
        folders = (path.parent, path.parent / source[1], path.resolve().parent.parent / source[1])
        places += [folder / source[2] for folder in folders]
    stem = path.name[: len(Path(plain_name(path)).stem)]
    stems = (re.sub("(?<![a-z])up(?![a-z])", "ud", stem), stem)
    places += [path.with_name(f"{name}.conllu") for name in stems]
    return [Path(f"{place}{ending}") for place in places for ending in ("", ".gz")]


def _join(
    blocks: Iterable[Block], path: Path, treebank: Path | None, trees: str
) -> Iterator[tuple[Block, Record]]:
    """Pair each sentence's labels with the UD sentence that has the same `sent_id`."""
    sentences = read_conllu(treebank, trees=trees, tagged=True) if treebank else iter(())
    advice = "The labels need the UD release that they were made from, which for UP 2.0 is r2.9"
    passed: dict[str | None, Located] = {}
    for block in map(word_rows, blocks):
        if treebank is None:
            raise InputError(
                f"{path}: this file has labels but no words. "
                f"Put the treebank's {_treebank_places(path)[0].name} beside it. {advice}"
            )
        ids = (re.fullmatch(r"#\s*sent_id\s*=\s*(.+)", line) for line in block.comments)
        if (name := next((match[1] for match in ids if match), None)) is None:
            raise block.error(0, "the sentence has no `# sent_id`, by which to find its words")
        while name not in passed:
            if (located := next(sentences, None)) is None:
                raise block.error(0, f"{treebank} has no sentence {name!r:.80}. {advice}")
            passed[located[1].get("id")] = located
        location, record = passed.pop(name)
        block.check_numbering([cells[0] for cells in block.rows], 1)
        if len(block.rows) != len(record["words"]):
            raise block.error(
                0,
                f"sentence {name!r:.80} has {len(block.rows)} words here, "
                f"but {len(record['words'])} at {location}. {advice}",
            )
        yield block, record


def _without_shifted(blocks: Iterable[Block], flaws: _Flaws) -> Iterator[Block]:
    """Leave out the published sentences that have an empty node.

    Their labels are reported to count it as a word (mynlp/syntax-aware-cross-lingual-srl), which
    would put them on the wrong words.
    """
    for block in blocks:
        has_empty_node = any("." in cells[0] for cells in block.rows)
        if has_empty_node and any(_UD_RELEASE in line for line in block.comments):
            flaws["sentence(s) with an empty node were skipped"].append(block.location())
        else:
            yield block


def _in_usual_order(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give each row CoNLL-U's first eight cells, then the roleset and the arguments' heads."""
    wanted, names = [*COLUMNS[:_TREE_COLUMNS], "PRED", "ARGHEADS"], list[str]()
    for block in blocks:
        for header in filter(None, map(_HEADER.match, block.comments)):
            names = [name.rpartition(":")[2] for name in header[1].split()]
        if not {"ID", "PRED", "ARGHEADS"}.issubset(names):
            raise block.error(
                0,
                "the file must begin by naming its columns, with PRED and ARGHEADS among them, "
                "as in `# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS`",
            )
        for row, cells in enumerate(block.rows):
            if len(cells) < len(names) or any(cells[len(names) :]):
                raise block.error(row, f"expected {len(names)} columns, but found {len(cells)}")
        rows = (dict(zip(names, cells, strict=False)) for cells in block.rows)
        yield replace(block, rows=[[cells.get(name, "_") for name in wanted] for cells in rows])


def _listed_frames(block: Block, flaws: _Flaws) -> Iterator[Frame]:
    positions = {cells[0]: word for word, cells in enumerate(block.rows)}
    for predicate, (*_, sense, cell) in enumerate(block.rows):
        location = block.location(predicate)
        if sense in EMPTY_CELLS:
            if not sense or cell not in EMPTY_CELLS:
                flaws["predicate(s) without a roleset were skipped"].append(location)
            continue
        if "." not in sense:
            flaws["roleset(s) without a number were kept"].append(location)
        arguments = []
        for item in cell.split("|") if cell not in EMPTY_CELLS else ():
            role, _, number = item.rpartition(":")
            if not role or number not in positions:
                flaws["argument(s) that name no word were skipped"].append(location)
                continue
            if not _PROPBANK_ROLE.fullmatch(_usual_spelling(role)):
                flaws["role(s) that PropBank lacks were kept"].append(location)
            arguments.append((positions[number], role))
        if len(dict(arguments)) < len(arguments):
            flaws["predicate(s) that list one word twice were kept"].append(location)
        yield head_frame(predicate, sense, arguments)


def _with_trees(
    blocks: Iterable[Block], trees: str, flaws: _Flaws
) -> Iterator[tuple[Block, Record]]:
    """Pair the rows of each sentence's words with what plain CoNLL-U would say of the sentence."""
    blocks, copies = tee(blocks)
    plain = (
        replace(block, rows=[[*cells[:_TREE_COLUMNS], "_", "_"] for cells in block.rows])
        for block in copies
    )
    for block, (_, record) in zip(blocks, parse_conllu(plain, trees, tagged=True), strict=True):
        try:
            check_heads(record.get("heads", []), len(record.get("heads", [])))
        except InputError:
            flaws["tree(s) with a cycle were left out"].append(block.location())
            yield word_rows(block), without(record, "heads", "relations")
        else:
            yield word_rows(block), record


def _labelled(sentence: Any, frames: list[Frame]) -> Record:
    """Put the frames into a tagged sentence. Only its predicates keep their lemmas and tags."""
    lemmas, tags = sentence.pop("lemmas"), sentence.pop("tags")
    for frame in frames:
        if (lemma := lemmas[frame["predicate"]]) != "_":
            frame["lemma"] = lemma.lower()
        if pos := FRAME_POS.get(tags[frame["predicate"]]):
            frame["pos"] = pos
        for span in frame["spans"]:
            span["role"] = _usual_spelling(span["role"])
    record: Record = sentence | {"argument_kind": "heads", "frames": frames}
    return record


def _usual_spelling(role: str) -> str:
    """Spell `A0` as `ARG0`, and `R-AM-LOC` as `R-ARGM-LOC`."""
    return _SHORT_ROLE.sub(r"\1ARG", role)


@contextmanager
def _reporting_flaws() -> Iterator[_Flaws]:
    """Gather the flaws in a file's labels, and warn of each kind once the file has been read."""
    flaws: _Flaws = defaultdict(list)
    yield flaws
    for flaw, locations in flaws.items():
        if locations:
            named = "; ".join(locations[:_MAX_NAMED_FLAWS])
            more = "; and others" if len(locations) > _MAX_NAMED_FLAWS else ""
            logger.warning("%s %s: %s%s", f"{len(locations):,}", flaw, named, more)
