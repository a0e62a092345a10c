"""The pronouns of the third person, by gender, and those that point back to the subject."""

FEMININE = frozenset({"she", "her", "hers", "herself"})
MASCULINE = frozenset({"he", "him", "his", "himself"})
THIRD_PERSON = (
    FEMININE | MASCULINE | {"it", "its", "itself", "they", "them", "their", "theirs", "themselves"}
)
GENDERS = dict.fromkeys(FEMININE, "f") | dict.fromkeys(MASCULINE, "m")
# The last three head `each other` and `one another`, whichever way those are parsed.
REFLEXIVES = frozenset(
    {"myself", "yourself", "himself", "herself", "itself", "oneself", "themself"}
    | {"ourselves", "yourselves", "themselves", "each", "other", "another"}
)
