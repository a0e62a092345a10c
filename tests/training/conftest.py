import pytest

from runs import flags, starter, write_records
from sgsrl.run_srl import main


@pytest.fixture(scope="session")
def settings(tiny_encoder, tmp_path_factory):
    """A run of a few seconds, but for its output folder."""
    folder = tmp_path_factory.mktemp("corpus")
    return {
        "model_name_or_path": tiny_encoder,
        "train_file": write_records(folder / "train.jsonl", starter("train", 24)),
        "validation_file": write_records(folder / "dev.jsonl", starter("train", 15)),
        "shared_layers": 2,
        "num_train_epochs": 1,
        "per_device_train_batch_size": 8,
        "learning_rate": 1e-2,
        "head_learning_rate": 3e-2,
    }


@pytest.fixture(scope="session")
def run_in(settings):
    """Run in this process with some settings changed, and return the output folder."""

    def run(folder, status=0, **changes):
        assert main(flags(**settings | {"output_dir": folder} | changes)) == status
        return folder

    return run


@pytest.fixture
def train(run_in, tmp_path):
    return lambda name="out", **changes: run_in(tmp_path / name, **changes)


@pytest.fixture(scope="session")
def trained(run_in, tmp_path_factory):
    """A model that has learnt enough of its dev file for F1 to tell models apart."""
    longer = {"num_train_epochs": 30, "eval_strategy": "no", "save_strategy": "no"}
    return run_in(tmp_path_factory.mktemp("trained"), **longer)
