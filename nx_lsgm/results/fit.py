"""The fitted local structure graph model."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import special

from ..arrays.options import Seed, check_alpha, check_count
from ..display.fit_text import interpretation, summary
from ..display.summary import Summary
from ..errors import InputError, UndefinedError
from ..wording import counted
from .diagnostics import Diagnostics
from .draws import Run, networks
from .gof import GoodnessOfFit, goodness_of_fit
from .json_data import json_data
from .prediction import predictions
from .tables import coefficient_table, label_index

if TYPE_CHECKING:
    from ..model.models import Model
    from ..numerics.lsgm.estimation import Estimates
    from ..numerics.lsgm.optima import Optima

__all__ = ["Fit", "compare"]


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What `fit` returns. It reads like a statsmodels result, and can be pickled.

    Series are indexed by ``Intercept``, the covariates, and then the dependence terms.

    Attributes
    ----------
    method : {"calibrated", "mple"}
    formula : str or None
        None for a fit to arrays.
    log_pl : float
        The log pseudolikelihood at ``params``. With dependence it is no likelihood, so it gives
        no valid AIC or likelihood ratio test.
    diagnostics : Diagnostics
    """

    method: str
    formula: str | None
    log_pl: float
    diagnostics: Diagnostics
    _model: "Model"
    _estimates: "Estimates"
    _optima: "Optima | None"  # None without dependence
    _independent: np.ndarray  # the inner β when every η is zero
    _labels: pd.Index | None  # of the sites, in a fit to arrays
    _seed: int  # for `gof` and `predict`, so that they repeat

    @property
    def nobs(self) -> int:
        """The number of dyads in the model."""
        return self._model.size

    @property
    def family(self) -> str:
        """The name of the ties' distribution, such as "bernoulli"."""
        return self._model.system.family.name

    @property
    def scale(self) -> float:
        """For "gaussian", the variance of a tie's value given all others. Otherwise 1."""
        family = self._model.system.family
        return family.scale * family.unit**2

    @property
    def bound(self) -> int | None:
        """For "poisson", the count at which the distribution is truncated."""
        return getattr(self._model.system.family, "bound", None)

    @property
    def levels(self) -> list[str]:
        """For "ordinal" and "multinomial", the names of the levels, the base first."""
        return self._model.outcome.level_names()

    @property
    def dependence_names(self) -> list[str]:
        """The names of the η in ``params``."""
        return list(self._model.dependence)

    @property
    def draws(self) -> int:
        """The bootstrap draws, or the effective draws sought at each trial η."""
        return self._estimates.draws

    @property
    def params(self) -> pd.Series:
        """The estimates. An η on which the data hold no information is left at 0."""
        return self._series(self._model.system.to_user(self._estimates.params))

    @property
    def mple(self) -> pd.Series:
        """The maximum pseudolikelihood estimates, or NaN if there is no maximum."""
        if self._optima is not None and self._optima.unbounded:
            return self._series(np.nan)
        return self.optima.iloc[0, : len(self._model.names)].astype(float).rename(None)

    @property
    def optima(self) -> pd.DataFrame:
        """Each local maximum of the pseudolikelihood with its ``log_pl``, the chosen one first."""
        found = [(self._estimates.params, self.log_pl)]
        if self._optima is not None:
            family, y = self._optima.family, self._model.y
            found = [(s.params, family.log_density(s.value, y)) for s in self._optima.summits]
        rows = [[*self._model.system.to_user(params), value] for params, value in found]
        return pd.DataFrame(rows, columns=[*self._model.names, "log_pl"], dtype=float)

    @property
    def bse(self) -> pd.Series:
        """Standard errors. For a calibrated η, the width of its 95% interval over 3.92."""
        return self._series(np.sqrt(self.cov_params().to_numpy().diagonal()))

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided. That of an η comes from simulation, and never from estimate / SE."""
        p = len(self._model.covariates)
        wald = 2 * special.ndtr(-(self.params / self.bse).abs().to_numpy()[:p])
        return self._series(np.concatenate([wald, self._estimates.eta_pvalues]))

    @property
    def mc_error(self) -> pd.Series:
        """How much each calibrated η would vary from seed to seed, as a standard error."""
        return self.diagnostics.terms["mc_error"].astype(float).rename(None)

    @property
    def bootstrap(self) -> pd.DataFrame | None:
        """For ``method="mple"``, the refit to each draw, or NaN where it failed."""
        if (drawn := self._estimates.bootstrap) is None:
            return None
        return pd.DataFrame(self._model.system.to_user(drawn.estimates), columns=self._model.names)

    @property
    def interpretation(self) -> dict[str, str]:
        """For each dependence term, one sentence on what its test shows."""
        names, signs = self.dependence_names, self._estimates.signs
        etas, pvalues = self.params[names], self.pvalues[names]
        tested = etas if signs is None else signs
        terms = zip(names, self._model.terms, etas, pvalues, tested, strict=True)
        return {term[0]: interpretation(*term) for term in terms}

    def cov_params(self) -> pd.DataFrame:
        """The covariance of the estimates. An η with an open interval has an infinite variance."""
        to_beta, covariance = self._model.system.to_beta, self._estimates.covariance.copy()
        covariance[: len(to_beta)] = to_beta @ covariance[: len(to_beta)]
        covariance[:, : len(to_beta)] = covariance[:, : len(to_beta)] @ to_beta.T
        return pd.DataFrame(covariance, self._model.names, self._model.names)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """The ``lower`` and ``upper`` ends of intervals at level 1 − ``alpha``.

        That of a calibrated η holds the values that its test does not reject, and may be open.
        The others are the estimate ± z SE, which for the η of ``method="mple"`` covers far less
        often than it states.
        """
        check_alpha(alpha)
        margin = special.ndtri(1 - alpha / 2) * self.bse
        table = pd.DataFrame({"lower": self.params - margin, "upper": self.params + margin})
        for name, curve in zip(self.dependence_names, self._estimates.curves, strict=False):
            table.loc[name] = (-np.inf, np.inf) if curve is None else curve.interval(alpha)
        if (region := self._model.system.family.region) is not None:
            eta = self._estimates.params[len(self._model.covariates) :]
            for k, name in enumerate(self.dependence_names):
                table.loc[name] = region.clipped(eta, k, *table.loc[name])
                if self.diagnostics.at_edge and self._estimates.bootstrap is not None:
                    # The refits stop at the edge too, so their spread says nothing of that side.
                    table.loc[name, "upper" if eta[k] > 0 else "lower"] = np.copysign(
                        np.inf, eta[k]
                    )
        return table

    def odds_ratios(self, alpha: float = 0.05) -> pd.DataFrame:
        """exp of each estimate and of its interval.

        For a covariate, the factor by which one unit multiplies the baseline odds of a tie. For a
        term, the factor by which one more tie at weight 1 multiplies the conditional odds.
        For "poisson" these are ratios of mean counts. A Gaussian fit has none.
        """
        if self.family == "gaussian":
            raise UndefinedError("A Gaussian fit has no odds: `params` are changes in the mean.")
        table = pd.concat([self.params.rename("odds_ratio"), self.conf_int(alpha)], axis=1)
        with np.errstate(over="ignore"):
            return np.exp(table)

    def table(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each parameter's ``estimate``, ``se``, ``lower``, ``upper``, ``pvalue`` and ``mple``."""
        return coefficient_table(self, alpha).assign(mple=self.mple)

    def summary(self, alpha: float = 0.05) -> Summary:
        """The estimates, their meaning and the diagnostics: text, or HTML in a notebook."""
        data = counted(self.nobs, "site" if self._model.dyads is None else "dyad")
        if (dyads := self._model.dyads) is not None and dyads.is_panel:
            data += f" in a panel of {counted(len(dyads.periods), 'period')}"
        return summary(self, alpha, f"{data}.", self._model.outcome.effect)

    def simulate(
        self,
        draws: int = 1,
        *,
        burn_in: int | None = None,
        thin: int | None = None,
        fixed_edges: bool | None = None,
        seed: Seed = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> list[Any]:
        """Networks drawn at ``params``, by chains that start from the observed one.

        A calibrated model with dependence holds the number of edges fixed, unless ``fixed_edges``
        says otherwise. With ``lagged()``, each period is drawn given the observed period before
        it, and the first stays as observed. If the model is abrupt in η (see ``diagnostics``), each
        draw starts anew, so that they show both phases. The options are those of `simulate`.
        """
        run = self._run(draws, burn_in, thin, fixed_edges, seed, n_jobs, progress)
        return networks(self._model, self._estimates.params, run, self._independent)

    def gof(
        self,
        draws: int = 200,
        *,
        burn_in: int | None = None,
        thin: int | None = None,
        fixed_edges: bool | None = None,
        seed: Seed = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> GoodnessOfFit:
        """The observed network against the draws of `simulate`, as tables and as ``plot()``.

        With no ``seed``, one fit always gives the same result.
        """
        seed = self._seed if seed is None else seed
        run = self._run(draws, burn_in, thin, fixed_edges, seed, n_jobs, progress)
        return goodness_of_fit(self._model, self._estimates.params, self._independent, run)

    def predict(
        self,
        draws: int = 500,
        *,
        burn_in: int | None = None,
        thin: int | None = None,
        fixed_edges: bool | None = None,
        seed: Seed = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> pd.DataFrame:
        """Each dyad's ``observed`` tie and three chances of one; for amounts, three means.

        ``baseline`` is κ, from the covariates alone. ``conditional`` is given every other dyad as
        observed. ``marginal`` is the mean over draws like those of `simulate`, by default taken
        closer together; ``draws=0`` leaves it out.
        For grades and kinds, each of the three has a column for the chance of each level.
        With no ``seed``, one fit always gives the same result.
        """
        seed, run = self._seed if seed is None else seed, None
        if check_count("draws", draws):
            run = self._run(draws, burn_in, thin, fixed_edges, seed, n_jobs, progress)
        dyads, columns = predictions(self._model, self._estimates.params, self._independent, run)
        return pd.DataFrame(columns, self._labels if dyads is None else dyads.index())

    def to_dict(self) -> dict[str, Any]:
        """The results as plain data that ``json.dumps`` takes, with None for NaN and infinity."""
        return json_data(
            {
                "method": self.method,
                "family": self.family,
                "scale": self.scale,
                "bound": self.bound,
                "levels": self.levels,
                "formula": self.formula,
                "dependence": self.dependence_names,
                "nobs": self.nobs,
                "log_pl": self.log_pl,
                "draws": self.draws,
                "params": self.params.to_dict(),
                "bse": self.bse.to_dict(),
                "pvalues": self.pvalues.to_dict(),
                "conf_int": self.conf_int().to_dict("index"),
                "mple": self.mple.to_dict(),
                "mc_error": self.mc_error.to_dict(),
                "optima": [row.to_dict() for _, row in self.optima.iterrows()],
                "interpretation": self.interpretation,
                "diagnostics": self.diagnostics.to_dict(),
            }
        )

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _series(self, values: Any) -> pd.Series:
        return pd.Series(values, self._model.names, float)

    def _run(self, draws: Any, burn_in: Any, thin: Any, fixed: bool | None, *rest: Any) -> Run:
        fixed = self.diagnostics.calibrated if fixed is None else fixed
        run = Run.checked(draws, burn_in, thin, fixed, *rest)
        abrupt = self.diagnostics.terms["abrupt"].any()
        return run._replace(restart=bool(abrupt and fixed and thin is None))


def compare(
    *fits: Fit | Sequence[Fit] | Mapping[Hashable, Fit], alpha: float = 0.05
) -> pd.DataFrame:
    """Several fits side by side.

    Parameters
    ----------
    *fits : Fit, or one list of them, or one mapping from name to Fit
    alpha : float
        The intervals have level 1 − ``alpha``.

    Returns
    -------
    DataFrame
        A row a parameter, with the dependence terms last, and for each model the columns
        ``estimate``, ``se``, ``lower``, ``upper`` and ``pvalue``. A term that a model lacks is NaN.

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> G = nx.karate_club_graph()
    >>> fits = {f: lsgm.fit(G, f, dependence=[]) for f in ("1", "same(club)")}
    >>> compare(fits).xs("estimate", axis=1, level=1).round(2)
    model          1  same(club)
    Intercept  -1.82       -3.23
    same(club)   NaN        2.11
    """
    given: Any = fits[0] if len(fits) == 1 and isinstance(fits[0], list | tuple | Mapping) else fits
    if not isinstance(given, Mapping):
        given = {f"model {number}": fit for number, fit in enumerate(given, 1)}
    if not given or not all(isinstance(fit, Fit) for fit in given.values()):
        raise InputError("compare takes results of fit: several, a list, or a mapping by name.")
    tables = [coefficient_table(fit, alpha) for fit in given.values()]
    terms = {name for fit in given.values() for name in fit.dependence_names}
    table = pd.concat(tables, axis=1, sort=False)
    levels = [label_index(given, "model"), tables[0].columns]
    table.columns = pd.MultiIndex.from_product(levels)
    return table.loc[sorted(table.index, key=terms.__contains__)]
