"""The model: sentences in, and out their predicates, senses, heads and each predicate's tags."""

import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, PreTrainedModel, initialization
from transformers.utils import logging
from transformers.utils.generic import ModelOutput

from .configuration_sgsrl import UNKNOWN, SgsrlConfig
from .crf_sgsrl import IMPOSSIBLE, Crf, log_likelihood, span_log_probabilities, viterbi
from .decoding_sgsrl import Decoder, Decoding, agreeing_spans
from .encoder_sgsrl import encoder_options, padding_bias, pair_inputs, run_lower, run_upper
from .parser_sgsrl import HeadScorer, best_trees, heads_to_columns
from .records_sgsrl import InputError
from .repository_sgsrl import complete_repository
from .syntax_sgsrl import Trees, guidance_mask, guided_weights

_INDICATOR_WIDTH = 2
_SENSE_WIDTH = 128
_MAX_DISTANCE = 8
# Keeps the predicate's state from drowning a word's own before training has begun.
_PREDICATE_SCALE = 0.3
# Predicates pass through the encoder in runs of similar length and about this many positions.
_RUN_POSITIONS = {"cpu": 1536}
_ACCELERATOR_RUN_POSITIONS = 32768


@dataclass
class SgsrlOutput(ModelOutput):
    """Rows of `(predicates, ...)` tensors are in order of sentence, then of word."""

    loss: Tensor | None = None  # The sum of the terms' means.
    loss_sums: dict[str, Tensor] | None = None  # Divide by `count_labels` for the means.
    emissions: Tensor | None = None  # (predicates, words, tags)
    predicates: Tensor | None = None  # (predicates, 2): the sentence and the word
    predicate_scores: Tensor | None = None  # (predicates,): 1 where given
    heads: Tensor | None = None  # (sentences, words), counted from 1
    # The rest is left out in training mode.
    sense_logits: Tensor | None = None  # (predicates, senses)
    tags: Tensor | None = None  # (predicates, words)
    span_scores: Tensor | None = None  # (predicates, words): a span's is at its last word
    raw_tags: Tensor | None = None  # (predicates, words)
    attention: Tensor | None = None  # (predicates, words, words): the guided attention's weights


@dataclass
class _Sentences:
    """What the sentence pass hands to the passes for each predicate."""

    input_ids: Tensor
    subwords: Tensor  # (sentences,)
    word_starts: Tensor
    word_ends: Tensor
    lengths: Tensor  # (sentences,)
    states: Tensor | None = None  # (sentences, 1 + words, hidden), the first subword's in front
    trees: Trees | None = None


def count_labels(batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Return the denominator of each loss term, for a batch with labels."""
    return {
        "tags": (batch["labels"][:, :, 0] >= 0).sum(),
        "heads": (batch["head_labels"] >= 0).sum(),
        "predicates": (batch["predicate_labels"] >= 0).sum(),
        "senses": (batch["sense_labels"] >= 0).sum(),
    }


class SgsrlModel(PreTrainedModel):
    """SG + BERT + CRF (Wang, 2020), with a predicate finder, a sense classifier and a parser."""

    config: SgsrlConfig
    config_class = SgsrlConfig
    base_model_prefix = "sgsrl"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: SgsrlConfig) -> None:
        super().__init__(config)
        hidden = config.encoder_config.hidden_size
        self.encoder = AutoModel.from_config(
            config.encoder_config, **encoder_options(config.encoder_config)
        )
        self.dropout = nn.Dropout(config.dropout)

        self.sentence_norm = nn.LayerNorm(hidden)
        self.finder = nn.Linear(hidden, 1)
        self.head_scorer = HeadScorer(hidden, config.dropout)
        self.sense_features = nn.Sequential(nn.Linear(hidden, _SENSE_WIDTH), nn.GELU())
        self.sense_classifier = nn.Linear(_SENSE_WIDTH, max(config.num_senses, 1))

        if config.shared_layers:
            self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, hidden)
            self.predicate_projection = nn.Linear(hidden, hidden, bias=False)
        elif config.mark_predicate:
            self.mark = nn.Embedding(2, self.get_input_embeddings().weight.shape[1])
        self.indicator = nn.Embedding(2, _INDICATOR_WIDTH)
        width = (hidden + _INDICATOR_WIDTH) * (1 if config.guidance == "none" else 2)
        self.classifier = nn.Linear(width, 1 + 2 * len(config.roles))
        self.crf = Crf(
            len(config.roles),
            bio_transitions=config.bio_transitions,
            bio_penalty=config.bio_penalty,
        )
        self.post_init()

    @classmethod
    def from_encoder(cls, name_or_path: str, config: SgsrlConfig, **options: Any) -> Self:
        """Build a model around a pretrained encoder, ready to fine-tune."""
        model = cls(config)
        options |= encoder_options(config.encoder_config)
        # The library would list the pooler and the pretraining heads, which are meant to go.
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        try:
            pretrained, report = AutoModel.from_pretrained(
                name_or_path, dtype=torch.float32, output_loading_info=True, **options
            )
        finally:
            logging.set_verbosity(verbosity)
        _check_whole(report, f"{name_or_path} is not a whole encoder")
        model.encoder.float().load_state_dict(pretrained.state_dict())
        return model

    @classmethod
    def from_pretrained(cls, name_or_path: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """Load a saved model, and refuse one that would be left with random weights."""
        wants_report = kwargs.pop("output_loading_info", False)
        loaded: Any = super().from_pretrained(
            name_or_path, *args, output_loading_info=True, **kwargs
        )
        model, report = loaded
        _check_whole(report, f"{name_or_path} is not a whole sgsrl model")
        return (model, report) if wants_report else model

    def save_pretrained(
        self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any
    ) -> None:
        """Save the weights and config, with all the code that loads them."""
        complete_repository(self.config, save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    def get_input_embeddings(self) -> Any:
        return self.encoder.get_input_embeddings()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)  # type: ignore[no-untyped-call]
        if isinstance(module, Crf):
            for parameter in module.parameters():
                initialization.zeros_(parameter)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        predicates: Tensor,
        heads: Tensor,
        constituents: Tensor | None = None,
        labels: Tensor | None = None,
        head_labels: Tensor | None = None,
        predicate_labels: Tensor | None = None,
        sense_labels: Tensor | None = None,
        decoding: Decoding | None = None,
        output_attention: bool = False,
    ) -> SgsrlOutput:
        """Label a batch from `SgsrlProcessor`.

        Args:
            input_ids: (sentences, subwords), as is `attention_mask`.
            word_starts: (sentences, words), each word's first subword.
            word_ends: (sentences, words), exclusive; 0 on padding.
            predicates: (sentences, words): 1, 0, or -100 for the model to decide.
            heads: (sentences, words), counted from 1; a row of -100 for the model to parse.
            constituents: (sentences, constituents, 2), for decoding against a parse.
            labels: (sentences, frames, words), the tags of each given predicate in turn.
            head_labels: (sentences, words), as are `predicate_labels` and `sense_labels`.
                The four kinds of labels come together. A negative label is not learnt from.
        """
        config = self.config
        word_mask = word_ends > 0
        sentences = _Sentences(
            input_ids, attention_mask.sum(1), word_starts, word_ends, word_mask.sum(1)
        )
        undecided = (predicates == UNKNOWN) & word_mask
        unparsed = heads[:, 0] == UNKNOWN
        if not config.finds_predicates and not self.training and undecided.any():
            raise InputError(
                "this model cannot find predicates, as it was trained on partly labelled "
                "sentences only: give each record its predicates as 'frames'"
            )

        subword_states = self.encode_sentences(input_ids, attention_mask)
        sentences.states = _gather(subword_states, functional.pad(word_starts, (1, 0)))
        features = self.dropout(self.sentence_norm(sentences.states[:, 1:]))
        predicate_logits = self.finder(features)[..., 0].float()
        head_scores = self.head_scorer(features, word_mask) if config.parses else None

        chosen = predicates == 1
        if not self.training:
            chosen = chosen | (undecided & (predicate_logits > 0))
        rows = chosen.nonzero()
        heads, sentences.trees = self._parse(heads, unparsed, head_scores, word_mask)
        emissions, attention = self._score_tags(sentences, rows, output_attention)
        sense_logits = self.sense_classifier(self.sense_features(features[chosen])).float()

        outputs: dict[str, Any] = {
            "emissions": emissions,
            "predicates": rows,
            "predicate_scores": torch.where(undecided, predicate_logits.sigmoid(), 1.0)[chosen],
            "heads": heads,
            "attention": attention,
        }
        if labels is not None:
            assert head_labels is not None and predicate_labels is not None
            assert sense_labels is not None
            sums = {
                "tags": self._tag_loss(emissions, labels, predicates, chosen, sentences.lengths),
                "heads": _head_loss(head_scores, head_labels),
                "predicates": _predicate_loss(predicate_logits, predicate_labels),
                "senses": functional.cross_entropy(
                    sense_logits, sense_labels[chosen], reduction="sum"
                ),
            }
            counts = count_labels(
                {
                    "labels": labels,
                    "head_labels": head_labels,
                    "predicate_labels": predicate_labels,
                    "sense_labels": sense_labels,
                }
            )
            outputs["loss_sums"] = sums
            outputs["loss"] = sum(sums[term] / counts[term].clamp(min=1) for term in sums)
        if not self.training:
            outputs["sense_logits"] = sense_logits
            outputs |= self.decode(
                emissions, rows, sentences.lengths, heads, constituents, decoding or Decoding()
            )
        return SgsrlOutput(**outputs)

    def encode_sentences(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """Run the pass that a sentence's predicates share: (sentences, subwords, hidden)."""
        if self.config.shared_layers:
            return run_lower(self.encoder, input_ids, attention_mask, self.config.shared_layers)
        states: Tensor = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        return states

    def encode_pairs(self, marks: Tensor, input_ids: Tensor, **inputs: Tensor) -> Tensor:
        """Run the whole encoder on sentence-predicate pairs: (predicates, subwords, hidden)."""
        embeddings = self.get_input_embeddings()(input_ids)
        if self.config.mark_predicate:
            embeddings = embeddings + self.mark(marks)
        states: Tensor = self.encoder(inputs_embeds=embeddings, **inputs)[0]
        return states

    def encode_upper(self, states: Tensor, bias: Tensor) -> Tensor:
        """Run the layers that are not shared: (predicates, 1 + words, hidden)."""
        return run_upper(self.encoder, states, bias, self.config.shared_layers)

    @torch.no_grad()
    def decode(
        self,
        emissions: Tensor,
        rows: Tensor,
        sentence_lengths: Tensor,
        heads: Tensor,
        constituents: Tensor | None,
        decoding: Decoding,
    ) -> dict[str, Tensor]:
        """Return the best `tags` under the constraints, their `span_scores`, and any `raw_tags`."""
        sentence_of, lengths = rows[:, 0], sentence_lengths[rows[:, 0]]
        if decoding.parse_penalty and decoding.parse_test == "heads" and (heads == UNKNOWN).any():
            raise InputError("decoding against the parse needs 'heads': this model cannot parse")
        decoded = {}
        if decoding.raw_tags:
            decoded["raw_tags"] = viterbi(self.crf.chain(), emissions, lengths)
        if self.config.predicate_in_v:
            tags = self.config.id2label or {}
            is_v = [tag[2:] in ("V", "C-V") for tag in tags.values()]
            barred = ~torch.tensor(is_v, device=emissions.device) * IMPOSSIBLE
            places = (torch.arange(len(rows), device=rows.device), rows[:, 1])
            emissions = emissions.index_put(places, barred, accumulate=True)

        @functools.cache
        def agreement(sentence: int) -> Any:
            phrases = None if constituents is None else constituents[sentence]
            return agreeing_spans(decoding.parse_test, heads[sentence], phrases)

        chain = self.crf.chain(well_formed=True)
        sentence_list = sentence_of.tolist()
        decoded["tags"] = Decoder(self.config.roles, chain, decoding)(
            emissions,
            lengths,
            torch.bincount(sentence_of)[sentence_of],
            lambda row: agreement(sentence_list[row]),
        )
        scores = span_log_probabilities(chain, emissions, decoded["tags"], lengths).exp()
        slope, intercept = self.config.span_calibration
        decoded["span_scores"] = (slope * scores.logit(eps=1e-6) + intercept).sigmoid()
        return decoded

    def _parse(
        self, given: Tensor, unparsed: Tensor, scores: Tensor | None, word_mask: Tensor
    ) -> tuple[Tensor, Trees | None]:
        """Fill in the heads that were not given, and build the trees that guide attention."""
        config = self.config
        heads = given
        is_soft = config.guidance_heads == "distribution"
        if scores is not None and not (self.training and (is_soft or not config.needs_heads)):
            heads = given.index_put((unparsed,), best_trees(scores[unparsed], word_mask[unparsed]))
        if not config.needs_heads:
            return heads, None
        width = heads.shape[1]
        arcs = functional.one_hot(heads_to_columns(heads), width).float()
        if scores is not None and is_soft:
            arcs = torch.where(unparsed[:, None, None], scores.detach().exp(), arcs)
        arcs = arcs * word_mask[..., None] * (1 - torch.eye(width, device=arcs.device))
        return heads, Trees.from_arcs(arcs, word_mask.sum(1))

    def _score_tags(
        self, sentences: _Sentences, rows: Tensor, output_attention: bool
    ) -> tuple[Tensor, Tensor | None]:
        """Return every predicate's emissions and, if asked, its guided attention."""
        words = sentences.word_starts.shape[1]
        emissions = torch.zeros(len(rows), words, len(self.crf.end), device=rows.device)
        attention = emissions.new_zeros(len(rows), words, words) if output_attention else None
        for run, width in self._runs(sentences.lengths[rows[:, 0]]):
            scores, weights = self._score_run(sentences, rows[run, 0], rows[run, 1], width)
            emissions[run, :width] = scores.float()
            if attention is not None and weights is not None:
                attention[run, :width, :width] = weights
        return emissions, attention

    def _runs(self, lengths: Tensor) -> Iterator[tuple[Tensor, int]]:
        """Group predicates by sentence length, to bound memory and spend little on padding."""
        positions = _RUN_POSITIONS.get(lengths.device.type, _ACCELERATOR_RUN_POSITIONS)
        lengths, order = lengths.sort(descending=True, stable=True)
        widths = lengths.tolist()
        start = 0
        while start < len(widths):
            end = start + max(positions // widths[start], 1)
            yield order[start:end], widths[start]
            start = end

    def _score_run(
        self, sentences: _Sentences, sentence_of: Tensor, predicates: Tensor, width: int
    ) -> tuple[Tensor, Tensor | None]:
        config = self.config
        positions = torch.arange(width, device=predicates.device)
        word_mask = positions < sentences.lengths[sentence_of, None]
        offsets = positions - predicates[:, None]  # (predicates, words)
        mask = word_mask[:, None].float()
        if sentences.trees is not None:
            trees = sentences.trees.select(sentence_of, width)
            with torch.autocast(predicates.device.type, enabled=False):
                mask = guidance_mask(config.guidance, trees, predicates)

        if config.shared_layers:
            assert sentences.states is not None
            states = sentences.states[sentence_of, : 1 + width]
            marks = self.distance(offsets.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
            own = self.sentence_norm(_gather(states, 1 + predicates[:, None]))
            marks = marks + self.predicate_projection(own) * _PREDICATE_SCALE
            bias = padding_bias(functional.pad(word_mask, (1, 0), value=True), states.dtype)
            states = self.encode_upper(states + functional.pad(marks, (0, 0, 1, 0)), bias)[:, 1:]
        else:
            starts = sentences.word_starts[sentence_of, :width]
            first = sentences.word_starts[sentence_of, predicates]
            last = sentences.word_ends[sentence_of, predicates]
            inputs = pair_inputs(
                config,
                sentences.input_ids[sentence_of],
                sentences.subwords[sentence_of],
                first,
                last,
            )
            subwords = torch.arange(inputs["input_ids"].shape[1], device=predicates.device)
            marks = ((subwords >= first[:, None]) & (subwords < last[:, None])).long()
            states = _gather(self.encode_pairs(marks, **inputs), starts)

        states = torch.cat([self.dropout(states), self.indicator((offsets == 0).long())], 2)
        if config.guidance == "none":
            return self.classifier(states), None
        weights = guided_weights(states, mask, word_mask, config.guidance_softmax)
        guided = weights.to(states.dtype) @ states
        return self.classifier(torch.cat([guided, states], 2)), weights  # Equation 4.5

    def _tag_loss(
        self, emissions: Tensor, labels: Tensor, predicates: Tensor, chosen: Tensor, lengths: Tensor
    ) -> Tensor:
        given = predicates == 1
        sentence_of = chosen.nonzero()[:, 0]
        tags = labels[sentence_of, (given.cumsum(1) - 1)[chosen]]
        is_labelled = given[chosen] & (tags[:, 0] >= 0)
        scores = log_likelihood(
            self.crf.chain(), emissions, tags.clamp(min=0), lengths[sentence_of]
        )
        return -(scores * is_labelled).sum()


def _check_whole(loading_report: dict[str, Any], complaint: str) -> None:
    if missing := sorted(loading_report["missing_keys"]):
        names = ", ".join(missing[:3]) + (", ..." if len(missing) > 3 else "")
        raise InputError(f"{complaint}: it lacks {len(missing)} weights ({names})")


def _head_loss(scores: Tensor | None, heads: Tensor) -> Tensor:
    if scores is None:
        return torch.zeros((), device=heads.device)
    return -(scores.gather(2, heads_to_columns(heads)[..., None])[..., 0] * (heads >= 0)).sum()


def _predicate_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits, (labels == 1).float(), weight=(labels >= 0).float(), reduction="sum"
    )


def _gather(states: Tensor, positions: Tensor) -> Tensor:
    """Pick (rows, n) positions from (rows, positions, hidden) states."""
    return states[torch.arange(len(states), device=states.device)[:, None], positions]


SgsrlModel.register_for_auto_class("AutoModel")
