"""Draws spans with the mouse in Label Studio's editor. `.ci/label-studio` starts the server."""

import json
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

from playwright.sync_api import Page, sync_playwright

from sgsrl.cli.main import main
from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records

server, token, export = sys.argv[1:]
TEXT = "😀 They're selling Zoë's van.\n\nWe don't sing “old songs”.\n\nMia left.\n\nRavi paid.\n"
# For each predicate of a blank dev task, the spans to draw.
TO_DRAW = {
    "selling": {"ARGM-DIS": "😀", "ARG0": "They", "ARG1": "Zoë's van"},
    "sing": {"ARG0": "We", "ARGM-NEG": "n't", "ARG1": "“old songs”"},
}
# Returns the screen positions of a phrase's two edges. Spans cut the text into several nodes.
FIND_EDGES = """(element, phrase) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), letters = [];
  while (walker.nextNode())
    for (let i = 0; i < walker.currentNode.length; i++) letters.push([walker.currentNode, i]);
  const start = letters.map(([node, i]) => node.data[i]).join("").indexOf(phrase);
  const range = document.createRange(), [node, i] = letters[start + phrase.length - 1];
  range.setStart(...letters[start]);
  range.setEnd(node, i + 1);
  const box = range.getBoundingClientRect();
  return [box.left + 1, box.right - 1, box.top + box.height / 2];
}"""


def ask(path: str, body: object = None) -> bytes:
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    return urlopen(Request(f"{server}/api{path}", data, headers)).read()


def make_project() -> int:
    """Import blank dev tasks and one draft, and return the project's number."""
    Path("dev.txt").write_text(TEXT, encoding="utf-8")
    Path("train.txt").write_text("Jo didn't buy the bike.")
    for name, share in ("dev", "1"), ("train", "0"):
        assert not main(["review", f"{name}.txt", "--dev_share", share, "--output", f"{name}.json"])
    for _ in range(600):
        with suppress(OSError):
            ask("/projects")
            break
        time.sleep(1)
    config = {"title": "Roles", "label_config": Path("dev.xml").read_text()}
    project = json.loads(ask("/projects", config))["id"]
    for name in "dev.json", "train.json":
        ask(f"/projects/{project}/import", json.loads(Path(name).read_bytes()))
    return project


def draw(page: Page, role: str, phrase: str) -> None:
    page.locator(".lsf-label__text").get_by_text(role, exact=True).first.click()
    left, right, middle = page.locator(".lsf-htx-richtext").last.evaluate(FIND_EDGES, phrase)
    page.mouse.move(left, middle)
    page.mouse.down()
    page.mouse.move(right, middle, steps=5)
    page.mouse.up()
    page.locator(f'.htx-highlight[data-label$=":{role}"]').first.wait_for()


def correct(page: Page, project: int) -> None:
    page.goto(f"{server}/user/login/")
    page.fill("[name=email]", "tester@example.org")
    page.fill("[name=password]", token)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    for predicate in *TO_DRAW, "left", "paid", "buy":
        page.goto(f"{server}/projects/{project}/data")
        page.locator(".lsf-table-row").get_by_text(predicate, exact=True).click()
        page.locator('.htx-highlight[data-label$=":V"]').first.wait_for()
        instruction = "Correct the arguments" if predicate == "buy" else "Mark every argument"
        page.get_by_role("heading", name=instruction).wait_for()
        for role, phrase in TO_DRAW.get(predicate, {}).items():
            draw(page, role, phrase)
        if predicate == "paid":
            page.get_by_role("checkbox", name="It has no arguments").check()
        with page.expect_response(lambda answer: "/annotations" in answer.url and answer.ok):
            page.get_by_role("button", name="Submit").first.click()


project = make_project()
with sync_playwright() as driver:
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
    page = browser.new_page(viewport={"width": 1900, "height": 1000})
    page.set_default_timeout(120_000)
    page.route(lambda url: not url.startswith(f"{server}/"), lambda route: route.abort())
    correct(page, project)

Path(export).write_bytes(ask(f"/projects/{project}/export?exportType=JSON&download_all_tasks=true"))
found = {
    record["words"][frame["predicate"]]: {
        span["role"]: span["text"] for span in frame["spans"] if span["role"] != "V"
    }
    for record in read_records(export)
    for frame in record["frames"]
}
# The task of `left` was submitted blank, so it is no label.
draft = {"ARG0": "Jo", "ARGM-NEG": "n't", "ARG1": "the bike"}
assert found == TO_DRAW | {"paid": {}, "buy": draft}, found

for kind, name in ("JSON_MIN", "short.json"), ("CSV", "short.csv"):
    Path(name).write_bytes(ask(f"/projects/{project}/export?exportType={kind}"))
    try:
        raise AssertionError(list(read_records(name)))
    except InputError as error:
        assert "Export the project as JSON" in str(error), error
print("The spans that were drawn in Label Studio's editor came back right.")
