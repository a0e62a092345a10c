"""Remake the pictures of the demo and the frames page, or of the report, in docs/images.

python benchmarks/pictures.py pages models/english
python benchmarks/pictures.py report report.html
"""

import argparse
import shutil
from pathlib import Path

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


def main() -> None:
    makers = {"pages": picture_pages, "report": picture_report}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("kind", choices=makers)
    parser.add_argument("source", help="a model's folder, or a report of `sgsrl analyze`")
    args = parser.parse_args()
    with sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        makers[args.kind](browser.new_page(viewport={"width": 1100, "height": 1000}), args.source)


if __name__ == "__main__":
    main()
