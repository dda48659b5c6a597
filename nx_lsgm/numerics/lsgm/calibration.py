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

_MOST_TURNS = 4  # of finding rough values of η, and expanding κ about the β that goes with them
_MOST_WINDOWS = 18
_PATIENCE = 6  # windows that all miss the observed value before a leap is assumed
_STEPS = 3e5  # effective draws times ties, for one window
_WORTH_WORKERS = 2e4  # in the same units


def default_draws(movable: int) -> int:
    return int(np.clip(_STEPS / movable, 60, 500))


def conditionals(
    system: System, y: Any, linear: Linearized, burn_in: int | None, thin: int | None, rng: Any
) -> list[Conditional]:
    rough = np.zeros(len(linear.fields))
    # The pseudolikelihood would be cheaper here, but its η can be off by many critical values.
    for turn in range(_MOST_TURNS + 1):
        terms = [Conditional(system, y, linear, k, rough, burn_in, thin) for k in range(len(rough))]
        if turn == _MOST_TURNS:
            break
        for term in terms:
            rough[term.term] = term.balance(rough[term.term], rng)
        moved = linear.recentred(rough)
        if moved is linear and (turn or len(terms) == 1):
            break
        linear = moved
    return terms


def _window(task: tuple[int, float, Any], terms: list[Conditional], draws: int) -> Window | None:
    term, eta, rng = task
    return terms[term].window(eta, draws, rng)


def _windows(
    trials: list[tuple[int, float]], terms: list[Conditional], draws: int, rng: Any, workers: dict
) -> list[Window | None]:
    if draws * terms[0].movable < _WORTH_WORKERS:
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
            found[k] = curve = Curve(drawn[k], terms[k].limit)
            if len(drawn[k]) >= _PATIENCE and not curve.useful.any() and len(curve.bracket()) == 2:
                found[k] = _tipping(terms[k], curve, draws, rng, workers)
            elif len(drawn[k]) < _MOST_WINDOWS:
                trials += [(k, eta) for eta in _next_trials(curve, terms[k])]
    return found


def _tipping(term: Conditional, curve: Curve, draws: int, rng: Any, workers: dict) -> Tipping:
    middle = curve.bracket().mean()
    reach = max(np.ptp(curve.bracket()), 0.15 * abs(middle))
    trials = middle + reach * np.linspace(-1, 1, 8)
    # The windows ran longer, and may have found a phase that a short chain misses.
    near = [window for window in curve.windows if abs(window.eta - middle) <= 2 * reach] * 2
    etas, rose = [window.eta for window in near], [bool(window.t[-1] > 0) for window in near]
    for _ in range(int(np.clip(draws / 40, 3, 16))):
        tasks = list(zip(trials, rng.spawn(len(trials)), strict=True))
        rose += run_tasks(_rises, tasks, term, label="Calibrating", **workers)
        etas += list(trials)
        tipping = Tipping(np.array(etas), np.array(rose))
        trials = np.linspace(*tipping.interval(0.2), 8)
    return tipping


def _rises(task: tuple[float, Any], term: Conditional) -> bool:
    return term.rises(*task)


def _next_trials(curve: Curve, term: Conditional) -> list[float]:
    # Far from independence, steps that overlap would be too many: leap.
    leap, lean = float(term.rough[term.term]), 0.5 - curve(0.0)
    if len(curve.windows) == 1 and abs(lean) >= 0.498 and leap * lean > 0:
        return [leap]
    trials: list[float] = []
    if curve.useful.any():
        goals = [curve.crossing(chance) for chance in (0.5, 0.025, 0.975)]
        wanted = [curve.next_trial(eta) for eta in goals if not curve.is_supported(eta)]
    else:
        wanted = [curve.toward_observed()]
    spread = max(max(window.t.std() for window in curve.pooled), 1e-300)
    for trial in (trial for trial in wanted if trial is not None):
        # Where the model changes phase abruptly, bisection must stop somewhere.
        resolution = min(0.005 * abs(trial), 0.2 / spread)
        if np.abs(np.subtract([*trials, *curve.etas], trial)).min() > resolution:
            trials.append(trial)
    return trials
