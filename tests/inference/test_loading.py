"""`sgsrl.load`: what it needs, and what it says of a folder that it cannot open."""

import json
import shutil
import subprocess
import sys

import pytest

import sgsrl

HEAVY = ("torch", "transformers", "datasets", "accelerate", "onnx")


def run_without(modules, script, *arguments):
    hidden = f"import sys; sys.modules.update(dict.fromkeys({modules}))\nimport sgsrl\n"
    command = [sys.executable, "-c", hidden + script, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_importing_the_package_imports_nothing_else():
    done = run_without((*HEAVY, "numpy"), "print([m for m in sys.modules if 'sgsrl.' in m])")
    assert done.stdout == "[]\n"


def test_an_export_labels_without_torch(int8_export):
    script = "import json; print(json.dumps(sgsrl.load(sys.argv[1])('Ravi sold the van.')))"
    done = run_without(HEAVY, script, int8_export)
    assert json.loads(done.stdout) == sgsrl.load(int8_export)("Ravi sold the van."), done.stderr


def test_a_full_model_without_torch_names_the_extra(saved_model):
    done = run_without(HEAVY, "sgsrl.load(sys.argv[1])", saved_model)
    assert 'pip install "sgsrl[train]"' in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("saved_model", "model.safetensors"),
        ("saved_model", "config.json"),
        ("saved_model", "tokenizer.json"),
        ("int8_export", "int8.safetensors"),
        ("int8_export", "frames.graph"),
        ("int8_export", "processor_config.json"),
        ("int8_export", "tokenizer.json"),
    ],
)
def test_a_file_that_is_cut_short_or_missing_is_named(folder, name, request, tmp_path):
    path = shutil.copytree(request.getfixturevalue(folder), tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(sgsrl.InputError, match=f"{name} is damaged or cut short"):
        sgsrl.load(path.parent)
    path.unlink()
    with pytest.raises(sgsrl.InputError, match=name):
        sgsrl.load(path.parent)


def test_what_is_no_model_is_refused_with_the_cause(tiny_encoder, tmp_path):
    causes = {
        tiny_encoder: "bare bert encoder",
        tiny_encoder / "config.json": "is a file",
        tmp_path: "holds no model",
        f"{tmp_path}/missing": "no such folder",
    }
    for name, cause in causes.items():
        with pytest.raises(sgsrl.InputError, match=cause):
            sgsrl.load(name)


def test_an_export_of_a_newer_format_is_refused(int8_export, tmp_path):
    config = json.loads((int8_export / "config.json").read_text())
    config["format_version"] += 1
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(sgsrl.InputError, match="upgrade sgsrl"):
        sgsrl.load(tmp_path)


@pytest.mark.parametrize("device", [0, "0"])
def test_device_0_is_a_gpu(int8_export, device):
    import torch

    if torch.cuda.is_available():
        assert sgsrl.load(int8_export, device=device).scorer.model.device == torch.device("cuda:0")
    else:
        with pytest.raises(sgsrl.InputError, match="the device '0' cannot be used"):
            sgsrl.load(int8_export, device=device)
