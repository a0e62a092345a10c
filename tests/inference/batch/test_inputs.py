"""Folders, documents, and the kinds of file that are refused by name."""

import zipfile

import pytest

from sgsrl.core.errors import InputError
from sgsrl.inference.batch.reading import read_sentences

SENTENCES = ["The mayor didn't sign.", "Mia left", "Jo came"]


def texts(source, **options):
    return [record["text"] for _, record in read_sentences(str(source), **options)]


def write_html(path):
    path.write_text(
        "<style>p {}</style><script>alert(1)</script><nav>The mayor <b>didn't</b>\n"
        '<a href="a_b.html">sign</a>.</nav><table><tr><td>Mia left<td>Jo came</table>'
    )


def write_docx(path):
    def paragraph(*runs):
        bold = '<w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'
        return "<w:p>" + "".join(map(bold.format, runs)) + "</w:p>"

    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in SENTENCES[1:])
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "word/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{paragraph('The mayor ', SENTENCES[0][10:])}"
            f"<w:tbl><w:tr>{cells}</w:tr></w:tbl></w:body></w:document>",
        )


def write_pdf(path, lines=SENTENCES):
    drawn = "".join(f"({line}) Tj 0 -90 Td " for line in lines)
    stream = f"BT /F 12 Tf 72 700 Td {drawn}ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F{font}>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n", newline="")


@pytest.mark.parametrize(
    ("name", "write"), [("a.html", write_html), ("a.docx", write_docx), ("A.PDF", write_pdf)]
)
def test_a_document_gives_its_text_and_no_markup(tmp_path, name, write):
    pytest.importorskip("markitdown")
    write(tmp_path / name)
    assert [" ".join(text.split()) for text in texts(tmp_path / name)] == SENTENCES


def test_a_scan_and_a_damaged_document_are_refused(tmp_path):
    pytest.importorskip("markitdown")
    write_pdf(tmp_path / "a.pdf", [])
    with pytest.raises(InputError, match="OCR"):
        texts(tmp_path / "a.pdf")
    (tmp_path / "a.docx").write_text("Mia left.")
    with pytest.raises(InputError, match="cannot be read as a Word file"):
        texts(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.srt", "does not read subtitles; save its text"),
        ("a.eml.gz", "does not read raw mail"),
        ("a.xls", r"save it as \.xlsx"),
        ("a.pdf", r"a PDF file needs markitdown.*sgsrl\[documents\]"),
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
