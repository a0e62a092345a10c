"""Runs the linker over a document, a section at a time, and gives its records `mentions`."""

import base64
import pickle
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from ..arrays import Floats
from ..features.subwords import Subwords
from ..languages.registry import get_language
from ..passes import Scorer
from ..schema import MENTION_FORMS, Mention, Record, without
from ..text.blocks import make_blocks
from .clusters import Clusters, Link
from .mentions import mention_span, subject_of_object
from .names import description_span, is_bare_title, name_span, read_name
from .pair_features import Candidate, describe, link_inputs
from .word_features import Section, encoder_inputs, passage_inputs, split_sections

# Between the sentence pass and this stage, a record carries its words' vectors under this key. They
# are text, so that they pass through a job's journal and between processes as the record does.
VECTORS_KEY = "_word_vectors"
_VECTOR_SCALE = 24  # The vectors are normalised, so this fits five deviations into a byte.

# A text that is longer than a long novel is linked in parts, so that memory stays flat.
_PART_WORDS = 600_000
_UNPACKED_WORDS = 10_000  # Past these, a document's sections wait compressed, to save memory.
_REMEMBERED = 96  # The mentions before a section that its own may be linked to.
MENTION_PROBABILITY = 0.5  # A word heads a mention if that is more probable than this.
_MIN_PROBABILITY = 0.005  # Less probable antecedents are ignored.


class _Remembered(NamedTuple):
    candidate: Candidate
    state: Floats
    link: Link


class _Found(NamedTuple):
    link: Link
    is_name: bool
    description: str | None


def carry_vectors(record: Record, parts: list[Floats]) -> None:
    """Keep the (words, width) vectors of a sentence's windows in its record."""
    steps = (np.concatenate(parts) * _VECTOR_SCALE).round().clip(-127, 127).astype(np.int8)
    cast(Any, record)[VECTORS_KEY] = base64.b64encode(steps.tobytes()).decode()


def link_entities(
    records: Iterable[Record], scorer: Scorer, subwords: Subwords
) -> Iterator[Record]:
    """Yield one document's records with their mentions.

    An entity's fullest name may come last, so the records wait until the document ends.
    """
    for part in make_blocks(_DocumentLinker(scorer, subwords).link(records), _PART_WORDS):
        for waiting, links in part:
            is_packed = isinstance(waiting, bytes)
            section = pickle.loads(zlib.decompress(waiting)) if is_packed else waiting
            mentions = (mention for record in section for mention in record["mentions"])
            for mention, link in zip(mentions, links, strict=True):
                entity = link.entity.whole
                mention.update(entity=entity.number, type=entity.type, name=link.name)
                mention["score"] = round(link.score, 4)
                if mention["form"] == "name" and entity.fullest and not entity.proper_name:
                    mention["form"] = "description"
            yield from section


class _DocumentLinker:
    def __init__(self, scorer: Scorer, subwords: Subwords) -> None:
        self.scorer, self.subwords, self.settings = scorer, subwords, scorer.settings
        self.language = get_language(self.settings.language)
        self.clusters, self.first_word = Clusters(), 0
        self.remembered: list[_Remembered] = []

    def link(self, records: Iterable[Record]) -> Iterator[tuple[tuple[Any, list[Link]], int]]:
        """Yield each section's records with its mentions' links, and its number of words."""
        for originals in split_sections(records):
            copies = [_without_mentions(record) for record in originals]
            section = Section(copies, self.subwords, self.settings.relations)
            links = self._link_section(section, self._score_words(section, originals))
            self.first_word += (words := len(section.words))
            is_long = self.first_word > _UNPACKED_WORDS
            yield (zlib.compress(pickle.dumps(copies), 1) if is_long else copies, links), words

    def _score_words(self, section: Section, records: list[Record]) -> dict[str, Floats]:
        """Return what `score_mentions` gives, with one row for each word of the section."""
        if not self.settings.linker_adapters:
            packed = b"".join(
                base64.b64decode(cast(Any, record)[VECTORS_KEY]) for record in records
            )
            steps = np.frombuffer(packed, np.int8).reshape(len(section.words), -1)
            vectors = steps.astype(np.float32) / _VECTOR_SCALE
        scores = []
        for words in section.passages:  # One at a time, so that no work is spent on padding.
            inputs = passage_inputs([(section, words)])
            if self.settings.linker_adapters:
                inputs |= encoder_inputs([(section, words)], self.subwords.padding_id)
            else:
                inputs["word_vectors"] = vectors[None, words.start : words.stop]
            scores.append(self.scorer.run_linker("score_mentions", inputs))
        return {key: np.concatenate([part[key][0] for part in scores]) for key in scores[0]}

    def _link_section(self, section: Section, scores: dict[str, Floats]) -> list[Link]:
        """Add mentions to the section's records, and return their links in the same order."""
        types = _softmax(scores["type_logits"])
        is_head = 1 - types[:, 0] > MENTION_PROBABILITY
        # The later words of a name, such as `Berg` in `Karl Berg`, are no mention by themselves.
        is_flat = [name == "flat" for sentence in section.sentences for name in sentence.relations]
        if not (heads := np.flatnonzero(is_head & ~(is_head[section.parents] & is_flat)).tolist()):
            return []
        earlier = self.remembered
        candidates = [item.candidate for item in earlier]
        candidates += [describe(section, head, self.first_word) for head in heads]
        states = np.vstack([*(item.state for item in earlier), scores["word_states"][heads]])
        antecedents = self._antecedents(candidates, states)[len(earlier) :]

        links = [item.link for item in earlier]
        forms = [MENTION_FORMS[form] for form in scores["form_logits"][heads].argmax(1).tolist()]
        found: dict[int, _Found] = {}
        for word, form, choices, votes in zip(
            heads, forms, antecedents, types[heads, 1:].tolist(), strict=True
        ):
            sentence = section.sentence_at(word)
            head = word - sentence.start
            span, name = mention_span(sentence, head), None
            if form == "name" and is_bare_title(sentence, head, self.language):
                form = "description"
            if form == "name" and sentence.relations[head] != "cc":
                is_person = votes[0] == max(votes)
                words = name_span(sentence, head, span, self.language, is_person=is_person)
                text = sentence.locate(words)["text"]
                name = read_name(text, sentence.words[words.start : words.stop], self.language)
            description = None
            if form != "pronoun" and not name:
                description = sentence.locate(description_span(sentence, head, span))["text"]
            noun = sentence.words[head]
            gender = self.language.pronoun_genders.get(noun.lower(), "")
            weighted = ((links[index], probability) for index, probability in choices)
            links.append(
                link := self.clusters.add(weighted, votes, name, description, gender, noun)
            )
            found[word] = _Found(link, bool(name), description)
            if noun.lower() not in self.language.reflexives:
                for subject in subject_of_object(sentence, head):
                    self._keep_apart(found.get(sentence.start + subject), found[word])
            mention = {"start": span.start, "end": span.stop, "head": head, **sentence.locate(span)}
            mention |= {"form": form}
            sentence.record["mentions"].append(cast(Mention, mention))
        last = np.s_[-_REMEMBERED:]
        self.remembered = list(map(_Remembered, candidates[last], states[last], links[last]))
        return links[len(earlier) :]

    def _keep_apart(self, subject: _Found | None, target: _Found) -> None:
        """In `the union accused Acme`, the two differ. A name stays, or else the surer link."""
        if subject and subject.link.entity.whole is target.link.entity.whole:
            mistaken = min(target, subject, key=lambda each: (each.is_name, each.link.score))
            if not mistaken.is_name:
                self.clusters.separate(mistaken.link, mistaken.description)

    def _antecedents(
        self, candidates: list[Candidate], states: Floats
    ) -> list[list[tuple[int, float]]]:
        """Return each mention's likely antecedents, by index, with their probabilities."""
        inputs = link_inputs([candidates])
        padding = inputs["mention_mask"].shape[1] - len(states)
        inputs["mention_states"] = np.pad(states, [(0, padding), (0, 0)])[None]
        scores = self.scorer.run_linker("score_links", inputs)
        probabilities = _softmax(np.pad(scores["link_logits"][0], [(0, 0), (1, 0)]))[:, 1:]
        mentions, _ = likely = np.nonzero(probabilities[: len(states)] > _MIN_PROBABILITY)
        columns = mentions, scores["antecedents"][0][likely], probabilities[likely]
        choices: list[list[tuple[int, float]]] = [[] for _ in range(len(states))]
        for mention, antecedent, probability in zip(*map(np.ndarray.tolist, columns), strict=True):
            choices[mention].append((antecedent, probability))
        return choices


def _without_mentions(record: Record) -> Record:
    predicted = sorted({*(record.get("predicted") or []), "mentions"})
    return without(record, VECTORS_KEY, "labelled_types") | {"mentions": [], "predicted": predicted}


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
