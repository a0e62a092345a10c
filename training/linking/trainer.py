"""The `Trainer` of a linker, and the model that it starts from."""

import copy
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader

from ...configuration_sgsrl import SPLITTABLE_ENCODERS, SgsrlConfig
from ...core.entities.word_features import Section, split_sections
from ...core.errors import InputError
from ...core.runtime.torch_scorer import TorchScorer
from ...inference.loading import load
from ...inference.torch_models import load_model
from ...labeller_sgsrl import Labeller
from ...modeling_sgsrl import SgsrlModel
from ...processing_sgsrl import SgsrlProcessor
from ..corpus.batching import SentenceBatches
from ..corpus.splits import Corpus
from ..loaders import SeededLoader
from ..output.lineage import trace
from ..settings.arguments import Arguments
from ..starting_model import check_unchanged, extended
from ..trainer import SgsrlTrainer
from .documents import TeacherMentions, documents_in, with_trees
from .frozen_states import FrozenStates
from .objective import LinkerObjective

logger = logging.getLogger(__name__)

_NEW_LINKER = {"linker_width": 256, "linker_layers": 3, "linker_adapters": 0}


class LinkerTrainer(SgsrlTrainer):
    """Trains only the linker, on sections of documents."""

    def __init__(self, arguments: Arguments, corpus: Corpus, teacher: TeacherMentions | None):
        args, data = arguments.training, arguments.data
        if args.world_size > 1:
            raise InputError("a linker trains in one process: start it with `python`")
        model, processor, had_linker = _starting_model(arguments)
        model.to(args.device)
        # This copy runs the frozen encoder as fast as labelling does, and shares the linker.
        fast = copy.deepcopy(model).merged().requires_grad_(False)
        fast.linker, dtype = model.linker, torch.bfloat16 if args.bf16 else torch.float32
        fast.encoder.to(dtype)
        self._scorer = TorchScorer(fast.eval(), dtype=dtype)

        parser = load(
            data.parser or arguments.model.model_name_or_path,
            entities=False,
            cache_dir=arguments.model.cache_dir,
        )
        gold_weight = args.gold_weight if teacher else 1
        parts = [
            (documents_in(with_trees(records, parser)), weight * gold_weight)
            for records, weight in [(corpus.train, 1.0), *corpus.mixed]
        ]
        if teacher:
            held_out = {
                tuple(record["words"]) for part in corpus.scored.values() for _, record in part
            }
            parts.append((_without_held_out(teacher.documents(), held_out), 1.0))
        weighted = [
            (Section(records, processor.examples.subwords, model.config.relations), weight)
            for documents, weight in parts
            for document in documents
            for records in split_sections(document)
        ]
        sections = [section for section, _ in weighted]
        self._words = np.array([len(section.words) for section in sections])
        self._weights = np.array([weight for _, weight in weighted])
        logger.info("An epoch has %s words.", f"{self._words @ self._weights:,.0f}")
        super().__init__(
            model,
            args,
            processing_class=processor,
            train_dataset=range(len(sections)),
            eval_dataset=corpus.dev or None,
            provenance=trace(arguments),
            starts_trained=had_linker,
            objective=LinkerObjective(sections, FrozenStates(self._scorer, processor.examples)),
        )
        model.requires_grad_(False).linker.requires_grad_(True)

    @contextmanager
    def bfloat16_speed_ups(self) -> Iterator[None]:
        """Keep plain attention in bfloat16. The encoder that runs is a copy in bfloat16 already."""
        backend = torch.backends.cuda  # Despite its name, this setting also holds on a CPU.
        was_allowed = backend.fp16_bf16_reduction_math_sdp_allowed()
        backend.allow_fp16_bf16_reduction_math_sdp(True)
        try:
            yield
        finally:
            backend.allow_fp16_bf16_reduction_math_sdp(was_allowed)

    def training_step(self, *args: Any, **kwargs: Any) -> Tensor:
        with sdpa_kernel(SDPBackend.MATH):  # On a CPU, the fused backward pass is far slower.
            return super().training_step(*args, **kwargs)

    def get_train_dataloader(self) -> DataLoader[Any]:
        batches = SentenceBatches(
            self._words,
            self._words,
            batch_cost=self.args.words_per_batch,
            order=self.args.train_sampling_strategy,
            seed=self.args.data_order_seed,
            weights=self._weights,
        )
        return SeededLoader(
            cast(Any, self.train_dataset),
            batch_sampler=batches,
            collate_fn=_collate,
            generator=torch.Generator(),
        )

    def labeller(self) -> Labeller:
        self.model.eval()
        return Labeller(self._scorer, self.processing_class.examples)


def _collate(sections: list[int]) -> dict[str, Tensor]:
    return {"sections": torch.tensor(sections)}


def _without_held_out(documents: list[Any], held_out: set[tuple[str, ...]]) -> list[Any]:
    """Leave out a document if most of its sentences are in the dev or test data."""
    return [
        document
        for document in documents
        if 2 * sum(tuple(record["words"]) in held_out for record in document) <= len(document)
    ]


def _starting_model(arguments: Arguments) -> tuple[SgsrlModel, SgsrlProcessor, bool]:
    """Return the saved model with a linker, its processor, and whether it had that linker."""
    start = arguments.model
    saved, processor = load_model(start.model_name_or_path, cache_dir=start.cache_dir)
    config = saved.config
    if (
        not (config.relations and config.has_ud_heads)
        or config.encoder_config.model_type not in SPLITTABLE_ENCODERS
    ):
        raise InputError(
            "a linker needs a model that gives UD trees with relations, such as english, on one of "
            f"these encoders: {', '.join(SPLITTABLE_ENCODERS)}"
        )
    if config.linker_width and not start.new_linker:
        check_unchanged(arguments, vars(config), list(_NEW_LINKER))
        return saved, processor, True
    given = {key: value for key in _NEW_LINKER if (value := getattr(start, key)) is not None}
    config = SgsrlConfig.from_dict(config.to_dict() | _NEW_LINKER | given)
    config.name_or_path = start.model_name_or_path
    return extended(saved, config), processor, False
