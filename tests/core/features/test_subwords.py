import json

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from sgsrl.core.features.subwords import Subwords


@pytest.mark.parametrize("name", ["english", "english-large"])
def test_a_text_has_the_subwords_that_its_tokenizer_gives_it_whole(ready_model, name):
    folder = ready_model.with_name(name)
    definition = (folder / "tokenizer.json").read_text("utf-8")
    subwords = Subwords(definition, unknown=None, padding=None, max_subwords=512)
    tokenizer = Tokenizer.from_str(definition)
    lexicon = json.loads((folder / "processor_config.json").read_bytes())["lexicon"]
    for packed in lexicon["rolesets"][::20]:
        for text in filter(None, packed.split("\t")):
            whole = tokenizer.encode(f" {text}", add_special_tokens=False)
            assert subwords.of_text(text) == whole.ids


def test_a_word_does_not_begin_with_a_bare_word_mark():
    tokenizer = Tokenizer(models.Unigram([("<unk>", 0), ("▁", -1), ("▁a", -1), ("山", -1)], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    options = {"unknown": "<unk>", "padding": None, "max_subwords": 64}
    subwords = Subwords(tokenizer.to_str(), **options, drops_word_marks=True)
    assert subwords.of_words(["a", "山", "a 山", " "]) == {
        "a": [2],
        "山": [3],
        "a 山": [2, 3],
        " ": [0],
    }
    # A model of an earlier format was trained with the mark.
    assert Subwords(tokenizer.to_str(), **options).of_words(["山"]) == {"山": [1, 3]}
