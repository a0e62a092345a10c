"""The corpora that are read by name, such as `ewt:dev`, and downloaded when first used."""

from pathlib import Path

from ...core.errors import InputError
from ...core.schema import Record

# Each with its splits.
CORPORA = {
    "ewt": ("train", "dev", "test"),
    "it-happened": ("train", "dev", "test"),
    "masc": ("dev", "test"),
    "propbank-examples": ("train",),
    "megaveridicality": ("train",),
}


def corpus_name(source: str | Path | None) -> str | None:
    """Give the `ewt` of `ewt:dev`, and None for what is no public corpus."""
    name, colon, _ = str(source).partition(":")
    return name if colon and name in CORPORA else None


def is_public(source: str | Path) -> bool:
    return corpus_name(source) is not None


def read_public(
    source: str | Path, data_dir: Path | None = None, trees: str = "ud"
) -> list[Record]:
    """Read a split. Every record has an `id`; only EWT's, with or without judgments, have heads."""
    # Their archive and network libraries are slow to import.
    from .ewt import read_ewt
    from .factuality import read_it_happened, read_megaveridicality
    from .frame_examples import read_frame_examples
    from .masc import read_masc

    name, _, split = str(source).partition(":")
    if name == "masc":
        return read_masc(split, data_dir)
    if name in ("ewt", "it-happened"):
        return (read_ewt if name == "ewt" else read_it_happened)(split, data_dir, trees=trees)
    if split != "train":
        raise InputError(f"{name} has only the split train; got {split!r}")
    return (read_frame_examples if name == "propbank-examples" else read_megaveridicality)(data_dir)


def public_files(source: str | Path, data_dir: Path | None = None) -> list[Path]:
    """List the files that `read_public` reads, or would download."""
    from .download import find_file
    from .ewt import ewt_files
    from .factuality import IT_HAPPENED_URL, MEGA_URL
    from .frame_examples import EXAMPLES_URL
    from .masc import masc_files

    name, _, split = str(source).partition(":")
    if name == "masc":
        return masc_files(split, data_dir)
    own = {
        "it-happened": [(IT_HAPPENED_URL, "factuality")],
        "megaveridicality": [(MEGA_URL, "factuality")],
        "propbank-examples": [(EXAMPLES_URL, "frames")],
    }
    archives = [find_file(Path(url).name, folder, data_dir) for url, folder in own.get(name, [])]
    return [*ewt_files(split, data_dir), *archives]
