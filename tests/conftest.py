"""Fixtures that every test module may use."""

import gc
import os
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

# Set before the libraries read them: tests leave nothing in the user's caches, and tiny models
# are fastest on one thread.
_CACHES = tempfile.TemporaryDirectory(prefix="sgsrl-tests-")
os.environ["HF_DATASETS_CACHE"] = f"{_CACHES.name}/datasets"
os.environ["HF_MODULES_CACHE"] = f"{_CACHES.name}/modules"
os.environ["OMP_NUM_THREADS"] = "1"

# torch and transformers hold so many objects that frequent garbage collection is slow.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and scorer output that cannot be kept in this repository."""
    folder = Path(os.environ.get("SGSRL_TEST_DATA", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("no test corpora: set SGSRL_TEST_DATA (see docs/development.md)")
    return folder


@pytest.fixture(scope="session")
def saved_model(tmp_path_factory):
    """The folder of a tiny model with random weights."""
    from support import tiny_model

    folder = tmp_path_factory.mktemp("saved_model")
    model, processor = tiny_model(shared_layers=2)
    model.save_pretrained(folder, processor=processor)
    return folder


@pytest.fixture(scope="session")
def int8_export(saved_model, tmp_path_factory, worker_id):
    """The folder of `saved_model`'s int8 export. It is slow to make, so the workers share one."""
    from sgsrl.cli.main import main

    temporary = tmp_path_factory.getbasetemp()
    folder = (temporary if worker_id == "master" else temporary.parent) / "int8_export"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            assert main(["export", str(saved_model), str(folder), "--int8"]) == 0
    return folder


@pytest.fixture(scope="session")
def ready_model():
    """The folder of the trained English model."""
    return Path(__file__).parents[1] / "models" / "english"


@pytest.fixture(scope="module")
def srl(ready_model):
    import sgsrl

    return sgsrl.load(ready_model)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a tiny BERT with its tokenizer, as one from the Hub would be."""
    from support import save_tiny_encoder

    return save_tiny_encoder(tmp_path_factory.mktemp("tiny_encoder"))
