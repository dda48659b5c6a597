"""Do well-connected nodes gain ties faster?"""

from numbers import Real

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.degrees import degree_kind, degrees_of
from ..arrays.graph import EdgeArrays, Panel, as_panel, edge_arrays, is_panel
from ..arrays.growth import edge_times, panel_steps, timed_steps
from ..arrays.options import Seed, check_count, generator
from ..display.attachment_text import describe_kernel, describe_power_law
from ..errors import InputError, UndefinedError
from ..numerics.attachment import UnboundedExponent, fit_kernel, tail_spread
from ..results.attachment import Attachment, AttachmentKernel
from .power_law import fit_histogram

__all__ = ["attachment_kernel", "detect_attachment"]

_WEAKEST_EXPONENT = 0.25
_FEWEST_NODES = 50
_FEWEST_EVENTS = 50
_FEWEST_FOR_SPREAD = 100
_FEWEST_FOR_TAIL = 300
_NEEDS_TIME = "Pass a panel of snapshots, or name the edges' time stamps with time=."


def attachment_kernel(
    panel: nx.Graph | Panel,
    *,
    time: str | None = None,
    degree: str | None = None,
    offset: float | None = None,
) -> AttachmentKernel:
    """How the rate at which a node gains ties depends on its degree: A(k) = (k + offset)^θ.

    θ is 0 under uniform attachment and 1 under the Barabási-Albert model. Between snapshots, the
    ties gained are shared in proportion to A among the nodes that already had a tie and stay.
    The fit allows for degrees that rise between snapshots, and for hubs that run out of partners.

    Parameters
    ----------
    panel : mapping from period to graph, or one graph with ``time``
        Each snapshot holds all the ties of its period, old and new. Nodes are matched by label.
    time : str, optional
        The edge attribute that says when the edge formed: numbers, dates or ISO dates.
    degree : {"in", "out", "total"}, optional
        For directed graphs; the default is "in".
    offset : float, optional
        By default 1 for in- and out-degree, which are often zero, and otherwise 0.

    Returns
    -------
    AttachmentKernel
        ``exponent``, ``se``, ``conf_int()``, the ``kernel`` by degree, and ``plot()``.

    Raises
    ------
    UndefinedError
        With one snapshot, no ties gained, one distinct degree, or an exponent beyond ±8.

    Examples
    --------
    >>> G = nx.barabasi_albert_graph(3000, 2, seed=1)
    >>> panel = {n: G.subgraph(range(n)).copy() for n in (1000, 2000, 3000)}
    >>> round(attachment_kernel(panel).exponent, 1)
    1.0
    """
    return _kernel(*_history(panel, time), degree, offset)


def detect_attachment(
    G_or_panel: nx.Graph | Panel,
    *,
    time: str | None = None,
    degree: str | None = None,
    offset: float | None = None,
    draws: int = 1000,
    seed: Seed = None,
) -> Attachment:
    """A verdict on preferential attachment, with its evidence.

    With a panel or time stamps, the verdict rests on `attachment_kernel`. It is "supported" if
    the exponent's 95% interval lies above 0.25 and "not supported" if it lies below. One snapshot
    is never "supported", since other processes give heavy tails too; it is "not supported" if
    the graph is large enough to show hubs and has none. All else is "inconclusive".

    Parameters
    ----------
    G_or_panel : graph or panel
    time, degree, offset
        As in `attachment_kernel`.
    draws, seed
        As in `power_law`, which is fitted to the latest degrees. The verdict depends on neither.

    Returns
    -------
    Attachment
        ``verdict``, ``reason``, ``evidence``, and the ``kernel`` and ``power_law`` results.

    Examples
    --------
    >>> detect_attachment(nx.karate_club_graph()).verdict
    'inconclusive'
    >>> G = nx.barabasi_albert_graph(1000, 2, seed=1)
    >>> detect_attachment({1: G.subgraph(range(500)), 2: G}).verdict
    'supported'

    References
    ----------
    Maoz (2012), "Preferential attachment, homophily, and the structure of international
    networks, 1816-2003", hypothesis 1.
    """
    draws, rng = check_count("draws", draws), generator(seed)
    snapshots, times = _history(G_or_panel, time)
    degrees = degrees_of(snapshots[-1], degree)
    evidence, kernel, tail, judgement = [], None, None, None
    if len(snapshots) > 1 or times is not None:
        try:
            kernel = _kernel(snapshots, times, degree, offset)
            evidence.append(describe_kernel(kernel))
            judgement = _judge_kernel(kernel)
        except UndefinedError as error:
            evidence.append(f"There is no attachment kernel. {error}")
            if isinstance(error, UnboundedExponent):
                judgement = _judge_extreme(error)
    values, counts = np.unique(degrees[degrees > 0].astype(float), return_counts=True)
    try:
        tail = fit_histogram(values, counts, None, draws, rng)
        evidence.append(describe_power_law(tail))
    except UndefinedError as error:
        evidence.append(str(error))
    if judgement is None:
        judgement = _judge_snapshot(degrees, values, counts, evidence)
    return Attachment(*judgement, tuple(evidence), kernel, tail)


def _history(
    data: nx.Graph | Panel, time: str | None
) -> tuple[list[EdgeArrays], np.ndarray | None]:
    if time is not None and is_panel(data):
        raise InputError("time= is for one graph with dated edges. A panel has its own periods.")
    graphs = list(as_panel(data).values())
    return list(map(edge_arrays, graphs)), None if time is None else edge_times(graphs[0], time)


def _kernel(
    snapshots: list[EdgeArrays], times: np.ndarray | None, degree: str | None, offset: float | None
) -> AttachmentKernel:
    kind = degree_kind(degree, snapshots[0].directed)
    if offset is None:
        offset = 0 if kind == "total" else 1
    if not isinstance(offset, Real) or not 0 <= offset <= 1e6:
        raise InputError(f"offset must be a number from 0 to a million, not {offset!r}.")
    if len(snapshots) == 1 and (times is None or not times.any()):
        raise UndefinedError(f"One snapshot does not show who gains ties. {_NEEDS_TIME}")
    steps = panel_steps(snapshots, kind) if times is None else timed_steps(*snapshots, times, kind)
    fit = fit_kernel(list(steps), offset)
    table = pd.DataFrame(
        {"at_risk": fit.at_risk.astype(int), "gained": fit.gained.astype(int)},
        pd.Index(fit.degree, name="degree"),
    )
    table["expected"] = fit.expected
    table["kernel"] = table["gained"] / table["expected"] * (fit.degree + offset) ** fit.exponent
    events = int(fit.gained.sum())
    return AttachmentKernel(fit.exponent, fit.se, float(offset), kind, events, fit.nodes, table)


def _judge_kernel(kernel: AttachmentKernel) -> tuple[str, str]:
    low, high = kernel.conf_int()
    if kernel.nodes < _FEWEST_NODES or kernel.events < _FEWEST_EVENTS:
        return "inconclusive", (
            f"The network is too small to tell: {kernel.nodes} nodes gained {kernel.events} ties, "
            f"and a verdict needs {_FEWEST_NODES} nodes and {_FEWEST_EVENTS} ties."
        )
    # With a wide interval, clearing the threshold by chance is not rare enough on its own.
    if low > _WEAKEST_EXPONENT and kernel.exponent > 4 * kernel.se:
        shape = "less than" if high < 0.9 else "more than" if low > 1.1 else "about"
        return "supported", (
            f"Nodes with more ties gain new ones faster, {shape} in proportion to their degree. "
            f"Lasting differences in how attractive nodes are would look the same."
        )
    if high < _WEAKEST_EXPONENT:
        return "not supported", "Nodes with more ties gain new ones little or no faster."
    return "inconclusive", (
        f"The exponent, between {low:.2f} and {high:.2f}, is too uncertain or too near "
        f"{_WEAKEST_EXPONENT} to tell preferential from uniform attachment."
    )


def _judge_extreme(error: UnboundedExponent) -> tuple[str, str]:
    if error.events < _FEWEST_EVENTS:
        return "inconclusive", f"The {error.events} ties gained are too few to tell."
    if error.rising:
        return "inconclusive", "The top nodes take every new tie, which their degree may not cause."
    return "not supported", "New ties go to the nodes with the fewest."


def _judge_snapshot(
    degrees: np.ndarray, values: np.ndarray, counts: np.ndarray, evidence: list[str]
) -> tuple[str, str]:
    """The verdict from degrees alone. What it measures is added to ``evidence``."""
    n = int(counts.sum())
    too_small = f"One snapshot with {n} nodes of positive degree is too small to tell."
    if n < _FEWEST_FOR_SPREAD:
        return "inconclusive", f"{too_small} {_NEEDS_TIME}"
    median, ratio, z = tail_spread(values, counts)
    dispersion = degrees.var() / degrees.mean()
    evidence.append(
        f"Degrees vary {dispersion:.2f} times as much as in a sparse random graph. From the "
        f"median ({median}) up, they vary {ratio:.2f} times as much as under uniform attachment."
    )
    if z > 2:
        return "inconclusive", (
            f"The degrees have a heavy tail, as preferential attachment would give, but one "
            f"snapshot cannot tell it from other causes of hubs. {_NEEDS_TIME}"
        )
    if dispersion < 1.3:
        return "not supported", "There are no hubs: degrees vary about as by chance, or less."
    if n < _FEWEST_FOR_TAIL:
        return "inconclusive", f"{too_small} {_NEEDS_TIME}"
    if median > len(degrees) / 50:
        return "inconclusive", f"One snapshot this dense leaves no room for a tail. {_NEEDS_TIME}"
    return "not supported", "The degrees' tail is no heavier than uniform attachment gives."
