"""Which of `TrainingArguments`' flags a run obeys, and the values that make sense for each flag."""

import math
from collections.abc import Callable
from typing import Any

from ...core.errors import InputError
from ...data.corpora.public import CORPORA

# Any other flag of the library's is refused, so that a new one is never ignored in silence.
_OBEYED = {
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
OBEYED = frozenset(" ".join(_OBEYED.values()).split())

# What to do in place of a flag that people often try.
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

_RANGES: dict[str, tuple[Callable[[float], bool], str]] = {
    "above 0": (
        lambda value: 0 < value < math.inf,
        "num_train_epochs predicates_per_batch per_device_train_batch_size max_subwords "
        "gradient_accumulation_steps head_learning_rate unlabeled_ratio max_train_samples "
        "max_eval_samples save_total_limit save_steps eval_steps logging_steps adam_epsilon "
        "dataloader_prefetch_factor ddp_timeout",
    ),
    "0 or more": (
        lambda value: 0 <= value < math.inf,
        "learning_rate weight_decay warmup_steps max_grad_norm shared_layers bio_penalty "
        "lora_rank lora_from_layer rewrites unlabeled_from_rest dataloader_num_workers eval_delay "
        "predicate_width *_weight",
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
}

# The library's other optimizers need packages of their own, or set our learning rates aside.
_OPTIMIZERS = ("adamw_torch", "adamw_torch_fused", "adafactor", "adagrad", "rmsprop", "sgd")


def check_value(name: str, value: Any) -> None:
    """Refuse a value that has the flag's type but makes no sense."""
    if any(str(item).strip() == "" for item in (value if isinstance(value, list) else [value])):
        raise InputError(f"{name} is empty: give it a value, or leave it out")
    pattern = "*_weight" if name.endswith("_weight") else name
    for wording, (holds, names) in _RANGES.items():
        if pattern in names.split() and not holds(value):
            raise InputError(f"{name} must be {wording}, got {value}")
    if name == "optim" and value not in _OPTIMIZERS:
        raise InputError(f"optim must be one of {', '.join(_OPTIMIZERS)}, got {value}")


def check_together(given: dict[str, Any]) -> None:
    """Refuse a setting that another one would leave without effect."""
    has_dev = bool(given.get("dataset_name") or given.get("validation_file"))
    if given.get("predicates_per_batch") and given.get("per_device_train_batch_size"):
        raise InputError("give predicates_per_batch or per_device_train_batch_size, not both")
    if given.get("warmup_steps") and given.get("lr_scheduler_type") == "constant":
        raise InputError("warmup_steps needs lr_scheduler_type constant_with_warmup, not constant")
    if given.get("unlabeled_from_rest") and given.get("train_fraction", 1) == 1:
        raise InputError("unlabeled_from_rest needs a train_fraction below 1, to leave a rest")
    if given.get("lora_from_layer") and given.get("lora_rank") is None:
        raise InputError("lora_from_layer needs a lora_rank")
    for name in ("text_column", "encoding", "input_format"):
        if given.get(name) and not given.get("unlabeled_file"):
            raise InputError(f"{name} says how to read unlabeled_file: give that too")
    if given.get("teacher") and not given.get("unlabeled_file"):
        raise InputError("a teacher needs text to label: give --unlabeled_file")
    for name in ("teacher_labels", "unlabeled_fraction", "gold_weight"):
        if given.get(name) is not None and not given.get("teacher"):
            raise InputError(f"{name} needs a teacher: give --teacher")
    for name in ("unlabeled_from_rest", "unlabeled_ratio", "unlabeled_syntax", "syntactic_weight"):
        if given.get(name) and given.get("teacher"):
            raise InputError(f"{name} is for learning from constraints, and not from a teacher")
    for name in ("persistent_workers", "prefetch_factor", "multiprocessing_context"):
        if given.get(f"dataloader_{name}") and not given.get("dataloader_num_workers"):
            raise InputError(f"dataloader_{name} needs dataloader_num_workers above 0")
    if not has_dev and given.get("do_train") is not False and not given.get("do_predict"):
        for name in ("eval_strategy", "eval_steps", "eval_on_start", "metric_for_best_model"):
            if given.get(name) not in (None, False, "no"):
                raise InputError(f"{name} needs dev data: give --validation_file")
    if given.get("dataset_name") in (None, "starter", *CORPORA):
        for name in ("dataset_config_name", "dataset_revision"):
            if given.get(name):
                raise InputError(f"{name} needs a data set of the Hub's as dataset_name")
