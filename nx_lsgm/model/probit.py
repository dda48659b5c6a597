"""The spatial probit, the LSGM's rival in Chyzh and Kaiser's Monte Carlo study."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ..arrays.checks import check_design
from ..arrays.options import Seed, check_count, generator, require_memory
from ..arrays.params import ordered_params
from ..arrays.sites import Sites, binary_outcome, site_arrays
from ..errors import (
    ConvergenceWarning,
    IdentificationWarning,
    InputError,
    LSGMWarning,
    NotEstimableError,
    warn,
)
from ..numerics.logit import logit
from ..numerics.probit import ProbitFit, average_effects, eta_range, fit_probit
from ..results.probit import SpatialProbit

__all__ = ["simulate_spatial_probit", "spatial_probit"]

_LOGIT_PER_PROBIT = 1.7
_FEWEST_EFFECTIVE_DRAWS = 5
_MOST_INFLATION = 10


def spatial_probit(
    y: Any,
    X: Any,
    W: Any,
    *,
    row_standardize: bool = False,
    eta: float | None = None,
    draws: int | None = None,
    seed: Seed = None,
) -> SpatialProbit:
    """Fit y* = ηWy* + Xβ + ε, where ε is standard normal and y is 1 where y* > 0.

    The likelihood, an n-dimensional normal probability, is simulated by recursive importance
    sampling and maximized over β and the range of η in which I − ηW is invertible. The limit is
    5,000 sites.

    Parameters
    ----------
    y : array of 0 and 1, or the name of a node attribute of a graph ``W``
    X : array or DataFrame
        One row a site, used as given: include the constant.
    W : array, sparse array, DataFrame or graph
        Row i holds the weights of the sites that act on site i, and the diagonal is zero. A graph,
        such as one from `flip`, gives its nodes as the sites and ``weight`` (or 1) as the weights.
        A labelled ``y`` or ``X`` is matched to the sites by label, and an array by position.
    row_standardize : bool
        Divide each row of W by its sum. A site with no neighbours keeps none.
    eta : float, optional
        Hold η at this value. With 0 the fit is a plain probit.
    draws : int, optional
        Importance samples, rounded up to an even number. By default one a site, from 100 to 1,000.
    seed : int or Generator, optional

    Returns
    -------
    SpatialProbit
        ``params`` (the betas, then ``eta``), ``bse``, ``pvalues``, ``conf_int()``, ``effects``,
        ``llf``, ``predict()`` and ``summary()``.

    Raises
    ------
    NotEstimableError
        If y is constant or is separated by X, or the columns of X are collinear.

    Examples
    --------
    >>> import networkx as nx
    >>> W = nx.grid_2d_graph(15, 15)
    >>> X = np.column_stack([np.ones(225), np.random.default_rng(1).normal(size=225)])
    >>> y = simulate_spatial_probit(X, W, [0, 1, 0.5], row_standardize=True, seed=1)[0]
    >>> fit = spatial_probit(y, X, W, row_standardize=True, seed=1)
    >>> list(fit.params.index)
    ['Intercept', 'x1', 'eta']
    >>> np.round(fit.eta_range, 6).tolist()
    [-1.0, 1.0]

    References
    ----------
    Chyzh and Kaiser (2019), section 4, which follows Beron, Murdoch and Vijverberg (2003).
    """
    sites, rng = site_arrays(X, W, row_standardize), generator(seed)
    n = len(sites.W)
    draws = min(max(n, 100), 1000) if draws is None else check_count("draws", draws, 2)
    require_memory(100 * n * draws, f"{draws:,} draws on {n:,} sites", "Lower draws.")
    outcome = binary_outcome(y, W, sites.labels)
    start = _starting_betas(outcome, sites)
    # On small matrices, NumPy's and SciPy's BLAS threads fight and make a fit ten times slower.
    with threadpool_limits(1 if n < 2000 else None, "blas"):
        limits = eta_range(sites.W, sites.row_sums)
        if eta is not None:
            _check_eta(eta, limits)
        fit = fit_probit(outcome, sites.X, sites.W, start, limits, eta, draws, rng)
        values, errors, probabilities = average_effects(sites.X, sites.W, fit, limits)
    if ((probabilities - 0.5) * (outcome - 0.5) > 0).all():
        raise NotEstimableError(
            f"Separation: at eta = {fit.params[-1]:.4g}, X and its spatial lags predict every "
            f"outcome, so the coefficients are infinite. Use more sites or fewer columns."
        )
    draws += draws % 2
    troubles = _troubles(fit, limits, draws, held=eta is not None)
    for trouble in troubles:
        warn(*trouble)
    effects = pd.DataFrame(
        np.vstack([values, errors]).T,
        sites.names,
        ["direct", "indirect", "total", "direct_se", "indirect_se", "total_se"],
    )
    return SpatialProbit(
        params=pd.Series(fit.params, [*sites.names, "eta"]),
        effects=effects[np.ptp(sites.X, axis=0) > 0],
        llf=fit.log_likelihood,
        nobs=n,
        eta_range=limits,
        row_standardized=bool(row_standardize),
        draws=draws,
        effective_draws=fit.effective_draws,
        converged=fit.converged,
        warnings=tuple(message for message, _ in troubles),
        _covariance=fit.covariance,
        _probabilities=pd.Series(probabilities, sites.labels),
    )


def simulate_spatial_probit(
    X: Any, W: Any, params: Any, *, row_standardize: bool = False, draws: int = 1, seed: Seed = None
) -> np.ndarray:
    """Exact, independent draws of y from the spatial probit.

    Parameters
    ----------
    X, W, row_standardize
        As in `spatial_probit`.
    params : sequence, or mapping by name
        The betas, then η, as in a fit's ``params``. η must be inside its valid range.
    draws : int
    seed : int or Generator, optional

    Returns
    -------
    ndarray of 0 and 1
        One row a draw, and one column a site in the order of ``W``.

    Examples
    --------
    >>> import networkx as nx
    >>> simulate_spatial_probit(np.ones(9), nx.cycle_graph(9), [0, 0.4], draws=3, seed=1).shape
    (3, 9)
    """
    draws, rng = check_count("draws", draws, 1), generator(seed)
    sites = site_arrays(X, W, row_standardize)
    *beta, eta = ordered_params(params, [*sites.names, "eta"]).tolist()
    _check_eta(eta, eta_range(sites.W, sites.row_sums))
    n = len(sites.W)
    require_memory(32 * n * draws, f"{draws:,} draws", "Ask for fewer at a time.")
    # A stream of its own: if X was drawn with the same seed, the errors would repeat X.
    rng = generator(int(rng.integers(2**63)))
    shocks = sites.X @ beta + rng.standard_normal((draws, n))
    return (np.linalg.solve(np.eye(n) - eta * sites.W, shocks.T).T > 0).astype(int)


def _starting_betas(y: np.ndarray, sites: Sites) -> np.ndarray:
    if np.ptp(y) == 0:
        raise NotEstimableError(f"y is {y[0]:g} at every site, so there is nothing to explain.")
    check_design(sites.X, sites.names)
    fit = logit(sites.X, y)
    if fit.separated:
        raise NotEstimableError(
            f"Separation: {', '.join(sites.names[j] for j in fit.separated)} predicts some "
            f"outcomes perfectly, so a coefficient is infinite. Remove the column or those sites."
        )
    return fit.params / _LOGIT_PER_PROBIT


def _check_eta(eta: Any, limits: tuple[float, float]) -> None:
    # The margin keeps out an end of the range that rounding has moved just inside.
    if not isinstance(eta, Real) or not limits[0] < float(eta) * (1 + 1e-6) < limits[1]:
        raise InputError(
            f"With this W, eta must lie strictly between {limits[0]:.6g} and {limits[1]:.6g}, "
            f"not {eta!r}. Choose a value inside, or rescale W."
        )


def _troubles(
    fit: ProbitFit, limits: tuple[float, float], draws: int, held: bool
) -> list[tuple[str, type[LSGMWarning]]]:
    found: list[tuple[str, type[LSGMWarning]]] = []
    if fit.at_edge:
        message = (
            f"The likelihood is highest at an end of eta's range ({limits[0]:.4g} to "
            f"{limits[1]:.4g}), so there are no standard errors. Try a more local W, or fix eta."
        )
        return [(message, IdentificationWarning)]
    if fit.inflation > _MOST_INFLATION and not held:
        message = (
            f"The coefficients have grown to {fit.inflation:,.0f} times a plain probit's, as eta "
            f"runs toward an end of its range ({limits[0]:.4g} to {limits[1]:.4g}) and cancels "
            f"them. Their sizes mean nothing. Try a more local W or other covariates, or fix eta."
        )
        return [(message, IdentificationWarning)]
    if not fit.converged:
        message = "The search found no clear maximum. Try fewer columns in X, or more draws."
        found.append((message, ConvergenceWarning))
    if fit.effective_draws < _FEWEST_EFFECTIVE_DRAWS:
        message = (
            f"The {draws:,} draws are worth only {fit.effective_draws:.1f}, so the estimates vary "
            f"with the seed. Raise draws."
        )
        found.append((message, ConvergenceWarning))
    return found
