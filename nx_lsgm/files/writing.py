"""Write graphs, panels and tables, so that the readers give them back."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, as_panel, is_panel
from ..arrays.options import check_choice
from ..errors import DataWarning, InputError, warn
from .atomic import PathLike, write_files, write_text
from .labels import label_keys, parse_labels
from .notes import NOTES_KEY
from .spreadsheet import Verbatim, csv_text, guard
from .table import Column, objects
from .values import is_missing, is_number

__all__ = ["network_text", "table_text", "write_network", "write_table", "write_text"]

Graphs = dict[Any, nx.Graph]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_network(
    G_or_panel: nx.Graph | Panel,
    path: PathLike,
    *,
    nodes: PathLike | None = None,
    format: str | None = None,
) -> None:
    """Write a graph or a panel as GraphML or CSV, whole or not at all.

    ``read_network`` or ``read_panel`` gives back the nodes, edges, direction and attributes.
    Labels may be integers, text or tuples of them, as in a flipped graph.

    Parameters
    ----------
    path : path
        Its ending, ``.graphml`` or ``.csv`` and then ``.gz`` if wanted, chooses the format.
    nodes : path, optional
        Where to write the node attributes, which a CSV of edges cannot hold.
    format : {"graphml", "csv"}, optional
        For a path with another ending.

    Examples
    --------
    >>> import tempfile
    >>> import nx_lsgm as lsgm
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_network(nx.line_graph(nx.path_graph(3)), f"{folder}/line.csv")
    ...     sorted(lsgm.read_network(f"{folder}/line.csv"))
    [(0, 1), (1, 2)]
    """
    write_files(network_files(G_or_panel, path, nodes, format or network_format(path)))


def network_format(path: PathLike) -> str:
    """The format that a file's name asks for."""
    format = os.fspath(path).lower().removesuffix(".gz").rpartition(".")[2]
    if format not in ("graphml", "csv"):
        raise InputError(
            f"Cannot tell the format of {path}. End its name in .graphml or .csv, or pass "
            f'format="csv".'
        )
    return format


def network_files(
    data: nx.Graph | Panel, path: PathLike, nodes: PathLike | None, format: str
) -> dict[PathLike, str]:
    """What ``write_network`` would write, by path."""
    if nodes is None:
        return {path: network_text(data, format)}
    if os.path.realpath(nodes) == os.path.realpath(path):
        raise InputError(f"The edges and the nodes cannot both go to {path}.")
    graphs, labels = _prepare(data, format)
    text = (_edge_csv if format == "csv" else _graphml)(graphs, labels, is_panel(data))
    return {path: text, nodes: _node_csv(graphs, labels, is_panel(data))}


def network_text(data: nx.Graph | Panel, format: str = "csv") -> str:
    """What ``write_network`` would write, for standard output."""
    graphs, labels = _prepare(data, format)
    if format == "graphml":
        return _graphml(graphs, labels, is_panel(data))
    if any(found for G in graphs.values() for _, found in G.nodes.data()):
        warn(
            "A CSV of edges leaves out the nodes' attributes. To keep them, write GraphML or "
            'pass nodes="nodes.csv".',
            DataWarning,
        )
    return _edge_csv(graphs, labels, is_panel(data))


def write_table(
    table: pd.DataFrame | pd.Series, path: PathLike, *, index: bool | None = None
) -> None:
    """Write a table as CSV for a spreadsheet, whole or not at all.

    Text that starts with ``=``, ``+``, ``-`` or ``@`` gets an apostrophe in front, so that it
    cannot act as a formula. The index is written unless it only numbers the rows.
    """
    write_text(table_text(table, index=index), path)


def table_text(table: pd.DataFrame | pd.Series, *, index: bool | None = None) -> str:
    """What ``write_table`` would write.

    >>> print(table_text(pd.DataFrame({"name": ["=1+1"], "score": [-2.5]})), end="")
    "name","score"
    "'=1+1",-2.5
    """
    frame = table.to_frame() if isinstance(table, pd.Series) else table
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a DataFrame or a Series, not {type(table).__name__}.")
    if index is None:
        index = frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame)))
    levels = range(frame.index.nlevels if index else 0)
    columns = [*map(frame.index.get_level_values, levels), *(cells for _, cells in frame.items())]
    header = [*(frame.index.names[level] for level in levels), *frame.columns]
    return csv_text(chain([header], zip(*columns, strict=True)))


def _prepare(data: nx.Graph | Panel, format: str) -> tuple[Graphs, dict[Hashable, Any]]:
    """The graphs, and how to spell each label: plainly, or as Python does if that is needed."""
    check_choice("format", format, ("graphml", "csv"))
    graphs = as_panel(data)
    nodes = list(dict.fromkeys(chain.from_iterable(graphs.values())))
    values = list(map(_plain, nodes))
    if all(type(value) is int for value in values):
        return graphs, dict(zip(nodes, values, strict=True))
    for spell in (str, repr):
        texts = list(map(spell, values))
        cells = Column.of_text(objects([guard(text) for text in texts]))
        if all(texts) and "\r" not in "".join(texts) and parse_labels(label_keys(cells)) == values:
            return graphs, dict(zip(nodes, texts, strict=True))
    texts = list(map(str, values))
    if len(set(label_keys(Column.of_text(objects(texts)))) - {""}) < len(nodes):
        raise InputError("Two nodes have the same label when written as text. Relabel them.")
    warn("Labels other than integers, text and tuples of them are written as text.", DataWarning)
    return graphs, dict(zip(nodes, texts, strict=True))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value


def _scalars(record: dict[Any, Any], as_text: set[Any]) -> dict[str, Any]:
    """The attributes as numbers, truth values and text. ``as_text`` collects what was neither."""
    kept = {}
    for name, value in record.items():
        value = _plain(value)
        if pd.isna(value) is True:
            continue
        if not isinstance(value, int | float | str):
            as_text.add(name)
            value = str(value)
        kept[str(name)] = value
    return kept


def _warn_of_text(names: set[Any]) -> None:
    if names:
        listed = ", ".join(sorted(map(repr, names)))
        warn(f"The values of {listed} are written as text, and read back as text.", DataWarning)


def _period(period: Any) -> Any:
    period = _plain(period)
    return period if isinstance(period, int | float) else str(period).removesuffix(" 00:00:00")


def _graphml(graphs: Graphs, labels: dict[Hashable, Any], panel: bool) -> str:
    """One graph element for each period."""
    writer = nx.GraphMLWriter()
    as_text: set[Any] = set()
    for period, G in graphs.items():
        H = nx.DiGraph() if G.is_directed() else nx.Graph()
        own = {k: v for k, v in G.graph.items() if isinstance(v, int | float | str)}
        H.graph.update(_scalars(own, as_text) | ({"period": _period(period)} if panel else {}))
        H.graph.pop(NOTES_KEY, None)
        H.add_nodes_from((_xml_id(labels[n]), _scalars(d, as_text)) for n, d in G.nodes.data())
        H.add_edges_from(
            (_xml_id(labels[u]), _xml_id(labels[v]), _scalars(d, as_text))
            for u, v, d in G.edges.data()
        )
        if panel and any("period" in row[-1] for row in chain(H.nodes.data(), H.edges.data())):
            raise InputError("A panel's file needs the name 'period'. Rename that attribute.")
        writer.add_graph_element(H)
        writer.attributes.clear()  # or networkx writes the earlier graphs' values again
    text = f'<?xml version="1.0" encoding="utf-8"?>\n{writer}'
    if found := _NOT_XML.search(text):
        raise InputError(
            f"GraphML cannot hold the character {found[0]!r}. Remove it, or write CSV."
        )
    _warn_of_text(as_text)
    return text


def _xml_id(label: Any) -> Any:
    """The readers take a guarding apostrophe off any label, so a label's own is doubled."""
    return guard(label) if isinstance(label, str) and label.startswith("'") else label


def _edge_csv(graphs: Graphs, labels: dict[Hashable, Any], panel: bool) -> str:
    """Gephi's layout. An isolate is a row without a target."""
    kind = "Directed" if next(iter(graphs.values())).is_directed() else "Undirected"

    def rows() -> Iterator[tuple[list[Any], dict[Any, Any]]]:
        for period, G in graphs.items():
            if panel and not G:
                raise InputError(f"Period {period!r} has no nodes, which CSV cannot hold.")
            rest = [_period(period), kind] if panel else [kind]
            yield from (([labels[u], labels[v], *rest], d) for u, v, d in G.edges.data())
            yield from (([labels[node], None, *rest], {}) for node in nx.isolates(G))

    taken = {name for G in graphs.values() for *_, found in G.edges.data() for name in found}
    direction = "Direction" if "Type" in taken else "Type"
    return _csv(["source", "target", *["period"] * panel, direction], rows())


def _node_csv(graphs: Graphs, labels: dict[Hashable, Any], panel: bool) -> str:
    rows = (
        ([labels[node], *[_period(period)] * panel], found)
        for period, G in graphs.items()
        for node, found in G.nodes.data()
    )
    taken = {name for G in graphs.values() for _, found in G.nodes.data() for name in found}
    return _csv(["node_id" if "id" in taken else "id", *["period"] * panel], rows)


def _csv(header: list[str], rows: Iterable[tuple[list[Any], dict[Any, Any]]]) -> str:
    as_text: set[Any] = set()
    starts, records = [], []
    for start, record in rows:
        starts.append(start)
        records.append(_scalars(record, as_text))
    names = list(dict.fromkeys(chain.from_iterable(records)))
    for name in set(names).intersection(header):
        raise InputError(
            f"The CSV needs the column {name!r}. Rename that attribute, or use GraphML."
        )
    columns = [_cells([record.get(name) for record in records], name, as_text) for name in names]
    _warn_of_text(as_text)
    body = ([*start, *cells] for start, *cells in zip(starts, *columns, strict=True))
    return csv_text(chain([header + names], body))


def _cells(values: list[Any], name: str, as_text: set[Any]) -> list[Any]:
    """A column of attributes. Text that would read as numbers is marked as spreadsheets do."""
    texts = {value for value in values if isinstance(value, str)}
    if not texts:
        return values
    if not all(value is None or isinstance(value, str) for value in values):
        as_text.add(name)
    if all(
        is_number(text) or is_missing(text) or text.lower() in ("true", "false") or text[0] == "'"
        for text in texts
    ) and not all(text.endswith("'") or not text for text in texts):
        return [None if value is None else Verbatim(f"'{value}") for value in values]
    return values
