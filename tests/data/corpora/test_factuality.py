from statistics import fmean

import pytest

from sgsrl.core.errors import InputError
from sgsrl.data.sources import read_records


def test_it_happened_is_ewt_with_judgments_on_the_right_frames(shared):
    judged, plain = (
        list(read_records(f"{name}:dev", data_dir=shared / "ewt"))
        for name in ("it-happened", "ewt")
    )
    values = {True: [], False: []}
    for frame in (frame for record in judged for frame in record["frames"]):
        if "happened" in frame:
            is_modal = any(span["role"] == "ARGM-MOD" for span in frame["spans"])
            values[is_modal].append(frame.pop("happened"))
    assert judged == plain
    assert sum(map(len, values.values())) == 2494
    # What may or will happen has mostly not.
    assert fmean(values[True]) < 0.4 < 0.6 < fmean(values[False])


def test_megaveridicality_tells_a_sentence_from_its_negation(shared):
    records = read_records("megaveridicality:train", data_dir=shared / "ewt")
    happened = {" ".join(record["words"]): record["frames"][0]["happened"] for record in records}
    assert happened["A particular person managed to do a particular thing ."] > 0.7
    assert happened["A particular person did n't manage to do a particular thing ."] < 0.3


def test_a_table_that_is_not_the_pinned_one_is_refused(tmp_path):
    (tmp_path / "mega-veridicality-v2.1.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match="not the pinned version"):
        list(read_records("megaveridicality:train", data_dir=tmp_path))
