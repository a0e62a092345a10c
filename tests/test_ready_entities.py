"""Who is meant, by the ready model's own links. The right answers are model-labelled."""

import csv

import pytest

import sgsrl
from sgsrl.cli.main import main

NORTHFIELD = (
    "Northfield Energy Corp. said that it would close a plant. The company blamed gas prices. "
    "The union accused Northfield of lying."
)
DELGADO = (
    "Maria Delgado met the governor, Tom Reilly. He offered her a loan, but Ms Delgado refused."
)
BERG = "Anna Berg hired her brother, Karl Berg. He mended the roof."


def mentions(srl, text):
    """Return the last mention of each wording."""
    return {mention["text"]: mention for record in srl(text) for mention in record["mentions"]}


@pytest.mark.parametrize(
    ("text", "words", "name", "kind"),
    [
        (NORTHFIELD, "it", "Northfield Energy Corp.", "organization"),
        (NORTHFIELD, "The company", "Northfield Energy Corp.", "organization"),
        (NORTHFIELD, "Northfield", "Northfield Energy Corp.", "organization"),
        (DELGADO, "He", "Tom Reilly", "person"),
        (DELGADO, "her", "Maria Delgado", "person"),
        (DELGADO, "Ms Delgado", "Maria Delgado", "person"),
        (BERG, "He", "Karl Berg", "person"),
        (BERG, "Anna Berg", "Anna Berg", "person"),
    ],
    ids=lambda value: value[:12],
)
def test_a_mention_has_its_entitys_fullest_name(srl, text, words, name, kind):
    mention = mentions(srl, text)[words]
    assert (mention["name"], mention["type"]) == (name, kind)


@pytest.mark.parametrize(
    ("text", "predicate", "subject"),
    [
        ('"I signed the lease," said Omar Haddad.', "sign", "Omar Haddad"),
        ("Mia made her decision.", "deci", "Mia"),
        (BERG, "mend", "Karl Berg"),
        ("The French President, Anne Roche, signed the treaty.", "sign", "Anne Roche"),
    ],
)
def test_a_statement_names_the_one_who_acts(srl, text, predicate, subject):
    rows = sgsrl.to_statements(srl(text))
    assert {row["subject"] for row in rows if predicate in row["statement"].lower()} == {subject}


@pytest.mark.parametrize(
    ("text", "long", "short"),
    [
        ("The World Health Organization (WHO) met. WHO warned of flu.", "The World Health", "WHO"),
        ("The United States objected. The US left.", "The United States", "The US"),
    ],
)
def test_a_name_and_its_initials_are_one_entity(srl, text, long, short):
    found = mentions(srl, text)
    (full,) = (mention for words, mention in found.items() if words.startswith(long))
    assert found[short]["entity"] == full["entity"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NORTHFIELD, "The union"),
        (NORTHFIELD.replace("accused Northfield of lying", "called a strike"), "The union"),
        ("Omar Haddad sued the city. His lawyer said he would win. The mayor left.", "The mayor"),
    ],
)
def test_someone_else_does_not_get_the_name_of_the_one_before(srl, text, words):
    assert mentions(srl, text)[words]["name"] in (words, None)


def test_an_object_is_its_own_subject_only_if_it_is_reflexive(srl):
    assert mentions(srl, "Tom Reilly blamed himself.")["himself"]["name"] == "Tom Reilly"
    assert mentions(srl, "Tom Reilly blamed him.")["him"]["name"] is None


def test_an_it_that_stands_for_nothing_has_no_name(srl):
    found = mentions(srl, "It rained, and it is clear that the match is off.")
    assert "the match" in found
    assert not any(found.get(word, {}).get("name") for word in ("It", "it"))


def test_no_link_crosses_from_one_row_of_a_table_to_the_next(tmp_path):
    table, output = tmp_path / "rows.csv", tmp_path / "statements.csv"
    table.write_text("text\nTom Reilly signed the bill. He smiled.\nHe left.\n")
    assert main(["predict", str(table), "--format", "statements", "--output", str(output)]) == 0
    rows = csv.DictReader(output.read_text("utf-8-sig").splitlines())
    assert [row["subject"].lower() for row in rows] == ["tom reilly", "tom reilly", "he"]


def test_one_person_stays_one_entity_through_a_long_document(srl):
    weather = "Rain fell on the hills, and the rivers rose through the night. " * 200
    records = srl(f"Ms Okafor opened a shop. {weather}Joy Okafor closed the shop.")
    first, last = records[0]["mentions"][0], records[-1]["mentions"][0]
    assert (first["entity"], first["name"]) == (last["entity"], "Joy Okafor")


def test_entities_change_no_span(srl):
    def spans(**options):
        frames = (frame for record in srl(DELGADO, **options) for frame in record["frames"])
        return [[(span["role"], span["score"]) for span in frame["spans"]] for frame in frames]

    assert spans() == spans(entities=False)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ('The company said: "We have left."', "According to the company, the company has left."),
        ("Spain's Workers Party lost. Its members left.", "Spain's Workers Party's members left."),
    ],
)
def test_a_name_is_fitted_into_its_statement(srl, text, statement):
    assert statement in [row["statement"] for row in sgsrl.to_statements(srl(text))]
