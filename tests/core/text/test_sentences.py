"""Raw text becomes sentences and words whose offsets index the original."""

import gzip
import itertools
import re
import textwrap
import time
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.languages.english.words import split_words
from sgsrl.core.text import sentences as text_sgsrl
from sgsrl.core.text.language import Language
from sgsrl.core.text.sentences import MAX_SENTENCE_CHARACTERS, split_sentences
from sgsrl.core.text.spelling import spelling
from sgsrl.words_sgsrl import locate_spans, locate_words

LANGUAGES = [ENGLISH, Language("de"), Language("qaa")]  # sentencex does not know the last code.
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
    "-\n",
    "\u00ad",
    "\ufb01",
    "can",
    "not",
    "#",
    ":)",
    *" \n\r\t.?\"'(-@",
]
documents = st.lists(st.sampled_from([*PIECES, " ", ". "]), max_size=80).map("".join) | st.text()


def split(document, language=ENGLISH):
    return split_sentences(document, language)


def texts(document, language=ENGLISH):
    return [record["text"] for record in split(document, language)]


def sentences(document):
    return [" ".join(record["words"]) for record in split(document)]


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
        ("Zoe\u0308 co\u00adoperates👩🏽\u200d🚒🇳🇴", "Zoe\u0308 cooperates 👩🏽\u200d🚒 🇳🇴"),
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
    assert texts(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ['"Is the shop open?" Marta asked.', "“Run!” Dr. Li’s son quickly shouted."],
        ['"Why?" I asked her.', '"Stop!"', "He said nothing.", '"Go!"', "Marta left."],
        ['"Go home!"', "Marta said that it was late."],
        ["Add 2 tsp. salt and stir.", "Boil 1 c. milk for 3 min. and serve."],
        ["The drug inhibits cyclin D.", "Treated cells stopped dividing."],
        ["They lack vitamin C.", "Doctors agree.", "It was plan B.", "We lost."],
        ["She thanked J. Smith and the writer L. Ron Green.", "E. coli grew."],
        ["Call me.", "Ravi knows.", "I sell tea, rice, etc.", "It pays."],
        ["It was great!!", "I loved it...", "We went back. :)", "Try it."],
        ["Mia stayed at Ft. Worth until 9 p.m. EST on Monday."],
        ["Jo Roy", "03/02/2001 10:46 AM", "Call me on 04/02/2001 9:00 AM Paris time."],
        ["See www.example.org/a", "It helps", "----------", "Our Plans", "The van was sold."],
    ],
)
def test_stops_end_sentences_only_where_a_reader_would(sentences):
    assert texts(" ".join(sentences)) == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["## Changes", "- Fixed the login page", "- Removed two warnings"],
        ["Changes", "=======", "fixed it"],
        ["You need:", "* two eggs", "* some milk, which you warm\n  slowly", "* salt"],
        ["1. open the lid", "2. pour it in", "• wait"],
        ["- Fixed the page that failed to load in\n  Safari", "- Asked Mia\n  Lopez"],
        ["Storm closes schools", "Officials said that classes would resume on Monday."],
        ["Council approves new budget after long debate", "Members voted on Tuesday."],
        ["Mayor Signs Budget", "The plan passed."],
        ["Mia left", "Ravi stayed"],
        ["The dog barked at the postman all morning", "Ravi let him in", "Jo made tea for them"],
        ["i went home", "she left early", "we ate pizza"],
        ["mia left", "ravi stayed"],
        ["buy milk", "call the bank", "fix the door"],
        ["fixed login bug", "added new tests"],
        ["the regional water\ncompany raised household\nbills"],
        ["police said the driver\nfailed to stop after\nhitting a parked car"],
        ["local farmers sold\nfresh milk to nearby\nLeith schools"],
        ["we went to see\nthe new house that\nmy brother bought"],
        ["Hi Sam,", "Mia sent the report.", "Best wishes,", "Jo"],
        ["From: Jo Roy", "Subject: the van", "| a | b |", "| 1 | 2 |"],
        ["She sent the letter to\nMaria yesterday."],
        ["After the vote the committee thanked\nMaria Lopez for all of her work."],
        ["The reason is given at length in chapter\n12."],
        ["It was the best meal that we had all year\n- and the cheapest one, too."],
        ["and so we went on down the road until it got\ndark and then we stopped for the night"],
    ],
)
def test_lines_of_their_own_are_sentences_and_wrapped_lines_join(sentences, newline):
    wanted = [sentence.replace("\n", newline) for sentence in sentences]
    assert texts(newline.join(wanted)) == wanted


@pytest.mark.parametrize("width", [45, 72, 100])
def test_wrapping_real_prose_moves_few_sentence_starts(shared, width):
    moved = breaks = before_capitals = 0
    for path in sorted((shared / "text").glob("*.txt.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            paragraphs = [" ".join(line.split()) for line in itertools.islice(file, 0, 200, 2)]
        for paragraph in paragraphs:
            lines = textwrap.wrap(paragraph, width, break_long_words=False, break_on_hyphens=False)
            breaks += len(lines) - 1
            before_capitals += sum(line[0].isupper() for line in lines[1:])
            plain, wrapped = (
                {record["char_start"] for record in split(text)}
                for text in (paragraph, "\n".join(lines))
            )
            moved += len(plain ^ wrapped)
    assert before_capitals > 200
    assert moved < breaks / 300


@pytest.mark.parametrize("width", [24, 32, 42])
def test_real_sentences_set_as_captions_are_seldom_cut(shared, width):
    with gzip.open(shared / "text" / "news.txt.gz", "rt", encoding="utf-8") as file:
        whole = [text for line in itertools.islice(file, 200) for text in texts(line)]
    captions = [textwrap.wrap(re.sub("[^a-z ]", "", text.lower()), width) for text in whole]
    cuts = sum(len(texts("\n".join(lines))) - 1 for lines in captions if lines)
    assert cuts < sum(len(lines) - 1 for lines in captions if lines) / 25


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Run it:\n```sh\nmake all\n\nrm x\n```\nThen rest.", ["Run it:", "Then rest."]),
        ("```\r\nx = 1\r\n```", []),
        ("1. Type\n   ~~~\n   ls\n   ~~~\n2. Wait", ["1. Type", "2. Wait"]),
        ("````md\n```\nhidden\n```\n````\nShown.", ["Shown."]),
        ("```\nNobody closed it.", ["```", "Nobody closed it."]),
        ("```x``` is code.\n\nMia left.\n```", ["```x``` is code.", "Mia left.", "```"]),
        ("~~~\n\nMia left.\n\n~~~\n\nJo came.", ["~~~", "Mia left.", "~~~", "Jo came."]),
        ("Use\n~~~~\nMia left.\nEnd\n~~~~\n", ["Use", "~~~~", "Mia left.", "End", "~~~~"]),
    ],
)
def test_only_closed_fences_hide_code(text, wanted, size):
    assert texts(text[start : start + size] for start in range(0, len(text), size)) == wanted


def test_code_may_be_longer_than_the_window():
    assert texts("```\n" + "x = 1\n" * 5000 + "```\nMia left.") == ["Mia left."]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "The ministry ap-\nproved the regu- \r\n  lations.",
            "The ministry approved the regulations .",
        ),
        ("Jo con\ufb01rmed the sta\ufb00 o\ufb03-\ncially", "Jo confirmed the staff officially"),
        ("Jo ap\u00adproved and con\u00ad\nfirmed it", "Jo approved and confirmed it"),
        (
            "a well-\nknown, fact-\nbased, un-\nknown tale",
            "a well - known , fact - based , unknown tale",
        ),
        ("the high-\nest state-of-\nthe-art e-\nmail", "the highest state - of - the - art e-mail"),
        (
            "the Anglo-\nSaxon 1990-\n1995 pre-\nand post-war",
            "the Anglo - Saxon 1990 - 1995 pre - and post-war",
        ),
        (
            "a thous-\nand by the doct-\nor in sub-\nor supersets",
            "a thousand by the doctor in sub - or supersets",
        ),
        ("WE AP-\nPROVED but can-\nnot pay", "WE APPROVED but can not pay"),
    ],
)
def test_typeset_words_read_as_the_word(text, words):
    (record,) = split(text)
    assert (record["text"], " ".join(record["words"])) == (text, words)
    assert locate_words(text, record["words"]) is not None


def test_spans_over_typeset_words_index_the_original():
    text = "A \ufb01ne  day. The ministry ap-\nproved the \ufb01nal regu-\nlations."
    _, record = split(text)
    spans = [{"role": "V", "start": 2, "end": 3}, {"role": "ARG1", "start": 3, "end": 6}]
    locate_spans(record | {"frames": [{"predicate": 2, "spans": spans}]})
    assert [text[span["char_start"] : span["char_end"]] for span in spans] == [
        "ap-\nproved",
        "the \ufb01nal regu-\nlations",
    ]


def test_given_words_are_spelt_plainly():
    words = ["con\ufb01rmed", "ap\u00adproved", "n’t", "-LRB-", "Zoë", "x" * 5000]
    assert [*map(spelling, words)] == ["confirmed", "approved", "n't", "(", "Zoë", "x" * 200]


def test_curly_quotes_split_as_straight_ones_do():
    curly = "Jo said, “It isn’t. Go home.” Sam’s dog left."
    straighten = str.maketrans("“”’", '""\'')
    assert [s.translate(straighten) for s in sentences(curly)] == sentences(
        curly.translate(straighten)
    )


def test_offsets_count_characters_not_bytes():
    records = split("🙂 Zoë  left. Mia came.")
    assert [(r["char_start"], r["char_end"]) for r in records] == [(0, 12), (13, 22)]


@pytest.mark.parametrize("language", LANGUAGES, ids=repr)
@given(documents, st.integers(1, 9), st.sampled_from([12, 40, MAX_SENTENCE_CHARACTERS]))
def test_nothing_is_lost_and_chunks_change_nothing(language, document, size, window):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_sgsrl, "MAX_SENTENCE_CHARACTERS", window)
        records = list(split(document, language))
        chunks = [document[start : start + size] for start in range(0, len(document), size)]
        assert list(split(chunks, language)) == records
    for record in records:
        assert document[record["char_start"] : record["char_end"]] == record["text"]
        assert locate_words(record["text"], record["words"]) is not None
        assert all(record["words"])
        assert not any(re.search(r"\s", word) for word in record["words"])
    kept = "".join(record["text"] for record in records)
    assert re.sub(r"[\s\u200b\ufeff]", "", kept) == re.sub(r"[\s\u200b\ufeff]", "", document)


def test_a_paragraph_longer_than_the_window_keeps_its_sentences():
    assert sentences("Ravi sold the van. " * 2000) == ["Ravi sold the van ."] * 2000


def test_a_window_that_opens_within_a_line_still_knows_it_to_be_full():
    line = "Ravi Kumar for his help with the old van last week. Jo thanked\n"
    assert set(sentences("Jo thanked " + line * 400 + "Ravi.")) == {
        "Jo thanked Ravi Kumar for his help with the old van last week .",
        "Jo thanked Ravi .",
    }


def test_a_stretch_without_an_end_is_cut_between_words_and_says_so():
    *pieces, last = split("so we went on " * 12_500 + "\n\nMia left.")
    assert [w for piece in pieces for w in piece["words"]] == ["so", "we", "went", "on"] * 12_500
    assert all(p["fragment"] and len(p["text"]) <= MAX_SENTENCE_CHARACTERS for p in pieces)
    assert "fragment" not in last


def test_a_word_of_5000_characters_stays_whole():
    assert sentences(f"Jo typed {'x' * 5000} twice") == [f"Jo typed {'x' * 5000} twice"]


@pytest.mark.parametrize("chunk", ["on and on ", "x" * 100, "Mia left. "])
def test_an_endless_document_streams(chunk):
    chunks = itertools.repeat(chunk, 10**6)
    assert next(split(chunks))["char_start"] == 0
    assert chunks.__length_hint__() > 10**6 - MAX_SENTENCE_CHARACTERS


@pytest.mark.parametrize("unit", ["a.", "a-", "1", "1,", "a@", "a'", ".", "www.", "é"])
def test_finding_words_takes_linear_time(unit):
    started = time.process_time()
    words = split_words(unit * 30_000 + "_")
    assert words[-1][1] == len(unit) * 30_000 + 1
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    "unit",
    [". ", "A. ", "a-\n", "\n", "- a\n", "```a\n", "\u00ad", '?" A ', "www. ", "-", ":)", "| "],
)
@pytest.mark.parametrize("language", LANGUAGES[:2], ids=repr)
def test_splitting_takes_linear_time(unit, language):
    started = time.process_time()
    assert texts("x" + unit * (40_000 // len(unit)) + "\n\nMia left.", language)[-1] == "Mia left."
    assert time.process_time() - started < 3


def test_memory_does_not_grow_with_the_document():
    tracemalloc.start()
    count = sum(1 for _ in split(itertools.repeat("X" * 200 + " left.\n", 5000)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 5000
    assert peak < 400_000  # The document has a million characters.


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(InputError, match="surrogate"):
        sentences("Jo \ud83d left.")


def test_spans_get_the_original_characters_until_the_words_are_edited():
    (record,) = split("  Zoë didn’t\tcall.")
    span = {"role": "ARG1", "start": 1, "end": 4}
    record["frames"] = [{"predicate": 3, "spans": [span]}]
    locate_spans(record)
    assert (span["text"], span["char_start"], span["char_end"]) == ("didn’t\tcall", 6, 17)
    record["words"][0] = "Mia"
    record["frames"][0]["spans"] = [span := {"role": "ARG1", "start": 1, "end": 4}]
    locate_spans(record)
    assert not {"char_start", "char_end"} & span.keys()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The mill closed in 1920.[12] Tavi bought it.",
            "The mill closed in 1920.|Tavi bought it.",
        ),
        ('It "sank."[3][note 1] 40 swam.[citation needed]', 'It "sank."|40 swam.'),
        ("Li et al.[4] Found it, and a.[0] is one.", "Li et al.[4] Found it, and a.[0] is one."),
    ],
)
def test_citation_marks_between_sentences_are_in_neither(text, expected):
    records = list(split(text))
    assert [text[r["char_start"] : r["char_end"]] for r in records] == expected.split("|")
