"""BIO tags as numbers, and what a role's name says of it: `V`, `C-`, `R-` and its core number."""

from collections.abc import Sequence

from .records_sgsrl import is_core_role

RoleSpan = tuple[int, int, int]  # role, start, end

# Finite, so that a tag that cannot be reached gives a zero gradient and not NaN.
IMPOSSIBLE = -1e9
CORE_ROLES = 6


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
    """Tell the predicate's own words, `V` and `C-V`, from its arguments."""
    return role in ("V", "C-V")


def is_continuation(role: str) -> bool:
    return role.startswith("C-")


def base_role(role: str) -> str:
    """Return the X of `C-X` or `R-X`, and any other role as it is."""
    return role[2:] if role.startswith(("C-", "R-")) else role


def core_number(role: str) -> int | None:
    """Return 2 for `ARG2`, `A2`, `C-ARG2` and `R-ARG2`, and None for a role without a number."""
    return int(role[-1]) if is_core_role(base_role(role)) else None
