"""Does the degree distribution follow a power law?"""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays.degrees import degree_histogram
from ..arrays.graph import is_panel
from ..arrays.options import Seed, check_count, generator
from ..errors import TooLargeError, UndefinedError
from ..numerics import degree_test as pearson
from ..numerics import monte_carlo
from ..numerics import power_law as tails
from ..results.power_law import DegreeTest, PowerLaw
from ..results.tables import tabulate
from .periods import table_by_period

__all__ = ["degree_test", "power_law"]

_LARGEST_TESTED_DEGREE = 10_000_000


def power_law(
    G_or_values: Any,
    *,
    xmin: int | None = None,
    draws: int = 1000,
    degree: str | None = None,
    seed: Seed = None,
    n_jobs: int | None = None,
) -> Any:
    """Fit p(k) = k^−α / ζ(α, xmin) to the degrees from ``xmin`` up, and test the fit.

    α is the exact discrete maximum likelihood estimate. The p-value is the share of samples from
    the fitted law that, refitted in the same way, lie at least as far from their own fit.
    Zeros, self-loops and weights are left out.

    Parameters
    ----------
    G_or_values : graph, panel, or sequence of whole numbers
    xmin : int, optional
        Where the tail starts. By default, the value with the least Kolmogorov-Smirnov distance.
    draws : int
        Bootstrap samples for the p-value; 0 skips it.
    degree : {"in", "out", "total"}, optional
        For a directed graph; the default is "in".
    seed : int or Generator, optional
    n_jobs : int, optional
        Workers for the bootstrap, by default all cores. The result does not depend on it.

    Returns
    -------
    PowerLaw or DataFrame
        ``alpha``, ``xmin``, ``se``, ``pvalue``, ``comparisons`` with rival laws, and ``plot()``.
        A panel gives one row a period, with NaN where there is no fit and the reason in
        ``.attrs["undefined"]``.

    Raises
    ------
    UndefinedError
        If the tail has fewer than three distinct values.

    Examples
    --------
    >>> import networkx as nx
    >>> fit = power_law(nx.barabasi_albert_graph(5000, 2, seed=1), seed=1)
    >>> 2.5 < fit.alpha < 3.2
    True
    >>> fit.comparisons.loc["exponential", "favors"]
    'power_law'

    Notes
    -----
    This is the procedure of Clauset, Shalizi and Newman (2009).
    """
    xmin = None if xmin is None else check_count("xmin", xmin, 1)
    draws, rng = check_count("draws", draws), generator(seed)

    def fit(data: Any) -> PowerLaw:
        return fit_histogram(*degree_histogram(data, degree), xmin, draws, rng, n_jobs)

    return _by_period(G_or_values, fit, PowerLaw) if is_panel(G_or_values) else fit(G_or_values)


def fit_histogram(
    values: np.ndarray,
    counts: np.ndarray,
    xmin: int | None,
    draws: int,
    rng: np.random.Generator,
    n_jobs: int | None = None,
) -> PowerLaw:
    _require_distinct(values, xmin or 1)
    tail = tails.fit_tail(values, counts, xmin)
    distances = np.empty(0)
    if draws:
        distances = tails.bootstrap_distances(values, counts, tail, xmin, draws, rng, n_jobs)
    return PowerLaw(
        alpha=tail.alpha,
        xmin=int(tail.xmin),
        se=tails.standard_error(tail),
        distance=tail.distance,
        pvalue=monte_carlo.pvalue(tail.distance, distances, "greater"),
        n=int(counts.sum()),
        n_tail=tail.size,
        draws=len(distances),
        histogram=_labelled(values, counts),
    )


def degree_test(G_or_values: Any, *, degree: str | None = None) -> Any:
    """Maoz's χ² test of the whole degree distribution against p(k) ∝ k^−γ.

    Nodes of degree zero are dropped, and the law runs from 1 to the largest degree. Neighbouring
    degrees are pooled until each cell expects five nodes. γ in [0.5, 4] minimizes
    χ² = Σ (observed − expected)² / expected, which has two degrees of freedom fewer than cells.

    The paper's figures are of the size that shares in place of counts give, and on shares a
    random graph passes as a power law. That version is kept as ``shares_statistic``, for
    description only. The formula is reconstructed from the paper's prose.

    Parameters
    ----------
    G_or_values : graph, panel, or sequence of whole numbers up to ten million
    degree : {"in", "out", "total"}, optional
        For a directed graph; the default is "in".

    Returns
    -------
    DegreeTest or DataFrame
        ``gamma``, ``statistic``, ``df``, ``pvalue``, ``table`` and ``plot()``. A panel gives one
        row a period, with NaN where there is no test and the reason in ``.attrs["undefined"]``.

    Raises
    ------
    UndefinedError
        With fewer than three distinct positive degrees, or too few nodes to fill three cells.

    Examples
    --------
    >>> import networkx as nx
    >>> test = degree_test(nx.gnp_random_graph(150, 0.1, seed=1))
    >>> test.pvalue < 1e-20, test.shares_statistic < 5
    (True, True)

    References
    ----------
    Maoz (2012), "Preferential attachment, homophily, and the structure of international
    networks, 1816-2003", equation 9.
    """
    if is_panel(G_or_values):
        return _by_period(G_or_values, lambda G: degree_test(G, degree=degree), DegreeTest)
    from scipy.special import chdtrc

    values, counts = degree_histogram(G_or_values, degree)
    _require_distinct(values, 1)
    if values[-1] > _LARGEST_TESTED_DEGREE:
        raise TooLargeError(
            f"The χ² test takes degrees up to {_LARGEST_TESTED_DEGREE:,}, and the largest is "
            f"{values[-1]:g}. Use power_law, which has no limit."
        )
    by_degree = np.bincount(values.astype(int), counts)[1:]
    fit = pearson.fit_counts(by_degree)
    df = len(fit.observed) - 2
    if df < 1:
        raise UndefinedError(
            f"The χ² test needs three cells that each expect {pearson.SMALLEST_EXPECTED} nodes, "
            f"and the {counts.sum()} nodes with ties fill {len(fit.observed)}. Use power_law."
        )
    table = pd.DataFrame(
        {
            "first": fit.first_degree,
            "last": np.append(fit.first_degree[1:] - 1, len(by_degree)),
            "observed": fit.observed.astype(int),
            "expected": fit.expected,
        }
    )
    pvalue = float(chdtrc(df, fit.statistic))
    shares = pearson.fit_shares(by_degree)
    histogram = _labelled(values, counts)
    return DegreeTest(
        fit.gamma, fit.statistic, df, pvalue, int(counts.sum()), *shares, table, histogram
    )


def _require_distinct(values: np.ndarray, smallest: int) -> None:
    distinct = np.count_nonzero(values >= smallest)
    if distinct < tails.FEWEST_DISTINCT:
        remedy = " Lower xmin." if len(values) >= tails.FEWEST_DISTINCT else ""
        raise UndefinedError(
            f"Too few distinct degrees: a power law needs {tails.FEWEST_DISTINCT} from "
            f"{smallest} up, and the data have {distinct}.{remedy}"
        )


def _labelled(values: np.ndarray, counts: np.ndarray) -> pd.Series:
    return pd.Series(counts, pd.Index([int(v) for v in values], name="degree"), name="nodes")


def _by_period(panel: Any, measure: Callable[[Any], Any], result: type) -> pd.DataFrame:
    columns = [field.name for field in fields(result) if field.repr]

    def row(G: Any) -> pd.Series:
        fit = cache(partial(measure, G))
        return tabulate({name: partial(lambda key: getattr(fit(), key), name) for name in columns})

    return table_by_period(panel, row)
