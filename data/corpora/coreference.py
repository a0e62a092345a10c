"""Corpora whose mentions people have linked: GUM, LitBank, GAP and Re-DocRED."""

import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.languages.english.language import English
from ...core.languages.english.words import split_words
from ...core.schema import EntityType, Mention, MentionForm, Record
from ...core.text.offsets import locate_words
from ...core.text.sentences import split_sentences
from ...core.text.spelling import Bounds
from ..columns.conllu import read_conllu
from ..columns.mention_cells import in_text_order
from .repositories import Repository

# GUM's other genres are not free for commercial use, or come from another corpus.
_GUM_DOCUMENT = r"GUM_(?:academic|bio|court|interview|news|speech|textbook|vlog|voyage)_\w+"
_GUM_LEFT_OUT = "GUM_court_carpet"  # Its text is from the Santa Barbara corpus.
_GAP_FILES = {"train": "gap-development.tsv", "dev": "gap-validation.tsv", "test": "gap-test.tsv"}

GUM = Repository(
    corpus="gum",
    name="amir-zeldes/gum",
    commit="72ce5ac14978a324c2fd18d49484e65292cbe316",
    paths=rf"splits\.md|dep/{_GUM_DOCUMENT}\.conllu",
    sha256="341911d834ca7ebe72a304531f65b1274a53d64424401a9fe9af72148a0af602",
    list_paths=lambda get: ["splits.md", *_gum_paths(get("splits.md").decode(errors="replace"))],
)
LITBANK = Repository(
    corpus="litbank",
    name="dbamman/litbank",
    commit="3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
    paths=r"coref/tsv/.*\.ann|quotations/tsv/.*\.(?:ann|txt)",
    sha256="859d3d1fbc699c3b704dc128786e0fcd69a3524245a0026a485353330472f08b",
)
GAP = Repository(
    corpus="gap",
    name="google-research-datasets/gap-coreference",
    commit="83135f26025cdd705c04f77e940d0c9201116b80",
    paths=r"gap-\w+\.tsv",
    sha256="c88958c0d153b590c213e5efad753f0913f83ce38c7b9b0ed90df53a4ad999f7",
    list_paths=lambda _: _GAP_FILES.values(),
)
RE_DOCRED = Repository(
    corpus="re-docred",
    name="tonytan48/Re-DocRED",
    commit="ccfb54f5ddf5836027c87badda10f6dfc56efaac",
    paths=r"data/(?:dev|test)_revised\.json",
    sha256="3ff464af70df3ba5525818825276d715be93e148a7e8185ef0aff0494d3c0847",
    list_paths=lambda _: ["data/dev_revised.json", "data/test_revised.json"],
)
REPOSITORIES = {repository.corpus: repository for repository in (GUM, LITBANK, GAP, RE_DOCRED)}

_TYPES: dict[str, EntityType] = {
    "PER": "person", "ORG": "organization", "FAC": "place", "GPE": "place", "LOC": "place",
    "TIME": "time",
}  # fmt: skip
_FORMS: dict[str, MentionForm] = {"PROP": "name", "PRON": "pronoun"}
# These words were written with no space before them.
_ATTACHED = re.compile(r"-|n['’]t|['’](?:s|m|d|ll|ve|re)", re.IGNORECASE)


def read_gum(split: str, data_dir: Path | None = None, *, trees: str = "ud") -> list[Record]:
    """Read "train", "dev" or "test" of GUM's nine open genres."""
    files = GUM.read(data_dir)
    section = files["splits.md"].partition(f"## {split}\n")[2].partition("##")[0]
    return [
        record
        for path in _gum_paths(section)
        for _, record in read_conllu(path, trees=trees, text=files[path])
    ]


def _gum_paths(listing: str) -> list[str]:
    names = re.findall(_GUM_DOCUMENT, listing)
    return [f"dep/{name}.conllu" for name in names if name != _GUM_LEFT_OUT]


def read_litbank(split: str, data_dir: Path | None = None) -> list[Record]:
    """Read "train", "dev" or "test". Of each ten books, the first is dev and the second is test."""
    files = LITBANK.read(data_dir)
    books = [Path(path).stem for path in files if path.startswith("coref/")]
    return [
        record
        for number, book in enumerate(books)
        if {0: "dev", 1: "test"}.get(number % 10, "train") == split
        for record in _read_book(
            book, files[f"quotations/tsv/{book}.txt"], files[f"coref/tsv/{book}.ann"]
        )
    ]


def _read_book(name: str, text: str, annotations: str) -> Iterator[Record]:
    rows = [line.split("\t") for line in annotations.splitlines()]
    links = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    # An apposition or a predicative has no entity. As in GUM, it joins the one that it describes.
    for _, first, second in (row for row in rows if row[0] in ("APPOS", "COP")):
        if (joining := _follow(links, first)) != (entity := _follow(links, second)):
            links[joining] = entity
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
    """Return the entity at which the links from a mention end."""
    while key in links:
        key = links[key]
    return key


def read_re_docred(data_dir: Path | None = None) -> list[Record]:
    """Read the dev and test parts of Re-DocRED, which are both for training here."""
    records: list[Record] = []
    parts = RE_DOCRED.read(data_dir).values()
    articles = [article for text in parts for article in json.loads(text)]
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
            "mentions": in_text_order(
                [moved[span] | {"start": span.start, "end": span.stop} for span in moved if span]
            ),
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
    lines = GAP.read(data_dir)[_GAP_FILES[split]].splitlines()
    header, *rows = (line.split("\t") for line in lines)
    return [record for row in rows for record in _read_passage(dict(zip(header, row, strict=True)))]


def _read_passage(row: dict[str, str]) -> list[Record]:
    records = list(split_sentences(_with_plain_quotes(row["Text"]), English("en")))
    for number, record in enumerate(records, 1):
        record |= {"id": f"gap-{row['ID']}-{number}", "document": f"gap-{row['ID']}"}
        record |= {"mentions": [], "labelled_types": []}
    # The pronoun may refer to neither name.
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
    """Replace the quotation marks of the Penn Treebank, which GAP has, with those of raw text."""
    return re.sub("``|''", '"', text)
