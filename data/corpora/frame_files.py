"""PropBank's frame files: each roleset's name, aliases, core roles and links to VerbNet."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...core.features.lexicon import Roleset
from .download import fetch, if_pinned, read_members

FRAMES_URL = "https://github.com/propbank/propbank-frames/archive/refs/tags/v3.1.tar.gz"
# GitHub may pack an archive differently each time, so this checksum covers the parsed rolesets.
FRAMES_SHA256 = "149efe4c30a17a0f08b4540f9bae5cf3b69d76149e9e03a320432096cefdbe92"

_FRAME_FILE = re.compile(r"[^/]+/frames/[^/]+\.xml")
_CORE_NUMBER = re.compile("[0-5]")


class FrameEntry(NamedTuple):
    """A roleset. Each alias is a word that evokes it, with a class: `v`, `n`, `j` or `l`."""

    roleset: Roleset
    aliases: tuple[tuple[str, str], ...]
    links: tuple[tuple[int, str, str], ...] = ()  # A core number, a VerbNet class and its role.


def read_rolesets(data_dir: Path | None = None) -> dict[str, FrameEntry]:
    """Read every roleset by its id, first downloading the frame files if `data_dir` lacks them."""
    return fetch(FRAMES_URL, "frames", data_dir, _read_archive)


def roleset_elements(archive: Path) -> Iterator[ElementTree.Element]:
    """Yield the XML of each roleset in an archive of frame files."""
    for _, content in read_members(archive, _FRAME_FILE):
        with suppress(ElementTree.ParseError):  # The archive of examples has two malformed files.
            yield from ElementTree.fromstring(content).iter("roleset")


def _read_archive(archive: Path) -> dict[str, FrameEntry] | None:
    rolesets = {
        element.get("id", ""): _read_roleset(element) for element in roleset_elements(archive)
    }
    return if_pinned(dict(sorted(rolesets.items())), FRAMES_SHA256)


def _read_roleset(element: ElementTree.Element) -> FrameEntry:
    core_roles = [
        (int(number), role)
        for role in element.iterfind("roles/role")
        if _CORE_NUMBER.fullmatch(number := role.get("n", ""))
    ]
    roles: dict[int, tuple[str, str]] = {}
    for index, role in core_roles:
        roles.setdefault(index, (_tidy(role.get("f")).upper(), _tidy(role.get("descr"))))
    links = [
        (index, _tidy(link.get("vncls")), _tidy(link.get("vntheta")).lower())
        for index, role in core_roles
        for link in role.iter("vnrole")
    ]
    aliases = [
        (_tidy(alias.text), alias.get("pos", "")) for alias in element.iterfind("aliases/alias")
    ]
    return FrameEntry(Roleset(_tidy(element.get("name")), roles), tuple(aliases), tuple(links))


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())
