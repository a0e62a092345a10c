"""What a model trained on EWT must get right. Name its folder in SGSRL_TEST_MODEL to run these."""

import os

import pytest
from transformers import pipeline


@pytest.fixture(scope="module")
def srl():
    if not (folder := os.environ.get("SGSRL_TEST_MODEL")):
        pytest.skip("no trained model: set SGSRL_TEST_MODEL (see docs/development.md)")
    return pipeline("token-classification", model=folder, trust_remote_code=True, device="cpu")


def frames(srl, text):
    (record,) = srl(text)
    return {
        record["words"][frame["predicate"]]: {s["role"]: s["text"] for s in frame["spans"]}
        for frame in record["frames"]
    }


def test_a_copula_and_an_infinitive_get_frames(srl):
    assert frames(srl, "The soup is cold.")["is"] == {"ARG1": "The soup", "V": "is", "ARG2": "cold"}
    assert frames(srl, "We stopped to get fuel.").keys() >= {"stopped", "get"}


def test_a_predicate_at_the_end_of_an_overlong_sentence_gets_its_arguments(srl):
    signed = frames(srl, "xqzvkt, " * 300 + "and Ana signed the lease.")["signed"]
    assert signed["ARG1"] == "the lease"


def test_a_word_that_training_never_saw_gets_a_sense_from_its_lemma(srl):
    (record,) = srl({"words": ["They", "zorbed", "it", "."], "frames": [{"predicate": 1}]})
    assert record["frames"][0]["sense"] == "zorb.01"
