"""Converts the settings that an earlier release saved to the current format, as a model opens.

| format | released in | what it added |
| --- | --- | --- |
| 1 | 0.1.0 | Senses by word forms alone. An export has only its encoder in graphs. |
| 2 | 0.2.0 | The lexicon and its layers, parts of speech, saved decoding, and whole exports. |
| 3 | 0.4.0 | Relations, `happened`, adapters, and a dictionary of lemmas. |
| 4 | 0.5.0 | `language`, head words and the linker. An earlier model has English spans. |
"""

from importlib import import_module
from typing import Any

from ..errors import InputError
from ..features.lexicon import Entry, Lexicon, Usage, form_of
from ..settings import FORMAT_VERSION
from .model_files import ENCODER_ONLY, EXPORT_KEY

# Patterns of the weights' names in format 1, each with its replacement.
WEIGHT_NAMES = {
    r"^distance\.": "predicate_pass.distance.",
    r"^predicate_projection\.": "predicate_pass.projection.",
    r"^mark\.": "predicate_pass.mark.",
    r"^sense_features\.": "sense_scorer.query.",
    r"^sense_classifier\.": "sense_scorer.seen.",
}
_FORMAT_1_SETTINGS = {
    "trees": None,
    "reads_lexicon": False,
    "senses_inform_roles": False,
    "names_pos": False,
}
# Format 1 did not count senses. A high count marks each as a sense with trained weights.
_FORMAT_1_COUNT = 1000


def upgrade_config(config: dict[str, Any]) -> dict[str, Any]:
    """Return config.json in the current format. Raise `InputError` if its format is newer."""
    version = config.get("format_version", FORMAT_VERSION)
    if version > FORMAT_VERSION:
        raise InputError(
            f"this model is in format {version}, and this sgsrl reads up to "
            f"format {FORMAT_VERSION}: upgrade sgsrl"
        )
    if version == 1:
        export = {EXPORT_KEY: ENCODER_ONLY} if EXPORT_KEY in config else {}
        config = config | _FORMAT_1_SETTINGS | export
    if version <= 2:
        config = config | {"senses_follow_pos": False, "keeps_pieces": False}
    return config | {"format_version": FORMAT_VERSION}


def upgrade_processor(processor: dict[str, Any], *, inflect: bool = True) -> dict[str, Any]:
    """Return processor_config.json with a `Lexicon` in place of format 1's senses and word forms.

    With `inflect`, a form that training never saw gets its lemma's senses, as in format 1.
    An export does without that, because it must open where `lemminflect` is not installed.
    """
    processor = dict(processor)
    if not (senses := processor.pop("senses", None)):
        return processor
    stems: dict[str, list[int]] = {}
    for index, sense in enumerate(senses):
        stems.setdefault(sense.rsplit(".", 1)[0].split("_")[0], []).append(index)
    inflected = {
        form: indices
        for stem, indices in (stems.items() if inflect else ())
        for forms in import_module("lemminflect").getAllInflections(stem).values()
        for form in forms
        if form not in stems
    }
    entries = {
        form_of(word): Entry({form_of(word): 0}, {(senses[index], ""): 0 for index in indices})
        for word, indices in (stems | inflected | (processor.get("lexicon") or {})).items()
    }
    usage = dict.fromkeys(senses, Usage(_FORMAT_1_COUNT, frozenset()))
    lexicon = Lexicon.from_entries(entries, usage, {}, has_lemmas=False)
    return processor | {"lexicon": lexicon.to_saved()}
