"""A labeller takes the containers of pandas, numpy, datasets and transformers."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from datasets import Dataset
from datasets.fingerprint import Hasher
from transformers.pipelines.pt_utils import KeyDataset

import sgsrl
from sgsrl.core.errors import InputError
from sgsrl.pipeline_sgsrl import SgsrlPipeline
from support import tiny_labeller, tiny_model

TEXTS = ["Ravi sold the van. Mia cheered.", "Ana signed the lease."]


@pytest.fixture(scope="module")
def srl():
    return tiny_labeller()


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_series_gives_one_result_a_row(srl, dtype):
    column = pd.Series([TEXTS[0], None, TEXTS[1]], dtype=dtype, index=[7, 7, 2])
    table = pd.DataFrame({"text": column})
    table["frames"] = srl(table.text)
    first, second = srl(TEXTS)
    assert table.frames.tolist() == [first, [], second]


def test_results_of_one_length_still_fill_one_column(srl):
    table = pd.DataFrame({"text": ["Mia left.", "Ravi left."]})
    table["frames"] = srl(table.text)
    assert [result[0]["words"][0] for result in table.frames] == ["Mia", "Ravi"]


def test_arrays_and_lists_may_have_missing_cells(srl):
    cells = [None, TEXTS[1], np.nan]
    assert srl(np.array(cells)) == srl(cells) == [[], srl(TEXTS[1]), []]
    assert srl(np.array(TEXTS)[1]) == srl(TEXTS[1])


def test_a_whole_table_is_refused_with_the_way_on(srl):
    with pytest.raises(InputError, match=r'whole DataFrame.*table\["text"\]'):
        srl(pd.DataFrame({"text": TEXTS}))


def test_a_column_of_numbers_is_refused(srl):
    with pytest.raises(InputError, match=r"input 1: .* got float"):
        srl(pd.Series([None, 1.5]))


def test_datasets_are_streamed(srl):
    dataset = Dataset.from_dict({"text": TEXTS})
    assert list(srl(KeyDataset(dataset, "text"))) == list(srl(dataset["text"])) == srl(TEXTS)
    assert list(srl(Dataset.from_dict({"words": [["Mia", "left"]]}))) == [
        srl({"words": ["Mia", "left"]})
    ]


def test_map_finds_its_cache_after_use_but_not_for_another_model(tmp_path):
    Dataset.from_dict({"text": TEXTS}).save_to_disk(tmp_path)

    def cache_of(srl):
        def count(batch):
            return {"sentences": [len(result) for result in srl(batch["text"])]}

        return Dataset.load_from_disk(tmp_path).map(count, batched=True).cache_files

    srl = tiny_labeller()
    assert cache_of(srl) == cache_of(srl) == cache_of(tiny_labeller())
    assert cache_of(srl) != cache_of(tiny_labeller(seed=1))


def test_use_leaves_the_pipelines_fingerprint_alone():
    model, processor = tiny_model()
    srl = SgsrlPipeline(model=model, processor=processor, device="cpu")
    before = Hasher.hash(srl)
    srl(TEXTS)
    assert Hasher.hash(srl) == before


FINGERPRINT = """
import sys, sgsrl
srl = sgsrl.load(sys.argv[1])
srl(["Mia cheered."])
assert "pandas" not in sys.modules
from datasets.fingerprint import Hasher
print(Hasher.hash(srl))
"""


def test_an_exports_fingerprint_holds_across_processes_and_follows_its_options(int8_export):
    srl = sgsrl.load(int8_export)
    other = subprocess.run(
        [sys.executable, "-c", FINGERPRINT, int8_export],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == Hasher.hash(srl)
    assert Hasher.hash(sgsrl.load(int8_export, auxiliaries=False)) != Hasher.hash(srl)
    assert pickle.loads(pickle.dumps(srl))(TEXTS) == srl(TEXTS)
