import ast
import os
import re
import shutil
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from huggingface_hub import RepoCard

from sgsrl.cli.main import main
from support import tiny_model

pytest.importorskip("gradio")

MARKUP = "Lee typed <script>alert(1)</script> and {{ x }} and ${7*7} <img src=x>."
# Runs app.py with none of the installed sgsrl in reach: an editable install is a finder.
SPACE_ALONE = """
import runpy, sys
sys.meta_path[:] = [f for f in sys.meta_path if "sgsrl" not in getattr(f, "__module__", "")]
import sgsrl
print(sgsrl.__file__, flush=True)
runpy.run_path("app.py", run_name="__main__")
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def space(saved_model, tmp_path_factory):
    """A Space, written from a model's folder that held a private file and is now gone."""
    folder = tmp_path_factory.mktemp("demo")
    model = shutil.copytree(saved_model, folder / "model")
    (model / "eval_predictions.jsonl").write_text("A private sentence.")
    assert main(["demo", str(model), "--space", str(folder / "space")]) == 0
    shutil.rmtree(model)
    return folder / "space"


@pytest.fixture(scope="module")
def url(space):
    """The address of the demo, as the Space serves it from its own files."""
    settings = {"HF_HUB_OFFLINE": "1", "SPACE_ID": "", "GRADIO_SERVER_PORT": str(free_port())}
    with subprocess.Popen(
        [sys.executable, "-B", "-c", SPACE_ALONE],
        cwd=space,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        text=True,
    ) as app:
        try:
            assert app.stdout.readline().startswith(str(space))
            yield app.stdout.readline().split()[-1]
        finally:
            app.kill()


def fetch(url):
    return build_opener(ProxyHandler({})).open(url).read().decode()


def test_the_demo_in_a_browser(url):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        page = driver.chromium.launch(executable_path=chromium, args=flags).new_page()
        expect = playwright.expect
        expect.set_options(timeout=60_000)
        faults = []
        for event in ("pageerror", "dialog"):
            page.on(event, lambda detail: faults.append(detail))
        elsewhere = re.compile(f"^(?!{re.escape(url)})")
        page.route(elsewhere, lambda route: (faults.append(route.request.url), route.abort()))

        def label(text):
            page.get_by_label("English text").fill(text)
            page.get_by_role("button", name="Label").click()

        page.goto(url)
        expect(page.locator("#frames")).to_contain_text("The baker")
        label(f"{MARKUP} Ravi sold the van and Mia cheered.")
        expect(page.locator(".sgsrl-text").first).to_have_text(MARKUP)
        choices = page.locator("#predicates label")
        expect(choices).to_have_count(page.locator("#frames dt").count())
        colour = page.locator("mark").first.evaluate("e => getComputedStyle(e).backgroundColor")
        assert colour.endswith("0.22)")
        expect(page.locator("#tree")).to_contain_text("Lee")

        choices.last.click()
        words = ["Ravi", "sold", "the", "van", "and", "Mia", "cheered", "."]
        expect(page.locator("#tree .sgsrl-word text")).to_have_text(words)
        expect(page.locator("#tree .sgsrl-arc")).to_have_count(len(words))
        expect(page.locator("#attention td")).to_have_count(len(words) ** 2)

        label("word " * 1000)
        expect(page.locator("#frames")).to_contain_text("takes 2,000 characters")
        expect(page.locator("#tree")).to_have_count(0)
        assert faults == []


def test_the_command_serves_on_the_port_that_it_names(saved_model, monkeypatch, capsys):
    port, pages = free_port(), []

    def visit(app):
        pages.append(fetch(f"http://127.0.0.1:{port}/"))
        app.close()

    monkeypatch.setattr("gradio.Blocks.block_thread", visit)
    assert main(["demo", str(saved_model), "--port", str(port)]) == 0
    assert f"http://127.0.0.1:{port}/" in capsys.readouterr().out
    assert "English text" in pages[0]


def test_the_environment_cannot_open_the_demo_to_others(saved_model, monkeypatch):
    import gradio

    from sgsrl.hub.demo import serve

    asked = {}
    monkeypatch.setattr(gradio.Blocks, "launch", lambda _, **options: asked.update(options))
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    monkeypatch.setenv("GRADIO_SHARE", "True")
    assert serve(str(saved_model)).analytics_enabled is False
    assert (asked["server_name"], asked["share"]) == ("127.0.0.1", False)


def test_the_space_runs_alone_and_holds_nothing_private(space, url):
    assert url.startswith("http://127.0.0.1:") and "English text" in fetch(url)
    content = b"".join(path.read_bytes() for path in space.rglob("*") if path.is_file())
    assert b"A private sentence." not in content and bytes(space.parents[1]) not in content
    metadata = RepoCard.load(space / "README.md").data
    assert (metadata["sdk"], metadata["app_file"]) == ("gradio", "app.py")
    assert "sgsrl" not in (space / "requirements.txt").read_text()


def test_a_space_names_a_hub_model_as_text(tmp_path, monkeypatch):
    name = 'tester/a"\n{{ b }}<c>'
    monkeypatch.setattr("sgsrl.hub.space.is_saved_model", lambda _: True)
    assert main(["demo", name, "--space", str(tmp_path)]) == 0
    code = ast.parse((tmp_path / "app.py").read_text())
    assert name in [node.value for node in ast.walk(code) if isinstance(node, ast.Constant)]
    card = RepoCard.load(tmp_path / "README.md")
    assert card.data["models"] == [name] and "<c>" not in card.text
    assert not (tmp_path / "model").exists()


def test_mistakes_get_one_message(saved_model, tiny_encoder, tmp_path, capsys, monkeypatch):
    def refusal(*arguments):
        assert main(["demo", *map(str, arguments)]) == 1
        return capsys.readouterr().err.splitlines()[-1]

    for part in tiny_model(finds_predicates=False):
        part.save_pretrained(tmp_path / "partial")
    assert "cannot find predicates" in refusal(tmp_path / "partial")
    assert "bare" in refusal(tiny_encoder)
    assert "bare" in refusal(tiny_encoder, "--space", tmp_path / "space")
    assert "not an empty folder" in refusal(saved_model, "--space", tmp_path)
    (tmp_path / "partial" / "tokenizer.json").unlink()
    assert "lacks tokenizer.json" in refusal(tmp_path / "partial", "--space", tmp_path / "space")
    assert [path.name for path in tmp_path.iterdir()] == ["partial"]
    assert "1 to 65535" in refusal(saved_model, "--port", 70000)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "in use" in refusal(saved_model, "--port", busy.getsockname()[1])
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert "needs Gradio" in refusal(saved_model)
