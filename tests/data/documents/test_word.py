import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from sgsrl.core.errors import InputError
from sgsrl.data.documents import read_document


@pytest.fixture(scope="module")
def paragraphs(tmp_path_factory):
    path = tmp_path_factory.mktemp("word") / "a.docx"

    def read(document):
        document.save(path)
        return read_document(path, "utf-8").split("\n\n")

    return read


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def with_paragraphs(*contents):
    document = docx.Document()
    for at, content in enumerate(contents):
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    return document


@pytest.mark.parametrize("look", ["strike", "double_strike", "hidden"])
@pytest.mark.parametrize("by_style", [False, True])
def test_struck_text_and_a_notes_mark_are_not_words(paragraphs, look, by_style):
    document = docx.Document()
    paragraph = document.add_paragraph("The mayor ")
    for text, attribute in ("did not sign ", look), ("signed it.", "bold"), ("3", "superscript"):
        styled = added = paragraph.add_run(text)
        if by_style:
            added.style = styled = document.styles.add_style(attribute, WD_STYLE_TYPE.CHARACTER)
        setattr(styled.font, attribute, True)
    setattr(paragraph.add_run(" He left.").font, look, False)
    assert paragraphs(document) == ["The mayor signed it. He left."]


def test_tracked_changes_are_accepted(paragraphs):
    changed = f"<w:del>{run('never ', 'delText')}</w:del><w:ins>{run('soon ')}</w:ins>"
    document = with_paragraphs(
        f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Jo ')}{changed}",
        f"<w:moveFrom>{run('not ')}</w:moveFrom>"
        f"<w:sdt><w:sdtContent>{run('paid.')}</w:sdtContent></w:sdt>",
    )
    assert paragraphs(document) == ["Jo soon paid."]


def test_footnotes_come_after_the_text_and_a_text_box_after_its_paragraph(paragraphs):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Al ran.')}</w:p></w:txbxContent></w:pict></w:r>"
    mark = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    document = with_paragraphs(f"{run('Jo paid.')}{mark}{box}{run(' He left.')}")
    note = f"<w:footnote><w:p>{run('Mia saw it.')}</w:p></w:footnote>"
    note = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, note.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert paragraphs(document) == ["Jo paid. He left.", "Al ran.", "Mia saw it."]


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.lists(st.text("aZé<&*_|", min_size=1), min_size=1)),
        min_size=1,
    )
)
def test_each_paragraph_stands_alone_in_a_cell_or_out_of_one(paragraphs, parts):
    document = docx.Document()
    for depth, texts in parts:
        holder = document
        for _ in range(depth):
            table = holder.add_table(1, 2)
            holder = table.cell(0, 0).merge(table.cell(0, 1))
        for text in texts:
            holder.add_paragraph(text[:1]).add_run(text[1:]).italic = True
    assert paragraphs(document) == [text for _, texts in parts for text in texts]


def test_a_damaged_or_huge_file_is_refused(paragraphs, tmp_path, monkeypatch):
    (tmp_path / "a.docx").write_text("Mia left.")
    with pytest.raises(InputError, match="cannot be read as a Word file"):
        read_document(tmp_path / "a.docx", "utf-8")
    monkeypatch.setattr("sgsrl.data.documents.word.MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="its text may have 1,000 bytes"):
        paragraphs(docx.Document())


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def field(data):
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'


POWER = f"<m:sSup><m:e>{math('x')}</m:e><m:sup>{math('2')}</m:sup></m:sSup>"
ROOT = f"<m:rad><m:deg/><m:e>{math('y')}</m:e></m:rad>"
FRACTION = f"<m:f><m:num>{math('a+b')}</m:num><m:den>{math('2')}</m:den></m:f>"
CHOICES = '<w:result w:val="1"/><w:listEntry w:val="did"/><w:listEntry w:val="did not"/>'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (symbol("Symbol", "F06D"), "µ"),
        (symbol("Symbol", "00B3") + symbol("Wingdings", "F0FC") + symbol("Arial", "03A9"), "≥✓Ω"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>a\uf062</w:t></w:r>', "αβ"),
        ('<w:r><w:br w:type="page"/></w:r>', "\n"),
        ('<w:r><w:br w:type="column"/></w:r>', "\n"),
        ("<w:r><w:noBreakHyphen/><w:softHyphen/><w:lastRenderedPageBreak/></w:r>", "-"),
        (f"<m:oMath>{POWER}{math('=')}{FRACTION}{math('+')}{ROOT}</m:oMath>", "x²=(a+b)/2+√(y)"),
        (field(f"<w:ddList>{CHOICES}</w:ddList>"), "did not"),
        (field("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>"), "☒"),
    ],
    ids=range(9),
)
def test_what_is_not_plain_text_keeps_its_place_in_the_line(paragraphs, content, expected):
    assert paragraphs(with_paragraphs(run("5 ") + content + run("g"))) == [f"5 {expected}g"]


@pytest.mark.parametrize(
    "setting",
    [
        '<w:framePr w:dropCap="drop"/>',
        '<w:framePr w:dropCap="margin"/>',
        "<w:rPr><w:vanish/></w:rPr>",
    ],
)
def test_a_drop_cap_begins_its_word(paragraphs, setting):
    document = with_paragraphs(f"<w:pPr>{setting}</w:pPr>{run('S')}", run("he left."))
    assert paragraphs(document) == ["She left."]


def test_each_header_and_footer_that_shows_is_read_once(paragraphs):
    document = with_paragraphs(run("Jo paid."))
    for section in document.sections[0], document.add_section():
        section.header.is_linked_to_previous = False
        section.header.paragraphs[0].text = "Acme sold the port."
        section.footer.paragraphs[0].text = "Mia signed."
        section.first_page_header.paragraphs[0].text = "This is switched off."
    assert paragraphs(document) == ["Jo paid.", "Acme sold the port.", "Mia signed."]


def with_inserted_file(data, content_type):
    document = with_paragraphs(run("Jo paid."), run("Al ran."))
    part = Part(PackURI("/word/chunk.dat"), content_type, data)
    link = document.part.relate_to(part, RELATIONSHIP_TYPE.A_F_CHUNK)
    document.element.body.insert(1, parse_xml(f'<w:altChunk {nsdecls("w", "r")} r:id="{link}"/>'))
    return document


def test_an_inserted_file_is_read_in_its_place(paragraphs, monkeypatch):
    with_paragraphs(run("Zoë left.")).save(inner := io.BytesIO())
    mail = (
        b"Content-Type: text/html; charset=cp1252\nContent-Transfer-Encoding: quoted-printable\n\n"
    )
    for content_type, data in {
        "text/html": "<p>Zoë <b>left</b>.".encode(),
        "text/plain": "Zoë left.".encode("utf-16"),
        "message/rfc822": mail + b"<p>Zo=EB left.",
        CONTENT_TYPE.WML_DOCUMENT: inner.getvalue(),
    }.items():
        document = with_inserted_file(data, content_type)
        assert paragraphs(document) == ["Jo paid.", "Zoë left.", "Al ran."]
    monkeypatch.setattr("sgsrl.data.documents.word.MAX_XML_BYTES", 2_000_000)
    with pytest.raises(InputError, match="inserted in it may have 2,000,000 bytes"):
        paragraphs(with_inserted_file(b" " * 2_000_001, "text/plain"))


def test_what_cannot_be_read_is_counted(paragraphs, caplog):
    document = with_inserted_file(rb"{\rtf1 Mia left.}", "application/rtf")
    document.element.body[0].append(
        parse_xml(f"<w:r {nsdecls('w')}><w:sym w:font='Webdings' w:char='F061'/></w:r>")
    )
    assert paragraphs(document) == ["Jo paid.\ufffd", "Al ran."]
    assert "1 inserted file(s)" in caplog.text and "1 unknown symbol(s)" in caplog.text
