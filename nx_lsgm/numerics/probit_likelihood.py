"""The spatial probit's likelihood by recursive importance sampling, with its exact gradient.

With A = I − ηW, the latent y* has mean A⁻¹Xβ and precision AᵀA. Turn its signs so that the data
say x ≥ 0, and factor the precision as VᵀV with V upper triangular. Then Vx − c is standard normal,
where c is V times the mean, and x can be drawn from the last site to the first, each from a
truncated normal given the later ones. The probability is the mean of the products of the
truncation masses.

Those products grow uneven with the number of sites, and their logarithm then understates the
likelihood most where dependence is strong. So each normal's mean is shifted, and the weights
undo the shift. The shifts are the saddle point of the log weight (minimax tilting), and are zero
at η = 0.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, special

_LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)
_BLOCK = 64  # sites outside the current block act through one matrix product


class Evaluation(NamedTuple):
    value: float
    gradient: np.ndarray  # β, then η
    effective_draws: float


class SimulatedLikelihood:
    """A smooth function of (β, η): the same uniforms serve every evaluation."""

    def __init__(
        self, y: np.ndarray, X: np.ndarray, W: np.ndarray, draws: int, rng: np.random.Generator
    ) -> None:
        sign = 2.0 * y - 1
        self.X, self.W = sign[:, None] * X, sign[:, None] * W * sign
        self.sum, self.square = self.W + self.W.T, self.W.T @ self.W
        # Each site's uniforms are stratified, and come in antithetic pairs.
        half = (draws + 1) // 2
        strata = rng.permuted(np.tile(np.arange(half), (len(y), 1)), axis=1)
        uniform = np.clip((strata + rng.random(strata.shape)) / half, 1e-12, 1 - 1e-12)
        self.log_uniform = np.log(np.hstack([uniform, 1 - uniform]))

    def __call__(self, beta: np.ndarray, eta: float) -> Evaluation:
        V, dV, c, dc = self._factor(beta, eta)
        shift, dshift = _tilt(V, dV, c, dc)
        return _sample(V, dV, c, dc, shift, dshift, self.log_uniform)

    def _factor(self, beta: np.ndarray, eta: float) -> tuple[np.ndarray, ...]:
        """V and its derivative in η; c and its derivatives in β and η."""
        identity = np.eye(len(self.W))
        V = linalg.cholesky(identity - eta * self.sum + eta**2 * self.square, check_finite=False)
        inner = _solve_transposed(V, _solve_transposed(V, 2 * eta * self.square - self.sum).T)
        dV = (np.triu(inner) - np.diag(inner.diagonal() / 2)) @ V

        def whiten(B: np.ndarray) -> np.ndarray:
            return _solve_transposed(V, B - eta * (self.W.T @ B))  # V A⁻¹ = V⁻ᵀ Aᵀ

        by_beta = whiten(self.X)
        c = by_beta @ beta
        mean = linalg.solve_triangular(V, c, check_finite=False)
        return V, dV, c, np.column_stack([by_beta, dV @ mean + whiten(self.W @ mean)])


def _solve_transposed(V: np.ndarray, B: np.ndarray) -> np.ndarray:
    return linalg.solve_triangular(V, B, trans="T", check_finite=False)


def _truncated_moments(b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of a standard normal given that it exceeds −b."""
    mean = np.sqrt(2 / np.pi) / special.erfcx(-b / np.sqrt(2))
    far = np.minimum(b, -100.0)  # out there the exact variance cancels to noise
    return mean, np.where(b > -100, 1 - mean * (mean + b), (1 - 6 / far**2) / far**2)


def _tilt(
    V: np.ndarray, dV: np.ndarray, c: np.ndarray, dc: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The shifts, and their derivatives in β and η.

    The unknown is each site's shifted bound b. With λ the truncated mean and d the diagonal of V,
    the mean path is x = (b + λ)/d, and the saddle point solves Vᵀ(Vx − c) = dλ.
    """
    d, precision = V.diagonal(), V.T @ V

    def state(b: np.ndarray) -> tuple[np.ndarray, ...]:
        mean, variance = _truncated_moments(b)
        x = (b + mean) / d
        errors = V @ x - c
        return mean, variance, x, errors, errors @ V - d * mean

    b = c.copy()
    mean, variance, x, errors, residual = state(b)
    for _ in range(50):
        slack = (1 - variance) / variance
        factor = linalg.cho_factor(precision + np.diag(d**2 * slack), check_finite=False)
        if np.abs(residual).max() < 1e-5:
            break
        step = d / variance * linalg.cho_solve(factor, residual, check_finite=False)
        size = residual @ residual
        for _ in range(30):
            mean, variance, x, errors, residual = state(b - step)
            if residual @ residual < size:
                break
            step /= 2
        b -= step

    # Differentiate the saddle equation: first what moves with x held still, then x's response.
    dd = dV.diagonal()
    derrors, dmean = -dc, np.zeros_like(dc)
    derrors[:, -1] += dV @ x
    dmean[:, -1] = -slack * x * dd
    dresidual = V.T @ derrors - d[:, None] * dmean
    dresidual[:, -1] += errors @ dV - dd * mean
    dx = -linalg.cho_solve(factor, dresidual, check_finite=False)
    return errors - mean, derrors + V @ dx - dmean + (slack * d)[:, None] * dx


def _sample(
    V: np.ndarray,
    dV: np.ndarray,
    c: np.ndarray,
    dc: np.ndarray,
    shift: np.ndarray,
    dshift: np.ndarray,
    log_uniform: np.ndarray,
) -> Evaluation:
    """Draw the sites in turn, then carry derivatives back through the same recursion."""
    n, draws = log_uniform.shape
    d, start = V.diagonal(), c + shift
    scaled = V / d
    bound, log_mass, height = np.empty((3, n, draws))  # height is d·x
    blocks = [(first, min(first + _BLOCK, n)) for first in range(0, n, _BLOCK)]
    for first, stop in reversed(blocks):
        bound[first:stop] = start[first:stop, None] - scaled[first:stop, stop:] @ height[stop:]
        for i in range(stop - 1, first - 1, -1):
            b = bound[i]
            b -= np.dot(scaled[i, i + 1 : stop], height[i + 1 : stop])
            mass = special.log_ndtr(b, out=log_mass[i])
            np.subtract(b, special.ndtri_exp(mass + log_uniform[i]), out=height[i])
    noise = height - bound
    log_weight = log_mass.sum(axis=0) - shift @ noise - shift @ shift / 2
    weight = np.exp(log_weight - log_weight.max())
    value = log_weight.max() + np.log(weight.mean())
    weight /= weight.sum()

    noise_slope = -np.exp(log_uniform + (noise - bound) * height / 2)
    by_bound = np.exp(-(bound**2) / 2 - _LOG_ROOT_TAU - log_mass) - shift[:, None] * noise_slope
    by_height, height_slope, columns = np.empty((n, draws)), 1 + noise_slope, -scaled.T.copy()
    for first, stop in blocks:
        by_height[first:stop] = columns[first:stop, :first] @ by_bound[:first]
        for i in range(first, stop):
            by_height[i] += np.dot(columns[i, first:i], by_bound[first:i])
            by_bound[i] += by_height[i] * height_slope[i]
    by_c = by_bound @ weight
    gradient = by_c @ dc + (by_c - shift - noise @ weight) @ dshift
    x = height / d[:, None]
    through_V = by_bound * (np.triu(dV, 1) @ x) + by_height * x * dV.diagonal()[:, None]
    gradient[-1] -= through_V.sum(axis=0) @ weight
    return Evaluation(float(value), gradient, float(1 / (weight @ weight)))
