"""The record of what a reader merged, left out or assumed."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

import networkx as nx

from ..arrays.graph import Panel, as_panel
from ..errors import DataWarning, warn

NOTES_KEY = "reading_notes"


@dataclass(frozen=True)
class Note:
    """One kind of thing that the reader did, how many times, and a sentence that says so."""

    kind: str
    count: int
    message: str


def publish(notes: list[Note], graphs: Mapping[object, nx.Graph]) -> None:
    """Show the notes, and keep them on each graph as JSON text, which any graph format holds."""
    notes = list(dict.fromkeys(notes))
    if notes:
        record = json.dumps([asdict(note) for note in notes])
        for G in graphs.values():
            G.graph[NOTES_KEY] = record
    for note in notes:
        warn(note.message, DataWarning)


def reading_notes(G_or_panel: nx.Graph | Panel) -> list[Note]:
    """What ``read_network`` or ``read_panel`` merged, left out or assumed.

    Each note has a ``kind``, a ``count`` and a ``message``. The list is empty for a graph that
    was read as it stood, or that came from elsewhere.

    >>> import io, warnings
    >>> import nx_lsgm as lsgm
    >>> with warnings.catch_warnings(action="ignore"):
    ...     G = lsgm.read_network(io.StringIO("from,to\\na,b\\na,b\\nb,c"))
    >>> [(note.kind, note.count) for note in reading_notes(G)]
    [('repeated rows', 1)]
    """
    graphs = as_panel(G_or_panel).values()
    records = dict.fromkeys(G.graph.get(NOTES_KEY, "[]") for G in graphs)
    return [Note(**fields) for record in records for fields in json.loads(record)]
