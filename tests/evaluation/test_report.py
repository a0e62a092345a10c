"""The HTML report, as text and in a browser."""

import json
import re
import shutil

import pytest

from scoring_cases import record
from sgsrl.evaluation.analysis import analyze
from sgsrl.evaluation.report import render_report

MARKUP = "</script><script>alert(1)</script><!--{{7*7}}\"'"
WORDS = [MARKUP, "sold", "the", "van"]


def report(max_examples=20, copies=1):
    gold = record("B-ARG0 B-V B-ARG1 I-ARG1", words=WORDS, heads=[2, 0, 4, 2], id=MARKUP)
    predicted = record(f"B-ARG0 B-V B-{MARKUP} I-{MARKUP}", wordless=True, heads=[2, 0, 2, 2])
    predicted["frames"][0]["raw_tags"] = ["I-ARG0", "B-V", "O", "O"]
    systems = {"perfect": [gold] * copies, MARKUP: [predicted] * copies}
    analysis = analyze([gold] * copies, systems, resamples=5)
    return render_report(analysis, title=MARKUP, max_examples=max_examples)


def bank_of(page):
    return json.loads(re.search(r'id="bank">(.*?)</script>', page)[1])


def test_markup_in_words_roles_and_names_stays_text():
    page = report()
    assert page.count("<script") == page.count("</script") == 2
    assert "<!--" not in page
    assert bank_of(page)["sentences"]["0"] == {"words": WORDS, "id": MARKUP}


def test_the_page_holds_only_the_sentences_that_it_can_show():
    bank = bank_of(report(max_examples=2, copies=30))
    assert len(bank["sentences"]) == 2
    assert {cell["total"] for cell in bank["cells"]} == {30}
    assert "sold" not in report(max_examples=0)


def test_a_very_long_sentence_is_shown_without_its_masks():
    gold = [record("B-V" + " B-ARGM-TMP" * 500, heads=list(range(501)))]
    bank = bank_of(render_report(analyze(gold, {"a": gold}, resamples=2), title="long"))
    assert (len(bank["frames"]), bank["trees"]) == (1, [])


def test_a_cell_opens_its_sentences_tree_and_mask(tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    path = tmp_path / "report.html"
    path.write_text(report(), encoding="utf-8")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        page = driver.chromium.launch(executable_path=chromium, args=flags).new_page()
        events = []
        for event in ("pageerror", "dialog"):
            page.on(event, lambda detail: events.append(detail))
        page.on("request", lambda request: events.append(request.url))
        page.goto(path.as_uri())
        page.click("nav button:last-child")
        page.click(".heat button")
        sides = page.locator(".side")
        assert sides.locator("h3").all_text_contents() == [
            "Gold",
            MARKUP,
            f"{MARKUP}, before constraints",
            "perfect",
        ]
        assert sides.first.locator("mark").first.text_content() == f"ARG0{MARKUP}"
        assert page.locator(".differs small").all_text_contents() == ["ARG1", MARKUP]

        def allowed():
            classes = "squares => squares.map(square => +square.matches('.allowed')).join('')"
            return page.locator("rect").evaluate_all(classes)

        page.click("summary")
        page.wait_for_selector("rect")
        assert allowed() == "0100000001010100"
        page.get_by_label("Heads").select_option(label=MARKUP)
        assert allowed() == "0100000001000100"
        assert events == [path.as_uri()]
