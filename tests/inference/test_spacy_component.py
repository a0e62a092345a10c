"""The spaCy component gives the labeller's frames on spaCy's tokens, and they can be saved."""

import pickle
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import sgsrl
from sgsrl.core.errors import InputError
from sgsrl.core.stages import DOCUMENT_STAGES, Stage
from sgsrl.inference.spacy_component import make_component
from sgsrl.labeller_sgsrl import Labeller

TEXT = "  Ravi sold\n the van to Zoë 🙂.\n\nMia cheered and Ana signed a lease."
SENTENCES = ["Ravi sold the van to Zoë 🙂 .", "Mia cheered and Ana signed a lease ."]


def make(model, *before, **config):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("sgsrl", config={"model": str(model), **config})
    return nlp


def seen(doc):
    return [
        (f["predicate"].i, f["sense"], [(s.label_, s.start, s.end) for s in f["spans"]])
        for f in doc._.frames
    ]


@pytest.fixture(scope="module")
def nlp(int8_export):
    return make(int8_export)


def test_the_entry_point_names_the_factory():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    value = project["project"]["entry-points"]["spacy_factories"]["sgsrl"]
    assert EntryPoint("sgsrl", value, "spacy_factories").load() is make_component


@pytest.mark.parametrize("before", [[], ["sentencizer"]])
def test_frames_are_the_labellers_on_tokens_that_are_not_white_space(int8_export, before):
    doc = make(int8_export, *before)(TEXT)
    records = sgsrl.load(int8_export).label([{"words": text.split()} for text in SENTENCES])
    wanted = [(record["words"], frame) for record in records for frame in record["frames"]]
    assert sum(len(frame["spans"]) for _, frame in wanted) > len(wanted) > 0
    for got, (words, frame) in zip(doc._.frames, wanted, strict=True):
        assert got["predicate"].text == words[frame["predicate"]]
        assert (got["sense"], got["lemma"]) == (frame["sense"], frame["lemma"])
        for span, details, expected in zip(
            got["spans"], got["details"], frame["spans"], strict=True
        ):
            assert isinstance(span, Span)
            assert span.label_ == expected["role"]
            assert [t.text for t in span if not t.is_space] == words[
                expected["start"] : expected["end"]
            ]
            assert details["head"].text == words[expected["head"]]
            assert details["score"] == pytest.approx(expected["score"], abs=1e-3)


def test_spacys_sentences_win_and_documents_share_a_batch(nlp, monkeypatch):
    blocks, label = [], Labeller._label_sentences

    def watch(self, records, options):
        blocks.append([" ".join(record["words"]) for record in records])
        return label(self, records, options)

    monkeypatch.setattr(Labeller, "_label_sentences", watch)
    already_split = Doc(
        nlp.vocab, words=["Mia", "left", "Jo", "came"], sent_starts=[True, False] * 2
    )
    docs = list(nlp.pipe([already_split, "", " \n", "Ana signed.\n```\nrm x\n```"]))
    assert blocks == [["Mia left", "Jo came", "Ana signed ."]]
    assert docs[1]._.frames == docs[2]._.frames == []
    assert nlp.make_doc("Mia left.")._.frames is None


def test_frames_survive_saving_and_merging(nlp):
    doc = nlp(TEXT)
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.Vocab())
    for copy in from_bin, pickle.loads(pickle.dumps(doc)), doc.copy():
        assert seen(copy) == seen(doc)
    with from_bin.retokenize() as retokenizer:
        retokenizer.merge(from_bin[:3])
    last, merged = doc._.frames[-1], from_bin._.frames[-1]
    assert merged["predicate"].i == last["predicate"].i - 2
    assert [span.text for span in merged["spans"]] == [span.text for span in last["spans"]]


def test_a_long_sentences_frames_say_what_was_seen(nlp):
    frames = nlp("and Ravi sold the van " * 40)._.frames
    assert frames
    assert all(frame["predicate"] in frame["window"] for frame in frames)


def test_a_saved_pipeline_holds_its_model_and_options(int8_export, tmp_path):
    model = shutil.copytree(int8_export, tmp_path / "model")
    (model / "notes.txt").write_text("private")
    nlp = make(model, options={"min_span_score": 1.0})
    wanted = seen(nlp(TEXT))
    assert wanted != seen(make(model)(TEXT))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(model)
    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(moved).to_disk(moved)
    assert seen(spacy.load(moved)(TEXT)) == wanted
    assert not list(moved.rglob("notes.txt"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_several_processes_give_what_one_does(nlp):
    texts = [TEXT, "", "Mia cheered.", "Ravi sold it."]
    wanted = [seen(doc) for doc in nlp.pipe(texts)]
    assert [seen(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == wanted
    assert seen(pickle.loads(pickle.dumps(nlp))(TEXT)) == wanted[0]


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        next(make(tmp_path / "absent").pipe([TEXT]))


@pytest.mark.parametrize(
    ("text", "word"),
    [("The voters re-elected the mayor.", "re-elected"), ("Ana co-wrote the book.", "co-wrote")],
)
def test_a_word_that_spacy_splits_at_its_prefix_is_one_predicate(text, word):
    nlp = spacy.blank("en")
    nlp.add_pipe("sgsrl")
    (frame,) = nlp(text)._.frames
    assert [span.text for span in frame["spans"] if span.label_ == "V"] == [word]
    assert frame["predicate"].text == word[3:]


@pytest.mark.parametrize("kind", ["default=[]", "getter=len"])
def test_another_packages_extension_is_left_alone(kind):
    script = f"""
import spacy
from spacy.tokens import Doc
Doc.set_extension("frames", {kind})
theirs = Doc.get_extension("frames")
nlp = spacy.blank("en")
try:
    nlp.add_pipe("sgsrl")
except ValueError as error:
    print(error)
assert Doc.get_extension("frames") == theirs
"""
    assert "another package" in subprocess.check_output([sys.executable, "-c", script], text=True)


def link_by_word(records, _):
    """Stand in for the linker, with one entity for `Mia`, `She` and an unsure `her`."""
    names = {"Mia": "Mia", "She": "Mia", "her": None, "Ravi": "Ravi"}
    for record in records:
        mentions = [
            {"start": at, "end": at + 1, "head": at, "entity": int(word == "Ravi")}
            | {"type": "person", "name": names[word]}
            for at, word in enumerate(record["words"])
            if word in names
        ]
        yield record | {"mentions": mentions}


def test_entities_are_span_groups_that_can_be_saved(ready_model, monkeypatch):
    later = [stage for stage in DOCUMENT_STAGES if stage.name in ("speakers", "names")]
    stages = [Stage("entities", link_by_word), *later]
    monkeypatch.setattr("sgsrl.labeller_sgsrl.DOCUMENT_STAGES", stages)
    nlp, text = make(ready_model), "Mia met Ravi. She sold her van."
    earlier = nlp.make_doc(text)
    earlier.spans["coref_clusters_2"] = [earlier[:1]]
    doc = nlp(earlier)
    saved = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    # The processes are forked, so they have the stand-in too.
    for copy in doc, *saved, pickle.loads(pickle.dumps(doc)), *nlp.pipe([text], n_process=2):
        assert set(copy.spans) == {"sgsrl", "coref_clusters_1"}
        group = copy.spans["coref_clusters_1"]
        assert (group.attrs["name"], group.attrs["type"]) == ("Mia", "person")
        assert [(span.text, span.label_, span.kb_id_) for span in group] == [
            *(("Mia", "person", "Mia"), ("She", "person", "Mia"), ("her", "person", ""))
        ]
        (party,) = copy._.frames[-1]["details"][0]["parties"]
        assert (party.text, party.label_, party.kb_id_) == ("She", "person", "Mia")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "EVENT", "pattern": "Mia met Ravi"}])
    nlp.add_pipe("merge_entities")
    merged = nlp(text)
    assert seen(Doc(nlp.vocab).from_bytes(merged.to_bytes())) == seen(merged)


def test_entities_can_be_left_out(int8_export, monkeypatch):
    seen_options, call = [], Labeller.__call__

    def spy(labeller, inputs, **options):
        seen_options.append(options)
        return call(labeller, inputs, **options)

    monkeypatch.setattr(Labeller, "__call__", spy)
    assert set(make(int8_export, entities=False)(TEXT).spans) == {"sgsrl"}
    assert seen_options == [{"entities": False}]
