"""A language without rules of its own is split by neutral rules, and by none of English's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.core.languages.registry import get_language
from sgsrl.core.text.language import Language
from sgsrl.core.text.offsets import word_bounds
from sgsrl.core.text.sentences import split_sentences
from sgsrl.events.wording import Wording, spaced_words

PORTUGUESE = Language("pt", {"no": ["em", "o"], "ao": ["a", "o"], "-lhe": ["lhe"], "-": ["-"]})


def split(text, code):
    return list(split_sentences(text, get_language(code)))


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("de", "Sie wohnt im Haus", "Sie wohnt im Haus"),
        ("en", "im home", "i m home"),
        ("fr", "Le livre dont je parle", "Le livre dont je parle"),
        ("pt", "Zoe\u0308 pagou 1.200,50 (5%)", "Zoe\u0308 pagou 1.200,50 ( 5 % )"),
        ("hi", "वह घर गया।", "वह घर गया ।"),
        ("pt", "Mora em 北京", "Mora em 北 京"),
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


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("zh", "他走了。"),
        ("ja", "彼は来た。"),
        ("th", "เขากลับบ้าน"),
        ("pt", "他昨天在北京买了一辆新车。"),
    ],
)
def test_a_script_without_spaces_is_refused_with_a_request_for_words(code, text):
    with pytest.raises(InputError, match="Give the words"):
        split(text, code)


def test_the_words_of_a_multiword_token_point_to_the_text_as_it_is_written():
    text = "No sábado disse-lhe ao guarda-redes."
    (record,) = split_sentences(text, PORTUGUESE)
    assert " ".join(record["words"]) == "Em o sábado disse lhe a o guarda-redes ."
    written = [text[start:end] for start, end in word_bounds(record)]
    assert " ".join(written) == "No No sábado disse lhe a o guarda-redes ."
    assert Wording(record).of({"start": 0, "end": 5}) == "No sábado disse-lhe"
    assert word_bounds(record | {"text": "Na sexta disse-lhe ao guarda-redes."}) is None


@given(st.lists(st.sampled_from(["no", "NO", "Ao", "deu", "lhe", "-", " ", ".", "é", "1"])))
def test_any_text_is_shown_as_it_is_written(pieces):
    text = "".join(pieces)
    records = list(split_sentences(text, PORTUGUESE))
    assert "".join(record["text"] for record in records).replace(" ", "") == text.replace(" ", "")
    for record in records:
        assert len(word_bounds(record)) == len(record["words"])
        assert "".join(spaced_words(record)).split() == record["text"].split()
