"""The `datasets` builder, and what its cache notices."""

from sgsrl.data.builder import build_dataset
from support import records, tiny_model


def test_examples_hold_the_tokenized_input_and_the_heads(tmp_path):
    _, processor = tiny_model()
    first, *others = build_dataset(records(), processor, str(tmp_path))
    assert len(others) == 2
    assert first["input_ids"] == processor.tokenizer("Ravi sold the van .")["input_ids"]
    assert first["heads"] == first["head_labels"] == [2, 0, 4, 2, 2]


def test_the_cache_notices_other_records_tokenizers_and_options(tmp_path):
    edited = [records()[0] | {"heads": [0, 1, 2, 3, 4]}]
    cases = [
        (records()[:1], tiny_model()[1]),
        (edited, tiny_model()[1]),
        (edited, tiny_model("roberta")[1]),
        (edited, tiny_model("roberta", max_subwords=16)[1]),
        (edited, tiny_model("roberta", max_subwords=16, roles=["V", "ARG1"])[1]),
    ]
    built = {str(build_dataset(*case, str(tmp_path))[:]) for case in cases}
    assert len(built) == len(cases)
