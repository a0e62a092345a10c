"""The pronouns of the third person, by gender."""

FEMININE = frozenset({"she", "her", "hers", "herself"})
MASCULINE = frozenset({"he", "him", "his", "himself"})
THIRD_PERSON = (
    FEMININE | MASCULINE | {"it", "its", "itself", "they", "them", "their", "theirs", "themselves"}
)
GENDERS = dict.fromkeys(FEMININE, "f") | dict.fromkeys(MASCULINE, "m")
