"""Mentions in CoNLL-U's `Entity=`, in CoNLL-2012's last column, and in the Hub's rows."""

import random

import pytest

from sgsrl.core.documents import document_name
from sgsrl.core.errors import InputError
from sgsrl.core.schema import ENTITY_TYPES, MENTION_FORMS
from sgsrl.data.corpus_writing import as_conll2012, as_conllu
from sgsrl.data.ontonotes import records_from_rows
from sgsrl.data.sources import read_records

HEADER = "# newdoc id = note\n# global.Entity = eid-etype-head-other\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="file.conllu"):
        (tmp_path / name).write_text(text)
        return list(read_records(tmp_path / name))

    return read


def conllu(*rows):
    """A row is an ID, a word, a tag, a head, a relation and perhaps the value of `Entity=`."""
    lines = []
    for number, word, tag, head, relation, *entity in map(str.split, rows):
        misc = "|".join([*(f"Entity={value}" for value in entity), "SpaceAfter=No"])
        lines.append("\t".join([number, word, "_", tag, "_", "_", head, relation, "_", misc]))
    return "\n".join(lines) + "\n\n"


def written(records, formatter=as_conllu):
    return "".join(formatter(("here", record) for record in records))


def triples(record):
    return [(mention["start"], mention["end"], mention["entity"]) for mention in record["mentions"]]


def test_mentions_get_their_types_forms_and_our_heads(read):
    first = conllu(
        "1 Ann PROPN 5 nsubj (e9-person-1(e4-person-1)",
        "2 and CCONJ 4 cc",
        "3 her PRON 4 nmod:poss (e2-animal-2(e4-person-1)",
        "4 dog NOUN 1 conj e2)e9)",
        "5 left VERB 0 root",
    )
    records = read(HEADER + first + conllu("1 Yes INTJ 0 root"))
    assert [tuple(mention.values()) for mention in records[0]["mentions"]] == [
        (0, 4, 0, 1, "person", "description"),
        (0, 1, 1, 0, "person", "name"),
        (2, 4, 2, 3, "other", "description"),
        (2, 3, 1, 2, "person", "pronoun"),
    ]
    assert records[1]["mentions"] == []
    assert "frames" not in records[0]


def test_empty_nodes_are_skipped_and_a_discontinuous_mention_keeps_its_heads_piece(read):
    text = conllu(
        "0.1 she PRON _ _ (e1-person-1)",
        "1-2 Gimme _ _ _",
        "1 Gim VERB 0 root",
        "2 me PRON 1 iobj (e2-person-1)",
        "3 two NUM 6 nummod (e3[1/2]-object-3)",
        "4 please INTJ 1 discourse",
        "5 red ADJ 6 amod (e3[2/2]-object-3",
        "6 ones NOUN 1 obj",
        "6.1 there ADV _ _ e3[2/2])",
    )
    (record,) = read(HEADER + text)
    assert triples(record) == [(1, 2, 0), (4, 6, 1)]
    assert record["mentions"][1]["head"] == 5


def test_only_documents_that_are_labelled_get_mentions(read):
    linked, plain = conllu("1 Ann X 0 root (e1)"), conllu("1 Ann X 0 root")
    records = read(f"{HEADER}{linked}# newdoc\n{plain}# newdoc\n{linked}{plain}")
    assert ["mentions" in record for record in records] == [True, False, True, True]
    assert records[2]["document"] == records[3]["document"] != records[0]["document"]
    assert "mentions" not in read(conllu("1 Ann X 0 root B-PER"))[0]


@pytest.mark.parametrize(
    ("cell", "cause"), [("(e1-person", "does not end in its sentence"), ("e1)", "ends but never")]
)
def test_an_unmatched_bracket_is_refused_with_its_line(read, cell, cause):
    with pytest.raises(InputError, match=f"line 4: a mention of entity e1 {cause}"):
        read(HEADER + conllu("1 Hi X 0 root", f"2 Ann X 1 dep {cell}"))


def random_sentence(rng, numbers):
    spans = {tuple(sorted(rng.sample(range(8), 2))) for _ in range(rng.randrange(7))}
    mentions = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        crossed = {other["entity"] for other in mentions if start < other["end"] - 1 < end - 1}
        entity = rng.choice([n for n in range(len(numbers) + 1) if n not in crossed])
        numbers.add(entity)
        optional = {
            "head": rng.randrange(start, end),
            "type": rng.choice(ENTITY_TYPES),
            "form": rng.choice(MENTION_FORMS),
        }
        chosen = {key: value for key, value in optional.items() if rng.random() < 0.7}
        mentions.append({"start": start, "end": end, "entity": entity, **chosen})
    types = rng.choice([{}, {"labelled_types": []}, {"labelled_types": ["person", "place"]}])
    return {"words": list("abcdefg"), "mentions": mentions, **types}


@pytest.mark.parametrize("seed", range(5))
def test_written_mentions_are_read_back(read, seed):
    rng, records = random.Random(seed), []
    for document in range(30):
        numbers = set()
        records += [random_sentence(rng, numbers) | {"document": f"d{document}"} for _ in range(3)]
    back = read(written(records))
    assert [record | {"paragraph_start": True} for record in back] == [
        record | {"paragraph_start": True} for record in records
    ]


@pytest.mark.parametrize(
    "names",
    [
        [{}, {}],
        [{"document": "a.txt", "line": 1}, {"document": "a.txt", "line": 2}],
        [{"table": "a.csv", "row": 0}, {"table": "a.csv", "row": 1}],
    ],
)
def test_entities_of_different_documents_stay_apart(read, names):
    record = {"words": ["Ann"], "mentions": [{"start": 0, "end": 1, "entity": 0}]}
    first, second = read(written([record | name for name in names]))
    assert first["document"] != second["document"]


def test_crossing_mentions_of_one_entity_are_refused():
    mentions = [{"start": start, "end": start + 3, "entity": 1} for start in (0, 1)]
    with pytest.raises(InputError, match="here: CoNLL-U cannot hold crossing mentions"):
        written([{"words": list("abcd"), "mentions": mentions}])


def conll2012(part, *cells):
    rows = (f"bn/x {part} {n} w XX * - - - - * {cell}\n" for n, cell in enumerate(cells))
    return "".join(rows) + "\n"


def test_each_part_of_a_conll_2012_file_has_its_own_links(read):
    text = conll2012(0, "-") + conll2012(0, "(12|(3)", "-", "12)") + conll2012(1, "(3)")
    records = read(text + conll2012(2, "-"), "file.gold_conll")
    assert [triples(record) for record in records[:3]] == [[], [(0, 3, 12), (0, 1, 3)], [(0, 1, 3)]]
    assert "mentions" not in records[3]
    names = [document_name(record) for record in records]
    assert names[0] == names[1] != names[2]
    unlinked = written([{"words": ["Hi"], "frames": []}], as_conll2012)
    assert "mentions" not in read(unlinked, "file.gold_conll")[0]


def test_the_real_files_have_a_mention_for_each_bracket(shared, read):
    counts = []
    for path in sorted((shared / "formats" / "conll2012").iterdir()):
        text = path.read_text().replace("[WORD]", "word")
        cells = [line.split()[-1] for line in text.splitlines() if line.strip() and line[0] != "#"]
        records = read(text, "file.gold_conll")
        counts.append(sum(len(record.get("mentions", [])) for record in records))
        assert counts[-1] == "".join(cells).count("(")
    assert sum(counts) > 50


def test_the_hubs_rows_give_the_last_word_of_a_mention():
    def row(*spans_by_part):
        sentences = [
            {"part_id": part, "words": list("abc"), "srl_frames": [], "coref_spans": spans}
            for part, spans in spans_by_part
        ]
        return list(records_from_rows([{"document_id": "x", "sentences": sentences}]))

    records = row((0, []), (0, [[3, 2, 2], [12, 0, 1]]), (1, [[3, 0, 0]]), (2, []))
    assert [triples(record) for record in records[:3]] == [[], [(0, 2, 12), (2, 3, 3)], [(0, 1, 3)]]
    assert (records[2]["document_part"], "mentions" in records[3]) == ("1", False)
    with pytest.raises(InputError, match="row 1, sentence 1: 'coref_spans' must be"):
        row((0, [[3, 2]]))
