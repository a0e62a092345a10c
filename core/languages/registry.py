"""Finds the rules for a model's `language`."""

from ..text.language import Language
from .english.language import ENGLISH

_LANGUAGES = {language.code: language for language in [ENGLISH]}


def get_language(code: str) -> Language:
    """Return the language's own rules if we have any, and otherwise the neutral ones."""
    return _LANGUAGES.get(code) or Language(code)
