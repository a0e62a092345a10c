"""Narrowing a layer keeps the units that the rest cannot stand in for, and refits the output."""

import random

import pytest
import torch

from sgsrl.benchmarks.narrowing import narrowed, observe, prune
from support import records, tiny_model


@pytest.mark.parametrize("seed", range(5))
def test_pruning_equals_dropping_the_least_useful_input_by_least_squares_each_time(seed):
    torch.manual_seed(seed)
    inputs = torch.randn(500, 8).double() @ (torch.eye(8) + torch.randn(8, 8) / 5).double()
    weight = torch.randn(3, 8).double()

    def refit(units):
        return torch.linalg.lstsq(inputs[:, units], inputs @ weight.T).solution.T

    def error(units):
        return (inputs[:, units] @ refit(units).T - inputs @ weight.T).norm()

    units = list(range(8))
    while len(units) > 4:
        units = min(([unit for unit in units if unit != out] for out in units), key=error)
    is_kept, pruned = prune(weight, inputs.T @ inputs / len(inputs), 4)
    assert is_kept.nonzero().flatten().tolist() == units
    torch.testing.assert_close(pruned[:, is_kept], refit(units), atol=0.01, rtol=0)
    assert pruned[:, ~is_kept].abs().max() < 1e-9


def test_a_model_loses_nothing_with_units_that_repeat_another_or_never_change(monkeypatch):
    monkeypatch.setattr("sgsrl.benchmarks.narrowing._DAMPING", 1e-6)
    model, processor = tiny_model(shared_layers=2)
    width = model.config.encoder_config.intermediate_size
    for layer in model.encoder.encoder.layer:
        weight, bias = layer.intermediate.dense.weight.data, layer.intermediate.dense.bias.data
        weight.normal_()  # Small weights would leave all units nearly linear, and so redundant.
        weight[0], bias[0] = weight[1], bias[1]
        weight[2], bias[2] = 0, 0.5
    words, chance = [word for record in records() for word in record["words"]], random.Random(0)
    sentences = [chance.choices(words, k=10) for _ in range(50)]
    moments = observe(model, processor, sentences)
    smaller = narrowed(model, moments, width - 2).eval()
    assert smaller.encoder.encoder.layer[0].output.dense.in_features == width - 2
    before, after = (own(**processor(records())).emissions for own in (model, smaller))
    torch.testing.assert_close(after, before, atol=0.001, rtol=0)
