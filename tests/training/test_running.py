"""Whole runs of `run_srl.py`, in this process."""

import json

import pytest
import torch
import yaml

import sgsrl
from runs import assert_same_weights, flags, results, starter, weights, write_records
from sgsrl.core.options import Decoding
from sgsrl.data.sources import read_records
from sgsrl.evaluation.scorer import score_records
from sgsrl.inference.torch_models import load_model
from sgsrl.run_srl import main
from sgsrl.training.settings.recipes import RECIPES, parse_arguments
from sgsrl.training.starting_model import prepare_model
from support import frame, save_tiny_encoder

PUBLISHED = Decoding(unique_core_roles=False).to_saved()
EVALUATE = {"do_eval": True, "train_file": None}


def test_a_run_reports_official_figures_with_its_own_heads(trained):
    figures = results(trained)
    assert 0.1 < figures["eval_f1"] <= 1
    assert {"eval_precision", "eval_recall", "eval_token_accuracy", "eval_uas"} <= figures.keys()
    assert "eval_seqeval_strict_f1" in figures
    assert (figures["heads"], figures["predicates"]) == ("predicted", "given")


def test_a_saved_model_scores_what_training_reported(train, trained, capsys):
    folder = train(model_name_or_path=trained, **EVALUATE)
    reported = {key: value for key, value in results(trained).items() if key.startswith("eval_")}
    assert {key: results(folder)[key] for key in reported} == reported
    assert f"Official F1 on dev: {100 * reported['eval_f1']:.2f}" in capsys.readouterr().out
    assert not (folder / "model.safetensors").exists()


def test_evaluation_leaves_a_models_own_figures_alone(train, trained):
    before = results(trained)
    train(model_name_or_path=trained, output_dir=trained, heads="given", **EVALUATE)
    assert results(trained) == before
    assert results(trained / "evaluation")["heads"] == "given"
    assert "eval_uas" not in results(trained / "evaluation")


def test_several_test_files_are_scored_apart_with_found_predicates(train, trained, tmp_path):
    files = [
        write_records(tmp_path / "test.wsj.jsonl", starter("dev", 3)),
        write_records(tmp_path / "test.brown.jsonl", starter("dev", 5)),
    ]
    folder = train(model_name_or_path=trained, test_file=files, predicates="predicted", **EVALUATE)
    figures = results(folder)
    assert (figures["test_wsj_sentences"], figures["test_brown_sentences"]) == (3, 5)
    assert figures["eval_predicate_f1"] > 0


def test_a_role_that_training_never_had_is_missed(train, trained, tmp_path):
    records = starter("train", 15)
    records[0]["frames"][0]["spans"] = [{"role": "NEVER_SEEN", "start": 0, "end": 1}]
    dev = write_records(tmp_path / "dev.jsonl", records)
    folder = train(model_name_or_path=trained, validation_file=dev, **EVALUATE)
    labelled = list(read_records(folder / "eval_predictions.jsonl"))
    score = score_records(records, labelled)
    assert score.overall.recall == results(folder)["eval_recall"] > 0.1
    assert (score.roles["NEVER_SEEN"].missed, score.roles["NEVER_SEEN"].correct) == (1, 0)


@pytest.mark.parametrize(
    "recipe", sorted(path.stem for path in RECIPES.glob("*.yaml") if "entities" not in path.stem)
)
def test_every_recipe_trains_for_a_step(recipe, settings, trained, tmp_path):
    changes = {name: settings[name] for name in settings if name.endswith(("_file", "_path"))}
    if "teacher" in (given := yaml.safe_load((RECIPES / f"{recipe}.yaml").read_bytes())):
        text = write_records(tmp_path / "raw.jsonl", starter("dev", 5))
        changes |= {"teacher": trained, "unlabeled_file": text}
    if "mix" in given:
        changes["mix"] = settings["validation_file"]
    if "shared_layers" in given:
        changes["shared_layers"] = min(2, given["shared_layers"])
    if "keep_layers" in given:
        del changes["model_name_or_path"]  # It thins `english`.
    if "lora_from_layer" in given:
        changes["lora_from_layer"] = min(1, given["lora_from_layer"])
    if "syntactic_weight" in given:
        changes |= {"model_name_or_path": trained, "unlabeled_file": settings["validation_file"]}
    assert (
        main([recipe, *flags(**changes, max_steps=1, save_strategy="no", output_dir=tmp_path)]) == 0
    )
    assert results(tmp_path)["train_loss"] > 0
    said = sgsrl.load(tmp_path).settings
    assert said.parses == said.finds_predicates == (not recipe.startswith("conll"))
    is_published = recipe.startswith("conll") or recipe == "ewt-thesis"
    assert (said.trees, said.decoding) == ("thesis", PUBLISHED) or not is_published


def test_a_finished_model_is_replaced_only_when_asked(train, capsys):
    before = weights(train())
    after = weights(train(seed=1, status=1))
    assert "--overwrite_output_dir" in capsys.readouterr().err
    torch.testing.assert_close(after, before)
    replaced = weights(train(seed=1, overwrite_output_dir=True))
    assert not torch.equal(replaced["classifier.weight"], before["classifier.weight"])


def test_the_starter_runs_twice_and_says_what_it_is(tiny_encoder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    argv = flags(model_name_or_path=tiny_encoder, max_steps=3)
    saved = []
    for _ in range(2):
        assert main(argv) == 0
        output = capsys.readouterr().out
        assert "The baker sold her old van yesterday." in output
        assert "demonstration" in output and "ewt-small" in output
        saved.append((tmp_path / "outputs/starter/model.safetensors").stat().st_mtime_ns)
    assert saved[0] == saved[1]


def test_a_file_saved_on_windows_trains_the_same_model(train, settings, tmp_path):
    path = tmp_path / "windows.jsonl"
    clean = settings["train_file"].read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n") + b"\r\n\r\n")
    assert_same_weights(train("clean"), train("windows", train_file=path))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"words": ["a", "b"], "frames": [frame(0, ARG0=(1, 3))]}, "past the last"),
        ({"words": ["a", "b"], "heads": [2, 1]}, "cycle"),
        ({"words": ["a", "b"], "heads": [0]}, "1 entries for 2 words"),
    ],
)
def test_a_bad_record_is_refused_before_training(train, tmp_path, capsys, line, cause):
    path = write_records(tmp_path / "bad.jsonl", [*starter("train", 2), line])
    assert not train(validation_file=path, status=1).exists()
    message = capsys.readouterr().err.splitlines()[-1]
    assert "bad.jsonl, line 3" in message and cause in message


def test_data_without_words_or_labels_is_refused_with_the_cause(train, tmp_path, capsys):
    (tmp_path / "empty").mkdir()
    (tmp_path / "a.gold_skel").write_text("a 0 0 [WORD] VB (TOP*) go go.01 (V*)\n")
    (tmp_path / "a.props").write_text("go (V*)\n")
    (tmp_path / "latin.jsonl").write_bytes('{"words": ["Zoë"]}'.encode("latin-1"))
    write_records(tmp_path / "bare.jsonl", [{"words": ["Go"], "frames": [{"predicate": 0}]}])
    causes = {"empty": "folder", "a.gold_skel": "words", "a.props": "no words"}
    causes |= {"latin.jsonl": "UTF-8", "bare.jsonl": "no frame with spans"}
    for name, cause in causes.items():
        train(train_file=tmp_path / name, status=1)
        assert cause in capsys.readouterr().err.splitlines()[-1]


def test_a_flag_that_a_saved_model_cannot_obey_is_refused(train, trained, capsys):
    for changes in ({"shared_layers": 1}, {"guidance_heads": "tree"} | EVALUATE):
        train(model_name_or_path=trained, status=1, **changes)
        assert f"leave out --{next(iter(changes))}" in capsys.readouterr().err


def test_a_bare_encoder_cannot_be_evaluated(train, capsys):
    train(status=1, **EVALUATE)
    assert "bare bert encoder" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["distilbert", "roberta", "modernbert"])
def test_other_encoders_train_as_published_on_a_sentence_too_long_for_them(train, tmp_path, kind):
    encoder = save_tiny_encoder(tmp_path / kind, kind, positions=32)
    long = {
        "words": ["a"] * 70 + ["Ana", "signed"],
        "heads": [72] * 71 + [0],
        "frames": [frame(71, Topic=(0, 70), Signer=(70, 71))],
    }
    path = write_records(tmp_path / "long.jsonl", [long])
    published = {"guidance": "predicate", "guidance_softmax": "all", "guidance_heads": "tree"}
    folder = train(
        model_name_or_path=encoder,
        train_file=path,
        validation_file=path,
        shared_layers=0,
        num_train_epochs=30,
        save_strategy="no",
        eval_strategy="no",
        **published,
    )
    (labelled,) = json.loads((folder / "eval_predictions.jsonl").read_text())["frames"]
    assert 0 < labelled["window"][0] < 70
    # The span that the window cuts cannot be right; the one inside it is.
    assert results(folder)["eval_recall"] == 0.5


def test_a_corpus_without_heads_or_senses_trains(train, tmp_path, capsys):
    record = {"words": ["Mia", "left"], "frames": [frame(1, Agent=(0, 1))]}
    files = dict.fromkeys(["train_file", "validation_file"], tmp_path / "plain.jsonl")
    write_records(files["train_file"], [record])
    (labelled,) = sgsrl.load(train(**files)).label([record])
    assert "heads" not in labelled and "sense" not in labelled["frames"][0]
    train("guided", guidance="predicate", status=1, **files)
    assert "needs heads" in capsys.readouterr().err


def test_a_model_that_saw_no_whole_sentence_does_not_guess_predicates(train, tmp_path):
    partial = [record | {"partial": True} for record in starter("train", 8)]
    labeller = sgsrl.load(train(train_file=write_records(tmp_path / "p.jsonl", partial)))
    assert len(labeller.label(partial[:1])[0]["frames"]) == len(partial[0]["frames"])
    with pytest.raises(ValueError, match="not trained to find predicates"):
        labeller.label([{"words": ["Go"]}])


def test_new_roles_and_senses_leave_what_a_model_knew_in_place(train, trained, tmp_path):
    record = {"words": ["Mia", "zorbed"], "frames": [frame(1, "zorb.07", AAA=(0, 1))]}
    old, old_processor = load_model(trained)
    new, new_processor = prepare_model(parse_arguments(flags(model_name_or_path=trained)), [record])
    assert new.config.roles == [*old.config.roles, "AAA"]
    places = [new.config.label2id[tag] for tag in old.config.id2label.values()]
    batch = old_processor(starter("dev", 3))
    before, after = old(**batch), new.eval()(**new_processor(starter("dev", 3)))
    torch.testing.assert_close(after.emissions[..., places], before.emissions)
    assert torch.equal(new.sense_scorer.seen.weight[:-1], old.sense_scorer.seen.weight)
    assert torch.equal(new.crf.transitions[places][:, places], old.crf.transitions)

    path = write_records(tmp_path / "new.jsonl", [record])
    folder = train(
        model_name_or_path=trained, train_file=path, validation_file=path, num_train_epochs=12
    )
    assert results(folder)["eval_f1"] == results(folder)["eval_sense_accuracy"] == 1


def test_a_sense_is_bare_until_training_sees_it_with_an_argument(train, tmp_path):
    def sentences(sense, count, *spans):
        listed = [*spans, {"role": "V", "start": 1, "end": 2}]
        frame = {"predicate": 1, "sense": sense, "spans": listed}
        return [{"words": ["It", sense.partition(".")[0]], "frames": [frame]}] * count

    def bare(name, records, **start):
        file = write_records(tmp_path / f"{name}.jsonl", records)
        folder = train(name, train_file=file, validation_file=None, max_steps=1, **start)
        return json.loads((folder / "config.json").read_text())["bare_senses"]

    subject = {"role": "ARG0", "start": 0, "end": 1}
    often = sentences("be.03", 100) + sentences("do.01", 100) + sentences("go.04", 100)
    others = sentences("rain.01", 99) + sentences("go.04", 1, subject)
    assert bare("first", often + others) == ["be.03", "do.01"]
    start = {"model_name_or_path": tmp_path / "first"}
    assert bare("second", sentences("do.01", 1, subject), **start) == ["be.03"]


def test_a_continued_model_ends_between_its_start_and_its_last_step(train, trained):
    further = {"model_name_or_path": trained, "max_steps": 2, "load_best_model_at_end": False}
    start, last = weights(trained), weights(train("last", **further))
    wanted = {name: 0.25 * start[name] + 0.75 * last[name] for name in last}
    assert not torch.equal(start["classifier.weight"], last["classifier.weight"])
    torch.testing.assert_close(weights(train("mean", **further, start_share=0.25)), wanted)
    assert_same_weights(train("new", max_steps=2, start_share=0.25), train("plain", max_steps=2))
