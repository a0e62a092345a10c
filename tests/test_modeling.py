"""What the model computes, for each encoder and guidance, and how it is saved and loaded."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import Trainer, TrainingArguments

from sgsrl.configuration_sgsrl import SgsrlConfig
from sgsrl.core.errors import InputError
from sgsrl.core.features.grouping import Budget
from sgsrl.core.settings import GUIDANCES, TREELESS_GUIDANCES
from sgsrl.core.tags import is_core_role
from sgsrl.evaluation.masks import guidance_mask
from sgsrl.inference.torch_models import load_model
from sgsrl.modeling_sgsrl import SgsrlModel
from sgsrl.records_sgsrl import check_record
from support import ENCODERS, frame, labeller_of, records, tiny_labeller, tiny_model

SHARING = pytest.mark.parametrize("shared_layers", [0, 2])


def close(left, right):
    torch.testing.assert_close(left, right, atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("guidance", ["none", "full", "subclause"])
def test_the_published_setting_computes_the_thesis_equations(guidance):
    model, processor = tiny_model(
        guidance=guidance, guidance_softmax="all", mark_predicate=False, senses_inform_roles=False
    )
    record = {"words": ["ravi", "sold", "vans"], "heads": [2, 0, 2], "frames": [{"predicate": 1}]}
    pair = processor.tokenizer([record["words"]], [["sold"]], is_split_into_words=True)
    firsts = [pair.word_ids().index(word) for word in range(3)]
    states = model.encoder(**pair.convert_to_tensors("pt"))[0][0, firsts]
    states = torch.cat([states, model.indicator.weight[[0, 1, 0]]], 1)
    if guidance != "none":
        weights = (states @ states.T / states.shape[1] ** 0.5).softmax(1)
        mask = torch.tensor(guidance_mask(record["heads"], 1, guidance))
        states = torch.cat([(weights * mask) @ states, states], 1)
    close(model(**processor(record)).emissions[0], model.classifier(states))


@SHARING
@pytest.mark.parametrize("guidance", GUIDANCES)
def test_heads_change_the_emissions_of_a_guided_model_only(guidance, shared_layers):
    model, processor = tiny_model(guidance=guidance, shared_layers=shared_layers)
    record = records()[0]
    first = model(**processor(record)).emissions
    second = model(**processor(record | {"heads": [0, 1, 2, 3, 4]})).emissions
    assert torch.equal(first, second) == (guidance in TREELESS_GUIDANCES)


@pytest.mark.parametrize("heads", ["given", "predicted"])
@pytest.mark.parametrize(("shared_layers", "width"), [(0, 0), (2, 0), (3, 8)])
@pytest.mark.parametrize("kind", ENCODERS)
def test_a_padded_batch_changes_no_tree_score_or_loss(kind, shared_layers, width, heads):
    model, processor = tiny_model(kind, shared_layers=shared_layers, predicate_width=width)
    alone = [model(**processor(record, heads=heads)) for record in records()]
    together = model(**processor(records(), heads=heads))
    for term, total in together.loss_sums.items():
        close(total, sum(outputs.loss_sums[term] for outputs in alone))
    for sentence, outputs in enumerate(alone):
        rows, words = together.predicates[:, 0] == sentence, outputs.heads.shape[1]
        assert torch.equal(together.heads[sentence, :words], outputs.heads[0])
        close(together.emissions[rows, :words], outputs.emissions)


@SHARING
def test_grouping_predicates_by_length_changes_nothing(shared_layers, monkeypatch):
    model, processor = tiny_model(shared_layers=shared_layers)
    batch = processor(records())
    whole = model(**batch)
    monkeypatch.setattr("sgsrl.core.runtime.torch_scorer.Budget", lambda *_: Budget(1, 1))
    close(model(**batch).loss, whole.loss)


@pytest.mark.parametrize(
    "settings", [{"mark_predicate": False}, {"mark_predicate": True}, {"shared_layers": 2}]
)
def test_the_position_of_a_predicate_counts_and_not_only_its_word(settings):
    model, processor = tiny_model(guidance="none", **settings)
    words = ["I", "saw", "a", "saw", "saw", "a", "saw"]
    frames = [{"predicate": position} for position in (1, 3, 4, 6)]
    emissions = model(**processor({"words": words, "frames": frames})).emissions
    assert torch.pdist(emissions.flatten(1)).min() > 0.1


@pytest.mark.parametrize("bio_transitions", ["learnt", "penalised", "forbidden"])
@pytest.mark.parametrize("seed", range(4))
def test_random_weights_give_a_tree_and_well_formed_spans(seed, bio_transitions):
    labeller = tiny_labeller(seed=seed, shared_layers=2, bio_transitions=bio_transitions)
    words = [word for record in records() for word in record["words"]]
    frames = [{"predicate": position} for position in range(len(words))]
    (record,) = labeller.label([{"words": words, "frames": frames}])
    check_record(record)
    assert record["heads"].count(0) == 1
    cores = [[s["role"] for s in f["spans"] if is_core_role(s["role"])] for f in record["frames"]]
    assert any(cores)
    assert all(len(roles) == len(set(roles)) for roles in cores)


@SHARING
def test_every_weight_learns_in_mixed_precision(shared_layers):
    model, processor = tiny_model(shared_layers=shared_layers)
    with torch.autocast("cpu", torch.bfloat16):
        sold_out = {
            "words": ["it", "sold", "out"],
            "frames": [frame(1, "sell.01") | {"pos": "VERB"}],
        }
        outputs = model.train()(**processor([*records(), sold_out], heads="predicted"))
    outputs.loss.backward()
    assert outputs.loss.dtype == torch.float32
    for name, parameter in model.named_parameters():
        assert parameter.grad.isfinite().all() and parameter.grad.any(), name


def test_a_frame_without_spans_and_a_partial_sentence_teach_only_what_they_say():
    model, processor = tiny_model()
    record = records()[1]
    labelled, other = record["frames"]

    def losses(**changes):
        return model(**processor(record | changes)).loss_sums

    one = losses(frames=[labelled], partial=True)
    close(losses(frames=[labelled, {"predicate": other["predicate"]}])["tags"], one["tags"])
    batch = processor(record | {"frames": [labelled], "partial": True})
    assert batch["predicate_labels"].tolist() == [[-100, -100, 1] + [-100] * 6]
    assert one["predicates"] < losses(frames=[labelled])["predicates"]


@SHARING
@pytest.mark.parametrize("kind", ENCODERS)
def test_a_saved_model_loads_unchanged(kind, shared_layers, tmp_path):
    model, processor = tiny_model(kind, shared_layers=shared_layers)
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    assert labeller_of(*load_model(tmp_path))(records()) == labeller_of(model, processor)(records())


def test_the_pretrained_encoders_weights_are_used(tiny_encoder):
    model = SgsrlModel.from_encoder(str(tiny_encoder), tiny_model()[0].config)
    saved = load_file(tiny_encoder / "model.safetensors")
    assert all(
        torch.equal(saved[name], weight) for name, weight in model.encoder.named_parameters()
    )


def test_a_bare_encoder_or_a_model_without_its_crf_is_refused(tiny_encoder, saved_model, tmp_path):
    with pytest.raises(InputError, match="bare encoder"):
        SgsrlModel.from_pretrained(tiny_encoder)
    shutil.copytree(saved_model, tmp_path, dirs_exist_ok=True)
    weights = load_file(saved_model / "model.safetensors")
    kept = {name: tensor for name, tensor in weights.items() if not name.startswith("crf.")}
    save_file(kept, tmp_path / "model.safetensors", {"format": "pt"})
    with pytest.raises(InputError, match=r"lacks 3 weights \(crf"):
        load_model(tmp_path)


def test_a_newer_format_is_refused(saved_model, tmp_path):
    shutil.copytree(saved_model, tmp_path, dirs_exist_ok=True)
    config = json.loads((tmp_path / "config.json").read_text())
    config["format_version"] += 1
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match="upgrade sgsrl"):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoder_config": {"model_type": "albert"}, "shared_layers": 2}, "got albert"),
        ({"shared_layers": 12}, "from 0 to 11"),
        ({"guidance": "sibling"}, "'sibling'"),
        ({"dropout": 2.0}, "from 0 to below 1"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        SgsrlConfig(**{"encoder_config": {"model_type": "bert"}} | settings)


def test_the_loss_has_the_configs_weights():
    model, processor = tiny_model(loss_weights={"tags": 2.0, "heads": 5.0})
    outputs = model(**processor(records()))
    words = sum(len(record["words"]) for record in records())
    close(outputs.loss, 2 * outputs.loss_sums["tags"] / 3 + 5 * outputs.loss_sums["heads"] / words)


def test_a_plain_trainer_gets_that_loss_however_it_accumulates(tmp_path):
    model, processor = tiny_model(dropout=0.0, reads_lexicon=False)
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
    expected = model.train()(**processor(records()[0])).loss.item()
    settings = {"gradient_accumulation_steps": 4, "per_device_train_batch_size": 1, "max_steps": 1}
    args = TrainingArguments(
        tmp_path, use_cpu=True, remove_unused_columns=False, save_strategy="no", **settings
    )
    trainer = Trainer(model, args, data_collator=processor, train_dataset=[records()[0]] * 4)
    assert trainer.train().training_loss == pytest.approx(expected, rel=1e-4)
