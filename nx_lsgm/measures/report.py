"""One call that says what kind of network this is."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import EdgeArrays, Panel, as_panel, edge_arrays, is_panel
from ..arrays.options import Seed, generator
from ..arrays.usable import two_sides, usable_attributes
from ..errors import InputError, LSGMError, LSGMWarning
from ..files.notes import reading_notes
from ..files.reading import dyad_table
from ..results.baseline import RandomGraphTest
from ..results.homophily import Homophily
from ..results.report import Report, Skipped
from ..wording import counted
from .attachment import detect_attachment
from .baseline import run_tests
from .homophily import homophily
from .report_model import fit_default_model
from .screening import screen
from .structure import structure

__all__ = ["report"]

_BASELINES = {
    "edges": ("transitivity", "centralization", "components"),
    "degrees": ("transitivity",),
}
# Large graphs get fewer draws, down to the fewest that can still reject at 5%.
_MOST_DRAWS, _FEWEST_DRAWS, _DRAWN_EDGES = 999, 49, 2_000_000
_FEWEST_PERMUTATIONS, _PERMUTED_EDGES = 199, 20_000_000


def report(
    G_or_panel: nx.Graph | Panel,
    *,
    attributes: Sequence[Hashable] | None = None,
    time: str | None = None,
    model: bool = True,
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Describe a network: its structure, attachment, homophily and the dependence among its ties.

    The structure is compared with random graphs of the same size and of the same degrees.
    Homophily is tested on each node attribute that is not an id, with Holm's adjustment. The
    LSGM has ``shared_node()``, and the attributes that showed homophily as covariates. A part that
    is undefined or too large is skipped, and ``skipped`` holds the reason. Weights are ignored.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        A panel gets trends. Its baseline and homophily tests are of the last period with ties.
    attributes : list, optional
        The node attributes to test. By default, all.
    time : str, optional
        The edge attribute that says when an edge formed, as in ``detect_attachment``.
    model : bool
        Whether to fit the LSGM.
    seed, n_jobs, progress : optional
        A seed gives the same report for any number of threads.

    Returns
    -------
    Report
        It prints as text, shows as HTML in a notebook, and ``save`` writes either, or JSON.

    Examples
    --------
    >>> found = report(nx.karate_club_graph(), model=False, seed=1)
    >>> found.attachment.verdict
    'inconclusive'
    >>> round(float(found.homophily.loc["club", "coefficient"]), 2)
    0.72

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012. O. Chyzh and M. Kaiser, "A local structure graph model", 2019.
    """
    panel = as_panel(G_or_panel)
    streams = generator(seed).spawn(4)
    workers: dict[str, Any] = {"n_jobs": n_jobs, "progress": progress}
    wanted = [attributes] if isinstance(attributes, str) else attributes
    edges = {period: edge_arrays(G) for period, G in panel.items()}
    tied = [period for period in panel if len(edges[period].source)]
    period = (tied or list(panel))[-1]
    G, size = panel[period], 1 + len(panel[period]) + len(edges[period].source)
    dyads = dyad_table(G_or_panel)

    readings, unusable = usable_attributes(G, list(panel.values()), wanted)
    nominal = [reading.attribute for reading in readings if reading.scale == "nominal"]
    sides = two_sides([panel[t] for t in tied], [edges[t] for t in tied], nominal) if tied else None
    if sides is not None:
        readings = [reading for reading in readings if reading.attribute != sides]
        unusable[sides] = "Every tie joins its two values, so they are taken as the two sides."
    table = structure(G_or_panel)
    notes = [note.message for note in reading_notes(G_or_panel)]
    notes += _notes(G, list(edges.values()), dyads, sides)
    skipped = []

    with warnings.catch_warnings(action="ignore", category=LSGMWarning):  # the report says it all
        attachment = detect_attachment(G_or_panel, time=time, draws=200, seed=streams[0])
        baseline: list[RandomGraphTest] = []
        if not tied or sides is not None:
            reason = "Random graphs would ignore the two sides." if tied else "There are no ties."
            skipped.append(Skipped("structure", "the random baseline", reason))
        else:
            draws = int(np.clip(_DRAWN_EDGES // size, _FEWEST_DRAWS, _MOST_DRAWS))
            for null, names in _BASELINES.items():
                named = dict(zip(names, names, strict=True))
                found = run_tests(G, named, null, "two-sided", draws, streams[1], **workers)
                baseline += found.values()

        count = int(np.clip(_PERMUTED_EDGES // size, _FEWEST_PERMUTATIONS, _MOST_DRAWS))
        tests, mixing, undefined = screen(G, readings, count, seed=streams[2], **workers)
        for name, reason in (unusable | undefined).items():
            skipped.append(Skipped("homophily", repr(name), reason))
        if not readings and not unusable:
            skipped.append(Skipped("homophily", "the tests", "There are no node attributes."))

        fit = formula = None
        try:
            if not model:
                raise InputError("It was not asked for.")
            given = {"dyads": dyads, "bipartite": sides, "seed": streams[3], **workers}
            fit, formula, left_out = fit_default_model(G_or_panel, edges, tests, **given)
            skipped += [Skipped("model", *item) for item in left_out.items()]
        except LSGMError as error:
            skipped.append(Skipped("model", "the model", str(error)))

    return Report(
        directed=G.is_directed(),
        period=period,
        structure=table,
        baseline=tuple(baseline),
        attachment=attachment,
        homophily=tests,
        mixing=tuple(mixing),
        homophily_trends=_homophily_trends(panel, mixing) if is_panel(G_or_panel) else None,
        fit=fit,
        formula=formula,
        notes=tuple(notes),
        skipped=tuple(skipped),
    )


def _notes(G: nx.Graph, edges: list[EdgeArrays], dyads: Any, sides: Hashable) -> list[str]:
    """What the report leaves out of account."""
    notes = []
    if loops := sum(ties.self_loops for ties in edges):
        notes.append(f"Left out {counted(loops, 'self-loop')}.")
    weights = [weight for *_, weight in G.edges.data("weight") if weight is not None]
    if weights:
        notes.append("Edge weights are not used: each edge counts as one tie.")
    if low := sum(
        isinstance(weight, int | float | np.number) and weight <= 0 for weight in weights
    ):
        notes.append(f"That includes {counted(low, 'edge')} of zero or negative weight.")
    if dyads is not None:
        notes.append(
            "Only the model keeps to the dyad table. The other parts take any pair as possible."
        )
    if sides is None and G.number_of_edges() >= max(len(G), 20) and nx.is_bipartite(G):
        notes.append(
            "The nodes fall into two sides with every tie between them, but the tests take any "
            "pair as possible. If they are of two kinds, give the kind as a node attribute."
        )
    return notes


def _homophily_trends(panel: Panel, results: Sequence[Homophily]) -> pd.DataFrame:
    """Each tested coefficient in every period where it has a value."""
    columns = {}
    for result in results:
        name, scale = result.attribute, result.scale
        try:
            table = homophily(panel, name, scale=scale, permutations=0, missing="drop")
        except InputError:  # an earlier period holds values of another kind
            continue
        assert isinstance(table, pd.DataFrame)
        twice = sum(other.attribute == name for other in results) > 1
        columns[f"{name} ({scale})" if twice else str(name)] = table["coefficient"]
    return pd.DataFrame(columns)
