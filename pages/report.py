"""Write an analysis as one HTML page that needs no other file."""

from collections.abc import Callable, Mapping

from ..core.frames.role_meanings import general_meaning
from ..core.tags import base_role, is_core_role
from ..evaluation.analysis import Analysis
from ..evaluation.significance import MIN_RESAMPLES, MIN_SENTENCES
from .rendering import render
from .report_examples import MAX_EXAMPLES, ExampleBank


def render_report(analysis: Analysis, *, title: str, max_examples: int = MAX_EXAMPLES) -> str:
    """Return the page, with up to `max_examples` sentences behind each cell."""
    filters: dict[str, Callable[..., object]] = {
        "percent": lambda share: f"{100 * share:.2f}",
        "points": lambda share: f"{100 * share:+.2f}".replace("-", "−"),
        "thousands": "{:,}".format,
        "confused_roles": _confused_roles,
        "meaning": lambda role: general_meaning(role) or "",
    }
    return render(
        "report.html",
        filters=filters,
        title=title,
        bank=ExampleBank(analysis, max_examples),
        minimum={"sentences": MIN_SENTENCES, "resamples": MIN_RESAMPLES},
        **analysis.figures,
    )


def _confused_roles(
    confusion: Mapping[str, Mapping[str, Mapping[str, float]]],
) -> dict[str, object]:
    """Order the heat map's columns and rows: core roles, then modifiers, then `C-` and `R-`."""

    def order(role: str) -> tuple[bool, bool, str]:
        return not is_core_role(role), role != base_role(role), role

    predicted = {role for column in confusion.values() for role in column}
    return {
        "gold": sorted(confusion, key=order),
        "predicted": sorted(predicted, key=order),
        "largest": max(
            entry["count"] for column in confusion.values() for entry in column.values()
        ),
    }
