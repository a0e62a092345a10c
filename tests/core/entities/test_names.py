import pytest

from sgsrl.core.entities.mentions import mention_span
from sgsrl.core.entities.names import description_span, is_bare_title, name_span, read_name
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.syntax import ParsedSentence
from support import parsed


def name(text):
    return read_name(text, text.split(), ENGLISH)


@pytest.mark.parametrize(
    ("left", "right", "fits"),
    [
        ("Ms Delgado", "Maria Delgado", True),
        ("J. Okafor", "Joy Okafor", True),
        ("Northfield", "Northfield Energy Corp.", True),
        ("U.S.", "United States", True),
        ("WHO", "World Health Organization", True),
        ("Anna Berg", "Karl Berg", False),
        ("Mr Berg", "Mrs Berg", False),
        ("Bank of Spain", "Bank of Italy", False),
        ("Ravi", "Mia", False),
    ],
)
def test_one_name_fits_another_only_if_it_is_short_for_it(left, right, fits):
    assert name(left).fits(name(right)) == name(right).fits(name(left)) == fits


@pytest.mark.parametrize(
    ("tree", "is_person", "expected"),
    [
        ("Ohio/2/compound Governor/3/nmod:desc Tom/0/root Reilly/3/flat", True, "Tom Reilly"),
        ("Governor/0/root Tom/1/flat Reilly/1/flat", True, "Tom Reilly"),
        ("Mrs/2/nmod:desc Berg/0/root", True, "Mrs Berg"),
        ("Dr/3/nmod:desc ./1/punct Jo/0/root Li/3/flat", True, "Jo Li"),
        ("Jo/0/root Li/1/flat of/4/case Acme/1/nmod", True, "Jo Li"),
        ("Jo/0/root Li/1/flat of/5/case Acme/5/compound Foods/1/nmod", True, "Jo Li"),
        ("The/2/det Bank/0/root of/4/case Spain/2/nmod", False, "Bank of Spain"),
        ("Dayton/0/root in/3/case Ohio/1/nmod", False, "Dayton"),
    ],
)
def test_a_name_is_whole_and_has_no_title_or_article(tree, is_person, expected):
    sentence = ParsedSentence(parsed(tree))
    head = sentence.heads.index(-1)
    words = name_span(sentence, head, mention_span(sentence, head), ENGLISH, is_person=is_person)
    assert " ".join(sentence.words[words.start : words.stop]) == expected


@pytest.mark.parametrize(
    ("tree", "is_bare"),
    [
        ("the/3/det Prime/3/amod Minister/0/root", True),
        ("our/2/nmod:poss President/0/root", True),
        ("King/0/root", False),
        ("the/2/det Reverend/0/root Li/2/flat", False),
        ("the/2/det Senate/0/root", False),
    ],
)
def test_a_title_alone_is_no_name(tree, is_bare):
    sentence = ParsedSentence(parsed(tree))
    assert is_bare_title(sentence, sentence.heads.index(-1), ENGLISH) == is_bare


def test_a_description_ends_before_its_relative_clause():
    sentence = ParsedSentence(parsed("a/2/det nurse/0/root ,/2/punct who/5/nsubj left/2/acl:relcl"))
    assert description_span(sentence, 1, mention_span(sentence, 1)) == range(2)
