"""PropBank's frame files: each roleset's name, aliases, core roles and links to VerbNet."""

import hashlib
import json
import re
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...core.features.lexicon import Roleset
from .download import fetch, read_members

FRAMES_URL = "https://github.com/propbank/propbank-frames/archive/refs/tags/v3.1.tar.gz"
# GitHub does not promise the same archive bytes, so this is of the parsed `rolesets_sha256`.
FRAMES_SHA256 = "149efe4c30a17a0f08b4540f9bae5cf3b69d76149e9e03a320432096cefdbe92"

FRAME_FILE = re.compile(r"[^/]+/frames/[^/]+\.xml")
_CORE_NUMBER = re.compile("[0-5]")


class FrameEntry(NamedTuple):
    """A roleset, with each word that evokes it and that word's `v`, `n`, `j` or `l`."""

    roleset: Roleset
    aliases: tuple[tuple[str, str], ...]
    links: tuple[tuple[int, str, str], ...] = ()  # A core number, a VerbNet class and its role.


def read_rolesets(data_dir: Path | None = None) -> dict[str, FrameEntry]:
    """Read every roleset by its id, first downloading the frame files if `data_dir` lacks them."""

    def read(path: Path) -> dict[str, FrameEntry] | None:
        try:
            rolesets = parse_archive(path)
        except ElementTree.ParseError:
            return None
        return rolesets if rolesets_sha256(rolesets) == FRAMES_SHA256 else None

    return fetch(FRAMES_URL, "frames", data_dir, read)


def parse_archive(archive: Path) -> dict[str, FrameEntry]:
    rolesets = {
        element.get("id", ""): _read_roleset(element)
        for _, content in read_members(archive, FRAME_FILE)
        for element in ElementTree.fromstring(content).iter("roleset")
    }
    return dict(sorted(rolesets.items()))


def rolesets_sha256(rolesets: dict[str, FrameEntry]) -> str:
    return hashlib.sha256(json.dumps(rolesets).encode()).hexdigest()


def _read_roleset(element: ElementTree.Element) -> FrameEntry:
    roles: dict[int, tuple[str, str]] = {}
    links = []
    for role in element.iterfind("roles/role"):
        if _CORE_NUMBER.fullmatch(number := role.get("n", "")):
            meaning = (_tidy(role.get("f")).upper(), _tidy(role.get("descr")))
            roles.setdefault(int(number), meaning)
            links += [
                (int(number), _tidy(link.get("vncls")), _tidy(link.get("vntheta")).lower())
                for link in role.iter("vnrole")
            ]
    aliases = [(_tidy(a.text), a.get("pos", "")) for a in element.iterfind("aliases/alias")]
    return FrameEntry(Roleset(_tidy(element.get("name")), roles), tuple(aliases), tuple(links))


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
