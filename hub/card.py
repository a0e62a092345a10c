"""Writes a model's card from its run. It quotes no corpus, only the examples below."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import langcodes
import torch
from huggingface_hub import EvalResult, ModelCard, ModelCardData

from .. import __version__
from ..core.frames.role_meanings import general_meaning
from ..core.language_codes import ENGLISH_CODE
from ..core.runtime.torch_scorer import TorchScorer
from ..core.schema import Frame, Record
from ..core.settings import Settings
from ..core.text.language import UNSPACED_LANGUAGES
from ..data.corpora.head_word_corpora import HEAD_WORD_CORPORA
from ..labeller_sgsrl import Labeller
from ..modeling_sgsrl import SgsrlModel
from ..pages.rendering import render
from ..pages.terminal import format_text
from ..processing_sgsrl import SgsrlProcessor
from .handler import to_entities
from .markdown import MARKDOWN_FILTERS
from .provenance import EWT, MASC, OTHER_CORPORA, STARTER, Credit, Provenance

# Each sentence has a predicate beside it, for a model that cannot find predicates.
EXAMPLES = {
    "The baker sold her old van yesterday.": "sold",
    "We stopped at the harbour to buy some fish.": "stopped",
    "The council will not approve the plan because it costs too much.": "approve",
}
# The first sentence's heads, for a model that cannot parse. UD and thesis trees agree on them.
_EXAMPLE_HEADS = [2, 3, 0, 6, 6, 3, 3, 3]

_FIGURE_TITLES = {
    "f1": "F1",
    "precision": "precision",
    "recall": "recall",
    "f1_with_senses": "F1 with senses",
    "predicate_f1": "predicate F1",
    "sense_accuracy": "sense accuracy",
    "uas": "attachment (UAS)",
    "las": "labelled attachment",
    "happened_r": "`happened`, 100 × r",
}
# In the card's lines of Python, group 1 is the text before the model's name.
_MODEL_NAME = re.compile(
    r'^(srl = (?:pipeline\("token-classification", model=|sgsrl\.load\()")[^"\n]*', re.MULTILINE
)
_LINKER_SECTION = re.compile(r"^## Entities$.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)
# This matches an existing link to the Space, or else the place where one belongs.
_SPACE_LINK = re.compile(r"\[Try it in the browser\]\([^)\n]*\)\n\n|(?=^## Use$)", re.MULTILINE)


_PREFIX_MEANINGS = {
    "C-": "continues an earlier span of role X",
    "R-": "a word such as “who” that refers to the span of role X",
}


class _Evaluation(NamedTuple):
    source: Credit
    split: str
    sentences: int
    figures: dict[str, float]

    @property
    def is_on_heads(self) -> bool:
        """Tell whether head words were compared. Only their scorer counts senses with roles."""
        return "f1_with_senses" in self.figures


def write_card(
    model: SgsrlModel,
    processor: SgsrlProcessor,
    provenance: Provenance,
    results: Mapping[str, Any],
    *,
    step: int | None = None,
) -> str:
    """Return the card. `results` are as in all_results.json.

    With `step`, the card is for a checkpoint. It then has no examples, so the model is not run.
    """
    config = model.config
    inputs = _example_inputs(config)
    languages = list(dict.fromkeys([config.language, *config.languages]))
    examples = []
    if step is None and config.language == ENGLISH_CODE:
        labeller = Labeller(TorchScorer(model.eval(), dtype=torch.float32), processor.examples)
        examples = [record for (record,) in labeller(inputs)]
    has_rolesets = processor.examples.lexicon.has_rolesets
    # Rolesets come from PropBank's frame files. Those have EWT's licence, which is the stricter.
    needs_share_alike = has_rolesets and provenance.licence == STARTER.licence
    licence = EWT.licence if needs_share_alike else provenance.licence
    evaluations = _evaluations(provenance, results)
    evaluated_on = {part.source for part in evaluations}
    method = ", ".join(f"{name} {results.get(name)}" for name in ("predicates", "heads"))
    metadata = ModelCardData(
        library_name="transformers",
        pipeline_tag="token-classification",
        tags=["sgsrl", "semantic-role-labeling"],
        language=languages if len(languages) > 1 else config.language,
        license=licence,
        base_model=provenance.base_model,
        datasets=[name for name in provenance.datasets if "/" in name] or None,
        model_name="sgsrl",
        eval_results=[row for part in evaluations for row in _eval_results(part, method)] or None,
        widget=[_widget(record) for record in examples if "text" in record] or None,
    )
    metadata[OTHER_CORPORA] = [name for name in provenance.datasets if "/" not in name] or None
    return render(
        "card.md",
        package=__package__,
        filters=MARKDOWN_FILTERS,
        metadata=metadata.to_yaml(),
        version=__version__,
        config=config,
        language=_language_name(config.language),
        other_languages=[_language_name(code) for code in languages[1:]],
        needs_words=config.language in UNSPACED_LANGUAGES,
        named_corpora=[
            corpus
            for name, corpus in HEAD_WORD_CORPORA.items()
            if name in (*provenance.datasets, *(source.dataset_id for source in evaluated_on))
        ],
        silver={name for name, corpus in HEAD_WORD_CORPORA.items() if corpus.is_silver},
        run=provenance,
        has_ewt=EWT.dataset_id in provenance.datasets or EWT in evaluated_on,
        has_masc=MASC in evaluated_on,
        has_rolesets=has_rolesets,
        licence=licence,
        is_starter=provenance.train == STARTER,
        step=step,
        first_input=json.dumps(inputs[0]),
        first_frame=next(
            (_format_frame(frame) for record in examples for frame in record["frames"]), None
        ),
        example="".join(map(format_text, examples)),
        roles=explain_roles(config.roles),
        results=results,
        evaluations=evaluations,
        columns={
            name: title
            for name, title in _FIGURE_TITLES.items()
            if any(name in part.figures for part in evaluations)
        },
    )


def add_linker(
    card_text: str, provenance: Provenance, results: Mapping[str, Any], *, step: int | None = None
) -> str:
    """Return a model's card with a section on its new linker. All else in it still holds."""
    card = ModelCard(card_text, ignore_metadata_errors=True)
    card.data["license"] = provenance.licence
    card.data[OTHER_CORPORA] = [name for name in provenance.datasets if "/" not in name] or None
    section = render(
        "linker.md",
        package=__package__,
        filters=MARKDOWN_FILTERS,
        run=provenance,
        step=step,
        evaluations=_evaluations(provenance, results),
    )
    card.text = f"{_LINKER_SECTION.sub('', card.text).rstrip()}\n\n{section}"
    return str(card.content)


def address_card(card: str, model_id: str | None, space_id: str | None) -> str:
    """Put the model's Hub name and a link to its Space into a card, keeping the user's edits."""
    if model_id:
        card = _MODEL_NAME.sub(lambda match: match[1] + model_id, card)
    if space_id:
        link = f"[Try it in the browser](https://huggingface.co/spaces/{space_id})\n\n"
        card = _SPACE_LINK.sub(lambda _: link, card, count=1)
    return card


def _language_name(code: str) -> str:
    return langcodes.get(code).display_name()


def _example_inputs(settings: Settings) -> list[str | Record]:
    """Return the examples as texts, or as records if the model needs predicates or heads."""
    lacks_heads = settings.needs_heads and not settings.parses
    if settings.language != ENGLISH_CODE:  # These only show the form of an input, and are not run.
        record: Record = {"words": ["WORD", "WORD"]}
        if not settings.finds_predicates:
            record["frames"] = [{"predicate": 1}]
        if lacks_heads:
            record["heads"] = [2, 0]
        return [record if len(record) > 1 or settings.language in UNSPACED_LANGUAGES else "TEXT"]
    if settings.finds_predicates and not lacks_heads:
        return list(EXAMPLES)
    sentences = [text.replace(".", " .").split() for text in EXAMPLES]
    records: list[Record] = [
        {"words": words, "frames": [{"predicate": words.index(predicate)}]}
        for words, predicate in zip(sentences, EXAMPLES.values(), strict=True)
    ]
    return [records[0] | {"heads": _EXAMPLE_HEADS}] if lacks_heads else [*records]


def _widget(record: Record) -> dict[str, Any]:
    """Return a stored example for the Hub's widget. It cannot show spans, so each is a label."""
    output = [
        {"label": f"{entity['entity_group']}: {entity['word']}", "score": entity["score"]}
        for entity in to_entities([dict(record)])
    ]
    return {"text": record["text"], "output": output}


def _format_frame(frame: Frame) -> str:
    """Return the frame as JSON, with a line for each span."""
    without_spans = json.dumps({key: value for key, value in frame.items() if key != "spans"})
    spans = ",\n".join(f"  {json.dumps(span)}" for span in frame["spans"])
    return f'{without_spans[:-1]}, "spans": [\n{spans}\n]}}'


def _evaluations(provenance: Provenance, results: Mapping[str, Any]) -> list[_Evaluation]:
    # A prefix such as test_wsj comes from a local file's name, so the card uses numbers instead.
    tests = [
        key.removesuffix("_sentences") for key in results if re.match("test.*_sentences$", key)
    ]
    parts = [("eval", provenance.dev, "dev")] if "eval_sentences" in results else []
    parts += [
        (prefix, source, "test" if len(tests) == 1 else f"test{number}")
        for number, (prefix, source) in enumerate(zip(tests, provenance.tests, strict=False), 1)
    ]
    return [
        _Evaluation(
            source,
            split,
            results[f"{prefix}_sentences"],
            {
                name: results[key]
                for name in (*_FIGURE_TITLES, "conll_f1")
                if (key := f"{prefix}_{name}") in results
            },
        )
        for prefix, source, split in parts
    ]


def _eval_results(evaluation: _Evaluation, method: str) -> list[EvalResult]:
    measure = "CoNLL-2009 head-word argument" if evaluation.is_on_heads else "CoNLL-2005 span"
    return [
        EvalResult(
            task_type="token-classification",
            task_name="Semantic role labelling",
            dataset_type=evaluation.source.dataset_id or "unpublished",
            dataset_name=evaluation.source.name,
            dataset_split=evaluation.split,
            metric_type=name,
            metric_name=f"{measure} {_FIGURE_TITLES[name]} ({method})",
            metric_value=round(float(evaluation.figures[name]), 4),
        )
        for name in ("f1", "precision", "recall")
    ]


def explain_roles(roles: list[str]) -> dict[str, str]:
    """Return each role's meaning. All `C-` roles share one entry, as do all `R-` roles."""
    return {
        role: general_meaning(role) or "as the training data uses it"
        for role in roles
        if not role.startswith(tuple(_PREFIX_MEANINGS))
    } | {
        f"{prefix}X": meaning
        for prefix, meaning in _PREFIX_MEANINGS.items()
        if any(role.startswith(prefix) for role in roles)
    }
