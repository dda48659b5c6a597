"""Each dyad's chance of a tie, or its mean value."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import TooLargeError
from .draws import Run, sample

if TYPE_CHECKING:
    from ..model.specification import Model


def predictions(
    model: "Model", params: np.ndarray, independent: np.ndarray, run: Run | None
) -> dict[str, np.ndarray]:
    """The columns of `Fit.predict`. The marginal one needs a ``run``."""
    from ..numerics.lsgm.pseudolikelihood import Pseudolikelihood
    from ..numerics.lsgm.system import ListedSystem

    if not isinstance(model.system, ListedSystem):
        raise TooLargeError(
            f"predict would need a row for each of {model.size:,} dyads, which this fit never "
            f"listed. Use simulate or gof instead."
        )
    rows, decode = model.system.rows(model.y), model.outcome.decode
    point = Pseudolikelihood(rows, params, derivatives=False)
    columns = {
        "observed": decode(model.y),
        "baseline": decode(rows.spread(point.kappa.mean)),
        "conditional": decode(point.moments.mean),
    }
    if run is not None and not model.terms and not run.fixed:
        columns["marginal"] = columns["baseline"]
    elif run is not None:
        total = np.zeros(model.size)
        for sites, values in sample(model, params, run, partial(_nonzero, model), independent):
            total[sites] += values
        columns["marginal"] = total / run.draws
    return columns


def _nonzero(model: "Model", y: Any) -> tuple[np.ndarray, np.ndarray]:
    values = model.outcome.decode(y)
    sites = np.flatnonzero(values).astype(np.int32)
    return sites, values[sites].astype(np.float32)
