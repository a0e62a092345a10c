"""The graph files have the properties that the schemas of GEXF 1.3 and GraphML 1.0 demand."""

import io
import re
from xml.etree import ElementTree

from hypothesis import example, given, strategies

from sgsrl.events.counts import EventCounts
from support import frame

# For each element that we write: the attributes that it must have, and those that it may have.
GEXF = {
    "gexf": ("version", ""),
    "meta": ("", "lastmodifieddate"),
    "creator": ("", ""),
    "graph": ("", "defaultedgetype mode"),
    "attributes": ("class", "mode"),
    "attribute": ("id title type", ""),
    "nodes": ("", ""),
    "node": ("id", "label"),
    "edges": ("", ""),
    "edge": ("source target", "id label weight kind"),
    "attvalues": ("", ""),
    "attvalue": ("for value", ""),
}
GRAPHML = {
    "graphml": ("", "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"),
    "key": ("id", "for attr.name attr.type"),
    "graph": ("edgedefault", ""),
    "node": ("id", ""),
    "edge": ("source target", "id"),
    "data": ("key", ""),
}
NAMES = strategies.lists(strategies.text("Zz é_:&<\"'2\x01\uffff東", min_size=1), max_size=6)


def written(names, kind, namespace, elements):
    """Return the root of a graph in which each name bought and sold a van."""
    records = [
        {"words": [name, verb, "vans"], "frames": [frame(1, sense, ARG0=(0, 1), ARG1=(2, 3))]}
        for name in names
        for verb, sense in (("bought", "buy.01"), ("sold", "sell.01"))
        if name.strip()
    ]
    file = io.BytesIO()
    EventCounts(records).write_graph(file, kind)
    root = ElementTree.fromstring(file.getvalue())
    for element in root.iter():
        required, optional = map(str.split, elements[element.tag.removeprefix(f"{{{namespace}}}")])
        assert {*required} <= element.attrib.keys() <= {*required, *optional}
    for tag in "node", "edge", "key", "attribute":
        assert len(values(root, tag, "id")) == len({*values(root, tag, "id")})
    ends = {*values(root, "edge", "source"), *values(root, "edge", "target")}
    assert ends == {*values(root, "node", "id")}
    return root


def values(root, tag, attribute):
    return [element.get(attribute) for element in root.iterfind(f".//{{*}}{tag}")]


@given(NAMES)
def test_gexf_fits_its_schema_and_gives_parallel_edges_different_kinds(names):
    root = written(["Ravi", *names], "gexf", "http://gexf.net/1.3", GEXF)
    assert root.get("version") == "1.3"
    parts = [part.tag.partition("}")[2] for part in root.find("{*}graph")]
    assert parts == ["attributes", "attributes", "nodes", "edges"]
    assert {*values(root, "attribute", "type")} <= {"string", "long", "double"}
    assert {*values(root, "attvalue", "for")} <= {*values(root, "attribute", "id")}
    edges = [
        *zip(*(values(root, "edge", key) for key in ("source", "target", "kind")), strict=True)
    ]
    assert len(edges) == len({*edges}) and {kind for *_, kind in edges} == {"buy", "sell"}


@given(NAMES)
@example(["Z z", "Z_z", "Z:5f:z"])
def test_graphml_fits_its_schema_and_keeps_every_name(names):
    root = written(names, "graphml", "http://graphml.graphdrawing.org/xmlns", GRAPHML)
    assert root[-1].tag.endswith("}graph")
    for tag, attribute in ("node", "id"), ("edge", "id"), ("key", "id"), ("key", "attr.name"):
        assert all(re.fullmatch(r"[\w.:-]+", v, re.ASCII) for v in values(root, tag, attribute))
    assert {*values(root, "key", "attr.type")} <= {"string", "long", "double"}
    assert {*values(root, "data", "key")} <= {*values(root, "key", "id")}
    gexf = written(names, "gexf", "http://gexf.net/1.3", GEXF)
    label = root.find("{*}key[@for='node'][@attr.name='label']")
    labels = [node.findtext(f"*[@key='{label.get('id')}']") for node in root.iterfind(".//{*}node")]
    assert labels == values(gexf, "node", "label")
