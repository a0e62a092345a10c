"""Output is whole or absent, keeps its mode, and never takes the place of what is not ours."""

import errno
import gzip
import json
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import pytest

from sgsrl.core.errors import InputError
from sgsrl.core.storage.folder_swap import MANIFEST, swap_files, written_files
from sgsrl.core.storage.safe_writing import (
    check_output,
    lock_output,
    open_output,
    replace_file,
    replace_folder,
)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def save(folder, files, **options):
    with replace_folder(folder, **options) as draft:
        for name, text in files.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text(text)
            (draft / name).chmod(0o600)


def content(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("spelling", ["in/a.txt", "in/../in/a.txt", "soft", "hard", "link/a.txt"])
@pytest.mark.parametrize("source", ["in/a.txt", "in", "link"])
def test_an_input_is_refused_as_output(tmp_path, monkeypatch, spelling, source):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/a.txt").touch()
    Path("soft").symlink_to("in/a.txt")
    Path("hard").hardlink_to("in/a.txt")
    Path("link").symlink_to("in")
    with pytest.raises(InputError, match="input"):
        check_output(spelling, [source])
    check_output("b.txt", [source])


def test_a_new_file_is_refused_only_if_its_folder_would_give_it(tmp_path):
    def reads(path):
        return path.suffix == ".jsonl"

    with pytest.raises(InputError, match="would be read"):
        check_output(tmp_path / "new.jsonl", [tmp_path], reads=reads)
    check_output(tmp_path / "new.html", [tmp_path], reads=reads)


def test_output_appears_at_the_end_with_the_usual_mode(tmp_path):
    path = tmp_path / "new" / "folder" / "a.txt"
    with open_output(path) as file:
        file.write("Zoë\n")
        assert not path.exists()
    assert (path.read_bytes(), mode(path)) == ("Zoë\n".encode(), 0o644)


def test_a_private_file_stays_private_and_so_does_its_draft(tmp_path):
    path = tmp_path / "a.txt"
    path.touch(0o640)
    with replace_file(path) as draft:
        assert mode(draft) == 0o600
    assert mode(path) == 0o640


def test_a_full_disk_leaves_the_old_file_and_is_blamed_on_the_output(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(OSError, match=r"No space.*/a\.txt'"), open_output(path) as file:
        file.write("new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert content(tmp_path) == {"a.txt": "old"}


def test_output_is_gzipped_by_name_and_goes_through_a_link(tmp_path):
    (tmp_path / "link.gz").symlink_to(tmp_path / "real.gz")
    with open_output(tmp_path / "link.gz") as file:
        file.write("text")
    assert gzip.decompress((tmp_path / "real.gz").read_bytes()) == b"text"


def test_a_folder_is_refused_as_a_file(tmp_path):
    with pytest.raises(InputError, match="this is a folder"), open_output(tmp_path):
        pass


def test_an_open_descriptor_is_appended_to(tmp_path):
    log = tmp_path / "app.log"
    log.write_text("before\n")
    with log.open("a") as held:
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{held.fileno()}")
        with open_output(tmp_path / "stdout") as file:
            file.write("ours\n")
        held.write("after\n")
    assert log.read_text() == "before\nours\nafter\n"


@pytest.mark.parametrize("folder", [False, True])
def test_a_lock_refuses_others_nests_and_leaves_nothing(tmp_path, folder):
    def second_run():
        with lock_output(tmp_path / "out", folder=folder):
            pass

    with ThreadPoolExecutor(1) as pool:
        with lock_output(tmp_path / "out", folder=folder):
            second_run()
            with pytest.raises(InputError, match="another run"):
                pool.submit(second_run).result()
        pool.submit(second_run).result()
    assert content(tmp_path) == {}


def test_a_folder_loses_our_old_files_and_keeps_the_users(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(".", {"weights": "1", "onnx/old": "1", "card": "1", "private": "1"})
    assert mode(tmp_path / "weights") == 0o644
    for name in ("notes", "card", "named"):
        Path(name).write_text("mine")
    Path("private").chmod(0o600)
    new = dict.fromkeys(["weights", "card", "named", "private"], "2")
    save(".", new, keep=["card"], replace=["named"])
    assert content(tmp_path) == new | {"card": "mine", "notes": "mine"}
    assert written_files(".") == {"weights", "named", "private"}
    assert mode(tmp_path / "private") == 0o600


def test_a_users_file_in_the_way_is_refused(tmp_path):
    (tmp_path / "config").write_text("mine")
    with pytest.raises(InputError, match="config is in the way"):
        save(tmp_path, {"config": "1", "weights": "1"})
    assert [path.name for path in tmp_path.iterdir()] == ["config"]


def test_a_failed_first_save_leaves_no_folder(tmp_path):
    with pytest.raises(KeyboardInterrupt), replace_folder(tmp_path / "model"):
        raise KeyboardInterrupt
    assert not any(tmp_path.iterdir())


def test_a_list_of_files_cannot_claim_one_outside_its_folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "model" / MANIFEST).write_text(
        json.dumps({"../notes": sha256(b"mine").hexdigest()})
    )
    save(tmp_path / "model", {"weights": "1"})
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("lasting", [False, True])
@pytest.mark.parametrize("failing", range(6))
def test_a_swap_that_fails_at_any_move_mixes_nothing(tmp_path, monkeypatch, failing, lasting):
    old, new = {"config": "1", "weights": "1"}, {"config": "2", "weights": "2"}
    save(tmp_path, old)
    calls, move = iter(range(100)), Path.replace

    def unreliable(source, destination):
        if (call := next(calls)) == failing or (lasting and call > failing):
            raise OSError(errno.EIO, "Input/output error")
        return move(source, destination)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Input/output"):
        patch.setattr(Path, "replace", unreliable)
        save(tmp_path, new)
    if lasting and failing:
        # Nothing could be put back, as after a kill. The next save first finishes the swap.
        assert len({text for name, text in content(tmp_path).items() if name in old}) <= 1
        with pytest.raises(KeyboardInterrupt), replace_folder(tmp_path):
            raise KeyboardInterrupt
    assert content(tmp_path) == (new if lasting and failing else old)


def test_a_draft_that_a_killed_run_left_is_removed(tmp_path):
    (tmp_path / ".sgsrl-draft-killed" / "new").mkdir(parents=True)
    (tmp_path / ".sgsrl-draft-killed" / "new" / "half").write_text("1")
    save(tmp_path, {"weights": "2"})
    assert content(tmp_path) == {"weights": "2"}


def test_a_locked_folder_is_not_replaced(tmp_path):
    with (
        ThreadPoolExecutor(1) as pool,
        lock_output(tmp_path, folder=True),
        pytest.raises(InputError, match="another run"),
    ):
        pool.submit(save, tmp_path, {"weights": "1"}).result()


def test_two_unlocked_saves_at_once_do_not_share_a_draft(tmp_path):
    with swap_files(tmp_path) as slow:
        (slow / "config").write_text("slow")
        with swap_files(tmp_path) as fast:
            (fast / "config").write_text("fast")
            (fast / "weights").write_text("fast")
        (slow / "weights").write_text("slow")
    assert content(tmp_path) == {"config": "slow", "weights": "slow"}
