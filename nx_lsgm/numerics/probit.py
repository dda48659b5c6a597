"""Maximum simulated likelihood for the spatial probit, and its average effects."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, special

from .probit_likelihood import SimulatedLikelihood

_EDGE = 7.0  # the search stops about e^−7 of the way from an end of η's range
_STEP = 1e-3


class ProbitFit(NamedTuple):
    params: np.ndarray
    covariance: np.ndarray
    log_likelihood: float
    effective_draws: float
    converged: bool
    at_edge: bool
    inflation: float  # how many times larger Xβ is than in a plain probit, or than the noise


def eta_range(W: np.ndarray, row_sums: np.ndarray | None = None) -> tuple[float, float]:
    """The interval around zero in which I − ηW is invertible.

    An end that no real eigenvalue sets is put at 1 over the largest absolute row sum.
    ``row_sums`` are those that W was divided by, which may reveal a symmetric twin.
    """
    twin = W
    if row_sums is not None:
        twin = np.sqrt(row_sums)[:, None] * W / np.sqrt(row_sums)
    if linalg.issymmetric(twin, rtol=1e-10):
        real = linalg.eigvalsh(twin, check_finite=False)
    else:
        values = linalg.eigvals(W, check_finite=False)
        real = values.real[np.abs(values.imag) <= 1e-7 * np.abs(values).max()]
    norm = np.abs(W).sum(axis=1).max()
    low, high = real.min(initial=0), real.max(initial=0)
    tiny = 1e-6 * norm
    return float(1 / (low if low < -tiny else -norm)), float(1 / (high if high > tiny else norm))


def fit_probit(
    y: np.ndarray,
    X: np.ndarray,
    W: np.ndarray,
    start: np.ndarray,
    limits: tuple[float, float],
    fixed_eta: float | None,
    draws: int,
    rng: np.random.Generator,
) -> ProbitFit:
    """Climb from ``start`` and η = 0, in coordinates of about one standard error."""
    low, high = limits
    order = np.argsort(-(2 * y - 1) * (X @ start))  # the least expected outcomes are drawn first
    likelihood = SimulatedLikelihood(y[order], X[order], W[np.ix_(order, order)], draws, rng)
    free = len(start) + (fixed_eta is None)
    origin, zero = np.append(start, 0.0), np.log(-low / high)
    information = _rough_information(X, W * (-low * high / (high - low)), start)
    basis = linalg.inv(linalg.cholesky(information[:free, :free]))

    def unpack(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(β, η) and their derivatives in ``point``. η is a logistic curve across its range."""
        jacobian = np.vstack([basis, np.zeros((len(origin) - free, free))])
        params = origin + jacobian @ point
        share = special.expit(params[-1] + zero)
        params[-1] = low + (high - low) * share if fixed_eta is None else fixed_eta
        jacobian[-1] *= (high - low) * share * (1 - share)
        return params, jacobian

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        params, jacobian = unpack(point)
        found = likelihood(params[:-1], params[-1])
        return -found.value, -found.gradient @ jacobian

    bounds = np.tile([-np.inf, np.inf], (free, 1))
    if fixed_eta is None:  # the basis is triangular, so the last coordinate alone moves η
        bounds[-1] = np.array([min(-zero, 0) - _EDGE, max(-zero, 0) + _EDGE]) / basis[-1, -1]
    options = {"gtol": 1e-4, "ftol": 1e-11, "maxiter": 200}
    search = optimize.minimize(
        loss, np.zeros(free), jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    params, jacobian = unpack(search.x)
    best = likelihood(params[:-1], params[-1])
    margin = min(1 - params[-1] / low, 1 - params[-1] / high)
    at_edge = fixed_eta is None and margin < 5 * np.exp(-_EDGE)

    moved = (params + _STEP * direction for direction in jacobian.T)
    slopes = np.array([likelihood(point[:-1], point[-1]).gradient for point in moved])
    curvature = (best.gradient - slopes) @ jacobian / _STEP
    curvature = (curvature + curvature.T) / 2
    peaked = not at_edge and linalg.eigvalsh(curvature)[0] > 0
    covariance = np.full((len(params), len(params)), np.nan)
    if peaked:
        covariance[:free, :free] = (jacobian @ linalg.solve(curvature, jacobian.T))[:free, :free]
    converged = peaked and np.abs(search.jac).max() < 0.02
    inflation = np.abs(X @ params[:-1]).mean() / max(np.abs(X @ start).mean(), 1)
    return ProbitFit(
        params,
        covariance,
        best.value,
        best.effective_draws,
        bool(converged),
        bool(at_edge),
        float(inflation),
    )


def _rough_information(X: np.ndarray, W: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """The information about (β, η) at η = 0, from the means and from pairs of sites."""
    mean = X @ beta
    weight = np.exp(-(mean**2) - special.log_ndtr(mean) - special.log_ndtr(-mean)) / (2 * np.pi)
    design = np.column_stack([X, W @ mean])
    information = design.T * weight @ design
    information[-1, -1] += weight @ (W + W.T) ** 2 @ weight / 2 + 1
    return information


def average_effects(
    X: np.ndarray, W: np.ndarray, fit: ProbitFit, limits: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Direct, indirect and total effects by column, their errors, and each P(y = 1)."""
    beta, eta = fit.params[:-1], fit.params[-1]

    def effects(eta: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        spread = linalg.inv(np.eye(len(W)) - eta * W, check_finite=False)
        scale = np.linalg.norm(spread, axis=1)
        design = spread @ X / scale[:, None]
        z = design @ beta
        own, everyone = spread.diagonal(), spread.sum(axis=1)
        reach = np.array([own, everyone - own, everyone]) * np.exp(-(z**2) / 2) / scale
        reach /= np.sqrt(2 * np.pi) * len(z)
        size, slope = reach.sum(axis=1), -(reach * z) @ design
        by_beta = size[:, None, None] * np.eye(len(beta)) + beta[:, None] * slope[:, None, :]
        return np.outer(size, beta), by_beta, z

    values, by_beta, z = effects(eta)
    step = 1e-6 * min(eta - limits[0], limits[1] - eta)
    jacobian = np.dstack([by_beta, (effects(eta + step)[0] - values) / step])
    covariance = fit.covariance
    if np.isfinite(covariance[0, 0]):
        covariance = np.nan_to_num(covariance)  # an η that was held fixed adds no error
    errors = np.sqrt(np.einsum("ejk,kl,ejl->ej", jacobian, covariance, jacobian))
    return values, errors, special.ndtr(z)
