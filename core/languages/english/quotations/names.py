"""Finds the name in a speaker's phrase."""

from .cues import Cue


def speaker_name(cue: Cue, phrase: range) -> range:
    """Return the words of `Jo Li` in `Governor Jo Li` or in `the mayor, Jo Li`.

    A phrase without a person's name, such as `a spokesman for Acme`, loses only its article.
    """
    sentence, head = cue.sentence, cue.head
    for apposition in sentence.dependents(head, "appos", within=phrase):
        head = apposition if sentence.words[apposition].istitle() else head
    titles = sentence.dependents(head, "nmod:desc", within=phrase)
    later_names = sentence.dependents(head, "flat", within=phrase)
    is_name = sentence.words[head][:1].isupper() and (titles or later_names or head != cue.head)
    if is_name and not sentence.dependents(head, "conj", within=phrase):
        start = min([head, *sentence.dependents(head, "compound", within=phrase)])
        last = sentence.extent(later_names[-1])[-1] if later_names else head
        return range(head if later_names else start, min(last + 1, phrase.stop))
    has_article = len(phrase) > 1 and sentence.words[phrase.start].lower() in ("the", "a", "an")
    return phrase[has_article:]
