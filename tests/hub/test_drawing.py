import re

import pytest

from sgsrl.hub.drawing import draw_attention, draw_tree, guided_attention
from support import frame, records, tiny_model


@pytest.mark.parametrize(("length", "predicate"), [(9, 4), (150, 0), (150, 90), (150, 149)])
def test_attention_is_shown_around_the_predicate_and_follows_the_tree(length, predicate):
    model, processor = tiny_model(guidance="parent", guidance_heads="tree", max_subwords=64)
    words = (["ravi", "sold", "the", "van", "and", "mia", "cheered"] * 30)[:length]
    (record,) = processor.label(model, [{"words": words, "frames": [{"predicate": predicate}]}])
    start, weights = attention = guided_attention(model, processor, record, predicate)
    assert start <= predicate < start + len(weights) <= start + 40
    if length == 9:
        attended = [row.index(max(row)) + 1 if any(row) else 0 for row in weights]
        assert attended == record["heads"]
    table = draw_attention(record, record["frames"][0], attention)
    assert re.findall('scope="row"[^>]*>([^<]*)', table) == words[start : start + len(weights)]
    assert (f"of {length}" in table) == (length > 40)


def test_each_arc_runs_from_a_head_to_its_word_above_the_arcs_inside_it():
    record = records()[0]
    picture = draw_tree(record, record["frames"][0])
    places = [float(x) for x in re.findall(r'<text x="([\d.]+)" y="\d+" font-size="14"', picture)]

    def word_at(x):
        return min(range(len(places)), key=lambda word: abs(places[word] - float(x)))

    arcs = re.findall(r'd="M([\d.]+),\d+ v-(\d+) \S+ \S+ H([\d.]+)', picture)
    rises = {(word_at(start), word_at(end)): int(rise) for start, rise, end in arcs}
    assert rises.keys() == {(1, 0), (3, 2), (1, 3), (1, 4)}
    assert rises[1, 0] == rises[3, 2] < rises[1, 3] < rises[1, 4]


def test_a_model_without_syntax_says_so():
    model, processor = tiny_model(guidance="none", parses=False)
    record = {"words": ["Mia", "left"]}
    assert "does not parse" in draw_tree(record, frame(1))
    attention = guided_attention(model, processor, record, 1)
    assert "no guided attention" in draw_attention(record, frame(1), attention)
