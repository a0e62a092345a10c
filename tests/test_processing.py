"""Words to subwords and back: no word is lost, shifted or taken for a special token."""

import pytest

from sgsrl.core.errors import InputError
from sgsrl.core.features.grouping import Budget
from sgsrl.evaluation.scorer import score_records
from support import ENCODERS, frame, labeller_of, records, tiny_model


@pytest.mark.parametrize("kind", ENCODERS)
def test_words_without_subwords_keep_their_place(kind):
    model, processor = tiny_model(kind)
    record = {"words": ["Ida", "\u200b", "\n", "bought", "tea"], "frames": [{"predicate": 3}]}
    batch = processor(record)
    assert (batch["word_ends"] > batch["word_starts"]).tolist() == [[True] * 5]
    outputs = model(**batch)
    assert outputs.emissions.shape[:2] == (1, 5)
    assert outputs.predicates.tolist() == [[0, 3]]


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_special_tokens_in_a_sentence_are_text(kind):
    _, processor = tiny_model(kind)
    tokenizer = processor.tokenizer
    words = ["Lee", "typed", tokenizer.sep_token, "and", tokenizer.pad_token, tokenizer.mask_token]
    ids = processor({"words": words})["input_ids"][0, 1:-1].tolist()
    assert not set(ids) & set(tokenizer.all_special_ids)


def test_decoding_a_batch_equals_labelling_in_batches_of_any_size():
    model, processor = tiny_model(shared_layers=2)
    decoded = processor.decode(model(**processor(records())), records())
    labeller = labeller_of(model, processor)
    assert decoded == labeller.label(records())

    def spans(labelled):
        frames = [frame for record in labelled for frame in record["frames"]]
        return [[(s["role"], s["start"], s["end"]) for s in frame["spans"]] for frame in frames]

    labeller.scorer.budget = Budget(1, 1)
    assert spans(decoded) == spans(labeller.label(records()))


def test_decoding_finds_predicates_and_takes_options_as_labelling_does():
    model, processor = tiny_model(shared_layers=2)
    bare = [{"words": record["words"]} for record in records()]
    outputs = model(**processor(bare))
    decoded = processor.decode(outputs, bare, min_span_score=0.3)
    assert decoded == labeller_of(model, processor).label(bare, min_span_score=0.3)
    assert decoded != processor.decode(outputs, bare)
    with pytest.raises(InputError, match="other records"):
        processor.decode(outputs, bare[::-1])


def test_gold_spans_outside_the_window_count_as_missed():
    model, processor = tiny_model(roles=["ARGM-TMP", "V"])
    model.classifier.bias.data[1] = 100  # Every word that it sees begins a span of this role.
    words = ["xqzvkt", ","] * 300 + ["and", "Ana", "signed", "the", "lease", "."]
    gold = {"words": words, "frames": [frame(602, ARGM_TMP=(0, 1))]}
    gold["frames"][0]["spans"].append({"role": "ARGM-TMP", "start": 601, "end": 602})
    (labelled,) = labeller_of(model, processor).label([gold])
    start, end = labelled["frames"][0]["window"]
    assert 0 < start < 602 < end == len(words)
    score = score_records([gold], [labelled]).overall
    assert (score.correct, score.missed) == (1, 1)


def test_each_predicate_of_a_long_sentence_is_trained_on_once_at_its_own_word():
    _, processor = tiny_model(max_subwords=32)
    frames = [frame(position, ARG0=(position - 1, position)) for position in range(1, 100, 7)]
    (examples,) = processor.examples.encode([{"words": ["a"] * 100, "frames": frames}], labels=True)
    tags = [1 + processor.roles.index(role) for role in ("ARG0", "V")]
    seen = [
        [example["window"][0] + row.index(tag) for tag in tags]
        for example in examples
        for row in example["labels"]
    ]
    assert seen == [[position - 1, position] for position in range(1, 100, 7)]
    assert all(len(example["input_ids"]) <= 32 for example in examples)


def test_a_batch_that_cannot_be_made_is_refused_with_the_cause():
    _, processor = tiny_model()
    with pytest.raises(InputError, match="at least one record"):
        processor([])
    with pytest.raises(InputError, match="'given' needs 'heads'"):
        processor({"words": ["a"]}, heads="given")
