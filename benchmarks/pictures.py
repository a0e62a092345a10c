"""Remake the pictures in docs/images. `pages` makes those of the demo and of the frames page.

python benchmarks/pictures.py pages models/english
python benchmarks/pictures.py report report.html
python benchmarks/pictures.py graph graph.gexf
python benchmarks/pictures.py review review.xlsx
"""

import argparse
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import sgsrl
from sgsrl.benchmarks.serving_speed import served
from sgsrl.pages.frames_page import page_ends, render_fragment

IMAGES = Path(__file__).parents[1] / "docs" / "images"
NEWS = (
    "Mia Chen opened the bakery in 2019.",
    "Last spring, Ravi sold his old van to Mia for $4,000.",
    "Mia did not sign the new lease, because the landlord had raised the rent.",
    "The council thanked Mia after the festival.",
    "The ovens were bought by Mia from a hotel in Leeds.",
)


def picture_pages(page: Page, model: str) -> None:
    records = [
        {"document": "news.txt", "line": number} | record
        for number, result in enumerate(sgsrl.load(model)(list(NEWS)), 1)
        for record in result
    ]
    page.set_content(render_fragment(records).join(page_ends()))
    page.fill("[name=word]", "Mia as ARG0")
    page.locator("body").screenshot(path=IMAGES / "frames.png")

    with served("demo", model) as (url, _):
        page.goto(url)
        page.get_by_role("radio").first.click()
        page.locator(".syntax section").first.wait_for()
        page.locator("body").screenshot(path=IMAGES / "demo.png")


def picture_report(page: Page, report: str) -> None:
    page.goto(Path(report).resolve().as_uri())
    page.screenshot(path=IMAGES / "analysis.png")


def picture_graph(_: Page, file: str) -> None:
    import networkx
    from matplotlib import pyplot

    graph = networkx.DiGraph(networkx.read_gexf(file))
    positions = networkx.circular_layout(graph)
    pyplot.figure(figsize=(6, 3.4))
    networkx.draw(
        graph, positions, with_labels=True, node_color="#cfe2fa", node_size=2400, font_size=8
    )
    actions = networkx.get_edge_attributes(graph, "label")
    networkx.draw_networkx_edge_labels(graph, positions, actions, font_size=8)
    pyplot.margins(0.15)
    pyplot.savefig(IMAGES / "graph.png")


def picture_review(_: Page, file: str) -> None:
    """Print the workbook's first rows and columns with LibreOffice, and crop the page."""
    import openpyxl

    book = openpyxl.load_workbook(file)
    sheet = book["frames"]
    sheet.print_area, sheet.print_options.gridLines = "A1:G8", True
    sheet.page_setup.orientation = "landscape"
    sheet.sheet_properties.pageSetUpPr = openpyxl.worksheet.properties.PageSetupProperties(
        autoPageBreaks=False, fitToPage=True
    )
    with TemporaryDirectory() as folder:
        book.save(Path(folder, "review.xlsx"))
        convert = ["soffice", "--headless", "--convert-to", "pdf", "review.xlsx"]
        subprocess.run(convert, cwd=folder, check=True)
        crop = ["-r", "130", "-x", "80", "-y", "110", "-W", "1280", "-H", "520"]
        draw = ["pdftoppm", "-png", "-singlefile", *crop, "review.pdf", str(IMAGES / "review")]
        subprocess.run(draw, cwd=folder, check=True)


def main() -> None:
    makers: dict[str, Callable[[Page, str], None]] = {"pages": picture_pages}
    makers |= {"report": picture_report, "graph": picture_graph, "review": picture_review}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=makers)
    parser.add_argument("source", help="a model's folder, or the file to picture")
    args = parser.parse_args()
    with sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        makers[args.kind](browser.new_page(viewport={"width": 1100, "height": 1000}), args.source)


if __name__ == "__main__":
    main()
