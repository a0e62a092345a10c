"""Fills this folder's templates. Values are escaped in HTML, and by a filter in Markdown."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ..display_sgsrl import one_line


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def markdown_text(text: str) -> str:
    """Return the text on one line, with nothing that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_{}\[\]<>&|~$#!:@]", lambda match: f"&#{ord(match[0])};", one_line(text))


def code_block(text: str, language: str) -> str:
    """Fence the text with more backticks than it holds in a row."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(text=markdown_text, code=code_block)
    return environment
