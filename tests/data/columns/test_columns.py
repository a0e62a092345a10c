"""The column formats: CoNLL-2005, CoNLL-2012, the PropBank release, .props and CoNLL-U."""

import gzip
import re

import pytest

from corpus_samples import (
    CONLL2012,
    CONLLU,
    FILES,
    HEADS,
    PASTED,
    PROPBANK,
    RECORDS,
    counts,
    cut,
    labels,
    only,
    read_text,
    span,
)
from sgsrl.core.errors import InputError
from sgsrl.data.columns.conll2005 import format_props
from sgsrl.data.sources import read_records


@pytest.mark.parametrize("name", ["a.conll05", "a.v4_gold_conll", "a.gold_conll"])
def test_columns_give_words_phrases_and_frames(tmp_path, name):
    assert only(read_text(tmp_path, name, FILES[name])) == RECORDS


def test_conll2012_ids_tell_the_parts_apart(tmp_path):
    records = read_text(tmp_path, "a.gold_conll", CONLL2012)
    assert [record["id"] for record in records] == ["nw/x:0:0", "nw/x:0:1", "nw/x:1:0"]
    assert {record["document"] for record in records} == {"nw/x"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cnn_0170", (5, 97, 16, 37)),
        ("wsj_0081", (5, 158, 15, 44)),
        ("ectb_1040", (41, 898, 109, 235)),
    ],
)
def test_real_conll2012_files_read_once_they_have_words(shared, tmp_path, name, expected):
    skeleton = shared / "formats" / "conll2012" / f"{name}.gold_skel"
    with pytest.raises(InputError, match=r"line 2: the words are \[WORD\] placeholders"):
        list(read_records(skeleton))
    filled = skeleton.read_text().replace("[WORD]", "word")
    assert counts(read_text(tmp_path, "a.v4_gold_conll", filled)) == expected


def test_a_span_inside_another_is_dropped_aloud_from_ontonotes(tmp_path, caplog):
    nested = CONLL2012.replace("* (A1* -", "* (A1(R-A2*) -")
    assert only(read_text(tmp_path, "a.gold_conll", nested)) == RECORDS
    assert "line 14: argument column 1 has R-A2 inside A1" in caplog.text


def test_a_sentence_without_predicates_may_have_one_empty_column(tmp_path):
    padded = re.sub(r"(?m)^(nw/x 0 \d (Oh|!) .*) -$", r"\1 * -", CONLL2012)
    assert padded != CONLL2012
    assert only(read_text(tmp_path, "a.gold_conll", padded)) == RECORDS


def test_conll2012_reads_as_dkpro_writes_it(tmp_path):
    starless = re.sub(r" \((A\d|V)\*\)", r" (\1)", CONLL2012)
    written = re.sub(r" (hope|sell|go) (0\d) ", r" \1 \1.\2 ", starless)
    assert "(A0) (A0)" in written and "go go.02" in written
    assert only(read_text(tmp_path, "a.conll", written)) == RECORDS


def test_props_read_under_the_name_of_conll2005(tmp_path):
    assert labels(read_text(tmp_path, "a.conll05", FILES["a.props"])) == labels(RECORDS)


def test_props_get_the_given_lemma_and_else_the_best_name_there_is():
    names = [
        {"sense": "turn_off.02", "lemma": "turn off", "target": "turn"},
        {"sense": "agree.01", "lemma": "agreement"},
        {"sense": None, "lemma": "zorble up"},
        {"sense": None},
    ]
    frames = [{"predicate": row, "spans": []} | name for row, name in enumerate(names)]
    lines = format_props({"words": list("abcd"), "frames": frames}).strip().splitlines()
    assert [line.split()[0] for line in lines] == ["turn", "agree", "zorble_up", "d"]


def test_props_have_lemmas_and_no_words(tmp_path):
    records = read_text(tmp_path, "a.props", FILES["a.props"])
    assert labels(records) == labels(RECORDS)
    assert records[2] == {
        "words": ["-", "-", "-"],
        "wordless": True,
        "frames": [{"predicate": 2, "lemma": "go", "spans": [span("A1", 0, 2), span("V", 2, 3)]}],
    }


@pytest.mark.parametrize("name", ["edges.gold", "edges.pred", "ewt-dev.gold", "ewt-dev.pred"])
def test_the_official_scorers_files_are_written_back_as_they_were(shared, name):
    path = shared / "scoring" / f"{name}.props"
    assert "".join(map(format_props, read_records(path))) == path.read_text()


@pytest.mark.parametrize("word", ["-", "#", "a b", ""])
def test_any_word_can_stand_in_for_a_lemma(tmp_path, word):
    frames = [{"predicate": 1, "spans": []}, {"predicate": 0, "spans": [span("A1", 1, 2)]}]
    text = format_props({"words": [word, "x"], "frames": frames})
    assert labels(read_text(tmp_path, "a.props", text)) == [(2, [(0, [span("A1", 1, 2)]), (1, [])])]


def test_pasted_test_sets_may_lack_the_sense_column(tmp_path):
    rows = [line.split() for line in PASTED.splitlines()]
    text = "".join(" ".join(cells[:4] + cells[5:]) + "\n" for cells in rows)
    records = read_text(tmp_path, "test.brown.gz", gzip.compress(text.encode()))
    assert labels(records) == labels(RECORDS)
    assert records[2]["frames"][0]["lemma"] == "go"


def write_parallel(folder, nested, **changed):
    columns = {"words": (0, 1), "synt.cha": (1, 3), "senses": (4, 5), "props": (5, None)}
    for kind, bounds in columns.items():
        path = (folder / kind if nested else folder) / f"devel.24.{kind}.gz"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(changed.get(kind, cut(PASTED, slice(*bounds))).encode()))


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("pattern", [None, "*.words.gz", "*.props.gz"])
def test_parallel_files_are_joined_whichever_is_named(tmp_path, nested, pattern):
    write_parallel(tmp_path, nested)
    assert only(read_records(next(tmp_path.rglob(pattern)) if pattern else tmp_path)) == RECORDS


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a\n" * 6 + "\nb\n", r"props.gz, line 8: .* 2 rows, .*words.gz, line 8 has 1 words"),
        ("a\n" * 6, r"props.gz, line 8: this sentence comes after the last"),
        (cut(PASTED, slice(1)) + "more\n", r"words.gz, line 15: .*props.gz ends before"),
    ],
)
def test_parallel_files_that_do_not_line_up_are_refused(tmp_path, words, message):
    write_parallel(tmp_path, False, words=words)
    with pytest.raises(InputError, match=message):
        list(read_records(tmp_path))


def test_conllu_gives_words_and_heads_but_no_frames(tmp_path):
    records = read_text(tmp_path, "a.conllu", CONLLU)
    assert only(records, ["words"]) == only(RECORDS, ["words"])
    assert [record["heads"] for record in records] == HEADS
    assert [record.get("paragraph_start") for record in records] == [True, None, True]
    assert (records[0]["id"], records[0]["text"]) == ("first-1", "Zoë hoped to sell vans.")
    expected = {"words": ["Oh", "!"], "heads": [0, 1], "relations": ["root", "punct"]}
    assert records[1] == {"document": "first", **expected}


def test_conllu_may_have_a_space_in_a_word_and_no_heads(tmp_path):
    text = "1\tNew York" + "\t_" * 8
    assert read_text(tmp_path, "a.conllu", text) == [{"words": ["New York"]}]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("a.props", "- *) (A1*)", "- * (A1*)", "line 3: argument column 1 opens A1 here and never"),
        ("a.props", "- (A1* *", "- * *", "line 5: argument column 1 closes a bracket"),
        ("a.props", "- (A1* *", "- A1 *", "line 3: argument column 1 has 'A1' where"),
        ("a.props", "- (A1* *", "- (A1(A2*) *", "line 3: argument column 1 has A2 inside A1"),
        ("a.props", "sell", "-", "line 1: .* marks 1 predicates but has 2 argument columns"),
        ("a.props", "- (A0*) (A0*)", "- (A0*)", "line 1: this row has 2 columns, but line 2"),
        ("a.props", "sell * ", "sell\xa0*\xa0", "line 4: a no-break space"),
        ("a.gold_conll", "a.xml 0 2 ", "a.xml 0 3 ", "line 3: expected word number 2"),
        ("a.gold_conll", "(NP*))))", "(NP*)))", "line 1: the parse column opens TOP"),
        ("a.conll05", "*)) * - -\n", "*)) * - -\nAh UH (S1*) * - -\n", "line 10: a second tree"),
        ("a.conllu", "_ 4 mark", "_ 9 mark", "line 6: HEAD must be a number from 0 to 6"),
        ("a.conllu", "_ 2 xcomp", "_ 3 xcomp", "line 4: 'heads' has a cycle"),
        ("a.conllu", "mark _ _", "mark _", "line 6: expected the 10 columns"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=f"{name}, {message}"):
        read_text(tmp_path, name, FILES[name].replace(old, new))


def test_swapped_argument_columns_are_refused(tmp_path):
    rows = [line.split() for line in PROPBANK.splitlines()]
    swapped = "".join(" ".join(cells[:8] + cells[8:][::-1]) + "\n" for cells in rows)
    with pytest.raises(InputError, match=r"line 2: argument column 1 .* has its V on another"):
        read_text(tmp_path, "a.gold_conll", swapped)
