"""Constrained decoding against enumeration of every tag sequence."""

import functools
import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given

from sgsrl.core.decoding import constraints as decoding_sgsrl
from sgsrl.core.decoding.constraints import Decoder, agreeing_spans
from sgsrl.core.decoding.search import Search
from sgsrl.core.decoding.viterbi import Transitions, best_tags
from sgsrl.core.errors import InputError
from sgsrl.core.network.crf import Crf
from sgsrl.core.options import AGREEMENT_TESTS, Decoding
from sgsrl.core.tags import bio_tags, tags_to_spans
from sgsrl.evaluation.violations import span_agrees
from support import trees

ROLES = ["ARG0", "ARG1", "C-ARG1", "R-ARG0", "R-ARG3"]
TAGS = bio_tags(ROLES)
SENTENCE = {"heads": [3, 0, 2, 2, 1], "constituents": [[0, 2], [2, 5], [3, 5], [2, 3]]}
OPTIONS = [
    {},
    {"dependent_roles": True},
    {"dependent_roles": True, "unique_core_roles": False},
    {"parse_penalty": 1.5, "unique_core_roles": False},
    {"parse_penalty": math.inf},
    {"parse_penalty": math.inf, "parse_test": "phrase", "dependent_roles": True},
    {"parse_penalty": 2.0, "parse_test": "phrase-or-word", "dependent_roles": True},
]


def cost(tags, decoding, sentence):
    """What the constraints take from a path's score, straight from their definitions."""
    spans = tags_to_spans(tags)
    roles = [span["role"] for span in spans]
    if decoding.unique_core_roles and any(roles.count(f"ARG{n}") > 1 for n in range(6)):
        return math.inf
    if decoding.dependent_roles and any(
        (role[:2] == "R-" and role[2:] not in roles)
        or (role[:2] == "C-" and role[2:] not in roles[:index])
        for index, role in enumerate(roles)
    ):
        return math.inf
    return sum(
        decoding.parse_penalty
        for span in spans
        if decoding.parse_penalty
        and not span_agrees(sentence, span["start"], span["end"], decoding.parse_test)
    )


@functools.cache
def well_formed_paths(length):
    paths = [()]
    for _ in range(length):
        paths = [
            (*path, tag)
            for path in paths
            for tag, name in enumerate(TAGS)
            if name[0] != "I" or (path and TAGS[path[-1]][2:] == name[2:])
        ]
    return paths


def decode(roles, rows, words, decoding, sentence, frames=1):
    torch.manual_seed(0)
    crf = Crf(len(roles), bio_transitions="forbidden").requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    emissions = 2 * torch.randn(rows, words, 1 + 2 * len(roles))
    emissions[..., 1:3] += 1.5
    lengths, transitions = np.full(rows, words), Transitions.from_weights(crf.arrays())
    parse = np.array(sentence["heads"]), np.array(sentence["constituents"])
    agrees = agreeing_spans(decoding.parse_test, *parse)
    decoder = Decoder(roles, transitions, decoding)
    tags = decoder(emissions.numpy(), lengths, np.full(rows, frames), lambda _: agrees)
    assert (tags != best_tags(transitions, emissions.numpy(), lengths)).any()
    return crf, emissions, tags.tolist()


@pytest.mark.parametrize("options", OPTIONS)
def test_the_best_path_under_constraints_equals_enumeration(options):
    decoding = Decoding(**options)
    crf, emissions, found = decode(ROLES, 60, 5, decoding, SENTENCE)
    listed = well_formed_paths(5)
    paths = torch.tensor(listed)
    fixed = crf.start[paths[:, 0]] + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    fixed += crf.end[paths[:, -1]]
    fixed -= torch.tensor([cost([TAGS[t] for t in path], decoding, SENTENCE) for path in listed])
    best = (emissions[:, range(5), paths].sum(2) + fixed).argmax(1)
    assert found == paths[best].tolist()


@pytest.mark.parametrize("frames", [1, 200])
@pytest.mark.parametrize("options", [OPTIONS[0], OPTIONS[1], OPTIONS[5]])
def test_a_long_random_sentence_obeys_the_constraints_within_the_budget(
    options, frames, monkeypatch
):
    bases = [f"ARG{n}" for n in range(6)] + ["ARGM-LOC", "ARGM-TMP"]
    roles = bases + [f"{prefix}-{role}" for prefix in "RC" for role in bases]
    sentence = {"heads": list(range(200)), "constituents": [[n, n + 2] for n in range(0, 200, 2)]}
    spent = []
    search = Search.best_spans

    def counted(self):
        spent.append(len(self.emissions) * len(self.states))
        return search(self)

    monkeypatch.setattr(Search, "best_spans", counted)
    decoding = Decoding(**options)
    _, _, (path,) = decode(roles, 1, 200, decoding, sentence, frames)
    tags = [bio_tags(roles)[tag] for tag in path]
    assert cost(tags, decoding, sentence) == 0
    assert all(b[0] != "I" or a[2:] == b[2:] for a, b in itertools.pairwise(["O", *tags]))
    assert sum(spent) * frames <= decoding_sgsrl.SEARCH_BUDGET


@given(trees())
def test_the_agreement_table_equals_the_plain_test(heads):
    length = len(heads)
    sentence = {"heads": heads, "constituents": [[0, length], [length // 2, length]]}
    constituents = np.array([*sentence["constituents"], [0, 0]])
    for test in AGREEMENT_TESTS:
        table = agreeing_spans(test, np.array(heads), constituents)
        for start, end in itertools.combinations(range(length + 1), 2):
            assert table[start, end - 1] == span_agrees(sentence, start, end, test)


@pytest.mark.parametrize(
    "options", [{"parse_test": "tree"}, {"parse_penalty": -1.0}, {"min_span_score": 40}]
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Decoding(**options)
