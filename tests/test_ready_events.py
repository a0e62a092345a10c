"""What an analyst counts, with the ready model."""

import csv

import networkx
import pytest

from sgsrl.cli.main import main
from support import frames_by_word as frames


@pytest.mark.parametrize(
    ("text", "did", "did_not"),
    [
        ("The minister failed to answer.", "failed", "answer"),
        ("The firm refused to pay.", "refused", "pay"),
        ("The plant may close.", "", "close"),
        ("If it rains, we will leave.", "", "rains leave"),
        ("Did she sign?", "", "sign"),
        ("She managed to sell the van.", "sell", ""),
        ("He did not forget to lock the door.", "lock", ""),
        ("They regret closing the shop.", "closing", ""),
    ],
)
def test_whether_it_happened(srl, text, did, did_not):
    found = frames(srl, text)
    expected = dict.fromkeys(did.split(), True) | dict.fromkeys(did_not.split(), False)
    assert {word: found[word]["happened"] > 0.5 for word in expected} == expected


@pytest.mark.parametrize(
    ("text", "word", "negated"),
    [
        ("She left without paying.", "paying", True),
        ("She left without paying.", "left", False),
        ("In no event shall the supplier pay damages.", "pay", True),
        ("Under no circumstances may the tenant sublet the flat.", "sublet", True),
        ("They fixed the roof in no time.", "fixed", False),
    ],
)
def test_without_and_negative_phrases(srl, text, word, negated):
    assert frames(srl, text)[word]["negated"] is negated


@pytest.mark.parametrize(
    ("text", "word", "source"),
    [
        ("Police said the driver fled.", "fled", "Police"),
        ("The driver fled, according to police.", "fled", "police"),
        ("According to the bank's owner, rates fell.", "fell", "the bank's owner"),
        ("The firm denied bribing the official.", "bribing", "The firm"),
        ("The driver fled.", "fled", None),
    ],
)
def test_who_says_so(srl, text, word, source):
    found = frames(srl, text)[word]["source"]
    assert (found and found["text"]) == source


def test_a_frame_names_its_parent(srl):
    found = frames(srl, "The firm denied bribing the official.")
    assert (found["bribing"]["parent"], found["bribing"]["parent_role"]) == (2, "ARG1")
    assert found["denied"]["parent"] is None


@pytest.fixture
def news(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = [
        "The council fined the baker. It raised taxes.",
        "",
        "On Friday the Council fined the baker and the butcher.",
        "The union refused to pay the council. The mayor did not fine the union.",
    ]
    with (tmp_path / "news.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("source", "text"), *enumerate(texts)])
    return lambda *arguments: main(["predict", "news.csv", "--output", *arguments])


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_a_graph_holds_what_happened_between_named_parties(news, kind):
    assert news(f"graph.{kind}", "--no-entities") == 0
    graph = getattr(networkx, f"read_{kind}")(f"graph.{kind}")
    edges = {(a.lower(), data["action"], b): data for a, b, data in graph.edges(data=True)}
    assert {edge: data["count"] for edge, data in edges.items()} == {
        ("council", "fine", "baker"): 2,
        ("council", "fine", "butcher"): 1,
    }
    assert "butcher" in edges["council", "fine", "butcher"]["sentence"]


@pytest.mark.parametrize("kind", ["csv", "tsv", "parquet"])
def test_triples_keep_the_inputs_columns_in_any_table(news, kind):
    import pandas

    name = f"triples.{kind}"
    assert news(name, "--format", "triples") == 0
    separator = "\t" if kind == "tsv" else ","
    table = pandas.read_parquet(name) if kind == "parquet" else pandas.read_csv(name, sep=separator)
    assert list(table)[:4] == ["input_source", "subject", "action", "object"]
    assert table.row.unique().tolist() == [2, 4, 5]
    assert table.time.dropna().tolist() == ["On Friday"] * 3
    assert table[table.action == "pay"].happened.item() < 0.5


def test_statements_are_a_table_too(news, tmp_path):
    assert news("statements.csv", "--format", "statements") == 0
    with (tmp_path / "statements.csv").open() as file:
        rows = [(row["row"], row["statement"], row["status"]) for row in csv.DictReader(file)]
    assert rows[0] == ("2", "The council fined the baker.", "fact")
    assert rows[-1] == ("5", "The mayor did not fine the union.", "untrue")


def test_a_ranking_begins_with_the_commonest(news, tmp_path, capsys):
    assert news("top.csv", "--format", "ranking") == 0
    assert (
        (tmp_path / "top.csv")
        .read_text()
        .splitlines()[1]
        .lower()
        .startswith("3,council,fine,baker")
    )
    assert news("top.html", "--format", "triples") == 1
    assert "end this table's name in .csv" in capsys.readouterr().err
