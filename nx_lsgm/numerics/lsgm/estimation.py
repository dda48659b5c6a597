"""The two methods, from a system and its data to estimates and their uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import calibration
from .bootstrap import Bootstrap, bootstrap
from .linearized import Linearized
from .newton import positive_inverse
from .optima import Optima, search
from .pseudolikelihood import Pseudolikelihood, fitted_family, independent
from .rows import Rows
from .slopes import complete
from .system import System
from .windows import Conditional

BOOTSTRAP_DRAWS = 200
_FLAT = 0.75  # a paired term's standard error


class Options(NamedTuple):
    draws: int | None
    burn_in: int | None
    thin: int | None
    rng: np.random.Generator
    n_jobs: int | None = None
    progress: bool | None = False

    @property
    def workers(self) -> dict[str, Any]:
        return {"n_jobs": self.n_jobs, "progress": self.progress}


@dataclass(frozen=True, eq=False)
class Estimates:
    """Parameters are the system's inner ones: `System.to_user` converts them."""

    params: np.ndarray
    covariance: np.ndarray
    eta_pvalues: np.ndarray
    draws: int = 0
    curves: list[calibration.Reading] = field(default_factory=list)  # calibrated only
    branches: int = 1  # how many values of β fit about equally well
    bootstrap: Bootstrap | None = None
    approximations: list[str | None] = field(default_factory=list)  # of each W, in the chains
    signs: np.ndarray | None = None  # mple only: of each η by its test, or 0 with no information


class Estimator:
    """``paired`` lists the terms that tie each site to just one other."""

    def __init__(self, system: System, y: Any, paired: Sequence[int] = ()) -> None:
        self.system, self.y, self.rows, self.paired = system, y, system.rows(y), paired
        self.independent = independent(self.rows)
        self.beta = self.independent.params

    def without_dependence(self) -> Estimates:
        return Estimates(self.beta, positive_inverse(self.independent.information), np.empty(0))

    def optima(self) -> Optima:
        # With few cells, products are looked up and cost nothing.
        cheaper = self.for_chains[1] if self.rows.cell is None else self.rows
        return search(self.rows, self.beta, None if cheaper is self.rows else cheaper)

    def log_pl(self, params: np.ndarray) -> float:
        value = Pseudolikelihood(self.rows, params, derivatives=False).value
        return self.rows.family.log_density(value, self.rows.y)

    def fitted_system(self, params: np.ndarray) -> System:
        """The system with its family's scale fitted at ``params``."""
        return self.system.with_family(fitted_family(self.rows, params))

    @cached_property
    def for_chains(self) -> tuple[System, Rows]:
        system = self.system.for_long_chains(self.y)
        return system, self.rows if system is self.system else system.rows(self.y)

    @cached_property
    def for_checks(self) -> tuple[System, Rows]:
        """For the chains that look for a collapse or a second phase."""
        chained, rows = self.for_chains
        system = chained.watched(self.y).with_contrasts()
        return system, rows if system is chained else system.rows(self.y)

    def _conditionals(self, options: Options) -> list[Conditional]:
        system, rows = self.for_chains
        linear = Linearized(rows, self.beta)
        _, burn_in, thin, rng, *_ = options
        terms = calibration.conditionals(system, self.y, linear, burn_in, thin, rng)
        # In a sparse graph a swap seldom meets a pair, so a short chain misjudges such an η.
        # Its pseudolikelihood is nearly a likelihood, and shows where to look, unless it is flat:
        # the statistic is then near an extreme, where a chain would freeze.
        for k in self.paired:
            if linear.eta_covariance[k, k] < _FLAT**2:
                terms[k].rough[k] = linear.eta[k]
        return terms

    def calibrated(self, options: Options) -> Estimates:
        terms = self._conditionals(options)
        draws = options.draws or calibration.default_draws(terms[0].movable)
        curves = calibration.curves(terms, draws, options.rng, **options.workers)
        params, covariance, branches = complete(terms[0].linear, curves)
        pvalues = np.array([curve.pvalue() if curve else 1.0 for curve in curves])
        approximations = terms[0].system.approximations
        return Estimates(params, covariance, pvalues, draws, curves, branches, None, approximations)

    def bootstrapped(self, params: np.ndarray, options: Options) -> Estimates:
        """The paper's procedure, about its estimate ``params``."""
        draws = BOOTSTRAP_DRAWS if options.draws is None else options.draws
        covariance = np.full((len(params), len(params)), np.nan)
        untested = np.full(len(self.rows.centrings), np.nan)
        if not draws:
            return Estimates(params, covariance, untested)
        _, burn_in, thin, rng, *_ = options
        system = self.fitted_system(params)
        drawn = bootstrap(system, self.y, params, draws, burn_in, thin, rng, **options.workers)
        found = drawn.estimates[~np.isnan(drawn.estimates[:, 0])]
        if len(found) > 1:
            covariance = np.cov(found.T)
        return Estimates(params, covariance, untested, draws, bootstrap=drawn)

    def mple(self, params: np.ndarray, options: Options) -> Estimates:
        """The paper's procedure, but with p-values for η from the conditional test."""
        estimates = self.bootstrapped(params, options)
        if not estimates.draws:
            return estimates
        if len(self.rows.centrings) == 1:  # its null is independence, which needs no rough η
            system, rows = self.for_chains
            terms = [Conditional(system, self.y, Linearized(rows, self.beta), 0, np.zeros(1))]
        else:
            terms = self._conditionals(options._replace(burn_in=None, thin=None))
        count = max(calibration.default_draws(terms[0].movable), 200)
        pvalues, signs = calibration.null_pvalues(terms, count, options.rng, **options.workers)
        return replace(estimates, eta_pvalues=pvalues, signs=signs)
