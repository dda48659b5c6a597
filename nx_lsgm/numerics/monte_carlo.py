"""Seeded batches of draws from a null hypothesis, and the p-value that they give."""

from collections.abc import Callable

import numpy as np

ALTERNATIVES = ("two-sided", "greater", "less")


def draw_in_batches(
    draw: Callable[[int, np.random.Generator], np.ndarray],
    draws: int,
    batch: int,
    rng: np.random.Generator,
    *,
    n_jobs: int | None = None,
    progress: bool | None = False,
    label: str = "",
) -> np.ndarray:
    """Join ``draw(count, stream)`` over batches. The result does not depend on ``n_jobs``."""
    counts = [min(batch, draws - done) for done in range(0, draws, batch)]
    tasks = list(zip(counts, rng.spawn(len(counts)), strict=True))
    if len(tasks) == 1:
        return draw(*tasks[0])
    from .parallel import run_tasks

    return np.concatenate(
        run_tasks(lambda task: draw(*task), tasks, n_jobs=n_jobs, progress=progress, label=label)
    )


def pvalue(observed: float, simulated: np.ndarray, alternative: str = "two-sided") -> float:
    """(1 + draws at least as extreme)/(1 + draws); two-sided, twice the smaller tail.

    Draws on which the statistic is undefined (NaN) are left out.
    """
    simulated = simulated[~np.isnan(simulated)]
    if not len(simulated):
        return np.nan
    # A draw that equals the observed value but for rounding is a tie.
    slack = 1e-11 * max(abs(observed), np.abs(simulated[np.isfinite(simulated)]).max(initial=0))
    greater = (1 + np.sum(simulated >= observed - slack)) / (1 + len(simulated))
    less = (1 + np.sum(simulated <= observed + slack)) / (1 + len(simulated))
    tails = {"greater": greater, "less": less, "two-sided": min(1.0, 2 * min(greater, less))}
    return float(tails[alternative])


def holm(pvalues: np.ndarray) -> np.ndarray:
    """Holm's adjustment for the number of tests. A NaN is no test, and stays NaN."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[order] = np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
