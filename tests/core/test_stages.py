"""Each stage can be left out, and English rules run only for English."""

import json
import shutil

import pytest

import sgsrl
from sgsrl.cli.main import main
from sgsrl.core.stages import SENTENCE_STAGES

TEXT = "Police said that the driver never paid."
KEYS = {
    "particles": set(),
    "glosses": {"gloss"},
    "negation": {"negated"},
    "first_roles": {"first_role"},
    "parties": {"parties"},
    "parents": {"parent", "parent_role"},
    "status": {"source", "status"},
}


def keys_of(records):
    frames = [frame for record in records for frame in record["frames"]]
    return {key for frame in frames for item in (frame, *frame["spans"]) for key in item}


@pytest.mark.parametrize("name", [stage.name for stage in SENTENCE_STAGES])
def test_leaving_a_stage_out_drops_only_its_keys(srl, name):
    assert keys_of(srl(TEXT)) - keys_of(srl(TEXT, skip_stages=[name])) == KEYS[name]


def test_the_command_leaves_stages_out_and_refuses_an_unknown_one(tmp_path, capsys):
    (path := tmp_path / "note.txt").write_text(TEXT)
    assert main(["predict", str(path), "--skip_stage", "parties", "--skip_stage", "glosses"]) == 0
    assert keys_of([json.loads(capsys.readouterr().out)]) & {"parties", "gloss", "head"} == {"head"}
    assert main(["predict", str(path), "--skip_stage", "partys"]) == 1
    assert "no stage 'partys'; there are particles," in capsys.readouterr().err


def test_another_language_gets_no_english_rule(ready_model, srl, tmp_path):
    folder = shutil.copytree(ready_model, tmp_path / "german")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"format_version": 4, "language": "de"})
    )
    german = sgsrl.load(folder)
    assert "im" in german("Sie wohnt im Haus.")[0]["words"]
    assert "im" not in srl("Sie wohnt im Haus.")[0]["words"]
    senses = {"definition", "first_role", "sense_score"}  # Its lexicon has no German word.
    english_only = (KEYS[stage.name] for stage in SENTENCE_STAGES if stage.language)
    assert keys_of(srl(TEXT)) - keys_of(german(TEXT)) == senses.union(*english_only)
