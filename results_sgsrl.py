"""What labelling one input gives."""

from .records_sgsrl import Record


class Sentences(list[Record]):
    """The labelled records of one input, in order."""
