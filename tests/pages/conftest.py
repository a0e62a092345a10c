"""Chromium, as a phone in the dark and as a desktop in the light."""

import re
import shutil

import pytest

_DEVICES = {
    "phone": {"viewport": {"width": 390, "height": 700}, "has_touch": True, "color_scheme": "dark"},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}


# Not for the session: Playwright holds an event loop open, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        # This replaces Playwright's list, which denies another site's iframe its usual storage.
        flags.append("--disable-features=Translate,MediaRouter,OptimizationHints")
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def expect(browser):
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def visit(browser, tmp_path):
    """Open an address or some HTML. A script's error, an alert or a request elsewhere fails.

    `embedded` is the address of an iframe that the page may load.
    """
    contexts, faults = [], []

    def open_page(source, device="desktop", script="", embedded=None, **options):
        if not source.startswith("http://"):
            (tmp_path / "page.html").write_text(source, encoding="utf-8")
            source = (tmp_path / "page.html").as_uri()
        contexts.append(browser.new_context(**_DEVICES[device] | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda detail: faults.append(detail))
        elsewhere = re.compile(f"^(?!{re.escape(source)}|{re.escape(embedded or source)})")
        page.route(elsewhere, lambda route: (faults.append(route.request.url), route.abort()))
        page.add_init_script(script)
        page.goto(source)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
