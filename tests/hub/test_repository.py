import shutil
import tomllib

import pytest

import sgsrl
from runs import ROOT, snapshot
from sgsrl.hub.repository import ENDPOINT_LIBRARIES
from sgsrl.inference.torch_models import load_model


def test_a_model_saved_again_on_its_own_keeps_its_processor_and_card(saved_model, tmp_path):
    first = shutil.copytree(saved_model, tmp_path / "first")
    (first / "README.md").write_text("The owner's card.")
    model, _ = load_model(first)
    for folder in (tmp_path / "second", first):
        model.save_pretrained(folder)
        assert snapshot(folder).keys() == snapshot(saved_model).keys()
        assert (folder / "README.md").read_text() == "The owner's card."


def test_a_model_with_other_roles_does_not_take_the_originals_processor(saved_model, tmp_path):
    model, _ = load_model(saved_model)
    model.config.set_roles([role.lower() for role in model.config.roles])
    model.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match=r"lacks processor_config\.json"):
        sgsrl.load(tmp_path)


def test_the_requirements_name_the_projects_own_libraries(saved_model):
    def names(lines):
        return {line.split(">=")[0] for line in lines}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for_torch = names((saved_model / "requirements.txt").read_text().split())
    assert names(ENDPOINT_LIBRARIES) <= names(project["dependencies"])
    assert for_torch - names(project["dependencies"]) == {"torch", "transformers"}


def test_further_training_writes_its_own_card(train):
    first = train("first", validation_file=None)
    second = train("second", model_name_or_path=first, validation_file=None)
    assert "continued from" not in (first / "README.md").read_text()
    assert "continued from" in (second / "README.md").read_text()
