"""Label text or a corpus."""

import argparse

from ..core.options import AGREEMENT_TESTS
from ..data.formats import OUTPUT_FORMATS
from .labelling import add_model_and_inputs, label_inputs

# The arguments that are the labeller's options.
_OPTIONS = (
    *(
        "auxiliaries",
        "entities",
        "skip_stages",
        "dependent_roles",
        "follow_roleset",
        "min_span_score",
    ),
    *("parse_penalty", "parse_test", "raw_tags"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_and_inputs(parser)

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "--format",
        choices=OUTPUT_FORMATS,
        help="default: by the output's name; without one, text on a terminal and else jsonl",
    )
    writing.add_argument(
        "--output",
        metavar="FILE",
        help="write here, whole or not at all; run an interrupted command again to resume it",
    )
    writing.add_argument(
        "--auxiliaries",
        action=argparse.BooleanOptionalAction,
        help="keep, or leave out, found frames such as be.03 and have.01 (default: keep)",
    )
    writing.add_argument(
        "--entities",
        action=argparse.BooleanOptionalAction,
        help="link mentions and put names for pronouns, or save the time (default: link them)",
    )
    writing.add_argument(
        "--skip_stage",
        dest="skip_stages",
        action="append",
        metavar="NAME",
        help="leave out a stage that follows the network, such as negation; may be repeated",
    )

    decoding = parser.add_argument_group("decoding (default: as the model was saved)")
    for flag, text in [
        ("--repeat_core_roles", "let a frame hold a core role twice"),
        ("--dependent_roles", "allow R-X and C-X only with an X"),
        ("--follow_roleset", "allow only the sense's core roles, and keep its particle in V"),
    ]:
        decoding.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
    for flag, text in [
        ("--min_span_score", "leave out an argument whose probability is below this"),
        ("--parse_penalty", "the cost of a span that disagrees with the parse; inf forbids it"),
    ]:
        decoding.add_argument(flag, type=float, metavar="X", help=text)
    decoding.add_argument(
        "--parse_test", choices=AGREEMENT_TESTS, help="when a span agrees with the parse"
    )
    decoding.add_argument(
        "--raw_tags", action="store_true", help="add each frame's best tags under no constraint"
    )


def run(args: argparse.Namespace) -> None:
    unique = None if args.repeat_core_roles is None else not args.repeat_core_roles
    label_inputs(
        args, {name: getattr(args, name) for name in _OPTIONS} | {"unique_core_roles": unique}
    )
