"""PDF files as a typesetter makes them, and the sentences that sgsrl finds in any input."""

from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from sgsrl.inference.batch.reading import read_sentences

SCAN = "a picture of a page"


def sentences(source, **options):
    return [" ".join(record["words"]) for _, record in read_sentences(str(source), **options)]


def column(text, *, left=72, top=700, width=460, leading=14, size=11):
    """Wrap the text, and give each line as `write_pdf` takes it."""
    lines = simpleSplit(text, "Helvetica", size, width)
    return [(left, top - leading * number, line, size) for number, line in enumerate(lines)]


def write_pdf(path, *pages):
    """Each page is `SCAN`, or lines of a left edge, a baseline, a text and a size."""
    canvas = Canvas(str(path), pagesize=(612, 792))
    for page in pages:
        if page == SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 0, 0, 612, 792)
        for left, baseline, text, size in [] if page == SCAN else page:
            canvas.setFont("Helvetica", size)
            canvas.drawString(left, baseline, text)
        canvas.showPage()
    canvas.save()
    return path
