"""Learning from a teacher's labels."""

import itertools
import json
import os
import subprocess
import tracemalloc

import pytest
import torch

import sgsrl
from runs import (
    ROOT,
    assert_same_weights,
    flags,
    last_error,
    results,
    snapshot,
    starter,
    two_processes,
    write_records,
)
from sgsrl.core.network.crf import Crf
from sgsrl.data.builder import build_dataset
from sgsrl.evaluation.metrics import measure
from sgsrl.training.distilling import teacher_labels
from sgsrl.training.distilling.student_examples import TeacherLabelledSentences, tag_targets
from sgsrl.training.distilling.teacher import Teacher
from sgsrl.training.loaders import training_loader
from sgsrl.training.losses.distillation import TEMPERATURE, distillation_loss
from sgsrl.training.settings.arguments import SgsrlTrainingArguments
from support import labeller_of as plain_labeller
from support import records, tiny_model


def teacher_of(model, processor):
    labeller = plain_labeller(model, processor)
    return Teacher(labeller.scorer, labeller.examples)


def write_text(path, sentences):
    path.write_text("\n\n".join(" ".join(record["words"]) for record in sentences))
    return path


def taught_words(folder):
    files = sorted(folder.glob("*.jsonl"))
    return [json.loads(line)["words"] for file in files for line in file.read_text().splitlines()]


@pytest.fixture
def taught(trained, tmp_path, monkeypatch):
    """The settings of a run with a teacher, on a folder with several blocks of text."""
    monkeypatch.setattr(teacher_labels, "_BLOCK_WORDS", 120)
    (text := tmp_path / "texts").mkdir()
    write_text(text / "raw.txt", starter("dev", 40))
    return {"teacher": trained, "unlabeled_file": text, "load_best_model_at_end": False}


class TestLoss:
    ROLES, WORDS = 2, 3

    def paths(self, chain, emissions):
        """Return every path's log probability at the temperature, and its tags, one-hot."""
        tags = torch.tensor([*itertools.product(range(len(chain.end)), repeat=len(emissions))])
        scores = emissions[range(len(emissions)), tags].sum(1)
        scores = scores + chain.transitions[tags[:, :-1], tags[:, 1:]].sum(1)
        scores = scores + chain.start[tags[:, 0]] + chain.end[tags[:, -1]]
        return (scores / TEMPERATURE).log_softmax(0), torch.eye(len(chain.end))[tags]

    def draw(self):
        crf = Crf(self.ROLES, bio_transitions="forbidden").requires_grad_(False)
        for parameter in crf.parameters():
            parameter.normal_()
        return crf.chain(), 2 * torch.randn(self.WORDS, 1 + 2 * self.ROLES)

    def gradient(self, chain, emissions, targets):
        """Pad the frame with a word, which must get no gradient."""
        emissions, targets = (
            torch.cat([scores, 0 * scores[:1]])[None] for scores in (emissions, targets)
        )
        emissions.requires_grad_()
        loss = distillation_loss(chain, emissions, torch.tensor([self.WORDS]), targets)
        (gradient,) = torch.autograd.grad(loss, emissions)[0]
        assert gradient[-1].abs().max() < 1e-6
        return loss.item(), gradient[:-1]

    @pytest.mark.parametrize("seed", range(5))
    def test_the_gradient_is_that_of_the_cross_entropy_over_all_paths(self, seed):
        torch.manual_seed(seed)
        teacher, tags = self.paths(*self.draw())
        chain, emissions = self.draw()
        student, _ = self.paths(chain, emissions.requires_grad_())
        (wanted,) = torch.autograd.grad(-(teacher.exp() @ student) * TEMPERATURE**2, emissions)
        targets = torch.einsum("p,pwt->wt", teacher.exp(), tags)
        loss, gradient = self.gradient(chain, emissions.detach(), targets)
        torch.testing.assert_close(gradient, wanted, atol=1e-4, rtol=0)
        assert loss > 0.01

    @pytest.mark.parametrize("least", [0, 0.2, 1])
    def test_a_student_like_its_teacher_learns_nothing_whatever_tags_were_left_out(self, least):
        torch.manual_seed(0)
        chain, emissions = self.draw()
        paths, tags = self.paths(chain, emissions)
        marginals = torch.einsum("p,pwt->wt", paths.exp(), tags)
        loss, gradient = self.gradient(chain, emissions, marginals * (marginals > least))
        assert abs(loss) < 1e-4 and gradient.abs().max() < 1e-5


class TestTaughtSentences:
    def sentences(self, tmp_path, model, processor, senses=("cheer.01", "sell.01", "sell.02")):
        words = [record["words"] for record in records()]
        file = write_records(tmp_path / "labels.jsonl", teacher_of(model, processor).teach(words))
        return TeacherLabelledSentences([file], processor.examples, senses=senses)

    @pytest.mark.parametrize("max_subwords", [128, 12])
    def test_the_teacher_itself_has_nothing_to_learn_also_in_windows(self, tmp_path, max_subwords):
        model, processor = tiny_model(
            max_subwords=max_subwords, guidance="none", predicate_in_v=False
        )
        with torch.no_grad():
            model.finder.bias += 1
        senses = processor.examples.lexicon.senses
        examples = self.sentences(tmp_path, model, processor, senses).read([2, 0, 1])
        assert (len(examples) > 3) == (max_subwords == 12)
        batch = processor.collate(examples)
        outputs = model(**batch)
        targets = tag_targets(examples, processor.examples.tag_ids)
        lengths = (batch["word_ends"] > 0).sum(1)[outputs.predicates[:, 0]]
        student = model.crf.chain(), outputs.emissions, lengths
        assert len(targets) > 3 and outputs.loss_sums["tags"] == 0
        assert distillation_loss(*student, targets) < 0.02 * distillation_loss(
            *student, targets.roll(1, 2)
        )

    def test_a_sense_that_the_teacher_cannot_name_is_not_learnt_against(self, tmp_path):
        _, processor = tiny_model()
        spans = [{"role": "V", "start": 0, "end": 1}]
        frame = {"predicate": 0, "sense": "sell.02", "spans": spans, "tag_scores": [{}, {}]}
        file = write_records(tmp_path / "l.jsonl", [{"words": ["sold", "out"], "frames": [frame]}])
        names = processor.examples.lexicon.senses
        for known in (["sell.02"], ["sell.01", "sell.02"], ["sell.02", "sell_out.03"]):
            (example,) = TeacherLabelledSentences([file], processor.examples, senses=known).read(
                [0]
            )
            candidates = [names[sense] for _, _, sense, _ in example["candidates"]]
            assert candidates == known and candidates[example["sense_labels"][0]] == "sell.02"

    @pytest.mark.parametrize("weight", [0, 1, 2])
    def test_an_epoch_has_each_gold_sentence_as_often_as_its_weight(self, tmp_path, weight):
        model, processor = tiny_model()
        taught = self.sentences(tmp_path, model, processor)
        gold = build_dataset(records(), processor.examples)
        args = SgsrlTrainingArguments(output_dir=str(tmp_path), gold_weight=weight)
        batches = training_loader([(gold, 1.0)], list, args, taught=taught)
        examples = [example for batch in batches for example in batch]
        seen = [example["input_ids"] for example in examples if "tag_scores" not in example]
        assert sorted(seen) == sorted(list(gold["input_ids"]) * weight)
        assert len(examples) - len(seen) == 3

    def test_memory_grows_by_a_few_bytes_a_word(self, tmp_path):
        _, processor = tiny_model()
        record = {"words": ["ravi", "left"] * 8, "frames": []}
        file = write_records(tmp_path / "labels.jsonl", [record] * 500)

        def peak(copies):
            tracemalloc.start()
            TeacherLabelledSentences([file] * copies, processor.examples, senses=[])
            size = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return size

        assert 0 < (peak(9) - peak(1)) / (8 * 500 * 16) < 3


def test_a_new_student_learns_roles_predicates_senses_and_trees_from_the_teacher_alone(
    train, trained, tmp_path
):
    sentences = [{"words": record["words"]} for record in starter("train", 24)[15:]]
    text = write_records(tmp_path / "raw.jsonl", sentences)
    longer = {"num_train_epochs": 60, "eval_strategy": "no", "save_strategy": "no"}
    student = train(teacher=trained, unlabeled_file=text, gold_weight=0, **longer)
    wanted = [record | {"predicted": []} for record in sgsrl.load(trained).label(sentences)]
    figures = measure(wanted, sgsrl.load(student).label(sentences), seqeval=False)
    learnt = {name: figures[name] for name in ("f1", "predicate_f1", "sense_accuracy", "uas")}
    assert min(learnt.values()) > 0.7, learnt
    words = sum(len(record["words"]) for record in sentences)
    assert results(student)["taught_words"] == words
    assert f"teacher model's labels for {words} words" in (student / "README.md").read_text()
    assert "teacher-labels/" in (student / ".gitignore").read_text()


def test_rewrites_of_taught_sentences_have_spans_and_stay_out_with_their_originals(
    ready_model, tmp_path
):
    teacher = Teacher.open(ready_model, torch.device("cpu"))
    plain = ["The", "clerk", "signed", "the", "lease", "."]
    soft, *rewritten = taught = teacher.teach([plain], rewrites=3)
    assert "original" not in soft and [record["original"] for record in rewritten] == [plain] * 3
    file = write_records(tmp_path / "labels.jsonl", [*taught, {"words": ["Hi"], "frames": []}])
    for example in TeacherLabelledSentences([file], teacher.examples, senses=[]).read([1, 2, 3]):
        assert "tag_scores" not in example and max(map(max, example["labels"])) > 0
    kept = TeacherLabelledSentences([file], teacher.examples, senses=[], held_out={tuple(plain)})
    assert len(kept) == 1


def test_more_teachers_vote_on_the_tags_that_the_first_has_and_on_nothing_else():
    roles = ["ARG0", "ARG1", "V"]
    first = teacher_of(*tiny_model(shared_layers=2, roles=roles))
    second = teacher_of(*tiny_model("roberta", seed=1, roles=["ARG1", "ARG2", "V"]))
    sentences, compared = [record["words"] for record in records()], 0
    for alone, voted in zip(
        first.teach(sentences), first.teach(sentences, voters=[second]), strict=True
    ):
        for single, mean in zip(alone["frames"], voted["frames"], strict=True):
            asked = {"predicate": single["predicate"], "sense": single["sense"]}
            (other,) = second.label([{"words": alone["words"], "frames": [asked]}])[0]["frames"]
            votes = single.pop("tag_scores"), other["tag_scores"], mean.pop("tag_scores")
            for one, two, found in zip(*votes, strict=True):
                tags = (one | two).keys() - {"B-ARG2", "I-ARG2"}
                wanted = {tag: (one.get(tag, 0) + two.get(tag, 0)) / 2 for tag in tags}
                assert found == pytest.approx(wanted, abs=0.002)
                compared += one != found
        assert voted == alone
    assert compared


def test_a_run_with_two_teachers_has_labels_of_its_own(train, taught, ready_model, tmp_path):
    kept = taught | {"teacher_labels": tmp_path / "kept", "max_steps": 1}
    train("one", **kept)
    alone = {path.read_text() for path in (tmp_path / "kept").glob("*.jsonl")}
    train("two", **kept | {"teacher": [taught["teacher"], ready_model]})
    both = {path.read_text() for path in (tmp_path / "kept").glob("*.jsonl")}
    assert alone < both and len(both) == 2 * len(alone)


def test_a_stopped_teacher_goes_on_and_labels_no_sentence_twice(train, taught, monkeypatch):
    whole = train("whole", **taught)
    blocks, teach = [], Teacher.teach

    def stopping(self, sentences, *others):
        if len(blocks) == 2:
            blocks.append([])
            raise KeyboardInterrupt
        blocks.append(sentences)
        return teach(self, sentences, *others)

    monkeypatch.setattr(Teacher, "teach", stopping)
    train("stopped", **taught, status=130)
    resumed = train("stopped", **taught)
    assert sorted(itertools.chain(*blocks)) == sorted(taught_words(whole / "teacher-labels"))
    assert snapshot(resumed / "teacher-labels") == snapshot(whole / "teacher-labels")
    assert_same_weights(resumed, whole)


def test_a_student_resumed_with_a_loader_worker_ends_as_an_unbroken_one(train, taught):
    whole = train("whole", **taught, save_steps=3, save_total_limit=9)
    resumed = {"resume_from_checkpoint": whole / "checkpoint-3", "dataloader_num_workers": 1}
    assert_same_weights(train("resumed", **taught, **resumed), whole)


def test_labels_serve_another_run_but_not_another_teacher_or_text(train, taught, tmp_path):
    kept = taught | {"teacher_labels": tmp_path / "kept", "max_steps": 1}

    def files():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "kept").iterdir()}

    other = train("half", **kept, unlabeled_fraction=0.5)
    half = files()
    train("all", **kept)
    whole = files()
    assert half.items() < whole.items() and abs(len(half) - len(whole) / 2) <= 1
    write_text(taught["unlabeled_file"] / "raw.txt", starter("dev", 39))
    train("shorter", **kept)
    assert (
        len(files()) <= len(whole) + 1
        and results(tmp_path / "shorter")["taught_words"]
        < (results(tmp_path / "all")["taught_words"])
    )
    before = len(files())
    train("other", **kept | {"teacher": other})
    assert len(files()) >= before + len(whole) - 1


def test_sentences_of_dev_and_overlong_ones_are_not_learnt(train, trained, tmp_path):
    unseen, dev = starter("dev", 2), starter("train", 15)
    long = {"words": ["and"] * (teacher_labels.MAX_WORDS + 1)}
    text = write_records(tmp_path / "raw.jsonl", [*dev, long, *unseen])
    folder = train(teacher=trained, unlabeled_file=text)
    assert results(folder)["taught_words"] == sum(len(record["words"]) for record in unseen)


def test_the_student_gets_the_roles_that_only_its_teacher_has(train, taught, trained, tmp_path):
    few = write_records(tmp_path / "few.jsonl", starter("train", 1))
    student = train(**taught, train_file=few, max_steps=2)
    assert sgsrl.load(student).settings.roles == sgsrl.load(trained).settings.roles


def test_two_processes_share_the_labelling(settings, trained, tmp_path):
    sentences = [{"words": [str(n)] + ["."] * 92} for n in range(180)]
    text = write_records(tmp_path / "raw.jsonl", sentences)
    changes = {"teacher": trained, "unlabeled_file": text, "output_dir": tmp_path / "out"}
    command, environment = two_processes()
    command += [ROOT / "run_srl.py", *flags(**settings | changes, max_steps=2)]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=200)
    assert len([*(tmp_path / "out" / "teacher-labels").glob("*.jsonl")]) == 2
    assert results(tmp_path / "out")["taught_words"] == 180 * 93


def test_mistakes_are_named_before_anything_is_labelled(train, taught, trained, tmp_path, capsys):
    os.mkfifo(pipe := tmp_path / "pipe.txt")
    (tmp_path / "empty.txt").write_text("\n")
    blind = train("blind", predicates_weight=0, max_steps=1)
    for changes, message in [
        ({"unlabeled_file": None}, "give --unlabeled_file"),
        ({"teacher": None, "gold_weight": 2}, "gold_weight needs a teacher"),
        ({"syntactic_weight": 1}, "not from a teacher"),
        ({"unlabeled_fraction": 0}, "above 0 and at most 1"),
        ({"unlabeled_file": pipe}, "cannot be a pipe"),
        ({"unlabeled_file": tmp_path / "empty.txt"}, "holds no sentence"),
        ({"unlabeled_file": tmp_path}, "would be read as part of the input"),
        ({"unlabeled_file": "masc:dev"}, "MASC is a benchmark only"),
        ({"teacher": blind}, "not trained to find predicates"),
        ({"trees": "thesis"}, "has ud trees, and this run thesis"),
        ({"teacher": "english", "trees": "thesis"}, "the teacher english has ud trees"),
        ({"output_dir": trained, "overwrite_output_dir": True}, "is this run's teacher"),
    ]:
        train(**taught | changes, status=1)
        assert message in last_error(capsys)
    assert not [*tmp_path.rglob("teacher-labels"), *trained.rglob("teacher-labels")]


def test_a_damaged_file_of_labels_is_named(train, taught, capsys):
    folder = train(**taught, max_steps=1)
    file = next((folder / "teacher-labels").glob("*.jsonl"))
    file.write_bytes(file.read_bytes()[:-9])
    train(**taught, overwrite_output_dir=True, status=1)
    assert f"{file} is damaged" in last_error(capsys)
