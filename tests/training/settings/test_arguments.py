import dataclasses

import pytest
import torch
from transformers import TrainingArguments

from sgsrl.core.errors import InputError
from sgsrl.training.settings.flags import ADVICE, TRAINER_FLAGS
from sgsrl.training.settings.recipes import RECIPES, parse_arguments


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_recipe_parses_by_path_and_by_name(recipe):
    is_taught = recipe.stem in ("english", "english-entities", "english-fast")
    text = ["--unlabeled_file", "raw.txt"] if is_taught else []
    by_path, by_name = (parse_arguments([name, *text]) for name in (str(recipe), recipe.stem))
    assert by_path.given == by_name.given
    assert by_path.training.do_train and by_path.training.output_dir == f"outputs/{recipe.stem}"


def test_flags_override_the_recipe():
    argv = "ewt-thesis --learning_rate 0.5 --per_device_train_batch_size 4 --train_file a.jsonl"
    model, data, training, *_ = parse_arguments(argv.split())
    assert (model.guidance, model.mark_predicate) == ("predicate", False)
    assert (training.learning_rate, training.weight_decay) == (0.5, 1e-4)
    assert training.predicates_per_batch is None
    assert data.dataset_name is None and not training.do_eval


def test_a_recipe_as_people_type_it(tmp_path):
    path = tmp_path / "mine.yml"
    text = "\ufeffdataset_name: ewt\r\nlearning_rate: 2e-5\r\nsave_strategy: no\r\nguidance: none"
    path.write_bytes(text.encode())
    model, _, training, *_ = parse_arguments([str(path)])
    assert (training.learning_rate, training.save_strategy) == (2e-5, "no")
    assert model.guidance == "none"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rat: 1", "did you mean learning_rate"),
        ("guidance: parents", "invalid choice"),
        ("num_train_epochs: three", "invalid float"),
        ("a: [", "line 1"),
        ("- a", "name: value"),
        ("", "name: value"),
        ("num_train_epochs: 0", "num_train_epochs must be above 0"),
        ("heads_weight: -1", "heads_weight must be 0 or more"),
        ("learning_rate: -1e-4", "must be 0 or more"),
        ("learning_rate: nan", "must be 0 or more"),
        ("predicates_per_batch: 0", "must be above 0"),
        ("dropout: 2", "below 1"),
        ("seed: 1\n\nseed: 2", "line 3: seed is set twice"),
        ("output_dir:", "output_dir is empty"),
        ("output_dir: null", "output_dir is empty"),
        ("train_file: ' '", "train_file is empty"),
        ("learning_rate:  # later", "learning_rate is empty"),
        ("learning_rate: {a: 1}", "invalid float"),
        ("learning_rate: [1, 2]", "learning_rate takes one value"),
        ("auto_find_batch_size: true", "does not support"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"(?s)bad\.yaml.*{cause}"):
        parse_arguments([str(path)])


def test_a_recipe_may_hold_text_that_looks_like_a_number_a_null_and_a_mapping(tmp_path):
    text = "output_dir: 010\nsave_total_limit: null\nlr_scheduler_kwargs: {num_cycles: 2}"
    (path := tmp_path / "mine.yaml").write_text(text)
    training = parse_arguments([str(path)]).training
    assert (training.output_dir, training.save_total_limit) == ("010", None)
    assert training.lr_scheduler_kwargs == {"num_cycles": 2}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--per_device_eval_batch_size 4", "does not support the Trainer's per_device_eval"),
        ("--bf16_full_eval", "does not support"),
        ("--dataloader_drop_last", "does not support"),
        ("--no_remove_unused_columns", "does not support"),
        ("--learning_rat 1", "did you mean learning_rate"),
        ("--output_dir=", "output_dir is empty"),
        ("--optim galore_adamw", "optim must be one of"),
        ("--fp16 --use_cpu", "fp16 needs a GPU"),
        ("--dataloader_persistent_workers", "needs dataloader_num_workers"),
        ("--predicates_per_batch 8 --per_device_train_batch_size 8", "not both"),
        ("ewt-thesis --warmup_steps 100", "constant_with_warmup"),
        ("--unlabeled_from_rest 2", "train_fraction below 1"),
        ("--gold_weight 0", "gold_weight needs a teacher"),
        ("--train_file a.jsonl --eval_steps 5", "needs dev data"),
        ("ewt-small --dataset_revision main", "needs a data set of the Hub's"),
    ],
)
def test_a_flag_that_would_not_be_obeyed_is_refused(words, cause):
    with pytest.raises(InputError, match=cause):
        parse_arguments(words.split())


def test_switching_evaluation_off_needs_no_dev_data():
    training = parse_arguments(["--train_file", "a.jsonl", "--eval_strategy", "no"]).training
    assert training.eval_strategy == "no"


def test_the_listed_flags_are_the_librarys():
    assert TRAINER_FLAGS | ADVICE.keys() <= {
        field.name for field in dataclasses.fields(TrainingArguments)
    }


def test_a_figure_that_counts_errors_is_best_when_lowest():
    assert not parse_arguments(["--metric_for_best_model", "span_ece"]).training.greater_is_better
    assert parse_arguments([]).training.greater_is_better


def test_apples_gpu_is_used_only_on_request(monkeypatch):
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("mps"))
    monkeypatch.setattr(TrainingArguments, "__post_init__", lambda _: None)
    assert parse_arguments([]).training.use_cpu
    assert not parse_arguments(["--use_cpu", "false"]).training.use_cpu
