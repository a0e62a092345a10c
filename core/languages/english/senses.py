"""The senses of the English PropBank that stand for no event of their own."""

from ...schema import Frame

# These rolesets never take arguments. They include "going to", "have to" and "used to".
AUXILIARY_SENSES = frozenset({"be.03", "do.01", "get.24", "go.04", "have.01", "have.02", "use.03"})


def is_auxiliary(frame: Frame) -> bool:
    return frame.get("sense") in AUXILIARY_SENSES


def is_light(frame: Frame) -> bool:
    """Tell whether the verb leaves its meaning to a noun, as in `made a decision`."""
    return (frame.get("sense") or "").endswith(".LV")
