"""The HTML report, as text and in a browser."""

import json
import re

import pytest

from scoring_cases import record
from sgsrl.evaluation.analysis import analyze
from sgsrl.pages.report import render_report

MARKUP = "</script><script>alert(1)</script><!--{{7*7}}\"'\u202e"
SHOWN = MARKUP.replace("\u202e", "\\u202e")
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
    assert "\u202e" not in page + json.dumps(bank_of(page), ensure_ascii=False)
    assert bank_of(page)["sentences"]["0"] == {"words": [SHOWN, *WORDS[1:]], "id": SHOWN}


def test_the_page_holds_only_the_sentences_that_it_can_show():
    bank = bank_of(report(max_examples=2, copies=30))
    assert len(bank["sentences"]) == 2
    assert {cell["total"] for cell in bank["cells"]} == {30}
    assert "sold" not in report(max_examples=0)


def test_a_very_long_sentence_is_shown_without_its_masks():
    gold = [record("B-V" + " B-ARGM-TMP" * 500, heads=list(range(501)))]
    bank = bank_of(render_report(analyze(gold, {"a": gold}, resamples=2), title="long"))
    assert (len(bank["frames"]), bank["trees"]) == (1, [])


RIGHT, WRONG = record("B-ARG0 B-V B-ARG1"), record("B-ARG1 B-V B-ARG2")


def words_of(page):
    return " ".join(
        re.sub("<[^>]*>", "", page[page.index("<main>") : page.index("</main>")]).split()
    )


@pytest.mark.parametrize(
    ("first", "second", "resamples", "verdict"),
    [
        ([WRONG] * 40, [RIGHT] * 40, 200, "b is significantly better than a"),
        ([RIGHT] * 40, [WRONG] * 40, 200, "b is significantly worse than a"),
        ([RIGHT, WRONG] * 20, [WRONG, RIGHT] * 20, 200, "b and a do not differ significantly"),
        ([WRONG], [RIGHT], 200, "b and a differ. It has 1 sentence, and the test needs 30"),
        ([WRONG] * 5 + [RIGHT] * 35, [RIGHT] * 40, 200, "differ. They score alike on 35 of 40"),
        ([WRONG] * 40, [RIGHT] * 40, 10, "b and a differ. The bootstrap drew 10 resamples"),
    ],
)
def test_significance_is_said_in_words(first, second, resamples, verdict):
    analysis = analyze([RIGHT] * len(first), {"a": first, "b": second}, resamples=resamples)
    words = words_of(render_report(analysis, title="t"))
    assert verdict in words
    assert ("too small to say" in words) != ("significantly" in words)


def test_it_says_what_a_system_was_given_and_what_is_unknown():
    gold = RIGHT | {"heads": [2, 0, 2]}
    systems = {"a": [gold | {"predicted": []}], "b": [gold | {"predicted": ["heads"]}]}
    words = words_of(render_report(analyze([gold], systems, resamples=2), title="t"))
    assert "a: predicates given; heads gold. It was given the gold heads" in words
    assert "Their heads are not alike: predicted for b, gold for a." in words
    assert "BIO violation unknown Repeated core role unknown Any wrong tag, in the final" in words


def test_the_heat_map_is_shaded_by_count():
    gold = [record("B-V B-ARG0")] * 80 + [record("B-V B-ARG3")] * 5
    predicted = [record("B-V B-ARG1"), record("B-V B-ARG2")] * 40 + [record("B-V B-ARG1")] * 5
    page = render_report(analyze(gold, {"a": predicted}, resamples=2), title="t")
    cells = re.findall(r"--heat: (\d+)[^>]*>\s*<button[^>]*>(\d+)", page)
    assert cells == [("100", "40"), ("35", "5"), ("100", "40")]


def test_a_cell_opens_its_sentences_tree_and_mask(visit, expect):
    page = visit(report())
    page.click("nav button:last-child")
    page.click(".heat button")
    sides = page.locator(".side")
    titles = ["Gold", SHOWN, f"{SHOWN}, before constraints", "perfect"]
    assert sides.locator("h3").all_text_contents() == titles
    assert sides.first.locator("mark").first.text_content() == f"{SHOWN} ARG0 doer or cause"
    assert page.locator("small:has(.differs) b").all_text_contents() == [SHOWN]

    def allowed():
        classes = "squares => squares.map(square => +square.matches('.allowed')).join('')"
        return page.locator("rect").evaluate_all(classes)

    page.click("dialog summary")
    page.wait_for_selector("rect")
    assert allowed() == "0100000001010100"
    page.get_by_label("Heads").select_option(label=SHOWN)
    assert allowed() == "0100000001000100"

    page.reload()
    assert sides.locator("h3").all_text_contents() == titles
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    assert page.locator("nav [aria-pressed=true]").text_content() == SHOWN
    page.get_by_title("BIO violation").click()
    assert page.locator(".about small").all_text_contents() == ["ARG0 begins with an I- tag"]
    page.keyboard.press("Escape")
    page.wait_for_url("**#system=1")


def test_long_names_are_in_reach_on_a_phone_and_the_dialog_names_its_system(visit, expect):
    names = [f"runs/roberta_large_with_guided_attention_{seed}/predictions" for seed in (1, 2)]
    analysis = analyze([RIGHT], {name: [WRONG] for name in names}, resamples=2)
    page = visit(render_report(analysis, title="t"), "phone")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for button in page.locator("nav button").all():
        box = button.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    page.locator("nav button").last.tap()
    page.locator("article:not([hidden]) .heat button").first.tap()
    expect(page.get_by_role("dialog", name=names[1])).to_be_visible()
    assert page.locator("dialog").evaluate("node => node.scrollWidth <= node.clientWidth")


def test_on_a_phone(visit, expect):
    roles = [f"ARGM-{number}" for number in range(12)]
    gold = [record(f"B-ARG0 B-V B-{role}", heads=[0, 1, 1]) for role in roles]
    predicted = [record(f"B-{role} B-V B-ARG1") for role in roles]
    analysis = analyze(gold, {"a": predicted, "b": gold}, resamples=2)
    page = visit(render_report(analysis, title="t"), "phone")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    f1 = page.locator("tr:has(th small) td").first.bounding_box()
    assert f1["x"] + f1["width"] < 390

    page.get_by_title(re.compile(r"Role ARG0: \d+ missed argument")).tap()
    assert page.locator(".about bdi").all_text_contents() == ["w0"] * 12
    page.locator("dialog summary").first.tap()
    expect(page.get_by_text("This mask is empty")).to_be_visible()

    def focus_stays_in_view(last, presses):
        page.locator(last).last.focus()
        for _ in range(presses):
            page.keyboard.press("Shift+Tab")
            assert page.evaluate("""() => {
                const { x, y, width } = document.activeElement.getBoundingClientRect();
                return document.elementFromPoint(x + width / 2, y + 3) === document.activeElement;
            }""")

    focus_stays_in_view("dialog summary", 10)
    page.get_by_role("button", name="Close").tap()
    page.wait_for_url("**/page.html")
    focus_stays_in_view("article:not([hidden]) button", 45)
