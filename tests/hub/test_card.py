import json
import shlex

import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

import sgsrl
from runs import results
from sgsrl.hub.card import EXAMPLES, address_card, explain_roles, write_card
from sgsrl.hub.provenance import STARTER, Provenance
from sgsrl.pages.terminal import format_text
from sgsrl.training.output.lineage import trace, training_command
from sgsrl.training.settings.recipes import parse_arguments
from support import tiny_model


def block(card, language):
    return card.split(f"```{language}\n")[1].split("\n```")[0]


def test_the_card_gives_the_runs_figures_and_the_saved_models_own_output(train, saved_model):
    # Random weights find more predicates and roles than a second of training does.
    folder = train(model_name_or_path=saved_model, max_steps=1, bf16=True)
    card, figures = ModelCard.load(folder / "README.md"), results(folder)
    assert (card.data.pipeline_tag, card.data.language) == ("token-classification", "en")
    assert (card.data.license, card.data.base_model) == ("unknown", None)
    f1 = card.data.eval_results[0]
    assert f1.metric_value == pytest.approx(figures["eval_f1"], abs=1e-4)
    assert "predicates given, heads predicted" in f1.metric_name
    assert f"dev | 4 | {100 * figures['eval_f1']:.2f} |" in card.text
    assert "Predicates were given, and heads were predicted." in " ".join(card.text.split())

    records = [record for (record,) in sgsrl.load(folder)(list(EXAMPLES))]
    assert block(card.text, "text") == "".join(map(format_text, records)).rstrip()
    first = next(frame for record in records for frame in record["frames"])
    assert json.loads(block(card.text, "json")) == first and "negated" in first
    assert [example["text"] for example in card.data["widget"]] == list(EXAMPLES)


@pytest.mark.parametrize("lack", ["finds_predicates", "parses"])
def test_the_lines_of_use_give_what_the_model_cannot_supply(tmp_path, lack):
    model, processor = tiny_model(**{lack: False})
    model.save_pretrained(tmp_path, processor=processor)
    card = address_card(write_card(model, processor, Provenance(), {}), tmp_path.as_posix(), None)
    names = {}
    exec(block(card, "python"), names)
    assert [frame["predicate"] for frame in names["records"][0]["frames"]] == [2]


@pytest.mark.parametrize(
    "role", ["<script>alert(1)</script>", "{{ x }}", "a|b", "[c](http://d)", "e\n```\n---\n# f"]
)
def test_a_role_name_stays_text(role):
    model, processor = tiny_model(roles=[role], finds_predicates=False)
    model.classifier.bias.data[1] = 100  # Every word begins a span of the role.
    card, shown = ModelCard(write_card(model, processor, Provenance(), {})), " ".join(role.split())
    tokens = MarkdownIt("commonmark").enable("table").parse(card.text)
    _, _, example, frame = (token.content for token in tokens if token.type == "fence")
    assert f"[{shown}: baker]" in example
    assert json.loads(frame)["spans"][0]["role"] == role
    cells = [token.children for token in tokens if token.type == "inline"]
    plain = [
        "".join(t.content for t in cell) for cell in cells if {t.type for t in cell} == {"text"}
    ]
    assert shown in plain


@pytest.mark.parametrize(
    ("options", "licence"),
    [
        ("starter", "apache-2.0"),
        ("--dataset_name ewt", "cc-by-sa-4.0"),
        ("--train_file ewt:train", "cc-by-sa-4.0"),
        ("starter --unlabeled_file ewt:train", "cc-by-sa-4.0"),
        ("--dataset_name ewt --unlabeled_file notes.txt", "unknown"),
        ("--dataset_name ewt --train_file train.gold_conll", "unknown"),
        ("--dataset_name tester/ontonotes", "unknown"),
    ],
)
def test_a_licence_is_given_only_if_all_the_datas_is_known(tiny_encoder, options, licence):
    run = trace(parse_arguments([*options.split(), "--model_name_or_path", str(tiny_encoder)]))
    model, processor = tiny_model()
    processor.examples.lexicon.has_rolesets = False
    card = ModelCard(write_card(model, processor, run, {}, step=1))
    assert card.data.license == licence
    assert ("model-labelled" in card.text) == options.startswith("starter")
    assert ("PropBank project" in card.text) == ("ewt" in options and "gold" not in options)


@pytest.mark.parametrize(
    ("earlier", "licence"),
    [("apache-2.0", "apache-2.0"), ("cc-by-sa-4.0", "cc-by-sa-4.0"), ("other", "unknown")],
)
def test_further_training_keeps_the_earlier_models_terms(tmp_path, earlier, licence):
    tiny_model()[0].save_pretrained(tmp_path)
    metadata = f"license: {earlier}\nbase_model: tester/encoder\ndatasets: [tester/first]"
    (tmp_path / "README.md").write_text(f"---\n{metadata}\n---\n")
    run = trace(parse_arguments(["starter", "--model_name_or_path", str(tmp_path)]))
    assert (run.licence, run.base_model) == (licence, "tester/encoder")
    assert "tester/first" in run.datasets


def test_only_hub_ids_are_datasets_and_the_other_corpora_are_still_inherited(ready_model, tmp_path):
    model, processor = tiny_model()
    model.save_pretrained(tmp_path)
    for start in ready_model, tmp_path:
        run = trace(parse_arguments(["starter", "--model_name_or_path", str(start)]))
        card = ModelCard(write_card(model, processor, run, {}, step=1))
        assert "universal-dependencies/universal_dependencies" in card.data.datasets
        assert "cannot be fairly scored on CoNLL-2005" in card.text
        card.save(tmp_path / "README.md")
    for path in tmp_path / "README.md", *ready_model.parent.glob("*/README.md"):
        assert all(name.count("/") == 1 for name in ModelCard.load(path).data.datasets)


def test_propbanks_rolesets_bring_their_credit_and_licence():
    run = Provenance(train=STARTER, licence=STARTER.licence)
    card = ModelCard(write_card(*tiny_model(), run, {}, step=1))
    assert card.data.license == "cc-by-sa-4.0" and "propbank-frames" in card.text


def test_the_command_repeats_the_recipe_with_placeholders_for_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = shlex.split("--data_dir corpora/ewt --test_file a.jsonl ewt:test --parse_penalty inf")
    arguments = parse_arguments(["ewt-thesis", *given, "--hub_token", "hf_not_a_real_token"])
    words = shlex.split(training_command(arguments).replace("\\\n", ""))
    assert words[:4] == ["accelerate", "launch", "-m", "sgsrl.run_srl"]
    assert parse_arguments(words[4:]).given == arguments.given | {
        "data_dir": "DATA_DIR",
        "test_file": ["TEST_FILE", "ewt:test"],
        "output_dir": "OUTPUT_DIR",
    }
    (tmp_path / arguments.model.model_name_or_path).mkdir(parents=True)
    assert "--model_name_or_path MODEL_NAME_OR_PATH" in training_command(arguments)


def test_a_card_links_to_one_space_however_often_it_is_addressed():
    card = write_card(*tiny_model(), Provenance(), {})
    twice = address_card(address_card(card, "a/b", "a/first"), "c/d", "c/second")
    assert twice == address_card(card, "c/d", "c/second")
    assert twice.count("/spaces/c/second") == twice.count('model="c/d"') == 1
    assert 'sgsrl.load("c/d")' in twice


def test_both_spellings_of_a_role_have_one_meaning():
    meanings = explain_roles(["A0", "ARG0", "AM-TMP", "ARGM-TMP", "Agent", "C-A1", "C-V"])
    assert meanings["A0"] == meanings["ARG0"] != meanings["Agent"]
    assert meanings["AM-TMP"] == meanings["ARGM-TMP"] != meanings["Agent"]
    assert list(meanings)[-2:] == ["Agent", "C-X"]


def test_a_model_of_head_words_names_its_metric_and_its_silver_corpora(tiny_encoder):
    options = ["--dataset_name", "up-chinese", "--test_file", "finnish-propbank:test"]
    run = trace(parse_arguments([*options, "--model_name_or_path", str(tiny_encoder)]))
    model, processor = tiny_model(language="zh", languages=["zh"], argument_kind="heads")
    figures = dict.fromkeys(("f1", "precision", "recall", "f1_with_senses"), 0.5) | {"sentences": 9}
    scores = {f"{part}_{name}": figures[name] for part in ("eval", "test") for name in figures}
    method = {"predicates": "given", "heads": "predicted"}
    card = ModelCard(write_card(model, processor, run, scores | method))
    assert card.data.language == "zh"
    assert card.data.eval_results[0].metric_name.startswith("CoNLL-2009 head-word argument F1")
    assert "Chinese corpus (silver), dev" in card.text and "Finnish PropBank, test" in card.text
    assert "Haverinen" in card.text and "arguments are head words" in card.text
    assert "srl-eval.pl" not in card.text and "English" not in card.text.split("## Limits")[0]
    assert '"words"' in block(card.text, "python")


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_the_install_line_has_peft_only_for_a_model_with_adapters(lora_rank):
    model, processor = tiny_model(lora_rank=lora_rank)
    card = write_card(model, processor, Provenance(), {})
    assert ("sentencex peft`" in card) == bool(lora_rank)
