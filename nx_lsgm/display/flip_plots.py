"""A graph beside its flipped network, and dyads as points in the space of an attribute."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.attributes import node_values
from ..arrays.dyads import DyadSet, dyad_set, edge_set
from ..arrays.graph import check_graph
from ..arrays.options import Seed, generator
from ..arrays.terms import Placed, SharedNode, Term
from ..arrays.traits import as_groups
from ..errors import DataWarning, InputError, TooLargeError, warn
from ..model.flipping import flip
from ..model.terms import distance
from .axes import axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plot_dyads", "plot_flip"]

MOST_DRAWN = 1000
MOST_LABELLED = 40
MOST_ABSENT_NODES = 500
_COLOURS = [f"C{i}" for i in (0, 1, 2, 3, 4, 5, 6, 8, 9)]  # grey is kept for mixed dyads
_MIXED, _PLAIN = "0.35", "C0"


def plot_flip(
    G: nx.Graph,
    dependence: Term | None = None,
    *,
    color: Hashable = None,
    potential: bool = False,
    pos: Mapping[Hashable, Any] | None = None,
    labels: bool | None = None,
    seed: Seed = 0,
    ax: Any = None,
) -> np.ndarray:
    """A graph beside its flipped network, as in Figure 1 of Chyzh and Kaiser (2019).

    Under ``distance`` or ``proximity`` in one attribute, each dyad sits at its two ends' values.
    Nearer dyads are joined by darker lines.

    Parameters
    ----------
    G : Graph or DiGraph
        Up to 1,000 nodes and 1,000 drawn dyads.
    dependence, potential
        As in ``flip``. A dyad without a tie is hollow.
    color : attribute name, optional
        Colours the nodes by group. A dyad has its ends' colour, or grey if they differ.
    pos : mapping from node to (x, y), optional
        The layout of ``G``. By default a spring layout, from ``seed``.
    labels : bool, optional
        Whether to name the nodes. By default, if there are at most 40.
    ax : pair of Axes, optional

    Returns
    -------
    array of two Axes

    Examples
    --------
    >>> left, right = plot_flip(nx.path_graph(4))
    >>> right.get_title()
    'Flipped: shared_node'
    """
    check_graph(G)
    pairs = len(G) * (len(G) - 1) // (1 if G.is_directed() else 2)
    if (size := max(len(G), pairs if potential else G.number_of_edges())) > MOST_DRAWN:
        raise TooLargeError(
            f"A drawing of {size:,} nodes or dyads would be unreadable, and the limit is "
            f"{MOST_DRAWN:,}. Plot a subgraph, or use plot_dyads."
        )
    if ax is not None and np.size(ax) != 2:
        raise InputError("plot_flip draws on two axes, such as those of plt.subplots(1, 2).")
    term = SharedNode() if dependence is None else dependence
    F, rng = flip(G, term, potential=potential), generator(seed)
    colours, legend = _colours(G, color)
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(1, 2, figsize=(10, 4.8), layout="constrained")[1]
    left, right = axes = np.ravel(ax)

    _draw(left, G, pos or _layout(G, rng), list(colours.values()), labels, plain_label)
    left.set_title("Graph")
    _legend(left, color, legend, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=5)

    weights = np.array([weight for *_, weight in F.edges.data("weight")])
    strength = np.abs(weights) / (np.abs(weights).max(initial=0) or 1)
    if isinstance(term, Placed) and term.is_distance:
        strength = 1 - 0.9 * strength
    if isinstance(term, Placed) and len(term.attrs) == 1 and len(F):
        dyads = dyad_set(G) if potential else edge_set(G)
        places: dict[Hashable, Any] = dict(zip(_ends(dyads), _points(term, dyads), strict=True))
        _label_space(right, term, G.is_directed())
    else:
        nx.set_edge_attributes(F, dict(zip(F.edges, strength, strict=True)), "weight")
        places = _layout(F, rng)
    joint = "→" if G.is_directed() else "–"

    def name(dyad: Any) -> str:
        return joint.join(plain_label(end, 12) for end in dyad)

    _draw(right, F, places, _dyad_colours(F, colours), labels, name, strength)
    right.set_title(plain_label(f"Flipped: {F.graph['dependence']}"))
    return axes


def plot_dyads(
    G: nx.Graph,
    attr: Hashable,
    *,
    order: str = "sorted",
    color: Hashable = None,
    absent: bool | None = None,
    dyads: pd.DataFrame | None = None,
    missing: str = "raise",
    ax: "Axes | None" = None,
) -> "Axes":
    """Each tie as a point at its two ends' values, as in Figure 3b of Chyzh and Kaiser (2019).

    This is the space in which ``distance(attr, order=order)`` is measured. Ties near the diagonal
    join like nodes. Ties that fall on one spot make a larger point.

    Parameters
    ----------
    G : Graph or DiGraph
    attr : attribute name
        It holds numbers.
    order : {"sorted", "label"}
        Which end of an undirected tie is on the x axis: the smaller value, or the smaller label.
    color : attribute name, optional
        A tie has the colour of its ends' group, or grey if they differ.
    absent : bool, optional
        Whether to show the dyads without a tie, faintly. By default, up to 500 nodes.
    dyads : DataFrame, optional
        The dyads at risk. By default, all pairs.
    missing : {"raise", "drop"}
        "drop" leaves out the dyads of nodes without ``attr``, with a warning.
    ax : Axes, optional

    Examples
    --------
    >>> G = nx.path_graph(3)
    >>> nx.set_node_attributes(G, {0: 0.5, 1: 2.0, 2: 1.0}, "ideal")
    >>> plot_dyads(G, "ideal", absent=False).collections[0].get_offsets().tolist()
    [[0.5, 2.0], [1.0, 2.0]]
    """
    check_graph(G)
    term = distance(attr, order=order)
    assert isinstance(term, Placed)
    if absent is None:
        absent = dyads is not None or len(G) <= MOST_ABSENT_NODES
    listed = dyad_set(G, dyads) if absent else edge_set(G)
    kept = listed.take(term.usable(listed, missing))
    if len(kept) < len(listed):
        warn(f"Left out {len(listed) - len(kept):,} dyads that lack {attr!r}.", DataWarning)
    if not len(kept):
        raise InputError("There is no dyad to plot.")
    points, tied = _points(term, kept), kept.y != 0
    colours, legend = _colours(G, color)
    spots = pd.DataFrame(points[tied], columns=["x", "y"])
    spots["colour"] = _dyad_colours(_ends(kept.take(tied)), colours)
    spots = spots.groupby(["x", "y", "colour"]).size().reset_index(name="ties")
    spots = spots.sort_values("ties", ascending=False, kind="stable")

    ax = axes_or_new(ax, figsize=(6.4, 5.2))
    area = np.clip(6000 / max(len(spots), 1), 4, 36)
    areas = spots["ties"] * min(area, 150 / spots["ties"].to_numpy().max(initial=1))
    style: dict[str, Any] = {"linewidths": 0, "rasterized": len(kept) > 10_000}
    ax.scatter(spots["x"], spots["y"], areas.clip(3), list(spots["colour"]), alpha=0.75, **style)
    legend = {"tie": _PLAIN} if color is None else legend
    if _MIXED in set(spots["colour"]):
        legend["ends differ"] = _MIXED
    if not tied.all():
        x, y = np.unique(points[~tied], axis=0).T
        ax.scatter(x, y, area / 2, "0.87", zorder=0, **style)
        legend["no tie"] = "0.87"
    ax.axline((points.min(),) * 2, slope=1, color="0.5", linestyle=":", linewidth=1)
    _label_space(ax, term, G.is_directed())
    ax.set_aspect("equal")
    _legend(ax, color, legend, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _ends(dyads: DyadSet) -> list[tuple[Hashable, Hashable]]:
    pairs = zip(dyads.source.tolist(), dyads.target.tolist(), strict=True)
    return [(dyads.nodes[source], dyads.nodes[target]) for source, target in pairs]


def _points(term: Placed, dyads: DyadSet) -> np.ndarray:
    values, first, second = term.places(dyads)
    return np.hstack([values[first], values[second]])


def _label_space(ax: "Axes", term: Placed, directed: bool) -> None:
    ends = ("lower end", "higher end") if term.order == "sorted" else ("first end", "second end")
    x, y = ("source", "target") if directed else ends
    name = plain_label(term.attrs[0], 40)
    ax.set(xlabel=f"{name} of the {x}", ylabel=f"{name} of the {y}")


def _colours(G: nx.Graph, attr: Hashable) -> tuple[dict[Hashable, str], dict[Any, str]]:
    """Each node's colour, and each group's."""
    if attr is None:
        return dict.fromkeys(G, _PLAIN), {}
    codes, groups = as_groups(node_values(G, attr), attr)
    if len(groups) > len(_COLOURS):
        raise InputError(
            f"{attr!r} has {len(groups):,} values, and color= can tell {len(_COLOURS)} apart. "
            f"Merge them into fewer groups."
        )
    by_node = {node: _COLOURS[code] for node, code in zip(G, codes, strict=True)}
    return by_node, dict(zip(groups, _COLOURS, strict=False))


def _dyad_colours(dyads: Iterable[Any], colours: Mapping[Hashable, str]) -> list[str]:
    return [colours[u] if colours[u] == colours[v] else _MIXED for u, v in dyads]


def _legend(ax: "Axes", title: Hashable, colours: Mapping[Any, str], **place: Any) -> None:
    from matplotlib.lines import Line2D

    if colours:
        dots = [Line2D([], [], marker="o", linestyle="", color=c) for c in colours.values()]
        names = [plain_label(name, 20) for name in colours]
        heading = None if title is None else plain_label(title, 24)
        ax.legend(dots, names, title=heading, frameon=False, **place)


def _layout(G: nx.Graph, rng: np.random.Generator) -> dict[Hashable, Any]:
    # The energy method keeps separate components near each other. Only a flip's weights count.
    weight = "weight" if "dependence" in G.graph else None
    seed = int(rng.integers(2**31))
    return nx.spring_layout(G, weight=weight, iterations=200, method="energy", seed=seed)


def _draw(
    ax: "Axes",
    G: nx.Graph,
    pos: Mapping[Hashable, Any],
    colours: list[str],
    labels: bool | None,
    name: Any,
    strength: np.ndarray | None = None,
) -> None:
    if absent := [node for node in G if node not in pos]:
        raise InputError(f"pos has no place for the node {absent[0]!r}.")
    area = float(np.clip(3000 / max(len(G), 1), 10, 200))
    fade = float(np.clip(3.5 / np.sqrt(1 + G.number_of_edges()), 0.03, 0.8))
    lines = [(0, 0, 0, fade * s) for s in ([1] if strength is None else strength)]
    nx.draw_networkx_edges(G, pos, ax=ax, edge_color=lines, node_size=area, hide_ticks=False)
    hollow = [strength is not None and not present for _, present in G.nodes.data("present")]
    faces = ["white" if empty else colour for empty, colour in zip(hollow, colours, strict=True)]
    x, y = np.reshape([pos[node] for node in G], (-1, 2)).T
    ax.scatter(x, y, area, faces, edgecolors=colours, zorder=2)
    if len(G) <= MOST_LABELLED if labels is None else labels:
        above: Any = {"xytext": (0, area**0.5 / 2 + 2), "textcoords": "offset points"}
        above["bbox"] = {"color": "white", "alpha": 0.8, "pad": 0.3}  # lines pass behind
        for node in G:
            ax.annotate(name(node), pos[node], ha="center", va="bottom", size="small", **above)
    ax.margins(0.04)
    if not ax.get_xlabel():
        ax.set_axis_off()
