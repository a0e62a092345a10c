"""Text in, and output that is whole or absent."""

import gzip

import pytest

from sgsrl.data.files import atomic_output, open_text
from sgsrl.records_sgsrl import InputError


def test_line_endings_can_be_kept(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffZoë\r\nran".encode())
    with open_text(tmp_path / "a.txt") as lines:
        assert list(lines) == ["Zoë\n", "ran"]
    with open_text(tmp_path / "a.txt", newline="") as lines:
        assert "".join(lines) == "Zoë\r\nran"


def test_output_appears_at_the_end_with_ordinary_permissions(tmp_path):
    path = tmp_path / "new" / "folder" / "a.txt"
    with atomic_output(path) as file:
        file.write("Zoë\n")
        assert not path.exists()
    (tmp_path / "plain").touch()
    assert path.read_bytes() == "Zoë\n".encode()
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_output_is_gzipped_by_name_and_goes_through_a_link(tmp_path):
    (tmp_path / "link.gz").symlink_to(tmp_path / "real.gz")
    with atomic_output(tmp_path / "link.gz") as file:
        file.write("text")
    assert gzip.decompress((tmp_path / "real.gz").read_bytes()) == b"text"


def test_a_folder_is_refused_as_output(tmp_path):
    with pytest.raises(InputError, match="this is a folder"), atomic_output(tmp_path):
        pass
