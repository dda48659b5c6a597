"""Designs with known parameters, on which the methods' error rates are measured."""

from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.special import expit

import nx_lsgm as lsgm
from nx_lsgm.arrays.dyads import dyad_set
from nx_lsgm.arrays.formula import design
from nx_lsgm.arrays.outcomes import Binary
from nx_lsgm.numerics.lsgm.estimation import Estimator, Options
from nx_lsgm.numerics.lsgm.family import Bernoulli
from nx_lsgm.numerics.lsgm.simulation import Sampler, Schedule, draw
from nx_lsgm.numerics.lsgm.system import ListedSystem

FORMULA, SLOPES = "same(group) + absdiff(rank)", (0.8, -0.15)
TERMS = {"distance": lsgm.distance("position"), "shared node": lsgm.shared_node()}


class Design(NamedTuple):
    """A strength is η as a share of its critical value: positive for clustering."""

    terms: tuple[str, ...]
    nodes: int
    periods: int
    strengths: tuple[float, ...]
    intercept: float = -1.9


def population(nodes, rng):
    """A normal position, a group that follows it loosely, and a rank from 0 to 4."""
    G = nx.empty_graph(nodes)
    for _, data in G.nodes.data():
        position = rng.normal()
        data.update(position=position, group=position + rng.normal() > 0, rank=rng.integers(5))
    return G


def critical(operator, kappa, sign):
    """1 / the extreme eigenvalue of that sign of D^½ W D^½."""
    root = np.sqrt(kappa * (1 - kappa))
    size = len(root)
    matrix = LinearOperator((size, size), lambda v: root * operator.apply((root * v)[None])[0])
    start = np.random.default_rng(0).normal(size=size)
    return 1 / eigsh(matrix, 1, which="LA" if sign > 0 else "SA", tol=1e-2, v0=start)[0][0]


def networks(plan, count, rng):
    """A new population, its true parameters, and draws from the exact Gibbs sampler."""
    G, terms = population(plan.nodes, rng), [TERMS[name] for name in plan.terms]
    single, beta = dyad_set(G), np.array([plan.intercept, *SLOPES])
    kappa = expit(design(single, FORMULA).X @ beta)
    eta = [
        abs(s) * critical(term.operator(single), kappa, s * term.clustering_sign) if s else 0.0
        for term, s in zip(terms, plan.strengths, strict=True)
    ]
    dyads = dyad_set(dict.fromkeys(range(plan.periods), G))
    X, truth = design(dyads, FORMULA).X, np.concatenate([beta, eta])
    exact = ListedSystem(Bernoulli(), X, [term.operator(dyads, exact=True) for term in terms])
    start = 1.0 * (rng.random(len(X)) < np.tile(kappa, plan.periods))
    sampler = Sampler(exact, exact.from_user(truth), start, fixed=False)
    schedule = Schedule(200, 25) if any(eta) else Schedule(0, 1)
    drawn = draw(sampler, count, schedule, rng, n_jobs=1).results
    return ListedSystem(Bernoulli(), X, [term.operator(dyads) for term in terms]), X, truth, drawn


def _normal_intervals(system, estimates):
    to_user = system.to_user(np.eye(len(estimates.params)))
    covariance = np.nan_to_num(estimates.covariance, nan=np.nan, posinf=0)
    errors = np.sqrt((to_user.T @ covariance @ to_user).diagonal())
    return system.to_user(estimates.params)[:, None] + np.outer(errors, [-1.96, 1.96])


def calibrated(system, y, draws, rng):
    """The default method on shorter chains: at most ``draws``, and 60 on the largest networks."""
    draws = min(draws, max(50_000 // system.movable(y), 60))
    estimates = Estimator(system, y).calibrated(Options(draws, None, None, rng, n_jobs=1))
    intervals = _normal_intervals(system, estimates)
    for k, curve in enumerate(estimates.curves, 1 + len(SLOPES)):
        intervals[k] = curve.interval(0.05) if curve else (-np.inf, np.inf)
    return intervals


def paper(system, y, draws, rng):
    """The estimate ± 1.96 bootstrap standard errors."""
    estimator = Estimator(system, y)
    optima = estimator.optima()
    if optima.unbounded:
        return None
    options = Options(draws, 20, 5, rng, n_jobs=1)
    return _normal_intervals(system, estimator.bootstrapped(optima.summits[0].params, options))


def batch(plan, count, method, draws, seed):
    """For each network: the truth, its density, and the 95% intervals or None if there are none."""
    rng = np.random.default_rng(seed)
    system, X, truth, drawn = networks(plan, count, rng)
    results = []
    for y in drawn:
        try:
            Binary().check_estimable(X, y, ["Intercept", "group", "rank"], None)
        except lsgm.NotEstimableError:
            results.append((truth, y.mean(), None))
        else:
            results.append((truth, y.mean(), method(system, y, draws, rng)))
    return results


def rates(results):
    """By network and parameter: whether the interval covers the truth, and the sign it shows."""
    kept = [(truth, ends) for truth, _, ends in results if ends is not None]
    kept = [(truth, ends) for truth, ends in kept if not np.isnan(ends).any()]
    if not kept:
        return np.empty((2, 0, len(results[0][0])))
    truth, ends = map(np.array, zip(*kept, strict=True))
    covered = (ends[..., 0] <= truth) & (truth <= ends[..., 1])
    found = 1 * (ends[..., 0] > 0) - (ends[..., 1] < 0)
    return covered, found * np.where(truth < 0, -1, 1)
