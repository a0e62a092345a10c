"""Reads a run's arguments from a YAML recipe and from the flags that override it."""

import argparse
import dataclasses
import difflib
import os.path
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from transformers import HfArgumentParser
from transformers.hf_argparser import string_to_bool

from ...core.errors import InputError
from ...data.sources import has_dev_part
from ...inference.finding import resolve
from .arguments import Arguments, DataArguments, ModelArguments, SgsrlTrainingArguments
from .flags import ADVICE, TRAINER_FLAGS, check_together, check_value, has_dev

RECIPES = Path(__file__).parents[2] / "recipes"

_GROUPS: Any = (ModelArguments, DataArguments, SgsrlTrainingArguments)
_FIELDS = {field.name: field for group in _GROUPS for field in dataclasses.fields(group)}
_SUPPORTED = TRAINER_FLAGS.union(*(group.__annotations__ for group in _GROUPS))
# A recipe may set these to `null`, and also any argument whose default is None.
_NULLABLE = ("head_learning_rate", "save_total_limit")
_PATHS = ("teacher_labels", "cache_dir", "data_dir", "resume_from_checkpoint")


class _Parser(HfArgumentParser):
    """Reports only the flags that were given, hides unsupported ones, and raises on an error."""

    def __init__(self) -> None:
        super().__init__(
            _GROUPS, usage="run_srl.py [RECIPE] [--flag value ...]", allow_abbrev=False
        )
        for action in self._actions:
            if action.type is string_to_bool and action.nargs is None:
                # Allow `--flag` for `--flag true`, also where the default is None.
                action.nargs, action.const = "?", True
            action.default = argparse.SUPPRESS
            if action.dest not in (*_SUPPORTED, "help"):
                action.help = argparse.SUPPRESS

    def error(self, message: str) -> Any:
        raise InputError(message)

    def read(self, words: Sequence[str]) -> dict[str, Any]:
        """Return the checked value of each flag in `words`, by its name."""
        parsed, unknown = self.parse_known_args(words)
        if unknown:
            _check_name(unknown[0].lstrip("-").partition("=")[0])
            raise InputError(f"unrecognized arguments: {' '.join(unknown)}")
        for name, value in vars(parsed).items():
            _check_name(name)
            check_value(name, value)
        return vars(parsed)


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """Read `[RECIPE] [--flag value ...]`. With no recipe and no data, the recipe is the starter."""
    parser = _Parser()
    recipe, words = (argv[0], argv[1:]) if argv and not argv[0].startswith("-") else (None, argv)
    flags = parser.read(words)
    has_data = flags.keys() & {"dataset_name", "train_file", "validation_file", "test_file"}
    only_saves = flags.get("do_train") is False and not flags.get("do_eval")
    recipe = recipe or (None if has_data or only_saves else "starter")
    given = _read_recipe(parser, recipe) if recipe else {}
    # A flag for either kind of batch size replaces the recipe's batch size of the other kind.
    batch_sizes = {"per_device_train_batch_size", "predicates_per_batch"}
    if flags.keys() & batch_sizes:
        given = {name: given[name] for name in given if name in flags or name not in batch_sizes}
    given |= flags
    if given.get("train_file"):
        given.pop("dataset_name", None)
        if not given.get("validation_file") and has_dev_part(given["train_file"]):
            given["validation_file"] = f"{given['train_file']}:dev"
    check_together(given)
    try:
        model, data, training = parser.parse_dict(_with_implied(given))
    except ValueError as error:
        raise InputError(str(error)) from error
    given.pop("hub_token", None)
    return Arguments(model, data, training, given, frozenset(flags))


def _check_name(name: str) -> None:
    if name in _SUPPORTED:
        return
    if name in _FIELDS:
        advice = f": {ADVICE[name]}" if name in ADVICE else ""
        raise InputError(f"sgsrl does not support the Trainer's {name}, so leave it out{advice}")
    close = difflib.get_close_matches(name, _SUPPORTED, 1)
    raise InputError(
        f"{name} is not an argument" + (f"; did you mean {close[0]}?" if close else "")
    )


def _read_recipe(parser: _Parser, recipe: str) -> dict[str, Any]:
    """Read a YAML file, or a built-in recipe by its name, and check its values like flags.

    `HfArgumentParser.parse_yaml_file` would check nothing, and would read `2e-5` as a string.
    """
    path = Path(recipe)
    if not path.is_file() and path.parent in (Path(), Path("recipes")):
        path = RECIPES / f"{path.name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        names = ", ".join(sorted(known.stem for known in RECIPES.glob("*.yaml")))
        raise InputError(f"{recipe}: no such recipe file. The built-in recipes are {names}")
    settings: dict[str, Any] = {}
    try:
        with path.open("rb") as file:
            # Unlike a loaded dictionary, YAML nodes keep line numbers and repeated keys.
            root = yaml.compose(file, yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{recipe}: a recipe holds lines of 'name: value'")
        for key, node in root.value:
            name = str(key.value)
            try:
                if name in settings:
                    raise InputError(f"{name} is set twice")
                settings[name] = _read_value(parser, name, node)
            except InputError as error:
                raise InputError(f"{recipe}, line {key.start_mark.line + 1}: {error}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{recipe}: not valid YAML: {error}") from error
    return settings


def _read_value(parser: _Parser, name: str, node: yaml.Node) -> Any:
    """Pass a recipe's value through the parser, as if it had been given as a flag."""
    _check_name(name)
    field, value = _FIELDS[name], yaml.SafeLoader("").construct_document(node)
    is_null = value is None and node.value != ""
    if is_null and (field.default is None or name in _NULLABLE):
        return None
    if value in (None, "", []):
        check_value(name, "")
    if isinstance(value, dict) and name.endswith("_kwargs"):
        return value
    if isinstance(value, list):
        if "list" not in str(field.type):
            raise InputError(f"{name} takes one value, not a list")
        return parser.read([f"--{name}", *map(str, value)])[name]
    if value is False and name.endswith("_strategy"):
        value = "no"  # YAML reads `no` as false.
    elif field.type in (str, str | None) and isinstance(node, yaml.ScalarNode):
        value = node.value  # YAML would read the folder `010` as the number 8.
    return parser.read([f"--{name}={value}"])[name]


def _with_implied(given: dict[str, Any]) -> dict[str, Any]:
    """Return the given settings, with those that follow from them, and with paths expanded."""
    settings = dict(given)
    trains = settings.setdefault("do_train", not (given.get("do_eval") or given.get("do_predict")))
    settings.setdefault("do_predict", bool(given.get("test_file")))
    settings.setdefault("do_eval", has_dev(given) and (trains or not given.get("do_predict")))
    if not (trains and settings["do_eval"] and has_dev(given)):
        settings |= {"eval_strategy": "no", "eval_on_start": False}
    for action in ("save", "eval"):
        if given.get(f"{action}_steps"):
            settings.setdefault(f"{action}_strategy", "steps")
    settings |= {name: _expand_home(given[name]) for name in _PATHS if given.get(name)}
    if model := settings.get("model_name_or_path"):
        settings["model_name_or_path"] = str(resolve(_expand_home(model)))
    if teachers := settings.get("teacher"):
        settings["teacher"] = [str(resolve(_expand_home(teacher))) for teacher in teachers]
    return settings


def _expand_home(name: str) -> str:
    # `Path.expanduser` would also rewrite the slash of a Hub name on Windows.
    return os.path.expanduser(name)  # noqa: PTH111
