"""A document stage sees the same whole documents through every interface."""

import csv
import json
import subprocess
import sys
import threading
import tracemalloc
import urllib.request
from contextlib import redirect_stdout
from subprocess import PIPE

import pytest
import spacy

import sgsrl
from servers import served
from sgsrl.cli.main import main
from sgsrl.core.stages import DOCUMENT_STAGES, Stage
from sgsrl.labeller_sgsrl import Labeller

TEXTS = ["Ravi sold the van. Mia paid.\n\nJo left.", "Ana signed.", "It rained. We stayed."]
DOCUMENTS = [
    ["Ravi sold the van .", "Mia paid .", "Jo left ."],
    ["Ana signed ."],
    ["It rained .", "We stayed ."],
]


@pytest.fixture
def add_stage():
    before = list(DOCUMENT_STAGES)
    yield lambda step: DOCUMENT_STAGES.append(Stage("test", step))
    DOCUMENT_STAGES[:] = before


@pytest.fixture
def seen(add_stage):
    """The documents that a new stage has seen. It gives each record its document's length."""
    documents = []

    def count_sentences(records, _):
        records = list(records)
        documents.append([" ".join(record["words"]) for record in records])
        yield from (record | {"of": len(records)} for record in records)

    add_stage(count_sentences)
    return documents


def corpus():
    return [
        {"document": f"d{number}", "words": sentence.split()}
        for number, document in enumerate(DOCUMENTS)
        for sentence in document
    ]


def write_inputs(kind, folder):
    """Write the documents as this kind of input, and return the command's arguments."""
    path = folder / f"input.{kind}"
    if kind == "txt":
        paths = [folder / f"{number}.txt" for number in range(len(TEXTS))]
        for path, text in zip(paths, TEXTS, strict=True):
            path.write_text(text)
        return paths
    if kind == "csv":  # An empty cell is no document, and a column's name joins no two rows.
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("document", "text"), *(("a", t) for t in ["", *TEXTS])])
    elif kind == "jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in corpus()))
    else:
        path.write_text("".join(" ".join(text.split()) + "\n" for text in TEXTS))
        return [path, "--lines"]
    return [path]


def predict(*arguments):
    return main(["predict", *map(str, arguments)])


def lengths_in(path):
    return [json.loads(line)["of"] for line in path.read_text().splitlines()]


@pytest.mark.parametrize("block_words", [1, 7, 8192])
def test_in_python_a_document_is_a_text_or_a_run_of_records(srl, seen, block_words):
    results = srl([*TEXTS, ""], block_words=block_words)
    assert [[record["of"] for record in result] for result in results] == [
        [3] * 3,
        [1],
        [2] * 2,
        [],
    ]
    assert [record["of"] for (record,) in srl(corpus(), block_words=block_words)] == [
        3,
        3,
        3,
        1,
        2,
        2,
    ]
    srl.label(corpus())
    assert seen == DOCUMENTS * 3


def test_records_that_name_no_document_stand_alone(srl, seen):
    srl([{"words": ["Go"]}, {"words": ["Stay"]}])
    assert seen == [["Go"], ["Stay"]]


@pytest.mark.parametrize("block_words", [1, 7, 8192])
@pytest.mark.parametrize("kind", ["txt", "csv", "jsonl", "md"])
def test_the_command_keeps_documents_whole_in_blocks_of_any_size(seen, tmp_path, kind, block_words):
    arguments = [*write_inputs(kind, tmp_path), "--block_words", block_words]
    assert predict(*arguments, "--output", tmp_path / "out") == 0
    with (tmp_path / "printed").open("w") as file, redirect_stdout(file):
        assert predict(*arguments) == 0
    assert seen == DOCUMENTS * 2
    assert lengths_in(tmp_path / "out") == lengths_in(tmp_path / "printed") == [3, 3, 3, 1, 2, 2]


def test_a_file_that_is_named_twice_is_two_documents(seen, tmp_path):
    _, path, _ = write_inputs("txt", tmp_path)
    assert predict(path, path) == 0
    assert seen == [DOCUMENTS[1]] * 2


def test_a_run_that_stopped_inside_a_document_resumes_with_it_whole(
    seen, tmp_path, monkeypatch, capsys
):
    arguments = [*write_inputs("csv", tmp_path), "--block_words", 1, "--output", tmp_path / "out"]
    label_block = Labeller.label_block

    def stop_at_jo(self, records):
        if records and records[0]["words"][0] == "Jo":
            raise KeyboardInterrupt
        return label_block(self, records)

    with monkeypatch.context() as patch:
        patch.setattr(Labeller, "label_block", stop_at_jo)
        assert predict(*arguments) == 130
    assert predict(*arguments) == 0
    assert "(2 from an earlier run)" in capsys.readouterr().err
    assert seen == DOCUMENTS


def test_the_server_and_spacy_give_the_same_documents(srl, seen):
    body = json.dumps({"inputs": TEXTS, "parameters": {"records": True}}).encode()
    with served(srl) as address, urllib.request.urlopen(address, body) as response:
        assert [result[0]["of"] for result in json.load(response)] == [3, 1, 2]
    nlp = spacy.blank("en")
    nlp.add_pipe("sgsrl")
    list(nlp.pipe(TEXTS))
    assert seen == DOCUMENTS * 2


def test_memory_stays_flat_however_long_a_document_is(add_stage, tmp_path, monkeypatch):
    peaks = []

    def note_memory(records, _):
        for record in records:
            peaks[-1] = max(peaks[-1], tracemalloc.get_traced_memory()[0])
            yield record

    def label_quickly(self, records):
        return [
            record | {"frames": [], "padding": "x" * 2000 + record["text"]} for record in records
        ]

    add_stage(note_memory)
    monkeypatch.setattr(Labeller, "label_block", label_quickly)
    srl = sgsrl.load(entities=False)  # tests/test_linker.py has the linker's own bound.
    monkeypatch.setattr("sgsrl.inference.batch.job.load", lambda *_, **__: srl)
    for sentences in (500, 500, 5000):  # The first run also imports what the command needs.
        (tmp_path / "long.txt").write_text('"Ravi sold the van. ' * sentences)
        peaks.append(0)
        tracemalloc.start()
        status = predict(
            tmp_path / "long.txt",
            "--block_words",
            500,
            "--no-entities",
            "--output",
            tmp_path / "out",
        )
        tracemalloc.stop()
        assert status == 0
    # To hold the longest text's records would take more than 10 MB.
    assert 0 < peaks[2] < peaks[1] + 1_000_000


@pytest.mark.parametrize("line", ["Ravi left. Mia paid.", '{"text": "Ravi left. Mia paid."}'])
def test_a_line_of_a_stream_is_answered_before_the_next_arrives(line):
    flags = ["--block_words", "1", *([] if line.startswith("{") else ["--lines"])]
    command = [sys.executable, "-m", "sgsrl", "predict", *flags]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        print(line, file=process.stdin, flush=True)
        answers = [process.stdout.readline() for _ in range(2)]
        watchdog.cancel()
    assert [json.loads(answer)["text"] for answer in answers] == ["Ravi left.", "Mia paid."]
