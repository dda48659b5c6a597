"""GraphML, GML, GEXF, Pajek and adjacency lists, which networkx parses, become rows."""

import io
import re
from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np

from ..arrays.attributes import suggestion
from ..errors import InputError, LSGMError
from .edge_table import weights
from .notes import NOTES_KEY, Note
from .opening import Content, check_size
from .options import ReadOptions, hint
from .rows import Attributes, EdgeRows, NodeRows
from .table import Column, Table, objects

_SIGNS = {
    "graphml": rb"(?s)\s*<.*?\bgraphml\b",
    "gexf": rb"(?s)\s*<.*?\bgexf\b",
    "gml": rb"(?:\s*(?:#|Creator|Version).*\n)*\s*graph\s*\[",
    "pajek": rb"(?i)(?:\s*%.*\n)*\s*\*(?:network|vertices)\b",
    "adjlist": rb"#.*\n# GMT .*\n#",  # the comment that networkx writes
}
_SUFFIXES = {"graphml": "graphml", "gexf": "gexf", "gml": "gml", "adjlist": "adjlist"}


def graph_format(content: Content) -> str | None:
    """The graph format that the file's start or name shows, if any."""
    start = content.data[:4000].removeprefix(b"\xef\xbb\xbf")
    for name, sign in _SIGNS.items():
        if re.match(sign, start):
            return name
    if re.match(rb'\s*(<[?!]\w|<html|\{\s*"|\[\s*[\[{]|%%MatrixMarket)', start):
        raise InputError(
            f"{content.name} looks like XML, HTML, JSON or Matrix Market, which are not read. Save "
            f"it as CSV or GraphML or, if it is an edge list, pass {hint('format', 'edges')}."
        )
    return _SUFFIXES.get(content.name.lower().removesuffix(".gz").rpartition(".")[2])


def graph_rows(content: Content, form: str, options: ReadOptions, notes: list[Note]) -> EdgeRows:
    """The edges and nodes of a graph file. A GraphML file may hold one graph for each period."""
    try:
        graphs = _parse(content, form, bool(options.directed))
    except LSGMError:
        raise
    except Exception as error:  # networkx's parsers raise whatever a damaged file leads to
        reason = " ".join(str(error).split()) or "it ends too early"
        raise InputError(f"{content.name} is not readable as {form}: {reason}.") from None
    if not graphs or (len(graphs) > 1 and not options.panel):
        raise InputError(
            f"{content.name} holds {len(graphs)} graphs. If they are periods, read it as a panel, "
            f"with {hint('period', 'period')}."
        )
    if len({G.is_directed() for G in graphs}) > 1:
        raise InputError(f"{content.name} mixes directed and undirected graphs.")
    period = options.period or "period"
    nodes, edges = [], []
    for G in graphs:
        shared = {period: G.graph.pop(period)} if options.panel and period in G.graph else {}
        node_default = shared | G.graph.pop("node_default", {})
        edge_default = shared | G.graph.pop("edge_default", {})
        nodes += [(node, node_default | data) for node, data in G.nodes.data()]
        edges += [(u, v, edge_default | data) for u, v, data in G.edges.data()]
    table = Table(content.name, [], np.arange(1, len(edges) + 1), notes, unit="edge")
    roster = Table(content.name, [], np.arange(1, len(nodes) + 1), notes, unit="node")
    data, node_data = (_columns([row[-1] for row in rows]) for rows in (edges, nodes))

    def take(name: Hashable, option: str) -> Column:
        if name not in data and edges:
            raise InputError(
                f"{content.name}: no edge has {name!r}, for {hint(option, str(name))}. "
                f"{suggestion(name, data)}"
            )
        return Column.of_values(data.pop(name, []))

    when = node_when = None
    if options.panel:
        when = take(period, "period")
        node_when = Column.of_values(node_data.pop(period)) if period in node_data else None
    if options.weight or (options.weight is None and "weight" in data):
        data["weight"] = weights(table, take(options.weight or "weight", "weight"), options.decimal)
    graphs[0].graph.pop(NOTES_KEY, None)
    return EdgeRows(
        table,
        _labels([row[0] for row in edges]),
        _labels([row[1] for row in edges]),
        when,
        data,
        directed=graphs[0].is_directed(),
        nodes=NodeRows(roster, _labels([row[0] for row in nodes]), node_when, node_data),
        period_name=period,
        graph=graphs[0].graph if len(graphs) == 1 else {},
    )


def _labels(nodes: Sequence[Any]) -> Column:
    return Column.of_text(objects(list(map(str, nodes))))


def _columns(records: Sequence[dict[Any, Any]]) -> Attributes:
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: objects([record.get(key) for record in records]) for key in keys}


def _parse(content: Content, form: str, directed: bool) -> list[nx.Graph]:
    if form == "graphml":
        bare = b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        return list(nx.GraphMLReader()(string=content.data.replace(b"<graphml>", bare, 1)))
    if form == "gexf":
        G = nx.read_gexf(io.BytesIO(content.data))
        for node, data in G.nodes.data():
            if data.get("label") in (node, None):
                data.pop("label", None)
        return [G]
    text = content.text()
    if form == "gml":
        return [_gml(text)]
    if form == "pajek":
        return [_pajek(text, content.name)]
    lines = [line for line in text.split("\n") if line.strip()]
    parse = nx.parse_multiline_adjlist if "}\n" in text else nx.parse_adjlist
    return [parse(iter(lines), create_using=nx.DiGraph if directed else nx.Graph)]


def _gml(text: str) -> nx.Graph:
    # Other programs repeat edges without declaring a multigraph, and leave nodes unlabelled.
    if not re.search(r"\bmultigraph\s+1", text):
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    G = nx.parse_gml(text, label=None)
    labels = dict(G.nodes.data("label"))
    if None in labels.values() or len(set(map(str, labels.values()))) < len(G):
        return G
    for _, data in G.nodes.data():
        del data["label"]
    return nx.relabel_nodes(G, labels)


def _pajek(text: str, name: str) -> nx.Graph:
    # networkx reads the first section of ties to the end of the file, whatever follows it.
    text = re.sub(r"(?m)^\s*(%.*)?\n|^[ \t]+", "", text + "\n")
    text = re.sub(r"(?im)^\*(?:arcs|edges)\w*[ \t]*\n(?=\*|\Z)", "", text)
    sections = [word.lower() for word in re.findall(r"(?m)^\*(\w+)", text)]
    ties = [word for word in sections if word not in ("network", "vertices")]
    if len(ties) > 1 or not set(ties) <= {"arcs", "edges", "matrix"}:
        raise InputError(
            f"{name} has the Pajek sections {', '.join(ties)}. Save it with a single *Arcs or "
            f"*Edges section."
        )
    size = re.search(r"(?im)^\*vertices\s+(\d+).*\n", text)
    if size and text[size.end() : size.end() + 1] in ("*", ""):  # the vertices go unnamed
        check_size(name, 0, int(size[1]))
        numbered = "".join(f"{n} {n}\n" for n in range(1, int(size[1]) + 1))
        text = text[: size.end()] + numbered + text[size.end() :]
    G = nx.parse_pajek(text.rstrip("\n"))
    if size and len(G) != int(size[1]):
        raise InputError(
            f"{name} declares {size[1]} vertices and names {len(G)}. Give each its own label."
        )
    for _, data in G.nodes.data():
        data.pop("id", None)
    return G
