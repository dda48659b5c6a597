"""Read a network or a panel from a file or a DataFrame."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import Any

import networkx as nx
import pandas as pd

from ..arrays.filling import collector_paused
from ..errors import InputError
from .building import build
from .delimited import split_text
from .edge_table import edge_rows, konect_kind
from .graph_formats import graph_format, graph_rows
from .labels import label_keys, without_points
from .matrix import matrix_rows
from .node_table import node_rows
from .notes import Note, publish
from .opening import Content, File, check_size, load
from .options import ReadOptions, hint, names_column
from .rows import EdgeRows
from .table import Table, frame_table
from .workbook import is_workbook, read_sheet

__all__ = ["NetworkPanel", "read_network", "read_panel"]

DYADS_KEY = "dyads"


class NetworkPanel(dict[Any, nx.Graph]):
    """A dict from period to graph, earliest first. ``dyads`` is a dyad table's rows, or None."""

    dyads: pd.DataFrame | None = None


def dyad_table(data: Any) -> pd.DataFrame | None:
    """The dyads that a reader found with this graph or panel, if it read a dyad table."""
    found = (
        data.graph.get(DYADS_KEY) if isinstance(data, nx.Graph) else getattr(data, "dyads", None)
    )
    return found if isinstance(found, pd.DataFrame) else None


def read_network(
    edges: File | pd.DataFrame,
    nodes: File | pd.DataFrame | None = None,
    *,
    directed: bool | None = None,
    source: Hashable = None,
    target: Hashable = None,
    weight: Hashable = None,
    tie: Hashable = None,
    node_id: Hashable = None,
    format: str | None = None,
    header: bool | None = None,
    node_header: bool | None = None,
    sep: str | None = None,
    comments: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    node_encoding: str | None = None,
    sheet: str | None = None,
    node_sheet: str | None = None,
) -> nx.Graph:
    """Read a graph from an edge list, a dyad table, an adjacency matrix or a graph file.

    Repeated rows merge and their weights add, unless the whole file lists each edge both ways.
    Whatever is merged, left out or assumed raises a ``DataWarning``, and ``reading_notes(G)``
    returns it later.

    Parameters
    ----------
    edges : path, open file or DataFrame
        Delimited text, xlsx, GraphML, GML, GEXF or Pajek, with or without gzip.
    nodes : path, open file or DataFrame, optional
        A table with one row for each node. It adds attributes and isolates.
    directed : bool, optional
        By default the graph is undirected, unless the file declares its edges directed.
    source, target, weight, tie, node_id : column name or position, optional
        The columns' roles, where their names are not common ones. The weight is stored as
        ``"weight"``. ``tie`` is the 0/1 column of a dyad table, whose dyads are then in
        ``G.graph["dyads"]``. ``weight=False`` and ``tie=False`` say that there is none.
    format : {"edges", "matrix", "adjlist", "graphml", "gml", "gexf", "pajek"}, optional
    header, node_header : bool, optional
        Whether the first row names the columns.
    sep : str, optional
        One character, ``"tab"`` or ``"space"`` (any run of spaces and tabs).
    comments : bool, optional
        Whether lines that start with ``#`` or ``%`` are comments.
    decimal : {".", ","}, optional
    encoding, node_encoding : str
        The node table has the encoding of the edges, unless it is given its own.
    sheet, node_sheet : str, optional
        The workbook's sheets. Without ``nodes``, ``node_sheet`` is in the workbook of the edges.

    Raises
    ------
    InputError
        If the input is damaged or ambiguous. The message names the line and the option.
    TooLargeError
        Past 2 GB or 50 million lines after unpacking, or if the graph would not fit in memory.

    Examples
    --------
    >>> import io
    >>> G = read_network(io.StringIO("From;To;Weight\\nAna;Bo;1,5\\nBo;Cy;2"))
    >>> list(G.edges(data="weight"))
    [('Ana', 'Bo', 1.5), ('Bo', 'Cy', 2.0)]
    """
    options = ReadOptions(
        directed=directed,
        source=source,
        target=target,
        weight=weight,
        tie=tie,
        node_id=node_id,
        format=format,
        header=header,
        node_header=node_header,
        sep=sep,
        comments=comments,
        decimal=decimal,
        encoding=encoding,
        node_encoding=node_encoding,
        sheet=sheet,
        node_sheet=node_sheet,
    )
    panel = _read(edges, nodes, options)
    if panel.dyads is not None:
        panel[None].graph[DYADS_KEY] = panel.dyads
    return panel[None]


def read_panel(
    edges: File | pd.DataFrame,
    nodes: File | pd.DataFrame | None = None,
    *,
    period: Hashable = None,
    node_period: Hashable = None,
    date_format: str | None = None,
    **options: Any,
) -> NetworkPanel:
    """Read one graph for each period, as a dict in time order.

    A period's nodes are those that its rows name, and those of the node table. From a dyad
    table (see ``tie``), the result's ``dyads`` is the DataFrame that ``fit`` takes.

    Parameters
    ----------
    edges, nodes, **options
        As in ``read_network``.
    period : column name or position, optional
        Holds numbers, dates or names. A common name, such as ``year``, is found by default.
    node_period : column name or position, optional
        The node table's period, if it is named otherwise. A node table without one holds for
        every period.
    date_format : str, optional
        As in ``strptime``, for dates such as 01/02/2024.

    Examples
    --------
    >>> import io
    >>> table = io.StringIO("from,to,year,ally,trade\\na,b,1990,1,7\\nb,c,1990,0,2\\nb,c,1991,1,4")
    >>> panel = read_panel(table, period="year", tie="ally")
    >>> {year: list(G.edges) for year, G in panel.items()}
    {1990: [('a', 'b')], 1991: [('b', 'c')]}
    >>> panel.dyads
      source target  period  trade
    0      a      b    1990      7
    1      b      c    1990      2
    2      b      c    1991      4
    """
    chosen = ReadOptions(
        panel=True, period=period, node_period=node_period, date_format=date_format, **options
    )
    return _read(edges, nodes, chosen)


def _read(edges: Any, nodes: Any, options: ReadOptions) -> NetworkPanel:
    notes: list[Note] = []
    with collector_paused():
        edge_input = _open(edges, options.encoding, "encoding")
        rows = _edges(edge_input, options, notes)
        listed = None
        if nodes is not None or options.node_sheet is not None:
            columns = [rows.source, rows.target, *([rows.nodes.ids] if rows.nodes else [])]
            keys = list(map(label_keys, columns))
            linked = set().union(*keys, *map(without_points, keys))
            encoding = options.node_encoding or options.encoding
            node_input = edge_input if nodes is None else _open(nodes, encoding, "node_encoding")
            table = _table(node_input, options, notes, linked)
            listed = node_rows(table, options, linked, rows.period_name)
        graphs, dyads = build(rows, listed, options)
    publish(notes, graphs)
    panel = NetworkPanel(graphs)
    panel.dyads = dyads
    return panel


def _open(source: Any, encoding: str, option: str) -> Content | pd.DataFrame:
    return source if isinstance(source, pd.DataFrame) else load(source, encoding, option)


def _edges(source: Content | pd.DataFrame, options: ReadOptions, notes: list[Note]) -> EdgeRows:
    form = options.format
    if isinstance(source, Content) and not is_workbook(source):
        form = form or graph_format(source)
        if form not in (None, "edges", "matrix"):
            return graph_rows(source, str(form), options, notes)
    if form not in (None, "edges", "matrix") or (form == "matrix" and options.panel):
        raise InputError(f"This input cannot be read with {hint('format', str(form))}.")
    table = _table(source, options, notes)
    roles = (options.source, options.target, options.tie, options.weight)
    is_list = options.panel or konect_kind(table) or any(map(names_column, roles))
    if form == "matrix" or (form is None and not is_list):
        return matrix_rows(table, options) or edge_rows(table, options)
    return edge_rows(table, options)


def _table(
    source: Content | pd.DataFrame,
    options: ReadOptions,
    notes: list[Note],
    linked: Collection[str] | None = None,
) -> Table:
    """The cells of the edges or, given the labels that the edges link, of the node table."""
    option = "sheet" if linked is None else "node_sheet"
    sheet = getattr(options, option)
    if isinstance(source, Content) and is_workbook(source):
        return read_sheet(source, options, option, notes)
    if sheet is not None:
        raise InputError(f"{hint(option, str(sheet))} applies only to an xlsx workbook.")
    if isinstance(source, pd.DataFrame):
        name = "the edge table" if linked is None else "the node table"
        check_size(name, 0, len(source))
        return frame_table(source, name, notes)
    text = source.text()
    if linked is not None and options.sep and options.sep not in text.replace("\t", " \t"):
        options = replace(options, sep=None)  # it describes the other file
    return split_text(source.name, text, options, notes, linked or ())
