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


@pytest.fixture
def train(settings, tmp_path):
    """Run in this process with some settings changed, and return the output folder."""

    def run(name="out", status=0, **changes):
        assert main(flags(**settings | {"output_dir": tmp_path / name} | changes)) == status
        return tmp_path / name

    return run


@pytest.fixture(scope="session")
def trained(settings, tmp_path_factory):
    """A model that has learnt enough of its dev file for F1 to tell models apart."""
    folder = tmp_path_factory.mktemp("trained")
    longer = {"num_train_epochs": 30, "eval_strategy": "no", "save_strategy": "no"}
    assert main(flags(**settings | longer | {"output_dir": folder})) == 0
    return folder
