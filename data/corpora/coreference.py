"""Corpora whose mentions people have linked: GUM, LitBank, GAP and Re-DocRED."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ...core.entities.mentions import mention_head
from ...core.languages.english.language import English
from ...core.languages.english.words import split_words
from ...core.schema import EntityType, Mention, MentionForm, Record
from ...core.syntax import ParsedSentence
from ...core.text.offsets import locate_words
from ...core.text.sentences import split_sentences
from ...core.text.spelling import Bounds
from ..columns.blocks import read_blocks
from ..columns.conllu import _read_tree, _split, _NOT_A_WORD
from ..columns.mention_cells import read_brackets
from .repositories import Repository

GUM = Repository("gum", "amir-zeldes/gum", "72ce5ac14978a324c2fd18d49484e65292cbe316")
LITBANK = Repository("litbank", "dbamman/litbank", "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8")
GAP = Repository("gap", "google-research-datasets/gap-coreference", "83135f26025cdd705c04f77e940d0c9201116b80")
RE_DOCRED = Repository("re-docred", "tonytan48/Re-DocRED", "ccfb54f5ddf5836027c87badda10f6dfc56efaac")

_TYPES: dict[str, EntityType] = {
    "PER": "person", "ORG": "organization", "FAC": "place", "GPE": "place", "LOC": "place",
    "TIME": "time",
}  # fmt: skip
_FORMS: dict[str, MentionForm] = {"PROP": "name", "PROPN": "name", "PRON": "pronoun"}
# These words were written with no space before them.
_ATTACHED = re.compile(r"-|n['’]t|['’](?:s|m|d|ll|ve|re)", re.IGNORECASE)


def read_gum(split: str, data_dir: Path | None = None) -> list[Record]:
    files = GUM.read(data_dir)
    records = []
    for name in re.findall(r"GUM_\w+", files["splits.md"].split(f"## {split}\n")[1].split("##")[0]):
        for number, block in enumerate(read_blocks(name, split=_split, text=files.get(f"dep/{name}.conllu", ""))):
            record = _read_tree(block, "ud", True, False)
            tags = record.pop("tags"); record.pop("lemmas")
            sentence = ParsedSentence(record)
            cells = [(re.findall("Entity=([^|]*)", c[9]) or [""])[0] for c in block.rows if not _NOT_A_WORD.fullmatch(c[0])]
            mentions = []
            for first, last, fields in read_brackets(block, cells):
                head = mention_head(sentence, first, last + 1)
                mentions.append({"start": first, "end": last + 1, "entity": int(fields[0]), "head": head,
                    "type": fields[1] if fields[1] in ("person", "organization", "place", "time") else "other",
                    "form": _FORMS.get(tags[head], "description")})
            if number == 0 or "# newpar" in block.comments:
                record["paragraph_start"] = True
            records.append({"id": f"{name}-{number + 1}", "document": name, **record, "mentions": sorted(mentions, key=lambda m: (m["start"], -m["end"]))})
    return records


def read_litbank(split: str, data_dir: Path | None = None) -> list[Record]:
    """Read "train", "dev" or "test". Of each ten books, the first is dev and the second is test."""
    files = LITBANK.read(data_dir)
    books = [path[:-4] for path in files if path.startswith("coref/") and path.endswith(".ann")]
    return [
        record
        for number, book in enumerate(books)
        if {0: "dev", 1: "test"}.get(number % 10, "train") == split
        for record in _read_book(Path(book).name, files[f"{book}.txt"], files[f"{book}.ann"])
    ]


def _read_book(name: str, text: str, annotations: str) -> Iterator[Record]:
    rows = [line.split("\t") for line in annotations.splitlines()]
    # Each mention points to its entity, or to the mention that it renames or describes.
    links = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    for _, first, second in (row for row in rows if row[0] in ("APPOS", "COP")):
        kept, merged = _follow(links, second), _follow(links, first)
        if merged != kept:
            links[merged] = kept
    numbers: dict[str, int] = {}
    mentions: dict[int, list[Mention]] = defaultdict(list)
    for _, key, line, first, _, last, _, kind, form in (row for row in rows if row[0] == "MENTION"):
        mentions[int(line)].append({
            "start": int(first),
            "end": int(last) + 1,
            "entity": numbers.setdefault(_follow(links, key), len(numbers)),
            "type": _TYPES.get(kind, "other"),
            "form": _FORMS.get(form, "description"),
        })  # fmt: skip
    sentences = [line.split(" ") for line in text.splitlines()]
    return _split_again(name, sentences, mentions, ["person", "organization", "place"])


def _follow(links: dict[str, str], key: str) -> str:
    while key in links:
        key = links[key]
    return key


def read_re_docred(data_dir: Path | None = None) -> list[Record]:
    """Read the dev and test parts of Re-DocRED, which are both for training here."""
    records: list[Record] = []
    articles = [article for text in RE_DOCRED.read(data_dir).values() for article in json.loads(text)]
    for number, article in enumerate(articles, 1):
        mentions: dict[int, list[Mention]] = defaultdict(list)
        for entity, names in enumerate(article["vertexSet"]):
            for name in names:
                mentions[name["sent_id"]].append({
                    "start": name["pos"][0],
                    "end": name["pos"][1],
                    "entity": entity,
                    "type": _TYPES.get(name["type"], "other"),
                    "form": "description" if name["type"] in ("TIME", "NUM") else "name",
                })  # fmt: skip
        records += _split_again(f"re-docred-{number}", article["sents"], mentions, [])
    return records


def _split_again(
    document: str,
    sentences: list[list[str]],
    mentions: dict[int, list[Mention]],
    labelled_types: list[EntityType],
) -> Iterator[Record]:
    """Split a corpus's words as we split raw text, and move its mentions to the new words."""
    for number, words in enumerate(sentences):
        text, places = "", []
        for previous, word in zip(["-", *words], words, strict=False):
            text += "" if previous == "-" or _ATTACHED.fullmatch(word) else " "
            places.append((len(text), len(text) + len(word)))
            text += " " if word == "_" else word  # LitBank has underscores for italics.
        if not (bounds := split_words(text)):
            continue
        # Re-DocRED lists some mentions twice.
        moved = {
            _words_at(bounds, places[mention["start"]][0], places[mention["end"] - 1][1]): mention
            for mention in mentions[number]
        }
        record: Record = {
            "id": f"{document}-{number + 1}",
            "document": document,
            "words": [text[start:end] for start, end in bounds],
            "mentions": [
                moved[span] | {"start": span.start, "end": span.stop}
                for span in sorted(moved, key=lambda span: (span.start, -span.stop))
                if span
            ],
            "labelled_types": list(labelled_types),
        }
        yield record | {"paragraph_start": True} if number == 0 else record


def _words_at(bounds: Sequence[Bounds], start: int, end: int) -> range:
    """Return the words that overlap these characters."""
    return range(
        bisect_right(bounds, start, key=lambda word: word[1]),
        bisect_left(bounds, end, key=lambda word: word[0]),
    )


def read_gap(split: str, data_dir: Path | None = None) -> list[Record]:
    """Read "train", "dev" or "test", which GAP calls development, validation and test."""
    part = {"train": "development", "dev": "validation", "test": "test"}[split]
    header, *rows = (line.split("\t") for line in GAP.read(data_dir)[f"gap-{part}.tsv"].splitlines())
    return [record for row in rows for record in _read_passage(dict(zip(header, row, strict=True)))]


def _read_passage(row: dict[str, str]) -> list[Record]:
    records = list(split_sentences(_with_plain_quotes(row["Text"]), English("en")))
    for number, record in enumerate(records, 1):
        record |= {"id": f"gap-{row['ID']}-{number}", "document": f"gap-{row['ID']}"}
        record |= {"mentions": [], "labelled_types": []}
    referent = 0 if row["A-coref"] == "TRUE" else 1 if row["B-coref"] == "TRUE" else 2
    entities = {"A": 0, "B": 1, "Pronoun": referent}
    for column in sorted(entities, key=lambda column: int(row[f"{column}-offset"])):
        start = len(_with_plain_quotes(row["Text"][: int(row[f"{column}-offset"])]))
        end = start + len(_with_plain_quotes(row[column]))
        # If we end a sentence inside a name, the name's last part is the mention.
        record = next(record for record in reversed(records) if record["char_start"] < end)
        bounds = locate_words(record["text"], record["words"]) or []
        span = _words_at(bounds, start - record["char_start"], end - record["char_start"])
        record["mentions"].append({
            "start": span.start,
            "end": span.stop,
            "entity": entities[column],
            "type": "person",
            "form": "pronoun" if column == "Pronoun" else "name",
        })  # fmt: skip
    return records


def _with_plain_quotes(text: str) -> str:
    return re.sub("``|''", '"', text)
