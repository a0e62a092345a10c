"""Finds the rules for a `language`."""

from ..settings import Settings
from ..text.language import Language
from .english.language import ENGLISH

_LANGUAGES = {language.code: language for language in [ENGLISH]}


def get_language(code: str, settings: Settings | None = None) -> Language:
    """Return the language's own rules if we have any, and otherwise the neutral ones.

    The neutral rules use the multiword tokens that the model of `settings` has learnt.
    """
    tables = settings.multiword_tokens if settings else {}
    return _LANGUAGES.get(code) or Language(code, tables.get(code, {}))
