"""Checks that the data can determine a model's coefficients."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError, NotEstimableError
from ..numerics.logit import Logit, logit
from ..numerics.rank import dependent_columns

if TYPE_CHECKING:
    from ..numerics.lsgm.family import Family

_MOST_SQUARES = 1e200  # of a column, so that its coefficient's variance stays finite


def check_design(X: np.ndarray, names: Sequence[str]) -> None:
    """Raise if a column is zero, constant beside an intercept, or a combination of others."""
    if not len(X):
        raise NotEstimableError("There are no dyads to model. A graph needs at least two nodes.")
    if len(X) < X.shape[1]:
        raise NotEstimableError(
            f"{len(X)} dyads cannot determine {X.shape[1]} coefficients. Use fewer terms."
        )
    squares = np.einsum("ij,ij->j", X, X, dtype=float)
    for j in np.flatnonzero((squares > _MOST_SQUARES) | (squares < 1 / _MOST_SQUARES)).tolist():
        if size := np.abs(X[:, j]).max():
            raise InputError(
                f"{names[j]} has values near {size:.3g}, which are too extreme to compute with. "
                f"Rescale it, or take its log."
            )
    for j, others in dependent_columns(X).items():
        if not others or (len(others) == 1 and np.ptp(X[:, others[0]]) == 0):
            raise NotEstimableError(
                f"{names[j]} is constant ({X[0, j]:g} on every dyad), so its effect cannot be "
                f"estimated. Remove it from the model."
            )
        raise NotEstimableError(
            f"{names[j]} is collinear with {_listed(names, others)}, so their effects cannot be "
            f"told apart. Remove one of them."
        )


def checked_logit(
    X: np.ndarray, y: np.ndarray, names: Sequence[str], trials: np.ndarray | None = None
) -> Logit:
    """The logit of ``y`` on ``X``, or an error that says why it has no estimate."""
    if len(y) and not y.any():
        raise NotEstimableError("No dyad has a tie: an empty graph has nothing to explain.")
    if len(y) and (y == (1 if trials is None else trials)).all():
        raise NotEstimableError("Every dyad has a tie: a complete graph has nothing to explain.")
    check_design(X, names)
    fit = logit(X, y, trials)
    if fit.separated:
        raise NotEstimableError(
            f"Separation: some ties or non-ties are predicted perfectly by "
            f"{_listed(names, fit.separated)}, so a coefficient is infinite. Remove the term, "
            f"merge its categories, or leave the dyads that it decides out of `dyads`."
        )
    if not fit.converged:
        raise NotEstimableError("The logit did not converge. Look for extreme covariate values.")
    return fit


def check_varies(values: np.ndarray) -> None:
    if len(values) and np.ptp(values) == 0:
        same = "Every dyad has the same value" if values[0] else "No dyad has a tie"
        raise NotEstimableError(f"{same}, so there is nothing to explain.")


def checked_baseline(
    family: "Family", X: np.ndarray, y: np.ndarray, names: Sequence[str]
) -> np.ndarray:
    """The natural parameters that fit independent dyads, or an error if they are infinite."""
    from ..numerics.lsgm.pseudolikelihood import independent
    from ..numerics.lsgm.system import ListedSystem

    system = ListedSystem(family, X, [])
    summit = independent(system.rows(y))
    if not summit.converged:
        flat = system.to_beta @ np.linalg.eigh(summit.information)[1][:, 0]
        part = np.abs(flat) * np.ptp(family.design(X), axis=0)
        raise NotEstimableError(
            f"Separation: some dyads' values are predicted perfectly by "
            f"{_listed(names, np.flatnonzero(part >= 0.05 * part.max()))}, so a coefficient is "
            f"infinite. Remove the term, or merge its categories or the ties' levels."
        )
    return summit.params @ system.X


def _listed(names: Sequence[str], columns: Iterable[int]) -> str:
    chosen = [str(names[j]) for j in columns]
    return ", ".join(chosen[:8]) + (f" and {len(chosen) - 8} more" if len(chosen) > 8 else "")
