"""The network. It only scores: a sentence's words first, then each predicate's tags."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, PreTrainedModel, initialization
from transformers.utils.generic import ModelOutput

from .choices_sgsrl import check_abilities, choose
from .configuration_sgsrl import SgsrlConfig
from .crf_sgsrl import Crf
from .encoder_sgsrl import encoder_options
from .frames_sgsrl import Decisions
from .losses_sgsrl import count_labels, sum_losses
from .parser_sgsrl import HeadScorer
from .passes_sgsrl import PairPass, UpperPass, gather
from .pushing_sgsrl import Publishable
from .repository_sgsrl import complete_repository, saving
from .runs_sgsrl import SENTENCE_INPUTS, Budget, predicate_runs
from .senses_sgsrl import RolesetGuide, SenseScorer, ZeroEmbedding, ZeroLinear
from .settings_sgsrl import PARTS_OF_SPEECH
from .syntax_sgsrl import Trees, arc_matrices, guidance_mask, guided_weights
from .weights_sgsrl import FORMAT_1_NAMES, load_whole

_INDICATOR_WIDTH = 2


@dataclass
class SgsrlOutput(ModelOutput):
    """Rows of `(predicates, ...)` tensors are in order of sentence, then of word."""

    loss: Tensor | None = None  # The sum of the terms' means.
    loss_sums: dict[str, Tensor] | None = None  # Divide by `count_labels` for the means.
    emissions: Tensor | None = None  # (predicates, words, tags)
    predicates: Tensor | None = None  # (predicates, 2): the sentence and the word
    heads: Tensor | None = None  # (sentences, words), counted from 1
    decisions: Decisions | None = None  # What `SgsrlProcessor.decode` needs beside the emissions.


class SgsrlModel(Publishable, PreTrainedModel):
    """SG + BERT + CRF (Wang, 2020), with a predicate finder, a sense scorer and a parser."""

    config: SgsrlConfig
    config_class = SgsrlConfig
    base_model_prefix = "sgsrl"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: SgsrlConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(
            config.encoder_config, **encoder_options(config.encoder_config)
        )
        hidden = config.encoder_config.hidden_size
        embedding = self.get_input_embeddings().weight.shape[1]
        self.dropout = nn.Dropout(config.dropout)

        self.sentence_norm = nn.LayerNorm(hidden)
        self.finder = nn.Linear(hidden, 1)
        self.head_scorer = HeadScorer(hidden, config.dropout)
        self.sense_scorer = SenseScorer(
            hidden, embedding, config.num_senses, reads_lexicon=config.reads_lexicon
        )
        if config.names_pos:
            self.pos_classifier = nn.Linear(hidden, len(PARTS_OF_SPEECH))

        self.predicate_pass = (
            UpperPass(hidden, config.shared_layers)
            if config.shared_layers
            else PairPass(embedding, marks_predicate=config.mark_predicate)
        )
        if config.senses_inform_roles:
            self.roleset_guide = RolesetGuide(
                hidden, embedding, self.predicate_pass.input_width, config.roles, config.dropout
            )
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
        options |= encoder_options(config.encoder_config) | {"dtype": torch.float32}
        pretrained = load_whole(AutoModel.from_pretrained, name_or_path, "encoder", **options)
        model.encoder.float().load_state_dict(pretrained.state_dict())
        return model

    @classmethod
    def from_pretrained(cls, name_or_path: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """Load a saved model, and refuse one that would be left with random weights."""
        kwargs["key_mapping"] = FORMAT_1_NAMES
        return load_whole(super().from_pretrained, name_or_path, "sgsrl model", *args, **kwargs)

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | os.PathLike[str], *, processor: Any = None, **kwargs: Any
    ) -> None:
        """Save the weights, the config and the code that loads them, whole or not at all.

        Without a `processor`, a folder that has none gets the one that the model was loaded with.
        """
        if not kwargs.pop("is_main_process", True):
            return
        with self._then_push(save_directory, kwargs), saving(save_directory) as draft:
            if processor is not None:
                processor.save_pretrained(draft)
            complete_repository(self.config, draft, Path(save_directory))
            kwargs["save_original_format"] = False  # Or format 1's names would be put back.
            super().save_pretrained(draft, **kwargs)

    def get_input_embeddings(self) -> Any:
        return self.encoder.get_input_embeddings()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)  # type: ignore[no-untyped-call]
        if isinstance(module, Crf | ZeroEmbedding | ZeroLinear):
            for parameter in module.parameters():
                initialization.zeros_(parameter)

    def score_sentences(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        **senses: Tensor,
    ) -> dict[str, Tensor]:
        """Score what a sentence's predicates share. `forward` describes the arguments.

        Returns:
            states: (sentences, 1 + words, hidden), with the first subword's in front.
            predicate_logits: (sentences, words).
            sense_logits: (candidates,).
            head_scores: (sentences, words, words), log probabilities, if the model parses.
            pos_logits: (sentences, words, 4), if the model names parts of speech.
        """
        subwords = self.predicate_pass.encode_sentences(self.encoder, input_ids, attention_mask)
        states = gather(subwords, functional.pad(word_starts, (1, 0)))
        features = self.dropout(self.sentence_norm(states[:, 1:]))
        scores = {
            "states": states,
            "predicate_logits": self.finder(features)[..., 0].float(),
            "sense_logits": self.sense_scorer(features, self.get_input_embeddings(), **senses),
        }
        if self.config.parses:
            scores["head_scores"] = self.head_scorer(features, word_ends > 0)
        if self.config.names_pos:
            scores["pos_logits"] = self.pos_classifier(features).float()
        return scores

    def score_frames(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Score the tags of a run of predicates, whose inputs `predicate_runs` gathers.

        Returns:
            emissions: (predicates, words, tags).
            attention: (predicates, words, words), the guided weights, if the model has guidance.
        """
        word_mask, positions = inputs["word_mask"], inputs["positions"]
        slots = hint = None
        if self.config.senses_inform_roles:
            described = inputs["role_functions"], inputs["role_meanings"]
            slots = self.roleset_guide.describe(self.get_input_embeddings(), *described)
            hint = self.roleset_guide.hint(slots)
        encoded = self.dropout(self.predicate_pass(self, inputs, hint))
        words = torch.arange(word_mask.shape[1], device=positions.device)
        states = torch.cat([encoded, self.indicator((words == positions[:, None]).long())], 2)

        scores = {}
        if self.config.guidance != "none":
            mask = self._guidance(inputs) if "heads" in inputs else word_mask[:, None].float()
            weights = guided_weights(states, mask, word_mask, self.config.guidance_softmax)
            states = torch.cat([weights.to(states.dtype) @ states, states], 2)  # Equation 4.5
            scores["attention"] = weights.float()
        emissions = self.classifier(states)
        if slots is not None:
            emissions = emissions + self.roleset_guide.match(encoded, slots)
        return {"emissions": emissions.float()} | scores

    def forward(self, input_ids: Tensor, **inputs: Tensor) -> SgsrlOutput:
        """Run both passes over a batch from `SgsrlProcessor`, and give the loss of any labels.

        Args:
            input_ids: (sentences, subwords), as is `attention_mask`.
            word_starts: (sentences, words), each word's first subword.
            word_ends: (sentences, words), exclusive; 0 on padding.
            predicate_marks: (sentences, words): 1, 0, or -100 for the model to decide.
            heads: (sentences, words), counted from 1; a row of -100 for the model to parse.
            constituents: (sentences, constituents, 2), for decoding against a parse.
            candidates: (candidates, 5): a sentence, then a `Candidate` whose sense is a row of
                the `sense_*` and `role_*` tables, which `RolesetTable` makes.
            labels: (sentences, frames, words), the tags of each given predicate in turn.
            head_labels: (sentences, words), as are `predicate_labels`, `pos_labels` and
                `sense_labels`, which is the right one's rank among the word's candidates.
                All kinds of labels come together. A negative label is not learnt from.
        """
        inputs["input_ids"] = input_ids
        settings, device = self.config.settings, input_ids.device
        batch = {name: tensor.cpu().numpy() for name, tensor in inputs.items()}
        if not self.training:
            check_abilities(settings, batch)
        shared = self.score_sentences(**{name: inputs[name] for name in SENTENCE_INPUTS})
        choices = choose(settings, batch, on_host(shared), learning=self.training)

        shape = len(choices.positions), batch["heads"].shape[1], len(self.crf.end)
        emissions = torch.zeros(shape, device=device)
        for run in predicate_runs(settings, batch, shared, choices, Budget.for_device(device.type)):
            scores = self.score_frames(**on_device(run.inputs, device))
            emissions[run.rows, : run.width] = scores["emissions"]

        loss = sums = None
        if "labels" in inputs:
            sums = sum_losses(inputs, shared, choices, emissions, self.crf.chain())
            counts = count_labels(inputs)
            loss = torch.stack([sums[term] / counts[term].clamp(min=1) for term in sums]).sum()
        rows = on_device({"sentence": choices.sentence_of, "word": choices.positions}, device)
        return SgsrlOutput(
            loss=loss,
            loss_sums=sums,
            emissions=emissions,
            predicates=torch.stack(list(rows.values()), 1),
            heads=torch.as_tensor(choices.heads, device=device),
            decisions=None
            if self.training
            else Decisions(settings, self.crf.arrays(), batch, choices),
        )

    def _guidance(self, inputs: dict[str, Tensor]) -> Tensor:
        """Return each predicate's mask, (predicates, words, words)."""
        heads, lengths = inputs["heads"], inputs["lengths"]
        # A graph cannot loop by its input's length, so an export allows for the longest.
        is_graph = torch.compiler.is_exporting()
        longest = self.config.encoder_config.max_position_embeddings if is_graph else heads.shape[1]
        with torch.autocast(heads.device.type, enabled=False):
            arcs = arc_matrices(heads, lengths, inputs.get("head_scores"))
            trees = Trees.from_arcs(arcs, lengths, longest).select(inputs["sentence_of"])
            return guidance_mask(self.config.guidance, trees, inputs["positions"])


def on_host(shared: dict[str, Tensor]) -> dict[str, Any]:
    """Copy the sentence scores that decisions read. The states stay where they are."""
    return {name: own.detach().cpu().numpy() for name, own in shared.items() if name != "states"}


def on_device(arrays: dict[str, Any], device: torch.device) -> dict[str, Tensor]:
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}


SgsrlModel.register_for_auto_class("AutoModel")
