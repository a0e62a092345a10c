"""A run goes on from exactly the blocks that an earlier one finished."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from sgsrl.core.errors import InputError
from sgsrl.inference.batch.journal import Sentence, open_journal


def run(folder, letters, *, settings="", interrupted=False):
    """Return the letters that had to be worked on, and the output."""
    worked = ""
    try:
        with open_journal(folder / "out", settings) as journal:
            for ((place, record, _),) in journal.skip_finished(
                [Sentence("", {"words": [x]}, True)] for x in letters
            ):
                worked += record["words"][0]
                journal.add([Sentence(place, {"words": [record["words"][0].upper()]}, True)])
            if interrupted:
                raise KeyboardInterrupt
            return worked, "".join(record["words"][0] for ((_, record, _),) in journal.outputs())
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
    (path,) = tmp_path.iterdir()
    assert path.stat().st_mode & 0o077 == 0
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert run(tmp_path, "aab") == ("aab"[whole[:size].count(b"\n") :], "AAB")


def test_a_run_that_stops_says_where_its_text_is_kept(tmp_path, caplog):
    caplog.set_level("INFO", "sgsrl")
    run(tmp_path, "a", interrupted=True)
    (path,) = tmp_path.iterdir()
    assert str(path) in caplog.text


def test_a_second_run_on_one_output_is_refused(tmp_path):
    with (
        open_journal(tmp_path / "out", ""),
        ThreadPoolExecutor(1) as pool,
        pytest.raises(InputError, match="another run"),
    ):
        pool.submit(run, tmp_path, "a").result()
