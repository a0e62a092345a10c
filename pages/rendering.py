"""Fills a template, escaping the values and any control character that a browser would obey."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from ..core.frames.display import escape_controls
from .drawing import CSS, draw_legend


def render(
    template: str,
    *,
    package: str = __package__,
    filters: Mapping[str, Callable[..., Any]] | None = None,
    **values: Any,
) -> str:
    """Fill one of the package's templates. A Markdown template must escape by its `filters`."""
    environment = _environment(package)
    environment.filters.update(filters or {})
    return escape_controls(environment.get_template(template).render(**values))


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=select_autoescape(disabled_extensions=["md", "txt"], default=True),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(frames_css=Markup(CSS), legend=Markup(draw_legend()))
    return environment
