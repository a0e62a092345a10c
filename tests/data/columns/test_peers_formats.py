"""The corpora of deep_srl and of crfsrl read with their roles."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_samples import read_text
from sgsrl.core.errors import InputError
from sgsrl.core.tags import spans_to_tags, tags_to_spans
from sgsrl.inference.batch.reading import read_sentences


@st.composite
def records(draw):
    words = draw(st.lists(st.sampled_from(["Zoë", "#", "sold", "|", "3"]), min_size=1, max_size=6))
    frames = []
    for predicate in sorted(draw(st.sets(st.integers(0, len(words) - 1)))):
        tags = [draw(st.sampled_from(["O", "B-A0", "I-A0", "B-C-AM-TMP"])) for _ in words]
        tags[predicate] = "B-V"
        frames.append({"predicate": predicate, "spans": tags_to_spans(tags)})
    return {"words": words, "frames": frames}


def tags_of(record):
    return {
        f["predicate"]: spans_to_tags(f["spans"], len(record["words"])) for f in record["frames"]
    }


@given(
    st.lists(
        records().filter(lambda record: record["frames"]),
        min_size=1,
        unique_by=lambda r: str(r["words"]),
    )
)
def test_deep_srls_lines_read_back(tmp_path_factory, corpus):
    lines = [
        f"{predicate} {' '.join(record['words'])} ||| {' '.join(tags)}\n"
        for record in corpus
        for predicate, tags in tags_of(record).items()
    ]
    (path := tmp_path_factory.mktemp("deep_srl") / "train.txt").write_text("".join(lines), "utf-8")
    assert [record for _, record in read_sentences(str(path))] == corpus


@given(st.lists(records(), min_size=1).filter(lambda corpus: corpus[-1]["frames"]), st.booleans())
def test_crfsrls_column_reads_back(tmp_path_factory, corpus, writes_outside):
    text = ""
    for record in corpus:
        for at, word in enumerate(record["words"]):
            cells = [
                "0:[prd]" if at == predicate else f"{predicate + 1}:{tags[at]}"
                for predicate, tags in tags_of(record).items()
                if writes_outside or tags[at] != "O"
            ]
            text += "\t".join([str(at + 1), word, *"______", "|".join(cells) or "_", "_\n"])
        text += "\n"
    assert read_text(tmp_path_factory.mktemp("crfsrl"), "a.conllu", text) == corpus


def test_enhanced_dependencies_are_no_roles(tmp_path):
    text = "1\tGo\t_\t_\t_\t_\t0\troot\t0:root\t_\n"
    assert "frames" not in read_text(tmp_path, "a.conllu", text)[0]


@pytest.mark.parametrize(
    ("line", "cause"), [("0 Go on ||| B-V", "1 tags for 2"), ("Go on", "expected")]
)
def test_a_damaged_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_text(tmp_path, "a.txt", f"0 Go ||| B-V\n{line}\n")
