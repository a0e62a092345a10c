import itertools
import math

import pytest
import torch

from sgsrl.core.network.crf import Crf, log_marginals
from sgsrl.training.calibration import fit_calibration
from sgsrl.training.losses.structural import inconsistency_loss, inconsistency_scores, semantic_loss

ROLES = ["ARG0", "ARGM-TMP", "ARG1", "V"]
O, ARG0, TMP, ARG1, V, IN_ARG0, IN_TMP, IN_ARG1, IN_V = range(9)  # noqa: E741


@pytest.fixture
def chain():
    return Crf(len(ROLES), bio_transitions="forbidden").chain()


def sure_of(*paths, scale=10.0):
    return (scale * torch.nn.functional.one_hot(torch.tensor(paths), 9)).requires_grad_()


def test_the_semantic_loss_equals_enumeration_of_independent_beginnings(chain):
    torch.manual_seed(0)
    emissions, lengths = 2 * torch.randn(2, 5, 9), torch.tensor([5, 3])
    marginals = log_marginals(chain, emissions, lengths).exp()
    expected = 0.0
    for row, tag in itertools.product(range(2), (ARG0, ARG1)):
        chances = marginals[row, : lengths[row], tag].tolist()
        expected -= math.log(
            sum(
                math.prod(p if begins else 1 - p for p, begins in zip(chances, world, strict=True))
                for world in itertools.product([0, 1], repeat=len(chances))
                if sum(world) <= 1
            )
        )
    assert semantic_loss(chain, emissions, lengths, ROLES).item() == pytest.approx(expected, 1e-4)


def test_the_semantic_loss_keeps_its_gradient_when_the_model_is_sure_of_a_repeat(chain):
    emissions = sure_of([ARG0, V, ARG0], scale=200.0)
    loss = semantic_loss(chain, emissions, torch.tensor([3]), ROLES)
    loss.backward()
    assert 190 < loss.item() < 200
    assert emissions.grad.isfinite().all() and emissions.grad[0, 0, ARG0] > 0.1
    lawful = sure_of([ARG0, V, TMP, TMP], scale=200.0)
    assert semantic_loss(chain, lawful, torch.tensor([4]), ROLES).item() == pytest.approx(
        0, abs=1e-4
    )


@pytest.mark.parametrize(
    ("test", "expected"),
    [("phrase", [0, 1, 0, 1]), ("phrase-or-word", [-1, 1, 0, 0]), ("heads", [-1, 1, 0, 0])],
)
def test_inconsistency_rewards_spans_that_agree_and_ignores_empty_frames(chain, test, expected):
    paths = [
        [ARG0, V, ARG1, IN_ARG1, O],
        [O, V, O, ARG1, IN_ARG1],
        [O, V, IN_V, O, O],
        [ARG0, V, O, ARG1, IN_ARG1],
    ]
    emissions, lengths = sure_of(*paths, scale=3.0), torch.full((4,), 5)
    tags = torch.tensor(paths)
    scores = inconsistency_scores(
        tags,
        torch.zeros(4, dtype=torch.long),
        roles=ROLES,
        test=test,
        heads=torch.tensor([[2, 0, 4, 2, 2]]),
        constituents=torch.tensor([[[2, 4], [0, 5]]]),
    )
    assert scores.tolist() == expected
    inconsistency_loss(chain, emissions, lengths, tags, scores).backward()
    assert emissions.grad[:, 1, V].sign().tolist() == expected


def test_calibration_recovers_a_known_overconfidence():
    torch.manual_seed(0)
    logits = 3 * torch.randn(20000)
    right = torch.rand(20000) < (0.5 * logits - 0.3).sigmoid()
    outcomes = list(zip(logits.sigmoid().tolist(), right.tolist(), strict=True))
    assert fit_calibration(outcomes) == pytest.approx([0.5, -0.3], abs=0.05)
    assert fit_calibration(outcomes[:40]) == [1.0, 0.0]
