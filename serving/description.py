"""What the server's /docs page says. Its example answers come from the model that is served."""

from typing import Any

from ..core.language_codes import ENGLISH_CODE
from ..hub.handler import MAX_TEXTS, Answers
from .admission import MAX_REQUESTS, MAX_SECONDS

_EXAMPLE = '"Ravi sold the van," Mia said.'

_PARAMETERS = {
    "records": "Answer with a record for each sentence, which holds all its frames.",
    "statements": "Answer with a row for each clause, with a sentence that can stand alone.",
    "triples": "Answer with who did what to whom.",
    "quotes": "Answer with who said what.",
}
_ANSWER = """\
A text's answer is a list. If several parameters are true, it is an object with one list for each.
A list of texts gets a list of answers. Offsets count code points from 0, and exclude the end.

| asked for | each item of the list |
| --- | --- |
| nothing | A span of a sentence's main predicate. `entity_group` is its role, `word` its text, \
`start` and `end` its offsets, and `score` its probability. |
| `records` | A sentence, with its `words`, and one of `frames` for each predicate. A frame has a \
`sense`, such as `sell.01`, and `spans`. Their `start` and `end` count words, and their \
`char_start` and `char_end` are offsets. |
| `triples` | `subject`, `action` and `object` are short forms to count by. `head`, `relation` \
and `tail` are the words as written. The offsets are the predicate's. |
| `statements` | The keys of a triple, and `statement`, a sentence that is true to the text when \
it is read alone. `details` holds the other arguments. |
| `quotes` | The `speaker`, the `verb` of saying and the `quote`, which is `direct` if it gives \
the speaker's very words. |

The roles are PropBank's. `V` is the predicate, `ARG0` is usually the one who acts, and `ARG1` what
is acted on. An `ARGM-` role gives a circumstance, such as the time (`ARGM-TMP`).

**Read `status` before you take an event as true.** It is `fact` or `untrue` on the writer's word,
`claimed` or `denied` by someone else, who is the `source`, or `open` if nobody says either.
"""
_REFUSALS = {
    "400": "The request is malformed or has too much text.",
    "408": f"Its body took {MAX_SECONDS} seconds to arrive.",
    "413": "Its body is too large.",
    "503": f"The server is already handling {MAX_REQUESTS} requests: try again.",
}


def describe_labelling(answers: Answers, max_characters: int) -> dict[str, Any]:
    """Return the OpenAPI operation of `POST /`. Each example answer has its request's name."""
    text = {"type": "string"}
    parameters: dict[str, Any] = {
        name: {"type": "boolean", "description": meaning} for name, meaning in _PARAMETERS.items()
    }
    parameters["predicate"] = {
        "anyOf": [text, {"type": "integer"}],
        "description": "Label this word, or the one at this character offset.",
    }
    schema = {
        "type": "object",
        "required": ["inputs"],
        "properties": {
            "inputs": {"anyOf": [text, {"type": "array", "items": text, "maxItems": MAX_TEXTS}]},
            "parameters": {"type": "object", "properties": parameters},
        },
    }
    choices = [[], *([name] for name in _PARAMETERS), ["records", "triples"]]
    labeller = answers.labeller
    if labeller.options.language_for(labeller.settings) != ENGLISH_CODE:
        choices = [[], ["records"]]  # The tables of events need English.
    requests = {
        " and ".join(names) or "roles": {
            "inputs": _EXAMPLE,
            "parameters": dict.fromkeys(names, True),
        }
        for names in choices
    }
    responses = {"200": _json(_ANSWER, {name: answers(body) for name, body in requests.items()})}
    return {
        "summary": "Label a text",
        "description": f"A request may hold {max_characters:,} characters in {MAX_TEXTS} texts. "
        'A refused one gets `{"error": ...}`, which gives the cause.',
        "requestBody": _json("The text, and what to answer with.", requests, schema=schema)
        | {"required": True},
        "responses": responses | {code: {"description": why} for code, why in _REFUSALS.items()},
    }


def _json(description: str, examples: dict[str, Any], **more: Any) -> dict[str, Any]:
    content = {"examples": {name: {"value": value} for name, value in examples.items()}, **more}
    return {"description": description, "content": {"application/json": content}}
