"""Quotation marks pair up soundly on any words, and a long document is read in bounded parts."""

from itertools import combinations, count, islice

from hypothesis import example, given
from hypothesis import strategies as st

from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.languages.english.quotations.marks import find_pieces
from sgsrl.core.languages.english.quotations.stage import mark_speakers
from sgsrl.core.text.passages import MAX_SENTENCES, Passage
from sgsrl.core.text.sentences import split_sentences
from sgsrl.events.quotes import to_quotes

SCRAPS = [
    '"',
    "“",
    "”",
    "'",
    "‘",
    "’",
    " ",
    " ",
    ".",
    ",",
    ":",
    "—",
    "\n\n",
    "Jo",
    "Al: ",
    "we",
    "Q",
]
TEXTS = st.lists(st.sampled_from([*SCRAPS, " said ", " according to "]), max_size=40).map("".join)


@given(TEXTS)
@example("“Al said 'Bo left.\n\nWe won,” ‘he\n\n")
@example('“Al said ‘Bo "left.\n\nWe won,"')
def test_any_two_pieces_lie_apart_or_one_inside_the_other(text):
    pieces = find_pieces(Passage([*split_sentences(text + " x", ENGLISH)]))
    for first, second in combinations(pieces, 2):
        assert first.stop < second.start or first.start < second.start <= second.stop <= first.stop


@given(
    st.lists(st.tuples(st.sampled_from(['""', "“”", "‘’", "''"]), st.integers(1, 4)), min_size=1)
)
def test_well_paired_marks_give_back_what_they_hold(quotations):
    wanted = [" ".join(["We won."] * sentences) for _, sentences in quotations]
    text = " It rained. ".join(
        f"{marks[0]}{words}{marks[1]}" for (marks, _), words in zip(quotations, wanted, strict=True)
    )
    rows = to_quotes(list(split_sentences(text, ENGLISH)))
    assert [row["quote"] for row in rows] == wanted
    assert [text[row["char_start"] : row["char_end"]] for row in rows] == wanted


@given(st.lists(TEXTS, min_size=1, max_size=8))
def test_the_ready_model_and_the_table_take_any_text(srl, texts):
    for text, records in zip(texts, srl(texts), strict=True):
        for row in to_quotes(records):
            assert 0 <= row["char_start"] < row["char_end"] <= len(text)


@given(st.lists(st.integers(1, 3), min_size=1, max_size=5), st.sampled_from(["\n", "\n\n"]))
def test_a_paragraphs_first_sentence_is_marked_even_past_the_window(lengths, line_break):
    sentence = "It rained " + "and rained " * 400 + "there."
    text = line_break.join(" ".join([sentence] * length) for length in lengths)
    marked = [record.get("paragraph_start", False) for record in split_sentences(text, ENGLISH)]
    assert marked == [index == 0 for length in lengths for index in range(length)]


def test_an_unclosed_mark_in_an_endless_document_holds_nothing_back():
    numbers = count()
    records = (
        {"words": ["Go"] if number else ['"', "Go"], "frames": [{"predicate": 0, "status": "fact"}]}
        for number in numbers
    )
    first = list(islice(mark_speakers(records, Lexicon({})), 10))
    assert next(numbers) <= MAX_SENTENCES + 1
    assert first[-1]["frames"][0]["status"] == "fact"
