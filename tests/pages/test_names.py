"""Which pronouns and descriptions show a name, in the terminal and in a drawing."""

import re

import pytest

from linked_story import MARIA, STORY, linked
from sgsrl.pages.drawing import draw_for_notebook
from sgsrl.pages.names import named_source, sentence_notes
from sgsrl.pages.terminal import format_text


def test_the_terminal_names_a_participant_only_where_that_is_sure_and_tells_more():
    agents = [re.search(r"\[ARG0.*?: (.*?)\]", format_text(record))[1] for record in STORY]
    assert agents == [
        "Maria Delgado",
        "She (Maria Delgado)",
        "The mayor (Maria Delgado)",
        "Delgado",
        "Delgado 's brother",
        "He (Delgado 's brother)",
        "she",
        "her dog",
    ]
    assert format_text(STORY[1]).startswith("She paid\n")
    assert "source: she (Maria Delgado)" in format_text(STORY[-1])


def test_a_name_follows_its_head_word_and_each_conjunct_has_its_own():
    record = linked(
        "the aide of the mayor and he left",
        "B-ARG0" + " I-ARG0" * 6 + " B-V",
        (1, 2),
        (0, 7, 5, "description", "Jo and Al"),
        (0, 5, 1, "description", "Jo"),
        (3, 5, 4, "description", MARIA),
        (6, 7, 6, "pronoun", "Al"),
    )
    record["relations"] = ["det", "nsubj", "case", "det", "nmod", "cc", "conj", "root"]
    record["frames"][0]["spans"][0]["parties"].append({"start": 6, "end": 7})
    assert ": the aide (Jo) of the mayor and he (Al)]" in format_text(record)
    assert sentence_notes(record) == {1: "Jo", 4: MARIA, 6: "Al"}


@pytest.mark.parametrize(
    ("name", "others", "notes"),
    [
        ("A mayor", [], {}),
        (MARIA, [(3, 5, 3, "name", MARIA)], {}),
        ("a woman " + "who won " * 9, [], {1: "a woman who won who won who won who won…"}),
        ("x" * 99, [], {1: "x" * 40 + "…"}),
    ],
)
def test_a_name_is_brief_and_is_left_out_where_it_repeats(name, others, notes):
    text, tags = "The mayor , Maria Delgado left", "B-ARG0 I-ARG0 O O O B-V"
    record = linked(text, tags, (1, 2), (0, 2, 1, "description", name), *others)
    assert sentence_notes(record) == notes


def test_a_source_in_another_sentence_brings_its_name():
    frame = {"predicate": 1, "source": {"text": "she", "name": MARIA}}
    assert named_source(STORY[6], frame) == "she (Maria Delgado)"


def test_a_notebook_shows_a_name_as_text():
    record = linked("She paid", "B-ARG0 B-V", (0, 1), (0, 1, 0, "pronoun", "<i>Mia\x1b"))
    assert draw_for_notebook([record]).count("(<bdi>&lt;i&gt;Mia\\u001b</bdi>)") == 2
