import pytest

from sgsrl.records_sgsrl import InputError
from sgsrl.training.arguments import RECIPES, parse_arguments


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_recipe_parses_by_path_and_by_name(recipe):
    by_path, by_name = parse_arguments([str(recipe)]), parse_arguments([recipe.stem])
    assert by_path.given == by_name.given
    assert by_path.training.do_train and by_path.training.output_dir == f"outputs/{recipe.stem}"


def test_flags_override_the_recipe():
    argv = "ewt-thesis --learning_rate 0.5 --per_device_train_batch_size 4 --train_file a.jsonl"
    model, data, training, _ = parse_arguments(argv.split())
    assert (model.guidance, model.mark_predicate) == ("predicate", False)
    assert (training.learning_rate, training.weight_decay) == (0.5, 1e-4)
    assert training.predicates_per_batch is None
    assert data.dataset_name is None and not training.do_eval


def test_a_recipe_as_people_type_it(tmp_path):
    path = tmp_path / "mine.yml"
    text = "\ufeffdataset_name: ewt\r\nlearning_rate: 2e-5\r\nsave_strategy: no\r\nguidance: none"
    path.write_bytes(text.encode())
    model, _, training, _ = parse_arguments([str(path)])
    assert (training.learning_rate, training.save_strategy) == (2e-5, "no")
    assert model.guidance == "none"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("learning_rat: 1", "did you mean learning_rate"),
        ("guidance: parents", "invalid choice"),
        ("num_train_epochs: three", "invalid float"),
        ("a: [", "line 1"),
        ("- a", "name: value"),
    ],
)
def test_a_bad_recipe_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=rf"(?s)bad\.yaml.*{cause}"):
        parse_arguments([str(path)])
