import os

import numpy as np
import pytest

import sgsrl
from sgsrl.core.passes import sentence_inputs
from sgsrl.core.runtime import export_scorer as exports


@pytest.mark.parametrize("name", ["ready_model", "int8_export"])
def test_plain_onnx_runtime_opens_an_export(name, request):
    import onnxruntime

    folder = request.getfixturevalue(name)
    labeller = sgsrl.load(folder)
    (examples,) = labeller.examples.encode([{"words": ["Ravi", "sold", "the", "van"]}])
    batch = labeller.examples.collate(examples)
    expected = labeller.scorer.score_sentences(sentence_inputs(batch))
    onnxruntime.InferenceSession(folder / "frames.graph")
    session = onnxruntime.InferenceSession(folder / "sentences.graph")
    (found,) = exports.run(session, ["states"], sentence_inputs(batch))
    np.testing.assert_allclose(found, expected["states"], atol=1e-4, equal_nan=False)


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000\n"}, 2),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "300000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_workers_keep_to_a_containers_quota(tmp_path, monkeypatch, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr(exports, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert exports.count_cores() == cores
