"""A linker with random weights gives the same mentions through every runtime and interface."""

import json

import pytest

import sgsrl
from sgsrl.cli.main import main
from sgsrl.core.entities import linking, word_features
from support import labeller_of, tiny_model

TEXT = "Ravi sold the van to Mia. She never paid him.\n\nMia kept the van, and Ravi left."
KINDS = {"sentences": {"linker_layers": 1}, "passages": {"linker_adapters": 1}}


def with_linker(**settings):
    relations = ["nsubj", "det", "flat", "root"]
    return tiny_model(shared_layers=2, linker_width=16, relations=relations, **settings)


def mentions(records):
    """Return them without their scores, whose last digits depend on the runtime."""
    found = [[each | {"score": None} for each in record["mentions"]] for record in records]
    assert any(found)
    return found


@pytest.fixture(scope="module", params=KINDS)
def parts(request):
    return with_linker(**KINDS[request.param])


def test_mentions_have_their_text_and_nothing_else_is_added(parts):
    srl = labeller_of(*parts)
    for record, plain in zip(srl(TEXT), srl(TEXT, entities=False), strict=True):
        assert record.keys() - plain.keys() == {"mentions"}
        assert "mentions" in record["predicted"] and "mentions" not in plain["predicted"]
        for mention in record["mentions"]:
            assert TEXT[mention["char_start"] : mention["char_end"]] == mention["text"]
            assert mention["start"] <= mention["head"] < mention["end"]


def test_neither_blocks_nor_other_documents_change_a_documents_mentions(parts):
    srl = labeller_of(*parts)
    _, among_others, _ = srl(["Mia left.", TEXT, "She sold it."], block_words=3)
    assert mentions(among_others) == mentions(srl(TEXT))


def test_the_processor_decodes_what_the_labeller_gives(parts):
    (model, processor), srl = parts, labeller_of(*parts)
    records = [record | {"document": "one"} for record in srl.sentences_of(TEXT)]
    assert mentions(processor.decode(model(**processor(records)), records)) == mentions(srl(TEXT))


def test_an_export_and_the_command_give_what_torch_gives(parts, tmp_path):
    model, processor = parts
    model.save_pretrained(tmp_path / "model", processor=processor)
    export, text, output = (str(tmp_path / name) for name in ("export", "in.txt", "out.jsonl"))
    assert main(["export", str(tmp_path / "model"), export]) == 0
    expected = mentions(labeller_of(*parts)(TEXT))
    assert mentions(sgsrl.load(export)(TEXT)) == expected
    (tmp_path / "in.txt").write_text(TEXT)
    assert main(["predict", export, text, "--output", output, "--block_words", "1"]) == 0
    assert mentions(map(json.loads, (tmp_path / "out.jsonl").open())) == expected


def test_a_long_document_comes_out_whole_and_is_not_held_past_its_part(parts, monkeypatch):
    monkeypatch.setattr(word_features, "SECTION_WORDS", 20)
    monkeypatch.setattr(linking, "_UNPACKED_WORDS", 30)
    monkeypatch.setattr(linking, "_PART_WORDS", 60)
    srl = labeller_of(*parts)
    labelled = srl.label_block(list(srl.sentences_of(f"{TEXT} " * 10)))
    unread = iter(labelled)
    linked = linking.link_entities(unread, srl.scorer, srl.examples.subwords)
    first = next(linked)
    assert unread.__length_hint__() > len(labelled) / 2
    assert [record["text"] for record in [first, *linked]] == [each["text"] for each in labelled]
