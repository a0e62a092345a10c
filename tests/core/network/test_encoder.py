"""The split stacks and the pair inputs, against what transformers computes for itself."""

import numpy as np
import pytest
import torch
from transformers import AutoModel

from sgsrl.core.network.encoder import padding_bias, run_lower, run_upper
from sgsrl.core.passes import pair_inputs
from support import ENCODERS, records, tiny_encoder_config, tiny_model, tiny_tokenizer


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("kind", ENCODERS)
def test_two_stacks_equal_the_whole_encoder(kind, attention):
    tokenizer = tiny_tokenizer(kind)
    config = tiny_encoder_config(kind, tokenizer)
    encoder = AutoModel.from_config(config, attn_implementation=attention).eval()
    batch = tokenizer(["ravi sold the van yesterday", "mia"], padding=True, return_tensors="pt")
    ids, mask = batch["input_ids"], batch["attention_mask"]
    lower = run_lower(encoder, ids, mask, 2)[-1]
    split = run_upper(encoder, lower, padding_bias(mask, lower.dtype), 2)
    whole = encoder(input_ids=ids, attention_mask=mask)[0]
    torch.testing.assert_close(split[mask.bool()], whole[mask.bool()], atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ENCODERS)
def test_pair_inputs_equal_the_tokenizers_own(kind):
    model, processor = tiny_model(kind)
    sentences = records()[:2]
    batch = {name: tensor.numpy() for name, tensor in processor(sentences).items()}
    inputs = pair_inputs(model.config, batch, np.arange(2), np.array([1, 7]))
    marked = [
        ids[marks == 1] for ids, marks in zip(inputs["input_ids"], inputs.pop("marks"), strict=True)
    ]
    assert [processor.tokenizer.decode(ids).strip() for ids in marked] == ["sold", "loudly"]
    inputs["input_ids"][inputs["attention_mask"] == 0] = processor.tokenizer.pad_token_id
    texts = [" " + " ".join(sentence["words"]) for sentence in sentences]
    expected = processor.tokenizer(texts, [" sold", " loudly"], padding=True)
    assert {name: tensor.tolist() for name, tensor in inputs.items()} == dict(expected)
