"""The ranking and the graph count facts and claims apart, and leave out the rest."""

import io

import networkx
import pytest

from sgsrl.events.counts import EventCounts
from support import frame

TEXT = (
    "Acme sued the city. Acme sued the city again. Police said that Acme sued the city. "
    "Acme will sue the mayor. Acme did not sue the union. Acme is a firm. "
    "Acme offered a loan to the city. The mayor was arrested. He left the city. "
    "Someone stole the van."
)


def test_the_ranking(srl):
    assert [row[:5] for row in EventCounts(srl(TEXT, entities=False)).ranking()] == [
        (2, "Acme", "sue", "city", "fact"),
        (1, "Acme", "sue", "city", "claimed"),
        (1, "Acme", "offer", "loan; city", "fact"),
        (1, "", "arrest", "mayor", "fact"),
        (1, "", "steal", "van", "fact"),
    ]


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_the_edges_of_one_pair_stay_apart(srl, kind):
    file = io.BytesIO()
    EventCounts(srl(TEXT, entities=False)).write_graph(file, kind)
    graph = getattr(networkx, f"read_{kind}")(io.BytesIO(file.getvalue()))
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    labels = sorted(data["label"] for *_, data in graph.in_edges("city", data=True))
    assert labels == ["offer", "sue", "sue (claimed)"]
    assert graph.has_edge("(nobody named)", "mayor")
    found = {data["label"]: (data["status"], data["count"]) for *_, data in graph.edges(data=True)}
    assert (found["sue"], found["sue (claimed)"]) == (("fact", 2), ("claimed", 1))


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({}, 1),
        ({"happened": 0.9, "negated": False, "source": None, "parent": None}, 1),
        ({"negated": True}, 0),
        ({"happened": 0.4}, 0),
        ({"source": {"start": 0, "end": 1}}, 0),
        ({"parent": 0}, 0),
        ({"status": None}, 0),
    ],
)
def test_without_a_status_only_a_frame_beyond_doubt_is_a_fact(keys, count):
    sale = frame(1, "sell.01", ARG0=(0, 1), ARG1=(2, 3)) | keys
    record = {"words": ["Ravi", "sold", "vans"], "frames": [sale]}
    assert len(list(EventCounts([record]).ranking())) == count
