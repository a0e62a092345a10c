"""The arguments of a run, read from a YAML recipe and from flags that override it."""

import argparse
import dataclasses
import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from ..decoding_sgsrl import Decoding
from ..records_sgsrl import AGREEMENT_TESTS, GUIDANCES, InputError

RECIPES = Path(__file__).parents[1] / "recipes"
_SOURCES = ["given", "predicted"]


def _option(default: Any, help_text: str, choices: Sequence[str] | None = None) -> Any:
    extra = {"choices": list(choices)} if choices else {}
    return field(default=default, metadata={"help": help_text, **extra})


@dataclass
class ModelArguments:
    """What to start from. A setting left out is the saved model's, or `SgsrlConfig`'s default."""

    model_name_or_path: str = _option(
        "sentence-transformers/all-MiniLM-L6-v2", "An encoder, or a saved sgsrl model."
    )
    shared_layers: int | None = _option(None, "Lower layers that run once a sentence.")
    guidance: str | None = _option(None, "Which words a word attends to.", GUIDANCES)
    guidance_softmax: str | None = _option(
        None, "Softmax over all words, as published, or the allowed ones.", ["all", "allowed"]
    )
    guidance_heads: str | None = _option(
        None, "Follow the model's best tree, or its head probabilities.", ["tree", "distribution"]
    )
    mark_predicate: bool | None = _option(
        None, "With shared_layers 0, add a learnt vector to the predicate's input embedding."
    )
    bio_transitions: str | None = _option(
        None, "How training treats ill-formed tag pairs.", ["learnt", "penalised", "forbidden"]
    )
    bio_penalty: float | None = _option(None, "The initial penalty η of penalised transitions.")
    dropout: float | None = _option(None, "Dropout in the layers on top of the encoder.")
    encoder_dropout: float | None = _option(None, "Replaces the encoder's own dropout rates.")
    max_subwords: int | None = _option(None, "Longest encoder input; by default at most 512.")
    cache_dir: str | None = _option(None, "Where to cache models and tokenized data.")


@dataclass
class DataArguments:
    """What to learn from and evaluate on. A file replaces the data set's part of that name."""

    dataset_name: str | None = _option(
        None, "starter, ewt, or a Hub data set shaped like conll2012_ontonotesv5."
    )
    dataset_config_name: str | None = _option(None, "The Hub data set's configuration.")
    data_dir: str | None = _option(None, "Holds a public corpus; missing files are downloaded.")
    trees: str = _option(
        "ud", "EWT's heads: UD's, or with copulas and prepositions as heads.", ["ud", "thesis"]
    )
    train_file: str | None = _option(None, "A corpus file or folder. Sets dataset_name aside.")
    validation_file: str | None = _option(None, "Evaluated each epoch.")
    test_file: list[str] | None = _option(None, "Each is evaluated at the end.")  # noqa: RUF009
    unlabeled_file: str | None = _option(None, "Records or plain text for the syntactic loss.")
    train_fraction: float = _option(1.0, "Train on this share of the documents' sentences.")
    unlabeled_from_rest: float = _option(
        0.0, "Take this many times as many unlabelled sentences from what train_fraction left."
    )
    unlabeled_syntax: str = _option(
        "given", "Use unlabelled records' own trees and predicates, or the model's.", _SOURCES
    )
    max_train_samples: int | None = _option(None, "Train on the first so many sentences.")
    max_eval_samples: int | None = _option(None, "Evaluate on the first so many sentences.")


@dataclass
class SgsrlTrainingArguments(TrainingArguments):
    """`TrainingArguments`, with defaults for this task, and what the SRL losses add."""

    output_dir: str | None = _option("outputs/model", "Where the model and its figures go.")
    overwrite_output_dir: bool = _option(False, "Replace a model or another run's checkpoints.")
    per_device_train_batch_size: int = _option(16, "Sentences in a batch, for each process.")
    predicates_per_batch: int | None = _option(
        None, "Predicates in a batch, on average, for each process, in place of sentences."
    )
    train_sampling_strategy: str = _option(
        "group_by_length", "The order of sentences.", ["group_by_length", "random", "sequential"]
    )
    learning_rate: float = _option(1e-4, "The encoder's peak learning rate.")
    head_learning_rate: float | None = _option(2e-3, "That of the layers added to the encoder.")
    layer_decay: float = _option(1.0, "Each lower encoder layer learns this much slower.")
    warmup_steps: float = _option(0.06, "Steps of warm-up, or their share if below 1.")
    freeze_word_embeddings: bool = _option(False, "Leave the subword embeddings as they are.")
    bf16_if_native: bool = _option(False, "Train in bf16 where the hardware computes it natively.")
    logging_steps: float = _option(100, "Log every so many steps.")
    eval_strategy: str = _option("epoch", "When to evaluate.", ["no", "steps", "epoch"])
    save_strategy: str = _option("epoch", "When to save.", ["no", "steps", "epoch", "best"])
    save_total_limit: int | None = _option(2, "Checkpoints to keep, the best one included.")
    metric_for_best_model: str | None = _option("f1", "The figure that picks the best model.")
    keep_best_model: bool = _option(True, "End with the best evaluated model, not the last.")

    hub_private_repo: bool | None = _option(True, "Pass false to push to a public repository.")
    hub_space_id: str | None = _option(None, "A Space, as user/name, for the card to link to.")

    gold_head_share: float = _option(
        0.0, "Share of training sentences guided by the corpus's heads, not the model's own."
    )
    tags_weight: float = _option(1.0, "Weight α1 of the CRF's negative log-likelihood.")
    heads_weight: float = _option(8.0, "Weight of the parser's loss.")
    predicates_weight: float = _option(8.0, "Weight of the predicate finder's loss.")
    senses_weight: float = _option(0.5, "Weight of the sense classifier's loss.")
    semantic_weight: float = _option(0.0, "Weight λ of the semantic loss for unique core roles.")
    syntactic_weight: float = _option(0.0, "Weight α2 of the syntactic-inconsistency loss.")
    unlabeled_path: str = _option(
        "best",
        "The path that this loss takes in an unlabelled frame: the best one at each step, as "
        "published, or the starting model's best one that agrees with the parse.",
        ["best", "agreeing"],
    )
    unlabeled_ratio: float = _option(1.0, "Unlabelled sentences for each labelled one in a batch.")

    heads: str | None = _option(None, "Heads in evaluation; by default the model's own.", _SOURCES)
    predicates: str = _option("given", "Predicates in evaluation.", _SOURCES)
    unique_core_roles: bool = _option(True, "Decode with no core role twice.")
    dependent_roles: bool = _option(False, "Decode R-X and C-X only with an X.")
    parse_penalty: float = _option(0.0, "Decoding's cost for a span against the parse, or inf.")
    parse_test: str = _option(
        "heads", "When a span agrees with the parse, in training and decoding.", AGREEMENT_TESTS
    )

    def __post_init__(self) -> None:
        if not torch.accelerator.is_available():
            self.use_cpu = True
        if self.bf16_if_native and not self.fp16:
            self.bf16 = self.bf16 or _has_native_bf16(self.use_cpu)
        if self.ddp_find_unused_parameters is None:
            self.ddp_find_unused_parameters = True  # A batch may have no predicate.
        if not 0 <= self.gold_head_share <= 1:
            raise InputError(f"gold_head_share must be from 0 to 1, got {self.gold_head_share}")
        if self.hub_space_id and not re.fullmatch(r"[\w.-]+/[\w.-]+", self.hub_space_id):
            raise InputError(f"hub_space_id must read user/name, got {self.hub_space_id!r}")
        super().__post_init__()  # type: ignore[no-untyped-call]

    @property
    def decoding(self) -> Decoding:
        return Decoding(
            unique_core_roles=self.unique_core_roles,
            dependent_roles=self.dependent_roles,
            parse_penalty=self.parse_penalty,
            parse_test=self.parse_test,
            raw_tags=True,
        )


class Arguments(NamedTuple):
    model: ModelArguments
    data: DataArguments
    training: SgsrlTrainingArguments
    given: dict[str, Any]  # What the recipe and the flags set, without the Hub token.


_GROUPS = (ModelArguments, DataArguments, SgsrlTrainingArguments)


class _Parser(HfArgumentParser):
    def error(self, message: str) -> Any:
        raise InputError(message)


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """Read `[RECIPE] [--flag value ...]`. With no recipe and no data, the recipe is the starter."""
    groups: Any = _GROUPS
    parser = _Parser(groups, usage="run_srl.py [RECIPE] [--flag value ...]", allow_abbrev=False)
    for action in parser._actions:
        action.default = argparse.SUPPRESS
    recipe, flag_list = (argv[0], argv[1:]) if argv and argv[0][:1] != "-" else (None, argv)
    flags = vars(parser.parse_args(flag_list))
    has_data = flags.keys() & {"dataset_name", "train_file", "validation_file", "test_file"}
    only_pushes = flags.get("push_to_hub") and flags.get("do_train") is False
    if not (recipe or has_data or only_pushes):
        recipe = "starter"
    given = _read_recipe(parser, recipe) if recipe else {}
    if "per_device_train_batch_size" in flags:
        given.pop("predicates_per_batch", None)
    given |= flags
    if given.get("train_file"):
        given.pop("dataset_name", None)

    settings = _with_implied(given)
    try:
        model, data, training = (
            group(
                **{
                    f.name: settings[f.name]
                    for f in dataclasses.fields(group)
                    if f.name in settings
                }
            )
            for group in groups
        )
    except ValueError as error:
        raise InputError(str(error)) from error
    given.pop("hub_token", None)
    return Arguments(model, data, training, given)


def _read_recipe(parser: _Parser, recipe: str) -> dict[str, Any]:
    """Read a YAML file, or a recipe of ours by name, and check its values as flags are checked."""
    path = Path(recipe)
    if not path.is_file() and path.parent in (Path(), Path("recipes")):
        path = RECIPES / f"{path.name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        names = ", ".join(sorted(known.stem for known in RECIPES.glob("*.yaml")))
        raise InputError(f"{recipe}: no such recipe file. The built-in recipes are {names}")
    try:
        with path.open("rb") as file:
            values = yaml.safe_load(file) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{recipe}: not valid YAML: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"{recipe}: a recipe holds lines of 'name: value'")

    actions = {action.dest: action for action in reversed(parser._actions)}
    settings = {}
    for name, value in values.items():
        if name not in actions:
            close = difflib.get_close_matches(str(name), actions, 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise InputError(f"{recipe}: {name} is not an argument{hint}")
        if value is None or isinstance(value, dict):
            settings[name] = value
            continue
        # YAML reads a bare `no` as false, and `1e-4` as a string.
        value = "no" if value is False and "no" in (actions[name].choices or []) else value
        words = [str(item) for item in value] if isinstance(value, list) else [str(value)]
        try:
            settings |= vars(parser.parse_args([f"--{name}", *words]))
        except InputError as error:
            raise InputError(f"{recipe}: {error}") from error
    return settings


def _with_implied(given: dict[str, Any]) -> dict[str, Any]:
    """Fill in the settings that follow from others."""
    settings = dict(given)
    settings.setdefault("do_train", not (given.get("do_eval") or given.get("do_predict")))
    settings.setdefault("do_predict", bool(given.get("test_file")))
    has_dev = bool(given.get("dataset_name") or given.get("validation_file"))
    evaluates = given.get(
        "do_eval", has_dev and (settings["do_train"] or not given.get("do_predict"))
    )
    settings["do_eval"] = evaluates
    if not (evaluates and has_dev and settings["do_train"]):
        settings["eval_strategy"] = "no"
    if settings.get("load_best_model_at_end") is not None:
        settings["keep_best_model"] = settings.pop("load_best_model_at_end")
    if "save_steps" in given:
        settings.setdefault("save_strategy", "steps")
    if "eval_steps" in given:
        settings.setdefault("eval_strategy", "steps")
    return settings


def _has_native_bf16(on_cpu: bool) -> bool:
    if on_cpu:
        return bool(torch.cpu._is_avx512_bf16_supported())
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
