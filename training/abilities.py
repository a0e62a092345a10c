"""Works out, from a run's data and loss weights, the settings that say what its model can do."""

from collections import Counter
from typing import Any

from ..configuration_sgsrl import SgsrlConfig
from ..core.errors import InputError
from ..core.features.lexicon import Lexicon
from ..core.heads.table import OUTPUT_HEADS
from ..core.language_codes import ENGLISH_CODE, language_of
from ..core.options import Decoding, Options
from ..core.schema import Frame, Record
from ..core.settings import UNCALIBRATED
from ..core.tags import is_predicate_role
from ..data.corpora.frame_files import read_rolesets
from ..data.corpora.public import corpus_name
from ..evaluation.matching import has_head_words
from ..processing_sgsrl import SgsrlProcessor
from .corpus.label_checks import frames_in
from .corpus.languages import learn_token_tables
from .corpus.lexicon_building import build_lexicon
from .corpus.sense_checks import check_senses
from .corpus.splits import tree_style
from .settings.arguments import Arguments, SgsrlTrainingArguments

# After this many frames without an argument, the next has one with a probability under 1%.
_MIN_BARE_FRAMES = 100


def learn_lexicon(arguments: Arguments, train: list[Record], known: Lexicon) -> Lexicon:
    """Extend the lexicon by the training data's senses, unless the run does not learn senses."""
    data = arguments.data
    has_senses = any(frame.get("sense") for frame in frames_in(train))
    if not (arguments.training.senses_weight and has_senses):
        if data.lexicon == "propbank" and not known.has_rolesets:
            raise InputError("--lexicon propbank needs senses in the data, and a senses_weight")
        return known
    check_senses(train, known)
    is_ewt = corpus_name(data.train_file or f"{data.dataset_name}:") in ("ewt", "it-happened")
    wants_rolesets = data.lexicon == "propbank" or (data.lexicon is None and is_ewt)
    rolesets = read_rolesets(data.corpus_folder) if wants_rolesets and not known.reports else {}
    return build_lexicon(train, known, rolesets)


def has_complete_sentences(train: list[Record]) -> bool:
    """Tell whether any sentence lists all of its frames, and so shows the non-predicates too."""
    return any(record.get("frames") is not None and not record.get("partial") for record in train)


def roles_in(train: list[Record]) -> set[str]:
    return {span["role"] for frame in frames_in(train) for span in frame.get("spans") or []}


def relations_in(train: list[Record], args: SgsrlTrainingArguments) -> set[str]:
    """Return the relations that the run learns. It learns them only together with heads."""
    trees = [record for record in train if record.get("heads")]
    relations = {relation for record in trees for relation in record.get("relations") or []}
    return relations if args.relations_weight and args.heads_weight else set()


def abilities(
    arguments: Arguments, train: list[Record], processor: SgsrlProcessor, saved: SgsrlConfig | None
) -> dict[str, Any]:
    """Return the settings of a model that learns from `train`, starting from `saved` if given."""
    args, lexicon, frames = arguments.training, processor.examples.lexicon, frames_in(train)
    has_heads = any(record.get("heads") for record in train)
    learns_heads = has_heads and args.heads_weight > 0
    learns_predicates = has_complete_sentences(train) and args.predicates_weight > 0
    on_heads = has_head_words(train)
    in_v = not on_heads and all(
        _is_in_v(frame) for frame in frames if frame.get("spans") is not None
    )
    saved_trees = saved.trees if saved else None
    is_new = saved is None or not saved.reads_lexicon
    keeps_decoding = saved and not is_new and on_heads == (saved.argument_kind == "heads")
    return {
        "parses": learns_heads or (saved is not None and saved.parses),
        "finds_predicates": learns_predicates or (saved is not None and saved.finds_predicates),
        "argument_kind": "heads" if on_heads else "spans",
        "roles": processor.roles,
        "language": arguments.data.language or ENGLISH_CODE,
        "languages": sorted({*map(language_of, train), *(saved.languages if saved else [])}),
        "multiword_tokens": learn_token_tables(train, saved.multiword_tokens if saved else {}),
        **{
            head.setting: head.learnt_setting(train, head.weight_in(args), processor, saved)
            for head in OUTPUT_HEADS
        },
        "num_senses": len(lexicon.counts),
        "trees": tree_style(arguments.data, saved_trees) if has_heads else saved_trees,
        "predicate_in_v": in_v and (saved is None or saved.predicate_in_v),
        "bare_senses": _bare_senses(frames, lexicon, saved) if in_v else [],
        "reads_lexicon": True,
        "senses_follow_pos": True,
        "keeps_pieces": not on_heads,
        "senses_inform_roles": lexicon.has_rolesets
        if is_new
        else saved and saved.senses_inform_roles,
        "decoding": _decoding(
            arguments, lexicon, saved if keeps_decoding else None, on_heads
        ).to_saved(),
        **{f"{kind}_calibration": list(UNCALIBRATED) for kind in ("span", "sense", "predicate")},
    }


def check_guidance(config: SgsrlConfig, arguments: Arguments, train: list[Record]) -> None:
    """Refuse guidance that would have no tree to follow."""
    if config.parses or not config.needs_heads:
        return
    if not all(record.get("heads") for record in train):
        raise InputError(
            f"guidance {config.guidance!r} needs heads, and the training data lacks them: "
            "add them with `sgsrl convert --heads_from`, or pass --guidance none"
        )
    if arguments.training.gold_head_share < 1:
        raise InputError(
            f"guidance {config.guidance!r} needs heads, and with heads_weight 0 the model has "
            "none of its own: pass --gold_head_share 1"
        )


def _is_in_v(frame: Frame) -> bool:
    return any(
        is_predicate_role(span["role"]) and span["start"] <= frame["predicate"] < span["end"]
        for span in frame["spans"]
    )


def _is_bare(frame: Frame) -> bool:
    spans = [(span["role"], span["start"], span["end"]) for span in frame["spans"]]
    return spans == [("V", frame["predicate"], frame["predicate"] + 1)]


def _bare_senses(frames: list[Frame], lexicon: Lexicon, saved: SgsrlConfig | None) -> list[str]:
    """List the senses that were seen often, and always with only `V` on the predicate."""
    labelled = [
        (sense, frame)
        for frame in frames
        if (sense := frame.get("sense")) and frame.get("spans") is not None
    ]
    with_other_spans = {sense for sense, frame in labelled if not _is_bare(frame)}
    counts = Counter(sense for sense, _ in labelled if lexicon.index(sense) is not None)
    often = {sense for sense, count in counts.items() if count >= _MIN_BARE_FRAMES}
    return sorted(often.union(saved.bare_senses if saved else []) - with_other_spans)


def _decoding(
    arguments: Arguments, lexicon: Lexicon, saved: SgsrlConfig | None, on_heads: bool
) -> Decoding:
    """Apply the run's decoding flags to the saved model's options, or to a new model's."""
    # On head words a role may repeat, and `C-X` or `R-X` needs no `X`.
    defaults = Decoding(
        unique_core_roles=not on_heads,
        dependent_roles=not on_heads,
        follow_roleset=lexicon.has_rolesets,
    )
    start = Options.of_model(saved) if saved else Options(decoding=defaults)
    # A saved `min_span_score` was fitted to the saved weights, so it is reset.
    decoding = start.updated(min_span_score=0.0).updated(**arguments.training.decoding).decoding
    if decoding.parse_test != "heads":  # Raw text has no constituents to test against.
        return Options(decoding=decoding).updated(parse_penalty=0.0, parse_test="heads").decoding
    return decoding
