"""transformers opens the ready model as it lies, and what it saves needs no sgsrl."""

import ast
import json
import re
import subprocess
import sys

import sgsrl

TEXT = "Ravi sold the van to Mia, but she never paid."
OPEN_AND_SAVE = """
import json, sys
from transformers import AutoModel, AutoProcessor, pipeline

folder, text, saved = sys.argv[1:]
model = AutoModel.from_pretrained(folder, trust_remote_code=True)
processor = AutoProcessor.from_pretrained(folder, trust_remote_code=True)
labelled = pipeline(model=folder, trust_remote_code=True, device="cpu")(text)
records = [{"words": record["words"]} for record in labelled]
print(json.dumps([labelled, processor.decode(model(**processor(records)), records)]))
model.save_pretrained(saved)
"""


def spans(records):
    every_span = (
        span for record in records for frame in record["frames"] for span in frame["spans"]
    )
    return [(span["role"], span["start"], span["end"]) for span in every_span]


def test_auto_classes_open_the_ready_model_and_save_a_whole_one(ready_model, tmp_path):
    expected = spans(sgsrl.load()(TEXT))
    hidden = "import sys; sys.modules['sgsrl'] = None"
    first, second = tmp_path / "first", tmp_path / "second"
    for start, folder, saved in ("", ready_model, first), (hidden, first, second):
        command = [sys.executable, "-c", start + OPEN_AND_SAVE, folder, TEXT, saved]
        done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        assert list(map(spans, json.loads(done.stdout))) == [expected, expected]
    code = [{p.name: p.read_bytes() for p in folder.glob("*.py")} for folder in (first, second)]
    assert code[0] == code[1]


def test_the_ready_model_has_an_exports_links_and_no_copy_of_the_code(ready_model, int8_export):
    ready, fresh = (
        {p.name: p.read_text() for p in f.glob("*.py")} for f in (ready_model, int8_export)
    )
    assert ready == fresh
    assert [code.count("\n") for code in ready.values()] == [1] * 4


def test_a_saved_model_holds_no_html_no_output_guard_and_no_training_code(saved_model):
    suffixes = {path.suffix for path in saved_model.glob("[!.]*")}
    assert suffixes == {".json", ".md", ".py", ".safetensors", ".txt"}
    code = "\n".join(path.read_text("utf-8") for path in saved_model.glob("*.py"))
    assert "def save_pretrained" in code and "def push_to_hub" in code
    assert not re.findall(r"</\w+>|<style|def (?:check|lock|open|open_binary)_output", code)
    assert not re.findall(r"import .*(?:Trainer|TrainingArguments)|torch\.optim", code)
    nodes = list(ast.walk(ast.parse(code)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    imported = {module.partition(".")[0] for module in modules}
    assert "torch" in imported
    assert not imported & {"html", "jinja2", "filelock", "gzip", "accelerate", "datasets", "sgsrl"}


def test_an_endpoint_downloads_all_of_the_code(saved_model):
    """Its container skips the files that it takes for another framework's weights."""
    skipped = re.compile(".*(onnx|openvino)|pytorch|tf|flax|rust")
    names = [path.name for path in saved_model.glob("*.py")]
    assert len(names) > 20 and not list(filter(skipped.match, names))
