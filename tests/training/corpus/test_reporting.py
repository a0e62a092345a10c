"""The senses of saying and believing, in PropBank's real frame files."""

from sgsrl.data.corpora.frame_files import read_rolesets
from sgsrl.training.corpus.reporting import find_reports


def test_verbnet_tells_who_speaks_and_which_role_is_said(shared):
    reports = find_reports(read_rolesets(shared))
    assert reports["say.01"] == reports["deny.01"] == (0, [1])
    assert reports["accuse.01"] == (0, [2])
    assert reports.keys().isdisjoint({"sell.01", "refuse.01", "ask.01", "want.01"})
