"""The arguments of a run, with their defaults and help."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import TrainingArguments

from ...core.errors import InputError
from ...core.heads.table import default_loss_weights
from ...core.options import AGREEMENT_TESTS, DECODING_OPTIONS
from ...core.runtime.torch_scorer import has_bfloat16
from ...core.schema import ARGUMENT_KINDS
from ...core.settings import GUIDANCES
from ...inference.batch.inputs import INPUT_FORMATS
from .flags import standard_code

LOSS_WEIGHTS = default_loss_weights()
_GIVEN_OR_PREDICTED = ["given", "predicted"]
_LOWER_IS_BETTER = re.compile("_ece|violations|disagreement")


def _option(default: Any, help_text: str, choices: Sequence[str] | None = None) -> Any:
    extra = {"choices": list(choices)} if choices else {}
    return field(default=default, metadata={"help": help_text, **extra})


@dataclass
class ModelArguments:
    """The model to start from.

    A setting that is left out comes from the saved model, or else from `SgsrlConfig`'s defaults.
    """

    model_name_or_path: str = _option(
        "sentence-transformers/all-MiniLM-L6-v2", "An encoder, an sgsrl model, or english."
    )
    shared_layers: int | None = _option(None, "Lower layers that run once a sentence.")
    predicate_width: int | None = _option(
        None, "Replace the layers above the shared ones by two new ones of this width."
    )
    keep_layers: list[int] | None = _option(  # noqa: RUF009
        None, "Thin a saved model with a narrow pass to these of its shared layers, from 0."
    )
    keep_units: int | None = _option(
        None, "With keep_layers: keep this many units of each layer's feed-forward network."
    )
    keep_roles: int | None = _option(
        None, "With keep_layers: keep only this many of the training data's commonest roles."
    )
    guidance: str | None = _option(None, "Which words a word attends to.", GUIDANCES)
    guidance_softmax: str | None = _option(
        None, "Softmax over all words, as published, or the allowed ones.", ["all", "allowed"]
    )
    guidance_heads: str | None = _option(
        None, "Follow the model's best tree, or its head probabilities.", ["tree", "distribution"]
    )
    mark_predicate: bool | None = _option(
        None, "With shared_layers 0, add a learnt vector to the predicate's input embedding."
    )
    bio_transitions: str | None = _option(
        None, "How training treats ill-formed tag pairs.", ["learnt", "penalised", "forbidden"]
    )
    bio_penalty: float | None = _option(None, "The initial penalty η of penalised transitions.")
    senses_inform_roles: bool | None = _option(
        None, "Let a sense's roleset inform the roles; by default where the lexicon has rolesets."
    )
    lora_rank: int | None = _option(None, "Freeze the encoder, and learn adapters of this rank.")
    lora_from_layer: int | None = _option(None, "The lowest layer that gets adapters, from 0.")
    new_linker: bool = _option(False, "Replace the model's linker, and do not go on from it.")
    linker_width: int | None = _option(None, "The width of a new linker; by default 256.")
    linker_layers: int | None = _option(None, "Its layers over a passage's words; by default 3.")
    linker_adapters: int | None = _option(
        None, "Let it run the encoder across sentences, and adapt this many of the top layers."
    )
    dropout: float | None = _option(None, "Dropout in the layers on top of the encoder.")
    encoder_dropout: float | None = _option(None, "Replaces the encoder's own dropout rates.")
    max_subwords: int | None = _option(None, "Longest encoder input; by default at most 512.")
    cache_dir: str | None = _option(None, "Where to cache downloaded models.")


@dataclass
class DataArguments:
    """The data to train and evaluate on. A given file replaces that split of the data set."""

    parser: str | None = _option(
        None, "For entities: a faster model that parses the training data, in place of this one."
    )
    dataset_name: str | None = _option(
        None, "starter, ewt, it-happened, masc, or a Hub data set like conll2012_ontonotesv5."
    )
    dataset_config_name: str | None = _option(None, "The Hub data set's configuration.")
    dataset_revision: str | None = _option(None, "The Hub data set's branch, tag or commit.")
    data_dir: str | None = _option(
        None, "The folder of a public corpus; missing files are downloaded."
    )
    language: str | None = _option(
        None,
        "A code such as de or pt-BR: the language of the model's raw text, and of any data that "
        "names none. By default the training data's, or else the saved model's.",
    )
    trees: str | None = _option(
        None,
        "The style of the dependency trees: UD, or with copulas and prepositions as heads. Trees "
        "from EWT and CoNLL-U are converted to it. By default the saved model's, or else ud.",
        ["ud", "thesis"],
    )
    argument_kind: str | None = _option(
        None,
        "Whether roles mark spans or head words; by default as in the data. With heads, spans "
        "become head words by their trees.",
        ARGUMENT_KINDS,
    )
    lexicon: str | None = _option(
        None,
        "Add PropBank's rolesets to the data's senses; by default for EWT.",
        ["propbank", "none"],
    )
    train_file: str | None = _option(None, "A corpus file or folder, in place of dataset_name.")
    mix: list[str] | None = _option(  # noqa: RUF009
        None, "More corpora to train on, each as SOURCE=WEIGHT: how often an epoch sees a sentence."
    )
    rewrites: float = _option(0.0, "Each epoch adds this share of rewritten sentences.")
    validation_file: str | None = _option(None, "Dev data, which is evaluated after each epoch.")
    test_file: list[str] | None = _option(None, "Test data, evaluated at the end.")  # noqa: RUF009
    train_on_scored: bool = _option(False, "Train even on sentences that dev or a test has too.")
    unlabeled_file: str | None = _option(None, "Text or records, for a teacher or a constraint.")
    text_column: str | None = _option(None, "The column of unlabeled_file, if it is a table.")
    encoding: str = _option("utf-8", "The encoding of unlabeled_file, such as cp1252.")
    input_format: str | None = _option(None, "The format of unlabeled_file.", INPUT_FORMATS)
    teacher: list[str] | None = _option(  # noqa: RUF009
        None, "A model that labels unlabeled_file for training. Further models vote on the roles."
    )
    teacher_labels: str | None = _option(
        None, "The folder for the teacher's labels; by default in output_dir."
    )
    unlabeled_fraction: float = _option(1.0, "The teacher labels this share of unlabeled_file.")
    train_fraction: float = _option(1.0, "Train on this share of the documents' sentences.")
    unlabeled_from_rest: float = _option(
        0.0, "Unlabelled sentences for each labelled one, taken from what train_fraction left out."
    )
    unlabeled_syntax: str = _option(
        "given",
        "Use unlabelled records' own trees and predicates, or the model's.",
        _GIVEN_OR_PREDICTED,
    )
    max_train_samples: int | None = _option(None, "Train on only the first N sentences.")
    max_eval_samples: int | None = _option(None, "Evaluate on only the first N sentences of dev.")

    def __post_init__(self) -> None:
        self.language = self.language and standard_code(self.language)

    @property
    def corpus_folder(self) -> Path | None:
        return Path(self.data_dir) if self.data_dir else None

    @property
    def teachers(self) -> list[str]:
        return self.teacher or []

    @property
    def reading_options(self) -> dict[str, Any]:
        """The options with which `read_sentences` reads `unlabeled_file`."""
        return {
            "text_column": self.text_column,
            "encoding": self.encoding,
            "input_format": self.input_format,
            "data_dir": self.corpus_folder,
        }


@dataclass
class SgsrlTrainingArguments(TrainingArguments):
    """`TrainingArguments`, with defaults for this task, and the arguments of the SRL losses."""

    task: str = _option(
        "roles",
        "What is learnt and scored. With entities, only a trained model's linker learns.",
        ["roles", "entities"],
    )
    output_dir: str | None = _option("outputs/model", "Where the model and its figures go.")
    overwrite_output_dir: bool = _option(False, "Replace a model or another run's checkpoints.")
    per_device_train_batch_size: int = _option(16, "Sentences in a batch, for each process.")
    predicates_per_batch: int | None = _option(
        None, "Predicates in a batch, on average, for each process, in place of sentences."
    )
    words_per_batch: int = _option(1500, "For entities: the words in a batch, on average.")
    train_sampling_strategy: str = _option(
        "group_by_length", "The order of sentences.", ["group_by_length", "random", "sequential"]
    )
    learning_rate: float = _option(1e-4, "The encoder's peak learning rate.")
    head_learning_rate: float | None = _option(2e-3, "The peak learning rate of the added layers.")
    muon_learning_rate: float | None = _option(
        None, "Train the large matrices with Muon, at this peak learning rate."
    )
    layer_decay: float = _option(1.0, "Each lower encoder layer learns this much slower.")
    warmup_steps: float = _option(0.06, "Steps of warm-up, or their share if below 1.")
    freeze_word_embeddings: bool = _option(False, "Leave the subword embeddings as they are.")
    bf16_if_native: bool = _option(False, "Train in bf16 where the hardware computes it natively.")
    logging_steps: float = _option(100, "The number of steps between logs.")
    eval_strategy: str = _option("epoch", "When to evaluate.", ["no", "steps", "epoch"])
    save_strategy: str = _option("epoch", "When to save.", ["no", "steps", "epoch", "best"])
    save_total_limit: int | None = _option(2, "Checkpoints to keep, the best one included.")
    metric_for_best_model: str | None = _option("f1", "The figure that picks the best model.")
    load_best_model_at_end: bool = _option(True, "End with the best model on dev, not the last.")
    start_share: float = _option(
        0.0, "End by averaging the weights with a trained starting model's, which get this share."
    )
    use_cpu: bool = _option(
        None, "Train on the CPU. By default a GPU is used if there is one, but not Apple's."
    )

    hub_private_repo: bool | None = _option(True, "Pass false to push to a public repository.")
    hub_space_id: str | None = _option(None, "A Space, as user/name, for the card to link to.")

    gold_head_share: float = _option(
        0.0, "Share of training sentences guided by the corpus's heads, not the model's own."
    )
    gold_weight: float = _option(1.0, "With a teacher: how often an epoch sees each gold sentence.")
    tags_weight: float = _option(
        LOSS_WEIGHTS["tags"], "Weight α1 of the CRF's negative log-likelihood."
    )
    heads_weight: float = _option(LOSS_WEIGHTS["heads"], "Weight of the parser's loss.")
    predicates_weight: float = _option(
        LOSS_WEIGHTS["predicates"], "Weight of the predicate finder's loss."
    )
    senses_weight: float = _option(LOSS_WEIGHTS["senses"], "Weight of the sense classifier's loss.")
    relations_weight: float = _option(LOSS_WEIGHTS["relations"], "Weight of the relations' loss.")
    happened_weight: float = _option(LOSS_WEIGHTS["happened"], "Weight of the loss of `happened`.")
    semantic_weight: float = _option(0.0, "Weight λ of the semantic loss for unique core roles.")
    syntactic_weight: float = _option(0.0, "Weight α2 of the syntactic-inconsistency loss.")
    unlabeled_path: str = _option(
        "best",
        "The path that this loss takes in an unlabelled frame: the best one at each step, as "
        "published, or the starting model's best one that agrees with the parse.",
        ["best", "agreeing"],
    )
    unlabeled_ratio: float = _option(1.0, "Unlabelled sentences for each labelled one in a batch.")

    heads: str | None = _option(
        None, "Heads in evaluation; by default the model's own.", _GIVEN_OR_PREDICTED
    )
    predicates: str = _option("given", "Predicates in evaluation.", _GIVEN_OR_PREDICTED)
    # The model saves these decoding options. One that is left out comes from the saved model,
    # and a new model gets the value that works best.
    unique_core_roles: bool | None = _option(None, "Decode with no core role twice.")
    dependent_roles: bool | None = _option(None, "Decode R-X and C-X only with an X.")
    follow_roleset: bool | None = _option(None, "Decode only the core roles of the sense.")
    min_span_score: float | None = _option(None, "Drop less likely spans; by default fit on dev.")
    parse_penalty: float | None = _option(None, "The cost of a span against the parse, or inf.")
    parse_test: str = _option(
        "heads", "When a span agrees with the parse, in training and decoding.", AGREEMENT_TESTS
    )

    def __post_init__(self) -> None:
        accelerator = torch.accelerator.current_accelerator(check_available=True)
        if accelerator is None or self.use_cpu is None:
            self.use_cpu = accelerator is None or accelerator.type == "mps"
        if self.fp16 and self.use_cpu:
            raise InputError("fp16 needs a GPU: on a CPU, use bf16_if_native")
        # `BestModel` and `CheckpointRotation` do these two jobs, so the Trainer must not.
        self.ends_with_best, self.load_best_model_at_end = self.load_best_model_at_end, False
        self.kept_checkpoints, self.save_total_limit = self.save_total_limit, None
        if self.task == "entities" and self.metric_for_best_model == "f1":
            self.metric_for_best_model = "conll_f1"
        if self.greater_is_better is None:
            self.greater_is_better = not _LOWER_IS_BETTER.search(str(self.metric_for_best_model))
        if self.bf16_if_native and not self.fp16:
            self.bf16 = self.bf16 or has_bfloat16(torch.device("cpu" if self.use_cpu else "cuda"))
        self.ddp_find_unused_parameters = True  # A batch may have no predicate.
        if self.hub_space_id and not re.fullmatch(r"[\w.-]+/[\w.-]+", self.hub_space_id):
            raise InputError(f"hub_space_id must read user/name, got {self.hub_space_id!r}")
        super().__post_init__()  # type: ignore[no-untyped-call]

    @property
    def output_folder(self) -> Path:
        return Path(str(self.output_dir))

    @property
    def data_order_seed(self) -> int:
        return self.seed if self.data_seed is None else self.data_seed

    @property
    def decoding(self) -> dict[str, Any]:
        """The decoding options that this run sets."""
        values = {name: getattr(self, name, None) for name in DECODING_OPTIONS}
        return {name: value for name, value in values.items() if value is not None}


class Arguments(NamedTuple):
    """All the arguments of a run, and a record of which ones the user gave."""

    model: ModelArguments
    data: DataArguments
    training: SgsrlTrainingArguments
    given: dict[str, Any]  # What the recipe and the flags set, without the Hub token.
    flags: frozenset[str]  # The names of the arguments that were given as flags.
