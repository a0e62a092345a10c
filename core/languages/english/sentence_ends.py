"""Finds where English sentences begin. Rules correct what the sentencex library proposes."""

import re
from collections.abc import Iterator

from ...text.language import sentencex_starts
from ...text.spelling import STRAIGHT_QUOTES, Bounds
from .words import TITLES

# These words need something after them, so a sentence seldom ends on one.
LINKING_WORDS = frozenset(
    """a an the my your our their its whose every and or but nor if because although whether when
    while where which who that than as of to for from with by at in into onto on about between
    among under against during including upon via per is are was were be been has have had will
    would shall should may might must can could""".split()  # noqa: SIM905
)
# These words begin few names, so their capital letter shows the start of a sentence.
OPENING_WORDS = frozenset(
    """I You He She It We They There Here This That These Those The A An My Your His Her Its Our
    Their Some Any All Each Both Most Many What Who Why How When Where Which If As While After
    Before Since Although Because But And So Then Also However Now Just Not In On At For With By
    From To Is Are Was Were Do Does Did Have Has Can Could Would Should Please Let Thanks Thank
    Sorry Hi Hello Dear Regards""".split()  # noqa: SIM905
)

_TITLE = re.compile(rf"(?:{TITLES}|e\.g|i\.e|p\.s)\.", re.IGNORECASE)
_ITEM_NUMBER = re.compile(r"[*(]?\d\d?\. ")
_EMOTICON = r"(?:[:;=]-?(?:[()]++|[DPp](?!\w))|\^_\^)"
_STOP = re.compile(
    rf"""(?P<marks>[.!?…]++)(?P<more>(?:\ [.…]++(?!\w))*+)(?P<closing>["')\]*_>]*+)
    (?:\ ?{_EMOTICON})*+(?P<space>\ ?)(?=(?P<opening>\W{{0,8}})(?P<next>\w{{0,40}}))""",
    re.VERBOSE,
)
# sentencex takes these for abbreviations, of Maine and Oklahoma among others.
_WHOLE_WORDS = frozenset({"me", "ok", "no", "us"})
# An abbreviated unit, as in "2 min. and" or "1 c. flour".
_ABBREVIATED_UNIT = re.compile(r"[\d¼½¾] ?(?:[a-z]{1,2}|min|sec|gal|deg|pkt)\Z")
# A verb, an adjective or a profession often precedes the initial of a name: "the writer L. Ron".
_BEFORE_A_NAME = re.compile(
    r".*(?:ed|ing|ght|er|(?<!fact|cept)or|ist|ian|ent|man|al|ary|(?<![iu])s)|said|wrote|told|met"
)

_SPEECH = (
    r"(?:ask|answer|shout|yell|scream|whisper|call|exclaim|demand|wonder|add|mutter|murmur|laugh"
    r"|gasp|sigh|roar|repeat|insist|protest|suggest|respond|retort|interrupt|shriek|groan|warn)"
    r"(?:s|ed)|(?:cr|repl|quer)(?:ies|ied)|(?:[ei]nquir|continu|declar)e[sd]|snapped|begged"
    r"|said|says|thought|wrote|told|wanted to know"
)
_NAME = r"(?!(?:He|She|We|They|You|It|Then|And|But|The|A)\b)(?:[A-Z][\w.'-]{0,30} ){1,4}"
_MANNER = r"(?:(?<='s )[a-z]{1,20} )?(?:[a-z]{1,20}ly )?"
# The speaker after a quotation, as in `Dr. Li's son quickly shouted`.
_ATTRIBUTION = re.compile(rf"""{_NAME}{_MANNER}(?:{_SPEECH})\b(?! that\b|[,:]? ")""")

_DATE_AND_TIME = r"(?<![Oo]n )(?<![Aa]t )\b\d\d?/\d\d?/\d{2,4} \d\d?:\d\d(?::\d\d)?+(?: ?[AP]M)?+"
_ADDRESS = r"(?:https?://|www\.)\S{1,500}+"
_HORIZONTAL_RULE = r"[-=_*~]{10}"
# In text that has lost its line breaks, a sentence begins where a match of one of these ends.
_UNMARKED = [
    re.compile(pattern)
    for pattern in (
        # A message's date and time, unless a time zone follows.
        rf"{_DATE_AND_TIME} (?=[A-Z])(?![A-Z]{{1,3}}[TC]\b)",
        rf"[A-Z][\w@.]{{1,40}}+>? (?={_DATE_AND_TIME})",
        rf"{_ADDRESS}(?<![,;:]) (?=[A-Z][a-z]|{_ADDRESS})",
        rf" {_EMOTICON} (?=[A-Z])",
        rf" (?={_HORIZONTAL_RULE})|{_HORIZONTAL_RULE} (?=[A-Z])",
    )
]
_OPENER_AFTER_A_WORD = re.compile(
    r"(?<![\w'-])([^\W\d]{1,40}+) "
    r"(?=(?:We|She|There|This|These|The|If|Although|Please|Let|Thank|Sorry)(?:'\w\w?)? [a-z])"
)


def sentence_starts(text: str, words: list[Bounds]) -> list[int]:
    """Return the index of each sentence's first word. The text has one space between words."""
    text = text.translate(STRAIGHT_QUOTES)
    starts = {*_after_stops(text, words), *_unmarked(text)}
    firsts = [0]
    for index, (start, _) in enumerate(words[1:], 1):
        if start in starts and not _ITEM_NUMBER.fullmatch(text, words[firsts[-1]][0], start):
            firsts.append(index)
    return firsts


def _after_stops(text: str, words: list[Bounds]) -> Iterator[int]:
    """Yield the offsets of the sentences that begin after `.`, `!`, `?` or an ellipsis."""
    library_starts = sentencex_starts(text, "en")
    ending_at = {end: index for index, (_, end) in enumerate(words)}
    for stop in _STOP.finditer(text):
        if (index := ending_at.get(stop.end("marks"))) is None:
            continue  # It is inside a word, such as a number or an address.
        word = text[slice(*words[index])]
        previous = text[slice(*words[index - 1])] if index else ""
        proposed = not library_starts.isdisjoint(range(stop.start(), stop.start("next") + 1))
        if _may_end(stop) and _ends(stop, previous, word, proposed):
            yield stop.end()


def _may_end(stop: re.Match[str]) -> bool:
    """Tell whether what follows the stop could begin a sentence."""
    if not stop["space"]:
        return stop["next"].istitle() and not stop["opening"] and stop["marks"][:2] != ".."
    if stop["opening"].startswith((",", ";", ")", "]")):
        return False
    if stop["closing"].endswith(("'", '"')) and stop["marks"] != ".":  # "Why?" Marta asked.
        return not stop["next"][:1].islower() and not _ATTRIBUTION.match(stop.string, stop.end())
    return not (stop["closing"] and stop["next"][:1].islower())


def _ends(stop: re.Match[str], previous: str, word: str, proposed: bool) -> bool:
    """Tell whether the stop in `word` ends a sentence. `proposed` is sentencex's answer."""
    marks, following = stop["marks"] + stop["more"], stop["next"]
    if "?" in marks or "!" in marks:
        return proposed or len(marks) > 1 or following in OPENING_WORDS
    if marks != ".":  # An ellipsis.
        return following[:1].isupper()
    if word != ".":
        return _ends_abbreviation(stop, previous, word, proposed)
    if following[:1].islower():
        return proposed and not _ABBREVIATED_UNIT.search(
            stop.string[max(stop.start() - 5, 0) : stop.start()]
        )
    is_whole_word = following.isalpha() and previous.lower() in _WHOLE_WORDS
    return proposed or bool(stop["space"] and (following in OPENING_WORDS or is_whole_word))


def _ends_abbreviation(stop: re.Match[str], previous: str, word: str, proposed: bool) -> bool:
    following = stop["next"]
    is_initial = len(following) == 1 and stop.string.startswith((".", ","), stop.end("next"))
    if _TITLE.fullmatch(word) or is_initial or not following.istitle():
        return False
    if following in OPENING_WORDS:
        return True
    if len(word) == 2 and previous.isalpha() and previous.islower():  # "cyclin D. Treated"
        return word.isupper() and not (
            previous in LINKING_WORDS or _BEFORE_A_NAME.fullmatch(previous)
        )
    return proposed and word not in ("Ft.", "St.")


def _unmarked(text: str) -> Iterator[int]:
    """Yield the offsets of the sentences that begin without a stop before them."""
    for pattern in _UNMARKED:
        yield from (match.end() for match in pattern.finditer(text))
    for match in _OPENER_AFTER_A_WORD.finditer(text):
        may_be_a_title = match[1].islower() and text.startswith("The ", match.end())
        if match[1].lower() not in LINKING_WORDS and not may_be_a_title:
            yield match.end()
