"""With the ready model, a frame in a quotation has its speaker, and is not the writer's fact."""

import csv
import json

import pytest
import spacy

import sgsrl
from sgsrl.cli.main import main
from sgsrl.core.text.passages import MAX_SENTENCES
from sgsrl.records_sgsrl import check_record


def frames_by_word(records):
    return {r["words"][frame["predicate"]]: frame for r in records for frame in r["frames"]}


def sources(records, words):
    frames = frames_by_word(records)
    return {word: (frames[word]["source"] or {}).get("text") for word in words}


# Each text has the source of some of its verbs.
QUOTATIONS = [
    (
        '"We will win. Taxes are too high. The mayor lied," Kovac said.',
        {"win": "Kovac", "are": "Kovac", "lied": "Kovac", "said": None},
    ),
    (
        'The coach said: "We lost the match. The referee ignored two fouls."',
        {"lost": "The coach", "ignored": "The coach"},
    ),
    (
        'The coach said: "We lost the match.\n\n"The referee ignored two fouls."\n\nFans left.',
        {"lost": "The coach", "ignored": "The coach", "left": None},
    ),
    (
        "“We lost the match.\n“The referee ignored two fouls,” the coach said.",
        {"lost": "the coach", "ignored": "the coach"},
    ),
    (
        'The coach said: "We lost the match.\n\nThe referee ignored two fouls." Fans left.',
        {"ignored": "The coach", "left": None},
    ),
    *(
        (f'"The maid took the key. The cook hid it," Ansel {verb}.', {"took": "Ansel"})
        for verb in ("replied", "whispered", "shouted", "continued", "went on", "sniffed")
    ),
    ('"The maid took the key," Ansel continued.', {"took": "Ansel"}),
    ("Critics argue that the law failed.", {"failed": "Critics"}),
    (
        '"Did the cook leave?" "She quit on Friday," the butler replied.',
        {"leave": None, "quit": "the butler"},
    ),
    (
        '"The merger saved three hundred jobs." — Paulo Teix, union chair',
        {"saved": "Paulo Teix"},
    ),
    ("“The bridge held. Nobody drowned.”\n-- Ida Wren", {"held": "Ida Wren"}),
    (
        '"The dam broke," said Ana Ruiz, an engineer. "The town flooded. People fled."',
        {"broke": "Ana Ruiz", "flooded": "Ana Ruiz", "fled": "Ana Ruiz"},
    ),
    ('"The dam broke," Ana said, "and the town flooded."', {"broke": "Ana", "flooded": "Ana"}),
    (
        'Ana Ruiz said the dam was old.\n\n"The wall cracked in May."',
        {"cracked": "Ana Ruiz"},
    ),
    ('"The dam broke. Fish died," according to the agency.', {"broke": "the agency"}),
    ('"The dam broke. Fish died," Acme wrote in a statement.', {"broke": "Acme"}),
    ('"The dam broke. Fish died," the paper quoted Li as saying.', {"broke": "Li", "died": "Li"}),
    ('Li was quoted as saying: "The dam broke. Fish died."', {"broke": "Li", "died": "Li"}),
    ('As Li put it, "The dam broke. Fish died."', {"died": "Li"}),
    ('"The dam broke." Li said.', {"broke": "Li"}),
    ('Li called the plan "a trick that robs the poor".', {"robs": "Li"}),
    (
        '"Police say he fled. I think he hid," Jo said.',
        {"fled": "Police", "say": "Jo", "hid": "Jo"},
    ),
    (
        "\"Tom told me, 'The shop closed. Nobody came.' So I left,\" Jo said.",
        {"closed": "Tom", "came": "Tom", "told": "Jo", "left": "Jo"},
    ),
    (
        "‘The players’ bus crashed. They don’t blame us,’ Jo said. The fans’ train stopped.",
        {"crashed": "Jo", "blame": "Jo", "stopped": None},
    ),
    ("'I was goin' home. The car stalled,' Jo said.", {"stalled": "Jo"}),
    (
        '"Who took it?" Ann asked.\n\n"The maid hid it," said Bo.\n\n"Then you lied!"',
        {"took": "Ann", "hid": "Bo", "lied": "Ann"},
    ),
    ('Then Tom frowned. "I lost the key."', {"lost": "Tom", "frowned": None}),
    (
        "Priya: The bank froze our account.\nTom: Please send the letter today.",
        {"froze": "Priya", "send": "Tom"},
    ),
    (
        "Q Who paid?\n\nDR. LEE: The city refused.\n\nA donor helped.\n\nQ Who objected?",
        {"paid": "Q", "refused": "DR. LEE", "helped": "DR. LEE", "objected": "Q"},
    ),
    (
        "[10:02] Ana: We shipped it.\n[10:03] Speaker 2: The client paid.\nNote: The call ended.",
        {"shipped": "Ana", "paid": "Speaker 2", "ended": None},
    ),
    ("Q. Did you sign?\nA. My brother refused.", {"sign": "Q", "refused": "A"}),
    (
        "**Ana:** We shipped it.\n**JO LI, ANALYST:** Who paid?",
        {"shipped": "Ana", "paid": "JO LI"},
    ),
    ("Ana:\nWe shipped it.\n\nBo:\nWho paid?", {"shipped": "Ana", "paid": "Bo"}),
    ("Host: Who won?\n\nThe reds lost.\n\nHost: Why?", {"won": "Host", "lost": None}),
]


@pytest.mark.parametrize(("text", "wanted"), QUOTATIONS)
def test_a_quoted_verb_has_its_speaker(srl, text, wanted):
    records = srl(text)
    assert sources(records, wanted) == wanted
    for record in map(check_record, records):
        for frame in (frame for frame in record["frames"] if frame["source"]):
            source = frame["source"]
            assert frame["status"] not in ("fact", "untrue")
            assert text[source["char_start"] : source["char_end"]] == source["text"]
            is_here = record["char_start"] <= source["char_start"] < record["char_end"]
            assert ("start" in source) == ("end" in source) == is_here


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ('"The mayor lied. He took bribes."', "took"),
        ('Smith died on Monday. "He built this town."', "built"),
        ('Jo never said, "The mayor lied. He took bribes."', "took"),
        ('"Who took it?" Ann asked.\n\n"The maid hid it."', "hid"),
        ('"The mayor lied. He took bribes," Jo was told.', "lied"),
        ('Li said the vote was fair.\n\n"They cheated me." Jones said she would sue.', "cheated"),
        ('"The plant closed."\n\n- Apples\n- Pears', "closed"),
    ],
)
def test_a_quotation_by_nobody_known_is_still_only_a_claim(srl, text, verb):
    frame = frames_by_word(srl(text))[verb]
    assert (frame["source"], frame["status"]) == (None, "claimed")


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ('The thief "borrowed" a car.', "borrowed"),
        ('Jo said hello. She read "The Man Who Sold the World" twice.', "Sold"),
        ("Subject: We moved the office.\nNote: The lift broke.", "broke"),
        ("Iraq: A bomb killed five people.\nPeru: A flood closed two roads.", "killed"),
        ('Jo said it was a 5" nail. The wall cracked. He used a 6" screw.', "cracked"),
        ('Jo said, "We won.\n\nThe mayor resigned.\n\n"We lost," said Al.', "resigned"),
        ('Jo said, "We won.\n\nThe mayor resigned.', "resigned"),
        ("Jo said 'tis late. The boys' bus stopped.", "stopped"),
    ],
)
def test_titles_headers_and_stray_marks_quote_nobody(srl, text, verb):
    frame = frames_by_word(srl(text))[verb]
    assert frame["source"] is None
    assert frame["status"] != "claimed"


def test_a_quotation_shifts_only_what_would_be_the_writers_word(srl):
    frames = frames_by_word(srl('"He paid. She did not sign. They will sue. We won," Jo said.'))
    statuses = [frames[word]["status"] for word in ("paid", "sign", "sue", "said")]
    assert statuses == ["claimed", "denied", "open", "fact"]


def test_a_transcripts_labels_are_in_no_span(srl):
    records = srl("Priya: The bank froze our account.\nTom: Please send the letter today.")
    starts = [span["start"] for r in records for frame in r["frames"] for span in frame["spans"]]
    assert min(starts) == 2


def test_a_turn_goes_on_past_the_end_of_a_passage(srl):
    text = "Ana: Did you go?\nBo: Yes.\nAna: Why?\nBo: " + "It rained. " * MAX_SENTENCES
    assert sources(srl(text + "The roof leaked."), ["leaked"]) == {"leaked": "Bo"}


def test_no_speaker_crosses_to_another_document(srl):
    _, second = srl(['Jo said, "We won.', '"The mayor lied."'])
    assert sources(second, ["lied"]) == {"lied": None}


def test_a_corpus_needs_only_words(srl):
    lines = ["`` The dam broke .", "Fish died , '' Ana Ruiz said .", "Rain fell ."]
    records = srl.label(
        [{"words": line.split(), "document": "a"} for line in lines], entities=False
    )
    frames = frames_by_word(records)
    assert frames["broke"]["source"] == {"text": "Ana Ruiz"}
    assert frames["died"]["source"] == {"start": 4, "end": 6, "text": "Ana Ruiz"}
    assert frames["fell"]["source"] is None


@pytest.mark.parametrize("before", [[], ["sentencizer"]])
def test_spacy_gives_a_source_in_another_sentence_as_a_span(ready_model, before):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("sgsrl", config={"model": str(ready_model)})
    doc = nlp('Al said hello. "The dam broke.\n\n"Fish died," said Ana Ruiz.')
    frame = next(frame for frame in doc._.frames if frame["predicate"].text == "broke")
    assert (list(frame["source"]), frame["status"]) == (list(doc[-3:-1]), "claimed")


def quotes(results):
    columns = ("speaker", "speaker_text", "verb", "quote", "direct")
    return [tuple(row[column] for column in columns) for row in sgsrl.to_quotes(results)]


def test_the_table_has_whole_quotations_and_indirect_reports(srl):
    text = (
        '"The dam broke. Fish died," said Governor Tom Reilly. "We are sorry."\n\n'
        "The mayor, Jo Li, said that the town was safe. Crops failed, according to a farmer.\n\n"
        'She did not say that the school was shut. The firm "borrowed" a pump.'
    )
    records = srl(text)
    assert quotes(records) == [
        (
            "Tom Reilly",
            "Governor Tom Reilly",
            "say",
            "The dam broke. Fish died, We are sorry.",
            True,
        ),
        ("Jo Li", "The mayor, Jo Li", "say", "the town was safe", False),
        ("farmer", "a farmer", "according to", "Crops failed", False),
    ]
    row = sgsrl.to_quotes(records)[0]
    assert (row["char_start"], row["char_end"]) == (1, text.index('"\n'))


def test_saved_records_give_the_same_table(srl, tmp_path):
    records = srl('Li said the dam was old.\n\n"It cracked. Fish died."')
    saved, table = tmp_path / "frames.jsonl", tmp_path / "quotes.csv"
    saved.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert main(["convert", str(saved), "--format", "quotes", "--output", str(table)]) == 0
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    wanted = [("Li", "the dam was old"), ("Li", "It cracked. Fish died.")]
    assert [(row["speaker"], row["quote"]) for row in rows] == wanted


def test_the_table_has_a_row_for_each_turn_and_says_which_input(srl):
    results = srl(["It rained.", "Dr. Li: We met. You left.\nTom: I did."], entities=False)
    assert quotes(results) == [
        ("Li", "Dr. Li", None, "We met. You left.", True),
        ("Tom", "Tom", None, "I did.", True),
    ]
    assert [row["input"] for row in sgsrl.to_quotes(results)] == [1, 1]
