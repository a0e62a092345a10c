"""Draws frames as HTML, for the frames page, the demo, the report and notebooks alike."""

import html
from collections.abc import Collection, Mapping, Sequence

from ..core.frames.display import (
    UNSURE_PERCENT,
    frame_name,
    is_negated,
    is_unsure,
    one_line,
    percent,
    role_group,
    shown_spans,
    span_meaning,
    status_note,
    window_note,
)
from ..core.language_codes import is_english, language_of
from ..core.schema import Frame, Record, Span
from ..events.wording import Wording, spaced_words
from .names import add_notes, named_source, sentence_notes, span_notes

# This styles only `sgsrl-` classes and inherits the colour of text, so it can go into any page.
CSS = """\
.sgsrl-sentence { padding: .8rem 0 1rem; border-top: 1px solid #8885; overflow-wrap: anywhere; }
.sgsrl-sentence p, .sgsrl-frame p { margin: 0; }
.sgsrl-note { font-size: .8rem; opacity: .8; }
.sgsrl-text { font-size: 1.1rem; line-height: 1.5; }
.sgsrl-frame {
  display: flex; flex-wrap: wrap; gap: .2rem .8rem; margin-top: .6rem; padding-left: .6rem;
  border-left: 3px solid #8885; line-height: 1.35; overflow-wrap: anywhere;
}
.sgsrl-sense { flex: 1 0 11rem; min-width: 0; }
.sgsrl-sense b { font: 600 .9rem ui-monospace, monospace; }
.sgsrl-spans {
  display: flex; flex: 999 1 24rem; flex-wrap: wrap; align-items: start; gap: .3rem; min-width: 0;
}
.sgsrl-span {
  display: inline-block; padding: .15rem .45rem; border-radius: .3rem; color: inherit;
  border: 1.5px solid rgb(var(--sgsrl) / .35); background: rgb(var(--sgsrl) / .16);
}
.sgsrl-span > bdi b { font-weight: 600; }
.sgsrl-span small { display: block; font-size: .74rem; }
.sgsrl-unsure { border: 1.5px dashed rgb(var(--sgsrl)); background: none; }
.sgsrl-negated, .sgsrl-untrue, .sgsrl-denied { border-left-color: #d43a2f; }
.sgsrl-negated .sgsrl-predicate > bdi { text-decoration: line-through #d43a2f 1.5px; }
.sgsrl-claimed, .sgsrl-denied { border-left-style: dashed; }
.sgsrl-open { border-left: 3px dotted #b57900; }
.sgsrl-not, .sgsrl-status, .sgsrl-source {
  display: inline-block; padding: .05rem .35rem; border-radius: .3rem; font-size: .74rem;
}
.sgsrl-not, .sgsrl-is-untrue, .sgsrl-is-denied { background: #c0281c; color: #fff; }
.sgsrl-is-open { background: #8a5c00; color: #fff; }
.sgsrl-is-claimed { background: #35589c; color: #fff; }
.sgsrl-is-fact { box-shadow: inset 0 0 0 1px #8888; }
.sgsrl-source { background: #8883; }
.sgsrl-name { font-size: .85em; font-style: italic; opacity: .8; user-select: none; }
.sgsrl-predicate { --sgsrl: 125 130 140; }
.sgsrl-predicate > bdi { font-weight: 700; }
.sgsrl-arg0 { --sgsrl: 40 120 230; }
.sgsrl-arg1 { --sgsrl: 20 160 100; }
.sgsrl-arg2 { --sgsrl: 160 90 220; }
.sgsrl-core { --sgsrl: 0 175 200; }
.sgsrl-modifier { --sgsrl: 215 150 0; }
.sgsrl-legend summary { width: fit-content; padding: .4rem 0; cursor: pointer; }
.sgsrl-legend dl {
  display: grid; grid-template-columns: auto 1fr; gap: .4rem .8rem; align-items: baseline;
  margin: .3rem 0 1rem; font-size: .9rem;
}
.sgsrl-legend dt, .sgsrl-legend dd { float: none; width: auto; margin: 0; padding: 0; }
"""

_MAX_IN_NOTEBOOK = 50
# Each row has the CSS classes of a sample, the sample's text, and what it means.
_LEGEND = (
    ("span predicate", "V", "The predicate: a word for an event or a state. Each has a frame."),
    ("span arg0", "ARG0", "Who or what acts, causes or experiences."),
    ("span arg1", "ARG1", "Who or what is affected, moved or described."),
    ("span arg2", "ARG2", "Another participant. Which one depends on the sense."),
    ("span core", "ARG3–5", "Further participants, such as a price or an end point."),
    ("span modifier", "ARGM-", "A circumstance, such as when, where, how or why."),
    ("span arg1", "C-ARG1", "C- continues an earlier span of the same role."),
    ("span arg0", "R-ARG0", "R- is a word such as “who” that points to that role’s span."),
    ("note", "sell.01", "PropBank’s sense. One that ends in .LV leaves its meaning to a noun."),
    ("note", "<b>bold</b>", "In a sentence, a predicate. In a span, its head word."),
    ("name", "(Mia)", "Whom a pronoun or a description stands for, if the model is sure."),
    ("note", "98%", "The model’s probability for a span, a predicate or a sense."),
    ("span arg1 unsure", "unsure", f"A dashed span has less than {UNSURE_PERCENT}%."),
    ("not", "negated", "The predicate has a negation, such as “not” or “nobody”."),
    ("status is-fact", "fact", "It happened or holds, on the writer’s word."),
    ("status is-untrue", "untrue", "It did not happen, on the writer’s word."),
    ("status is-claimed", "claimed", "Someone else says or believes so."),
    ("status is-denied", "denied", "Someone else says that it is not so."),
    ("status is-open", "open", "It is only wished, tried, asked, supposed, ordered or to come."),
    ("source", "source: police", "Who is said to say or believe it."),
)


def draw_for_notebook(records: Sequence[Record]) -> str:
    """Draw the first few sentences, with the style sheet and the legend."""
    shown = records[:_MAX_IN_NOTEBOOK]
    drawn = "".join(draw_sentence(record, spaced_words(record)) for record in shown)
    if len(shown) < len(records):
        drawn += f'<p class="sgsrl-note">The first {len(shown)} of {len(records):,} sentences.</p>'
    # Jupyter and Colab would otherwise set the text between two dollar signs as mathematics.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<style>{CSS}</style><div class="{classes}">{drawn}{draw_legend()}</div>'


def draw_legend() -> str:
    """Draw a key to the colours and the role names, which is closed until it is clicked."""
    rows = "".join(
        f'<dt><span class="{_classes(*kinds.split())}">{name}</span></dt><dd>{meaning}</dd>'
        for kinds, name, meaning in _LEGEND
    )
    summary = "<summary>How to read a frame</summary>"
    return f'<details class="sgsrl-legend">{summary}<dl>{rows}</dl></details>\n'


def draw_sentence(record: Record, words: list[str]) -> str:
    """Draw where the sentence came from, its text and its frames. `words` are `spaced_words`."""
    frames = record.get("frames")
    parts = [f'<p class="sgsrl-note">{origin}</p>' if (origin := _origin(record)) else ""]
    predicates = {frame["predicate"] for frame in frames or []}
    parts.append(draw_text(words, predicates, sentence_notes(record)))
    parts += [draw_frame(record, frame, words) for frame in frames or []]
    if not frames:
        note = "Not labelled." if frames is None else "No predicates."
        parts.append(f'<p class="sgsrl-note">{note}</p>')
    language = "" if is_english(record) else f' lang="{language_of(record)}"'
    return f'<section class="sgsrl-sentence"{language}>{"".join(parts)}</section>\n'


def draw_text(words: list[str], predicates: Collection[int], names: Mapping[int, str]) -> str:
    """Draw a sentence's `spaced_words`, with its predicates in bold, and with its `names`."""
    drawn = [
        _bold(word, f' data-predicate="{position}"')
        if position in predicates
        else html.escape(word)
        for position, word in enumerate(words)
    ]
    return f'<p class="sgsrl-text" dir="auto">{_with_names(drawn, names)}</p>'


def draw_frame(record: Record, frame: Frame, words: list[str]) -> str:
    """Draw the frame's sense beside its spans, in their order. `words` are `spaced_words`."""
    classes = _classes("frame", "negated" if is_negated(frame) else "", status_note(frame))
    spans = "".join(_draw_span(record, span, words) for span in shown_spans(frame))
    return (
        f'\n<div class="{classes}" data-predicate="{frame["predicate"]}">'
        f'<p class="sgsrl-sense">{_describe(record, frame)}</p>'
        f'<p class="sgsrl-spans">{spans}</p></div>'
    )


def _describe(record: Record, frame: Frame) -> str:
    """Draw the frame's name, its badges and its notes."""
    parts = [f"<b>{html.escape(frame_name(record, frame))}</b>"]
    if is_negated(frame):
        parts.append('<span class="sgsrl-not">negated</span>')
    if status := status_note(frame):
        parts.append(f'<span class="sgsrl-status sgsrl-is-{status}">{status}</span>')
    if source := named_source(record, frame):
        parts.append(f'<span class="sgsrl-source">source: <bdi>{html.escape(source)}</bdi></span>')
    share = percent(frame.get("sense_score")) if frame.get("sense") else None
    notes = [frame.get("definition"), None if share is None else f"{share}%", window_note(frame)]
    notes.append("not labelled" if frame.get("spans") is None else None)
    if note := " · ".join(_escape(note) for note in notes if note):
        parts.append(f'<span class="sgsrl-note">{note}</span>')
    return " ".join(parts)


def _draw_span(record: Record, span: Span, words: list[str]) -> str:
    drawn = [
        _bold(word) if position == span.get("head") else html.escape(word)
        for position, word in enumerate(words[span["start"] : span["end"]], span["start"])
    ]
    text = _with_names(drawn, span_notes(record, span), span["start"])
    if not words[span["end"] - 1]:  # The span ends inside a multiword token.
        text = _escape(Wording(record).of(span))
    label = f"<b>{_escape(span['role'])}</b> {html.escape(span_meaning(span))}".rstrip()
    if (share := percent(span.get("score"))) is not None:
        label += f" · {share}%"
    classes = _classes("span", role_group(span["role"]), "unsure" if is_unsure(span) else "")
    return f'<mark class="{classes}"><bdi>{text}</bdi> <small>{label}</small></mark>'


def _with_names(drawn: list[str], names: Mapping[int, str], start: int = 0) -> str:
    notes = {
        position: f'<span class="sgsrl-name">(<bdi>{html.escape(name)}</bdi>)</span>'
        for position, name in names.items()
    }
    return add_notes(drawn, notes, start)


def _origin(record: Record) -> str:
    """Say where the sentence came from: its document or table, its id, and its place there."""
    document, name = record.get("table") or record.get("document"), record.get("id")
    # A corpus often begins each sentence's id with its document's.
    parts = [None if str(name).startswith(str(document)) else document, name]
    places = [f"{key} {record[key]}" for key in ("row", "line") if record.get(key) is not None]
    if document and not places and record.get("char_start"):
        places.append(f"offset {record['char_start']}")
    return " · ".join(_escape(part) for part in (*parts, *places) if part not in (None, ""))


def _bold(word: str, attributes: str = "") -> str:
    space = " " if word.endswith(" ") else ""
    return f"<b{attributes}>{html.escape(word.rstrip())}</b>{space}"


def _classes(*kinds: str) -> str:
    return " ".join(f"sgsrl-{kind}" for kind in kinds if kind)


def _escape(value: object) -> str:
    return html.escape(one_line(str(value)))
