"""Valued networks with known parameters, shared by the families' tests and their study."""

import numpy as np

import nx_lsgm as lsgm
from tests.study import TERMS, population

FORMULA = "same(group)"
# Each family's coefficients, and what `simulate` needs beside them.
FAMILIES = {
    "gaussian": ([2.0, 1.5], {"scale": 4.0}),
    "poisson": ([-0.3, 0.6], {}),
    "ordinal": ([-1.0, 0.5, 0.4, -0.3], {"levels": [1, 2, 3]}),
    "multinomial": ([-1.2, 0.8, -0.9, -0.5], {"levels": ["friend", "rival"]}),
}
# About each family's variance in its natural parameter's units, which sets a moderate η.
_VARIANCE = {"gaussian": 1.0, "poisson": 1.1, "ordinal": 1.1, "multinomial": 0.24}


def moderate_eta(family, term, nodes):
    """Clustering at about half of the critical value."""
    extreme = 2 * (nodes - 2) if term == "shared node" else -0.2 * nodes**2
    return 0.5 / extreme / _VARIANCE[family]


def networks(family, term, nodes, eta, count, seed, periods=None):
    """The true parameters, and draws on one new population."""
    G = population(nodes, np.random.default_rng(seed))
    data = G if periods is None else dict.fromkeys(range(periods), G)
    beta, options = FAMILIES[family]
    model = {"dependence": TERMS[term], "family": family, "params": [*beta, eta], **options}
    sweeps = {"burn_in": 100, "thin": 20} if eta else {"burn_in": 0, "thin": 1}
    drawn = lsgm.simulate(data, FORMULA, draws=count, seed=seed, n_jobs=1, **model, **sweeps)
    return np.array([*beta, eta]), drawn
