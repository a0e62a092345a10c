"""A statement stands alone, and is true to the text when it is read alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgsrl
from sgsrl.core.schema import MENTION_FORMS, STATUSES
from sgsrl.events.counts import EventCounts
from support import trees


def statements(records):
    return [row["statement"] for row in sgsrl.to_statements(records)]


def test_a_statement_has_its_columns(srl):
    text = "It rained. Governor Tom Reilly offered a loan to the company."
    (row,) = (
        row for row in sgsrl.to_statements(srl(text, entities=False)) if row["action"] == "offer"
    )
    assert text[row["char_start"] : row["char_end"]] == "offered"
    assert list(row.items())[:12] == [
        ("statement", "Governor Tom Reilly offered a loan to the company."),
        *[("subject", "Tom Reilly"), ("action", "offer"), ("object", "loan")],
        *[("head", "Governor Tom Reilly"), ("relation", "offered"), ("tail", "a loan")],
        *[("details", "to the company"), ("subject_type", None), ("object_type", None)],
        *[("status", "fact"), ("source", None)],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Smith denied that he stole the money.",
        "Smith denied that he would resign.",
        "Congress tried to cut the tax.",
        "Smith allegedly stole the money.",
        "Mia Chen is accused of stealing a car.",
        "Did the minister take the bribe?",
        "If it rains, we will leave.",
        "It is false that Smith stole the money.",
        "There is no evidence that the firm leaked the data.",
        "The police did not say that Smith fled.",
        "The minister asked whether the firm would pay.",
        "He left without paying the bill.",
        "Either Ann took the key or Bob lost it.",
        "Nobody warned the schools or called the parents.",
        "She dreamt that she won.",
    ],
)
def test_what_is_no_fact_keeps_the_words_that_say_so(srl, text):
    assert set(statements(srl(text))) == {text}


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (
            "Northfield Energy said that it would close its plant in Dayton.",
            "According to Northfield Energy, it would close its plant in Dayton.",
        ),
        (
            "The coach said the driver was not drunk.",
            "According to the coach, the driver was not drunk.",
        ),
        ("The firm paid the fine, she said.", "According to her, the firm paid the fine."),
        (
            "Ann said that Bob claimed that Carl stole the van.",
            "According to Ann, Bob claimed that Carl stole the van.",
        ),
        ("He was arrested and charged with fraud.", "He was charged with fraud."),
        ("Smith did not pay the fine but left the country.", "Smith left the country."),
        ("If Smith, who runs the bank, resigns, the shares will fall.", "Smith runs the bank."),
        ("The van that Ravi sold was old.", "Ravi sold the van."),
        ("They removed the tents erected by the army.", "The tents were erected by the army."),
        ("The chief, Maria Delgado, resigned.", "Maria Delgado is the chief."),
    ],
)
def test_a_clause_becomes_a_sentence(srl, text, statement):
    assert statement in statements(srl(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Smith, a local baker, will pay.", [("fact", None)]),
        ("Police said that Smith, a local baker, had paid.", [("claimed", "Police")]),
        ("It is rumoured that Smith, a thief, has left.", [("claimed", None)]),
        ("She dreamt that her brother, a pilot, crashed.", []),
        ("Mr Smith, 45, moved to Dayton, Ohio.", []),
    ],
)
def test_an_apposition_follows_the_attribution_of_its_clause(srl, text, expected):
    rows = [row for row in sgsrl.to_statements(srl(text)) if row["sense"] is None]
    assert [(row["status"], row["source"]) for row in rows] == expected
    assert all(row["statement"].startswith("Smith") == (row["status"] == "fact") for row in rows)


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ({"text": "Kovac", "char_start": 0, "char_end": 5}, "According to Kovac, the mayor lied."),
        (None, "Reportedly, the mayor lied."),
    ],
)
def test_a_claim_may_come_from_another_sentence(srl, source, statement):
    (record,) = srl("The mayor lied.")
    record["frames"][-1].update(status="claimed", source=source)
    assert statements([record]) == [statement]


def test_without_a_status_no_clause_is_cut_loose(srl):
    (record,) = srl(text := "Police said that Smith fled.")
    for frame in record["frames"]:
        del frame["status"]
    assert [(row["statement"], row["status"]) for row in sgsrl.to_statements([record])] == [
        (text, None)
    ] * 2


_WORDS = [
    *("the", "Ann", "dogs", "who", "that", "to", "not", "and", "or", "said", "is", "paying"),
    *(",", '"', "(", "?", "respectively"),
]
_RELATIONS = [
    *("root", "nsubj", "nsubj:pass", "expl", "obj", "obl", "obl:agent", "xcomp", "ccomp", "advcl"),
    *("acl", "acl:relcl", "conj", "cc", "appos", "nmod:desc", "cop", "aux", "aux:pass", "mark"),
    *("case", "det", "advmod", "parataxis", "punct"),
]
_ROLES = ["ARG0", "ARG1", "C-ARG1", "R-ARG0", "ARG2", "ARGM-TMP", "ARGM-LVB", "ARGM-NEG", "Goods"]


@st.composite
def any_records(draw):
    """Draw nonsense, such as a weak model or a user's own tree may give. It may have a cycle."""
    length = draw(st.integers(1, 9))
    positions = st.integers(0, length - 1)

    def for_each_word(values):
        return draw(st.lists(st.sampled_from(values), min_size=length, max_size=length))

    def span():
        start, last = sorted([draw(positions), draw(positions)])
        role = draw(st.sampled_from(_ROLES))
        return {"role": role, "start": start, "end": last + 1, "head": last, "parties": []}

    frames = [
        {
            "predicate": predicate,
            "spans": [span() for _ in range(draw(st.integers(0, 3)))],
            "pos": draw(st.sampled_from(["VERB", "VERB", "NOUN"])),
            "status": draw(st.sampled_from(STATUSES)),
        }
        for predicate in draw(st.sets(positions, min_size=1, max_size=4))
    ]
    heads = draw(trees(length)) if draw(st.integers(0, 9)) else for_each_word(range(length + 1))
    words, relations = for_each_word(_WORDS), for_each_word(_RELATIONS)
    return {"words": words, "heads": heads, "relations": relations, "frames": frames}


@given(any_records())
def test_any_record_gives_rows_of_its_own_words(record):
    list(EventCounts([record]).ranking())
    for row in sgsrl.to_triples([record]) + sgsrl.to_statements([record]):
        written = " ".join(row[name] or "" for name in ("subject", "object", "head", "tail"))
        assert {*written.replace(";", "").split()} <= {*record["words"]}


@given(any_records(), st.data())
def test_mentions_change_a_statement_only_where_they_have_names(record, data):
    plain = statements([record])
    forms, length = st.sampled_from(MENTION_FORMS), len(record["words"])
    record["mentions"] = [
        {"start": data.draw(st.integers(0, head)), "end": head + 1, "head": head, "name": None}
        | {"entity": head % 3, "type": "person", "form": data.draw(forms)}
        for head in data.draw(st.sets(st.integers(0, length - 1)))
    ]
    assert statements([record]) == plain
    for mention in record["mentions"]:
        mention["name"] = "Jo Li"
    list(EventCounts([record]).ranking())
    assert len(statements([record])) == len(plain)


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        ("The paper quoted Jo Li as saying that rates fell.", "say", {"subject": "Jo Li"}),
        ("The tenant mentioned in the letter and his son left.", "mention", {"subject": None}),
        (
            "Fans of the ousted President Lima marched.",
            "be",
            {"statement": "Lima is the ousted President."},
        ),
        (
            'Jo told the paper: "We lost. They won."',
            "tell",
            {"statement": 'Jo told the paper: "We lost."'},
        ),
        ('"We lost. They won," Jo said.', "say", {"statement": '"They won," Jo said.'}),
    ],
)
def test_a_deed_and_a_saying_stay_with_their_owner(srl, text, action, expected):
    (row,) = (row for row in sgsrl.to_statements(srl(text)) if row["action"] == action)
    assert {key: row[key] for key in expected} == expected
