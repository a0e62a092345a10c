"""`sgsrl predict`, in one process and in two, whole and interrupted."""

import gzip
import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from sgsrl.cli.main import main
from sgsrl.core.options import Decoding
from sgsrl.core.storage.safe_writing import companion
from sgsrl.labeller_sgsrl import Labeller
from support import records, tiny_model

LINES = [f"Ravi sold van {number}.\n\n" for number in range(21)]
SMALL_BLOCKS = ["--block_words", "10"]  # Two of those sentences.


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("".join(LINES))
    return path


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


def test_files_are_labelled_in_order_with_offsets_into_each(predict, tmp_path):
    texts = {"a.txt": "  Zoë 🙂 didn’t\tcall  Zoë.\r\n\r\nSam washed\r\nup.", "b.txt": "Mia left."}
    texts = {str(tmp_path / name): text for name, text in texts.items()}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    first, second = texts
    found = parse(predict(first, second).out)
    assert [record["document"] for record in found] == [first, first, second]
    for record in found:
        spans = [span for frame in record["frames"] for span in frame["spans"]]
        assert spans
        for item in [record, *spans]:
            assert texts[record["document"]][item["char_start"] : item["char_end"]] == item["text"]


def test_records_on_standard_input_keep_their_predicates_heads_and_keys(predict):
    given = [record | {"mine": 1} for record in records()]
    stdin = "".join(json.dumps(record) + "\n" for record in given)
    for before, after in zip(given, parse(predict(stdin=stdin).out), strict=True):
        assert (after["mine"], after["heads"], after["predicted"]) == (1, before["heads"], [])
        assert [f["predicate"] for f in after["frames"]] == [
            f["predicate"] for f in before["frames"]
        ]
    replaced = predict("--heads", "predicted", "--predicates", "predicted", stdin=stdin)
    assert parse(replaced.out)[0]["predicted"] == ["heads", "predicates"]


def test_flags_reach_the_reader_and_the_decoder(predict, monkeypatch):
    first, second = parse(predict("--lines", "--raw_tags", stdin="Ravi sold\nit").out)
    assert (first["line"], second["line"], len(first["frames"][0]["raw_tags"])) == (1, 2, 2)
    monkeypatch.setattr(
        "sgsrl.core.languages.english.senses.AUXILIARY_SENSES", {first["frames"][0]["sense"]}
    )
    (record,) = parse(predict("--no-auxiliaries", stdin="Ravi sold").out)
    assert len(record["frames"]) == len(first["frames"]) - 1


def configured(saved_model, tmp_path, **changes):
    model = shutil.copytree(saved_model, tmp_path / "model")
    config = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps(config | changes))
    return model


def test_a_decoding_flag_that_is_left_out_is_the_models_own(
    predict, saved_model, tmp_path, monkeypatch
):
    saved = {"unique_core_roles": False, "dependent_roles": True, "follow_roleset": True}
    saved |= {"min_span_score": 0.5, "parse_penalty": 2}
    model, used, label = configured(saved_model, tmp_path, decoding=saved), [], Labeller.label_block

    def noting(self, records):
        used.append(self.options.decoding)
        return label(self, records)

    monkeypatch.setattr(Labeller, "label_block", noting)
    off = "--no-repeat_core_roles --no-dependent_roles --no-follow_roleset"
    for flags in ("", f"{off} --min_span_score 0 --parse_penalty 0"):
        predict(*flags.split(), model=model, stdin="Mia left.")
    assert used == [Decoding(**saved), Decoding()]


@pytest.mark.parametrize(
    ("model_trees", "flags", "heads"),
    [("thesis", [], [0, 1]), ("ud", [], [2, 0]), (None, ["--trees", "thesis"], [0, 1])],
)
def test_conllu_gives_the_model_its_own_kind_of_tree(
    predict, saved_model, tmp_path, model_trees, flags, heads
):
    model, source = configured(saved_model, tmp_path, trees=model_trees), tmp_path / "a.conllu"
    source.write_text("1 at _ ADP _ _ 2 case _ _\n2 home _ NOUN _ _ 0 root _ _")
    assert parse(predict(source, *flags, model=model).out)[0]["heads"] == heads


def test_a_model_says_where_it_lacks_what_it_never_learnt(predict, saved_model, tmp_path):
    model = configured(saved_model, tmp_path, finds_predicates=False)
    message = predict(model=model, stdin="Mia left.", status=1).err
    assert "standard input: a model not trained to find predicates needs 'frames'" in message


@pytest.mark.parametrize("name", [{"sense": "vend.01"}, {"lemma": "vend"}])
def test_props_keep_the_given_lemma_by_which_the_official_scorer_pairs_frames(predict, name):
    frame = {"predicate": 1, "spans": []} | name
    stdin = json.dumps({"words": ["Ravi", "sold"], "frames": [frame]})
    assert parse(predict(stdin=stdin).out)[0]["frames"][0]["sense"].startswith("sell.")
    assert predict("--format", "props", stdin=stdin).out.splitlines()[1].startswith("vend\t")


def test_an_export_labels_a_table_without_heavy_libraries(int8_export, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,Ravi sold the van.\n")
    command = [
        "-X",
        "importtime",
        "-m",
        "sgsrl",
        "predict",
        int8_export,
        "a.csv",
        "--output",
        "o.csv",
    ]
    done = subprocess.run([sys.executable, *command], cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Wrote 1 sentence(s) to o.csv" in imported
    assert not imported & {"torch", "transformers", "datasets", "pandas", "pyarrow", "jinja2"}


def test_a_terminal_gets_text_in_colour_unless_that_is_turned_off(predict, monkeypatch):
    assert "\x1b" not in predict("--format", "text", stdin="Mia \x1b[2J left.").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "")
    assert predict(stdin="Mia left.").out.startswith("\x1b[1mMia left.\x1b[0m\n")
    monkeypatch.setenv("NO_COLOR", "1")
    assert predict(stdin="Mia left.").out.startswith("Mia left.\n  ")


@pytest.mark.parametrize(
    ("name", "kind"), [("o.html", "html"), ("o.props", "props"), ("new/o.jsonl.gz", "jsonl")]
)
def test_an_output_file_holds_what_standard_output_would(predict, tmp_path, name, kind):
    output = tmp_path / name
    assert predict("--output", output, stdin="Zoë left.").out == ""
    written = gzip.decompress(output.read_bytes()) if ".gz" in name else output.read_bytes()
    assert written.decode() == predict("--format", kind, stdin="Zoë left.").out
    assert list(output.parent.iterdir()) == [output]


def test_empty_text_gives_empty_output(predict, tmp_path):
    assert predict(stdin=" \n").out == ""
    predict("--output", tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: there is no such file"),
        (["--predicates", "given"], "standard input, line 2: predicates 'given' needs 'frames'"),
        (["--trees", "thesis"], "does not fit the model"),
        (["--block_words", "0"], "1 or more"),
        (["--parse_penalty", "-1"], "0 or more"),
        (["--output", "."], "this is a folder"),
    ],
)
def test_a_mistake_ends_in_one_message(predict, arguments, message):
    stdin = '{"words": ["a"], "frames": []}\n{"words": ["b"]}\n'
    printed = predict(*arguments, stdin=stdin, status=1)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


def test_an_unknown_device_is_a_message(saved_model, notes, capsys):
    assert main(["predict", str(saved_model), str(notes), "--device", "gpu"]) == 1
    assert "the device 'gpu' cannot be used" in capsys.readouterr().err


def test_a_bad_line_keeps_the_old_output_and_the_work_before_it(predict, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    output.write_text("old")
    good = '{"words": ["Mia", "left"]}\n'
    source.write_text(good * 2 + "{oops\n")
    arguments = [source, "--output", output, "--block_words", 1]
    assert "in.jsonl, line 3" in predict(*arguments, status=1).err
    assert output.read_text() == "old"
    source.write_text(good * 3)
    assert "3 sentence(s)" in (message := predict(*arguments).err)
    assert "2 from an earlier run" in message


@pytest.mark.parametrize("change", ["nothing", "input", "options", "model"])
def test_an_interrupted_run_resumes_only_if_nothing_changed(
    predict, saved_model, notes, tmp_path, monkeypatch, change
):
    model, output = shutil.copytree(saved_model, tmp_path / "model"), tmp_path / "out"
    notes.write_text("".join(LINES[:5]))
    arguments = [notes, *SMALL_BLOCKS]
    label = Labeller.label_block

    def interrupt_the_second_block(self, block):
        if block[0]["char_start"]:
            raise KeyboardInterrupt
        return label(self, block)

    with monkeypatch.context() as patch:
        patch.setattr(Labeller, "label_block", interrupt_the_second_block)
        predict(*arguments, "--output", output, model=model, status=130)
    assert not output.exists()

    if change == "input":
        notes.write_text(notes.read_text().replace("Ravi", "Anna"))
    elif change == "model":
        tiny_model(shared_layers=2, seed=1)[0].save_pretrained(model)
    arguments += {"options": ["--raw_tags"], "nothing": ["--format", "text"]}.get(change, [])
    message = predict(*arguments, "--output", output, model=model).err
    assert ("2 from an earlier run" in message) == (change == "nothing")
    assert output.read_text() == predict(*arguments, model=model).out


def test_two_processes_resume_a_killed_run_and_keep_the_order(predict, int8_export, tmp_path):
    output, journal = tmp_path / "out.jsonl", companion(tmp_path / "out.jsonl", "journal")
    arguments = ["--lines", *SMALL_BLOCKS]
    command = ["-m", "sgsrl", "predict", int8_export, *arguments, "--device", "cpu"]
    command = [sys.executable, *command, "--output", output]

    # Its input stays open, so the first run cannot finish before it is killed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, cwd=tmp_path) as first:
        try:
            first.stdin.write("".join(LINES[:12]))
            first.stdin.flush()
            deadline = time.monotonic() + 240
            while not journal.exists() or journal.read_bytes().count(b"\n") < 6:
                assert first.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
        finally:
            first.kill()
    assert not output.exists()

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    # What `accelerate launch` and `torchrun` set, without the seconds that they take to start.
    launch = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": port, "WORLD_SIZE": "2"}
    launch |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "OMP_NUM_THREADS": "1"}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    processes = [
        subprocess.Popen(command, env=os.environ | launch | {"RANK": rank}, text=True, **pipes)
        for rank in "01"
    ]
    try:
        out, err = processes[0].communicate("".join(LINES), timeout=240)
        other_out, other_err = processes[1].communicate(timeout=60)
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0], err + other_err
    assert out == other_out == ""
    assert "21 sentence(s)" in err and "12 from an earlier run" in err
    assert output.read_text() == predict(*arguments, model=int8_export, stdin="".join(LINES)).out
    assert not journal.exists()
