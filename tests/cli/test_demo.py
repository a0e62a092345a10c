import ast
import json
import os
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

# Runs app.py without torch, and without the installed sgsrl: an editable install is a finder.
SPACE_ALONE = """
import runpy, sys
sys.meta_path[:] = [f for f in sys.meta_path if "sgsrl" not in getattr(f, "__module__", "")]
sys.modules.update(dict.fromkeys(["torch", "transformers", "datasets"]))
import sgsrl
print(sgsrl.__file__, flush=True)
runpy.run_path("app.py", run_name="__main__")
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def space(int8_export, tmp_path_factory):
    """A Space, written from an export's folder that held a private file and is now gone."""
    folder = tmp_path_factory.mktemp("demo")
    model = shutil.copytree(int8_export, folder / "model")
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


def fetch(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    return build_opener(ProxyHandler({})).open(url, data).read().decode()


def test_the_command_serves_the_ready_model_on_the_port_that_it_names(
    saved_model, tmp_path, monkeypatch, capsys
):
    port, pages = free_port(), []
    shutil.copytree(saved_model, tmp_path / "models" / "english")
    monkeypatch.chdir(tmp_path)

    def visit(app):
        pages.append(fetch(f"http://127.0.0.1:{port}/"))
        app.close()

    monkeypatch.setattr("gradio.Blocks.block_thread", visit)
    assert main(["demo", "--port", str(port)]) == 0
    assert f"http://127.0.0.1:{port}/" in capsys.readouterr().out
    assert "English text" in pages[0]


def test_the_environment_cannot_open_the_demo_to_others(saved_model, monkeypatch):
    import gradio

    from sgsrl.inference.server import serve

    asked = {}

    def launch(blocks, _app, **options):
        asked.update(options)
        _app.blocks = blocks

    monkeypatch.setattr(gradio.Blocks, "launch", launch)
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "True")
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    monkeypatch.setenv("GRADIO_SHARE", "True")
    assert serve(str(saved_model)).analytics_enabled is False
    assert (asked["server_name"], asked["share"]) == ("127.0.0.1", False)


def test_the_space_runs_alone_and_holds_nothing_private(space, url):
    assert url.startswith("http://127.0.0.1:") and "English text" in fetch(url)
    (record,) = json.loads(fetch(f"{url}label", "Ravi sold the van and Mia cheered."))["records"]
    pictures = json.loads(fetch(f"{url}syntax", record | {"frames": record["frames"][:1]}))["html"]
    assert 'id="tree"' in pictures and 'id="attention"' in pictures
    content = b"".join(path.read_bytes() for path in space.rglob("*") if path.is_file())
    assert b"A private sentence." not in content and bytes(space.parents[1]) not in content
    metadata = RepoCard.load(space / "README.md").data
    assert (metadata["sdk"], metadata["app_file"]) == ("gradio", "app.py")
    requirements = (space / "requirements.txt").read_text()
    assert "onnxruntime==" in requirements and "torch" not in requirements
    assert "@spaces.GPU" in (space / "app.py").read_text()


def test_a_space_names_a_hub_model_as_text(tmp_path, monkeypatch):
    name = 'tester/a"\n{{ b }}<c>'
    monkeypatch.setattr("sgsrl.hub.space.read_config", lambda _: {"model_type": "sgsrl"})
    assert main(["demo", name, "--space", str(tmp_path)]) == 0
    code = ast.parse((tmp_path / "app.py").read_text())
    assert name in [node.value for node in ast.walk(code) if isinstance(node, ast.Constant)]
    card = RepoCard.load(tmp_path / "README.md")
    assert card.data["models"] == [name] and "<c>" not in card.text
    assert not (tmp_path / "model").exists()
    requirements = (tmp_path / "requirements.txt").read_text()
    assert "torch==" in requirements and "+" not in requirements


def test_mistakes_get_one_message(saved_model, tiny_encoder, tmp_path, capsys, monkeypatch):
    def refusal(*arguments):
        assert main(["demo", *map(str, arguments)]) == 1
        return capsys.readouterr().err.splitlines()[-1]

    model, processor = tiny_model(finds_predicates=False)
    model.save_pretrained(tmp_path / "partial", processor=processor)
    assert "not trained to find predicates" in refusal(tmp_path / "partial")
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
    assert "extra 'demo'" in refusal(saved_model)
