"""The CRF against enumeration of every tag sequence, in plain Python."""

import itertools
import math

import numpy as np
import pytest
import torch

from sgsrl.core.decoding.probabilities import span_log_probabilities
from sgsrl.core.decoding.viterbi import Transitions, best_tags
from sgsrl.core.network.crf import Crf, log_likelihood, log_marginals
from sgsrl.core.tags import tags_to_spans

TAGS = ["O", "B-X", "B-Y", "I-X", "I-Y"]
LENGTHS = [4, 1, 3]
SETTINGS = ["learnt", "penalised", "forbidden"]
# Scales of the emissions and of the transitions. The larger ones underflow a plain exp().
SCALES = [(1, 1), (300, 1), (300, 10), (1, 200)]


def make(setting, scales, seed=0):
    torch.manual_seed(seed)
    crf = Crf(2, bio_transitions=setting, bio_penalty=3.0)
    for parameter in crf.parameters():
        parameter.data.normal_(std=scales[1])
    return crf, torch.randn(len(LENGTHS), 4, 5) * scales[0], torch.tensor(LENGTHS)


def enumerate_paths(crf, emissions, length, setting):
    """Map each allowed path to its log probability."""
    start, transitions, end = crf.start.tolist(), crf.transitions.tolist(), crf.end.tolist()
    emissions = emissions.tolist()
    scores = {}
    for path in itertools.product(range(5), repeat=length):
        names = ["O", *(TAGS[tag] for tag in path)]
        faults = sum(b[0] == "I" and a[2:] != b[2:] for a, b in itertools.pairwise(names))
        if faults and setting == "forbidden":
            continue
        scores[path] = (
            start[path[0]]
            + sum(emissions[word][tag] for word, tag in enumerate(path))
            + sum(transitions[a][b] for a, b in itertools.pairwise(path))
            + end[path[-1]]
            - 3.0 * faults * (setting == "penalised")
        )
    peak = max(scores.values())
    total = peak + math.log(sum(math.exp(score - peak) for score in scores.values()))
    return {path: score - total for path, score in scores.items()}


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("seed", range(3))
def test_likelihood_marginals_and_best_path_equal_enumeration(setting, scales, seed):
    crf, emissions, lengths = make(setting, scales, seed)
    chain = crf.chain()
    tags = torch.tensor([[1, 3, 0, 2], [2, 0, 0, 0], [2, 4, 4, 0]])
    likelihoods = log_likelihood(chain, emissions, tags, lengths).tolist()
    marginals = log_marginals(chain, emissions, lengths).exp()
    penalty = {"learnt": 0.0, "penalised": 3.0, "forbidden": None}[setting]
    transitions = Transitions.from_weights(crf.arrays(), penalty=penalty)
    best = best_tags(transitions, emissions.numpy(), lengths.numpy()).tolist()
    for row, length in enumerate(LENGTHS):
        paths = enumerate_paths(crf, emissions[row], length, setting)
        expected = paths[tuple(tags[row, :length].tolist())]
        assert likelihoods[row] == pytest.approx(expected, rel=1e-5, abs=2e-4)
        assert best[row] == [*max(paths, key=paths.get), *[0] * (4 - length)]
        mass = torch.zeros(4, 5)
        for path, score in paths.items():
            mass[range(length), path] += math.exp(score)
        torch.testing.assert_close(marginals[row], mass, atol=2e-4, rtol=0)


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("setting", SETTINGS)
def test_gradient_is_the_gold_tags_less_the_marginals(setting, scales):
    crf, emissions, lengths = make(setting, scales)
    emissions.requires_grad_()
    tags = torch.zeros(3, 4, dtype=torch.long)
    log_likelihood(crf.chain(), emissions, tags, lengths).sum().backward()
    expected = -log_marginals(crf.chain(), emissions, lengths).exp().detach()
    expected[..., 0] += (torch.arange(4) < lengths[:, None]).float()
    torch.testing.assert_close(emissions.grad, expected, atol=2e-4, rtol=0)
    assert all(parameter.grad.isfinite().all() for parameter in crf.parameters())


@pytest.mark.parametrize("scales", SCALES)
@pytest.mark.parametrize("tags", [[1, 3, 3, 2], [2, 1, 3, 0], [0, 2, 4, 4]])
def test_a_spans_probability_is_the_mass_of_the_paths_that_hold_it(tags, scales):
    crf, emissions, lengths = make("learnt", scales)
    scores = Transitions.from_weights(crf.arrays()), emissions.numpy()
    found = np.exp(span_log_probabilities(*scores, np.array([tags] * 3), lengths.numpy()))
    for row, length in enumerate(LENGTHS):
        paths = enumerate_paths(crf, emissions[row], length, "forbidden")
        for span in tags_to_spans([TAGS[tag] for tag in tags[:length]]):
            expected = sum(
                math.exp(score)
                for path, score in paths.items()
                if span in tags_to_spans([TAGS[tag] for tag in path])
            )
            assert found[row, span["end"] - 1].item() == pytest.approx(expected, abs=2e-4)


def test_many_predicates_at_once_have_the_probabilities_of_each_alone():
    random, roles = np.random.default_rng(0), 60
    tags = 1 + 2 * roles
    shapes = {"start": tags, "transitions": (tags, tags), "end": tags}
    transitions = Transitions.from_weights(
        {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    )
    emissions = 5 * random.standard_normal((100, 6, tags), np.float32)
    lengths = random.integers(1, 7, len(emissions))
    best = best_tags(transitions, emissions, lengths)
    together = span_log_probabilities(transitions, emissions, best, lengths)
    for row, length in enumerate(lengths):
        words = np.s_[row : row + 1, :length]
        alone = span_log_probabilities(
            transitions, emissions[words], best[words], lengths[words[0]]
        )
        np.testing.assert_allclose(together[words], alone, atol=1e-4)


def test_mixed_precision_leaves_the_crf_in_float32():
    crf, emissions, lengths = make("forbidden", (5, 1))
    emissions = emissions.bfloat16()
    expected = log_marginals(crf.chain(), emissions.float(), lengths)
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(log_marginals(crf.chain(), emissions, lengths), expected)
