"""Loads saved weights whole or not at all, under today's names."""

from collections.abc import Callable
from typing import Any

from safetensors import SafetensorError
from transformers.utils import logging

from .records_sgsrl import InputError

# Each pattern of a weight's name in format 1, with what replaces it.
FORMAT_1_NAMES = {
    r"^distance\.": "predicate_pass.distance.",
    r"^predicate_projection\.": "predicate_pass.projection.",
    r"^mark\.": "predicate_pass.mark.",
    r"^sense_features\.": "sense_scorer.query.",
    r"^sense_classifier\.": "sense_scorer.seen.",
}


def load_whole(load: Callable[..., Any], name: Any, kind: str, *args: Any, **options: Any) -> Any:
    """Call a `from_pretrained`, and refuse a result that would be left with random weights."""
    wants_report = options.pop("output_loading_info", False)
    # The library would list an encoder's pooler and pretraining heads, which are meant to go.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        model, report = load(name, *args, output_loading_info=True, **options)
    except SafetensorError as error:
        raise InputError(f"{name}: model.safetensors is damaged or cut short ({error})") from None
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(report["missing_keys"]):
        names = ", ".join(missing[:3]) + (", ..." if len(missing) > 3 else "")
        raise InputError(f"{name} is not a whole {kind}: it lacks {len(missing)} weights ({names})")
    return (model, report) if wants_report else model
