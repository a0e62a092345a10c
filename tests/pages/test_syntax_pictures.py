import re

import numpy as np
import pytest

from scoring_cases import record
from sgsrl.labeller_sgsrl import Attention
from sgsrl.pages.syntax_pictures import draw_attention, draw_tree


@pytest.mark.parametrize(
    ("window", "predicate", "shown"),
    [
        ((0, 9), 4, (0, 9)),
        ((0, 60), 0, (0, 40)),
        ((50, 120), 90, (70, 110)),
        ((90, 150), 149, (110, 150)),
    ],
)
def test_attention_is_shown_around_the_predicate(window, predicate, shown):
    sentence = record("O " * predicate + "B-V" + " O" * (149 - predicate))
    weights = np.eye(window[1] - window[0]) / 2
    table = draw_attention(sentence, sentence["frames"][0], Attention(window[0], weights))
    words = sentence["words"][slice(*shown)]
    assert re.findall('scope="row"[^>]*>([^<]*)', table) == words
    assert re.findall(r"<td>(\w+) 50%", table) == words
    assert f"words {shown[0] + 1} to {shown[1]} of 150" in table


def test_each_arc_runs_from_a_head_to_its_word_above_the_arcs_inside_it():
    sentence = record("B-ARG0 B-V B-ARG1 I-ARG1 O", heads=[2, 0, 4, 2, 2])
    picture = draw_tree(sentence, sentence["frames"][0])
    places = [float(x) for x in re.findall(r'<text x="([\d.]+)" y="\d+" font-size="14"', picture)]

    def word_at(x):
        return min(range(len(places)), key=lambda word: abs(places[word] - float(x)))

    arcs = re.findall(r'd="M([\d.]+),\d+ v-(\d+) \S+ \S+ H([\d.]+)', picture)
    rises = {(word_at(start), word_at(end)): int(rise) for start, rise, end in arcs}
    assert rises.keys() == {(1, 0), (3, 2), (1, 3), (1, 4)}
    assert rises[1, 0] == rises[3, 2] < rises[1, 3] < rises[1, 4]


def test_what_cannot_be_drawn_is_said():
    sentence = record("O B-V")
    (frame,) = sentence["frames"]
    assert "does not parse" in draw_tree(sentence, frame)
    assert "no guided attention" in draw_attention(sentence, frame, None)
    assert "no word attend" in draw_attention(sentence, frame, Attention(0, np.zeros((2, 2))))
