"""Standard errors for any regression whose rows are dyads."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet
from ..arrays.history import pairs_of
from ..arrays.options import require_memory
from ..numerics.dyadic_errors import covariance


def inference(
    dyads: DyadSet,
    names: list[str],
    params: np.ndarray,
    equations: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    errors: str,
) -> dict[str, Any]:
    """The fields that all such results have. ``equations`` is X, residual, weight and bread."""
    pairs = pairs_of(dyads)
    require_memory(
        8 * len(names) * (4 * pairs.nodes * len(names) + 2 * len(pairs.first)),
        f"Standard errors of {len(names):,} coefficients over {pairs.nodes:,} nodes",
        "Use fewer terms or categories.",
    )
    matrix = covariance(*equations, pairs, errors)
    reason = (
        'Its variance estimate is not positive. errors="dyadic" avoids this.'
        if errors == "sandwich"
        else "It rests on one node or pair, so there is no spread from which to judge its error."
    )
    clusters = {"pair": len(pairs.first), "row": len(dyads)}.get(errors, pairs.nodes)
    return {
        "params": pd.Series(params, names),
        "covariance": pd.DataFrame(matrix, names, names),
        "errors": errors,
        "df": clusters - 1,
        "nobs": len(dyads),
        "nodes": pairs.nodes,
        "self_loops": dyads.self_loops,
        "undefined": {names[j]: reason for j in np.flatnonzero(np.isnan(matrix.diagonal()))},
    }
