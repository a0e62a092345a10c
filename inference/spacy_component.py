"""The spaCy component: labels spaCy's own tokens and sentences, and gives `doc._.frames`.

spaCy imports this through its entry point whenever it makes a pipeline, so the labeller's code
is imported only when a model is needed.
"""

import multiprocessing
import os
import re
import shutil
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from ..core.documents import Document
from ..core.errors import InputError
from ..core.language_codes import ENGLISH_CODE
from ..core.schema import Frame, Identity, Mention, Record
from ..core.storage.model_files import CARD, CONFIG, GRAPHS, PROCESSOR_FILES
from ..core.storage.safe_writing import replace_folder
from ..core.text.blocks import make_blocks
from ..core.text.language import Language as TextRules
from ..core.text.language import split_tokens
from ..core.text.sentences import split_sentences

if TYPE_CHECKING:
    from ..labeller_sgsrl import Labeller

Json = dict[str, Any]
# Frames are kept on a span group, because a `DocBin` always saves those. They point to their words
# by character offset, because offsets stay the same when tokens are merged.
_GROUP = "sgsrl"
_CLUSTER_PREFIX = "coref_clusters_"  # spaCy's own coreference component numbers its groups from 1.
_MODEL_FILES = (CARD, CONFIG, *GRAPHS, *PROCESSOR_FILES, "*.safetensors", "*.index.json", "*.onnx")
_OPENING_MARK = re.compile(r"""\s["'“‘](?=\S)""")
_FRAME_KEYS = (
    *("sense", "sense_score", "definition", "lemma", "pos", "negated", "score"),
    *("status", "happened", "first_role", "parent_role"),
)


class SgsrlComponent:
    """Opens its model at first use, since `spacy.load` names the folder only after making this."""

    def __init__(
        self,
        model: str | None,
        *,
        nlp: Language,
        revision: str | None,
        device: str | None,
        options: dict[str, Any],
    ) -> None:
        folder = Path(model).expanduser() if model else None
        self.model = folder.resolve() if folder and folder.is_dir() else model
        self.nlp, self.revision, self.device, self.options = nlp, revision, device, options
        self._labellers: dict[int, Labeller] = {}
        _add_extension()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_labellers": {}}

    def __setstate__(self, state: Json) -> None:
        vars(self).update(state)
        _add_extension()

    @property
    def labeller(self) -> "Labeller":
        """Return this process's labeller. A fork lacks the threads of its parent's labeller."""
        from .loading import forget_parents_threads, load

        if (process := os.getpid()) not in self._labellers:
            if multiprocessing.parent_process():
                forget_parents_threads()
            self._labellers[process] = load(self.model, revision=self.revision, device=self.device)
        return self._labellers[process]

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Label the documents, with the sentences of each `batch_size` of them batched together."""
        language = self.labeller.text_rules(self.labeller.options.updated(**self.options))
        # spaCy leaves span groups unchanged when it merges tokens, and then cannot save the `Doc`.
        later = dropwhile(lambda named: named[1] is not self, self.nlp.pipeline)
        keeps_tokens = not any(self.nlp.get_pipe_meta(name).retokenizes for name, _ in later)
        for batch in make_blocks(((doc, 1) for doc in docs), batch_size):
            sentences = [_sentences(doc, language) for doc in batch]
            documents = [_as_document(tokens, language) for tokens in sentences]
            results = self.labeller(documents, **self.options)
            for doc, tokens, records in zip(batch, sentences, results, strict=True):
                doc_sentences = [_repeated(sentence, language) for sentence in tokens]
                frames = [
                    _by_characters(frame, words)
                    for words, record in zip(doc_sentences, records, strict=True)
                    for frame in record["frames"]
                ]
                doc.spans[_GROUP] = SpanGroup(doc, name=_GROUP, attrs={"frames": frames})
                if keeps_tokens:
                    _set_clusters(doc, doc_sentences, records)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy the model, so that the saved pipeline can be moved."""
        from .finding import fetch_model

        folder, _ = fetch_model(self.model, revision=self.revision)
        files = [file for pattern in _MODEL_FILES for file in folder.glob(pattern)]
        with replace_folder(Path(path)) as draft:
            for file in files:
                shutil.copyfile(file, draft / file.name)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.model, self._labellers = Path(path).resolve(), {}
        return self


@Language.factory(
    "sgsrl",
    default_config={
        "model": None,
        "revision": None,
        "device": None,
        "entities": True,
        "options": {},
    },
    assigns=["doc._.frames"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    revision: str | None,
    device: str | None,
    entities: bool,
    options: dict[str, Any],
) -> SgsrlComponent:
    options = {"entities": entities} | options
    return SgsrlComponent(model, nlp=nlp, revision=revision, device=device, options=options)


def _add_extension() -> None:
    if not Doc.has_extension("frames"):
        Doc.set_extension("frames", getter=_frames)
    elif getattr(Doc.get_extension("frames")[2], "__module__", None) != __name__:
        raise InputError(
            "another package has set doc._.frames, which sgsrl's component needs: "
            'first call Doc.remove_extension("frames")'
        )


def _repeated(tokens: list[Span], language: TextRules) -> list[Span]:
    """Return a token for each word, so a multiword token comes once for each of its words."""
    return [token for token in tokens for _ in language.sentence_of([token.text])["words"]]


def _as_document(sentences: list[list[Span]], language: TextRules) -> Document:
    """Return the sentences with their offsets. One that begins a line begins a paragraph."""
    text = sentences[0][0].doc.text if sentences else ""
    records: list[Record] = []
    for words in sentences:
        start, end = words[0].start_char, words[-1].end_char
        record: Record = {
            **language.sentence_of([word.text for word in words]),
            "text": text[start:end],
            "char_start": start,
            "char_end": end,
            "paragraph_start": not records or "\n" in text[records[-1]["char_end"] : start],
        }
        records.append(record)
    return Document(records)


def _sentences(doc: Doc, language: TextRules) -> list[list[Span]]:
    """Return each sentence's words. Without spaCy's sentences, use ours."""
    if doc.has_annotation("SENT_START"):
        # spaCy's sentencizer leaves an opening quotation mark at the end of the sentence before.
        openings = {match.end() for match in _OPENING_MARK.finditer(doc.text)}
        cuts = [span.start_char - (span.start_char in openings) for span in doc.sents]
        bounds = list(pairwise([*cuts, len(doc.text)]))
    else:
        bounds = [
            (found["char_start"], found["char_end"])
            for found in split_sentences(doc.text, language)
        ]
    tokens = [token for token in doc if not token.is_space]
    starts = [token.idx for token in tokens]
    groups = (
        tokens[bisect_left(starts, start) : bisect_left(starts, end)] for start, end in bounds
    )
    return [_words(group, language) for group in groups if group]


def _words(tokens: list[Token], language: TextRules) -> list[Span]:
    """Return a word for each token, but join the three tokens of `re-elected`, as in training."""
    doc, offset = tokens[0].doc, tokens[0].idx
    text = doc[tokens[0].i : tokens[-1].i + 1].text
    # Outside English the rule is the same, but `split_words` may refuse a script without spaces.
    split = language.split_words if language.code == ENGLISH_CODE else split_tokens
    end_of_hyphenated = {
        offset + start: offset + end
        for start, end in split(text)
        if "-" in text[start:end] and text[start:end].replace("-", "", 1).isalpha()
    }
    words: list[Span] = []
    for token in tokens:
        if words and token.idx + len(token) <= end_of_hyphenated.get(words[-1].start_char, 0):
            words[-1] = doc[words[-1].start : token.i + 1]
        else:
            words.append(doc[token.i : token.i + 1])
    return words


def _set_clusters(doc: Doc, sentences: list[list[Span]], records: list[Record]) -> None:
    """Give each entity that has several mentions a span group, in the place of any earlier ones."""
    clusters: dict[int, list[Span]] = defaultdict(list)
    for words, record in zip(sentences, records, strict=True):
        for mention in sorted(record.get("mentions") or [], key=lambda each: each["start"]):
            start, end = words[mention["start"]].start_char, words[mention["end"] - 1].end_char
            clusters[mention["entity"]].append(_span(doc, start, end, *_labels(mention)))
    for key in [key for key in doc.spans if key.startswith(_CLUSTER_PREFIX)]:
        if clusters or doc.spans[key].attrs.get("component") == _GROUP:
            del doc.spans[key]
    for number, spans in enumerate((each for each in clusters.values() if len(each) > 1), 1):
        name = next((span.kb_id_ for span in spans if span.kb_id_), None)
        attrs = {"name": name, "type": spans[0].label_, "component": _GROUP}
        key = f"{_CLUSTER_PREFIX}{number}"
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)


def _labels(phrase: Mention | Identity) -> tuple[str, str]:
    """Return the type and the sure name, which a `Span` has as its `label_` and its `kb_id_`."""
    return phrase.get("type") or "", phrase.get("name") or ""


def _by_characters(frame: Frame, words: list[Span]) -> Json:
    """Replace a frame's word positions by offsets. A word of several tokens gets its last one's."""

    def bounds(start: int, end: int) -> tuple[int, int]:
        return words[start].start_char, words[end - 1].end_char

    spans = []
    for span in frame["spans"]:
        details: Json = {key: span.get(key) for key in ("score", "gloss") if key in span}
        if "head" in span:
            details["head"] = words[span["head"]][-1].idx
        if "parties" in span:
            details["parties"] = [
                (*bounds(party["start"], party["end"]), *_labels(party))
                for party in span["parties"]
            ]
        spans.append((span["role"], *bounds(span["start"], span["end"]), details))
    kept = {key: frame.get(key) for key in _FRAME_KEYS if key in frame}
    if "window" in frame:
        kept["window"] = bounds(*frame["window"])
    if "parent" in frame:
        kept["parent"] = None if frame["parent"] is None else words[frame["parent"]][-1].idx
    if "source" in frame:
        source = frame["source"] or {}
        located = (source["char_start"], source["char_end"]) if "char_start" in source else None
        located = bounds(source["start"], source["end"]) if "start" in source else located
        kept["source"] = located and (*located, *_labels(source))
    return {"predicate": words[frame["predicate"]][-1].idx, **kept, "spans": spans}


def _frames(doc: Doc) -> list[Json] | None:
    """Return the frames with the document's tokens and spans, or None if it is not labelled."""
    saved = doc.spans[_GROUP].attrs.get("frames") if _GROUP in doc.spans else None
    return None if saved is None else [_by_tokens(frame, doc) for frame in saved]


def _by_tokens(saved: Json, doc: Doc) -> Json:
    frame: Json = {**saved, "spans": [], "details": []}
    frame["predicate"] = _token(doc, saved["predicate"])
    for role, start, end, details in saved["spans"]:
        frame["spans"].append(_span(doc, start, end, role))
        head = {"head": _token(doc, details["head"])} if "head" in details else {}
        frame["details"].append(details | head)
        if "parties" in details:
            frame["details"][-1]["parties"] = [_span(doc, *party) for party in details["parties"]]
    frame |= {key: _span(doc, *saved[key]) for key in ("window", "source") if saved.get(key)}
    if saved.get("parent") is not None:
        frame["parent"] = _token(doc, saved["parent"])
    return frame


def _span(doc: Doc, start: int, end: int, label: str = "", name: str = "") -> Span:
    # Expanding gives None only for characters outside the document.
    return cast(Span, doc.char_span(start, end, label=label, kb_id=name, alignment_mode="expand"))


def _token(doc: Doc, start: int) -> Token:
    return _span(doc, start, start + 1)[0]
