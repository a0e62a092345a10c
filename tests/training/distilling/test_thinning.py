"""A student that starts from some of a saved model's layers, units and roles."""

from collections import Counter
from functools import partial

import pytest
import torch

import sgsrl
from runs import last_error, starter, weights, write_records
from sgsrl.core.passes import run_passes
from sgsrl.inference.torch_models import load_model
from sgsrl.training.distilling.thinning import keep_units

WITHOUT_LEARNING = {"learning_rate": 0, "head_learning_rate": 1e-12, "validation_file": None}


@pytest.fixture(scope="module")
def whole(run_in, tmp_path_factory):
    return run_in(tmp_path_factory.mktemp("whole") / "out", shared_layers=3, predicate_width=8)


@pytest.fixture
def thinned(train, whole):
    return partial(train, model_name_or_path=whole, shared_layers=None, **WITHOUT_LEARNING)


def test_a_thinned_model_has_the_kept_layers_and_all_other_weights(thinned, whole, capsys):
    thin = thinned(keep_layers=[0, 2])
    expected = {
        name.replace("encoder.layer.2.", "encoder.layer.1."): weight
        for name, weight in weights(whole).items()
        if "encoder.layer.1." not in name
    }
    assert len(expected) < len(weights(whole))
    torch.testing.assert_close(weights(thin), expected, rtol=0, atol=1e-9)
    assert sgsrl.load(thin)("Mia left.")[0]["heads"]

    for layers in [2, 0], [0, 0], [0, 3]:
        thinned("wrong", status=1, keep_layers=layers)
        assert "keep_layers must rise, from 0 to at most 2" in last_error(capsys)


def test_only_a_saved_model_with_a_narrow_pass_is_thinned(train, trained, capsys):
    train(status=1, keep_layers=[0])
    assert "is a bare encoder" in last_error(capsys)
    train(status=1, keep_layers=[0], model_name_or_path=trained)
    assert "needs a model with a predicate_width" in last_error(capsys)
    train(status=1, keep_layers=[0], model_name_or_path=trained, do_train=False, do_eval=True)
    assert "leave out --keep_layers" in last_error(capsys)


def test_units_that_never_vary_are_removed_without_changing_the_states(whole):
    model, processor = load_model(whole)
    units = model.config.encoder_config.intermediate_size
    for layer in model.encoder.encoder.layer:
        layer.intermediate.dense.weight.data.normal_()
        layer.intermediate.dense.weight.data[::2] = 0
        layer.intermediate.dense.bias.data[::2] = 3
    ids = processor(starter("dev", 1))["input_ids"]
    before = model.encoder(ids)[0]
    keep_units(model, processor, units // 2, starter("train", 20))
    assert model.encoder.encoder.layer[0].output.dense.weight.shape[1] == units // 2
    torch.testing.assert_close(model.encoder(ids)[0], before)


def test_the_commonest_roles_keep_their_weights_and_a_teachers_others_are_passed_over(
    thinned, whole, tmp_path
):
    (text := tmp_path / "text.txt").write_text("The baker sold her van to Mia yesterday.")
    records = starter("train", 24)
    corpus = write_records(tmp_path / "gold.jsonl", records)
    settings = {"train_file": corpus, "teacher": "english", "unlabeled_file": text}
    folder = thinned(keep_layers=[1], keep_units=4, keep_roles=3, **settings)
    (before, _), (after, _) = load_model(whole), load_model(folder)
    spans = (span for record in records for frame in record["frames"] for span in frame["spans"])
    counts = Counter(span["role"] for span in spans)
    assert set(after.config.roles) == {role for role, _ in counts.most_common(3)}
    tags = [before.config.label2id[tag] for tag in after.config.id2label.values()]
    torch.testing.assert_close(after.classifier.weight, before.classifier.weight[tags])
    torch.testing.assert_close(after.crf.transitions, before.crf.transitions[tags][:, tags])
    assert after.config.encoder_config.intermediate_size == 4


@pytest.mark.parametrize(("guidance", "reads_tree"), [("none", False), ("path", True)])
def test_its_new_pass_reads_the_tree_only_if_its_guidance_does(thinned, guidance, reads_tree):
    srl = sgsrl.load(thinned(keep_layers=[0], predicate_width=12, guidance=guidance))
    assert srl.settings.predicate_width == 12
    emissions = []
    for heads in [2, 0, 4, 2], [0, 1, 2, 3]:
        record = {"words": ["Ravi", "sold", "the", "van"], "heads": heads}
        batch = srl.examples.collate(
            srl.examples.encode([record | {"frames": [{"predicate": 1}]}])[0]
        )
        emissions.append(run_passes(srl.scorer, batch)[2])
    assert torch.equal(*emissions) != reads_tree


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"keep_units": 4}, "keep_units needs keep_layers"),
        ({"keep_roles": 4}, "keep_roles needs keep_layers"),
        ({"keep_layers": [0], "keep_units": 10**6}, "keep_units must be at most"),
    ],
)
def test_a_wrong_flag_is_named(thinned, capsys, flags, message):
    thinned(status=1, **flags)
    assert message in last_error(capsys)
