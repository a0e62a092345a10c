import shutil
import tomllib

import pytest

from runs import ROOT
from sgsrl.hub.files import published_names
from sgsrl.inference.loading import load_labeller


def test_a_model_saved_again_on_its_own_keeps_its_processor_and_card(saved_model, tmp_path):
    first = shutil.copytree(saved_model, tmp_path / "first")
    (first / "README.md").write_text("The owner's card.")
    model, _ = load_labeller(first)
    for folder in (tmp_path / "second", first):
        model.save_pretrained(folder)
        assert published_names(folder) == published_names(saved_model)
        assert (folder / "README.md").read_text() == "The owner's card."


def test_a_model_with_other_roles_does_not_take_the_originals_processor(saved_model, tmp_path):
    model, _ = load_labeller(saved_model)
    model.config.set_roles([role.lower() for role in model.config.roles])
    model.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match=r"lacks processor_config\.json"):
        published_names(tmp_path)


def test_the_requirements_are_the_projects_own_bounds(saved_model):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    required = set((saved_model / "requirements.txt").read_text().split())
    assert required <= set(project["dependencies"])
    assert {"sentencex", "torch", "transformers"} <= {line.split(">=")[0] for line in required}


def test_further_training_writes_its_own_card(train):
    first = train("first", validation_file=None)
    second = train("second", model_name_or_path=first, validation_file=None)
    assert "continued from" not in (first / "README.md").read_text()
    assert "continued from" in (second / "README.md").read_text()
