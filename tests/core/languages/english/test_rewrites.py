"""Each kind of rewrite keeps its sentence's labels."""

from collections import Counter

import pytest

from sgsrl.core.languages.english.rewrites import KINDS, Rewriter
from sgsrl.data.sources import read_records
from sgsrl.records_sgsrl import check_record
from support import frame

# What a rewrite may add to a span or change in it, beside names and the form of the main verb.
SMALL = {"by", "which", "was", "were", "be", "been", "has", "have", '"', ",", ".", "?"}
SMALL |= {"i", "me", "he", "him", "she", "her", "we", "us", "they", "them"}
SMALL |= {"the", "a", "an", "this", "that", "my", "your", "his", "our", "their"}


def sentence(text, heads, relations, *frames):
    words = text.split()
    return {"words": words, "heads": heads, "relations": relations.split(), "frames": list(frames)}


def verb(position, sense, lemma, **spans):
    return frame(position, sense, **spans) | {"lemma": lemma, "pos": "VERB", "happened": 0.9}


SAID = sentence(
    "Ida said it sank .", [2, 0, 4, 2, 2], "nsubj root nsubj ccomp punct",
    verb(1, "say.01", "say", ARG0=(0, 1), ARG1=(2, 4)), verb(3, "sink.01", "sink", ARG1=(2, 3)),
)  # fmt: skip
ASKED = sentence(
    "Our host asked for the keys politely .", [2, 3, 0, 6, 6, 3, 3, 3],
    "nmod:poss nsubj root case det obl advmod punct",
    verb(2, "ask.02", "ask", ARG0=(0, 2), ARG1=(3, 6), ARGM_MNR=(6, 7)),
)  # fmt: skip
TOOK = sentence(
    "Ida took a walk .", [2, 0, 4, 2, 2], "nsubj root det obj punct",
    verb(1, "take.LV", "take", ARGM_PRR=(3, 4)),
    frame(3, "walk.01", ARG0=(0, 1), ARGM_LVB=(1, 2)),
)  # fmt: skip
LEFT = sentence(
    "Ida left and locked it .", [2, 0, 4, 2, 4, 2], "nsubj root cc conj obj punct",
    verb(1, "leave.11", "leave", ARG0=(0, 1)), verb(3, "lock.01", "lock", ARG0=(0, 1), ARG1=(4, 5)),
)  # fmt: skip


def described(record, sense):
    (chosen,) = (frame for frame in record["frames"] if frame["sense"].startswith(sense))
    words = list(record["words"])
    for span in chosen["spans"]:
        words[span["start"]] = f"[{span['role']} {words[span['start']]}"
        words[span["end"] - 1] += "]"
    return " ".join(words).lower()


@pytest.mark.parametrize(
    ("kind", "sense", "expected"),
    [
        (
            "fronted manner",
            "ask",
            "[argm-mnr politely] , [arg0 our host] [v asked] [arg1 for the keys] .",
        ),
        (
            "question",
            "ask",
            "[arg1 which keys] did [arg0 our host] [v ask] [c-arg1 for] [argm-mnr politely] ?",
        ),
        (
            "stranding passive",
            "ask",
            "[arg1 the keys] were [v asked] [c-arg1 for] [arg0 by our host] [argm-mnr politely] .",
        ),
        (
            "stranding passive",
            "ask",
            "[arg1 the keys] were [v asked] [c-arg1 for] [argm-mnr politely] .",
        ),
        (
            "yes or no",
            "ask",
            "did [arg0 our host] [v ask] [arg1 for the keys] [argm-mnr politely] ?",
        ),
        ("fronted participle", "lock", "after [v locking] [arg1 it] , [arg0 ida] left ."),
        ("fronted participle", "leave", "[argm-tmp after locking it] , [arg0 ida] [v left] ."),
        (
            "passive light verb",
            "walk",
            "a [v walk] was [argm-lvb taken] [arg0 by ida] .",
        ),
        (
            "quoted clause",
            "say",
            '[arg0 ida] [v said] " [arg1 it sank] " .',
        ),
        (
            "split quotation",
            "say",
            '" [arg1 our host] , " [arg0 ida] [v said] , "'
            ' [c-arg1 asked for the keys politely] . "',
        ),
    ],
)
def test_a_kind_gives_the_sentence_that_it_should(kind, sense, expected):
    given = [SAID, ASKED, TOOK, LEFT]
    made = (r for seed in range(30) for r in Rewriter(given, seed).of_kind(kind))
    senses = ((r, [f["sense"].startswith(sense) for f in r["frames"]]) for r in made)
    assert expected in {described(record, sense) for record, found in senses if sum(found) == 1}


@pytest.fixture(scope="module")
def treebank(shared):
    return {r["id"]: r for r in read_records("it-happened:dev", data_dir=shared / "ewt")}


def arguments(record):
    """Count each content word under its sense and role. A predicate counts as its sense."""
    names = {frame["predicate"]: frame["sense"] for frame in record["frames"]}
    return Counter(
        (frame["sense"], span["role"].removeprefix("C-"), names.get(position, word))
        for frame in record["frames"]
        for span in frame["spans"]
        for position in range(span["start"], span["end"])
        if (word := record["words"][position].lower()) not in SMALL or position in names
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_rewrite_of_a_treebank_keeps_its_roles_and_is_a_tree(treebank, kind):
    rewritten = list(Rewriter(list(treebank.values()), 0).of_kind(kind))
    assert rewritten
    for record in rewritten:
        source = treebank[record["id"].partition(":")[2]]
        check_record(record)
        assert [head == 0 for head in record["heads"]] == [r == "root" for r in record["relations"]]
        before, after = arguments(source), arguments(record)
        kept = {word.lower() for word in record["words"]} | {f["sense"] for f in record["frames"]}
        if kind == "unusual name":
            assert record["frames"] == source["frames"] and record["words"] != source["words"]
        else:
            dropped = Counter(map(str.lower, source["words"])) - Counter(
                map(str.lower, record["words"])
            )
            for _, role, word in before - after:  # A participle shares no modifier.
                is_unshared = kind == "fronted participle" and role.startswith("ARGM")
                assert word not in kept or word in dropped or is_unshared
            old = {frame["sense"] for frame in source["frames"]}
            for sense, role, word in after - before:  # Only added predicates bring more.
                assert (
                    sense not in old
                    or kind.startswith("split")
                    or (kind, role) == ("fronted participle", "ARGM-TMP")
                    or "be.03" in (sense, word)
                    or sense == "do.01"
                )
        if kind in ("question", "split quotation"):
            assert not any("happened" in frame for frame in record["frames"])


def test_a_subject_that_a_parser_let_reach_the_full_stop_is_no_place_to_split():
    odd = sentence("Ida sank .", [2, 0, 1], "nsubj root punct", verb(1, "sink.01", "sink"))
    assert len(list(Rewriter([SAID, odd], 0).of_kind("split quotation"))) == 0


def test_the_kinds_take_turns_and_a_seed_fixes_them(treebank):
    first, again, other = (
        Rewriter(list(treebank.values()), seed).rewrite(18) for seed in (0, 0, 1)
    )
    assert first == again != other
    assert [record["id"].partition(":")[0] for record in first[: len(KINDS)]] == list(KINDS)
