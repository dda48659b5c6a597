"""Each dyad's chance of a tie, or its mean value."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays.options import require_memory
from .draws import Run, sample

if TYPE_CHECKING:
    from ..arrays.dyads import DyadSet
    from ..model.models import Model


def predictions(
    model: "Model", params: np.ndarray, independent: np.ndarray, run: Run | None
) -> tuple["DyadSet | None", dict[str, np.ndarray]]:
    """The dyads and columns of `Fit.predict`. The marginal one needs a ``run``."""
    from ..numerics.lsgm.pseudolikelihood import Pseudolikelihood

    dyads, place = model.listing()
    rows, outcome = model.system.rows(model.y), model.outcome
    point = Pseudolikelihood(rows, params, derivatives=False)
    columns = {
        "observed": outcome.labelled(outcome.decode(rows.y[place])),
        "baseline": outcome.means(rows.spread(point.kappa.mean)[place]),
        "conditional": outcome.means(point.moments.mean[place]),
    }
    if run is not None and not run.fixed and (not model.terms or rows.family.region):
        columns["marginal"] = columns["baseline"]
    elif run is not None:
        size = 9 * run.draws * int(np.count_nonzero(model.y))
        require_memory(size, f"{run.draws:,} draws", "Ask for fewer, or pass draws=0.")
        total, places = np.zeros(len(rows.y[place])), model.places(dyads)
        run = run._replace(averaged=True)
        for sites, values in sample(model, params, run, model.nonzero, independent):
            total[places(sites)] += values
        columns["marginal"] = outcome.means(total / run.draws)
    return dyads, _by_level(columns, levels) if (levels := outcome.level_names()) else columns


def _by_level(columns: dict[str, np.ndarray], levels: list[str]) -> dict[Any, np.ndarray]:
    return {("observed", ""): columns.pop("observed")} | {
        (name, level): chance
        for name, chances in columns.items()
        for level, chance in zip(levels, chances.T, strict=True)
    }
