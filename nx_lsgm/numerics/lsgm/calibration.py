"""Inference on each η by inverting a conditional test, with trial values chosen as it goes."""

from typing import Any

import numpy as np

from ..parallel import run_tasks
from .curve import Curve
from .linearized import Linearized
from .system import System
from .windows import Conditional, Window

_MOST_WINDOWS = 18
_FROZEN = 25  # η times a swap's change in t: past this, no swap against it is ever accepted
_STEPS = 5e5  # effective draws times ties, for one window
_WORTH_WORKERS = 1.5e5  # in the same units


def default_draws(movable: int) -> int:
    return int(np.clip(_STEPS / movable, 60, 1000))


def conditionals(
    system: System, y: Any, linear: Linearized, burn_in: int | None, thin: int | None
) -> list[Conditional]:
    return [Conditional(system, y, linear, k, burn_in, thin) for k in range(len(linear.fields))]


def _window(task: tuple[int, float, Any], terms: list[Conditional], draws: int) -> Window | None:
    term, eta, rng = task
    return terms[term].window(eta, draws, rng)


def _windows(
    trials: list[tuple[int, float]], terms: list[Conditional], draws: int, rng: Any, workers: dict
) -> list[Window | None]:
    if draws * terms[0].system.movable(terms[0].y) < _WORTH_WORKERS:
        workers = {**workers, "n_jobs": 1}
    tasks = [(*trial, stream) for trial, stream in zip(trials, rng.spawn(len(trials)), strict=True)]
    return run_tasks(_window, tasks, terms, draws, label="Calibrating", **workers)


def null_pvalues(terms: list[Conditional], draws: int, rng: Any, **workers: Any) -> np.ndarray:
    """For each term, twice the smaller tail of its statistic under η = 0."""
    pvalues = np.ones(len(terms))
    trials = [(k, 0.0) for k in range(len(terms))]
    for k, window in enumerate(_windows(trials, terms, draws, rng, workers)):
        if window is not None:
            tail = (1 - abs(np.sign(window.t).mean())) / 2
            count = draws if tail == 0 else window.effective
            pvalues[k] = min(2 * (tail * count + 1) / (count + 1), 1)
    return pvalues


def curves(terms: list[Conditional], draws: int, rng: Any, **workers: Any) -> list[Curve | None]:
    """Each term's curve, or None where the data hold no information on it."""
    drawn: list[list[Window]] = [[] for _ in terms]
    found: list[Curve | None] = [None] * len(terms)
    trials = [(k, 0.0) for k in range(len(terms))]
    while trials:
        windows = _windows(trials, terms, draws, rng, workers)
        for (k, _), window in zip(trials, windows, strict=True):
            drawn[k] += [window] if window else []
        moving, trials = sorted({k for k, _ in trials if drawn[k]}), []
        for k in moving:
            found[k] = curve = Curve(drawn[k], _FROZEN / terms[k].step)
            if len(drawn[k]) < _MOST_WINDOWS:
                trials += [(k, eta) for eta in _next_trials(curve, terms[k], rng)]
    return found


def _next_trials(curve: Curve, term: Conditional, rng: Any) -> list[float]:
    if len(curve.windows) == 1 and not 0.002 < curve(0.0) < 0.998:
        # Far from independence, steps that overlap would be too many: leap.
        return [float(np.clip(term.balance(0.0, rng), -curve.limit / 8, curve.limit / 8))]
    trials: list[float] = []
    for chance in (0.5, 0.025, 0.975):
        eta = curve.crossing(chance)
        if curve.is_supported(eta) or (trial := curve.next_trial(eta)) is None:
            continue
        if not np.isclose(trial, [*trials, *curve.etas], rtol=1e-3, atol=0).any():
            trials.append(trial)
    return trials
