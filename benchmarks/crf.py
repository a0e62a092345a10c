"""The CRF beside pytorch-crf, and constrained decoding at its worst."""

from __future__ import annotations

import argparse
from collections.abc import Callable

import numpy as np
import torch
from torchcrf import CRF

from sgsrl.benchmarks.experiments import markdown_table
from sgsrl.benchmarks.timing import median_seconds
from sgsrl.core.decoding.constraints import Decoder, agreeing_spans
from sgsrl.core.decoding.viterbi import Transitions, best_tags
from sgsrl.core.network.crf import Crf, log_likelihood
from sgsrl.core.options import Decoding

PREDICATES, WORDS, ROLES = 32, 40, 64
LONG_SENTENCE = 200


def comparison(repeats: int) -> list[list[str]]:
    emissions = torch.randn(PREDICATES, WORDS, 1 + 2 * ROLES, requires_grad=True)
    lengths = torch.full((PREDICATES,), WORDS)
    mask = torch.ones(PREDICATES, WORDS, dtype=torch.bool)
    crf, peer = Crf(ROLES, bio_transitions="forbidden"), CRF(1 + 2 * ROLES, batch_first=True)
    torch.nn.init.normal_(crf.transitions)
    arrays = Transitions.from_weights(crf.arrays()), emissions.detach().numpy(), lengths.numpy()
    tags = torch.from_numpy(best_tags(*arrays))
    cases: dict[str, list[Callable[[], object]]] = {
        "loss with gradient": [
            lambda: log_likelihood(crf.chain(), emissions, tags, lengths).sum().backward(),
            lambda: peer(emissions, tags, mask).backward(),
        ],
        "Viterbi": [
            lambda: best_tags(*arrays).tolist(),
            torch.no_grad()(lambda: peer.decode(emissions, mask)),
        ],
    }
    rows = []
    for name, pair in cases.items():
        ours, theirs = (median_seconds(work, repeats) for work in pair)
        rows.append([name, f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{theirs / ours:.1f}"])
    return rows


def worst_case(frames: int, decoding: Decoding) -> float:
    """Time the frames of one long sentence under random scores, which break every constraint."""
    cores = [f"ARG{number}" for number in range(6)]
    roles = ["V", *(prefix + role for role in cores for prefix in ("", "C-", "R-"))]
    roles += [f"ARGM-{number}" for number in range(ROLES - len(roles))]
    transitions = Transitions.from_weights(Crf(ROLES, bio_transitions="forbidden").arrays())
    decoder = Decoder(roles, transitions, decoding)
    emissions = torch.randn(frames, LONG_SENTENCE, 1 + 2 * ROLES).numpy()
    sizes = np.full(frames, LONG_SENTENCE), np.full(frames, frames)
    agrees = agreeing_spans("heads", np.arange(LONG_SENTENCE), np.empty((0, 2), np.int64))
    return median_seconds(lambda: decoder(emissions, *sizes, lambda _: agrees), 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=51, help="each time is the median of these")
    args = parser.parse_args()
    torch.manual_seed(0)
    header = [
        f"{PREDICATES} × {WORDS} words, {1 + 2 * ROLES} tags",
        "ms",
        "pytorch-crf ms",
        "ratio",
    ]
    print(markdown_table(header, comparison(args.repeats)), end="\n\n")
    strictest = Decoding(dependent_roles=True, parse_penalty=float("inf"))
    rows = [
        [str(frames), *(f"{worst_case(frames, rules):.2f}" for rules in (Decoding(), strictest))]
        for frames in (1, 5, 40, LONG_SENTENCE)
    ]
    header = [f"frames in {LONG_SENTENCE} words", "default, s", "every constraint, s"]
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main()
