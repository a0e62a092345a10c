"""Saves a model with narrower feed-forward layers, refitted to give nearly the same outputs."""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import torch
from torch import Tensor, nn

from sgsrl.configuration_sgsrl import SgsrlConfig
from sgsrl.inference.reading import read_sentences
from sgsrl.inference.torch_models import load_model
from sgsrl.labeller_sgsrl import Labeller
from sgsrl.modeling_sgsrl import SgsrlModel
from sgsrl.processing_sgsrl import SgsrlProcessor
from sgsrl.torch_scorer_sgsrl import TorchScorer
from sgsrl.training.lessons import MAX_WORDS

_DAMPING = 1e-3  # Of the mean variance, as a unit that the sample never woke has none.


class Moments:
    """A hook that sums a layer's inputs and their products."""

    def __init__(self, width: int) -> None:
        self.count, self.sums, self.products = 0, torch.zeros(width), torch.zeros(width, width)

    def __call__(self, _: nn.Module, inputs: tuple[Tensor]) -> None:
        rows = inputs[0].flatten(0, -2)
        self.count += len(rows)
        self.sums = self.sums + rows.sum(0)
        self.products = self.products.addmm(rows.T, rows)

    def mean_and_covariance(self) -> tuple[Tensor, Tensor]:
        mean = self.sums.double() / self.count
        return mean, self.products.double() / self.count - mean.outer(mean)


def prune(weight: Tensor, covariance: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """Keep `width` of a matrix's columns. Return their mask, and the matrix with the rest at 0.

    Each step drops the input that the others stand in for best, by least squares, and hands them
    its work (Hassibi and Stork, 1993; Kurtic, Frantar and Alistarh, 2023). It takes O(inputs²).
    """
    damping = _DAMPING * covariance.diagonal().mean() * torch.eye(len(covariance))
    inverse = torch.linalg.inv(covariance + damping)
    weight, is_kept = weight.clone(), torch.ones(len(covariance), dtype=torch.bool)
    for _ in range(len(covariance) - width):
        errors = weight.square().sum(0) / inverse.diagonal()
        unit = errors.masked_fill(~is_kept, torch.inf).argmin()
        shares = inverse[unit] / inverse[unit, unit]
        weight.addr_(weight[:, unit].clone(), shares, alpha=-1)
        inverse.addr_(inverse[:, unit].clone(), shares, alpha=-1)
        is_kept[unit] = False
    return is_kept, weight


def observe(
    model: SgsrlModel, processor: SgsrlProcessor, sentences: list[list[str]]
) -> list[Moments]:
    """Label the sentences, and return the moments of each feed-forward layer's units."""
    outputs = [layer.output.dense for layer in model.encoder.encoder.layer]
    moments = [Moments(output.in_features) for output in outputs]
    for output, own in zip(outputs, moments, strict=True):
        output.register_forward_pre_hook(own)
    Labeller(TorchScorer(model), processor.examples).label(
        [{"words": words} for words in sentences]
    )
    return moments


def narrowed(model: SgsrlModel, moments: list[Moments], width: int) -> SgsrlModel:
    weights = model.state_dict()
    for number, own in enumerate(moments):
        into, out = (
            f"encoder.encoder.layer.{number}.{n}.dense" for n in ("intermediate", "output")
        )
        mean, covariance = own.mean_and_covariance()
        before = weights[f"{out}.weight"].double()
        is_kept, after = prune(before, covariance, width)
        weights[f"{out}.weight"] = after[:, is_kept]
        weights[f"{out}.bias"] = weights[f"{out}.bias"] + (before - after) @ mean
        weights |= {name: weights[name][is_kept] for name in (f"{into}.weight", f"{into}.bias")}
    settings = model.config.to_dict()
    settings["encoder_config"]["intermediate_size"] = width
    result = SgsrlModel(SgsrlConfig.from_dict(settings))
    result.load_state_dict(weights)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model or an export on BERT or RoBERTa")
    parser.add_argument("output")
    parser.add_argument("width", type=int, help="the units to keep in each layer")
    parser.add_argument("sources", nargs="+", help="texts or corpora, of which only words are read")
    parser.add_argument("--sentences", type=int, default=600, help="use so many of each source")
    parser.add_argument("--data_dir", type=Path, help="the folder of EWT's files")
    args = parser.parse_args()
    sentences = []
    for source in args.sources:
        records = (record for _, record in read_sentences(source, data_dir=args.data_dir))
        own = [record["words"] for record in records if len(record["words"]) <= MAX_WORDS]
        sentences += random.Random(0).sample(own, min(args.sentences, len(own)))
    model, processor = load_model(args.model)
    moments = observe(model, processor, sentences)
    narrowed(model, moments, args.width).save_pretrained(args.output, processor=processor)


if __name__ == "__main__":
    main()
