"""The one drawing of a frame: what it says, and that users' text stays text."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring_cases import record
from sgsrl.events.wording import spaced_words
from sgsrl.pages.drawing import draw_sentence


class Drawing(HTMLParser):
    def __init__(self, sentence):
        super().__init__()
        self.tags, self.classes, self.text = [], [], ""
        self.feed(draw_sentence(sentence, spaced_words(sentence)))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, *dict(attrs)))
        self.classes += dict(attrs).get("class", "").split()

    def handle_data(self, data):
        self.text += data


def sale(frame=(), span=(), **keys):
    sentence = record("O O B-ARG0 B-V B-ARG1 I-ARG1 O")
    sentence["words"] = ["Well", ",", "Ravi", "sold", "the", "van", "."]
    sentence["frames"][0].update(frame)
    sentence["frames"][0]["spans"][0].update(span)
    return sentence | keys


def test_a_span_shows_its_gloss_or_else_its_general_meaning_and_its_probability():
    drawing = Drawing(sale(span={"gloss": "seller", "score": 0.4}))
    assert "Ravi ARG0 seller · 40%" in drawing.text
    assert "the van ARG1 thing affected or described" in drawing.text
    assert drawing.classes.count("sgsrl-unsure") == 1


def test_the_predicate_shows_its_own_probability_and_not_its_spans():
    sentence = sale({"score": 0.54, "sense": "sell.01", "sense_score": 0.9, "definition": "trade"})
    sentence["frames"][0]["spans"][1]["score"] = 1.0
    text = Drawing(sentence).text
    assert "sell.01 trade · 90%" in text
    assert "sold V predicate · 54%" in text and "100%" not in text


@pytest.mark.parametrize(
    ("frame", "role", "negated"),
    [
        ({"negated": True}, "ARG0", True),
        ({}, "AM-NEG", True),
        ({"negated": False}, "ARGM-NEG", False),
        ({}, "ARG0", False),
    ],
)
def test_a_negated_frame_says_so(frame, role, negated):
    drawing = Drawing(sale(frame, {"role": role}))
    assert ("sgsrl-negated" in drawing.classes) == ("negated" in drawing.text) == negated


def test_the_sentence_is_shown_once_as_written_under_its_source():
    text = Drawing(sale(text="Well, Ravi sold\nthe van.", document="a.txt", line=3, id="s7")).text
    assert text.startswith("a.txt · s7 · line 3Well, Ravi sold the van.")
    assert text.count("Well") == 1
    assert Drawing(sale(table="a.csv", row=2, char_start=9)).text.startswith("a.csv · row 2Well")


def test_missing_or_odd_keys_are_left_out():
    odd = {"sense": None, "sense_score": 0.5, "score": float("nan"), "window": "all", "negated": 3}
    assert Drawing(sale(odd, {"score": -7, "gloss": 5, "head": "x"})).text == Drawing(sale()).text
    assert "not labelled" in Drawing(sale(frames=[{"predicate": 3}])).text
    assert "No predicates" in Drawing(sale(frames=[])).text
    assert Drawing({"words": [], "frames": [], "row": 4}).text.startswith("row 4")  # An empty cell.


def test_a_frame_of_a_long_sentence_says_what_was_seen():
    assert "from words 1 to 6" in Drawing(sale({"window": [0, 6]})).text


def everywhere(text):
    sentence = sale({"sense": text, "definition": text}, {"role": text, "gloss": text}, id=text)
    sentence["words"][2] = text
    return Drawing(sentence)


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "{{ x }}", '"><img x="', "&amp;"])
def test_markup_stays_text(text):
    assert everywhere(text).text.count(text) == 7


@given(st.text(st.sampled_from("<>&\"'/b= \n\u202e\x1b"), min_size=1).map("x{}".format))
def test_no_text_adds_an_element_an_attribute_or_a_control(text):
    drawing = everywhere(text)
    assert drawing.tags == everywhere("x").tags
    assert not set(drawing.text) & set("\u202e\x1b")
