"""Writes a networkx graph as GEXF or GraphML, and mends what the format's schema would refuse."""

import re
from typing import Any, BinaryIO

_NOT_IN_ID = re.compile(r"[^A-Za-z0-9.-]")


def write_gexf(graph: Any, file: BinaryIO) -> None:
    """Write GEXF 1.3, the first version in which an edge has a `kind`."""
    from networkx.readwrite.gexf import GEXFWriter  # networkx is slow to import.

    writer = GEXFWriter(graph, version="1.3")
    # networkx adds a `name` that the schema lacks, and a schema location in a wrong namespace.
    del writer.graph_element.attrib["name"]
    writer.xml.attrib = {key: writer.xml.get(key) for key in ("xmlns", "version")}
    # Gephi merges the edges of one pair of nodes unless they differ in kind.
    for edge in writer.xml.iter("edge"):
        edge.set("kind", edge.get("label"))
    writer.write(file)


def write_graphml(graph: Any, file: BinaryIO) -> None:
    """Write GraphML. The edges' keys become their ids, so they must be unique in the graph."""
    import networkx

    networkx.write_graphml_xml(networkx.relabel_nodes(graph, _node_id), file)


def _node_id(name: object) -> str:
    """Return an XML name token, which is all that GraphML allows. No two names get the same one."""
    return _NOT_IN_ID.sub(
        lambda match: "_" if match[0] == " " else f":{ord(match[0]):x}:", str(name)
    )
