"""The pipeline takes text and records, alone, in lists and in streams."""

import copy
import itertools
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.evaluation.violations import span_agrees
from sgsrl.pipeline_sgsrl import SgsrlPipeline
from sgsrl.records_sgsrl import check_record
from support import tiny_model


@pytest.fixture(scope="module")
def srl():
    model, processor = tiny_model(shared_layers=2)
    return SgsrlPipeline(model=model, processor=processor, device="cpu")


def spans(records):
    return [span for record in records for frame in record["frames"] for span in frame["spans"]]


def roles(records):
    return [(span["role"], span["start"], span["end"]) for span in spans(records)]


def test_a_text_gives_one_record_for_each_sentence(srl):
    records = srl("Jo cooked.\n\nSam washed\r\nup.")
    assert [record["text"] for record in records] == ["Jo cooked.", "Sam washed\r\nup."]
    assert all(check_record(record)["predicted"] == ["heads", "predicates"] for record in records)


def test_a_list_gives_one_result_for_each_input(srl):
    results = srl(["", "   ", "Blue skies.", "Mia left.", ""])
    texts = [[record["text"] for record in result] for result in results]
    assert texts == [[], [], ["Blue skies."], ["Mia left."], []]
    assert srl([]) == srl("") == list(srl(iter([]))) == []


@pytest.mark.parametrize("text", ["Mia left.", ""])
def test_an_endless_generator_streams(srl, text):
    results = srl((text for _ in itertools.count()), block_words=20)
    assert [len(result) for result in itertools.islice(results, 30)] == [bool(text)] * 30


def test_inputs_share_batches_and_blocks_change_nothing(srl):
    texts = ["Ravi sold the van. Mia cheered.", "Ana signed the lease yesterday.", "I saw it."]
    passes = []
    with srl.model.finder.register_forward_hook(lambda *_: passes.append(1)):
        together = srl(texts)
    assert len(passes) == 1
    assert any(map(roles, together))
    assert list(map(roles, together)) == list(map(roles, srl(texts, block_words=1)))


def test_spans_index_the_original_and_quotes_change_no_role(srl):
    text = "  Zoë 🙂 didn’t\tcall  Zoë. “Ravi sold  the van,” I said."
    records = srl(text)
    assert any(span["end"] - span["start"] > 1 for span in spans(records))
    for item in records + spans(records):
        assert text[item["char_start"] : item["char_end"]] == item["text"]
    assert roles(records) == roles(srl(text.translate(str.maketrans("’“”", '\'""'))))


@settings(max_examples=25)
@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_around_a_sentence_is_kept_and_indexed(srl, before, after):
    text = f"{before} Ravi sold the van and Mia cheered {after}"
    records = [check_record(record) for record in srl(text)]
    labelled = srl([record | {"frames": [{"predicate": 0}]} for record in records])
    found = [span for result in labelled for span in spans(result)]
    assert len(found) >= len(records) > 0
    for item in records + found:
        assert text[item["char_start"] : item["char_end"]] == item["text"]
    kept = "".join(record["text"] for record in records)
    assert [c for c in kept if c.isalnum()] == [c for c in text if c.isalnum()]


def test_a_record_gives_a_list_of_one_and_is_left_alone(srl):
    words = ["Ida", "\u200b", "\n", "bought", "tea"]
    record = {"words": words, "frames": [{"predicate": 3}], "mine": {"a": 1}}
    before = copy.deepcopy(record)
    (result,) = srl(record, raw_tags=True)
    (frame,) = result["frames"]
    assert (frame["predicate"], frame["score"], len(frame["raw_tags"])) == (3, 1, 5)
    assert result["mine"] == {"a": 1}
    assert record == before


def test_a_record_fed_back_keeps_its_offsets_unless_its_words_changed(srl):
    text = "Blue skies.  Ravi didn’t sell  the van, and Mia cheered."
    record = srl(text)[1]
    again = spans(srl(record))
    assert any("didn’t" in span["text"] or "  " in span["text"] for span in again)
    assert all(text[span["char_start"] : span["char_end"]] == span["text"] for span in again)
    edited = spans(srl(record | {"words": ["Ana", *record["words"][1:]]}))
    assert edited
    assert not any("char_start" in span for span in edited)


def test_given_heads_and_predicates_can_be_replaced(srl):
    record = {"words": ["Mia", "left"], "heads": [2, 0], "frames": [{"predicate": 1}]}
    assert srl(record)[0]["predicted"] == []
    assert srl(record, heads="predicted")[0]["predicted"] == ["heads"]
    assert srl(record, predicates="predicted")[0]["predicted"] == ["predicates"]


def test_options_of_the_pipeline_hold_until_a_call_replaces_them(srl):
    strict = SgsrlPipeline(model=srl.model, processor=srl.processor, parse_penalty=math.inf)

    def all_agree(record):
        arguments = [span for span in spans([record]) if span["role"] != "V"]
        return all(span_agrees(record, s["start"], s["end"], "heads") for s in arguments)

    text = "Yesterday Ravi sold the van and Mia cheered and I saw Ana and it left"
    assert all_agree(strict(text)[0])
    assert not all_agree(strict(text, parse_penalty=0)[0])


def test_found_auxiliaries_can_be_left_out_but_named_ones_stay(srl, monkeypatch):
    text = "Yesterday Ravi sold the van and Mia cheered."
    (everything,) = srl(text)
    (dropped,) = (frame for frame in everything["frames"] if frame["predicate"] == 2)
    others = [frame for frame in everything["frames"] if frame is not dropped]
    monkeypatch.setattr("sgsrl.core.languages.english.senses.AUXILIARY_SENSES", {dropped["sense"]})
    (record,) = srl(text, auxiliaries=False)
    assert record["frames"] == others
    assert record["partial"]
    named = {"words": record["words"], "frames": [{"predicate": dropped["predicate"]}]}
    assert srl(named, auxiliaries=False)[0]["frames"][0]["sense"] == dropped["sense"]


def test_a_long_sentence_is_labelled_from_a_window(srl):
    (record,) = srl.sentences_of("xqzvkt, " * 300 + "and Ana signed the lease.")
    position = record["words"].index("signed")
    (frame,) = srl(record | {"frames": [{"predicate": position}]})[0]["frames"]
    assert 0 < frame["window"][0] <= position < frame["window"][1]


def test_a_transcript_and_a_huge_word_are_labelled(srl):
    words = ["x" * 5000, *["mia", "left", "and", "ana", "cheered"] * 220]
    records = srl(" ".join(words), unique_core_roles=False)
    assert [record["fragment"] for record in records] == [True, True]
    assert [word for record in records for word in record["words"]] == words
    assert all(len(record["heads"]) == len(record["words"]) for record in records)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (7, "got int"),
        (b"Mia left.", "got bytes"),
        (["fine", ["Mia", "left"]], "input 1: .* got list"),
        ({"text": "Mia left."}, "no 'words'"),
    ],
)
def test_a_wrong_input_is_named(srl, inputs, message):
    with pytest.raises(InputError, match=message):
        srl(inputs)


def test_a_missing_text_has_no_records(srl):
    assert srl(None) == []


def test_a_wrong_option_is_named(srl):
    with pytest.raises(TypeError, match="aggregation_strategy"):
        srl("Mia left.", aggregation_strategy="simple")
    with pytest.raises(InputError, match="'gold'"):
        srl([], heads="gold")


def test_the_documented_datasets_recipe_runs(srl):
    from datasets import Dataset

    page = (Path(__file__).parents[1] / "docs" / "engines.md").read_text(encoding="utf-8")
    *_, recipe = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    texts = ["", "Ravi sold the van. Mia cheered.", "Blue skies."]
    names = {"srl": srl, "dataset": Dataset.from_dict({"text": texts})}
    exec(recipe, names)
    assert [json.loads(row) for row in names["labelled"]["srl"]] == srl(texts)


WITHOUT_SGSRL = """
import json, sys
saved, again, text = sys.argv[1:]
sys.modules["sgsrl"] = sys.modules["sentencex"] = None  # Importing either now fails.
from transformers import AutoModel, AutoProcessor, pipeline

record = {"words": ["Mia", "left"], "frames": [{"predicate": 1}]}
processor = AutoProcessor.from_pretrained(saved, trust_remote_code=True)
model = AutoModel.from_pretrained(saved, trust_remote_code=True)
results = [processor.decode(model(**processor([record])), [record])]

del sys.modules["sentencex"]
srl = pipeline("token-classification", model=saved, trust_remote_code=True, device="cpu")
results.append(srl(text))
try:
    srl(3)
except srl.InputError:
    pass
srl.save_pretrained(again)
results.append(pipeline(model=again, trust_remote_code=True, device="cpu")(text))
print(json.dumps(results))
"""


def test_it_runs_and_saves_again_where_sgsrl_is_not_installed(srl, saved_model, tmp_path):
    text = "Ravi sold the van. Mia cheered."
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_SGSRL, saved_model, tmp_path / "again", text],
        cwd=tmp_path,
        env=os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules"), "HF_HUB_OFFLINE": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    decoded, loaded, reloaded = json.loads(done.stdout)
    assert decoded[0]["frames"][0]["predicate"] == 1
    assert roles(loaded) == roles(srl(text)) != []
    assert reloaded == loaded
    code = [
        {p.name: p.read_bytes() for p in f.glob("*.py")} for f in (saved_model, tmp_path / "again")
    ]
    assert code[0] == code[1]
