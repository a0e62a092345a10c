"""Rows use a name where the link is sure, and a statement stays true and grammatical."""

import io

import networkx
import pytest

import sgsrl
from mentioned import named
from sgsrl.events.counts import EventCounts


def row_of(rows, action):
    return next(row for row in rows if row["action"] == action)


def test_the_columns_have_names_beside_the_words_as_written(srl):
    records = named(srl, "[He]r offered [a loan]l to [the company]n.")
    (row,) = sgsrl.to_statements(records)
    assert list(row.values())[:10] == [
        "Tom Reilly offered a loan to Northfield Energy.",
        *("Tom Reilly", "offer", "loan", "He", "offered", "a loan", "to the company"),
        *("person", "other"),
    ]
    second = sgsrl.to_triples(records)[1]
    assert [second[key] for key in ("object", "object_type", "tail")] == [
        *("Northfield Energy", "organization", "the company")
    ]
    (frame,) = (row for row in sgsrl.to_rows(records) if row["lemma"] == "offer")
    assert (frame["ARG0"], frame["ARG0_parties"]) == ("He", "Tom Reilly")
    assert "mentions" not in frame


def test_a_speaker_is_named_in_every_table(srl):
    records = named(srl, '"The dam broke. Fish died," [he]r said.')
    (quote,) = sgsrl.to_quotes(records)
    assert (quote["speaker"], quote["speaker_text"]) == ("Tom Reilly", "he")
    for table in sgsrl.to_statements, sgsrl.to_triples, sgsrl.to_rows:
        assert table(records)[0]["source"] == "Tom Reilly"


_HADDAD = "According to Omar Haddad, Omar Haddad"


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (
            "[It]n said that [it]n would close [its]n plant.",
            "According to Northfield Energy, it would close its plant.",
        ),
        ("[She]m made [her]m decision.", "Maria Delgado made her decision."),
        ("[Her]m decision surprised [him]r.", "Maria Delgado's decision surprised Tom Reilly."),
        ("[The company]n's chief left.", "Northfield Energy's chief left."),
        ("[He]r hurt [himself]r.", "Tom Reilly hurt himself."),
        ("In [his]r speech, [Reilly]r wept.", "In his speech, Tom Reilly wept."),
        ("[He]r's resigned.", "Tom Reilly has resigned."),
        ("[He]r's leaving.", "Tom Reilly is leaving."),
        ("[He]r'd paid.", "Tom Reilly had paid."),
        ("[He]r'd pay.", "Tom Reilly would pay."),
        ("[They]n are closing a plant.", "Northfield Energy is closing a plant."),
        ("[It]w warned of flu.", "The World Health Organization warned of flu."),
        ("[They]p arrested [him]f.", "Police arrested the farmer."),
        ("[He]r became [the governor]r.", "Tom Reilly became the governor."),
        ("[Delgado]m hired [[her]m son]o, [Omar Haddad]o.", "Omar Haddad is Maria Delgado's son."),
        ('"[I]r signed the lease," said [Haddad]o.', f"{_HADDAD} signed the lease."),
        ('"[I]r\'m tired," [he]o said.', f"{_HADDAD} is tired."),
        ('"[I]r don\'t smoke," [he]o said.', f"{_HADDAD} doesn't smoke."),
        ('"[I]r cook and watch films," [he]o said.', f"{_HADDAD} watches films."),
        ('"[I]r worry," [he]o said.', f"{_HADDAD} worries."),
        ('"[I]r signed the lease," [he]o said.', '"I signed the lease," Omar Haddad said.'),
        ("[Haddad]o: [I]m paid.\n[Li]x: Yes?\n[Haddad]o: Yes.", "Omar Haddad: I paid."),
    ],
)
def test_a_statement_names_each_entity_once(srl, text, statement):
    assert statement in [row["statement"] for row in sgsrl.to_statements(named(srl, text))]


@pytest.mark.parametrize(
    ("text", "subject", "object_"),
    [
        ("[He]r? sold the van.", "He", "van"),
        ("[Tom Reilly]r is [the governor]r.", "Tom Reilly", "governor"),
        ("[The winner]r was [Tom Reilly]r.", "winner", "Tom Reilly"),
        ("[Tom Reilly]r served as [the governor]r.", "Tom Reilly", "governor"),
        ("[The injured farmer]f sued [a big firm]n.", "injured farmer", "big firm"),
        ("[The armed officers]p remember [that day]t.", "armed officers", "that day"),
        ("[She]e sang.", "She", None),
    ],
)
def test_what_a_name_would_spoil_stays_as_written(srl, text, subject, object_):
    (row,) = sgsrl.to_statements(named(srl, text))
    assert (row["statement"], row["subject"], row["object"]) == (row["sentence"], subject, object_)


def test_a_phrase_names_its_possessor(srl):
    rows = sgsrl.to_statements(named(srl, "[The company]n closed [its]n plant."))
    assert row_of(rows, "close")["object"] == "Northfield Energy's plant"


def test_the_counts_are_by_entity_within_a_document_and_by_name_across_them(srl):
    texts = [
        "[Reilly]r sued [the company]n. [He]r sued [it]n. [He]x sued [it]n. [He]y sued [it]n.",
        "[The governor]r sued [Northfield]n. [A farmer]f left. [The injured farmer]f left.",
    ]
    records = [
        record | {"document": str(number)}
        for number, text in enumerate(texts)
        for record in named(srl, text)
    ]
    for mention in (mention for record in records[4:] for mention in record["mentions"]):
        mention["entity"] += 1000
    counts, file = EventCounts(records), io.BytesIO()
    assert [row[:4] for row in counts.ranking()] == [
        (3, "Tom Reilly", "sue", "Northfield Energy"),
        (2, "farmer", "leave", ""),
    ]
    counts.write_graph(file, "graphml")
    graph = networkx.read_graphml(io.BytesIO(file.getvalue()))
    assert {data["label"]: data["type"] for _, data in graph.nodes(data=True)} == {
        "Tom Reilly": "person",
        "Northfield Energy": "organization",
    }
