import json

import pytest
from tokenizers import Tokenizer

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
