"""The demo in a browser, over a stand-in labeller whose frames are known."""

import re
import threading
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest

from servers import served
from sgsrl.core.languages.english.language import ENGLISH
from sgsrl.core.options import Options
from sgsrl.core.settings import Settings
from sgsrl.core.text.sentences import split_sentences
from sgsrl.labeller_sgsrl import Attention

MARKUP = "Lee typed <script>alert(1)</script> and {{ x }} and ${7*7} <img src=x>."
LONG = "Mia waited " + "on and " * 20 + "until Ravi waited too."


class PastTenses:
    """Takes each word in -ed or `sold` for a predicate, and hangs each word from the one before.

    `She` is always Mia Chen.
    """

    settings, options = Settings(), Options()

    def __init__(self):
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __call__(self, text):
        return [self._label(record) for record in self.sentences_of(text)]

    def sentences_of(self, text):
        return split_sentences(text, ENGLISH)

    def _label(self, record):
        words = record["words"]
        found = [at for at, word in enumerate(words) if at and word.endswith(("ed", "sold"))]
        frames = [
            {"predicate": at, "spans": [{"role": "ARG0", "start": at - 1, "end": at}]}
            for at in found
        ]
        mentions = [
            {"start": at, "end": at + 1, "entity": 0, "form": "pronoun", "name": "Mia Chen"}
            for at, word in enumerate(words)
            if word in ("she", "her")
        ]
        return record | {"heads": list(range(len(words))), "frames": frames, "mentions": mentions}

    def attention(self, record, predicate):
        self.may_answer.wait(60)
        return Attention(0, np.eye(len(record["words"]), k=-1))


@pytest.fixture(scope="module")
def demo(browser):
    labeller = PastTenses()
    with ExitStack() as stack:
        url = stack.enter_context(served(labeller, demo=True))
        yield SimpleNamespace(
            labeller=labeller,
            url=url,
            stop=stack.close,
            start=lambda: stack.enter_context(served(labeller, urlsplit(url).port, demo=True)),
        )


def label(page, text):
    page.get_by_label("English text").fill(text)
    page.keyboard.press("Enter")


def in_view(locator):
    """Tell whether the element's middle is on the screen, with nothing over it."""
    return locator.evaluate("""node => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def test_a_touched_predicate_comes_into_view_in_its_tree_and_grid(demo, visit, expect):
    page = visit(demo.url, "phone")
    expect(page.locator("main")).to_contain_text("The baker")
    page.get_by_role("button", name="A passive").tap()
    expect(page.locator("main")).to_contain_text("The bridge")
    label(page, LONG)
    page.get_by_role("radio", name="waited").last.tap()
    expect(page.locator("#tree .centre")).to_have_text("waited")
    assert (
        page.locator("#tree .centre").evaluate(
            "node => node.previousElementSibling.textContent.trim()"
        )
        == "Ravi"
    )
    assert in_view(page.locator("#tree .centre"))
    assert page.locator(".sgsrl-text").evaluate("node => node.scrollHeight <= node.offsetHeight")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.evaluate("scrollTo(0, 1e5)")
    for heading in ("th[scope=row].sgsrl-predicate", "th[scope=col].sgsrl-predicate", "td.centre"):
        assert in_view(page.locator(heading))

    page.locator(".sgsrl-sense").first.tap()
    expect(page.locator("#attention")).to_contain_text("words 1 to 40")
    assert in_view(page.locator("#tree .centre"))


def test_the_arrow_keys_pick_and_only_the_last_pick_is_drawn(demo, visit, expect):
    page = visit(demo.url)
    label(page, f"{MARKUP}\n\nRavi sold the van and Mia cheered.")
    expect(page.locator(".sgsrl-text").first).to_have_text(MARKUP)
    demo.labeller.may_answer.clear()
    page.get_by_role("radio").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    demo.labeller.may_answer.set()
    expect(page.locator("#tree .centre")).to_have_text("cheered")
    expect(page.locator(".picked .sgsrl-sense")).to_have_text("cheered")
    assert page.locator("#attention tr").last.locator("td").last.text_content() == "cheered 100%"

    page.get_by_label("English text").fill("word " * 1000)
    expect(page.locator("#length.error")).to_have_text("5,000 of 2,000 characters")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("takes 2,000 characters")
    assert page.locator("main *").count() == 0
    page.get_by_label("English text").fill("word")
    expect(page.get_by_role("status")).to_be_empty()
    assert page.locator(".error").count() == 0


def test_a_restart_loses_neither_the_text_nor_the_picks(demo, visit, expect):
    page = visit(demo.url)
    label(page, "Mia cheered.")
    predicate = page.get_by_role("radio", name="cheered")
    predicate.wait_for()
    demo.stop()
    predicate.click()
    expect(page.locator(".syntax")).to_contain_text("cannot be reached")
    demo.start()
    predicate.click()
    expect(page.locator("#tree .centre")).to_have_text("cheered")
    page.get_by_label("English text").fill("Not yet labelled")
    page.reload()
    expect(page.get_by_label("English text")).to_have_value("Not yet labelled")


@pytest.mark.parametrize(
    ("path", "body", "message"),
    [
        ("label", '" "', "type a sentence"),
        ("label", "[1]", "must be a string"),
        ("label", "{", "not JSON"),
        ("syntax", '{"words": ["a"]}', "one frame"),
        ("syntax", '{"words": ["a"], "heads": [1], "frames": [{"predicate": 0}]}', "cycle"),
    ],
    ids=range(5),
)
def test_a_bad_request_gets_a_message(demo, browser, path, body, message):
    response = browser.new_context().request.post(demo.url + path, data=body.encode())
    assert response.status == 400 and re.search(message, response.json()["error"])


def test_an_edit_marks_the_frames_and_an_example_keeps_what_was_typed(demo, visit, expect):
    page = visit(demo.url)
    label(page, "Mia cheered and Jo waited.")
    page.get_by_role("radio", name="waited").dblclick()
    expect(page.locator("#tree .centre")).to_have_text("waited")
    page.get_by_label("English text").fill("Mia cheered twice.")
    expect(page.get_by_role("status")).to_contain_text("before your edit")
    for name in "A sale", "A passive", "Back to your text":
        page.get_by_role("button", name=name).click()
    expect(page.locator("main:not(.stale)")).to_contain_text("Mia cheered twice.")


def test_no_text_of_the_visitors_is_lost_to_an_example_or_a_reload(demo, visit, expect):
    page = visit(demo.url)
    box = page.get_by_label("English text")
    box.fill("Mia cheered.")
    page.get_by_role("button", name="A denial").click()
    box.fill(edited := box.input_value().replace("council", "mayor"))
    page.get_by_role("button", name="A passive").click()
    page.reload()
    page.get_by_role("button", name="Back to “The mayor").wait_for()
    page.get_by_role("button", name="Back to your text").click()
    expect(box).to_have_value("Mia cheered.")
    page.get_by_role("button", name="Back to your text").click()
    expect(box).to_have_value(edited)
    box.fill("Jo waited.")
    page.get_by_role("button", name="A sale").click()
    assert page.locator("#drafts button").all_text_contents() == [
        "Back to your text",
        "Back to “Mia cheered.”",
    ]


def test_a_browser_that_forbids_storage_still_keeps_the_text(demo, visit, expect):
    forbid = "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error() } })"
    page = visit(demo.url, script=forbid)
    page.get_by_label("English text").fill("Mia cheered.")
    page.reload()
    expect(page.locator("main")).to_contain_text("Mia cheered.")


@pytest.mark.parametrize("text", [LONG, "Mia waited " + "on and " * 9 + "until Ravi waited too."])
def test_on_a_small_phone_enter_shows_the_frame_and_escape_closes_it(demo, visit, expect, text):
    page = visit(demo.url, "phone", viewport={"width": 375, "height": 560})
    label(page, text)
    expect(page.get_by_role("radio", name="waited")).to_have_count(2)
    for predicate in page.get_by_role("radio").all():
        predicate.press("Enter")
        expect(page.locator("#tree .centre")).to_have_text("waited")
        assert all(map(in_view, page.locator(".picked :is(.sgsrl-sense, mark)").all()))
        page.keyboard.press("Escape")
        assert page.locator(".syntax, .picked, :checked").count() == 0
        expect(predicate).to_be_focused()
        assert in_view(predicate)


def test_a_pronoun_shows_whom_it_stands_for_without_a_mouse(demo, visit, expect):
    page = visit(demo.url, "phone")
    label(page, "Then she sold her van.")
    expect(page.locator(".sgsrl-text")).to_have_text("Then she (Mia Chen) sold her (Mia Chen) van.")
    expect(page.locator(".sgsrl-arg0 .sgsrl-name").last).to_be_visible()


def test_a_question_without_an_answer_times_out(demo, visit, expect):
    page = visit(demo.url)
    predicate = page.get_by_role("radio").first
    predicate.wait_for()
    page.clock.install()
    demo.labeller.may_answer.clear()
    predicate.click()
    page.clock.fast_forward(31_000)
    expect(page.locator(".syntax")).to_contain_text("no answer came in 30 seconds")
    demo.labeller.may_answer.set()
