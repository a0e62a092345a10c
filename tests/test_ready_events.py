"""What an analyst counts, with the ready model."""

import csv

import networkx
import pytest

import sgsrl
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


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Irena Kovac met the Sri Lanka team.", [("Irena Kovac", "meet", "Sri Lanka team")]),
        (
            "The council fined the baker and the butcher.",
            [("council", "fine", "baker"), ("council", "fine", "butcher")],
        ),
        ("The board made a decision on the merger.", [("board", "decide", "merger")]),
        ("The ship has arrived.", [("ship", "arrive", None)]),
        ("Jo is a nurse.", [("Jo", "be", "nurse")]),
        ("Jo is against the plan.", [("Jo", "be", "against plan")]),
        ("The council fined the baker, not the butcher.", [("council", "fine", "baker")]),
        ("The van was sold.", [(None, "sell", "van")]),
        ("Mia refused to sell the van.", [("Mia", "refuse", "sell"), ("Mia", "sell", "van")]),
    ],
)
def test_triples(srl, text, triples):
    rows = sgsrl.to_triples(srl(text))
    assert [(row["subject"], row["action"], row["object"]) for row in rows] == triples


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
    assert news(f"graph.{kind}") == 0
    graph = getattr(networkx, f"read_{kind}")(f"graph.{kind}")
    edges = {(a, own["action"], b): own for a, b, own in graph.edges(data=True)}
    counts = {edge: own["count"] for edge, own in edges.items()}
    assert counts == {("Council", "fine", "baker"): 2, ("Council", "fine", "butcher"): 1}
    assert "butcher" in edges["Council", "fine", "butcher"]["sentence"]


@pytest.mark.parametrize("kind", ["csv", "tsv", "parquet"])
def test_triples_keep_the_inputs_columns_in_any_table(news, kind):
    import pandas

    name = f"triples.{kind}"
    assert news(name, "--format", "triples") == 0
    separator = "\t" if kind == "tsv" else ","
    table = pandas.read_parquet(name) if kind == "parquet" else pandas.read_csv(name, sep=separator)
    assert list(table)[:4] == ["input_source", "subject", "action", "object"]
    assert table.row.unique().tolist() == [2, 4, 5]
    assert table.time.dropna().tolist() == ["On Friday"] * 2
    assert table[table.action == "pay"].happened.item() < 0.5


def test_a_ranking_begins_with_the_commonest(news, tmp_path, capsys):
    assert news("top.csv", "--format", "ranking") == 0
    assert (tmp_path / "top.csv").read_text().splitlines()[1].startswith("3,Council,fine,baker; b")
    assert news("top.html", "--format", "triples") == 1
    assert "end this table's name in .csv" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("The tenants left without paying the rent.", ("tenants", "pay", "rent")),
        ("The judge asked the firm to pay the fine.", ("firm", "pay", "fine")),
        ("The van was sold to pay the debt.", (None, "pay", "debt")),
        ("It is hard to pay the rent.", (None, "pay", "rent")),
    ],
)
def test_the_tree_supplies_what_a_frame_lacks(srl, text, triple):
    (record,) = srl(text)
    (paid,) = (frame for frame in record["frames"] if frame["lemma"] == "pay")
    paid["spans"] = [span for span in paid["spans"] if span["role"] == "V"]
    rows = [(row["subject"], row["action"], row["object"]) for row in sgsrl.to_triples([record])]
    assert triple in rows
