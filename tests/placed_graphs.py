"""Networks whose ties cluster in attribute space, on attributes of awkward shapes."""

import networkx as nx
import numpy as np
from scipy.stats import rankdata

import nx_lsgm as lsgm
from nx_lsgm.numerics.operators import placement


def _outlier(rng, n):
    return np.append(rng.normal(size=n - 1), 1000)


SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "lognormal": lambda rng, n: rng.lognormal(0, 1.5, n),
    "heavily tied": lambda rng, n: rng.normal(size=n) * (rng.random(n) < 0.6),
    "one far outlier": _outlier,
    "two clumps": lambda rng, n: rng.normal(size=n) + 30 * (rng.random(n) < 0.5),
}


def placed_graph(n, shape="normal", seed=0, pull=1.0, degree=10, directed=False, offset=0.0):
    """Nodes high in x have more ties, by ``pull``; z is a second attribute."""
    rng = np.random.default_rng(seed)
    x, z = SHAPES[shape](rng, n), rng.normal(size=n)
    G = nx.DiGraph() if directed else nx.Graph()
    G.add_nodes_from(
        (u, {"x": x[u] + offset, "z": z[u], "group": u % 2, "age": rng.random()}) for u in range(n)
    )
    chance = np.exp(pull * rankdata(x) / n)
    u, v = rng.choice(n, (2, degree * n // 2), p=chance / chance.sum())
    v = np.where(rng.random(len(v)) < 0.3, v - v % 2 + u % 2, v) % n
    G.add_edges_from(zip(u[u != v].tolist(), v[u != v].tolist(), strict=True))
    return G


def against_exact(data, term, formula="same(group)", least_pairs=None):
    """The approximate fit, and its largest miss as a share of what is allowed.

    That is 0.5% of a coefficient, or a tenth of its standard error if that is more.
    """
    from nx_lsgm.numerics.lsgm.newton import positive_inverse

    fits, usual = [], (placement.EXACT_PAIRS, placement.SMALL_BLOCK)
    try:
        for limits in usual if least_pairs is None else (least_pairs, 0), (np.inf, 0):
            placement.EXACT_PAIRS, placement.SMALL_BLOCK = limits
            fits.append(lsgm.fit(data, formula, dependence=term, method="mple", draws=0))
    finally:
        placement.EXACT_PAIRS, placement.SMALL_BLOCK = usual
    approximate, exact = fits
    # Errors from the curvature, which need no simulation.
    to_user = exact._model.system.to_user(np.eye(len(exact.params)))
    covariance = to_user.T @ positive_inverse(exact._optima.summits[0].information) @ to_user
    allowed = np.maximum(0.005 * exact.params.abs(), 0.1 * np.sqrt(covariance.diagonal()))
    return approximate, float(((approximate.params - exact.params).abs() / allowed).max())
