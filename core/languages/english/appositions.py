"""Finds what a sentence says in passing of who someone is: `the chief, Maria Delgado`."""

from collections.abc import Iterator

from ...syntax import ParsedSentence
from .parties import is_name_after
from .phrases import Argument, trimmed, without_asides
from .pronouns import is_pronoun
from .words import QUOTATION_MARKS

# These dependents of a noun belong to its clause, or say something of their own.
_OUTSIDE = (
    *("appos", "nmod:desc", "acl:relcl", "case", "cc", "cop", "aux", "mark", "nsubj", "expl"),
    *("advcl", "advmod", "obl", "obl:unmarked", "nmod:unmarked", "parataxis"),
)
_FORMS_OF_ADDRESS = {
    *("aunt", "dame", "dr", "lady", "lord", "madame", "messrs", "miss", "mr", "mrs", "ms", "sir"),
    *("st", "uncle"),
}


def find_appositions(sentence: ParsedSentence) -> Iterator[tuple[Argument, Argument]]:
    """Yield each name with its description. A title is one too: `Governor Tom Reilly`."""
    words = sentence.words
    for dependent, head in enumerate(sentence.heads):
        relation = sentence.relations[dependent]
        is_title = relation == "nmod:desc" and dependent < head
        is_address = words[dependent].lower().strip(".") in _FORMS_OF_ADDRESS
        if is_title and not is_address and not words[dependent].endswith("s"):
            # In `the ousted President Estrada`, all before the title belongs to the title.
            name, title = (
                _phrase(sentence, head, "ARG1", head),
                _phrase(sentence, dependent, "ARG2", head),
            )
            before = [word for word in name.words if word < dependent]
            yield (
                name._replace(words=name.words[len(before) :]),
                title._replace(words=before + title.words),
            )
        elif relation == "appos" and _describes(sentence, head, dependent):
            named, describing = (
                (dependent, head) if is_name_after(sentence, dependent) else (head, dependent)
            )
            yield (
                _phrase(sentence, named, "ARG1", dependent),
                _phrase(sentence, describing, "ARG2", dependent),
            )


def _describes(sentence: ParsedSentence, first: int, second: int) -> bool:
    """Tell a description from a place and its region, an age, or a word that is mentioned."""
    words, nouns = sentence.words, (first, second)
    if any(not words[noun][:1].isalpha() or is_pronoun(words[noun]) for noun in nouns):
        return False
    if all(sentence.dependents(noun, "nummod") for noun in nouns):
        return False  # It is one measure in two units.
    start = sentence.extent(second).start
    if not QUOTATION_MARKS.isdisjoint(words[start - 1 : start + 1]):
        return False
    is_set_off = "," in words[start - 1 : start + 1] or is_name_after(sentence, second)
    is_common = any(words[noun].islower() or sentence.dependents(noun, "det") for noun in nouns)
    frames = [sentence.frames[noun] for noun in nouns if noun in sentence.frames]
    is_verb = any(frame.get("pos") == "VERB" for frame in frames)
    return is_set_off and is_common and not is_verb


def _phrase(sentence: ParsedSentence, head: int, role: str, second: int) -> Argument:
    """In `Ann and Bo, the hosts, and Cy`, the name ends where the second phrase begins."""
    outside = sentence.dependents(head, *_OUTSIDE)
    outside += [at for at in sentence.dependents(head, "conj") if at > second]
    words = sorted(set(sentence.subtree(head)).difference(*map(sentence.subtree, outside)))
    return Argument(role, head, trimmed(sentence, without_asides(sentence, words, head)) or [head])
