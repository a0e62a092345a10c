"""Frames as text for a terminal."""

import re

from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import record
from sgsrl.pages.terminal import format_text


def sale(seller="Ravi", gloss="seller", **frame):
    sentence = record("B-ARG0 B-V B-Goods B-ARGM-TMP", words=[seller, "sold", "it", "today"])
    sentence["frames"][0].update({"sense": "sell.01"} | frame)
    sentence["frames"][0]["spans"][0]["gloss"] = gloss
    return sentence


def test_a_frame_is_a_line_with_its_roles_meanings():
    plain = format_text(sale())
    spans = "[ARG0 seller: Ravi] [V: sold] [Goods: it] [ARGM-TMP when: today]"
    assert plain == f"Ravi sold it today\n  sell.01  {spans}\n\n"
    coloured = format_text(sale(), colour=True)
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == plain != coloured


def test_a_negated_frame_without_a_sense_is_named_by_its_word():
    assert "\n  NOT sold  [" in format_text(sale("Nobody", sense=None, negated=True))


def test_a_long_gloss_is_cut_short():
    assert "[ARG0 one who gives one who gives one who…: Ravi]" in format_text(
        sale(gloss="one who gives " * 9)
    )


def test_a_frame_of_a_long_sentence_says_what_was_seen():
    assert "(from words 1 to 3)" in format_text(sale(window=[0, 3]))


@given(st.text(), st.text(min_size=1))
def test_no_word_gloss_or_sense_adds_a_line(word, sense):
    assert len(format_text(sale(word, word, sense=sense)).splitlines()) == 3
