"""The Gradio app: type text, see its frames, and pick a predicate to see its syntax."""

from typing import Any

import gradio as gr

from ..drawing_sgsrl import CSS, draw_sentence
from ..inference.display import frame_name, one_line
from ..inference.loading import load_labeller
from ..modeling_sgsrl import SgsrlModel
from ..pipeline_sgsrl import LabellingOptions, label_block
from ..processing_sgsrl import SgsrlProcessor
from ..records_sgsrl import InputError, Record
from ..text_sgsrl import split_sentences
from .drawing import draw_attention, draw_tree, guided_attention
from .handler import main_frame
from .rendering import render

MAX_CHARACTERS = 2_000
LOCALHOST = "127.0.0.1"

_FIRST_TEXT = "The baker sold her old van yesterday to pay for a new oven."


def serve(
    name_or_path: str,
    *,
    host: str = LOCALHOST,
    port: int | None = None,
) -> gr.Blocks:
    """Load a model and start its demo in a thread. Only a Space sets `host`, for its proxy."""
    app = build_app(*load_labeller(name_or_path))
    # All is spelt out, as Gradio would otherwise take these from the environment.
    app.launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        run_history=False,
        max_file_size=0,
        footer_links=[],
        quiet=True,
        prevent_thread_lock=True,
        # Gradio's own fonts may come from another host.
        theme=gr.themes.Default(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=CSS + render("demo.css"),
    )
    return app


def build_app(model: SgsrlModel, processor: SgsrlProcessor) -> gr.Blocks:
    if not model.config.finds_predicates:
        raise InputError(
            "the demo labels raw text, and this model cannot find predicates: "
            "it was trained on partly labelled sentences only"
        )

    def draw(records: list[Record], choice: str | None) -> str:
        for number, record in enumerate(records):
            for frame in record["frames"]:
                if _key(number, frame["predicate"]) == choice:
                    weights = guided_attention(model, processor, record, frame["predicate"])
                    pictures = draw_tree(record, frame) + draw_attention(record, frame, weights)
                    return f'<div class="sgsrl-syntax">{pictures}</div>'
        return ""

    def label(text: str | None) -> tuple[Any, ...]:
        try:
            records = label_block(model, processor, _sentences(text or ""), LabellingOptions())
            page = "".join(map(draw_sentence, records))
        except InputError as error:
            records, page = [], render("note.html", text=f"Not labelled: {error}.")
        choices, first = _choices(records)
        picker = gr.Radio(choices, value=first, visible=bool(choices))
        return records, page, picker, draw(records, first)

    app = gr.Blocks(title="Semantic roles", analytics_enabled=False)
    with app:
        gr.HTML("<h1>Semantic roles</h1>")
        text = gr.Textbox(_FIRST_TEXT, label="English text", max_lines=8, submit_btn="Label")
        frames = gr.HTML(elem_id="frames")
        picker = gr.Radio([], label="Predicate", elem_id="predicates")
        syntax = gr.HTML()
        records = gr.State([])
        # One queue for both, as they share the model.
        options: dict[str, Any] = {"api_visibility": "private", "concurrency_id": "model"}
        outputs = [records, frames, picker, syntax]
        gr.on([app.load, text.submit], label, text, outputs, trigger_mode="always_last", **options)
        picker.input(draw, [records, picker], syntax, trigger_mode="always_last", **options)
    return app


def _sentences(text: str) -> list[Record]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the demo takes {MAX_CHARACTERS:,} characters, and this is {len(text):,}")
    if not (sentences := list(split_sentences(text))):
        raise InputError("type a sentence first")
    return sentences


def _choices(records: list[Record]) -> tuple[list[tuple[str, str]], str | None]:
    """Name every predicate, and give the first sentence's main one as the first to show."""
    choices, first = [], None
    for number, record in enumerate(records):
        for frame in record["frames"]:
            word = one_line(record["words"][frame["predicate"]])[:40]
            name = f"{word} ({frame_name(record, frame)[:40]})" if "sense" in frame else word
            place = f"{number + 1}: " if len(records) > 1 else ""
            choices.append((place + name, _key(number, frame["predicate"])))
        if first is None and record["frames"]:
            first = _key(number, main_frame(record)["predicate"])
    return choices, first


def _key(sentence: int, predicate: int) -> str:
    return f"{sentence}:{predicate}"
