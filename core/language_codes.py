"""Reads the code that says which language a text or a record is in."""

import re
from collections.abc import Mapping
from typing import Any

ENGLISH_CODE = "en"

# A BCP 47 tag. Group 1 is its language. The tag `und` says that the language is not known.
_TAG = re.compile(r"(?!und)([a-z]{2,3})(?:[-_][a-z0-9]{1,8}){0,8}")


def language_code(tag: object) -> str | None:
    """Return `pt` for `pt-BR` or `PT`, and None for a value that is no language tag."""
    match = _TAG.fullmatch(tag.strip().lower()) if isinstance(tag, str) else None
    return match and (ENGLISH_CODE if match[1] == "eng" else match[1])


def language_of(record: Mapping[str, Any], default: str = ENGLISH_CODE) -> str:
    return language_code(record.get("language")) or default


def is_english(record: Mapping[str, Any]) -> bool:
    """Tell whether English rules hold for a record. Labelling marks one in any other language."""
    return language_of(record) == ENGLISH_CODE
