"""The sense is decided first, and the roles, the `V` span and the glosses follow from it."""

import math

import numpy as np
import pytest
import torch

from sgsrl.core.decoding.predicates import choose
from sgsrl.core.tags import is_core_role
from support import LEXICON, ROLES, frame, labeller_of, tiny_labeller, tiny_model

WORDS = ["Yesterday", "Ravi", "sold", "the", "van", "out", "and", "Mia", "cheered"]


def label(labeller, words=WORDS, predicate=2, options=None, **named):
    record = {"words": words, "frames": [{"predicate": predicate, **named}]}
    return labeller.label([record], **options or {})[0]["frames"][0]


def bounds(labelled, *roles):
    return [(s["role"], s["start"], s["end"]) for s in labelled["spans"] if s["role"] in roles]


@pytest.fixture(scope="module")
def srl():
    return tiny_labeller(shared_layers=2, roles=[*ROLES, "C-V"], decoding={"follow_roleset": True})


def test_a_sense_that_the_user_gives_is_used_and_changes_the_roles():
    model, processor = tiny_model(shared_layers=2)
    senses = ["sell.01", "sell_out.03"]
    named = [{"words": WORDS, "frames": [{"predicate": 2, "sense": sense}]} for sense in senses]
    outputs = model(**processor(named))
    assert not torch.allclose(*outputs.emissions, atol=0.01)
    frames = [record["frames"][0] for record in processor.decode(outputs, named)]
    assert [(f["sense"], f["sense_score"], f["definition"]) for f in frames] == [
        ("sell.01", 1, "trade"),
        ("sell_out.03", 1, "sell all"),
    ]


def test_a_given_sense_need_not_fit_the_word_or_be_known(srl):
    assert label(srl, predicate=4, sense="sell.01")["definition"] == "trade"
    labelled = label(srl, sense="mine.07")
    assert labelled["sense"] == "mine.07" and "definition" not in labelled


def test_the_sense_of_a_labelled_frame_is_predicted_anew_and_its_lemma_kept_for_props(srl):
    labelled = label(srl, **frame(2, "vend.01"), lemma="vend")
    assert labelled["sense"].startswith("sell") and labelled["target"] == "vend"
    assert labelled["lemma"] != "vend"
    assert "target" not in label(srl, words=WORDS[:5], **frame(2, "sell.02"))


def test_a_word_that_fits_no_sense_has_none(srl):
    labelled = label(srl, ["She", "zorbled", "it"], 1)
    assert (labelled["sense"], labelled["lemma"]) == (None, "zorbled")
    assert not {"sense_score", "definition"} & labelled.keys()


def choose_sense(logits, attachment=0.0, **settings):
    """Decide among sell.01, sell.02 and sell_out.03 with either `out`, from these scores."""
    model, processor = tiny_model(**settings)
    record = {"words": ["it", "sold", "out", "out"], "frames": [{"predicate": 1}]}
    batch = {name: tensor.numpy() for name, tensor in processor(record).items()}
    arcs = np.full((1, 4, 4), 1e-9, np.float32)
    arcs[0, 3, 1] += attachment
    scores = {"predicate_logits": np.zeros((1, 4)), "pos_logits": np.zeros((1, 4, 4))}
    scores |= {"sense_logits": np.array(logits, np.float32), "head_scores": np.log(arcs)}
    choices = choose(model.config, batch, scores)
    sense = LEXICON.senses[batch["sense_ids"][choices.sense_rows.item()]]
    return sense, choices.partners.item(), pytest.approx(choices.sense_scores.item(), abs=1e-3)


def test_a_senses_probability_is_the_share_of_all_its_readings():
    assert choose_sense([0, math.log(3), -50, -50]) == ("sell.02", 1, 0.75)
    assert choose_sense([-50, -50, 1, 0]) == ("sell_out.03", 2, 1)


def test_a_seen_sense_wins_a_tie_unless_a_ud_tree_gives_the_verb_its_particle():
    assert choose_sense([0, -50, 0.5, 0.5])[:2] == ("sell.01", 1)
    assert choose_sense([3, -50, 0, 0], attachment=1)[:2] == ("sell_out.03", 3)
    assert choose_sense([3, -50, 0, 0], attachment=1, trees="thesis")[:2] == ("sell.01", 1)


def test_the_v_span_agrees_with_the_sense_about_the_particle(srl):
    apart = label(srl, sense="sell_out.03", pos="VERB")
    assert bounds(apart, "V", "C-V") == [("V", 2, 3), ("C-V", 5, 6)]
    assert apart["lemma"].endswith(" out")
    together = label(srl, ["It", "sold", "out"], 1, sense="sell_out.03")
    assert bounds(together, "V", "C-V") == [("V", 1, 3)]
    assert bounds(label(srl, sense="sell.01"), "V", "C-V") == [("V", 2, 3)]


def test_training_is_told_which_particle_belongs_to_the_verb():
    _, processor = tiny_model()
    gold = frame(1, "sell_out.03", C_V=(4, 5))
    batch = processor({"words": ["it", "sold", "out", "there", "out"], "frames": [gold]})
    assert batch["candidates"][batch["sense_labels"][0, 1], 2] == 4


def test_a_core_role_that_the_roleset_lacks_is_ruled_out():
    model, processor = tiny_model(shared_layers=2)
    model.classifier.bias.data[1 + ROLES.index("ARG2")] = 100
    labeller = labeller_of(model, processor)
    assert bounds(label(labeller, predicate=8), "ARG2")
    following = {"follow_roleset": True}
    assert not bounds(label(labeller, predicate=8, options=following), "ARG1", "ARG2", "C-ARG1")
    assert bounds(label(labeller, options=following, sense="sell.01"), "ARG2")


def test_a_span_says_what_its_role_means_and_which_word_is_its_head():
    model, processor = tiny_model(shared_layers=2)
    model.classifier.bias.data[1:5] = 20
    heads = [3, 3, 0, 5, 3, 3, 9, 9, 3]
    record = {"words": WORDS, "heads": heads, "frames": [{"predicate": 2, "sense": "sell.01"}]}
    spans = labeller_of(model, processor).label([record])[0]["frames"][0]["spans"]
    glosses = {span["role"]: span.get("gloss") for span in spans}
    cores = {role: gloss for role, gloss in glosses.items() if is_core_role(role)}
    assert cores == {"ARG0": "seller", "ARG1": "goods", "ARG2": "buyer"}
    assert glosses["ARGM-TMP"] and glosses["V"] is None
    for span in spans:
        assert span["start"] <= span["head"] < span["end"]
        assert not span["start"] < heads[span["head"]] <= span["end"]


def test_a_model_leaves_out_what_it_was_not_trained_for():
    labelled = label(tiny_labeller(names_pos=False, trees="thesis"))
    assert not {"lemma", "pos", "negated"} & labelled.keys()
    assert not any("head" in span for span in labelled["spans"])
    assert "negated" in label(tiny_labeller(roles=[*ROLES, "ARGM-NEG"]))
