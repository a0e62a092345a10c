"""Write an analysis as one HTML page that needs no other file."""

from __future__ import annotations

from collections.abc import Mapping

import jinja2

from ..records_sgsrl import is_core_role
from .analysis import Analysis
from .examples import MAX_EXAMPLES, ExampleBank


def render_report(analysis: Analysis, *, title: str, max_examples: int = MAX_EXAMPLES) -> str:
    """Give the page, with up to `max_examples` sentences behind each cell."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "percent": lambda share: f"{100 * share:.2f}",
        "points": lambda share: f"{100 * share:+.2f}".replace("-", "−"),
        "thousands": "{:,}".format,
        "confused_roles": _confused_roles,
    }
    return environment.get_template("report.html").render(
        title=title, bank=ExampleBank(analysis, max_examples), **analysis.figures
    )


def _confused_roles(confusion: Mapping[str, Mapping[str, object]]) -> dict[str, list[str]]:
    """Order the heat map's columns and rows: core roles, then modifiers, then `C-` and `R-`."""

    def order(role: str) -> tuple[bool, bool, str]:
        return not is_core_role(role), role.startswith(("C-", "R-")), role

    predicted = {role for column in confusion.values() for role in column}
    return {"gold": sorted(confusion, key=order), "predicted": sorted(predicted, key=order)}
