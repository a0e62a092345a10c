"""Saves a model with only some of its encoder's layers, for a teacher to train back into shape."""

from __future__ import annotations

import argparse
import re

from sgsrl.configuration_sgsrl import SgsrlConfig
from sgsrl.inference.torch_models import load_model
from sgsrl.modeling_sgsrl import SgsrlModel

_LAYER_NUMBER = re.compile(r"(?<=\.layer\.)\d+")


def thinned(model: SgsrlModel, layers: list[int]) -> SgsrlModel:
    settings = model.config.to_dict()
    settings["encoder_config"]["num_hidden_layers"] = len(layers)
    settings["shared_layers"] = sum(layer < model.config.shared_layers for layer in layers)
    result, weights = SgsrlModel(SgsrlConfig.from_dict(settings)), model.state_dict()

    def source(name: str) -> str:
        return _LAYER_NUMBER.sub(lambda number: str(layers[int(number[0])]), name)

    result.load_state_dict({name: weights[source(name)] for name in result.state_dict()})
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model or an export on BERT or RoBERTa")
    parser.add_argument("output")
    parser.add_argument("layers", type=int, nargs="+", help="those to keep, counted from 0")
    args = parser.parse_args()
    model, processor = load_model(args.model)
    thinned(model, args.layers).save_pretrained(args.output, processor=processor)


if __name__ == "__main__":
    main()
