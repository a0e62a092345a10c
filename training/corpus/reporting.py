"""Finds the senses of saying and believing by their links to VerbNet (Kipper Schuler, 2005)."""

from collections.abc import Mapping

from ...core.features.lexicon import Report
from ...data.corpora.frame_files import FrameEntry

_SPEAKER_ROLES = ("agent", "cause")
# For each VerbNet class, the roles that hold what is said or believed.
_CONTENT_ROLES_BY_CLASS = {
    # transfer_mesg, tell, manner_speaking, say, complain, advise, confess, lecture, promise,
    # and indicate
    **dict.fromkeys(("37.1.1", "37.2", "37.3", "37.7", "37.8", "37.9", "37.10"), ("topic",)),
    **dict.fromkeys(("37.11", "37.13", "78"), ("topic",)),
    # declare, conjecture, consider and deduce
    **dict.fromkeys(("29.4", "29.5", "29.9", "97.2"), ("theme", "predicate", "attribute")),
    "81": ("attribute",),  # suspect, whose theme is the person
}


def find_reports(rolesets: Mapping[str, FrameEntry]) -> dict[str, Report]:
    """Return each reporting sense, with the argument numbers of its speaker and its content."""
    reports = {}
    for sense, entry in rolesets.items():
        links = [
            (number, role, content_roles)
            for number, subclass, role in entry.links
            if (content_roles := _CONTENT_ROLES_BY_CLASS.get(subclass.partition("-")[0]))
        ]
        speakers = {number for number, role, _ in links if role in _SPEAKER_ROLES}
        contents = {number for number, role, content_roles in links if role in content_roles}
        if speakers and (contents := contents - speakers):
            reports[sense] = Report(min(speakers), sorted(contents))
    return reports
