"""`--format allennlp` answers as AllenNLP's predictor would."""

import json

import pytest

from sgsrl.data.sources import read_records


@pytest.fixture
def answers(predict, ready_model):
    def answer(texts, *flags):
        lines = texts if flags else [json.dumps({"sentence": text}) for text in texts]
        printed = predict("--format", "allennlp", *flags, model=ready_model, stdin="\n".join(lines))
        return [json.loads(line) for line in printed.out.splitlines()]

    return answer


@pytest.mark.parametrize("flags", [[], ["--block_words", "1", "--input_format", "table"]])
def test_each_input_line_has_one_output_line(answers, flags, tmp_path, predict, ready_model):
    texts = ["", "Ravi sold the van. Mia left.", " ", "Jo came."]
    lines = "".join(json.dumps({"sentence": text}) + "\n" for text in texts)
    output = tmp_path / "out.jsonl"
    predict("--format", "allennlp", "--output", output, *flags, model=ready_model, stdin=lines)
    found = [json.loads(line) for line in output.read_text().splitlines()]
    assert found == answers(texts)
    assert [[verb["verb"] for verb in answer["verbs"]] for answer in found] == [
        [],
        ["sold", "left"],
        [],
        ["came"],
    ]
    assert found[1]["verbs"][1]["tags"] == ["O"] * 5 + ["B-ARG0", "B-V", "O"]
    assert len(list(read_records(output))) == 2


def test_so_has_each_line_of_a_text_read_by_lines(answers):
    found = answers(["Jo came. Mia left.", "Al ran."], "--lines")
    assert [len(answer["words"]) for answer in found] == [6, 3]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (
            "Jo could make a decision.",
            "[ARG0: Jo] [ARGM-MOD: could] [V: make] [ARG1: a decision] .",
        ),
        (
            "Mia took a long walk yesterday.",
            "[ARG0: Mia] [V: took] [ARG1: a long walk] [ARGM-TMP: yesterday] .",
        ),
    ],
)
def test_only_verbs_are_verbs_and_a_light_one_has_its_nouns_arguments(answers, text, description):
    (found,) = answers([text])
    assert [verb["description"] for verb in found["verbs"]] == [description]
