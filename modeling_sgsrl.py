"""The network. It only scores: a sentence's words first, then each predicate's tags."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, PreTrainedModel, initialization
from transformers.utils.generic import ModelOutput

from .configuration_sgsrl import SgsrlConfig
from .core.arrays import UNKNOWN, Batch
from .core.frames.frame_reader import Decisions
from .core.heads.table import OUTPUT_HEADS
from .core.network.adapters import add_adapters, frozen_names, merge_adapters
from .core.network.crf import Crf
from .core.network.encoder import encoder_options, layers_of, run_lower
from .core.network.guidance import Trees, arc_matrices, guidance_mask, guided_weights
from .core.network.linker import Linker, SentenceReader
from .core.network.losses import count_labels, sum_losses, total_loss
from .core.network.narrow_pass import NarrowPass
from .core.network.parser import HeadScorer
from .core.network.predicate_passes import PairPass, UpperPass, gather
from .core.network.senses import RolesetGuide, SenseScorer, ZeroEmbedding, ZeroLinear
from .core.options import Options, check_request
from .core.passes import run_passes
from .core.runtime.torch_scorer import TorchScorer
from .core.storage.model_files import ENCODER_HUB_OPTIONS, naming_encoder
from .core.storage.remote_code import SavesCodeItself
from .core.storage.saving import complete_repository, saving
from .core.storage.upgrades import WEIGHT_NAMES
from .core.storage.uploading import Publishable
from .core.storage.weights import int8_weights, load_whole

_INDICATOR_WIDTH = 2
_MAX_DEPTH = 32  # A narrow pass sees only the ancestors that are fewer arcs away than this.


@dataclass
class SgsrlOutput(ModelOutput):
    """Rows of `(predicates, ...)` tensors are in order of sentence, then of word."""

    loss: Tensor | None = None  # The terms' means, weighted by the config's `loss_weights`.
    loss_sums: dict[str, Tensor] | None = None  # Divide by `count_labels` for the means.
    emissions: Tensor | None = None  # (predicates, words, tags)
    predicates: Tensor | None = None  # (predicates, 2): the sentence and the word
    heads: Tensor | None = None  # (sentences, words), counted from 1
    decisions: Decisions | None = None  # What `SgsrlProcessor.decode` needs beside the emissions.


class SgsrlModel(SavesCodeItself, Publishable, PreTrainedModel):
    """SG + BERT + CRF (Wang, 2020), with a predicate finder, a sense scorer and a parser."""

    config: SgsrlConfig
    base_model_prefix = "sgsrl"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    # The loss is a mean, so a Trainer must divide it when it accumulates gradients.
    accepts_loss_kwargs = False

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
        for head in OUTPUT_HEADS:
            if head.is_in(config):
                self.add_module(head.layer_name, head.make_layer(hidden, config))

        self.predicate_pass: PairPass | UpperPass | NarrowPass
        if config.predicate_width:
            del layers_of(self.encoder)[config.shared_layers :]
            self.predicate_pass = NarrowPass(hidden, config.predicate_width)
        elif config.shared_layers:
            self.predicate_pass = UpperPass(hidden, config.shared_layers)
        else:
            self.predicate_pass = PairPass(embedding, hidden, marks_predicate=config.mark_predicate)
        output_width = self.predicate_pass.output_width
        if config.senses_inform_roles:
            self.roleset_guide = RolesetGuide(
                output_width,
                embedding,
                self.predicate_pass.input_width,
                config.roles,
                config.dropout,
            )
        self.indicator = nn.Embedding(2, _INDICATOR_WIDTH)
        width = (output_width + _INDICATOR_WIDTH) * (1 if config.guidance == "none" else 2)
        self.classifier = nn.Linear(width, 1 + 2 * len(config.roles))
        self.crf = Crf(
            len(config.roles),
            bio_transitions=config.bio_transitions,
            bio_penalty=config.bio_penalty,
        )
        if config.linker_width:
            depth = config.shared_layers or config.encoder_config.num_hidden_layers
            self.linker = Linker(hidden, depth, config)
        self.post_init()
        if config.lora_rank:
            add_adapters(self.encoder, config.lora_rank, config.lora_from_layer)
        if config.encoder_name:
            frozen = frozen_names(self.encoder).values()
            self._keys_to_ignore_on_save = {f"encoder.{name}" for name in frozen}

    @classmethod
    def from_encoder(cls, name_or_path: str, config: SgsrlConfig, **options: Any) -> Self:
        """Build a model around a pretrained encoder, ready to fine-tune."""
        model = cls(config)
        model.encoder.float()
        model._load_encoder(name_or_path, **options)
        return model

    @classmethod
    def from_pretrained(cls, name_or_path: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """Load a saved model or an export, and refuse one that lacks any weights."""
        source, kwargs["key_mapping"] = name_or_path, WEIGHT_NAMES
        # These are copied first, because reading the config takes them out of `kwargs`.
        hub = {key: kwargs[key] for key in ENCODER_HUB_OPTIONS if key in kwargs}
        if name_or_path and (weights := int8_weights(name_or_path, kwargs)):
            if kwargs.get("config") is None:
                config, kwargs = SgsrlConfig.from_pretrained(
                    name_or_path, return_unused_kwargs=True, **kwargs
                )
                kwargs["config"] = config
            source, kwargs["state_dict"] = None, weights
        load = partial(super().from_pretrained, source, *args)
        loaded = load_whole(load, name_or_path, "sgsrl model", **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        if model.config.encoder_name:
            name, revision = model.config.encoder_name, model.config.encoder_revision
            with naming_encoder(name, revision):
                model._load_encoder(name, revision=revision, **hub)
        return loaded

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | os.PathLike[str], *, processor: Any = None, **kwargs: Any
    ) -> None:
        """Save the weights, the config and the code that loads them, whole or not at all.

        If neither the call nor the folder has a processor, the loaded model's one is copied.
        """
        if not kwargs.pop("is_main_process", True):
            return
        with self._then_push(save_directory, kwargs), saving(save_directory) as draft:
            if processor is not None:
                processor.save_pretrained(draft)
            complete_repository(self.config, draft, Path(save_directory))
            # Otherwise, weights that were renamed on loading would get their old names back.
            kwargs["save_original_format"] = False
            super().save_pretrained(draft, **kwargs)

    def saved_weights(self) -> dict[str, Tensor]:
        """Return the weights that are saved: all but those of a frozen encoder from the Hub."""
        unsaved = self._keys_to_ignore_on_save or ()
        return {name: tensor for name, tensor in self.state_dict().items() if name not in unsaved}

    def merged(self) -> Self:
        """Merge the adapters into the encoder, in place. The scores stay, and come faster."""
        merge_adapters(self.encoder)
        self.config.update({"lora_rank": 0, "encoder_name": None, "encoder_revision": None})
        self._keys_to_ignore_on_save = set()
        return self

    def _load_encoder(self, name_or_path: str, **options: Any) -> None:
        options |= encoder_options(self.config.encoder_config) | {"dtype": torch.float32}
        # `AutoModel` would ask the Hub for an adapter, whatever `local_files_only` says.
        load = partial(type(self.encoder).from_pretrained, name_or_path)
        weights = load_whole(load, name_or_path, "encoder", **options).state_dict()
        renamed = {name: weights[plain] for plain, name in frozen_names(self.encoder).items()}
        self.encoder.load_state_dict(renamed, strict=False)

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
        heads: Tensor,
        linked_starts: Tensor,
        **senses: Tensor,
    ) -> dict[str, Tensor]:
        """Score what a sentence's predicates share. `Arrays` describes the arguments.

        `linked_starts` are the `word_starts` of those words that get `word_vectors`.

        Returns:
            states: (sentences, 1 + words, hidden), with the first special token's state in front.
            predicate_logits: (sentences, words).
            sense_logits: (candidates,).
            head_scores: (sentences, words, words), log probabilities, if the model parses.
            word_vectors: (sentences, words, width), for a linker that reads this pass.
            The `logits_key` of each output head that the model has: (sentences, words, ...).
        """
        layer_states = self._encode_sentences(input_ids, attention_mask)
        states = gather(layer_states[-1], functional.pad(word_starts, (1, 0)))
        features = self.dropout(self.sentence_norm(states[:, 1:]))
        scores = {
            "states": states,
            "predicate_logits": self.finder(features)[..., 0].float(),
            "sense_logits": self.sense_scorer(features, self.get_input_embeddings(), **senses),
        }
        if self.config.parses:
            scores["head_scores"] = self.head_scorer(features, word_ends > 0)
        arcs = arc_matrices(heads, (word_ends > 0).sum(1), scores.get("head_scores"))
        for head in OUTPUT_HEADS:
            if head.is_in(self.config):
                layer = self.get_submodule(head.layer_name)
                scores[head.logits_key] = head.score(layer, features, arcs).float()
        if self.config.linker_width and isinstance(reader := self.linker.reader, SentenceReader):
            frozen_states = reader.frozen_states(layer_states, linked_starts)
            scores["word_vectors"] = reader(frozen_states).float()
        return scores

    def score_frames(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Score the tags of a run of predicates, whose inputs `predicate_runs` gathers.

        Returns:
            emissions: (predicates, words, tags).
            attention: (predicates, words, words), the guided weights, if the model has guidance.
        """
        word_mask, positions = inputs["word_mask"], inputs["positions"]
        role_vectors = hint = None
        if self.config.senses_inform_roles:
            role_vectors, hint = self.roleset_guide.describe(
                self.get_input_embeddings(), inputs["role_functions"], inputs["role_meanings"]
            )
        trees = self._trees(inputs) if self.config.needs_heads else None
        encoded = self.dropout(
            self.predicate_pass(self.encoder, self.sentence_norm, inputs, hint, trees)
        )
        words = torch.arange(word_mask.shape[1], device=positions.device)
        states = torch.cat([encoded, self.indicator((words == positions[:, None]).long())], 2)

        scores = {}
        if self.config.guidance != "none":
            mask = word_mask[:, None].float()
            if trees:
                with torch.autocast(positions.device.type, enabled=False):
                    mask = guidance_mask(self.config.guidance, trees, positions)
            weights = guided_weights(states, mask, word_mask, self.config.guidance_softmax)
            states = torch.cat([weights.to(states.dtype) @ states, states], 2)  # Equation 4.5
            scores["attention"] = weights.float()
        emissions = self.classifier(states)
        if role_vectors is not None:
            emissions = emissions + self.roleset_guide.match(encoded, role_vectors)
        return {"emissions": emissions.float()} | scores

    def score_mentions(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Find the words of some passages that head a mention. `Linker` describes the result."""
        if not isinstance(reader := self.linker.reader, SentenceReader):
            mask, word_starts = inputs.pop("attention_mask"), inputs.pop("word_starts")
            lower = reader.frozen_states(self.encoder, inputs.pop("input_ids"), mask)
            inputs["word_vectors"] = reader(self.encoder, lower, mask, word_starts)
        return self.linker.score_mentions(**inputs)

    def score_links(self, **inputs: Tensor) -> dict[str, Tensor]:
        """Score the antecedents of a section's mentions. `Linker` describes the result."""
        return self.linker.score_links(**inputs)

    def forward(self, input_ids: Tensor, **inputs: Tensor) -> SgsrlOutput:
        """Run both passes over the `Arrays` from `SgsrlProcessor`. With labels, return a loss."""
        inputs["input_ids"] = input_ids
        batch = cast(Batch, {name: tensor.cpu().numpy() for name, tensor in inputs.items()})
        if not self.training:
            arrays = {"frames": batch["predicate_marks"], "heads": batch["heads"]}
            given = [key for key, array in arrays.items() if UNKNOWN not in array]
            check_request(given, Options(), self.config)
        scorer = TorchScorer(self)
        shared, choices, emissions = run_passes(scorer, batch, learning=self.training)
        loss = sums = None
        if "labels" in inputs:
            sums = sum_losses(inputs, shared, choices, emissions, self.crf.chain())
            loss = total_loss(sums, count_labels(inputs), self.config.loss_weights)
        predicates = np.stack([choices.sentence_of, choices.positions], 1)
        return SgsrlOutput(
            loss=loss,
            loss_sums=sums,
            emissions=emissions,
            predicates=torch.as_tensor(predicates, device=input_ids.device),
            heads=torch.as_tensor(choices.heads, device=input_ids.device),
            decisions=None if self.training else Decisions(scorer, batch, choices),
        )

    def _encode_sentences(self, input_ids: Tensor, attention_mask: Tensor) -> list[Tensor]:
        """Return each layer's states. A format-1 export runs a graph here instead."""
        return run_lower(self.encoder, input_ids, attention_mask, self.config.shared_layers)

    def _trees(self, inputs: dict[str, Tensor]) -> Trees:
        """Return each predicate's tree."""
        heads, lengths = inputs["heads"], inputs["lengths"]
        # An exported graph has a fixed number of steps, so it must allow for the longest input.
        is_graph = torch.compiler.is_exporting()
        longest = self.config.encoder_config.max_position_embeddings if is_graph else heads.shape[1]
        if self.config.predicate_width:
            longest = _MAX_DEPTH if is_graph else min(longest, _MAX_DEPTH)
        arcs = arc_matrices(heads, lengths, inputs.get("head_scores"))
        return Trees.from_arcs(arcs, lengths, longest).select(inputs["sentence_of"])
