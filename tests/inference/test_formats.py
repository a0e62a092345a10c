"""Each output format shows the frames, and users' text stays text."""

import io
import json
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.inference.formats import FORMATS, format_block, write_blocks
from sgsrl.inference.page import render_fragment, render_page


def sale(seller="Ravi", sense="sell.01", role="ARG0"):
    spans = [
        {"role": role, "start": 0, "end": 1, "score": 0.4},
        {"role": "V", "start": 1, "end": 2},
        {"role": "ARG1", "start": 2, "end": 4, "score": 0.98},
    ]
    frames = [{"predicate": 1, "sense": sense, "spans": spans}]
    return {"words": [seller, "sold", "the", "van", "."], "frames": frames}


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def test_text_has_a_line_for_each_frame():
    plain = format_block([sale()], "text")
    assert plain == "Ravi sold the van .\n  sell.01  [ARG0: Ravi] [V: sold] [ARG1: the van]\n\n"
    coloured = format_block([sale()], "text", colour=True)
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == plain != coloured


def test_allennlp_has_its_predictors_shape():
    verb = {
        "verb": "sold",
        "description": "[ARG0: Ravi] [V: sold] [ARG1: the van] .",
        "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
    }
    written = json.loads(format_block([sale()], "allennlp"))
    assert written == {"words": sale()["words"], "verbs": [verb]}


def test_props_has_a_column_for_each_frame():
    rows = [line.split() for line in format_block([sale()], "props").splitlines()]
    assert rows == [
        ["-", "(ARG0*)"], ["sell", "(V*)"], ["-", "(ARG1*"], ["-", "*)"], ["-", "*"], [],
    ]  # fmt: skip


@pytest.mark.parametrize("kind", FORMATS)
def test_control_characters_do_not_reach_a_terminal(kind):
    nasty = "a\x1b[2J\x9b\x07\u202e"
    terminal = Terminal()
    write_blocks(terminal, [format_block([sale(nasty, f"{nasty}.01")], kind)], kind)
    assert "\\u009b" in terminal.getvalue()
    assert not set(terminal.getvalue()) & set("\x1b\x9b\x07\u202e")


def test_the_page_colours_spans_and_loads_nothing():
    html = render_page([sale(), {"words": ["Blue", "skies"], "frames": []}])
    page = Page(html)
    assert [attributes for tag, attributes in page.tags if tag == "mark"] == [
        {"class": "sgsrl-span sgsrl-arg0 sgsrl-unsure", "title": "ARG0: 40%"},
        {"class": "sgsrl-span sgsrl-predicate"},
        {"class": "sgsrl-span sgsrl-arg1", "title": "ARG1: 98%"},
    ]
    assert "Ravi\xa0ARG0 sold\xa0V the van\xa0ARG1 ." in page.text
    assert "Blue skies" in page.text
    assert not re.search(r"src=|href=|url\(|@import|<script", html)


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", "{{ x }}", '"><img x="', "&amp;"])
def test_markup_stays_text(text):
    page = Page(render_fragment([sale(text, text, text)]))
    assert page.text.count(text) == 4
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in Page(render_fragment([sale()])).tags]


@given(st.text(), st.text(min_size=1))
def test_no_word_or_sense_adds_a_line_or_an_element(word, sense):
    assert len(format_block([sale(word, sense)], "text").splitlines()) == 3
    assert len(Page(render_fragment([sale(word, sense)])).tags) == 11


@pytest.mark.parametrize("blocks", [0, 2])
def test_a_streamed_page_is_one_whole_page(blocks):
    file = io.StringIO()
    write_blocks(file, [format_block([sale()], "html")] * blocks, "html")
    assert file.getvalue() == render_page([sale()] * blocks)


@pytest.mark.parametrize("kind", ["text", "html"])
def test_a_frame_of_a_long_sentence_shows_only_its_surroundings(kind):
    record = sale()
    record["words"] += ["filler"] * 1000
    record["frames"][0]["window"] = [0, 100]
    written = format_block([record], kind)
    assert "from words 1 to 100" in written
    assert written.count("filler") < 1050
