"""Folders, and the kinds of file that are refused by name."""

import pytest

from runs import write_records
from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.inference.batch.reading import read_sentences
from support import records


def texts(source, **options):
    return [record["text"] for _, record in read_sentences(str(source), **options)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.ass", r"this kind of subtitles; save them as \.srt"),
        ("a.srt", r"a file of subtitles needs webvtt.*sgsrl\[documents\]"),
        ("a.eml.gz", "does not read raw mail"),
        ("a.xls", r"save it as \.xlsx"),
        ("a.pdf", r"a PDF file needs pdfminer.*sgsrl\[documents\]"),
        ("a.xlsx", r"an Excel workbook needs openpyxl.*sgsrl\[tables\]"),
    ],
)
def test_a_kind_that_cannot_be_read_is_named_with_the_way_on(tmp_path, monkeypatch, name, message):
    monkeypatch.setattr("sgsrl.extras.find_spec", lambda name: None)
    (tmp_path / name).write_text("Mia left.")
    with pytest.raises(InputError, match=message):
        texts(tmp_path / name)


def test_a_folder_of_texts_is_read_in_order_and_says_what_it_passed_over(tmp_path, caplog):
    (tmp_path / "a").mkdir()
    for name in ("b.txt", "a/c.md", ".hidden.txt", "d.png"):
        (tmp_path / name).write_text(name[-4:].strip(".").upper())
    assert texts(tmp_path) == ["C.MD", "TXT"]
    assert "passed over 1 .png" in caplog.text


def test_a_folder_of_several_kinds_needs_a_choice_but_a_readme_is_no_kind(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"words": ["Hi"], "text": "Hi"}')
    (tmp_path / "README.md").write_text("Notes")
    assert texts(tmp_path) == ["Hi"]
    (tmp_path / "b.txt").write_text("Mia left")
    with pytest.raises(InputError, match=r"several kinds: .*--input_format"):
        texts(tmp_path)
    assert texts(tmp_path, input_format="text") == ["Notes", "Mia left"]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="the folder has no text, table or corpus files"):
        texts(tmp_path)


@pytest.mark.parametrize("target", [".", "..", "../b.txt"])
def test_a_link_gives_no_file_twice(tmp_path, target):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "c.txt").write_text("Mia left")
    (tmp_path / "b.txt").write_text("Jo came")
    (tmp_path / "a" / "again.txt").symlink_to(target)
    documents = [record["document"] for _, record in read_sentences(str(tmp_path))]
    assert documents == [str(tmp_path / "a" / "c.txt"), str(tmp_path / "b.txt")]


@pytest.mark.parametrize("command", ["convert", "analyze"])
def test_our_own_pages_in_a_folder_are_passed_over(tmp_path, command):
    corpus = write_records(tmp_path / "a.jsonl", records())
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.html").write_text("<p>Jo came")
    sources = [str(corpus)] * (2 if command == "analyze" else 1)
    assert main([command, *sources, "--output", str(folder / "frames.html")]) == 0
    assert texts(folder) == ["Jo came"]


@pytest.mark.parametrize("name", ["a.html", "b.XHTML"])
def test_a_named_page_is_read_as_typed_if_asked_but_a_folders_is_not(tmp_path, name):
    (tmp_path / name).write_text("<b>Mia</b> left")
    assert texts(tmp_path / name, input_format="text") == ["<b>Mia</b> left"]
    assert texts(tmp_path / name) == texts(tmp_path, input_format="text") == ["Mia left"]
