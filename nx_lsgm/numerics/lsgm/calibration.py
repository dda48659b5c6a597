"""Inference on each η by inverting a conditional test, with trial values chosen as it goes."""

from typing import Any

import numpy as np

from ..parallel import run_tasks
from .curve import Curve
from .linearized import Linearized
from .system import System
from .tipping import Tipping
from .windows import Conditional, Window

Reading = Curve | Tipping | None

_MOST_WINDOWS = 18
_PATIENCE = 6  # windows that all miss the observed value before a leap is assumed
_FROZEN = 25  # η times a swap's change in t: past this, no swap against it is ever accepted
_STEPS = 3e5  # effective draws times ties, for one window
_WORTH_WORKERS = 4e4  # in the same units


def default_draws(movable: int) -> int:
    return int(np.clip(_STEPS / movable, 60, 800))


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
    """Two rows, by term: twice the smaller tail under η = 0, and the sign of η that it favours."""
    pvalues, signs = np.ones(len(terms)), np.zeros(len(terms))
    trials = [(k, 0.0) for k in range(len(terms))]
    for k, window in enumerate(_windows(trials, terms, draws, rng, workers)):
        if window is not None:
            tail = (1 - abs(np.sign(window.t).mean())) / 2
            count = draws if tail == 0 else window.effective
            pvalues[k] = min(2 * (tail * count + 1) / (count + 1), 1)
            signs[k] = -1 if np.sign(window.t).mean() > 0 else 1
    return np.array([pvalues, signs])


def curves(terms: list[Conditional], draws: int, rng: Any, **workers: Any) -> list[Reading]:
    """Each term's curve, or None where the data hold no information on it."""
    drawn: list[list[Window]] = [[] for _ in terms]
    found: list[Reading] = [None] * len(terms)
    trials = [(k, 0.0) for k in range(len(terms))]
    while trials:
        windows = _windows(trials, terms, draws, rng, workers)
        for (k, _), window in zip(trials, windows, strict=True):
            drawn[k] += [window] if window else []
        moving, trials = sorted({k for k, _ in trials if drawn[k]}), []
        for k in moving:
            found[k] = curve = Curve(drawn[k], _FROZEN / terms[k].step)
            if len(drawn[k]) >= _PATIENCE and not curve.useful.any() and len(curve.bracket()) == 2:
                found[k] = _tipping(terms[k], curve.bracket(), draws, rng, workers)
            elif len(drawn[k]) < _MOST_WINDOWS:
                trials += [(k, eta) for eta in _next_trials(curve, terms[k], rng)]
    return found


def _tipping(term: Conditional, bracket: Any, draws: int, rng: Any, workers: dict) -> Tipping:
    reach = max(np.ptp(bracket), 0.15 * abs(bracket.mean()))
    trials, etas, rose = bracket.mean() + reach * np.linspace(-1, 1, 8), [], []
    for _ in range(int(np.clip(draws / 40, 3, 16))):
        tasks = list(zip(trials, rng.spawn(len(trials)), strict=True))
        rose += run_tasks(_rises, tasks, term, label="Calibrating", **workers)
        etas += list(trials)
        tipping = Tipping(np.array(etas), np.array(rose))
        trials = np.linspace(*tipping.interval(0.2), 8)
    return tipping


def _rises(task: tuple[float, Any], term: Conditional) -> bool:
    return term.rises(*task)


def _next_trials(curve: Curve, term: Conditional, rng: Any) -> list[float]:
    if len(curve.windows) == 1 and not 0.002 < curve(0.0) < 0.998:
        # Far from independence, steps that overlap would be too many: leap.
        return [float(np.clip(term.balance(0.0, rng), -curve.limit / 8, curve.limit / 8))]
    trials: list[float] = []
    if curve.useful.any():
        goals = [curve.crossing(chance) for chance in (0.5, 0.025, 0.975)]
        wanted = [curve.next_trial(eta) for eta in goals if not curve.is_supported(eta)]
    else:
        wanted = [curve.toward_observed()]
    for trial in (trial for trial in wanted if trial is not None):
        # Where the model changes phase abruptly, bisection must stop somewhere.
        resolution = min(0.01 * abs(trial), 0.3 / max(min(w.t.std() for w in curve.windows), 1e-300))
        if np.abs(np.subtract([*trials, *curve.etas], trial)).min() > resolution:
            trials.append(trial)
    return trials
