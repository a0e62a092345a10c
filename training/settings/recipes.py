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
from .flags import ADVICE, OBEYED, check_together, check_value

RECIPES = Path(__file__).parents[2] / "recipes"

_GROUPS: Any = (ModelArguments, DataArguments, SgsrlTrainingArguments)
_FIELDS = {field.name: field for group in _GROUPS for field in dataclasses.fields(group)}
_SUPPORTED = OBEYED.union(*(group.__annotations__ for group in _GROUPS))
# For these `null` is a setting of its own. Elsewhere it is allowed only where it is the default.
_NULLABLE = ("head_learning_rate", "save_total_limit")
_PATHS = ("teacher_labels", "cache_dir", "data_dir", "resume_from_checkpoint")


class _Parser(HfArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            _GROUPS, usage="run_srl.py [RECIPE] [--flag value ...]", allow_abbrev=False
        )
        for action in self._actions:
            if action.type is string_to_bool and action.nargs is None:
                action.nargs, action.const = "?", True  # Also where the default is None.
            action.default = argparse.SUPPRESS
            if action.dest not in (*_SUPPORTED, "help"):
                action.help = argparse.SUPPRESS

    def error(self, message: str) -> Any:
        raise InputError(message)

    def read(self, words: Sequence[str]) -> dict[str, Any]:
        """Return the settings that these flags make."""
        parsed, others = self.parse_known_args(words)
        if others:
            _check_name(others[0].lstrip("-").partition("=")[0])
            raise InputError(f"unrecognized arguments: {' '.join(others)}")
        for name, value in vars(parsed).items():
            _check_name(name)
            check_value(name, value)
        return vars(parsed)


def parse_arguments(argv: Sequence[str]) -> Arguments:
    """Read `[RECIPE] [--flag value ...]`. With no recipe and no data, the recipe is the starter."""
    parser = _Parser()
    recipe, words = (argv[0], argv[1:]) if argv and argv[0][:1] != "-" else (None, argv)
    flags = parser.read(words)
    has_data = flags.keys() & {"dataset_name", "train_file", "validation_file", "test_file"}
    only_saves = flags.get("do_train") is False and not flags.get("do_eval")
    if not (recipe or has_data or only_saves):
        recipe = "starter"
    given = _read_recipe(parser, recipe) if recipe else {}
    sizes = {"per_device_train_batch_size", "predicates_per_batch"}
    if sizes & flags.keys():  # Either flag replaces the recipe's batch size, of either kind.
        given = {k: v for k, v in given.items() if k not in sizes - flags.keys()}
    given |= flags
    if given.get("train_file"):
        given.pop("dataset_name", None)
        if not given.get("validation_file") and has_dev_part(given["train_file"]):
            given["validation_file"] = f"{given['train_file']}:dev"
    check_together(given)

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
            for group in _GROUPS
        )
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
    """Read a YAML file, or a recipe of ours by name, and check its values as flags are checked."""
    path = Path(recipe)
    if not path.is_file() and path.parent in (Path(), Path("recipes")):
        path = RECIPES / f"{path.name.removesuffix('.yaml')}.yaml"
    if not path.is_file():
        names = ", ".join(sorted(known.stem for known in RECIPES.glob("*.yaml")))
        raise InputError(f"{recipe}: no such recipe file. The built-in recipes are {names}")
    settings: dict[str, Any] = {}
    try:
        with path.open("rb") as file:
            # Nodes, not values: they keep each line's number, and a key that comes twice.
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
    _check_name(name)
    value = yaml.SafeLoader("").construct_document(node)
    if value is None:
        if node.value and (_FIELDS[name].default is None or name in _NULLABLE):
            return None
        value = ""
    if value in ("", []):
        check_value(name, "")
    if isinstance(value, dict) and name.endswith("_kwargs"):
        return value
    if isinstance(value, list):
        if "list" not in str(_FIELDS[name].type):
            raise InputError(f"{name} takes one value, not a list")
        return parser.read([f"--{name}", *map(str, value)])[name]
    # YAML would read the strategy `no` as false, and the folder `010` as 8.
    texts = str, str | None, list[str] | None
    is_text = _FIELDS[name].type in texts and isinstance(node, yaml.ScalarNode)
    is_no = value is False and name.endswith("_strategy")
    return parser.read([f"--{name}={'no' if is_no else node.value if is_text else value}"])[name]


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
        settings |= {"eval_strategy": "no", "eval_on_start": False}
    if given.get("save_steps"):
        settings.setdefault("save_strategy", "steps")
    if given.get("eval_steps"):
        settings.setdefault("eval_strategy", "steps")
    for name in _PATHS:
        if settings.get(name):
            settings[name] = os.path.expanduser(settings[name])  # noqa: PTH111  It keeps a Hub name.
    if start := settings.get("model_name_or_path"):
        settings["model_name_or_path"] = _model_named(start)
    if teachers := settings.get("teacher"):
        settings["teacher"] = list(map(_model_named, teachers))
    return settings


def _model_named(name: str) -> str:
    return str(resolve(os.path.expanduser(name)))  # noqa: PTH111  It keeps a Hub name.
