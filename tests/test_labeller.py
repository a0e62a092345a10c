"""The labeller: a model's own decoding, what it refuses, and sharing it."""

import gc
import math
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import sgsrl
from sgsrl.core.options import Decoding
from sgsrl.core.runtime.torch_scorer import TorchScorer
from sgsrl.core.tags import base_role
from sgsrl.labeller_sgsrl import Labeller
from support import labeller_of, records, tiny_labeller, tiny_model

TEXTS = [
    f"Ravi sold [SEP] van {number} and Mia cheered. " * (number % 3 + 1) for number in range(12)
]


def frames(labeller, **options):
    words = [word for record in records() for word in record["words"]]
    given = {"words": words, "frames": [{"predicate": n} for n in range(len(words))]}
    return labeller.label([given], **options)[0]["frames"]


def test_unlikely_spans_are_left_out_with_those_that_depend_on_them():
    labeller = tiny_labeller(
        shared_layers=2, keeps_pieces=False, decoding={"dependent_roles": True}
    )
    orphaned = 0
    for whole, pruned in zip(frames(labeller), frames(labeller, min_span_score=0.4), strict=True):
        likely = [s for s in whole["spans"] if s["score"] >= 0.4 or s["role"] == "V"]
        roles = {span["role"] for span in likely}
        assert pruned["spans"] == [span for span in likely if base_role(span["role"]) in roles]
        orphaned += len(likely) - len(pruned["spans"])
    assert orphaned


def test_a_model_decodes_as_it_was_saved_until_an_option_says_otherwise(tmp_path):
    decoding = Decoding(unique_core_roles=False, min_span_score=0.3, parse_penalty=math.inf)
    model, processor = tiny_model(shared_layers=2, decoding=decoding.to_saved())
    model.save_pretrained(tmp_path, processor=processor)
    saved, plain = sgsrl.load(tmp_path, device="cpu"), tiny_labeller(shared_layers=2)
    assert frames(saved) == frames(plain, **vars(decoding)) != frames(plain)
    assert frames(saved, **vars(Decoding())) == frames(plain)
    assert frames(sgsrl.load(tmp_path, device="cpu", **vars(Decoding()))) == frames(plain)


def test_calibration_changes_the_scores_of_what_was_predicted_only():
    plain = tiny_labeller(shared_layers=2)
    lines = {f"{kind}_calibration": [0.5, -1.0] for kind in ("span", "sense", "predicate")}
    fitted = tiny_labeller(shared_layers=2, **lines)

    def scores(labeller):
        found = labeller("Ravi sold it and Mia sold the van.")[0]["frames"]
        spans = [span["score"] for frame in found for span in frame["spans"]]
        senses = [frame["sense_score"] for frame in found if frame["sense"]]
        assert spans and senses
        return np.array([*spans, *senses, *(frame["score"] for frame in found)])

    before, after = scores(plain), scores(fitted)
    inside = (before > 0.01) & (before < 0.99)
    odds = before[inside] / (1 - before[inside])
    assert after[inside] == pytest.approx(1 / (1 + math.e / odds**0.5), abs=2e-3)
    assert {frame["score"] for frame in frames(fitted)} == {1}


def test_a_model_does_not_use_a_layer_that_it_never_trained():
    labeller = tiny_labeller(finds_predicates=False, parses=False, guidance="predicate")
    with pytest.raises(sgsrl.InputError, match="not trained to find predicates"):
        labeller("Mia left.")
    with pytest.raises(sgsrl.InputError, match="not trained to parse"):
        labeller(records()[0] | {"heads": None})
    with pytest.raises(sgsrl.InputError, match="not trained to parse"):
        labeller(records()[0], heads="predicted")
    assert labeller(records()[0])[0]["frames"][0]["spans"]


def test_a_model_in_training_mode_is_refused():
    model, processor = tiny_model()
    with pytest.raises(sgsrl.InputError, match=r"model\.eval"):
        labeller_of(model.train(), processor)("Mia left.")


def test_attention_follows_the_tree_that_guided_the_labels():
    labeller = tiny_labeller(guidance="parent", guidance_heads="tree")
    (record,) = labeller.label([{"words": records()[1]["words"], "frames": [{"predicate": 2}]}])
    start, weights = labeller.attention(record, 2)
    assert start == 0
    assert [row.argmax() + 1 if row.any() else 0 for row in weights] == record["heads"]
    assert tiny_labeller(guidance="none").attention(record, 2) is None


@pytest.mark.parametrize("shared_layers", [0, 2])
def test_bfloat16_scores_reach_decoding_as_float32(shared_layers):
    model, processor = tiny_model(shared_layers=shared_layers)
    exact, rounded = (
        Labeller(TorchScorer(model, dtype=dtype), processor.examples).attention(records()[0], 1)
        for dtype in (torch.float32, torch.bfloat16)
    )
    assert rounded.weights.dtype == np.float32
    assert 0 < np.abs(rounded.weights - exact.weights).max() < 0.2
    mixed = Labeller(TorchScorer(model, dtype=torch.bfloat16), processor.examples)
    assert any(record["frames"] for record in mixed(TEXTS[2]))


@pytest.mark.parametrize("folder", ["saved_model", "int8_export"])
def test_it_can_be_shared_between_threads_and_pickled(folder, request):
    labeller = sgsrl.load(request.getfixturevalue(folder), device="cpu", raw_tags=True)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(labeller, TEXTS))
    assert together == [labeller(text) for text in TEXTS]
    assert any(frame["raw_tags"] for frame in together[0][0]["frames"])
    assert pickle.loads(pickle.dumps(labeller))(TEXTS[0]) == together[0]


def test_workers_share_even_a_short_text_and_change_no_label(monkeypatch):
    labeller = tiny_labeller(shared_layers=2)
    alone = labeller(TEXTS[:6])
    labeller.scorer.workers = 2
    meeting, score = threading.Barrier(2, timeout=30), labeller.scorer.score_sentences
    met = []

    def meet(inputs):
        if len(met) < 2:
            met.append(meeting.wait())  # This passes only with two batches under way at once.
        return score(inputs)

    monkeypatch.setattr(labeller.scorer, "score_sentences", meet)

    def spans(results):
        found = (frame for result in results for record in result for frame in record["frames"])
        return [[(s["role"], s["start"], s["end"]) for s in frame["spans"]] for frame in found]

    assert spans(labeller(TEXTS[:6])) == spans(alone) != []
    assert sorted(met) == [0, 1]


def test_a_bare_sense_gets_only_its_v_and_no_predicate_pass(monkeypatch):
    record = records()[1]  # Only `cheered` has that sense.
    sold, cheered = tiny_labeller(shared_layers=2).label([record])[0]["frames"]
    assert cheered["sense"] == "cheer.01" and len(cheered["spans"]) > 1
    model, processor = tiny_model(shared_layers=2, bare_senses=["cheer.01"])
    labeller, scored = labeller_of(model, processor, raw_tags=True), []
    decoded = processor.decode(model(**processor(record)), record, raw_tags=True)
    score = labeller.scorer.score_frames
    monkeypatch.setattr(
        labeller.scorer,
        "score_frames",
        lambda inputs, output: scored.extend(inputs["positions"]) or score(inputs, output),
    )
    first, second = labeller.label([record])[0]["frames"]
    assert scored == [2] and [s["role"] for s in first["spans"]] == [
        s["role"] for s in sold["spans"]
    ]
    assert [(s["role"], s["text"], s["score"]) for s in second["spans"]] == [("V", "cheered", 1)]
    assert second["raw_tags"] == ["O"] * 6 + ["B-V", "O", "O"]
    assert decoded[0]["frames"][1] == second
    assert labeller.attention(record, 6).weights.any()


@pytest.mark.parametrize("is_enabled", [True, False])
def test_the_garbage_collector_is_left_as_it_was_even_after_an_error(srl, is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        srl("Mia left.")
        with pytest.raises(sgsrl.InputError, match="heads"):
            srl({"words": ["Mia", "left"]}, heads="given")
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()
