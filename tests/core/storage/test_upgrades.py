"""Models and exports that earlier releases saved still open, and label as they did.

format_1.tar.xz was written by 0.1.0: two tiny models with random weights, an int8 export of one and
a float32 export of the other. format_2.tar.xz is 0.3.0's: two models and an export, and a model of
format 1 that it saved again and exported. format_3.tar.xz is 0.4.0's: a model with a narrow pass,
its int8 export, and a model with adapters. All three name relations and judge `happened`, and their
weights repeat so that they compress. Each lies beside the records that it gave, without code.
"""

import json
import tarfile
from pathlib import Path

import pytest

import sgsrl
from sgsrl.core.settings import FORMAT_VERSION
from sgsrl.inference.torch_models import load_model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    for version in ("2", "3"):
        with tarfile.open(Path(__file__).with_name(f"format_{version}.tar.xz")) as archive:
            archive.extractall(folder / version, filter="data")
    return folder


@pytest.fixture(autouse=True)
def float32_on_every_cpu(monkeypatch):
    """A model with adapters would run in bfloat16 on some CPUs, and score a little differently."""
    monkeypatch.setattr("sgsrl.inference.torch_models.has_bfloat16", lambda _: False)


def assert_labels_as_before(folder, record_file):
    before = json.loads(record_file.read_text())
    frames = [frame for record in before["labelled"] for frame in record["frames"]]
    for scored in (*frames, *(span for frame in frames for span in frame["spans"])):
        for key in scored.keys() & {"score", "sense_score", "happened"}:
            scored[key] = pytest.approx(scored[key], abs=2e-3)
    # Format 1 invented a sense for a word that it did not know.
    for frame in frames:
        if frame["sense"] not in ("cheer.01", "sell.01", "sell.02", "sell_out.03"):
            frame["sense"] = None
    assert any(frame["sense"] for frame in frames)
    # These stages are newer than the records, and adjust `happened`.
    labeller = sgsrl.load(folder, device="cpu", skip_stages=["status", "speakers"])
    assert labeller.label(before["inputs"]) == before["labelled"]


@pytest.mark.parametrize(
    "name",
    [
        "upper",
        "pair",
        "upper-export",
        "pair-export",
        "2/upper",
        "2/pair",
        "2/upper-export",
        "2/from-1",
        "2/from-1-export",
        "3/narrow",
        "3/narrow-export",
        "3/adapters",
    ],
)
def test_it_labels_as_it_did(saved, name):
    assert_labels_as_before(saved / name, saved / f"{name}.json")


@pytest.mark.parametrize(
    "name", ["upper", "pair", "2/upper", "2/pair", "2/from-1", "3/narrow", "3/adapters"]
)
def test_it_labels_the_same_once_saved_in_todays_format(saved, name, tmp_path):
    model, _ = load_model(saved / name)
    model.save_pretrained(tmp_path)
    assert json.loads((tmp_path / "config.json").read_text())["format_version"] == FORMAT_VERSION
    assert_labels_as_before(tmp_path, saved / f"{name}.json")


@pytest.mark.parametrize("name", ["3/narrow", "3/narrow-export", "3/adapters"])
def test_a_model_from_before_languages_is_english(saved, name):
    config = json.loads((saved / name / "config.json").read_text())
    assert config["format_version"] == 3 and "language" not in config
    labeller = sgsrl.load(saved / name, device="cpu")
    assert labeller.settings.language == "en"
    (record,) = labeller({"words": ["Mia", "cheers"], "frames": [{"predicate": 1}]})
    assert "status" in record["frames"][0]


def test_a_form_that_it_never_saw_gets_its_lemmas_senses(saved):
    record = {"words": ["Mia", "cheers"], "frames": [{"predicate": 1}]}
    assert sgsrl.load(saved / "upper")(record)[0]["frames"][0]["sense"] == "cheer.01"


def test_its_export_says_that_it_cannot_be_trained(saved):
    with pytest.raises(sgsrl.InputError, match="can only label"):
        load_model(saved / "upper-export")
