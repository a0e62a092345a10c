"""A language without rules of its own is split by neutral rules, and by none of English's."""

import pytest

from sgsrl.core.errors import InputError
from sgsrl.core.languages.registry import get_language
from sgsrl.core.text.sentences import split_sentences


def split(text, code):
    return list(split_sentences(text, get_language(code)))


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("de", "Sie wohnt im Haus", "Sie wohnt im Haus"),
        ("en", "im home", "i m home"),
        ("fr", "Le livre dont je parle", "Le livre dont je parle"),
        ("pt", "Zoe\u0308 pagou 1.200,50 (5%)", "Zoe\u0308 pagou 1.200,50 ( 5 % )"),
        ("de", "Sie ist all-\nmählich in Nord-\nAmerika", "Sie ist allmählich in Nord - Amerika"),
    ],
)
def test_only_english_has_the_english_rules_for_words(code, text, words):
    (record,) = split(text, code)
    assert record["words"] == words.split()


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("de", ["Jörg traf Dr. Weiß am 3. Mai.", "Kam sie später?", "Ja!"]),
        ("de", ["Er ging.", "„Ich komme.“", "(Sie blieb.)", "Es regnete."]),
        ("pt", ["O Sr. João não veio.", "“É tarde”, disse ela.", "Saímos às três."]),
        ("qaa", ["🙂 Ŋa tumé loka.", "Vira sō?", '"Mē kalu."']),
    ],
)
def test_sentences_keep_their_marks_and_have_the_right_offsets(code, sentences):
    text = "\n " + "  ".join(sentences)
    records = split(text, code)
    assert [record["text"] for record in records] == sentences
    assert [text[record["char_start"] : record["char_end"]] for record in records] == sentences


def test_a_line_that_begins_in_lower_case_continues_its_sentence_in_any_alphabet():
    sentence = "Вчера вечером\nмы очень долго гуляли по старому городу."
    assert [record["text"] for record in split(sentence, "ru")] == [sentence]


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(InputError, match="surrogate"):
        split("Jo \ud83d ging.", "de")
