"""The model with κ expanded to first order about one β, which makes it concave."""

from functools import partial

import numpy as np

from .family import times
from .newton import Summit, ascend, positive_inverse
from .pseudolikelihood import Linear, Pseudolikelihood, climb
from .rows import Rows

_FAR = 0.12  # a change in the typical natural parameter whose square begins to matter
_DAMPING = 0.15  # at a critical η, the scores can lose all response to a slope


class Linearized:
    """A change in the level of κ moves each term's centre along a vector of its own: its `drift`.

    Drifts get free coefficients. That frees η from the intercept, on which the data say little.
    """

    def __init__(self, rows: Rows, beta: np.ndarray) -> None:
        self.rows, self.beta, self.baseline = rows, beta, rows.spread(beta @ rows.X)
        self.kappa = rows.family.moments(beta @ rows.X)
        self.variance = rows.weighted(rows.family.moments(self.baseline).variance)
        levels, coupled = rows.levels(), rows.family.coupled
        self.levels = rows.spread(levels)
        self.total_variance = float((times(self.variance, self.levels) * self.levels).sum())

        self.to_contrasts = self.basis(rows.spread(rows.X), self.levels)
        contrasts = self.to_contrasts @ np.vstack([rows.X, levels])
        self.contrasts = rows.spread(contrasts)
        along = times(self.kappa.variance, np.vstack([levels[:coupled], contrasts]))
        along = np.vstack([along, levels[:coupled]])
        expanded = [centring.expand(self.kappa.mean, along) for centring in rows.centrings]
        self.centres = np.array([centre for centre, _ in expanded])
        self.fields = rows.observed - self.centres
        self.slopes = np.array([slopes[coupled:-coupled] for _, slopes in expanded])
        drifts = np.vstack([slopes[-coupled:] for _, slopes in expanded])
        given = np.vstack([self.levels, self.contrasts])
        self.drifts = self.basis(drifts, given) @ np.vstack([drifts, given])
        # The share of a rise in all baselines that comes back through each term, for η = 1.
        echo = [slopes[0] for _, slopes in expanded] @ times(self.variance, self.levels[:1])[0]
        self.echo = echo / self.covariance(self.levels[:1])[0, 0]

        self.eta = np.zeros(len(self.fields))
        free, _ = self._fit(self.eta, np.arange(len(self.eta)))
        terms = slice(len(free.params) - len(self.eta), None)
        self.eta = free.params[terms]
        self.eta_covariance = positive_inverse(free.information)[terms, terms]

    def covariance(self, V: np.ndarray) -> np.ndarray:
        """Of the statistics V·y when ties are independent, in units of the family's scale."""
        return times(self.variance, V) @ V.T

    def basis(self, V: np.ndarray, given: np.ndarray) -> np.ndarray:
        """Weights on the rows of V and ``given`` that span what V adds, with unit mean squares."""
        gram, count = self.covariance(np.vstack([V, given])), len(V)
        explained = gram[:count, count:] @ positive_inverse(gram[count:, count:])
        length = np.sqrt(np.maximum(gram.diagonal()[:count], 1e-300))
        rest = (gram[:count, :count] - explained @ gram[count:, :count]) / length / length[:, None]
        values, vectors = np.linalg.eigh(rest)
        kept = values > 1e-9
        weights = (vectors[:, kept] * np.sqrt(self.total_variance / values[kept])).T / length
        return np.hstack([weights, -weights @ explained])

    def scores(self, eta: np.ndarray) -> np.ndarray:
        """How the slopes act at ``eta``, directly and through κ. Their totals are sufficient."""
        return self.contrasts - np.tensordot(eta, self.slopes, 1)

    def _fit(self, eta: np.ndarray, free: np.ndarray) -> tuple[Summit, Linear]:
        shifted = self.scores(eta)
        J = np.vstack([shifted, self.levels, self.drifts, self.fields[free]])
        held = eta.copy()
        held[free] = 0
        # A weak ridge keeps the fit finite under separation, and where `shifted` vanishes.
        penalty = 0.01 * (times(self.variance, J) * J).sum(axis=1) / self.total_variance + 1e-300
        penalty[: len(shifted)] = 1.0
        at = partial(Linear, self.rows, J, self.baseline + held @ self.fields, penalty)
        summit = ascend(at, np.zeros(len(J)), tolerance=1e-2)
        return summit, at(summit.params)

    def along_contrasts(self, beta: np.ndarray) -> np.ndarray:
        """The change from this expansion's β to ``beta``, apart from its level."""
        change = self.rows.spread((beta - self.beta) @ self.rows.X)
        return times(self.variance, self.contrasts) @ change / self.total_variance

    def recentred(self, eta: np.ndarray) -> "Linearized":
        """The expansion about the β that fits at ``eta``, if that is far off and well determined.

        Under strong clustering, covariates take credit for where the cluster happens to lie.
        """
        rows, p = self.rows, len(self.beta)
        if eta @ self.echo > 0.5:
            return self
        summit = climb(rows, np.concatenate([self.beta, eta]), slice(p), 1e-2)
        along = self.along_contrasts(summit.params[:p])
        if not summit.converged or along @ along < _FAR**2 * rows.family.scale:
            return self
        return Linearized(rows, summit.params[:p])

    def profile(self, eta: np.ndarray) -> tuple[Linear, np.ndarray]:
        """The best fit at ``eta``, and the terms' centres there."""
        _, fit = self._fit(eta, np.arange(0))
        return fit, self.centres + self._slope_change(eta) @ self.slopes

    def _slope_change(self, eta: np.ndarray) -> np.ndarray:
        """Generalized least squares, which reads only the totals that a chain holds fixed.

        A centre fitted to anything else would favour the observed network over the drawn ones.
        """
        scores, rows = self.scores(eta) / self.total_variance, self.rows
        response = times(self.variance, scores) @ self.contrasts.T
        excess = scores @ rows.weighted(rows.y - rows.spread(self.kappa.mean))
        damping = _DAMPING**2 * np.eye(len(scores))
        return np.linalg.solve(response.T @ response + damping, response.T @ excess)


def level_direction(rows: Rows) -> np.ndarray:
    """The change in β that comes nearest to raising every coupled baseline by 1."""
    level = rows.levels()[: rows.family.coupled].sum(axis=0)
    return np.linalg.lstsq(rows.X @ rows.X.T, rows.X @ level)[0]


def level_scan(rows: Rows, params: np.ndarray, shifts: np.ndarray) -> list[np.ndarray]:
    """The parameters at each peak of the pseudolikelihood as the intercept moves by ``shifts``."""
    direction = np.concatenate([level_direction(rows), np.zeros(len(rows.centrings))])
    points = params + shifts[:, None] * direction
    values = [Pseudolikelihood(rows, point, derivatives=False).value for point in points]
    padded = np.pad(values, 1, constant_values=-np.inf)
    return list(points[(padded[1:-1] > padded[:-2]) & (padded[1:-1] >= padded[2:])])
