import stat
import subprocess

import pytest


@pytest.mark.parametrize("has_own_rules", [False, True])
def test_the_labels_are_private_and_git_leaves_them(train, trained, tmp_path, has_own_rules):
    (checkout := tmp_path / "checkout").mkdir()
    subprocess.run(["git", "init", "--quiet"], cwd=checkout, check=True)
    folder = checkout if has_own_rules else checkout / "labels"
    if has_own_rules:
        (checkout / ".gitignore").write_text("*.log")
    (checkout / "mine.jsonl").touch()
    (checkout / "a.log").touch()
    (tmp_path / "notes.csv").write_text("id,body\n1,Zoë sold the van.\n", "cp1252")
    text = {"unlabeled_file": tmp_path / "notes.csv", "text_column": "body", "encoding": "cp1252"}
    train(teacher=trained, teacher_labels=folder, **text)
    (labels,) = folder.glob("?" * 32 + ".jsonl")
    assert "van" in labels.read_text() and stat.S_IMODE(labels.stat().st_mode) == 0o600
    added = subprocess.check_output(["git", "add", "--all", "--dry-run"], cwd=checkout, text=True)
    assert labels.name not in added and "mine.jsonl" in added
    assert ("a.log" not in added) == has_own_rules


def test_a_constraint_reads_a_table_too(train, trained, tmp_path, capsys):
    (tmp_path / "notes.tsv").write_text("Story\tid\nThe baker sold her van.\t1\n")
    settings = {"model_name_or_path": trained, "unlabeled_file": tmp_path / "notes.tsv"}
    train(status=1, syntactic_weight=1, **settings)
    assert "--text_column" in capsys.readouterr().err
    train(syntactic_weight=1, text_column="story", **settings)
