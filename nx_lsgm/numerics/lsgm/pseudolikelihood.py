"""The log pseudolikelihood and its derivatives."""

from dataclasses import replace
from functools import partial

import numpy as np

from .family import Family, times
from .newton import Summit, ascend, positive_inverse
from .rows import Rows


class _Conditionals:
    """Each row's distribution at ``natural``, whose derivative in the parameters is ``J``."""

    J: np.ndarray

    def __init__(self, rows: Rows, params: np.ndarray, natural: np.ndarray) -> None:
        self.rows, self.params, self.natural = rows, params, natural
        self.moments = rows.family.moments(natural)
        total = rows.weighted(rows.y) @ natural - rows.weighted(self.moments.log_normalizer).sum()
        self.value = float(total / rows.family.scale)

    def residuals(self) -> np.ndarray:
        return self.rows.weighted(self.rows.y - self.moments.mean) / self.rows.family.scale

    def information(self, V: np.ndarray) -> np.ndarray:
        return times(self.rows.weighted(self.moments.variance), V) @ V.T / self.rows.family.scale

    def move(self, step: np.ndarray) -> tuple[float, float]:
        change = (step.clip(-1e100, 1e100) @ self.J) ** 2 / self.rows.family.scale
        return float(np.sqrt(change.mean())) / self.rows.family.stride, float(np.sqrt(change.max()))


class Linear(_Conditionals):
    """A generalized linear model on the rows, with a ridge ``penalty`` on each coefficient."""

    def __init__(
        self,
        rows: Rows,
        J: np.ndarray,
        offset: np.ndarray | float,
        penalty: np.ndarray | float,
        params: np.ndarray,
    ) -> None:
        super().__init__(rows, params, params @ J + offset)
        self.J, self.penalty = J, np.broadcast_to(penalty, params.shape)
        self.value -= float(self.penalty @ params**2 / 2)

    def derivatives(self, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        gradient = self.J @ self.residuals() - self.penalty * self.params
        return gradient, self.information(self.J) + np.diag(self.penalty)


class Pseudolikelihood(_Conditionals):
    """At ``params``, which are β and then η."""

    def __init__(self, rows: Rows, params: np.ndarray, derivatives: bool = True) -> None:
        p = len(rows.X)
        self.eta, self.baseline = params[p:], params[:p] @ rows.X
        self.kappa = rows.family.moments(self.baseline)
        self.along = along = times(self.kappa.variance, rows.X) if derivatives else rows.X[:0]
        self.J = np.vstack([rows.spread(rows.X), rows.observed])
        self.slopes = []  # of each term's centre in β: κ depends on β
        for k, centring in enumerate(rows.centrings):
            centre, slopes = centring.expand(self.kappa.mean, along)
            self.J[p + k] -= centre
            self.J[: len(along)] -= self.eta[k] * slopes
            self.slopes.append(slopes)
        super().__init__(rows, params, rows.spread(self.baseline) + self.eta @ self.J[p:])

    def derivatives(self, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        rows, residuals, p = self.rows, self.residuals(), len(self.rows.X)
        information = self.information(self.J)
        for k, slopes in enumerate(self.slopes):
            information[:p, p + k] += slopes @ residuals
            information[p + k, :p] = information[:p, p + k]
        if exact and len(self.eta):
            pulls = [centring.adjoint(self.kappa.mean, residuals) for centring in rows.centrings]
            bend = rows.family.bend(self.baseline, self.eta @ pulls)
            information[:p, :p] += times(bend, rows.X) @ rows.X.T
            for eta, centring in zip(self.eta, rows.centrings, strict=True):
                information[:p, :p] += eta * centring.curvature(residuals, self.along)
        return self.J @ residuals, information


def climb(
    rows: Rows, start: np.ndarray, free: slice = slice(None), tolerance: float = 1e-10
) -> Summit:
    """The local maximum of the pseudolikelihood that lies uphill of ``start``."""
    mend = _with_better_eta if free == slice(None) else None
    summit = ascend(partial(Pseudolikelihood, rows), start, free, tolerance, mend)
    region, p = rows.family.region, len(rows.X)
    if region is None or free != slice(None) or region.holds(summit.params[p:]):
        return summit

    def best_at(eta: np.ndarray) -> Pseudolikelihood:
        return Pseudolikelihood(rows, climb(rows, np.append(start[:p], eta), slice(p)).params)

    def profile(eta: np.ndarray) -> tuple[float, np.ndarray]:
        point = best_at(eta)
        return point.value, point.J[p:] @ point.residuals()

    point = best_at(region.best_on_edge(profile, summit.params[p:]))
    return Summit(point.params, point.value, point.information(point.J), True)


def _with_better_eta(point: Pseudolikelihood) -> Pseudolikelihood:
    """In a sparse graph, η must offset any change of κ to keep the density: one step in η alone."""
    p, params = len(point.rows.X), point.params.copy()
    information = point.information(point.J[p:])
    if not np.isfinite(information).all():
        return point
    params[p:] += positive_inverse(information) @ point.J[p:] @ point.residuals()
    return Pseudolikelihood(point.rows, params)


def fitted_family(rows: Rows, params: np.ndarray) -> Family:
    """The family with its scale, if it has a free one, fitted at ``params``."""
    if not rows.family.has_scale:
        return rows.family
    point = Pseudolikelihood(rows, params, derivatives=False)
    return rows.family.rescaled(rows.y - point.moments.mean)


def independent(rows: Rows) -> Summit:
    """The maximum likelihood estimate of β when every η is zero."""
    if rows.cell is not None and rows.family.layers == 1:  # only each cell's mean matters
        count = np.bincount(rows.cell, rows.weight).astype(float)
        mean = np.bincount(rows.cell, rows.weighted(rows.y)) / count
        rows = replace(rows, cell=None, y=mean, weight=count)
    X = rows.spread(rows.X)
    return ascend(partial(Linear, rows, X, 0.0, 0.0), np.zeros(len(X)))
