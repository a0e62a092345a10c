"""The flags of `TrainingArguments` that a run supports, and the checks on the values of flags."""

import math
from collections.abc import Callable
from typing import Any

import langcodes

from ...core.errors import InputError
from ...core.language_codes import language_code
from ...data.corpora.public import CORPORA

# Every other flag of `TrainingArguments` is refused, so that a new one is never silently ignored.
_TRAINER_FLAGS_BY_TOPIC = {
    "the run": "do_train do_eval do_predict resume_from_checkpoint seed data_seed full_determinism",
    "its length": "num_train_epochs max_steps gradient_accumulation_steps ignore_data_skip",
    "optimizer": "optim weight_decay adam_beta1 adam_beta2 adam_epsilon max_grad_norm "
    "lr_scheduler_type lr_scheduler_kwargs",
    "hardware": "bf16 fp16 tf32 torch_compile torch_compile_backend torch_compile_mode "
    "torch_empty_cache_steps activation_checkpointing activation_checkpointing_kwargs "
    "gradient_checkpointing gradient_checkpointing_kwargs",
    "loader": "dataloader_num_workers dataloader_pin_memory dataloader_persistent_workers "
    "dataloader_prefetch_factor dataloader_multiprocessing_context",
    "processes": "ddp_backend ddp_timeout ddp_bucket_cap_mb ddp_broadcast_buffers local_rank",
    "evaluation": "eval_steps eval_delay eval_on_start greater_is_better",
    "saving": "save_steps save_only_model",
    "the Hub": "push_to_hub hub_token hub_model_id hub_strategy hub_always_push hub_revision",
    "logs": "logging_strategy logging_first_step log_level log_level_replica log_on_each_node "
    "disable_tqdm skip_memory_metrics include_num_input_tokens_seen report_to run_name project "
    "trackio_space_id trackio_bucket_id trackio_static_space_id",
}
TRAINER_FLAGS = frozenset(" ".join(_TRAINER_FLAGS_BY_TOPIC.values()).split())

# Added to the error message for the unsupported flags that people often try.
ADVICE = {
    "per_device_eval_batch_size": "evaluation makes its own batches, which change no figure",
    "auto_find_batch_size": "lower predicates_per_batch, and raise gradient_accumulation_steps",
    "bf16_full_eval": "evaluation labels as `sgsrl predict` does",
    "fp16_full_eval": "evaluation labels as `sgsrl predict` does",
    "save_on_each_node": "only resuming needs a folder that the machines share",
    "label_smoothing_factor": "the CRF's loss has no smoothing",
    "fsdp": "several processes each hold the whole model",
    "deepspeed": "several processes each hold the whole model",
}

# The other optimizers of transformers need extra packages, or ignore our learning rates.
_OPTIMIZERS = ("adamw_torch", "adamw_torch_fused", "adafactor", "adagrad", "rmsprop", "sgd")

# Each range as an error message words it, with its test and the flags that must pass the test.
_RANGES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "above 0": (
        lambda value: 0 < value < math.inf,
        "num_train_epochs predicates_per_batch per_device_train_batch_size max_subwords "
        "gradient_accumulation_steps head_learning_rate unlabeled_ratio max_train_samples "
        "max_eval_samples save_total_limit save_steps eval_steps logging_steps adam_epsilon "
        "dataloader_prefetch_factor ddp_timeout words_per_batch linker_width muon_learning_rate "
        "keep_units keep_roles",
    ),
    "0 or more": (
        lambda value: 0 <= value < math.inf,
        "learning_rate weight_decay warmup_steps max_grad_norm shared_layers bio_penalty "
        "lora_rank lora_from_layer rewrites unlabeled_from_rest dataloader_num_workers eval_delay "
        "predicate_width linker_layers linker_adapters *_weight",
    ),
    "0 or more, or inf": (lambda value: value >= 0, "parse_penalty"),
    "above 0, or -1": (lambda value: value > 0 or value == -1, "max_steps"),
    "from 0 to 1": (lambda value: 0 <= value <= 1, "gold_head_share min_span_score"),
    "above 0 and at most 1": (
        lambda value: 0 < value <= 1,
        "train_fraction unlabeled_fraction layer_decay",
    ),
    "at least 0 and below 1": (
        lambda value: 0 <= value < 1,
        "dropout encoder_dropout start_share adam_beta1 adam_beta2",
    ),
    "from 0 to 4294967295": (lambda value: 0 <= value < 2**32, "seed data_seed"),
    f"one of {', '.join(_OPTIMIZERS)}": (lambda value: value in _OPTIMIZERS, "optim"),
    # The other strategies upload whole checkpoints, which hold local paths.
    "every_save or end": (lambda value: value in ("every_save", "end"), "hub_strategy"),
}


def check_value(name: str, value: Any) -> None:
    """Refuse a value that has the right type, but is empty or out of range."""
    if any(str(item).strip() == "" for item in (value if isinstance(value, list) else [value])):
        raise InputError(f"{name} is empty: give it a value, or leave it out")
    pattern = "*_weight" if name.endswith("_weight") else name
    for wording, (is_in_range, names) in _RANGES.items():
        if pattern in names.split() and not is_in_range(value):
            raise InputError(f"{name} must be {wording}, got {value}")


def standard_code(tag: str) -> str:
    """Return the language of a BCP 47 tag: `pt` for `pt-BR`, for `PT` and for `por`."""
    if not (langcodes.tag_is_valid(tag) and (code := language_code(langcodes.get(tag).language))):
        raise InputError(f"language must be a BCP 47 code such as en, pt or pt-BR, got {tag!r}")
    return code


def check_together(given: dict[str, Any]) -> None:
    """Refuse a setting that would have no effect, because of the other settings."""
    # A value of 0 switches a flag off, except that for `gold_weight` it is a weight like any other.
    switched_on = {name for name, value in given.items() if value or name == "gold_weight"}
    for names, have_no_effect, message in _conflicts(given):
        for name in names.split():
            if name in switched_on and have_no_effect:
                raise InputError(message.format(name))


def _conflicts(given: dict[str, Any]) -> list[tuple[str, Any, str]]:
    """Return rows of flag names, whether those flags would have no effect, and the message."""
    lacks_dev = not (has_dev(given) or given.get("do_train") is False or given.get("do_predict"))
    return [
        (
            "predicates_per_batch",
            given.get("per_device_train_batch_size"),
            "give {} or per_device_train_batch_size, not both",
        ),
        (
            "warmup_steps",
            given.get("lr_scheduler_type") == "constant",
            "{} needs lr_scheduler_type constant_with_warmup, not constant",
        ),
        (
            "unlabeled_from_rest",
            given.get("train_fraction", 1) == 1,
            "{} needs a train_fraction below 1, to leave a rest",
        ),
        (
            "parser words_per_batch new_linker linker_width linker_layers linker_adapters",
            given.get("task") != "entities",
            "{} is for training a linker: give --task entities",
        ),
        (
            "rewrites unlabeled_from_rest predicates_per_batch per_device_train_batch_size "
            "lora_rank predicate_width shared_layers guidance semantic_weight syntactic_weight "
            "dropout encoder_dropout dataloader_num_workers language keep_layers",
            given.get("task") == "entities",
            "{} is for training roles, and not for --task entities",
        ),
        (
            "unlabeled_file",
            given.get("task") == "entities" and not given.get("teacher"),
            "a linker learns from {} only through a teacher: give --teacher",
        ),
        ("keep_units keep_roles", not given.get("keep_layers"), "{} needs keep_layers"),
        ("lora_from_layer", given.get("lora_rank") is None, "{} needs a lora_rank"),
        (
            "text_column encoding input_format",
            not given.get("unlabeled_file"),
            "{} says how to read unlabeled_file: give that too",
        ),
        (
            "teacher",
            not given.get("unlabeled_file"),
            "a {} needs text to label: give --unlabeled_file",
        ),
        (
            "teacher_labels unlabeled_fraction gold_weight",
            not given.get("teacher"),
            "{} needs a teacher: give --teacher",
        ),
        (
            "unlabeled_from_rest unlabeled_ratio unlabeled_syntax syntactic_weight",
            given.get("teacher"),
            "{} is for learning from constraints, and not from a teacher",
        ),
        (
            "dataloader_persistent_workers dataloader_prefetch_factor "
            "dataloader_multiprocessing_context",
            not given.get("dataloader_num_workers"),
            "{} needs dataloader_num_workers above 0",
        ),
        (
            "eval_strategy",
            lacks_dev and given.get("eval_strategy") != "no",
            "{} needs dev data: give --validation_file",
        ),
        (
            "eval_steps eval_on_start metric_for_best_model",
            lacks_dev,
            "{} needs dev data: give --validation_file",
        ),
        (
            "dataset_config_name dataset_revision",
            given.get("dataset_name") in (None, "starter", *CORPORA),
            "{} needs a data set of the Hub's as dataset_name",
        ),
    ]


def has_dev(given: dict[str, Any]) -> bool:
    return bool(given.get("dataset_name") or given.get("validation_file"))
