"""Who gains and keeps ties: a logit on the dyad-periods of a panel."""

from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays.checks import checked_logit
from ..arrays.dyads import DyadSet, dyad_set
from ..arrays.effects import Change, changes
from ..arrays.formula import design, stack_columns
from ..arrays.formula_syntax import parse
from ..arrays.graph import Panel
from ..arrays.history import CENTRALITY, SINCE_TIE, Centrality, with_centrality, with_since_tie
from ..arrays.options import check_choice, check_count
from ..errors import DataWarning, InputError, NotEstimableError, warn
from ..numerics.duration import natural_spline, spread_knots
from ..numerics.dyadic_errors import KINDS
from ..results.formation import FormationLogit
from ..results.tables import with_reasons
from .regression import inference

__all__ = ["formation_logit"]


def formation_logit(
    panel: nx.Graph | Panel,
    formula: str = "1",
    *,
    dyads: pd.DataFrame | None = None,
    outcome: str = "presence",
    centrality: Centrality = "degree",
    splines: int | None = 3,
    errors: str = "dyadic",
    bipartite: Hashable = None,
    missing: str = "raise",
) -> FormationLogit:
    """A logit of ties on covariates, on their ends' earlier centrality, and on their own past.

    logit P(tie) = formula + centrality one period earlier + f(periods since the last tie)

    The first period only supplies the past. A positive coefficient of centrality is what
    preferential attachment predicts. The model is reconstructed from the paper's prose.

    Parameters
    ----------
    panel : mapping from period to graph
        Self-loops are left out, and weights are ignored. One graph will do if ``centrality`` and
        ``splines`` are None.
    formula : str
        Covariates, written as for ``fit``. A formula that itself uses the node attribute
        ``lagged_centrality`` or the column ``since_tie`` replaces the default terms for it.
    dyads : DataFrame, optional
        The dyads at risk: ``source``, ``target``, ``period`` and covariates.
    outcome : {"presence", "onset"}
        For onset, dyads that were tied one period earlier leave the sample.
    centrality : {"degree", "in_degree", "out_degree"}, function of a graph, or None
        Degrees are divided by n − 1, and a newcomer has 0. Directed dyads get a term for each end,
        and undirected ones the sum. None adds no term.
    splines : int or None
        The most inner knots of the natural cubic spline in ``since_tie``; 0 is a straight line.
        Presence also gets ``lagged()``. None leaves out both.
    errors : {"dyadic", "sandwich", "pair", "row"}
        "dyadic" allows any dependence between dyads that share a node, in any periods, by a
        jackknife over nodes. "sandwich" is its large-sample form, too narrow on small networks.
        "pair" clusters on pairs of nodes, and "row" is robust to unequal variance only.
    bipartite : hashable, optional
        The node attribute that holds each node's side. Only dyads that cross sides count.
    missing : {"raise", "drop"}
        "drop" leaves out, and counts, dyads that lack a covariate.

    Returns
    -------
    FormationLogit
        With ``params``, ``bse``, ``pvalues``, ``pif``, ``effects`` and ``summary()``.

    Raises
    ------
    NotEstimableError
        If there are no ties or only ties, or terms are collinear or separate the ties.

    Examples
    --------
    >>> panel = {year: nx.gnp_random_graph(30, 0.2, seed=year) for year in range(2000, 2004)}
    >>> result = formation_logit(panel, outcome="onset")
    >>> list(result.params.index)
    ['Intercept', 'sum(lagged_centrality)', 'since_tie[2]', 'since_tie[3]']
    >>> bool(result.pvalues["sum(lagged_centrality)"] > 0.05)
    True

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012, equation 5 and Tables 3 and 4.
    """
    check_choice("outcome", outcome, ("presence", "onset"))
    check_choice("errors", errors, KINDS)
    splines = None if splines is None else check_count("splines", splines)
    factors = [factor for term in parse(formula) for factor in term]
    own_centrality = any(CENTRALITY in factor.attributes for factor in factors)
    own_history = any(SINCE_TIE in factor.columns for factor in factors)
    has_centrality = own_centrality or centrality is not None
    has_history = own_history or splines is not None or outcome == "onset"
    splines = None if own_history else splines

    pairs = dyad_set(panel, dyads, bipartite=bipartite)
    keep, dropped = np.ones(len(pairs), bool), {}

    def drop(reason: str, rows: np.ndarray) -> None:
        if count := int(np.count_nonzero(rows & keep)):
            dropped[reason] = count
            keep[rows] = False

    if has_centrality or has_history:
        if len(pairs.periods) < 2:
            raise InputError(
                "The formation logit needs a panel of at least two periods. For a plain logit of "
                "one graph's ties, pass centrality=None and splines=None."
            )
        drop("no previous period", np.arange(len(pairs)) < pairs.start[1])
    terms = [formula.strip() or "1"]
    if has_centrality:
        pairs = with_centrality(pairs, centrality)
        ends = ("source", "target") if pairs.directed else ("sum",)
        terms += [] if own_centrality else [f"{end}({CENTRALITY})" for end in ends]
    if has_history:
        pairs = with_since_tie(pairs)
        if outcome == "onset":
            drop("tied one period earlier", pairs.table[SINCE_TIE].to_numpy() == 0)

    formula, pairs = " + ".join(terms), pairs.take(keep)
    model = design(pairs, formula, missing=missing)
    pairs = pairs.take(model.keep)
    notes: list[str] = []
    for reason, count in model.dropped.items():
        dropped[reason] = dropped.get(reason, 0) + count
    history: dict[str, np.ndarray] = {}
    knots = np.empty(0)
    if splines is not None and len(pairs) and 0 < pairs.y.mean() < 1:
        informative, notes = _informative_spells(pairs)
        if notes:
            dropped["outcome fixed by the dyad's past"] = int((~informative).sum())
            pairs = pairs.take(informative)
            model = design(pairs, formula)
        history, knots = _history_terms(pairs, splines)
        history = {name: column for name, column in history.items() if name not in model.names}
    for note in notes:
        warn(note, DataWarning)

    names = [*model.names, *history]
    if not names:
        raise InputError("The model has no terms. Keep the intercept, or add a covariate.")
    X = stack_columns([model.X, *history.values()], len(pairs))
    fit = checked_logit(X, pairs.y, names)
    fitted = expit(X @ fit.params)
    share = pairs.y.mean()
    modal, correct = max(share, 1 - share), np.mean((fitted > 0.5) == pairs.y)
    null = len(pairs) * (share * np.log(share) + (1 - share) * np.log1p(-share))
    means = np.ones(len(X)) @ X / len(X)
    equations = X, pairs.y - fitted, fitted * (1 - fitted), fit.covariance
    return FormationLogit(
        **inference(pairs, names, fit.params, equations, errors),
        fitted=pd.Series(fitted, pairs.index(), name="probability"),
        dropped=dropped,
        notes=notes,
        outcome=outcome,
        ties=int(pairs.y.sum()),
        log_likelihood=fit.log_likelihood,
        pseudo_r2=float(1 - fit.log_likelihood / null),
        pif=float((correct - modal) / (1 - modal)),
        baseline=float(expit(means @ fit.params)),
        effects=_effects(changes(pairs, formula, model), means, fit.params),
        knots=knots.tolist(),
    )


def _mixed_spells(pairs: DyadSet) -> tuple[np.ndarray, np.ndarray]:
    """Each dyad's ``since_tie``, and for each of its values whether both outcomes occur."""
    since = pairs.table[SINCE_TIE].to_numpy()
    ties = np.bincount(since, pairs.y, minlength=2)
    return since, (ties > 0) & (ties < np.bincount(since, minlength=2))


def _informative_spells(pairs: DyadSet) -> tuple[np.ndarray, list[str]]:
    """Leave out dyads whose outcome the default terms for the past would predict perfectly.

    Those terms' coefficients would be infinite, and in that limit the dyads carry no information.
    """
    since, mixed = _mixed_spells(pairs)
    if not mixed.any():
        raise NotEstimableError(
            "Each dyad's past predicts its tie perfectly, as when a network never changes. "
            "Pass splines=None to model the ties without their past."
        )
    usable, notes = np.ones(len(mixed), bool), []
    if not mixed[0] and (since == 0).any():
        usable[0] = False
        fate = "ends" if pairs.y[since == 0].all() else "lasts"
        notes.append(f"No tie ever {fate}, so this is a model of onset: earlier ties are left out.")
    if mixed[1:].sum() < 2 and not mixed[since[since > 0]].all():
        usable[1:] = mixed[1:]
        notes.append(
            f"The outcome varies only where {SINCE_TIE} is "
            f"{' or '.join(map(str, np.flatnonzero(mixed)))}, so other dyads are left out."
        )
    return usable[since], notes


def _history_terms(pairs: DyadSet, splines: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The columns for a dyad's past, and the spline's knots.

    A smooth curve cannot follow the jump between keeping a tie and gaining one, and what it missed
    would be credited to centrality, which counts that tie. So the jump has its own term. Knots sit
    where both outcomes occur, and then the spline cannot separate them.
    """
    since, mixed = _mixed_spells(pairs)
    spells = np.flatnonzero(mixed[1:]) + 1.0
    grid = np.arange(len(mixed), dtype=float)
    curves = {"lagged()": grid == 0} if mixed[0] and len(spells) else {}
    knots = spread_knots(spells, splines + 2) if len(spells) > 1 else np.empty(0)
    if len(knots):
        basis = natural_spline(np.where(grid > 0, grid, knots[0]), knots)
        curves |= {f"{SINCE_TIE}[{k:.0f}]": c for k, c in zip(knots[1:], basis.T, strict=True)}
    return {name: curve.take(since) for name, curve in curves.items()}, knots


def _effects(moves: Sequence[Change], means: np.ndarray, params: np.ndarray) -> pd.DataFrame:
    """The paper's Table 4: move one variable, and hold every other column at its mean."""
    rows: dict[str, list[Any]] = {}
    for move in moves:
        before = after = np.nan
        if not move.reason:
            shifts = (move.rows - means[move.columns]) @ params[move.columns]
            before, after = expit(means @ params + shifts)
        rows[move.name] = [move.low, move.high, before, after, 100 * (after / before - 1)]
    columns = ["low", "high", "probability_low", "probability_high", "percent_change"]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
    return with_reasons(table, {move.name: move.reason for move in moves})
