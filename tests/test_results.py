"""A notebook draws a labeller's result. In every other way, the result acts as a plain list."""

import json
import pickle

from scoring_cases import record
from sgsrl.events.wording import spaced_words
from sgsrl.labeller_sgsrl import Sentences
from sgsrl.pages.drawing import CSS, draw_sentence

RECORDS = [record("B-ARG0 B-V")]


def test_a_notebook_gets_the_shared_drawing_of_the_first_sentences():
    html = Sentences(RECORDS * 60)._repr_html_()
    assert CSS in html and html.count(draw_sentence(RECORDS[0], spaced_words(RECORDS[0]))) == 50
    assert "first 50 of 60" in html


def test_it_compares_prints_and_is_stored_as_a_list():
    result = Sentences(RECORDS)
    assert (result, repr(result), json.dumps(result)) == (
        RECORDS,
        repr(RECORDS),
        json.dumps(RECORDS),
    )
    assert b"sgsrl" not in pickle.dumps(result) and pickle.loads(pickle.dumps(result)) == RECORDS
