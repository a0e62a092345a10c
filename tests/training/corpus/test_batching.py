from hypothesis import given
from hypothesis import strategies as st

from sgsrl.training.corpus.batching import SentenceBatches
from sgsrl.training.corpus.splits import split_by_document


@given(
    st.lists(st.integers(1, 30), min_size=3, max_size=60),
    st.integers(1, 40),
    st.integers(1, 3),
    st.sampled_from(["group_by_length", "random", "sequential"]),
)
def test_processes_take_equal_steps_and_see_each_sentence_once(costs, batch_cost, processes, order):
    options = {"batch_cost": batch_cost, "order": order, "seed": 0, "processes": processes}
    seen = []
    for process in range(processes):
        sampler = SentenceBatches(costs, costs, process=process, **options)
        batches = list(sampler)
        assert len(batches) == len(sampler) and all(batches)
        seen += [index for batch in batches for index in batch]
    assert sorted(seen) == list(range(len(costs)))


def test_batches_hold_similar_lengths_and_change_with_the_epoch():
    lengths = [5 + index % 60 for index in range(1200)]
    sampler = SentenceBatches(lengths, [3] * 1200, batch_cost=48, order="group_by_length", seed=0)
    first = list(sampler)
    assert {len(batch) for batch in first} == {16}
    assert sum(16 * max(lengths[i] for i in batch) for batch in first) < 1.15 * sum(lengths)
    assert list(sampler) == first
    sampler.set_epoch(1)
    assert not {frozenset(batch) for batch in sampler} & {frozenset(batch) for batch in first}


def test_unlabelled_sentences_join_every_batch_in_proportion():
    options = {"batch_cost": 2, "order": "random", "seed": 0}
    sampler = SentenceBatches([1] * 60, [1] * 60, unlabeled=50, unlabeled_ratio=3, **options)
    counts = [(sum(i < 10 for i in batch), sum(i >= 10 for i in batch)) for batch in sampler]
    assert counts == [(2, 6)] * 5


def test_a_fraction_is_seeded_nested_and_shares_no_document_with_the_rest():
    records = [{"id": index, "document": f"d{index // 7}"} for index in range(700)]
    small, _ = split_by_document(records, 0.02, seed=1)
    large, rest = split_by_document(records, 0.105, seed=1)
    assert len(small) == 14 and large[:14] == small
    assert not {r["document"] for r in large} & {r["document"] for r in rest}
    assert len(rest) == 700 - 77
    assert split_by_document(records, 0.02, seed=2)[0] != small


@given(st.lists(st.sampled_from([0, 0.25, 1, 2.5]), min_size=8, max_size=30), st.integers(0, 9))
def test_four_epochs_see_each_sentence_as_its_weight_says(weights, seed):
    weights = [1, *weights]
    ones = [1] * len(weights)
    batches = SentenceBatches(ones, ones, batch_cost=50, order="random", seed=seed, weights=weights)
    seen = []
    for epoch in range(4):
        batches.set_epoch(epoch)
        seen += [index for batch in batches for index in batch]
    assert [seen.count(index) for index in range(len(weights))] == [4 * w for w in weights]
