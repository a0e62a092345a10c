"""Decides where an entity's name may stand for a phrase, and fits it into a sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import xor

from ...schema import Identity, Mention, Speaker
from ...syntax import ParsedSentence
from .complements import SUBJECTS
from .mention_index import MentionIndex
from .names import NAME_JOINERS, TITLES
from .pronouns import FIRST_PERSON_FORMS, is_plural, is_pronoun, uncapitalised
from .verb_groups import AUXILIARIES
from .words import QUOTATION_MARKS

_ARTICLE = re.compile("(?:[Aa]n?|[Tt]he) ")
_INDEFINITE = re.compile(r"(?:an?|another|any|some|no|one|such|every|each) ", re.IGNORECASE)
_DEFINITE = {"the", "this", "that", "these", "those", "his", "her", "its", "their", "my", "our"}
# `Every pupil` cannot stand for `she`, nor can `my wife` outside its quotation.
_DEPENDENT = re.compile(
    r"^(?:[Nn]o|[Aa]ny|[Ee]very|[Ee]ach|[Mm]ost|[Ff]ew|[Mm]any|[Ss]ome)(?:one|body|thing)?\b"
    r"|\b(?:I|me|[Mm]y|[Ww]e|us|[Oo]ur|[Yy]our?)\b"
)
_MAX_DESCRIPTION_WORDS = 8
_TAKES_ARTICLE = re.compile(
    r"(?:United|Royal) (?!Air)|\w+ of |(?:U\.?[SKN]\.?|EU|Netherlands|Philippines)$|.* (?:Agency"
    r"|Association|Commission|Committee|Council|Court|Department|Ministry|Organi[sz]ation|Party"
    r"|Republic|Union)$"
)
_THIRD_PERSON = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their"}
_POSSESSIVE = {"my", "mine", "our", "ours", "his", "hers", "its", "their"}
_REFLEXIVE = {"myself": "themselves", "ourselves": "itself"}  # The speaker's gender is not known.
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_CONTRACTED = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
_SAME_IN_THE_PAST = {"bet", "cut", "hit", "hurt", "let", "put", "quit", "read", "set", "shut"}


def is_proper(name: str) -> bool:
    """Tell a name such as `Bank of Spain` from an entity's first description, such as `a bank`."""
    words = [word for word in name.split() if word not in NAME_JOINERS]
    return name.lower() != name and not (_INDEFINITE.match(name) or any(map(str.islower, words)))


def without_article(name: str) -> str:
    return name[match.end() :] if (match := _ARTICLE.match(name)) else name


def better_name(identity: Identity | Mention | Speaker | None, text: str) -> str | None:
    """Return the name that says more than the phrase as it is written, if there is one.

    A pronoun gives way to any name. A description gives way only to a proper name, because the
    entity's first description may say less than this one.
    """
    if not identity or not (name := identity.get("name")):
        return None
    if identity.get("type") == "time" or _INDEFINITE.match(text):
        return None
    name = " ".join(name.split())
    if not is_proper(name):
        is_usable = name.count(" ") < _MAX_DESCRIPTION_WORDS and not _DEPENDENT.search(name)
        return name if is_usable and is_pronoun(text) and not is_pronoun(name) else None
    # `Police` and `Bread` may be descriptions, with a capital only because they began a sentence.
    noun = text.rpartition(" ")[2]
    may_be_common = " " not in name and (is_plural(noun) or identity.get("type") == "other")
    return None if may_be_common and noun.islower() and not is_pronoun(text) else name


def is_defining(mentions: MentionIndex, mention: Mention) -> bool:
    """Tell a phrase for which a name would make the clause say nothing, as `Li is Li` does.

    `The chief` is one in `Li is the chief`, `Li served as the chief` and `The chief is Li`.
    """
    sentence, head = mentions.sentence, mention.get("head")
    if head is None or not sentence.heads:
        return False
    cases = {sentence.words[word] for word in sentence.dependents(head, "case", "mark")}
    is_complement = sentence.relations[head] == "xcomp" or sentence.dependents(head, "cop")
    if "as" in cases or (is_complement and not cases):
        return True
    top = sentence.heads[head]
    predicates = [top, *sentence.dependents(top, "xcomp")]
    return sentence.relations[head] in (*SUBJECTS, "obj") and any(
        other["entity"] == mention["entity"] and _says_name(other)
        for other in filter(None, map(mentions.by_head.get, predicates))
    )


def mention_name(mentions: MentionIndex, mention: Mention | None) -> str | None:
    """Return the name that may stand for a mention in its sentence."""
    if mention is None:
        return None
    text = " ".join(mentions.sentence.words[mention["start"] : mention["end"]])
    name = better_name(mention, text)
    return None if name and is_defining(mentions, mention) else name


def as_phrase(name: str, identity: Identity | Mention | Speaker) -> str:
    """Give a name the article that it needs in a sentence. `A man` is `the man` by now."""
    has_possessor = re.match(r"\S+['\u2019]s ", name)  # As in `Spain's Workers Party`.
    needs_article = (
        identity.get("type") != "person" and not has_possessor and _TAKES_ARTICLE.match(name)
    )
    if _ARTICLE.match(name) or (needs_article and is_proper(name)):
        return f"the {without_article(name)}"
    return name if is_proper(name) else uncapitalised(name)


def put_names(
    mentions: MentionIndex,
    words: Sequence[int],
    named: int | None = None,
    *,
    begins_quoted: bool = False,
) -> dict[int, str]:
    """Return new text for some of these words, so that they name each entity once.

    `named` is an entity that the reader has just met. Words in quotation marks do not change.
    Empty text drops a word, and text that begins with a space is set apart from the word before.
    """
    sentence, within = mentions.sentence, set(words)
    if not sentence.heads or within.isdisjoint(mentions.by_head):
        return {}
    marks = accumulate((sentence.words[word] in QUOTATION_MARKS for word in words), xor)
    present = [
        mentions.by_head[word]
        for word, is_odd in zip(words, marks, strict=True)
        if word in mentions.by_head and is_odd == begins_quoted
    ]
    known = {named} | {mention["entity"] for mention in present if _says_name(mention)}
    changes: dict[int, str] = {}
    for mention in present:
        head, form, entity = mention["head"], mention.get("form"), mention["entity"]
        is_first_person = sentence.words[head].lower() in FIRST_PERSON_FORMS
        is_wanted = entity not in known or is_first_person or (form == "name" and entity != named)
        known.add(entity)
        if not (name := is_wanted and mention_name(mentions, mention)):
            continue
        if form == "pronoun":
            changes |= _for_pronoun(sentence, mention, as_phrase(name, mention))
        elif form == "description":
            changes |= _for_description(sentence, mention, as_phrase(name, mention), within)
        else:
            changes |= _full_name(sentence, mention, without_article(name))
        if head in changes and sentence.dependents(head, "case", within=[head + 1]):
            changes[head + 1] = _possessive_ending(name)
    return changes


def _says_name(mention: Mention) -> bool:
    """Tell whether a mention already says as much as its entity's name would."""
    form = mention.get("form")
    return form == "name" or (form == "description" and not is_proper(mention.get("name") or ""))


def _possessive_ending(name: str) -> str:
    return "'" if name.endswith("s") else "'s"


def _full_name(sentence: ParsedSentence, mention: Mention, name: str) -> dict[int, str]:
    """Make `Ms Delgado` into `Ms Maria Delgado`, unless the sentence has that name elsewhere."""
    head = mention["head"]
    is_part = sentence.words[head] in name.split() and name not in " ".join(sentence.words)
    has_title = name.split()[0].lower().strip(".") in TITLES  # Two titles must not meet.
    beside = ("flat", "compound", "amod", "nmod", "det", *["nmod:desc"] * has_title)
    follows_part = head > 0 and sentence.words[head - 1].lower() in name.lower().split()
    is_alone = not (follows_part or sentence.dependents(head, *beside))
    is_phrase = sentence.relations[head] not in ("compound", "flat")
    is_actor = mention.get("type") in ("person", "organization")
    return {head: name} if is_part and is_alone and is_phrase and is_actor else {}


def _for_description(
    sentence: ParsedSentence, mention: Mention, name: str, within: set[int]
) -> dict[int, str]:
    """Replace `the company`. What follows a noun says more of it, and needs the noun to stay."""
    start, head = mention["start"], mention["head"]
    is_followed = head + 1 in within and head + 1 < mention["end"]
    is_beside = sentence.relations[head] in ("appos", "nmod:desc", "compound", "cc")
    if is_beside or sentence.dependents(head, "appos", within=within):
        return {}
    if sentence.words[start].lower() not in _DEFINITE or is_followed:
        return {}
    replaced = [word for word in range(start, head) if word in within] + [head]
    return dict.fromkeys(replaced, "") | {replaced[0]: name}


def _for_pronoun(sentence: ParsedSentence, mention: Mention, name: str) -> dict[int, str]:
    head = mention["head"]
    pronoun, relation = sentence.words[head].lower(), sentence.relations[head]
    if pronoun in _REFLEXIVE:
        return {head: _REFLEXIVE[pronoun]}
    is_personal = pronoun in _THIRD_PERSON | FIRST_PERSON_FORMS
    # In `her brother`, the reader would take `her` for someone in this statement.
    if not is_personal or relation == "expl" or not _THIRD_PERSON.isdisjoint(name.split()):
        return {}
    if pronoun in _POSSESSIVE or relation == "nmod:poss":
        return {head: name + _possessive_ending(name)}
    changes = {head: name} | _uncontracted(sentence, head + 1)
    is_several = is_plural(name.rpartition(" ")[2])
    is_body = mention.get("type") in ("organization", "place")
    is_one_body = is_body and (is_proper(name) or pronoun == "we")
    is_singular = pronoun == "i" or (pronoun in ("we", "they") and is_one_body and not is_several)
    if is_singular and relation in SUBJECTS and not sentence.dependents(head, "conj"):
        for verb in _finite_verbs(sentence, sentence.heads[head]):
            changes[verb] = " " + _singular(sentence, verb, changes.get(verb, sentence.words[verb]))
    return changes


def _uncontracted(sentence: ParsedSentence, verb: int) -> dict[int, str]:
    """Write out the verb of `she'll`, which cannot lean on a name."""
    word = "".join(sentence.words[verb : verb + 1]).lower()
    if word[:1] not in ("'", "\u2019") or word[1:] not in _CONTRACTED:
        return {}
    top = sentence.heads[verb]
    following = min([top, *sentence.dependents(top, *AUXILIARIES, within=range(verb + 1, top))])
    is_participle = word[1:] == "s" or not _is_base_form(sentence, following)
    is_perfect = is_participle and not sentence.words[following].endswith("ing")
    is_have = sentence.relations[verb] == "aux" and is_perfect
    of_have = {"s": "has", "d": "had"} if is_have else {}
    return {verb: " " + (_CONTRACTED | of_have)[word[1:]]}


def _finite_verbs(sentence: ParsedSentence, top: int) -> Iterator[int]:
    """Yield the verbs that agree with the subject: `am` and `own` in `I am rich and own it`."""
    has_auxiliary = sentence.dependents(top, "aux", "aux:pass")
    for clause in (top, *sentence.dependents(top, "conj")):
        if clause == top or not sentence.dependents(clause, *SUBJECTS):
            bare = [] if has_auxiliary else [clause]
            yield from (sentence.dependents(clause, *AUXILIARIES) or bare)[:1]


def _singular(sentence: ParsedSentence, verb: int, word: str) -> str:
    """Return a verb's form for the third person. Only the present tense and `were` change."""
    word = word.strip()
    if word.lower() in _SINGULAR or word in _SAME_IN_THE_PAST or not _is_base_form(sentence, verb):
        return _SINGULAR.get(word.lower(), word)
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(?<=[sxzo])$|(?<=[cs]h)$", "e", word)) + "s"


def _is_base_form(sentence: ParsedSentence, verb: int) -> bool:
    word, frame = sentence.words[verb], sentence.frames.get(verb) or {"predicate": verb}
    is_lemma = frame.get("pos") == "VERB" and (frame.get("lemma") or "").partition(" ")[0] == word
    return is_lemma or word in ("be", "have")
