"""A few sentences with frames and mentions, as a model with a linker gives them."""

from scoring_cases import record

MARIA, BROTHER = "Maria Delgado", "Delgado 's brother"


def mention(start, end, head, form, name):
    entity = [MARIA, BROTHER, None].index(name) if name in (MARIA, BROTHER, None) else 3
    return {"start": start, "end": end, "head": head, "form": form, "name": name, "entity": entity}


def linked(text, tags, party, *mentions, **frame):
    """Return a sentence with one frame, whose first span has these bounds of a `party`."""
    result = record(tags, words=text.split(), mentions=[mention(*row) for row in mentions])
    result["frames"][0].update({"pos": "VERB", "status": "fact"} | frame)
    first = next(span for span in result["frames"][0]["spans"] if span["role"] != "V")
    first.update(head=party[1] - 1, parties=[{"start": party[0], "end": party[1]}])
    return result


STORY = [
    linked("Maria Delgado won", "B-ARG0 I-ARG0 B-V", (0, 2), (0, 2, 0, "name", MARIA)),
    linked("She paid", "B-ARG0 B-V", (0, 1), (0, 1, 0, "pronoun", MARIA)),
    linked("The mayor spoke", "B-ARG0 I-ARG0 B-V", (1, 2), (0, 2, 1, "description", MARIA)),
    linked("Delgado left", "B-ARG0 B-V", (0, 1), (0, 1, 0, "name", MARIA)),
    linked(
        "Delgado 's brother wept",
        "B-ARG0 I-ARG0 I-ARG0 B-V",
        (2, 3),
        (0, 3, 2, "description", BROTHER),
        (0, 2, 0, "name", MARIA),
    ),
    linked("He stole", "B-ARG0 B-V", (0, 1), (0, 1, 0, "pronoun", BROTHER)),
    linked("Later she lied", "O B-ARG0 B-V", (1, 2), (1, 2, 1, "pronoun", None)),
    linked(
        "Then her dog bit , she said",
        "O B-ARG0 I-ARG0 B-V O O O",
        (2, 3),
        (1, 2, 1, "pronoun", MARIA),
        (5, 6, 5, "pronoun", MARIA),
        status="claimed",
        source={"start": 5, "end": 6, "text": "she"},
    ),
]
