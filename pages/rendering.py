"""Fills a page's template. Values are escaped, as are the controls that a browser would obey."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..display_sgsrl import escape_controls
from ..drawing_sgsrl import CSS, draw_legend


def fill_page(
    package: str,
    template: str,
    *,
    filters: Mapping[str, Callable[..., Any]] | None = None,
    **values: Any,
) -> str:
    """Fill one of the package's templates, which may extend this folder's `page.html`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(filters or {})
    page = environment.get_template(template)
    return escape_controls(
        page.render(frames_css=Markup(CSS), legend=Markup(draw_legend()), **values)
    )
