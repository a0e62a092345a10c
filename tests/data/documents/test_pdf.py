import random
import re

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate

import sgsrl
from documents import SCAN, column, sentences, write_pdf
from sgsrl.data.documents import pdf_glyphs, read_document


def prose(seed, count):
    """Sentences that all differ, as text and as `sentences` gives them."""
    draw = random.Random(seed).choice
    made = [
        f"The {draw(['clerk', 'harbour master', 'old judge'])} {draw(['signed', 'did not read'])} "
        f"report {seed * 100 + n} {draw(['for Ana Ruiz', 'in the long hall', 'before the vote'])} ."
        for n in range(count)
    ]
    return " ".join(made).replace(" .", "."), made


@pytest.mark.parametrize("leading", [13, 24])
@pytest.mark.parametrize("table_top", [740, 200])
def test_two_columns_beside_a_table_come_in_reading_order(tmp_path, leading, table_top):
    text, expected = prose(1, 14)
    lines = [line for _, _, line, _ in column(text, width=220)]
    half = len(lines) // 2
    page = [
        (72 + 248 * (index >= half), 660 - leading * (index - half * (index >= half)), line, 11)
        for index, line in enumerate(lines)
    ]
    cells = [["Port", "Ships", "Tons"], ["Hull", "12", "340"], ["Leith", "7", "95"]]
    for row, texts in enumerate(cells):
        page += [
            (72 + 160 * index, table_top - 16 * row, cell, 11) for index, cell in enumerate(texts)
        ]
    found = sentences(write_pdf(tmp_path / "a.pdf", page))
    assert [sentence for sentence in found if "report" in sentence] == expected
    assert set(" ".join(found).split()) >= {cell for texts in cells for cell in texts}


@pytest.mark.parametrize("leading", [14, 24, 36])
def test_wide_spacing_keeps_a_sentence_and_its_negation(tmp_path, leading):
    page = [(72, 700, "The minister did not", 12), (72, 700 - leading, "sign the treaty.", 12)]
    (record,) = sgsrl.load()(read_document(write_pdf(tmp_path / "a.pdf", page), "utf-8"))
    assert [frame["negated"] for frame in record["frames"] if frame["lemma"] == "sign"] == [True]


@pytest.mark.parametrize("number", ["{}", "Page {} of 2", "- {} -"])
@pytest.mark.parametrize("head", ["Annual Report", "Private. Do not copy."])
def test_a_sentence_runs_over_a_page_past_its_furniture_and_notes(tmp_path, number, head, caplog):
    first = [*column("Talks began. The minister did not", top=130), (72, 90, "1 See above.", 8)]
    pages = [first, column("sign the treaty. He left.")]
    for at, page in enumerate(pages, 1):
        page += [(72, 755, head, 11), (290, 40, number.format(at), 11)]
    with caplog.at_level("INFO"):
        found = sentences(write_pdf(tmp_path / "a.pdf", *pages))
    assert found[:3] == ["Talks began .", "The minister did not sign the treaty .", "He left ."]
    assert len(found) == 4 and head in caplog.text


@pytest.mark.parametrize("seed", range(20))
def test_prose_set_in_any_plain_way_reads_back(tmp_path, seed):
    draw = random.Random(seed).choice
    size, columns = draw([9, 11, 12]), draw([1, 2])
    leading, rows = size * draw([1.2, 1.5, 2]), draw([12, 20])
    text, expected = prose(seed, 60)
    lines = [line for _, _, line, _ in column(text, width=480 // columns - 20, size=size)]
    pages = []
    for index, line in enumerate(lines):
        page, place = divmod(index, rows * columns)
        pages += [[(72, 760, "Minutes", 9), (300, 36, str(page + 1), 9)]] * (place == 0)
        pages[-1].append((72 + 240 * (place // rows), 700 - leading * (place % rows), line, size))
    assert [
        s for s in sentences(write_pdf(tmp_path / "a.pdf", *pages)) if s != "Minutes"
    ] == expected


def test_a_line_that_each_page_repeats_in_its_body_stays(tmp_path):
    page = [(72, 715, "The tenant agrees.", 11), *column("Jo signed. " * 30, top=600)]
    assert sentences(write_pdf(tmp_path / "a.pdf", page, page)).count("The tenant agrees .") == 2


def test_a_notes_mark_is_no_word_and_a_forms_text_is_read(tmp_path):
    after = 72 + stringWidth("Jo signed it.", "Helvetica", 11)
    page = [(72, 700, "Jo signed it.", 11), (after, 704, "3", 7), (after + 7, 700, "He left.", 11)]
    assert sentences(write_pdf(tmp_path / "a.pdf", page)) == ["Jo signed it .", "He left ."]
    canvas = Canvas(str(tmp_path / "b.pdf"))
    canvas.beginForm("stamp")
    canvas.drawString(72, 400, "Mia paid.")
    canvas.endForm()
    canvas.doForm("stamp")
    canvas.save()
    assert sentences(tmp_path / "b.pdf") == ["Mia paid ."]


@pytest.mark.parametrize(("order", "named"), [("tst", "2"), ("sbtts", "1, 5")])
def test_scanned_pages_are_named(tmp_path, caplog, order, named):
    kinds = {"t": column("Mia left.", top=400), "s": SCAN, "b": []}
    found = sentences(write_pdf(tmp_path / "a.pdf", *map(kinds.get, order)))
    assert found == ["Mia left ."] * 2
    assert f"page(s) {named} are pictures" in caplog.text


def test_a_whole_scan_is_refused(tmp_path):
    with pytest.raises(sgsrl.InputError, match="OCR"):
        sentences(write_pdf(tmp_path / "a.pdf", SCAN))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_PDF_BYTES", "file may have 2 bytes"),
        ("MAX_PAGES", "may have 2 pages"),
        ("MAX_PAGE_BYTES", "page 1: a page may have 2 bytes"),
        ("MAX_PAGE_CHARACTERS", "page 1: a page may have 2 characters"),
    ],
)
def test_each_limit_is_named(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(pdf_glyphs, limit, 2)
    with pytest.raises(sgsrl.InputError, match=message):
        sentences(write_pdf(tmp_path / "a.pdf", *[column("Mia left.")] * 3))


def test_a_heading_or_a_bullet_finishes_no_sentence_of_the_page_before(tmp_path):
    body = column("Jo signed the lease. " * 12, top=500)
    title = column(
        "The Harbour Board of the City and Port of Leith", size=18, width=230, leading=22
    )
    pages = [[*title, *body], [(72, 700, "The second part", 18), *body]]
    assert "The second part" in sentences(write_pdf(tmp_path / "a.pdf", *pages))
    pages = [column("one two three four " * 18, top=120), column("* Ana paid the rent.")]
    assert sentences(write_pdf(tmp_path / "b.pdf", *pages))[-1] == "* Ana paid the rent ."


def test_a_running_head_goes_when_a_short_paragraph_follows_it_in_the_margin(tmp_path):
    top = [(400, 740, "Port Rules", 10), (72, 712, "Jo signed", 10), (72, 699, "the lease.", 10)]
    page = [*top, *column("Ana paid the rent. " * 40, top=660, leading=13, size=10)]
    found = sentences(write_pdf(tmp_path / "a.pdf", page, page))
    assert set(found) == {"Jo signed the lease .", "Ana paid the rent ."}


def test_a_line_that_is_mostly_smaller_code_stays_in_its_sentence(tmp_path):
    code = "/usr/share/ports/leith/harbour.xml"
    after = 72 + stringWidth(code + " ", "Helvetica", 9.5)
    page = [
        (72, 700, "The harbour master did not open the", 11),
        (72, 686, code, 9.5),
        (after, 686, "or", 11),
    ]
    found = sentences(write_pdf(tmp_path / "a.pdf", [*page, (72, 672, "read it.", 11)]))
    assert len(found) == 1 and found[0].endswith("or read it .")


LINES = ["Ravi sold the van to a dealer who did not", "pay for it. I am a man of my word."]
READ = ["Ravi sold the van to a dealer who did not pay for it .", "I am a man of my word ."]


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"), pagesize=(612, 792))


def read(canvas):
    canvas.save()
    return sentences(canvas._filename)


def draw_turned(canvas, x, y, angle, lines, size=12):
    canvas.saveState()
    canvas.translate(x, y)
    canvas.rotate(angle)
    canvas.setFontSize(size)
    for number, line in enumerate(lines):
        canvas.drawString(0, -14 * number, line)
    canvas.restoreState()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 90, 180, 270, 1.5, 30])
def test_text_reads_the_same_whichever_way_it_runs(canvas, rotation, angle):
    canvas.setPageRotation(rotation)
    draw_turned(canvas, 300, 300, angle, LINES)
    assert read(canvas) == READ


@pytest.mark.parametrize(
    ("x", "y", "angle", "size"),
    [
        (30, 60, 90, 12),
        (590, 400, 270, 12),
        (100, 100, 40, 40),
        (72, 30, 0, 12),
        (72, 770, 0, 12),
        (545, 150, 0, 7),
    ],
)
@pytest.mark.parametrize("stamped", [0, 1])
def test_a_stamp_is_no_part_of_a_sentence_that_runs_over_a_page(canvas, x, y, angle, size, stamped):
    text, expected = prose(3, 6)
    lines = [line for _, _, line, _ in column(text, width=300, size=12)]
    assert not lines[2].endswith(".")
    for page, (top, part) in enumerate([(150, lines[:3]), (700, lines[3:])]):
        draw_turned(canvas, 72, top, 0, part[:1])
        draw_turned(canvas, x, y, angle, ["Received on 1 May"] * (page == stamped), size)
        draw_turned(canvas, 72, top - 14, 0, part[1:])
        canvas.showPage()
    assert sorted(read(canvas)) == sorted([*expected, "Received on 1 May"])


def test_a_watermark_across_two_columns_does_not_mix_them(tmp_path):
    text, expected = prose(2, 12)
    lines = [line for _, _, line, _ in column(text, width=200)]
    half = len(lines) // 2
    page = [
        (72 + 248 * (n >= half), 600 - 13 * (n - half * (n >= half)), line, 11)
        for n, line in enumerate(lines)
    ]
    found = sentences(write_pdf(tmp_path / "a.pdf", [(200, 540, "DRAFT", 60), *page]))
    assert found == [*expected, "DRAFT"]


@pytest.mark.parametrize("size", [9, 14])
def test_subscripts_and_exponents_stay_in_their_line(tmp_path, size):
    text = (
        "The plant cut CO<sub>2</sub> emissions.<super>4</super> It has 2<super>10</super> vats. "
    )
    style = ParagraphStyle("", fontSize=size, leading=1.2 * size)
    SimpleDocTemplate(str(tmp_path / "a.pdf")).build([Paragraph(text * 5, style)])
    assert (
        sentences(tmp_path / "a.pdf") == ["The plant cut CO2 emissions .", "It has 2¹⁰ vats ."] * 5
    )


@pytest.mark.parametrize("seed", range(40))
def test_spaced_and_overprinted_letters_give_each_word_once(canvas, seed):
    draw = random.Random(seed).choice
    size, spacing = draw([9, 12]), draw([0, 0.5, 1.5, 3])
    shifts = draw([[0], [0, 0], [0, 0.3], [0.5, 0], [0, 0.2, 0.4]])
    has_spaces, unit = draw([True, False]), draw(["line", "word", "letter"])
    canvas.setFontSize(size)
    for number, line in enumerate(LINES):
        left = 72
        for piece in {"line": [line], "word": re.findall(r"\S+| ", line), "letter": line}[unit]:
            for shift in shifts if has_spaces or piece != " " else []:
                canvas.drawString(left + shift, 700 - 14 * number + shift, piece, charSpace=spacing)
            left += stringWidth(piece, "Helvetica", size) + spacing * len(piece)
    assert read(canvas) == READ


def test_one_spaced_or_overprinted_word_in_a_plain_line(canvas):
    canvas.drawString(72, 700, "Jo did not, at all, pay.")
    canvas.drawString(72.3 + stringWidth("Jo did ", "Helvetica", 12), 700, "not")
    text = canvas.beginText(72, 600)
    for piece, spacing in ("Al ", 0), ("never", 3), (" paid.", 0):
        text.setCharSpace(spacing)
        text.textOut(piece)
    canvas.drawText(text)
    assert read(canvas) == ["Jo did not , at all , pay .", "Al never paid ."]


@pytest.mark.parametrize("top", [735, 760])
@pytest.mark.parametrize(
    "openings",
    [
        ["Acme paid $500 on 1 May.", "Acme paid $9000 on 2 May."],
        ["Acme paid invoice 1.", "Acme paid invoice 2."],
        ["Acme paid $500", "Acme paid $501"],
        ["Acme paid the fine on May 1", "Acme paid the fine on May 2"],
    ],
)
def test_lines_that_differ_in_more_than_a_page_number_stay(tmp_path, openings, top):
    pages = [[(72, top, line, 11), *column("Jo signed. " * 30, top=600)] for line in openings]
    text = read_document(write_pdf(tmp_path / "a.pdf", *pages))
    assert all(line in text for line in openings)


@pytest.mark.parametrize(
    "head", ["Port Rules {}", "{} | Rules of the port", "Printed on 1 May, page {} of 9"]
)
def test_a_running_head_may_hold_its_page_number(tmp_path, head):
    pages = [[(72, 760, head.format(n), 11), *column("Jo signed. " * 30, top=600)] for n in (7, 8)]
    assert set(sentences(write_pdf(tmp_path / "a.pdf", *pages))) == {"Jo signed ."}


def test_a_forms_answers_are_read_in_their_places(canvas, caplog):
    form = canvas.acroForm
    canvas.drawString(72, 700, "I, ____________, declare that I")
    form.textfield(value="Zoë Shah", x=82, y=695, width=80, height=16)
    form.choice(
        value="n", options=[("did", "y"), ("did not", "n")], x=242, y=695, width=50, height=16
    )
    canvas.drawString(295, 700, "sell the van.")
    form.textfield(
        value="Mia paid.\nJo left.", x=72, y=500, width=200, height=60, fieldFlags="multiline"
    )
    form.checkbox(checked=True, x=72, y=397, size=12)
    canvas.drawString(88, 400, "Al agreed.")
    form.textfield(value="secret", x=72, y=300, fieldFlags="password")
    form.textfield(value="unseen", x=72, y=200, annotationFlags="hidden")
    canvas.textAnnotation("Check this.", Rect=(300, 300, 320, 320))
    expected = ["I , Zoë Shah , declare that I did not sell the van .", "Mia paid .", "Jo left ."]
    assert read(canvas) == [*expected, "☒ Al agreed ."]
    assert "page(s) 1 have comments" in caplog.text


def test_a_drop_cap_and_a_symbol_font_give_their_letters(tmp_path):
    lines = ["he took a dose of β blockers, and", "then she went home."]
    page = [
        (72, 686, "S", 36),
        (98, 700, lines[0], 11),
        (98, 686, lines[1], 11),
        (72, 672, "Jo left.", 11),
    ]
    found = sentences(write_pdf(tmp_path / "a.pdf", page))
    assert found == ["She took a dose of β blockers , and then she went home .", "Jo left ."]


def test_a_small_answer_printed_above_its_blank_is_no_notes_mark(tmp_path):
    page = [(72, 700, "Jo paid ________ dollars.", 12), (125, 703, "500", 9)]
    assert sentences(write_pdf(tmp_path / "a.pdf", page)) == ["Jo paid 500 dollars ."]
