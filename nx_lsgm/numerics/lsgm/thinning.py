"""A weighted sample of many rows, on which to find where the pseudolikelihood's maxima are."""

import numpy as np

from .pseudolikelihood import Pseudolikelihood
from .rows import Rows

SAMPLE_ROWS, FEWEST_ROWS = 12_000, 40_000


def thinned(rows: Rows, beta: np.ndarray) -> Rows | None:
    """None if the rows are few or cannot be sampled. ``beta`` is the independent fit."""
    if len(rows.y) < FEWEST_ROWS or rows.weight is not None or rows.family.layers > 1:
        return None
    # Keep what weighs on the fit: surprising values, such as rare ties, and rare covariates.
    kappa = rows.family.moments(beta @ rows.X).mean
    leverage = rows.spread(np.square(rows.X).sum(axis=0))
    surprise = np.abs(rows.y - rows.spread(kappa)) * np.sqrt(leverage)
    chance = 0.75 * surprise / surprise.sum() + 0.25 * leverage / leverage.sum()
    chance = np.minimum(SAMPLE_ROWS * chance + 0.1 * SAMPLE_ROWS / len(chance), 1)
    sites = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    weight = 1 / chance[sites]
    centrings = [part for centring in rows.centrings if (part := centring.among(sites, weight))]
    if len(centrings) < len(rows.centrings):
        return None
    X, cell = (rows.X[:, sites], None) if rows.cell is None else (rows.X, rows.cell[sites])
    sample = Rows(rows.family, X, cell, rows.y[sites], weight, rows.observed[:, sites], centrings)
    # Make up for the sample's error in each centre, so that the fields are exact at `beta`.
    zero = np.zeros(len(centrings))
    fields = Pseudolikelihood(sample, np.append(beta, zero), derivatives=False).J[len(beta) :]
    for observed, centring, field in zip(sample.observed, rows.centrings, fields, strict=True):
        observed += observed - centring.expand(kappa, rows.X[:0])[0][sites] - field
    return sample
