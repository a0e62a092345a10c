"""The public corpora whose roles are on head words, in five languages."""

import gzip
import logging
from dataclasses import dataclass
from pathlib import Path

from ...core.schema import Record
from ..formats import FORMATS

logger = logging.getLogger(__name__)

RAW_URL = "https://raw.githubusercontent.com"
_FOLDER = "languages"


@dataclass(frozen=True, kw_only=True)
class HeadWordCorpus:
    """One row of `HEAD_WORD_CORPORA`."""

    title: str
    language: str  # A BCP 47 code.
    credit: str
    licence: str  # As the Hugging Face Hub names it.
    is_silver: bool = False  # Its labels are a model's, so a score on them is only agreement.
    format: str  # A row of the table of formats.
    # Each file's repository, commit and path. The labels come first, and then any file of words.
    files: tuple[str, ...]
    splits: tuple[str, ...] = ("train", "dev", "test")


HEAD_WORD_CORPORA = {
    "up-english": HeadWordCorpus(
        title="Universal PropBank's English corpus",
        language="en",
        credit="the Universal Propositions, PropBank and Universal Dependencies contributors",
        licence="cc-by-sa-4.0",  # That of its sources. The files are under CDLA-Sharing 1.0 too.
        format="universal-propbank",
        files=(
            "UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a"
            "/UP_English-EWT/en_ewt-up-{split}.conllu",
        ),
    ),
    "up-portuguese": HeadWordCorpus(
        title="Universal PropBank's Portuguese corpus",
        language="pt",
        credit="Jindal et al. (2022), on the treebank of Rademaker et al. (2017)",
        licence="cc-by-sa-4.0",
        is_silver=True,
        format="conllup",
        files=(
            "UniversalPropositions/UP_Portuguese-Bosque/231a838588360e7ac0ce57ade1323777dfca8df5"
            "/pt_bosque-up-{split}.conllup",
            "UniversalDependencies/UD_Portuguese-Bosque/9ab53dcb902b0e592142a81e9f2c0a892105c68e"
            "/pt_bosque-ud-{split}.conllu",
        ),
    ),
    "up-chinese": HeadWordCorpus(
        title="Universal PropBank's Chinese corpus",
        language="zh",
        credit="Jindal et al. (2022), on the treebank of Google and Shen, McDonald, Zeman and Qi",
        licence="cc-by-sa-4.0",
        is_silver=True,
        format="conllup",
        files=(
            "UniversalPropositions/UP_Chinese-GSD/9aca56bccdfd65079fa5fcca71bacb90eaf5a8fe"
            "/zh_gsd-up-{split}.conllup",
            "UniversalDependencies/UD_Chinese-GSD/14c012d796b363bb7acdf668e0835a3b685b2471"
            "/zh_gsd-ud-{split}.conllu",
        ),
    ),
    "up-vietnamese": HeadWordCorpus(
        title="Universal PropBank's Vietnamese gold corpus",
        language="vi",
        credit="Linh Ha, Huyen Nguyen and Jindal et al. (2022), on Tatoeba's sentences",
        licence="cdla-sharing-1.0",
        format="conllup",
        files=(
            "UniversalPropositions/GOLD_Vietnamese-Tatoeba/0b3cb751f272a09d585fcd32eaac146af89d8575"
            "/vi_tatoeba-gold.conllup",
        ),
        splits=("test",),
    ),
    "finnish-propbank": HeadWordCorpus(
        title="the Finnish PropBank",
        language="fi",
        credit="Haverinen et al. (2015), University of Turku",
        licence="cc-by-sa-4.0",
        format="finnish-propbank",
        files=(
            "TurkuNLP/Finnish_PropBank/77a694a765a93d4f944bb9302ea5d1f2132d9cdd"
            "/fipb-ud-{split}.conllu",
        ),
    ),
}
# The English, Chinese and Finnish training files have no checksum. Only their commits pin them.
SHA256 = {
    "en_ewt-up-dev.conllu": "70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
    "en_ewt-up-test.conllu": "f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
    "fipb-ud-dev.conllu": "a4a5e76e553a186bf9b9b7198336ea22a4a11289e4b7d4d637ae7f3af24834b6",
    "fipb-ud-test.conllu": "93bdd943c6c30ab7121b03a0e93a99a278e31fd39ea1cb70de571883bdd14f59",
    "pt_bosque-ud-dev.conllu": "1af50aa67db7ae3d7135b5a5d1385f0033a061b84d8d730819903d4e7a250929",
    "pt_bosque-ud-test.conllu": "8736dfd230c28ee843ff0f847bb21afc29961553e8c774de49e0c86616ea60dd",
    "pt_bosque-ud-train.conllu": "6eb94286b3f258b69f06db3dd45acf4b03558f73fb020163a68b821f25cea8bc",
    "pt_bosque-up-dev.conllup": "1cf22f1e1a5a95242e46c4c1dd9f9940ae54989982b3d42049fd2dcab0c4fcf6",
    "pt_bosque-up-test.conllup": "796be98ed458a4eccf44c0a1db2043f16e7231f014d4cab38ddcc00cb211a960",
    "pt_bosque-up-train.conllup": "2e47a5c03bab513c54a17ea33e89186855d07683dfdc6ebb5d7307685fe1d934",  # noqa: E501
    "vi_tatoeba-gold.conllup": "7815a23e8a8af14c2e1be873bbeb1c5ed881cd764431e69e4dc56bea25a5c21d",
    "zh_gsd-ud-dev.conllu": "9f63313aaa899b7e696dd094295feba30abafaebc9b38ccb9f8fb293779e4d7c",
    "zh_gsd-ud-test.conllu": "a5d2ff289f1b25f3e31539b333a0221885241ffe8ebfa49253d7b9d38981a8ca",
    "zh_gsd-up-dev.conllup": "3e45684814bd1c7c2ffad4ca90968776936de655deb533ff3dda753caade8d9c",
    "zh_gsd-up-test.conllup": "9490d3fce39f243b3acda3a6d063c8f2971a8608b387e8632ca286daeb4c4f11",
}


def read_head_word_corpus(
    name: str, split: str, data_dir: Path | None = None, *, trees: str = "ud"
) -> list[Record]:
    """Read a split, first downloading what `data_dir` lacks."""
    corpus = HEAD_WORD_CORPORA[name]
    paths = corpus_paths(name, split, data_dir)
    for file, path in zip(corpus.files, paths, strict=True):
        _fetch(f"{RAW_URL}/{file.format(split=split)}", path)
    if corpus.is_silver:
        logger.info("%s has a model's labels, so a score on it is agreement, not accuracy.", name)
    row = FORMATS[corpus.format]
    located = row.read(row.reader, paths[0], trees=trees, treebank=paths[-1])
    return [
        {"id": f"{name}-{split}-{number}", "language": corpus.language} | record
        for number, (_, record) in enumerate(located, 1)
    ]


def corpus_paths(name: str, split: str, data_dir: Path | None) -> list[Path]:
    """Return where each of a split's files is, gzipped or not, or else where it will be saved."""
    from .download import find_file  # Its archive libraries load slowly.

    paths = []
    for file in HEAD_WORD_CORPORA[name].files:
        file_name = Path(file.format(split=split)).name
        packed = find_file(f"{file_name}.gz", _FOLDER, data_dir)
        paths.append(packed if packed.exists() else find_file(file_name, _FOLDER, data_dir))
    return paths


def _fetch(url: str, path: Path) -> None:
    from .download import fetch, if_pinned

    def read(file: Path) -> bytes | None:
        content = gzip.decompress(file.read_bytes()) if path.suffix == ".gz" else file.read_bytes()
        sha256 = SHA256.get(path.name.removesuffix(".gz"))
        return if_pinned(content, sha256) if sha256 else content

    fetch(url, _FOLDER, path.parent, read, name=path.name)
