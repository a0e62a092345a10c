"""Records, AllenNLP's predictions and the Hub's rows, as JSON lines or documents."""

import json

import pytest

from corpus_samples import RECORDS, labels, only, read_text, span
from sgsrl.core.errors import InputError
from sgsrl.data.allennlp import from_allennlp, to_allennlp
from sgsrl.data.jsonl import format_jsonl
from sgsrl.data.ontonotes import records_from_rows


def test_a_record_is_one_line_and_keeps_unknown_keys(tmp_path):
    record = {"words": ["Zoë", "\n", "\u2028", "🙂"], "mine": {"a": [1, None, "\ud800"]}}
    line = format_jsonl(record)
    assert len(line.splitlines()) == 1
    assert "Zoë" in line
    assert read_text(tmp_path, "a.jsonl", line) == [record]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
    ids=["list", "indented list", "indented objects"],
)
def test_json_documents_read_as_lines_do(tmp_path, name, text):
    assert read_text(tmp_path, name, text) == RECORDS


def frame(*spans):
    return {"words": ["a", "b"], "frames": [{"predicate": 0, "spans": list(spans)}]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(frame(span("A0", 1, 3))), "past the last"),
        ('{"words": ["a", "b"], "heads": [2, 1]}', "cycle"),
        ('{"words": ["a", "b"], "heads": [0]}', "1 entries for 2 words"),
        ('{"words": ["a"', "not valid JSON"),
        ('{"words": ["a"]} {"words": ["b"]}', "one on each line"),
        ('{"words": ' + "[" * 5000, "not valid JSON"),
        ('"a sentence"', "must be a JSON object"),
        ('{"words": ["a"], "verbs": [{"verb": "a", "tags": []}]}', "0 tags for 1 words"),
        ('{"words": ["a"], "verbs": [{"verb": "a", "tags": ["V"]}]}', "not a BIO tag"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_refused_with_its_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"a\.jsonl, line 3: .*{cause}"):
        read_text(tmp_path, "a.jsonl", '{"words": ["fine"]}\n\n' + line + "\n")


def test_a_fault_in_a_document_has_its_line(tmp_path):
    with pytest.raises(InputError, match="line 3, item 2: 'words' is empty"):
        read_text(tmp_path, "a.json", '[\n{"words": ["a"]},\n{"words": []}\n]')
    with pytest.raises(InputError, match="ends inside its list"):
        read_text(tmp_path, "a.json", '[\n{"words": ["a"]},\n')


def test_allennlp_output_has_its_predictors_shape():
    assert to_allennlp(RECORDS[2]) == {
        "words": ["#", "5", "went"],
        "verbs": [
            {"verb": "went", "description": "[A1: # 5] [V: went]", "tags": ["B-A1", "I-A1", "B-V"]}
        ],
    }


def test_allennlp_tags_are_kept_even_when_ill_formed():
    tags = ["I-ARG0", "B-V"]
    record = from_allennlp({"words": ["Jo", "ran"], "verbs": [{"verb": "ran", "tags": tags}]})
    spans = [span("ARG0", 0, 1), span("V", 1, 2)]
    assert record["frames"] == [{"predicate": 1, "spans": spans, "raw_tags": tags}]


def predicates(*tags):
    verbs = [{"verb": "saw", "tags": row.split()} for row in tags]
    record = from_allennlp({"words": ["saw", "a", "saw"], "verbs": verbs})
    return [frame["predicate"] for frame in record["frames"]]


def test_a_repeated_verb_is_placed_by_its_tag_or_its_order_and_never_guessed():
    assert predicates("O O B-V") == [2]
    assert predicates("O O O", "O O O") == [0, 2]
    with pytest.raises(InputError, match="cannot tell which word is the verb 'saw'"):
        predicates("O O O")


def test_a_predicate_that_its_tags_do_not_show_survives_the_round_trip():
    record = {"words": ["saw", "a", "saw"], "frames": [{"predicate": 2, "spans": []}]}
    assert labels([from_allennlp(to_allennlp(record))]) == labels([record])


def hub_row(**changes):
    sentence = {
        "part_id": 1,
        "words": ["#", "5", "went"],
        "parse_tree": "(TOP(S(NP (# #)  (CD 5) )(VP (VBD went) )))",
        "predicate_lemmas": [None, "five", "go"],
        "predicate_framenet_ids": [None, None, "02"],
        "srl_frames": [{"verb": "went", "frames": ["B-A1", "I-A1", "B-V"]}],
    }
    return {"document_id": "nw/x", "sentences": [sentence | changes] * 2}


def test_hub_rows_give_a_record_per_sentence(tmp_path):
    records = list(records_from_rows([hub_row()]))
    assert records == [{"id": f"nw/x:1:{n}", "document": "nw/x", **RECORDS[2]} for n in (0, 1)]
    assert read_text(tmp_path, "a.jsonl", json.dumps(hub_row())) == records


def test_hub_rows_need_only_words_and_frames():
    row = hub_row(parse_tree=None, predicate_lemmas=None, predicate_framenet_ids=None)
    assert labels(records_from_rows([row])) == labels([RECORDS[2]] * 2)


def test_a_hub_rows_oddities_are_said_aloud(caplog):
    frames = [{"verb": "went", "frames": ["B-A1(R-A2", "I-A1", "B-V"]}]
    record = next(records_from_rows([hub_row(srl_frames=frames, parse_tree="(TOP (NN a))")]))
    assert only([record], ["frames"]) == only(RECORDS[2:], ["frames"])
    assert "constituents" not in record
    assert "holds two roles" in caplog.text
    assert "does not fit the words" in caplog.text


def test_a_bad_hub_row_is_named():
    with pytest.raises(InputError, match="row 2, sentence 1: a verb has 3 tags for 1 words"):
        list(records_from_rows([hub_row(), hub_row(words=["a"], parse_tree=None)]))
    with pytest.raises(InputError, match="row 1: expected 'sentences'"):
        list(records_from_rows([{"text": "a"}]))
