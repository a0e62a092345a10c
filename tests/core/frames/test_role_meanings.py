import pytest

from sgsrl.core.frames.role_meanings import general_meaning


@pytest.mark.parametrize("role", ["ARGM-TMP", "AM-TMP", "C-ARGM-TMP", "R-AM-TMP"])
def test_every_spelling_of_a_role_has_one_meaning(role):
    assert general_meaning(role) == "when"


@pytest.mark.parametrize("role", ["Agent", "A9", "ARGM-XYZ", "C-Agent", "C-"])
def test_a_role_of_the_users_own_has_none(role):
    assert general_meaning(role) is None
