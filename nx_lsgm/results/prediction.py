"""Each dyad's chance of a tie, or its mean value."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays.options import require_memory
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
    rows, outcome = model.system.rows(model.y), model.outcome
    point = Pseudolikelihood(rows, params, derivatives=False)
    columns = {
        "observed": outcome.labelled(outcome.decode(model.y)),
        "baseline": outcome.means(rows.spread(point.kappa.mean)),
        "conditional": outcome.means(point.moments.mean),
    }
    if run is not None and not run.fixed and (not model.terms or rows.family.region):
        columns["marginal"] = columns["baseline"]
    elif run is not None:
        size = 8 * run.draws * int(np.count_nonzero(model.y))
        require_memory(size, f"{run.draws:,} draws", "Ask for fewer, or pass draws=0.")
        total = np.zeros(len(model.y))
        for sites, values in sample(model, params, run, _nonzero, independent):
            total[sites] += values
        columns["marginal"] = outcome.means(total / run.draws)
    return _by_level(columns, levels) if (levels := outcome.level_names()) else columns


def _by_level(columns: dict[str, np.ndarray], levels: list[str]) -> dict[Any, np.ndarray]:
    return {("observed", ""): columns.pop("observed")} | {
        (name, level): chance
        for name, chances in columns.items()
        for level, chance in zip(levels, chances.T, strict=True)
    }


def _nonzero(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sites = np.flatnonzero(values).astype(np.int32)
    return sites, values[sites].astype(np.float32)
