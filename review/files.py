"""What a workbook and Label Studio's tasks share, as drafts for a person to correct."""

from collections.abc import Iterable, Iterator

from ..core.errors import InputError
from ..core.frames.glosses import readable_roleset
from ..core.schema import Frame, Located, Record, without
from ..core.storage.safe_writing import is_stream
from ..core.tags import is_core_role
from ..data.formats import FORMATS
from ..data.output import Output


def check_review_file(output: Output) -> None:
    """Refuse an output that is not a new, plain file."""
    path = output.path
    if path is None or is_stream(path) or path.suffix.lower() in (".gz", ".xml"):
        example = f"review{FORMATS[output.format].review_ending}"
        raise InputError(f"the {output.format} format needs a file as --output, such as {example}")
    if path.exists():
        raise InputError(f"{path} exists, and may hold corrections: choose another name")


def reviewable(sentences: Iterable[Located], output: Output) -> Iterator[Located]:
    """Pass over the inputs without text, and refuse a sentence whose words cannot be shown."""
    for location, record in sentences:
        if record.get("wordless") or not all(word.strip() for word in record["words"]):
            raise InputError(f"{location}: the {output.format} format needs words, and none blank")
        if record.get("multiword_tokens"):  # A person marks words, so each must be in sight.
            record = without(record, "text", "multiword_tokens")
        if record["words"]:
            yield location, record


def is_gold(record: Record) -> bool:
    """Tell whether a record's frames are a corpus's labels, and not a model's."""
    return record.get("frames") is not None and record.get("predicted") is None


def role_meanings(frame: Frame, output: Output) -> str:
    """Return what the frame's core roles mean, one on each line, by the lexicon if it has them."""
    if roleset := output.lexicon and readable_roleset(output.lexicon, frame.get("sense") or ""):
        lines = [f"ARG{number}: {text}" for number, (_, text) in roleset.roles.items()]
        return "\n".join([f"({roleset.definition})", *lines])
    spans = (span for span in frame.get("spans") or [] if is_core_role(span["role"]))
    return "\n".join(f"{span['role']}: {span['gloss']}" for span in spans if span.get("gloss"))
