"""Decides whether a hyphen at a line's end belongs to an English word, or only breaks it."""

import re

from .words import PREFIXES

# We have no dictionary, so we recognise a compound by its parts. These parts begin or end many
# compounds, and few words that are written without a hyphen.
_COMPOUND_STARTS = re.compile(
    r"""non|self|well|ill|long(er|est)?|short|high(er|est)?|low(er)?|large|small|medium|middle|upper
    |full|half|all|best|less|much|same|ever|once|late|early|close|open|cross|single|double|vice
    |quasi|real|world|wild|right|left|front|top|cold|fine|first|second|third|fourth|zero|one|two
    |three|four|five|six|seven|eight|nine|twelve|(twen|thir|for|fif|six|seven|eigh|nine)ty|year
    |cost|cell|gene|dose|health|family|decision|government|computer|community|information|far|\w{4,}ing""",
    re.VERBOSE,
)
_COMPOUND_ENDS = re.compile(
    r"""(bas|relat|orient|own|induc|shap|liv|back|fund|mediat|mind|deriv|power|controll|sponsor
    |cent(e)?r|colou?r|associat|assist|hand|sid|hair|ey|link|dominat|inspir|siz|call|arm|fir|fashion)ed
    |(shar|look|speak|bind|contain|rais|rang|pay|grow|break|mak|runn|stand|mov|last|reach|threaten)ing
    |made|known|driven|written|born|term|up|like|specific|level|income|years?|month|week|hours?
    |minute|century|class|run|scale|free|style|length|quality|dimensional|rich|risk|party|tech
    |friendly|only|positive|negative|resistant|cost|stage|speed|range|size|old|off|in|on|to|of|dependent|deficient""",
    re.VERBOSE,
)
_PREFIX = re.compile("un|re|dis|mis|cor|under|over|out|with|notwith")
_SUFFIX = re.compile(
    r"(?:e[drn]|e[rn]ed|est|ing|ic|it(?:y|ie)|i[sz](?:e|ed|ing|ation)|istic|ness|less|ful|ly|age"
    r"|teen(?:th)?|th|ther|ton|ham)s?"
)
_CONJUNCTION = re.compile(r"(?:and|or)(?![\w-])(?P<before_compound>\s+\w+[-\u2010])?")


def is_known_compound(left: str, right: str) -> bool:
    return bool(
        (_COMPOUND_STARTS.fullmatch(left.lower()) and not _SUFFIX.fullmatch(right))
        or (_COMPOUND_ENDS.fullmatch(right) and not _PREFIX.fullmatch(left.lower()))
    )


def is_suspended_hyphen(left: str, following_text: str) -> bool:
    """Return True for `pre- and post-war`, but False for a broken word such as `doct-or`."""
    if not (conjunction := _CONJUNCTION.match(following_text)):
        return False
    begins_compounds = re.fullmatch(PREFIXES, left.lower()) or is_known_compound(left, "")
    return bool(conjunction["before_compound"] or begins_compounds or not left.isalpha())
