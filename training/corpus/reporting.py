"""Finds the senses of saying and believing by their links to VerbNet (Kipper Schuler, 2005)."""

from collections.abc import Mapping

from ...core.features.lexicon import Report
from ...data.corpora.frame_files import FrameEntry

_SPEAKERS = ("agent", "cause")
# VerbNet's classes, each with its roles that hold what is said or believed.
_CLASSES = {
    # transfer_mesg, tell, manner_speaking, say, complain, advise, confess, lecture, promise,
    # and indicate
    **dict.fromkeys(("37.1.1", "37.2", "37.3", "37.7", "37.8", "37.9", "37.10"), ("topic",)),
    **dict.fromkeys(("37.11", "37.13", "78"), ("topic",)),
    # declare, conjecture, consider and deduce
    **dict.fromkeys(("29.4", "29.5", "29.9", "97.2"), ("theme", "predicate", "attribute")),
    "81": ("attribute",),  # suspect, whose theme is the person
}


def find_reports(rolesets: Mapping[str, FrameEntry]) -> dict[str, Report]:
    reports = {}
    for sense, entry in rolesets.items():
        speakers, contents = set(), set()
        for number, subclass, role in entry.links:
            if said := _CLASSES.get(subclass.partition("-")[0]):
                if role in _SPEAKERS:
                    speakers.add(number)
                elif role in said:
                    contents.add(number)
        if speakers and (contents := contents - speakers):
            reports[sense] = Report(min(speakers), sorted(contents))
    return reports
