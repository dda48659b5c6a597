"""Fitting a local structure graph model."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel
from ..arrays.options import Seed, check_choice, check_count, check_jobs, check_sweeps, generator
from ..errors import InputError, NotEstimableError, warn
from ..numerics.lsgm.estimation import Estimator, Options
from ..numerics.parallel import one_blas_thread
from ..results.fit import Fit
from .array_model import specify_arrays
from .diagnosis import diagnose
from .models import Model
from .specification import specify

__all__ = ["fit", "fit_arrays"]


def fit(
    G_or_panel: nx.Graph | Panel,
    formula: str = "1",
    *,
    dependence: Any,
    dyads: pd.DataFrame | None = None,
    bipartite: Hashable = None,
    family: str = "bernoulli",
    weight: str | None = None,
    levels: Sequence[Any] | None = None,
    bound: int | None = None,
    method: str = "calibrated",
    draws: int | None = None,
    burn_in: int | None = None,
    thin: int | None = None,
    missing: str = "raise",
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Fit a local structure graph model, in which each tie depends on the ties near it.

    For dyad i, with logit κ_i = x_i·β::

        logit P(y_i = 1 | all other dyads) = x_i·β + Σ_k η_k Σ_j w^k_ij (y_j − κ_j)

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out and counted. Periods are treated as independent.
    formula : str
        The covariates x, such as ``"same(party) + min(seniority)"``.
    dependence : term or list of terms
        Each gives a W and gets an η, as ``distance("ideology")`` does. With ``[]``, the model is
        a logit.
    dyads : DataFrame, optional
        The dyads at risk (``source``, ``target`` and, for a panel, ``period``), with any
        covariates. By default, all pairs of nodes.
    bipartite : hashable, optional
        The node attribute that holds each node's side; True stands for ``"bipartite"``. Only
        dyads that cross sides are then at risk.
    family : {"bernoulli", "gaussian", "poisson", "ordinal", "multinomial"}
        The distribution of a tie's value: present or absent, any number, a count, a grade or a
        kind. The right side above is then the mean, the log mean, the log odds of each grade
        against the one below, or those of each kind against no edge; κ is the mean at η = 0.
    weight : str, optional
        The edge attribute that holds the value: for valued ties, "weight" by default. An absent
        edge is zero, or the base category.
    levels : sequence, optional
        The grades from the lowest up, or the kinds. No edge comes first, unless a 0 places it.
        By default, the values found, sorted; grades must then be whole numbers.
    bound : int, optional
        The largest count of "poisson". By default, one too far out to affect independent dyads.
    method : {"calibrated", "mple"}
        "calibrated" inverts a simulated test of each η, so that intervals and p-values hold their
        level. "mple" is the maximum pseudolikelihood and parametric bootstrap of the paper, but
        with η's p-value from simulation under no dependence.
    draws : int, optional
        For "mple", the bootstrap draws: 200 by default, and 0 for estimates only. For
        "calibrated", the effective draws at each trial η; more shrink the Monte Carlo error.
    burn_in, thin : int, optional
        In sweeps. By default they follow from the measured mixing.
    missing : {"raise", "drop"}
        Whether a missing value is an error, or drops its dyads and counts them.
    seed : int or Generator, optional
        It gives the same result for any ``n_jobs``.
    n_jobs : int, optional
        The number of joblib workers. By default, one a core.
    progress : bool, optional
        Whether a long run shows a bar. By default, it does on a terminal or in a notebook.

    Returns
    -------
    Fit
        Whatever the fit warns of is also in its ``diagnostics``.

    Raises
    ------
    InputError
        If the graph, the formula or an option cannot be used.
    NotEstimableError
        Under separation, with collinear terms, or for an empty or complete graph.
    TooLargeError
        If the model would not fit in memory.

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> result = fit(nx.karate_club_graph(), "same(club)", dependence=lsgm.shared_node(), seed=1)
    >>> list(result.params.index)
    ['Intercept', 'same(club)', 'shared_node']
    >>> result.mple.round(3).tolist()
    [-6.016, 2.92, 0.24]
    >>> print(result.pvalues["shared_node"] < 0.05)
    True

    References
    ----------
    O. V. Chyzh and M. S. Kaiser (2019). A local structure graph model: modeling formation
    of network edges as a function of other edges. Political Analysis 27(4), 397-414.
    """
    options = _options(method, draws, burn_in, thin, seed, n_jobs, progress)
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
            to_fit=True,
            levels=levels,
            bound=bound,
        )
        return _fitted(model, method, options, formula)


def fit_arrays(
    y: Any,
    X: Any,
    W: Any,
    *,
    family: str = "bernoulli",
    levels: Sequence[Any] | None = None,
    bound: int | None = None,
    method: str = "calibrated",
    draws: int | None = None,
    burn_in: int | None = None,
    thin: int | None = None,
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Fit the model of `fit` to sites of any kind, such as dyads or the cells of a lattice.

    Parameters
    ----------
    y : array or Series
        One value a site.
    X : array or DataFrame
        One row a site. It is used as given, so include a constant.
    W : matrix, or list of matrices
        Each is dense, sparse, a DataFrame or a graph on the sites, symmetric with a zero diagonal.
        Labelled inputs are matched by label, and others by position.
    family, levels, bound, method, draws, burn_in, thin, seed, n_jobs, progress
        As for `fit`.

    Returns
    -------
    Fit
        Its ``simulate`` returns arrays like ``y``.

    Examples
    --------
    >>> import networkx as nx, numpy as np
    >>> W = nx.to_numpy_array(nx.cycle_graph(12))
    >>> y = [1, 1, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0]
    >>> fit_arrays(y, np.ones(12), W, method="mple", draws=0).params.index[0]
    'Intercept'
    """
    options = _options(method, draws, burn_in, thin, seed, n_jobs, progress)
    with one_blas_thread():
        model, labels = specify_arrays(y, X, W, family, levels=levels, bound=bound)
        return _fitted(model, method, options, None, labels)


def _options(
    method: str, draws: Any, burn_in: Any, thin: Any, seed: Seed, n_jobs: Any, progress: bool | None
) -> Options:
    check_choice("method", method, ("calibrated", "mple"))
    draws = None if draws is None else check_count("draws", draws)
    if draws == 0 and method == "calibrated":
        raise InputError(
            'Calibrated estimates need draws. For estimates with no simulation, add method="mple".'
        )
    sweeps = check_sweeps(burn_in, thin)
    return Options(draws, *sweeps, generator(seed), check_jobs(n_jobs), progress)


def _fitted(
    model: Model, method: str, options: Options, formula: str | None, labels: pd.Index | None = None
) -> Fit:
    paired = [k for k, term in enumerate(model.terms) if term.is_paired]
    estimator, optima = Estimator(model.system, model.y, paired), None
    if not model.terms:
        estimates = estimator.without_dependence()
    elif method == "calibrated":
        optima, estimates = estimator.optima(), estimator.calibrated(options)
    elif (optima := estimator.optima()).unbounded:
        raise NotEstimableError(
            f"Separation: with {', '.join(model.dependence)}, some ties or non-ties are predicted "
            f"perfectly, so the pseudolikelihood has no maximum. Remove a term, or use the default "
            f"method, whose interval may then be open."
        )
    else:
        estimates = estimator.mple(optima.summits[0].params, options)
    model = replace(model, system=estimator.fitted_system(estimates.params))
    diagnostics = diagnose(model, estimator, estimates, optima, options.rng)
    for sentence, category in diagnostics.findings:
        if category is not None:
            warn(sentence, category)
    return Fit(
        method=method,
        formula=formula,
        log_pl=estimator.log_pl(estimates.params),
        diagnostics=diagnostics,
        _model=model,
        _estimates=estimates,
        _optima=optima,
        _independent=estimator.beta,
        _labels=labels,
        _seed=int(options.rng.integers(np.iinfo(np.int64).max)),
    )
