"""The paper's method as one would first write it: a stored W, SciPy's BFGS and a Python loop."""

from itertools import pairwise
from math import exp

import numpy as np
from scipy import optimize
from scipy.spatial.distance import cdist
from scipy.special import expit


class Baseline:
    """Dyads are sorted by ``period``, and only the diagonal blocks of W are stored."""

    def __init__(self, X, points, period):
        starts = [*np.unique(period, return_index=True)[1], len(X)]
        self.X = X
        self.blocks = [(slice(a, b), cdist(points[a:b], points[a:b])) for a, b in pairwise(starts)]

    def product(self, v):
        return np.concatenate([W @ v[rows] for rows, W in self.blocks])

    def fit(self, y, start):
        def loss(params):
            baseline, eta = self.X @ params[:-1], params[-1]
            kappa = expit(baseline)
            field = self.product(y - kappa)
            natural = baseline + eta * field
            residual = y - expit(natural)
            pull = residual - eta * kappa * (1 - kappa) * self.product(residual)
            gradient = np.append(pull @ self.X, field @ residual)
            return np.logaddexp(0, natural).sum() - y @ natural, -gradient

        # The default tolerance asks for more than rounding allows, and would waste line searches.
        return optimize.minimize(loss, start, jac=True, method="BFGS", options={"gtol": 1e-2}).x

    def sweeps(self, y, params, count, rng):
        """The configuration after ``count`` Gibbs sweeps from ``y``."""
        y, baseline, eta = y.copy(), self.X @ params[:-1], float(params[-1])
        fields = self.product(y - expit(baseline))
        for rows, W in self.blocks:
            state, base, field = y[rows].tolist(), baseline[rows].tolist(), fields[rows]
            for _ in range(count):
                for i, chance in enumerate(rng.random(len(W)).tolist()):
                    tie = chance * (1 + exp(-base[i] - eta * field.item(i))) < 1
                    if tie != state[i]:
                        state[i] = tie
                        if tie:
                            field += W[i]
                        else:
                            field -= W[i]
            y[rows] = state
        return y
