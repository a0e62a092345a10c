"""What a run makes of its data before it trains."""

import logging

import datasets
import pytest

from runs import flags, starter, write_records
from sgsrl.core.errors import InputError
from sgsrl.training.corpus.label_checks import without_scored
from sgsrl.training.corpus.splits import load_corpus
from sgsrl.training.settings.recipes import parse_arguments
from support import frame


@pytest.fixture
def load(tmp_path, caplog):
    """Load a corpus whose files are given as lists of records."""
    caplog.set_level(logging.INFO, "sgsrl")

    def run(known=(), known_trees=None, **settings):
        for name, value in settings.items():
            if isinstance(value, list):
                settings[name] = write_records(tmp_path / f"{name}.jsonl", value)
        _, data, training, *_ = parse_arguments(flags(**settings))
        return load_corpus(data, training, {"roles": known, "trees": known_trees})

    return run


def sentence(role="ARG0", name="Mia"):
    return {"words": [name, "left"], "frames": [frame(1, **{role: (0, 1)})]}


@pytest.mark.parametrize("slip", ["Arg0", "A0", "ARG0 ", "ARG-0"])
def test_another_spelling_of_a_role_is_refused_where_it_stands(load, slip):
    with pytest.raises(InputError, match=rf"train_file.jsonl, line 1: the role '{slip}'.*'ARG0'"):
        load(train_file=[sentence(slip), sentence(), sentence()])
    with pytest.raises(
        InputError, match=r"validation_file.jsonl, line 1.*another spelling of 'ARG0'"
    ):
        load(known=["ARG0"], validation_file=[sentence(slip)], do_eval=True)


def test_roles_that_only_look_alike_are_all_kept(load):
    roles = ["ARG0", "C-ARG0", "R-ARG0", "ARGA", "ARGM-ADV", "ARGM-ADJ", "Agent", "Target"]
    assert len(load(train_file=[sentence(role) for role in roles]).train) == len(roles)


def test_new_roles_unlearnt_ones_and_shared_sentences_are_announced(load, caplog):
    train = [sentence("DOSE"), sentence("DOSE", "Kim"), sentence(name="Ana")]
    dev = [sentence("ROUTE", "Joe"), sentence(name="Kim")]
    load(known=["ARG0", "V"], train_file=train, validation_file=dev)
    assert "New roles, with their spans: DOSE 2." in caplog.text
    assert "will miss: ROUTE 1." in caplog.text
    assert "1 of the 2 sentences of dev" in caplog.text
    assert "validation_file.jsonl, line 2 is " in caplog.text


def test_a_scored_sentence_is_not_trained_on(load, tmp_path):
    mia, kim, ana, joe = (sentence(name=name) for name in ("Mia", "Kim", "Ana", "Joe"))
    scored = {"validation_file": [kim], "test_file": [ana], "train_on_scored": None}
    mix = write_records(tmp_path / "more.jsonl", [ana, joe])
    corpus = load(train_file=[mia, kim, ana], mix=mix, do_train=True, **scored, do_predict=True)
    assert corpus.labelled == [mia, joe] and corpus.dev == [kim]
    with pytest.raises(InputError, match=r"train_file.jsonl, line 1 is .*--train_on_scored"):
        load(train_file=[kim], **scored)


def test_only_the_public_corpora_keep_their_repeated_sentences():
    public, private = ("ewt:train, sentence 1", sentence()), ("mine.jsonl, line 1", sentence())
    assert without_scored([public, private], [("ewt:dev, sentence 1", sentence())]) == [public]


def test_a_sentence_that_a_review_holds_out_is_never_learnt(load, tmp_path):
    dev = sentence(name="Kim") | {"review_part": "dev"}
    retyped = sentence() | {"words": ["KIM", "left", "."]}
    with pytest.raises(InputError, match=r"train_file.jsonl, line 1 is .*train_file.jsonl, line 2"):
        load(train_file=[retyped, dev])
    with pytest.raises(InputError, match=r"line 1 is .*validation_file.jsonl, line 1"):
        load(train_file=[retyped], validation_file=[dev])
    with pytest.raises(InputError, match="all these sentences are dev"):
        load(train_file=[dev])
    (raw := tmp_path / "raw.txt").write_text("Kim left. Ana sang.")
    corpus = load(train_file=[sentence(), dev], unlabeled_file=raw)
    assert [record["words"][0] for record in corpus.train + corpus.unlabeled] == ["Mia", "Ana"]


def test_a_dev_part_that_was_checked_but_never_filled_in_is_refused(load):
    blank = {"words": ["Kim", "left"], "frames": [frame(1)], "review_part": "dev"}
    with pytest.raises(InputError, match="no dev sentence has its roles filled in"):
        load(train_file=[sentence(), blank])


@pytest.mark.parametrize(
    ("words", "text", "is_kept"),
    [
        (["Mia", "'s", "van"], "Mia's  van", True),
        (["approved", "confirmed"], "ap-\nproved conﬁrmed", True),
        (["-LRB-", "it"], "(it", True),
        (["the", "van"], "van", False),
        (["the", "van"], "the van today", False),
    ],
)
def test_a_span_whose_text_was_edited_alone_is_refused(load, words, text, is_kept):
    span = {"role": "ARG1", "start": 1, "end": 1 + len(words), "text": text}
    record = {"words": ["Sell", *words, "today"], "frames": [{"predicate": 0, "spans": [span]}]}
    if is_kept:
        assert load(train_file=[record]).train == [record]
    else:
        with pytest.raises(InputError, match=r"line 2: ARG1 has the text .* cover 'the van'"):
            load(train_file=[sentence(), record])


def test_a_models_own_heads_are_not_learnt_but_may_guide(load, caplog):
    gold, parsed = starter("train", 2)
    parsed["predicted"] = ["heads", "predicates"]
    assert ["heads" in record for record in load(train_file=[gold, parsed]).train] == [True, False]
    assert "heads of 1 sentences are a model's own" in caplog.text
    assert load(train_file=[gold, parsed], heads_weight=0, gold_head_share=1).train == [
        gold,
        parsed,
    ]


def test_unlabelled_conllu_gets_the_runs_kind_of_tree(load, tmp_path):
    rows = [("Mia", "PROPN", 3, "nsubj"), ("is", "AUX", 3, "cop"), ("glad", "ADJ", 0, "root")]
    lines = [f"{n}\t{w}\t_\t{p}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, p, h, r) in enumerate(rows, 1)]
    (path := tmp_path / "raw.conllu").write_text("".join(lines))
    heads = {
        trees: load(train_file=[sentence()], unlabeled_file=path, trees=trees).unlabeled[0]["heads"]
        for trees in ("ud", "thesis")
    }
    assert heads == {"ud": [3, 3, 0], "thesis": [2, 0, 2]}
    from_thesis = {"train_file": [sentence()], "unlabeled_file": path, "known_trees": "thesis"}
    assert load(**from_thesis).unlabeled[0]["heads"] == heads["thesis"]
    with pytest.raises(InputError, match="saved model has thesis trees"):
        load(**from_thesis, trees="ud")


@pytest.mark.parametrize(
    "settings",
    [
        {"train_file": "masc:dev"},
        {"dataset_name": "masc"},
        {"dataset_name": "starter", "unlabeled_file": "masc:test"},
    ],
)
def test_masc_is_never_trained_on(load, settings):
    with pytest.raises(InputError, match="benchmark only"):
        load(**settings)


def test_a_script_data_set_is_read_from_its_parquet_copy_and_not_cached(
    load, tmp_path, monkeypatch
):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    (tmp_path / "onto").mkdir()
    (tmp_path / "onto" / "onto.py").touch()
    with pytest.raises(InputError, match="--dataset_revision refs/convert/parquet"):
        load(dataset_name=tmp_path / "onto")

    tags = [{"verb": "left", "frames": ["B-ARG0", "B-V"]}]
    for name in ("english_v4/train", "english_v4/validation", "english_v12/train"):
        row = {"document_id": name, "sentences": [{"words": [name, "left"], "srl_frames": tags}]}
        (tmp_path / "copy" / name).mkdir(parents=True)
        datasets.Dataset.from_list([row]).to_parquet(tmp_path / "copy" / name / "0000.parquet")
    copy = {"dataset_config_name": "english_v4", "dataset_revision": "refs/convert/parquet"}
    corpus = load(dataset_name=tmp_path / "copy", **copy)
    read = [record["words"][0] for record in corpus.train + corpus.dev]
    assert read == ["english_v4/train", "english_v4/validation"]
    assert not list(tmp_path.glob("cache/**/*.arrow"))
