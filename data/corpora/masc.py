"""MASC, a second benchmark: the words of its trees, joined to the PropBank release's roles."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ...core.schema import Record
from ...core.text.spelling import TREEBANK_ESCAPES
from ..columns.blocks import read_blocks
from ..columns.gold_conll import parse_propbank
from .download import fetch, if_pinned
from .ewt import fetch_skeletons

MASC_URL = (
    "https://raw.githubusercontent.com/oanc/masc/7a718b01af317f7ed8e330b0edd8db30c162da24/1/ptb"
)
# Each split's documents, with the checksum of their tags and words.
DOCUMENTS = {
    "dev": {
        "110CYL067": "5657434978cf55f921f2d31037214e1380303f6176433a050bfd80b91516fa75",
        "110CYL068": "57b0cf572f1b2a0bbb8a6909f813d618ba307bc7c8f3d8202c787152821cda75",
        "110CYL069": "9fc8a3f7d8a75b62db8ed5a9f506603ab7e3f638ccb12b5e0c73e60555642921",
        "110CYL070": "29e81c8440fad5fc97ab6f46c6d47c98832dee369f0469e6d6775accc70b1a1c",
        "110CYL071": "6c1c51c2754cbf2bb41491dddd32c67fcc4046bd2d67e66de46ca567db212108",
        "110CYL072": "d478045fca5283f41b0a3f3fe9ac2051abe95075ce090357cd63b9ee2693d07b",
        "110CYL200": "8d49856ce0b236ce5de619f88560be6f2beb10cbeb20ab255e60be34fed5f4cb",
        "112C-L012": "bbc5d85eda7c901c3dcce6d66e4005c251721875aefa398395aaad6cdaa1f4e4",
        "112C-L013": "6f873da2a0f81a33d639064f3431c164d0a7aeb96f5f45350782af71034c03a4",
        "112C-L014": "c73d44d925c81633fd570695a07fe3097e012f37cba0211ee7c6000299c60488",
        "112C-L015": "7121244a8853341d912a0ddcabb83e8fb8561a697c279fd1d7cc0aba1176d192",
        "112C-L016": "1a092a621f1e738fbc3279783f5e9b77151a59c433aa7dea90b4fd9bf5d708e3",
        "113CWL017": "47cd261a35868ad29507f313142659b744ede81a4f7a820e440c67db1c796c8b",
        "113CWL018": "cee35173f9c7d477485e0094e610ce5a35f6c1b163af72a05d99d8d5b3900596",
        "114CUL057": "14796892ee6cb9611ded2b37fd805696e2ca9513db4a1d061d39fbd872ae42f7",
        "114CUL058": "529b6c67fde09892adc51c3d9eede5f923a14829c9b348ea8359cb15ad1e767a",
        "114CUL059": "7f814d4284b15ecae0406017d756a71d6755a53cf808000fd84d145ff8d682ed",
        "114CUL060": "3409dd3b482e3939c46d52876781908ebe10ecdd60aaa42423754b908343b09e",
        "115CVL035": "9becc6e1b5355a730be391cade68aae93e7b4cee073b38b8ab20ec01eff48100",
        "115CVL036": "9911f9d70c1d9ff8bb7f4b159221eb284f3509ca1abdc694ef6ad1733546b117",
        "115CVL037": "8fe700c13127705e26c9dc4692f877bac4d499c0aa8b537a524b47ba75450f92",
        "116CUL032": "1cb07ff6df0f229121e4f7f90508df0b5bb59ec652ecaa79dabd50fa75a4c9a4",
        "116CUL033": "4adf1fd4a30c97958a4c4c2263d61dd492baad58088db48fb2c8227641108f0d",
        "116CUL034": "0e926a237be2c3e85b5d6bfdd1550231e2909b8890c28ae169e7863b023e713f",
        "117CWL008": "29d5bc7c29b41f2830e1654db6bb5ff371573c40d50ba8afe77fb6500f0694ab",
        "117CWL009": "29a39df792d7b5ceab57d56285599b226626cbd0e31c71044790881b78c1087e",
        "118CWL048": "5c79b6af361f0dea245901facf026677cd766523571fe6c0f41c5fed1f53b2f5",
        "118CWL049": "e871d9508b1f39f74ddd32c0278fcc81db12fa167b58627005adfa9401149627",
        "118CWL050": "b0427765fc42a8a0885c4ea82b1704907ad5d240628e9641581da4ddbf7c6aaf",
        "119CWL041": "bbd44d6623a06bc59b3d80f15a6f0ddc9ba8203a6273c36ec091eae8fe7de71f",
        "Article247_327": "6b29450d538261de6305945451ab1ed35f611faad23381585272ad75009bac5c",
        "Article247_328": "7bef58159e66e39630d595609c902690eb28c1a6acd61a978616af878057a568",
        "Article247_3500": "f7a12712b1d1f254ab66d77a3d5dccc92b2c63b1107cd2276ffb31c14f980d69",
        "Article247_400": "11e9658297f8ecb7e3e7ae165a04ea9132eca2de3bc59a4d56a409975712bbf2",
        "Article247_500": "2e95d62f02e97b94088ba47a8e52413dad75abfd302c344fbeaeef20a5eeac2d",
        "Article247_66": "d8146daef9f19dd5382a4f451ed3f81587276aeec75a62a27d5761633979236a",
    },
    "test": {
        "HistoryGreek": "584550209f9ed8ac8672d6414157054656b5814b26afa179c7712a88d0bdd372",
        "HistoryJerusalem": "b48bb2b284ceb8fdec23209f80783bd0f2f00ac2862a3b5100cff349e0262af7",
        "VOL15_3": "081bf31716ad6be4fa5d5d38a109a3cb1728ee76aa7e62ca2749466f33d13e5c",
        "chapter-10": "e37be2a3767de33bfefe89901a7c3c096745572a6f4663b2c9439495ccdf8ccc",
        "pmed.0010029": "c687e0626e574a469d70ab3ffd3e46445bc63b8766900db955fb94d81da17918",
    },
}
SKELETONS_SHA256 = "d7c9364c65a78b9c79e4b8973e8d4ac0cd1b2fdc01bafdd98c3a282e56ad6cf8"

_LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\s*\)", re.ASCII)


def read_masc(split: str, data_dir: Path | None = None) -> list[Record]:
    """Read "dev" or "test", first downloading what `data_dir` lacks.

    Only verbs are labelled, so the records are `partial`.
    """
    names = [re.escape(name) for documents in DOCUMENTS.values() for name in documents]
    members = re.compile(rf"[^/]+/data/oanc/masc/written/00/({'|'.join(names)})\.gold_skel")
    skeletons = fetch_skeletons(members, len(names), SKELETONS_SHA256, data_dir)
    return [
        record
        for name, sha256 in DOCUMENTS[split].items()
        for record in _join(name, sha256, skeletons[name], data_dir)
    ]


def _join(name: str, sha256: str, skeleton: bytes, data_dir: Path | None) -> Iterator[Record]:
    """Fill a document's skeleton with its trees' words. Both are pinned, so they always line up."""

    def read(path: Path) -> list[tuple[str, str]] | None:
        leaves = _LEAF.findall(path.read_bytes().decode(errors="replace"))
        # The tag `-NONE-` marks an empty element, such as a trace, which is not a word.
        return if_pinned([(tag, word) for tag, word in leaves if tag != "-NONE-"], sha256)

    leaves = fetch(f"{MASC_URL}/{name}.mrg", "masc", data_dir, read)
    words = (TREEBANK_ESCAPES.get(word, word) for _, word in leaves)
    for block in read_blocks(name, text=skeleton.decode()):
        sentence = list(islice(words, len(block.rows)))
        yield parse_propbank(block) | {"words": sentence, "partial": True}
