"""Raw text becomes sentences and words whose offsets index the original."""

import itertools
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl import text_sgsrl
from sgsrl.records_sgsrl import InputError
from sgsrl.text_sgsrl import MAX_SENTENCE_CHARACTERS, split_sentences
from sgsrl.words_sgsrl import locate_spans, locate_words, split_words

PIECES = [
    "Jo",
    "ran",
    "don't",
    "Dr.",
    "3.5",
    "ë",
    "🙂",
    "\x1b",
    "\u200b",
    "\r\n",
    *" \n\r\t.?\"'(-@",
]
documents = st.lists(st.sampled_from([*PIECES, " ", ". "]), max_size=80).map("".join) | st.text()


def sentences(document):
    return [" ".join(record["words"]) for record in split_sentences(document)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("We’re gonna see O'Neil's dogs' bowls", "We ’re gon na see O'Neil 's dogs ' bowls"),
        ("a well-known e-mail to co-workers", "a well - known e-mail to co-workers"),
        ("Dr. Li paid $1,200.50 (5%) at 3:30pm", "Dr. Li paid $ 1,200.50 ( 5 % ) at 3:30 pm"),
        ("see http://example.org/a?b=1, then", "see http://example.org/a?b=1 , then"),
        ("mail jo.b@example.org or 555-010-9999", "mail jo.b@example.org or 555-010-9999"),
        ("the U.S. sells tea, rice, etc.", "the U.S. sells tea , rice , etc ."),
        ("well...fine -- really :) ok?!", "well ... fine -- really :) ok ?!"),
        ("\x1b[1;32mJo\x1b[0m left", "\x1b[1;32m Jo \x1b[0m left"),
        ("Lee typed [SEP] and paid [in cash].", "Lee typed [ SEP ] and paid [ in cash ] ."),
        ("Zoe\u0308 co\u00adoperates👩🏽\u200d🚒🇳🇴", "Zoe\u0308 co\u00adoperates 👩🏽\u200d🚒 🇳🇴"),
    ],
)
def test_words_follow_the_treebank(text, words):
    assert sentences(text) == [words]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_wrapped_line_does_not(newline):
    text = "A title\n \t\nSam washed\nUp. Jo cooked.\n".replace("\n", newline)
    assert sentences(text) == ["A title", "Sam washed Up .", "Jo cooked ."]


def test_titles_and_item_numbers_end_no_sentence():
    assert sentences("1. Call Ms. Roy. 2. Go home.") == ["1 . Call Ms. Roy .", "2 . Go home ."]


@pytest.mark.parametrize(
    "sentences",
    [
        ['It is 5" long.', "Jo cut it.", 'It is 3" now.'],
        ['She said, "Go home.', 'It is late."', "(He went.)", '"Good," she said.'],
        ['"Why?" she asked.', "He left (really!) on Monday."],
    ],
)
def test_quotes_and_brackets_neither_join_nor_cut_sentences(sentences):
    assert [record["text"] for record in split_sentences(" ".join(sentences))] == sentences


def test_curly_quotes_split_as_straight_ones_do():
    curly = "Jo said, “It isn’t. Go home.” Sam’s dog left."
    straighten = str.maketrans("“”’", '""\'')
    assert [s.translate(straighten) for s in sentences(curly)] == sentences(
        curly.translate(straighten)
    )


def test_offsets_count_characters_not_bytes():
    records = split_sentences("🙂 Zoë  left. Mia came.")
    assert [(r["char_start"], r["char_end"]) for r in records] == [(0, 12), (13, 22)]


@given(documents, st.integers(1, 9), st.sampled_from([12, 40, MAX_SENTENCE_CHARACTERS]))
def test_nothing_is_lost_and_chunks_change_nothing(document, size, window):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_sgsrl, "MAX_SENTENCE_CHARACTERS", window)
        records = list(split_sentences(document))
        chunks = [document[start : start + size] for start in range(0, len(document), size)]
        assert list(split_sentences(chunks)) == records
    for record in records:
        assert document[record["char_start"] : record["char_end"]] == record["text"]
        assert locate_words(record["text"], record["words"]) is not None
        assert all(record["words"])
    visible = "".join(document.replace("\u200b", "").replace("\ufeff", "").split())
    assert "".join(word for record in records for word in record["words"]) == visible


def test_a_paragraph_longer_than_the_window_keeps_its_sentences():
    assert sentences("Ravi sold the van. " * 2000) == ["Ravi sold the van ."] * 2000


def test_a_stretch_without_an_end_is_cut_between_words_and_says_so():
    *pieces, last = split_sentences("so we went on " * 12_500 + "\n\nMia left.")
    assert [w for piece in pieces for w in piece["words"]] == ["so", "we", "went", "on"] * 12_500
    assert all(p["fragment"] and len(p["text"]) <= MAX_SENTENCE_CHARACTERS for p in pieces)
    assert "fragment" not in last


def test_a_word_of_5000_characters_stays_whole():
    assert sentences(f"Jo typed {'x' * 5000} twice") == [f"Jo typed {'x' * 5000} twice"]


@pytest.mark.parametrize("chunk", ["on and on ", "x" * 100, "Mia left. "])
def test_an_endless_document_streams(chunk):
    chunks = itertools.repeat(chunk, 10**6)
    assert next(split_sentences(chunks))["char_start"] == 0
    assert chunks.__length_hint__() > 10**6 - MAX_SENTENCE_CHARACTERS


@pytest.mark.parametrize("unit", ["a.", "a-", "1", "1,", "a@", "a'", ".", "www.", "é"])
def test_finding_words_takes_linear_time(unit):
    started = time.process_time()
    words = split_words(unit * 30_000 + "_")
    assert words[-1][1] == len(unit) * 30_000 + 1
    assert time.process_time() - started < 2


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(InputError, match="surrogate"):
        sentences("Jo \ud83d left.")


def test_spans_get_the_original_characters_until_the_words_are_edited():
    (record,) = split_sentences("  Zoë didn’t\tcall.")
    span = {"role": "ARG1", "start": 1, "end": 4}
    record["frames"] = [{"predicate": 3, "spans": [span]}]
    locate_spans(record)
    assert (span["text"], span["char_start"], span["char_end"]) == ("didn’t\tcall", 6, 17)
    record["words"][0] = "Mia"
    locate_spans(record)
    assert not {"char_start", "char_end"} & span.keys()
