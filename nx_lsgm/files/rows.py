"""What every kind of input is reduced to: rows of edges and rows of nodes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .table import Column, Table

Attributes = dict[Hashable, np.ndarray]  # object arrays, with None for a gap


@dataclass(frozen=True)
class NodeRows:
    table: Table  # for line numbers and notes
    ids: Column
    period: Column | None = None
    attributes: Attributes = field(default_factory=dict)


@dataclass(frozen=True)
class EdgeRows:
    table: Table
    source: Column
    target: Column
    period: Column | None = None
    attributes: Attributes = field(default_factory=dict)  # "weight" among them
    tie: np.ndarray | None = None  # in a dyad table, which rows are ties
    directed: bool | None = None  # what the file itself declares
    nodes: NodeRows | None = None  # the nodes that the file lists apart from its edges
    period_name: Hashable = None
    weight_alias: Hashable = None  # a column taken for the weight keeps its own name too
    graph: dict[Any, Any] = field(default_factory=dict)
