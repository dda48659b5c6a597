"""Draws of one term's statistic at a trial η, given all that the other parameters can explain.

The chain holds the number of ties fixed. Stiff springs hold the covariates' totals, the drifts and
the other terms' statistics at their observed values. What is left to vary, t, is the term's centred
statistic less its observed value, and its distribution is proportional to g(t) exp(ηt).
"""

from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from .chain import Chain, Statistics
from .linearized import Linearized
from .mixing import correlation_time
from .system import System

_SLACK = 0.03  # a spring leaves this share of its statistic's variance, or else one swap's worth
_FROZEN = 25  # η times a swap's change in t: past this, no swap against it is ever accepted
_FEWEST, _MOST_STEPS = 25, 1e8  # a slow chain runs on for these effective draws, up to these steps
_SLIDE = 32  # sweeps


class Window(NamedTuple):
    eta: float
    t: np.ndarray
    effective: float


class Conditional:
    """The other terms' η are those in ``rough``; their springs make up for any error.

    ``burn_in`` and ``thin`` are in sweeps; None lets the measured mixing decide.
    """

    def __init__(
        self,
        system: System,
        y: Any,
        linear: Linearized,
        term: int,
        rough: np.ndarray,
        burn_in: int | None = None,
        thin: int | None = None,
    ) -> None:
        self.system, self.y, self.linear, self.term = system, y, linear, term
        self.rough, self.burn_in, self.thin = rough, burn_in, thin or 1
        self.others = np.delete(np.arange(len(linear.fields)), term)
        rows, self.movable = linear.rows, system.movable(y)
        sites = rows.weighted(np.ones(len(rows.y))).sum() / rows.family.layers
        # The variance of a statistic's change in one swap, as a share of its variance.
        self.share = 2 / (self.movable * max(1 - self.movable / sites, 0.5)) * rows.family.scale

        own = linear.covariance(np.vstack([linear.fields[term], linear.levels[0]]))
        spread = max(own[0, 0] - own[0, 1] ** 2 / own[1, 1], 1e-4 * own[0, 0], 1e-300)
        self.step = float(np.sqrt(self.share * spread)) / rows.family.scale  # of t, in one swap

    def _springs(self, eta: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The held statistics, scaled for springs of unit stiffness: `tracked` and `loading`."""
        linear = self.linear
        plain = np.vstack([linear.scores(eta), linear.drifts])
        held = np.vstack([plain, linear.fields[self.others]])
        weights = linear.basis(held, linear.levels)[:, : len(held)]
        slack = max(self.share * max(len(weights) / 3, 1), _SLACK * linear.rows.family.scale)
        weights /= np.sqrt(linear.total_variance * slack)
        tracked = weights @ np.vstack([plain, -centres[self.others]])
        return tracked, weights[:, len(plain) :].T

    def _chain(self, value: float, rng: Any, spring: float = 0.0) -> Chain:
        rows = self.linear.rows
        eta = self.rough.copy()
        eta[self.term] = value
        fit, centres = self.linear.profile(eta)
        family = rows.family.rescaled(rows.y - fit.moments.mean)
        base = fit.natural - eta @ rows.observed
        held, held_loading = self._springs(eta, centres)
        tracked = np.vstack([base, -centres[self.term] / family.scale, held])
        loading = np.zeros((len(eta), len(tracked)))
        loading[:, 0], loading[self.term, 1] = eta, 1 / family.scale
        loading[self.others, 2:] = held_loading
        stiffness = np.concatenate([[0, spring], np.ones(len(held))])
        statistics = Statistics(tracked, loading, stiffness)
        system = self.system.with_family(family)
        return system.chain(
            self.y, statistics, rng, fixed=True, variance=self.linear.kappa.variance
        )

    def window(self, eta: float, draws: int, rng: Any) -> Window | None:
        """About ``draws`` effective draws, or None if the other statistics determine this one."""
        chain = self._chain(eta, rng)
        if self.burn_in:
            chain.run(1, self.burn_in)
        longest = max(8 * draws, min(24 * draws, 3000, 4e5 / chain.steps))
        affordable = min(_MOST_STEPS / chain.steps, 4 * longest)
        trace, anchor = _centred_start(chain, max(draws // 4, 32), self.thin)
        while True:
            time = correlation_time(trace[len(trace) // 5 :, 1])
            lead = 0 if self.burn_in else int(min(max(6 * time, 10), len(trace) / 3))
            t = _at_observed(trace[lead:, 1], trace[lead:, 2:], self.step)
            time = correlation_time(t)
            wanted = max(min((draws + 8) * time, longest), min(_FEWEST * time, affordable))
            # Draws that all lie far from the observed value tell nothing more about it.
            spread = max(t[len(t) // 2 :].std(), self.step / 2)
            remote = np.abs(t).min() > (2 + 200 / len(t)) * spread
            if remote or len(trace) >= 0.9 * wanted:
                break
            more = min(int(wanted) - len(trace), 3 * len(trace))
            trace = np.vstack([trace, chain.run(more + 1, self.thin) - anchor])
        t[np.abs(t) < 1e-4 * self.step] = 0
        if eta == 0 and _determined(trace[:, 1], trace[:, 2:], self.step):
            return None
        return Window(eta, t, len(t) / time)

    def rises(self, eta: float, rng: Any) -> bool:
        """Whether a chain from the observed network ends above its statistic."""
        return bool(self._chain(eta, rng).run(1, self.burn_in or _SLIDE)[0, 1] > 0)

    @property
    def limit(self) -> float:
        return _FROZEN / self.step

    def balance(self, eta: float, rng: Any) -> float:
        """Near the η that makes the observed value the likeliest: the pull of a spring on t."""
        spring = 1 / (2 * self.step) ** 2
        for _ in range(4):
            t = self._chain(eta, rng, spring).run(40)[10:, 1]
            pull = spring * t.mean()
            if abs(pull) < max(0.25 * abs(eta), spring * t.std() / 3):
                eta -= pull / 2  # the last two answers differ mostly by chance
                break
            eta -= pull
        return float(np.clip(eta, -self.limit / 8, self.limit / 8))


def _centred_start(chain: Chain, records: int, thin: int) -> tuple[np.ndarray, np.ndarray]:
    """A first run in which the held statistics average their observed values.

    Where the other parameters are off, they do not until the springs' anchors move.
    The chain's statistics then exceed the true ones by the second array.
    """
    anchor = np.zeros(len(chain.ledger.state))
    for attempt in range(4):
        trace = chain.run(records, thin) - anchor
        held = trace[records // 4 :, 2:]
        mean = held.mean(axis=0)
        if attempt == 3 or mean @ mean < 0.25 + 3 * len(mean) / len(held):
            break
        anchor[2:] += mean
        chain.ledger.state[2:] += mean
    return trace, anchor


def _at_observed(t: np.ndarray, held: np.ndarray, step: float) -> np.ndarray:
    """Take out of t what follows from the springs' slack.

    Half a swap's worth stays in: a line through a few distinct networks is no surer than that.
    """
    if len(t) < 5 * held.shape[1]:
        return t.copy()
    mean = held.mean(axis=0)
    centred = held - mean
    ridge = 0.01 * len(t) * np.eye(len(mean))
    slopes = np.linalg.solve(centred.T @ centred + ridge, centred.T @ t)
    slack = centred @ slopes
    return t - mean @ slopes - slack * (1 - step / max(2 * slack.std(), step))


def _determined(t: np.ndarray, held: np.ndarray, step: float) -> bool:
    """Whether t is a quadratic function of what is held, as with `within` on two groups."""
    if t.std() < 1e-4 * step:
        return True
    columns = [np.ones(len(t)), *held.T]
    if len(columns) ** 2 > len(t) / 2 or len(columns) > 12:
        return False
    terms = np.column_stack([a * b for a, b in combinations_with_replacement(columns, 2)])
    return bool((t - terms @ np.linalg.lstsq(terms, t)[0]).std() < 1e-4 * t.std())
