"""Writes a model's card from its run. The only sentences in it are the examples below."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCardData

from .. import __version__
from ..inference.display import one_line
from ..inference.terminal import format_text
from ..modeling_sgsrl import SgsrlModel
from ..pipeline_sgsrl import LabellingOptions, label_block
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import Record
from ..text_sgsrl import split_sentences
from .handler import to_entities
from .provenance import EWT, STARTER, Provenance, Source
from .rendering import render
from .roles import explain_roles

# Each with the predicate to give to a model that cannot find its own.
EXAMPLES = {
    "The baker sold her old van yesterday.": "sold",
    "We stopped at the harbour to buy some fish.": "stopped",
    "The council will not approve the plan because it costs too much.": "approve",
}

_FIGURES = {
    "f1": "F1",
    "precision": "precision",
    "recall": "recall",
    "predicate_f1": "predicate F1",
    "sense_accuracy": "sense accuracy",
    "uas": "attachment (UAS)",
}
_USE = re.compile(r'^(srl = pipeline\("token-classification", model=")[^"\n]*', re.MULTILINE)
_DEMO = re.compile(r"\[Try it in the browser\]\([^)\n]*\)\n\n|(?=^## Use$)", re.MULTILINE)


class _Evaluation(NamedTuple):
    source: Source
    split: str
    sentences: int
    figures: dict[str, float]


def write_card(
    model: SgsrlModel,
    processor: SgsrlProcessor,
    provenance: Provenance,
    results: Mapping[str, Any],
    *,
    step: int | None = None,
) -> str:
    """Return the card. `results` are as in all_results.json.

    With `step`, it is a checkpoint's card, for which the model is not run.
    """
    examples = [] if step is not None else _label_examples(model, processor)
    evaluations = _evaluations(provenance, results)
    method = ", ".join(f"{name} {results.get(name)}" for name in ("predicates", "heads"))
    metadata = ModelCardData(
        library_name="transformers",
        pipeline_tag="token-classification",
        tags=["sgsrl", "semantic-role-labeling"],
        language="en",
        license=provenance.licence,
        base_model=provenance.base_model,
        datasets=list(provenance.datasets) or None,
        model_name="sgsrl",
        eval_results=[row for part in evaluations for row in _index(part, method)] or None,
        widget=[_widget(record) for record in examples] or None,
    )
    return render(
        "card.md",
        metadata=metadata.to_yaml(),
        version=__version__,
        config=model.config,
        run=provenance,
        has_ewt=EWT.dataset_id in provenance.datasets or any(e.source == EWT for e in evaluations),
        is_starter=provenance.train == STARTER,
        step=step,
        first_input=_first_input(model.config.finds_predicates),
        example="".join(map(format_text, examples)),
        roles=explain_roles(model.config.roles),
        results=results,
        evaluations=evaluations,
        columns={
            name: title
            for name, title in _FIGURES.items()
            if any(name in part.figures for part in evaluations)
        },
    )


def address_card(card: str, model_id: str | None, space_id: str | None) -> str:
    """Put the model's name on the Hub, and a link to its Space, into a card that may be edited."""
    if model_id:
        card = _USE.sub(lambda match: match[1] + model_id, card)
    if space_id:
        link = f"[Try it in the browser](https://huggingface.co/spaces/{space_id})\n\n"
        card = _DEMO.sub(lambda _: link, card, count=1)
    return card


def _label_examples(model: SgsrlModel, processor: SgsrlProcessor) -> list[Record]:
    records = [_example(text, model.config.finds_predicates) for text in EXAMPLES]
    return label_block(model, processor, records, LabellingOptions())


def _example(text: str, finds_predicates: bool) -> Record:
    (record,) = split_sentences(text)
    if not finds_predicates:
        record["frames"] = [{"predicate": record["words"].index(EXAMPLES[text])}]
    return record


def _first_input(finds_predicates: bool) -> str:
    record = _example(next(iter(EXAMPLES)), finds_predicates)
    value = record["text"] if finds_predicates else {k: record[k] for k in ("words", "frames")}
    return repr(value).replace("'", '"')


def _widget(record: Record) -> dict[str, Any]:
    """The Hub shows a stored output as labels with scores, or as text: it has no form for spans."""
    labels = [
        {"label": one_line(f"{entity['entity_group']}: {entity['word']}"), "score": entity["score"]}
        for entity in to_entities([record])
    ]
    return {"text": record["text"], "output": labels or {"text": "No roles found."}}


def _evaluations(provenance: Provenance, results: Mapping[str, Any]) -> list[_Evaluation]:
    # A prefix such as test_wsj is made of a local file's name, so the card numbers the tests.
    tests = [
        key.removesuffix("_sentences") for key in results if re.match("test.*_sentences$", key)
    ]
    parts = [("eval", provenance.dev, "dev")] if "eval_sentences" in results else []
    for number, (prefix, source) in enumerate(zip(tests, provenance.tests, strict=False), 1):
        parts.append((prefix, source, "test" if len(tests) == 1 else f"test{number}"))
    return [
        _Evaluation(
            source,
            split,
            results[f"{prefix}_sentences"],
            {name: results[key] for name in _FIGURES if (key := f"{prefix}_{name}") in results},
        )
        for prefix, source, split in parts
    ]


def _index(evaluation: _Evaluation, method: str) -> list[EvalResult]:
    return [
        EvalResult(
            task_type="token-classification",
            task_name="Semantic role labelling",
            dataset_type=evaluation.source.dataset_id or "unpublished",
            dataset_name=evaluation.source.name,
            dataset_split=evaluation.split,
            metric_type=name,
            metric_name=f"CoNLL-2005 span {_FIGURES[name]} ({method})",
            metric_value=round(float(evaluation.figures[name]), 4),
        )
        for name in ("f1", "precision", "recall")
    ]
