"""Small labelled records for the tests of scoring and analysis."""

import json

from hypothesis import strategies as st

from sgsrl.core.tags import tags_to_spans


def record(*frames, **keys):
    """Build a record from one string of BIO tags for each frame, whose `B-V` is the predicate."""
    rows = [tags.split() for tags in frames]
    return {
        "words": [f"w{position}" for position in range(len(rows[0]))],
        "frames": [{"predicate": tags.index("B-V"), "spans": tags_to_spans(tags)} for tags in rows],
        **keys,
    }


def write_jsonl(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(item) + "\n" for item in records), encoding="utf-8")
    return str(path)


@st.composite
def forests(draw, length):
    """Heads without a cycle: in a random order, each word hangs from an earlier one or the root."""
    order = draw(st.permutations(range(1, length + 1)))
    heads = {word: draw(st.sampled_from([*order[:rank], 0])) for rank, word in enumerate(order)}
    return [heads[word] for word in sorted(heads)]


@st.composite
def corpora(draw, roles=("ARG0", "ARG1", "C-ARG1", "V")):
    """Gold and predicted records over the same words, whose predicates need not agree."""
    tags = st.sampled_from(["O", *(f"{prefix}-{role}" for role in roles for prefix in "BI")])
    gold, predicted = [], []
    for length in draw(st.lists(st.integers(1, 4), min_size=1, max_size=3)):
        row, heads = st.lists(tags, min_size=length, max_size=length), draw(forests(length))
        for side in (gold, predicted):
            positions = draw(st.sets(st.integers(0, min(length - 1, 1))))
            frames = [{"predicate": word, "spans": tags_to_spans(draw(row))} for word in positions]
            side.append({"words": ["w"] * length, "heads": heads, "frames": frames})
    return gold, predicted
