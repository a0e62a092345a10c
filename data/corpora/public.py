"""The corpora that are read by name, such as `ewt:dev`, and downloaded when first used."""

from functools import partial
from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Record
from .head_word_corpora import HEAD_WORD_CORPORA, corpus_paths, read_head_word_corpus

# Each corpus, with its splits.
CORPORA = {
    "ewt": ("train", "dev", "test"),
    "it-happened": ("train", "dev", "test"),
    "masc": ("dev", "test"),
    "propbank-examples": ("train",),
    "megaveridicality": ("train",),
    "gum": ("train", "dev", "test"),
    "litbank": ("train", "dev", "test"),
    "gap": ("train", "dev", "test"),
    "re-docred": ("train",),
    **{name: corpus.splits for name, corpus in HEAD_WORD_CORPORA.items()},
}


def corpus_name(source: str | Path | None) -> str | None:
    """Return `ewt` for `ewt:dev`, and None for a source that is not a public corpus."""
    name, colon, _ = str(source).partition(":")
    return name if colon and name in CORPORA else None


def is_public(source: str | Path) -> bool:
    return corpus_name(source) is not None


def read_public(
    source: str | Path, data_dir: Path | None = None, trees: str = "ud"
) -> list[Record]:
    """Read a split. Every record has an `id`."""
    # These modules are imported only here, since their archive and network libraries load slowly.
    from . import coreference, ewt, factuality, frame_examples, masc

    name, _, split = str(source).partition(":")
    if split not in CORPORA[name]:
        prefix = "MASC is a benchmark only: " if name == "masc" else ""
        raise InputError(f"{prefix}{name}'s splits are {', '.join(CORPORA[name])}; got {split!r}")
    if name in HEAD_WORD_CORPORA:
        return read_head_word_corpus(name, split, data_dir, trees=trees)
    readers = {
        "ewt": partial(ewt.read_ewt, split, trees=trees),
        "it-happened": partial(factuality.read_it_happened, split, trees=trees),
        "masc": partial(masc.read_masc, split),
        "propbank-examples": partial(frame_examples.read_frame_examples),
        "megaveridicality": partial(factuality.read_megaveridicality),
        "gum": partial(coreference.read_gum, split, trees=trees),
        "litbank": partial(coreference.read_litbank, split),
        "gap": partial(coreference.read_gap, split),
        "re-docred": partial(coreference.read_re_docred),
    }
    return readers[name](data_dir)


def public_files(source: str | Path, data_dir: Path | None = None) -> list[Path]:
    """List the files that `read_public` reads, or would download."""
    from . import coreference, download, ewt, factuality, frame_examples, masc, repositories

    name, _, split = str(source).partition(":")
    if name in HEAD_WORD_CORPORA:
        return corpus_paths(name, split, data_dir)
    # Each file is given by its name or URL, and by its corpus's folder.
    propbank = (ewt.PROPBANK_ARCHIVE, "ewt")
    ewt_files = [(ewt.UD_FILE.format(split=split), "ewt"), propbank]
    files = {
        "ewt": ewt_files,
        "it-happened": [*ewt_files, (factuality.IT_HAPPENED_URL, "factuality")],
        "masc": [
            *((f"{document}.mrg", "masc") for document in masc.DOCUMENTS.get(split, {})),
            propbank,
        ],
        "propbank-examples": [*ewt_files, (frame_examples.EXAMPLES_URL, "frames")],
        "megaveridicality": [*ewt_files, (factuality.MEGA_URL, "factuality")],
        **{
            corpus: [(repository.archive, repositories.FOLDER)]
            for corpus, repository in coreference.REPOSITORIES.items()
        },
    }
    return [download.find_file(Path(file).name, folder, data_dir) for file, folder in files[name]]
