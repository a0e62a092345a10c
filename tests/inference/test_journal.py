"""A run goes on from exactly the blocks that an earlier one finished."""

import pytest

from sgsrl.inference.journal import Journal
from sgsrl.records_sgsrl import InputError


def run(folder, letters, *, settings="", interrupted=False):
    """Return the letters that had to be worked on, and the output."""
    worked = ""
    try:
        with Journal(folder / "out", settings) as journal:
            for (record,) in journal.skip_finished([{"words": [letter]}] for letter in letters):
                worked += record["words"][0]
                journal.add(record["words"][0].upper() + "\n")
            if interrupted:
                raise KeyboardInterrupt
            return worked, "".join(journal.outputs()).replace("\n", "")
    except KeyboardInterrupt:
        return None


@pytest.mark.parametrize(
    ("letters", "settings", "worked"),
    [("abcd", "", "d"), ("abc", "", ""), ("ab", "", ""), ("axc", "", "xc"), ("abc", "new", "abc")],
)
def test_only_unchanged_blocks_are_used_again(tmp_path, letters, settings, worked):
    run(tmp_path, "abc", interrupted=True)
    assert run(tmp_path, letters, settings=settings) == (worked, letters.upper())
    assert not list(tmp_path.iterdir())


def test_a_journal_cut_at_any_byte_loses_and_repeats_nothing(tmp_path):
    run(tmp_path, "aab", interrupted=True)
    path = tmp_path / "out.partial"
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert run(tmp_path, "aab") == ("aab"[whole[:size].count(b"\n") :], "AAB")


def test_a_second_run_on_one_output_is_refused(tmp_path):
    pytest.importorskip("fcntl")
    with Journal(tmp_path / "out", ""), pytest.raises(InputError, match="another run"):
        run(tmp_path, "a")
