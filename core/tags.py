"""Converts between spans and BIO tags, and reads role names such as `V`, `C-ARG1` and `A0`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from .errors import InputError
from .schema import Span

RoleSpan = tuple[int, int, int]  # role, start, end

CORE_ROLES = 6
NEGATION_ROLES = frozenset({"ARGM-NEG", "AM-NEG"})
_CACHED_ROLES = 1024
_CORE_ROLE = re.compile(r"(ARG|A)[0-5]")


def bio_tags(roles: Sequence[str]) -> list[str]:
    """List the tags in the order that the CRF relies on: O, every B-role, then every I-role."""
    return ["O", *(f"B-{role}" for role in roles), *(f"I-{role}" for role in roles)]


def path_spans(path: Sequence[int], roles: int) -> list[RoleSpan]:
    """Read well-formed tag ids as spans."""
    spans: list[RoleSpan] = []
    for position, tag in enumerate(path):
        if tag > roles:
            spans[-1] = (spans[-1][0], spans[-1][1], position + 1)
        elif tag:
            spans.append((tag - 1, position, position + 1))
    return spans


def is_predicate_role(role: str) -> bool:
    """Tell whether the role marks the predicate's words rather than an argument."""
    return role in ("V", "C-V")


def is_continuation(role: str) -> bool:
    return role.startswith("C-")


def base_role(role: str) -> str:
    """Return the X of `C-X` or `R-X`, and any other role as it is."""
    return role[2:] if role.startswith(("C-", "R-")) else role


@lru_cache(_CACHED_ROLES)
def plain_role(role: str) -> str:
    """Return the role without `C-`. Quoted speech, `ARG1-DSP`, becomes `ARG1`."""
    whole = role.removeprefix("C-")
    return whole.removesuffix("-DSP") if whole[:-4] in ("ARG1", "A1") else whole


@lru_cache(_CACHED_ROLES)
def core_number(role: str) -> int | None:
    """Return 2 for `ARG2`, `A2`, `C-ARG2` and `R-ARG2`, and None for a role without a number."""
    return int(role[-1]) if is_core_role(base_role(role)) else None


@lru_cache(_CACHED_ROLES)
def is_core_role(role: str) -> bool:
    """Tell whether a frame may hold the role only once: ARG0 to ARG5, or A0 to A5."""
    return _CORE_ROLE.fullmatch(role) is not None


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """Write spans that do not overlap as one BIO tag per word."""
    tags = ["O"] * length
    for span in spans:
        start, end = span["start"], span["end"]
        tags[start:end] = [f"B-{span['role']}"] + [f"I-{span['role']}"] * (end - start - 1)
    return tags


def tags_to_spans(tags: Sequence[str]) -> list[Span]:
    """Read BIO tags as spans. An `I-X` that continues no `X` begins one."""
    spans: list[Span] = []
    for position, tag in enumerate(tags):
        if tag == "O":
            continue
        prefix, role = tag[:2], tag[2:]
        if prefix not in ("B-", "I-") or not role:
            raise InputError(f"{tag!r:.80} is not a BIO tag")
        if prefix == "I-" and spans and spans[-1]["end"] == position and spans[-1]["role"] == role:
            spans[-1]["end"] += 1
        else:
            spans.append({"role": role, "start": position, "end": position + 1})
    return spans
