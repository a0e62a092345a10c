"""Escapes text for a card, so that it cannot act as Markdown or HTML."""

import re
from collections.abc import Callable

from ..core.frames.display import one_line


def markdown_text(text: str) -> str:
    """Return the text on one line, with nothing that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_{}\[\]<>&|~$#!:@]", lambda match: f"&#{ord(match[0])};", one_line(text))


def code_block(text: str, language: str) -> str:
    """Return the text as a code block, whose fence is longer than any run of backticks in it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


MARKDOWN_FILTERS: dict[str, Callable[..., str]] = {"text": markdown_text, "code": code_block}
