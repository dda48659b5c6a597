"""Networks drawn from a local structure graph model with given parameters."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, as_panel, is_panel
from ..arrays.options import Seed
from ..arrays.params import ordered_params
from ..errors import InputError
from ..numerics.parallel import one_blas_thread
from ..results.draws import Run, networks
from .models import Model
from .specification import specify

__all__ = ["simulate"]


def simulate(
    G_or_panel: nx.Graph | Panel,
    formula: str = "1",
    *,
    dependence: Any,
    params: Any,
    draws: int = 1,
    burn_in: int | None = None,
    thin: int | None = None,
    fixed_edges: bool = False,
    dyads: pd.DataFrame | None = None,
    bipartite: Hashable = None,
    family: str = "bernoulli",
    weight: str | None = None,
    levels: Sequence[Any] | None = None,
    bound: int | None = None,
    scale: float | None = None,
    missing: str = "raise",
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> list[Any]:
    """Draw networks on the given nodes from the model that `fit` describes.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        It gives the nodes and their attributes. Its edges matter only to ``fixed_edges`` and to
        ``lagged()``, which reads the previous period of the input and not that of the draw. Dyads
        that the model leaves out, such as those of the first period, stay as they are.
    params : sequence, mapping or Series
        The intercept, the covariates' coefficients and then each term's η: in order, or by name.
    draws : int
        How many networks.
    burn_in, thin : int, optional
        The sweeps before the first draw of a chain, and between draws. By default they follow
        from the mixing of a pilot run.
    fixed_edges : bool
        If False, a Gibbs sampler starts from independent ties at κ. If True, a chain starts from
        the input and swaps ties with non-ties, so that every draw has as many edges as it; in a
        panel, as many in all periods together. Valued ties exchange their values.
    scale : float, optional
        For "gaussian", the conditional variance: 1 by default, or a fit's ``scale``.
    family, weight, levels, bound
        As for `fit`. The draws carry their values under ``weight``.
    formula, dependence, dyads, bipartite, missing, seed, n_jobs, progress
        As for `fit`.

    Returns
    -------
    list
        Graphs, or panels, with the labels and node attributes of the input.

    Warns
    -----
    DegeneracyWarning
        If a free chain collapses to networks far emptier or fuller than κ describes.

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> G, term = nx.karate_club_graph(), lsgm.shared_node()
    >>> drawn = simulate(G, dependence=term, params=[-2, 0.1], draws=2, fixed_edges=True, seed=1)
    >>> [H.number_of_edges() for H in drawn], drawn[0].nodes[0]
    ([78, 78], {'club': 'Mr. Hi'})
    """
    run = Run.checked(draws, burn_in, thin, fixed_edges, seed, n_jobs, progress)
    if family != "bernoulli" and not run.fixed and "lagged" not in str(formula):
        G_or_panel = _without_bare_edges(G_or_panel, weight or "weight")
    with one_blas_thread():
        model = specify(
            G_or_panel,
            formula,
            dependence,
            dyads=dyads,
            bipartite=bipartite,
            family=family,
            weight=weight,
            missing=missing,
            to_fit=False,
            levels=levels,
            bound=bound,
            scale=scale,
        )
        inner = model.system.from_user(ordered_params(params, model.names))
        return networks(model if model.outcome.is_binary else _ready(model, inner), inner, run)


def _without_bare_edges(G: nx.Graph | Panel, weight: str) -> nx.Graph | Panel:
    """Edges that carry no values say nothing to a free chain."""
    panel = as_panel(G)
    if any(weight in edge for H in panel.values() for *_, edge in H.edges.data()):
        return G
    bare = {period: nx.create_empty_copy(H) for period, H in panel.items()}
    return bare if is_panel(G) else bare[None]


def _ready(model: Model, params: np.ndarray) -> Model:
    """The model, with a family that has a joint distribution at the inner ``params``."""
    system, (beta, eta) = model.system, np.split(params, [len(model.covariates)])
    region = system.family.region
    if region is not None and (reach := region.reach(eta)) >= 1 - 1e-6:
        limits = ", ".join(
            f"{n} = {v:.6g}" for n, v in zip(model.dependence, eta / reach, strict=True)
        )
        raise InputError(
            f"Gaussian ties have no joint distribution at this η, because I − ηW is not positive "
            f"definite. Stay short of {limits}."
        )
    family = model.outcome.family_at(system.family, beta @ system.rows(model.y).X)
    return replace(model, system=system.with_family(family))
