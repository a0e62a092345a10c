"""A run's language, and what a model of another language does with raw text."""

import csv
import json
import runpy

import pytest
import spacy
from huggingface_hub import ModelCard
from openpyxl import load_workbook
from transformers import pipeline

import sgsrl
from runs import ROOT, last_error, starter, write_records
from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.core.text.language import Language
from sgsrl.data.sources import read_records
from sgsrl.pages.demo_answers import demo_page
from sgsrl.pages.frames_page import render_fragment
from sgsrl.training.corpus.languages import choose_language, learn_token_tables
from sgsrl.training.corpus.splits import load_corpus
from sgsrl.training.settings.recipes import parse_arguments
from support import frame

TEXT = "Ele mora no Porto."
LIVES = {
    "text": TEXT,
    "words": ["Ele", "mora", "em", "o", "Porto", "."],
    "heads": [2, 0, 5, 5, 2, 2],
    "relations": ["nsubj", "root", "case", "det", "obl", "punct"],
    "frames": [frame(1, "live.01", ARG0=(0, 1), ARG1=(2, 5)) | {"lemma": "morar", "pos": "VERB"}],
}
GERMAN = [{"words": ["Sie", "wohnt", "im", "Haus"], "frames": [frame(1, ARG0=(0, 1))]}] * 30


@pytest.fixture(scope="module")
def portuguese(run_in, tmp_path_factory):
    """A tiny model that has learnt some English, and one Portuguese sentence by heart."""
    folder = tmp_path_factory.mktemp("portuguese")
    english = [record | {"language": "en"} for record in starter("train", 8)]
    english[0]["frames"][0]["spans"][0]["role"] = "ARGM-NEG"
    return run_in(
        folder / "model",
        language="PT-br",
        train_file=write_records(folder / "train.jsonl", [LIVES] * 16 + english),
        validation_file=write_records(folder / "dev.jsonl", [LIVES]),
        num_train_epochs=20,
        eval_strategy="no",
        save_strategy="no",
    )


def corpus_of(*words, start=None):
    arguments = parse_arguments([*map(str, words), "--use_cpu"])
    return load_corpus(arguments.data, arguments.training, start or {})


@pytest.mark.parametrize(
    ("tag", "code"), [("pt-BR", "pt"), ("PT", "pt"), ("en_US", "en"), ("deu", "de"), ("no", "no")]
)
def test_a_recipe_takes_a_language_tag(tmp_path, tag, code):
    (recipe := tmp_path / "recipe.yaml").write_text(f"dataset_name: starter\nlanguage: {tag}\n")
    assert parse_arguments([str(recipe)]).data.language == code


@pytest.mark.parametrize("tag", ["german", "jp", "und", "x-mine", "pt BR"])
def test_what_is_no_language_tag_is_refused(tag):
    with pytest.raises(InputError, match="BCP 47"):
        parse_arguments(["starter", "--language", tag])


@pytest.mark.parametrize(
    ("marked", "unmarked", "saved", "chosen"),
    [
        ((), starter("train", 50), "en", "en"),
        (("pt",), [], "en", "pt"),
        (("fi",), [], "pt", "fi"),
        (("en",), [], "pt", "pt"),
        (("en", "pt"), [], "pt", "pt"),
        ((), GERMAN, "de", "de"),
    ],
)
def test_without_the_flag_the_data_or_the_model_decides(marked, unmarked, saved, chosen):
    assert choose_language(set(marked), unmarked, saved) == chosen


def test_a_run_does_not_guess_among_languages(train, tmp_path, capsys):
    train(train_file=write_records(tmp_path / "german.jsonl", GERMAN), status=1)
    assert "does not read as English" in last_error(capsys)
    train(mix=write_records(tmp_path / "pt.jsonl", [LIVES | {"language": "pt"}]), status=1)
    assert "is in en and pt: say with --language" in last_error(capsys)


def test_a_named_corpus_keeps_its_language_and_only_english_is_rewritten(tmp_path):
    file = write_records(tmp_path / "pt.jsonl", [LIVES])
    corpus = corpus_of("starter", "--mix", file, "--language", "pt")
    assert {record["language"] for record in corpus.train + corpus.dev} == {"en"}
    assert corpus.mixed[0].records[0]["language"] == "pt"
    assert all("language" not in record for record in corpus_of("starter").train)
    with pytest.raises(InputError, match="rewrites follow English grammar"):
        corpus_of("--train_file", file, "--language", "pt", "--rewrites", "1")


def test_labelled_text_without_words_is_split_in_the_runs_language(tmp_path):
    (table := tmp_path / "a.csv").write_text("sentence,predicate,ARG0\nSie ist im Haus,ist,Sie\n")
    spans = [{"role": "ARG0", "start": 0, "end": 3}, {"role": "V", "start": 4, "end": 7}]
    offsets = {"text": "Sie ist im Haus", "frames": [{"spans": spans}]}
    for file in table, write_records(tmp_path / "a.jsonl", [offsets]):
        (record,) = corpus_of("--train_file", file, "--language", "de").train
        assert record["words"] == ["Sie", "ist", "im", "Haus"]


def test_raw_portuguese_is_labelled_and_not_negated_in_every_interface(
    portuguese, tmp_path, capsys
):
    (file := tmp_path / "text.txt").write_text(TEXT)
    export = tmp_path / "export"
    assert main(["export", str(portuguese), str(export)]) == 0
    answers = pipeline("token-classification", str(portuguese), trust_remote_code=True)(TEXT)
    for model in portuguese, export:
        capsys.readouterr()
        assert main(["predict", str(model), str(file)]) == 0
        answers.append(json.loads(capsys.readouterr().out))
    for record in answers:
        assert (record["words"], record["language"]) == (LIVES["words"], "pt")
        (lives,) = record["frames"]
        assert (lives["sense"], lives["lemma"]) == ("live.01", "morar")
        assert not {"negated", "status", "source"} & lives.keys()
        assert [span["text"] for span in lives["spans"]] == ["Ele", "mora", "no Porto"]
        assert (lives["spans"][2]["char_start"], lives["spans"][2]["char_end"]) == (9, 17)


def test_each_language_has_only_the_senses_and_the_rules_of_its_own_words(portuguese):
    srl, sentence = sgsrl.load(portuguese), starter("train", 1)[0]
    gold = sentence["frames"][0]
    english = {"words": sentence["words"], "frames": [{"predicate": gold["predicate"]}]}
    lives = {"words": LIVES["words"], "frames": [{"predicate": 1}]}

    def labelled(record, **options):
        found = srl(record, **options)[0]["frames"][0]
        return found["sense"], "negated" in found

    assert labelled(english) == labelled(lives, language="fi") == (None, False)
    assert labelled(english | {"language": "en-GB"}) == (gold["sense"], True)
    assert labelled(english, language="en") == (gold["sense"], True)
    assert labelled(lives | {"language": "pt"}, language="en") == ("live.01", False)
    assert sgsrl.load(portuguese, language="en")("no way")[0]["words"] == ["no", "way"]


def test_nothing_in_another_language_is_shown_or_counted_as_a_fact(portuguese, tmp_path, capsys):
    records = sgsrl.load(portuguese)(TEXT)
    (row,) = sgsrl.to_rows(records)
    assert (row["ARG1"], row["status"], row["negated"]) == ("no Porto", None, None)
    assert "fact" not in (page := render_fragment(records)) and "<bdi>no <b>Porto" in page
    (file := tmp_path / "text.txt").write_text(TEXT)
    for name in "statements", "triples", "quotes", "ranking":
        assert main(["predict", str(portuguese), str(file), "--format", name]) == 1
        assert "need English rules" in last_error(capsys)


def test_a_tables_column_of_language_names_is_kept(portuguese, tmp_path):
    (table := tmp_path / "in.csv").write_text(f"text,language\n{TEXT},Portuguese\n")
    output = tmp_path / "out.csv"
    assert main(["predict", str(portuguese), str(table), "--output", str(output)]) == 0
    assert f"Portuguese,{TEXT},mora,morar" in output.read_text()


def test_a_tables_column_called_language_switches_no_rule_off(tmp_path):
    (table := tmp_path / "in.csv").write_text("text,language\nMia did not pay the rent.,uk\n")
    output = tmp_path / "out.csv"
    assert main(["predict", str(table), "--format", "statements", "--output", str(output)]) == 0
    (row,) = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert (row["language"], row["status"]) == ("uk", "untrue")


@pytest.mark.parametrize("name", ["draft.xlsx", "draft.json"])
def test_a_draft_for_review_shows_every_word(portuguese, tmp_path, name):
    (file := tmp_path / "text.txt").write_text(TEXT)
    assert main(["review", str(portuguese), str(file), "--output", str(tmp_path / name)]) == 0
    if name.endswith(".xlsx"):
        cells = str(list(load_workbook(tmp_path / name).worksheets[0].values))
    else:
        cells = (tmp_path / name).read_text()
    assert "Ele mora em o Porto ." in cells


def test_spacy_gets_the_span_of_a_multiword_token(portuguese):
    nlp = spacy.blank("pt")
    nlp.add_pipe("sgsrl", config={"model": str(portuguese)})
    (lives,) = nlp(TEXT)._.frames
    assert [span.text for span in lives["spans"]] == ["Ele", "mora", "no Porto"]


def test_the_card_and_the_demo_say_what_the_model_reads(portuguese):
    card = ModelCard.load(portuguese / "README.md")
    assert card.data.language == ["pt", "en"] and "widget" not in card.data
    assert "labelling for Portuguese" in card.text and "--language PT-br" in card.text
    assert "baker" not in card.text + (page := demo_page("pt")) and 'lang="pt"' in page


def test_the_words_of_raw_portuguese_are_those_of_its_treebank(shared):
    train, dev = (
        list(read_records(f"up-portuguese:{split}", data_dir=shared / "languages"))
        for split in ("test", "dev")  # The test part is enough to learn from, and is quick to read.
    )
    language = Language("pt", learn_token_tables(train, {})["pt"])
    benchmark = runpy.run_path(ROOT / "benchmarks" / "multiword_tokens.py")
    assert benchmark["word_f1"](dev, language) > 0.985
