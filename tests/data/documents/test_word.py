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
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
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
