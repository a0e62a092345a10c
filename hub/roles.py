"""A model's roles with their meanings, as a card lists them."""

from ..roles_sgsrl import general_meaning

_PREFIXES = {
    "C-": "continues an earlier span of role X",
    "R-": "a word such as “who” that refers to the span of role X",
}


def explain_roles(roles: list[str]) -> dict[str, str]:
    """Give each role its meaning. All `C-` roles share one line, as do all `R-` roles."""
    meanings = {
        role: general_meaning(role) or "as the training data uses it"
        for role in roles
        if not role.startswith(tuple(_PREFIXES))
    }
    for prefix, meaning in _PREFIXES.items():
        if any(role.startswith(prefix) for role in roles):
            meanings[f"{prefix}X"] = meaning
    return meanings
