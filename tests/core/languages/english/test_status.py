"""What is fact, and what is only claimed, with the ready model."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgsrl.core.features.lexicon import Lexicon
from sgsrl.core.frames.headwords import span_head
from sgsrl.core.languages.english import implications
from sgsrl.core.languages.english.status import mark_status
from sgsrl.core.schema import STATUSES
from sgsrl.core.syntax import ParsedSentence
from sgsrl.pages.terminal import format_text
from support import frames_by_word, trees

# Each sentence has its event in brackets, and any source after a bar.
CASES = {
    "fact": [
        "She [paid] the fine.",
        "She managed to [pay].",
        "He regrets that she [paid].",
        "He did not realise that she had [paid].",
        "She did not fail to [notice] it.",
        "She forced him to [leave].",
        "The board made a [decision].",
        '"The dam broke," said Ansel, but the farmers [stayed] at home.',
        "He [acted] as if he had won.",
        "He was convicted of [murdering] his wife.",
        "He admitted that he [stole] the money. | He",
    ],
    "claimed": [
        "Smith allegedly [stole] the money.",
        "The man reportedly broke in and [took] a laptop.",
        "Mia Chen is accused of [stealing] a car.",
        "He was arrested on suspicion of [selling] drugs.",
        "He was charged with the [murder] of his wife.",
        "The shop was rumoured to have [closed].",
        "Rumours that the king had [died] spread quickly.",
        "The alleged [attack] happened on Monday.",
        "The man suspected of [shooting] two officers was caught.",
        "Police said she [paid]. | Police",
        "Critics argue that the law [failed]. | Critics",
        "Smith stole the money, prosecutors say, and [hid] it abroad. | prosecutors",
        "The driver [fled], according to police. | police",
        "In Mia's view, the law [failed]. | Mia",
        "They blamed the union for [starting] the riot. | They",
    ],
    "denied": [
        "Smith denied that he [stole] the money. | Smith",
        "Mia Chen denied the [theft]. | Mia Chen",
        "Smith has denied stealing and [selling] the painting. | Smith",
        "She said she had not [paid]. | She",
        "Police said he did not manage to [flee]. | Police",
        "Police do not believe that he [acted] alone. | Police",
    ],
    "untrue": [
        "It is false that Smith [stole] the money.",
        "It is not true that the firm [fired] her.",
        "He pretended that he had [paid].",
        "I forgot to [mention] the fee.",
        "He did not manage to [cook] the stew.",
        "Nobody managed to [pay].",
        "She was not able to [pay].",
        "The board did not [approve] the budget.",
        "Nobody [warned] the schools.",
        "Police stopped him from [leaving].",
        "Police prevented the [attack].",
        "He paid instead of [fighting].",
    ],
    "open": [
        "Did the minister [take] the bribe?",
        "Congress tried to [cut] the tax.",
        "There is no evidence that the firm [leaked] the data.",
        "Smith was acquitted of [killing] Jones.",
        "He pleaded not guilty to [killing] her.",
        "She dreamt that she [won].",
        "She never said that he [stole] it.",
        "If Smith stole the money, he [lied].",
        "He nearly [died].",
        "The mayor ordered the bridge [closed].",
        "She is yet to [pay].",
        "He is not going to [sign] the bill.",
        "Don't [open] the door.",
        "Smith denied that he stole the money that she had [lent] him. | Smith",
        "Northfield Energy said that it would [close] its plant. | Northfield Energy",
    ],
    None: ["The [attack] began on Monday.", "She denied the [allegations]."],
}


def check_agreement(frame):
    if frame["status"] == "fact":
        assert frame["happened"] > 0.5
    elif frame["status"] in ("untrue", "denied", "open"):
        assert frame["happened"] < 0.5


@pytest.mark.parametrize(
    ("status", "case"), [(status, case) for status, cases in CASES.items() for case in cases]
)
def test_status_and_source(srl, status, case):
    text, _, source = case.partition(" | ")
    word = text.partition("[")[2].partition("]")[0]
    frame = frames_by_word(srl, text.replace(f"[{word}]", word))[word]
    assert (frame["status"], (frame["source"] or {}).get("text", "")) == (status, source)
    check_agreement(frame)


def test_a_source_has_its_offsets_in_the_document(srl):
    text = "It rained. The old mayor said that the dam broke."
    source = srl(text)[1]["frames"][-1]["source"]
    assert text[source["char_start"] : source["char_end"]] == source["text"] == "The old mayor"


def test_a_predicate_that_is_given_alone_is_still_no_fact(srl):
    words = ["Smith", "denied", "that", "he", "stole", "the", "money", "."]
    (record,) = srl({"words": words, "frames": [{"predicate": 4}]})
    assert record["frames"][0]["status"] == "open"


def test_the_terminal_shows_the_status(srl):
    lines = format_text(srl("Smith denied that he stole the money.")[0]).splitlines()
    assert lines[1].endswith("(fact)") and lines[2].endswith("(denied; source: Smith)")


def test_no_word_is_in_two_classes_for_one_form():
    rows = implications._ROWS
    keys = Counter((w, form) for forms, _, words in rows for form in forms for w in words.split())
    assert [key for key, count in keys.items() if count > 1] == []


WORDS = ["said", "deny", "manage", "regret", "not", "to", "that", "if", "of", "paying", "will"]
WORDS += ["according", "in", "view", "allegedly", "or", "?"]
RELATIONS = ["ccomp", "xcomp", "advcl", "acl", "conj", "parataxis", "mark", "aux", "cop", "nsubj"]
RELATIONS += ["obj", "case", "nmod", "advmod", "punct", "cc"]
ROLES = ["ARG0", "ARG1", "C-ARG1", "ARGM-LVB", "ARGM-PRR", "ARGM-ADV"]


@given(st.lists(trees(9), min_size=10, max_size=10), st.randoms(use_true_random=False))
def test_any_tree_and_frames_give_a_status_that_happened_agrees_with(all_heads, random):
    for heads in all_heads:
        words = random.choices(WORDS, k=9)
        relations = [random.choice(RELATIONS) if head else "root" for head in heads]
        frames = []
        for predicate in sorted(random.sample(range(9), 4)):
            start, end = sorted(random.sample(range(10), 2))
            span = {"role": random.choice(ROLES), "start": start, "end": end}
            spans = (
                [] if start <= predicate < end else [span | {"head": span_head(heads, start, end)}]
            )
            frames.append(
                {"predicate": predicate, "spans": spans, "pos": random.choice(["VERB", "NOUN"])}
                | {"sense": random.choice(["say.01", "make.LV", "be.03", None])}
                | {"happened": random.random(), "negated": random.random() < 0.3}
            )
        record = {"words": words, "heads": heads, "relations": relations, "frames": frames}
        mark_status(ParsedSentence(record), Lexicon({"reports": {"say.01": [0, [1]]}}))
        for frame in frames:
            assert frame["status"] in STATUSES or (frame["status"], frame["pos"]) == (None, "NOUN")
            assert 0 <= frame["happened"] <= 1
            assert (
                not frame["source"] or 0 <= frame["source"]["start"] < frame["source"]["end"] <= 9
            )
            check_agreement(frame)
