"""Splits text into words as the English Web Treebank does."""

import re

from ...text.spelling import ACCENTS, LETTER, SPACE, STRAIGHT_QUOTES, Bounds

QUOTATION_MARKS = {'"', "“", "”", "``", "''"}
PREFIXES = (
    "anti|co|counter|cross|de|e|ex|inter|intra|macro|micro|mid|mini|mis|multi|neo|non|over|post|"
    "pre|pro|pseudo|psycho|quasi|re|semi|socio|sub|tri|ultra|un"
)
TITLES = "mr|mrs|ms|drs?|prof|mt|gen|lt|col|capt|sgt|rev|gov|sen|reps?|pres|vs|cf|attn|vol"
_ABBREVIATIONS = (
    rf"{TITLES}|jr|sr|st|ft|inc|corp|co|ltd|bros|dept|ave|blvd|rd|etc|v|eg|ie|approx|esp|ext|pp|"
    r"tsp|tbsp?|pt|qt|pkg|doz|yrs?|hrs?|fig|figs|eq|al|spp?|oz|lbs?|ph\.d|jan|feb|apr|aug|sept?|oct|nov|dec|mon|tues?|thur?s?|fri"
)
# The endings of domain names and of file names.
_SUFFIXES = (
    "com|org|net|edu|gov|info|io|uk|ca|docx?|xlsx?|pptx?|pdf|txt|html?|jpe?g|gif|png|zip|exe"
)
_UNITS = "[ap]m|k|mm?|[ck]m|[km]?g|lbs?|oz|ft|[kmgt]b|mph|mins?|hrs?|yrs?|ml|days?|years?"

# Each repeat that can be followed by a failure has an upper limit, so matching takes linear time.
_WORD = re.compile(
    rf"""
      [a-z]{{1,30}}(?=\ )                                      # the fast path for most words
    | (?:https?://|ftp://|www\.|mailto:)[^{SPACE}<>"]*[\w/=]   # a web address
    | (?:\w[\w.+-]{{0,63}})?@\w+(?:[.-]\w+)*                    # an email address or a handle
    | (?:\w[\w.\#-]{{0,63}}|(?<!\S))\.(?:{_SUFFIXES})\b(?:\.[a-z]{{2}}\b)?(?:/[\w/.-]*[\w/])?
    | (?:(?:[a-z]\.){{2,8}}(?!\w)|(?:{_ABBREVIATIONS})\.|(?-i:[A-HJ-Z])\.(?=\ )|no\.(?=\ ?\d))
      (?!\.)
    | [a-z](?:\.[a-z]){{1,8}}\b
    | (?:\d{{3}}[-/]\d{{3}}-\d{{4}}|\d{{3}}-\d{{4}}|\d-\d{{4}}|\d{{5}}-\d{{4}})\b   # a phone number
    | (?:\d{{1,2}}(?:/\d{{1,2}})?/\d{{1,4}}|\d{{1,4}}-\d\d?-\d{{2,4}})\b            # a date
    | \d{{1,20}}(?=(?:{_UNITS})\b)
    | \d{{1,20}}(?:[.,:]\d+)+
    | (?<![\w.])\.\d+
    | (?<!\w)'(?:\d\ds?|em)\b(?!')
    | \d{{1,4}}'s\b
    | (?<=\w)'(?:s|m|d|ll|ve|re)\b
    | (?:[bw]/[co]|n/a)\b | w/ | [a-z]{{1,2}}&[a-z]\b
    | (?:(?:{PREFIXES})-)?{LETTER}+(?:'(?!(?:s|m|d|ll|ve|re)\b)[^\W\d]{LETTER}*)*
    | [:;=]-?(?:[()]+|[dp/](?![\w/]))
    | [.!?…]+ | [-=*+~]+ | <+ | >+ | \$+ | ,+ | ''
    | \x1b\[[\d;]{{0,30}}m                                      # a terminal's colour code
    | [\U0001f1e6-\U0001f1ff]{{2}}                              # a flag
    | [^{SPACE}](?:[{ACCENTS}\U0001f3fb-\U0001f3ff]|\u200d[^\w{SPACE}])*
    """,
    re.VERBOSE | re.IGNORECASE,
)

# Spellings that are two words, such as `cannot`, each with the length of its first word.
_FUSED = {
    first + second: len(first)
    for firsts, seconds in [
        ("ai are ca could did do does had has have is must need sha should", "n't nt"),
        ("was were wo would dare might ought", "n't nt"),
        ("can", "not"),
        ("gon wan", "na"),
        ("got out", "ta"),
        ("i", "m ve"),
        ("that what there he she", "s"),
        ("you they", "re ve"),
    ]
    for first in firsts.split()
    for second in seconds.split()
}


def split_words(text: str) -> list[Bounds]:
    """Return the start and end of each word. Only white space lies outside the words."""
    words = []
    for match in _WORD.finditer(text.translate(STRAIGHT_QUOTES)):
        start, end = match.span()
        if first_length := _FUSED.get(match[0].lower()):
            words.append((start, start + first_length))
            start += first_length
        words.append((start, end))
    return words
