"""The corpora that are read by name, such as `ewt:dev`, and downloaded when first used."""

from pathlib import Path

from ...core.schema import Record

EWT, MASC = "ewt:", "masc:"


def is_public(source: str | Path) -> bool:
    return str(source).startswith((EWT, MASC))


def read_public(
    source: str | Path, data_dir: Path | None = None, trees: str = "ud"
) -> list[Record]:
    """Read a split of EWT or MASC. Every record has an `id`; only EWT's have heads."""
    # Their archive and network libraries are slow to import.
    from .ewt import read_ewt
    from .masc import read_masc

    split = str(source).partition(":")[2]
    if str(source).startswith(MASC):
        return read_masc(split, data_dir)
    return read_ewt(split, data_dir, trees=trees)


def public_files(source: str | Path, data_dir: Path | None = None) -> list[Path]:
    """List the files that `read_public` reads, or would download."""
    from .ewt import ewt_files
    from .masc import masc_files

    list_files = masc_files if str(source).startswith(MASC) else ewt_files
    return list_files(str(source).partition(":")[2], data_dir)
