"""Triples keep whole names, every participant, and the words that link them."""

import pytest

import sgsrl
from sgsrl.core.schema import without
from support import frame


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        (
            "Palestinian police shot Israeli settlers.",
            [("Palestinian police", "shoot", "Israeli settlers")],
        ),
        ("The firm laid off 300 workers.", [("firm", "lay off", "300 workers")]),
        ("The porter carried a box of medicines.", [("porter", "carry", "box of medicines")]),
        (
            "Police said the driver was not drunk.",
            [("Police", "say", "the driver was not drunk"), ("driver", "be", "drunk")],
        ),
        (
            "The governor offered the company a loan.",
            [("governor", "offer", "company"), ("governor", "offer", "loan")],
        ),
        (
            "Washington called on India to show restraint.",
            [
                ("Washington", "call", "India"),
                ("Washington", "call", "to show restraint"),
                ("India", "show", "restraint"),
            ],
        ),
        ("At least 45 people died.", [("At least 45 people", "die", None)]),
        ("Profits rose.", [("Profits", "rise", None)]),
        ("The ship sank.", [("ship", "sink", None)]),
        ("The ship was sunk.", [(None, "sink", "ship")]),
        ("The building was stormed after the attack.", [(None, "storm", "building")]),
        ("The bill was vetoed by the governor.", [("governor", "veto", "bill")]),
        ("Acme sued Johnson & Johnson.", [("Acme", "sue", "Johnson & Johnson")]),
        (
            "The Department of Health and Human Services sued Acme.",
            [("Department of Health and Human Services", "sue", "Acme")],
        ),
        (
            "A high profile church leader resigned.",
            [("high profile church leader", "resign", None)],
        ),
        ("The chief, Maria Delgado, resigned.", [("Maria Delgado", "resign", None)]),
        (
            "The council fined the baker and the butcher.",
            [("council", "fine", "baker"), ("council", "fine", "butcher")],
        ),
        (
            "Ravi and Mia bought a van and a car, respectively.",
            [("Ravi", "buy", "van"), ("Mia", "buy", "car")],
        ),
        (
            "She hired not only Bob but also Carl.",
            [("She", "hire", "Bob"), ("She", "hire", "Carl")],
        ),
        ("Ann or Bob stole the key.", [("Ann or Bob", "steal", "key")]),
        ("The board made a decision on the merger.", [("board", "decide", "merger")]),
        ("Jo is against the plan.", [("Jo", "be", "against plan")]),
        (
            "Mia refused to sell the van.",
            [("Mia", "refuse", "to sell the van"), ("Mia", "sell", "van")],
        ),
        ("Mia began to sell vans.", [("Mia", "sell", "vans")]),
        ("Every pupil who failed left the school.", [("Every pupil", "leave", "school")]),
    ],
)
def test_who_did_what_to_whom(srl, text, triples):
    assert cells(sgsrl.to_triples(srl(text)), "subject", "action", "object") == triples


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tom must pay Ann.", [("Tom", "must pay", "Ann")]),
        ("Tom will pay Ann.", [("Tom", "will pay", "Ann")]),
        ("The president did not fly to Cairo.", [("The president", "did not fly to", "Cairo")]),
        ("The bill was vetoed by the governor.", [("The bill", "was vetoed by", "the governor")]),
        ("Smith allegedly stole the money.", [("Smith", "allegedly stole", "the money")]),
        (
            "Governor Tom Reilly offered a loan to the company.",
            [
                ("Governor Tom Reilly", "offered", "a loan"),
                ("Governor Tom Reilly", "offered a loan to", "the company"),
            ],
        ),
    ],
)
def test_the_words_are_as_written(srl, text, words):
    assert cells(sgsrl.to_triples(srl(text)), "head", "relation", "tail") == words


def test_the_role_tells_a_participant_from_a_circumstance(srl):
    rows = sgsrl.to_triples(srl("The president flew to Cairo on Monday."))
    assert cells(rows, "subject", "relation", "object", "time") == [
        ("president", "flew to", "Cairo", "on Monday"),
        ("president", "flew to Cairo on", "Monday", "on Monday"),
    ]
    assert rows[0]["role"] != rows[1]["role"] == "ARGM-TMP"


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("Police found a knife but no gun.", "gun"),
        ("Ann hired Bob rather than Carl.", "Carl"),
        ("Ann hired Bob instead of Carl.", "Carl"),
        ("The council fined the baker, not the butcher.", "butcher"),
    ],
)
def test_who_is_ruled_out_is_in_no_fact(srl, text, absent):
    records = srl(text)
    rows = sgsrl.to_triples(records) + sgsrl.to_statements(records)
    assert len(rows) == 2
    assert absent not in str(cells(rows, "subject", "object", "head", "relation", "tail"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Acme sued Johnson & Johnson.", "Johnson & Johnson"),
        (
            "The Department of Health and Human Services sued Acme.",
            "Department of Health and Human Services",
        ),
        ("A high profile church leader resigned.", "high profile church leader"),
        ("Ann hired Bob rather than Carl.", "Bob"),
    ],
)
def test_a_record_has_a_whole_name_once(srl, text, name):
    spans = (span for frame in srl(text)[0]["frames"] for span in frame["spans"])
    assert [name] in [[party["text"] for party in span.get("parties", [])] for span in spans]


def test_when_is_no_time(srl):
    rows = sgsrl.to_triples(srl("He said he left when Mia arrived."))
    assert dict(cells(rows, "action", "time")) == {
        "say": None,
        "leave": "when Mia arrived",
        "arrive": None,
    }


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("The tenants left without paying the rent.", ("tenants", "pay", "rent")),
        ("The judge asked the firm to pay the fine.", ("firm", "pay", "fine")),
        ("The van was sold to pay the debt.", (None, "pay", "debt")),
        ("It is hard to pay the rent.", (None, "pay", "rent")),
        ("The firm sold a van to pay the debt.", ("firm", "pay", "debt")),
        ("The firm won the contract by paying a bribe.", ("firm", "pay", "bribe")),
        ("The firm apologised for paying a bribe.", ("firm", "pay", "bribe")),
        ("The union accused the firm of paying a bribe.", ("firm", "pay", "bribe")),
        ("The firm was accused of paying a bribe.", ("firm", "pay", "bribe")),
        ("The union accused the firm of winning by paying a bribe.", ("firm", "pay", "bribe")),
        ("The judge sentenced the mayor for paying a bribe.", ("mayor", "pay", "bribe")),
        ("The bank prevented the firm from paying the debt.", ("firm", "pay", "debt")),
        ("The police warned against paying the ransom.", (None, "pay", "ransom")),
        ("The bank offered a reward for paying the debt.", (None, "pay", "debt")),
    ],
)
def test_the_tree_supplies_what_a_frame_lacks(srl, text, triple):
    (record,) = srl(text)
    (paid,) = (frame for frame in record["frames"] if frame["lemma"] == "pay")
    paid["spans"] = [span for span in paid["spans"] if span["role"] == "V"]
    assert triple in cells(sgsrl.to_triples([record]), "subject", "action", "object")


def test_roles_of_the_users_own_give_triples_by_the_words_order(srl):
    words = ["Ravi", "sold", "the", "van", "to", "Mia"]
    record = {"words": words, "frames": [frame(1, "sell.01", Seller=(0, 1), Goods=(2, 4))]}
    assert cells(sgsrl.to_triples([record]), "subject", "object", "role", "status") == [
        ("Ravi", "the van", "Goods", None)
    ]
    (record,) = srl("The van was sold by Ravi.")
    for span in record["frames"][-1]["spans"]:
        span["role"] = {"ARG0": "Seller", "ARG1": "Goods"}.get(span["role"], span["role"])
    assert cells(sgsrl.to_triples([record]), "subject", "object") == [("Ravi", "van")]


def test_a_record_without_a_tree_gives_its_spans_whole(srl):
    records = [without(record, "heads", "relations") for record in srl("The firm did not pay Ann.")]
    assert cells(sgsrl.to_triples(records), "subject", "relation", "object") == [
        ("The firm", "not pay", "Ann")
    ]


def test_rows_say_which_input_and_where_in_it(srl):
    texts = ["Ravi left.", "", "It rained. Mia paid Ann."]
    rows = sgsrl.to_triples(srl(texts))
    found = [texts[row["input"]][row["char_start"] : row["char_end"]] for row in rows]
    assert (found[0], found[-1]) == ("left", "paid")
    assert "input" not in sgsrl.to_triples(srl(texts[0]))[0]
