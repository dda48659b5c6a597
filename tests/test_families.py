"""The valued families against their definitions, statsmodels and known parameters."""

import json
import pickle
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

import nx_lsgm as lsgm
from examples import monte_carlo, valued_ties
from nx_lsgm.cli.main import main
from nx_lsgm.model.specification import specify
from nx_lsgm.numerics.lsgm.poisson import Poisson
from nx_lsgm.numerics.lsgm.simulation import Sampler
from tests import valued
from tests.dense_model import Dense, network, term

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.errors.LSGMWarning")

BOTH = ["shared_node", "distance"]
QUICK = {"method": "mple", "draws": 0}
# For values 0, 1, 2...: the options, then β for "sum(z)", then η for BOTH.
DISCRETE = {
    "poisson": ({"bound": 3}, [0.1, 0.4], [0.3, -0.2]),
    "ordinal": ({"levels": [1, 2]}, [-0.3, 0.4, 0.5], [0.4, -0.3]),
    "multinomial": ({"levels": [1, 2]}, [-0.3, 0.4, 0.2, -0.5], [0.8, -0.6]),
}


def written_out(G):
    """The dyads, the design of "sum(z)" and the two matrices."""
    pairs = list(combinations(G, 2))
    dense = Dense(G, pairs)
    X = np.column_stack([np.ones(len(pairs)), dense.covariate(lambda u, v: u["z"] + v["z"])])
    return pairs, X, np.array([dense.matrix(name) for name in BOTH])


def values_of(G, pairs):
    return np.array([G.edges[pair]["weight"] if G.has_edge(*pair) else 0 for pair in pairs])


def with_values(G, values):
    H = nx.create_empty_copy(G)
    pairs = zip(combinations(G, 2), np.asarray(values).tolist(), strict=True)
    H.add_weighted_edges_from((*pair, value) for pair, value in pairs if value)
    return H


def definition(family, X, beta):
    """Each dyad's log odds of each value when alone, and the statistics that neighbours feel."""
    if family == "multinomial":
        return np.column_stack([0 * X[:, 0], X @ beta[:2], X @ beta[2:]]), np.eye(3)[:, 1:]
    k = np.arange(4 if family == "poisson" else 3)
    own = -special.gammaln(k + 1) if family == "poisson" else beta[2] * (k == 2)
    return np.outer(X @ beta[:2], k) + own, k[:, None]


def chain_values(G, family, params, fixed, draws, **options):
    defaults = {"dyads": None, "bipartite": None, "weight": None, "missing": "raise"}
    terms = [term(name) for name in BOTH]
    model = specify(G, "sum(z)", terms, family=family, to_fit=False, **defaults, **options)
    sampler = Sampler(model.system, model.system.from_user(np.array(params)), model.y, fixed)
    chain = sampler.chain(np.random.default_rng(0))
    chain.run(1, 50)
    drawn, trace = [], np.zeros((1, len(chain.ledger.state)))
    for _ in range(draws):
        chain.advance(8, trace)
        drawn.append(model.outcome.decode(chain.values()))
    return np.array(drawn)


def agreement(counts, probability):
    """The p-value of χ², with rare outcomes pooled."""
    assert not counts[probability == 0].any()
    order = np.argsort(probability)
    cell = np.unique(np.cumsum(probability[order]) * counts.sum() // 50, return_inverse=True)[1]
    observed, expected = np.bincount(cell, counts[order]), np.bincount(cell, probability[order])
    kept = expected > 0
    return stats.chisquare(observed[kept], expected[kept] * counts.sum()).pvalue


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("family", DISCRETE)
def test_samplers_match_enumeration(family, fixed):
    options, beta, eta = DISCRETE[family]
    start = [0, 2, 1, 0, 1, 0]
    G = with_values(network(range(4), 3), start)
    _, X, Ws = written_out(G)
    alone, felt = definition(family, X, np.array(beta))
    states = np.array(list(product(range(len(felt)), repeat=6)))
    drawn = chain_values(G, family, [*beta, *eta], fixed, 10_000, **options)
    places = np.ravel_multi_index(drawn.T.astype(int), [len(felt)] * 6)

    def pvalue(eta):
        centred = felt[states] - special.softmax(alone, axis=1) @ felt
        pairs = np.einsum("sil,ij,sjl->s", centred, np.tensordot(eta, Ws, 1), centred)
        chance = np.exp(alone[np.arange(6), states].sum(axis=1) + pairs / 2)
        chance *= not fixed or (np.sort(states) == sorted(start)).all(axis=1)
        return agreement(np.bincount(places, minlength=len(states)), chance / chance.sum())

    assert pvalue(eta) > 1e-3
    assert pvalue(np.multiply(eta, 0.5)) < 1e-6


@pytest.mark.parametrize("mean", [1.0, 1e6])
def test_gaussian_sampler_matches_its_covariance(mean):
    G = with_values(network(range(4), 3), mean + np.arange(6))
    _, X, Ws = written_out(G)
    beta, eta = [mean, -2.0], [0.25, -0.1]
    drawn = chain_values(G, "gaussian", [*beta, *eta], False, 20_000, scale=9.0)
    root = np.linalg.cholesky((np.eye(6) - np.tensordot(eta, Ws, 1)) / 9)
    white = (drawn - X @ beta) @ root
    assert np.abs(white.mean(axis=0)).max() < 0.03
    assert np.abs(np.cov(white.T) - np.eye(6)).max() < 0.04
    assert stats.kstest(white[:, 0], "norm").pvalue > 1e-3


def test_gaussian_swaps_match_enumeration():
    start = np.array([0, 0, 0, -3.5, 2.25, 2.25])
    G = with_values(network(range(4), 3), start)
    _, X, Ws = written_out(G)
    beta, eta = [0.5, 1.0], [0.25, -0.1]
    drawn = chain_values(G, "gaussian", [*beta, *eta], True, 10_000, scale=9.0)
    states, counts = np.unique(drawn, axis=0, return_counts=True)
    covariance = 9 * np.linalg.inv(np.eye(6) - np.tensordot(eta, Ws, 1))
    density = stats.multivariate_normal(X @ beta, covariance).pdf(states)
    assert len(states) == 60
    assert agreement(counts, density / density.sum()) > 1e-3


@pytest.mark.parametrize(("rate", "bound"), [(0.3, 25), (7, 9), (40, 44), (900, 2000), (60, 50)])
def test_poisson_moments_and_draws(rate, bound):
    k = np.arange(bound + 1)
    logs = k * np.log(rate) - special.gammaln(k + 1)
    chance = special.softmax(logs)
    expected = special.logsumexp(logs), chance @ k, chance @ (k - chance @ k) ** 2
    assert np.ravel(Poisson(bound).moments(np.log([rate]))) == pytest.approx(expected, rel=1e-10)
    options = {"family": "poisson", "bound": bound, "burn_in": 0, "thin": 1, "seed": 1}
    [G] = lsgm.simulate(nx.empty_graph(150), dependence=[], params=[np.log(rate)], **options)
    counts = np.bincount(values_of(G, combinations(G, 2)), minlength=bound + 1)
    assert agreement(counts, chance) > 1e-3


def sample(family, nodes=14):
    G = network(range(nodes), 5)
    _, X, Ws = written_out(G)
    rng = np.random.default_rng(2)
    y = rng.normal(X @ [1, 2], 3) if family == "gaussian" else rng.poisson(np.exp(X @ [0, 0.3]))
    y = y if family == "gaussian" else np.minimum(y, 3 if family == "poisson" else 2)
    return with_values(G, y), y, X, Ws


@pytest.mark.parametrize("family", ["gaussian", "poisson", "multinomial"])
def test_independent_fits_equal_statsmodels(family):
    G, y, X, _ = sample(family)
    model = {"gaussian": sm.OLS, "poisson": sm.Poisson, "multinomial": sm.MNLogit}[family](y, X)
    theirs = model.fit() if family == "gaussian" else model.fit(disp=0, tol=1e-12)
    for fit in (
        lsgm.fit(G, "sum(z)", dependence=[], family=family),
        lsgm.fit_arrays(y, X, [], family=family),
    ):
        assert fit.params.to_numpy() == pytest.approx(theirs.params.T.ravel(), abs=1e-8)
        assert fit.bse.to_numpy() == pytest.approx(theirs.bse.T.ravel(), rel=1e-5)
        assert fit.log_pl == pytest.approx(theirs.llf)
        assert fit.scale == pytest.approx(theirs.scale)
        assert fit.predict()["baseline"].to_numpy() == pytest.approx(theirs.predict())


def test_large_counts_equal_statsmodels():
    X = sm.add_constant(np.random.default_rng(0).normal(size=300))
    y = np.random.default_rng(1).poisson(np.exp(X @ [11, 1.5]))
    theirs = sm.GLM(y, X, sm.families.Poisson()).fit()
    assert lsgm.fit_arrays(y, X, [], family="poisson").params.tolist() == pytest.approx(
        theirs.params
    )


@pytest.mark.parametrize("family", DISCRETE)
def test_estimates_maximize_the_written_pseudolikelihood(family):
    G, y, X, Ws = sample(family)

    def log_pl(params):
        alone, felt = definition(family, X, params[:-2])
        centred = felt[y] - special.softmax(alone, axis=1) @ felt
        logs = alone + np.tensordot(params[-2:], Ws, 1) @ centred @ felt.T
        return special.log_softmax(logs, axis=1)[np.arange(len(y)), y].sum()

    options = {"family": family, **DISCRETE[family][0], **QUICK}
    fit = lsgm.fit(G, "sum(z)", dependence=list(map(term, BOTH)), **options)
    assert fit.log_pl == pytest.approx(log_pl(fit.params.to_numpy()))
    for start in fit.params.to_numpy(), np.zeros(len(fit.params)):
        assert -optimize.minimize(lambda x: -log_pl(x), start).fun < fit.log_pl + 1e-6


@pytest.mark.parametrize("options", [{"family": "poisson", "bound": 1}, {"family": "ordinal"}])
def test_two_levels_are_the_binary_model(options):
    G = nx.karate_club_graph()
    nx.set_edge_attributes(G, 1, "weight")
    fit = lsgm.fit(G, "same(club)", dependence=lsgm.shared_node(), **options, **QUICK)
    assert fit.log_pl == pytest.approx(-155.1264, abs=1e-4)
    assert fit.params.iloc[-1] == pytest.approx(0.2397, abs=1e-4)


@pytest.mark.parametrize("name", ["shared node", "distance"])
@pytest.mark.parametrize("family", valued.FAMILIES)
def test_known_parameters_are_recovered(family, name):
    eta = valued.moderate_eta(family, name, 12)
    truth, [panel] = valued.networks(family, name, 12, eta, 1, seed=4, periods=60)
    model = {"dependence": valued.TERMS[name], "family": family}
    fit = lsgm.fit(panel, valued.FORMULA, draws=40, seed=1, **model)
    assert (np.abs(fit.params - truth) < 3.5 * fit.bse).all()
    assert fit.bse.iloc[-1] < abs(eta) / 3
    assert fit.mple.iloc[-1] == pytest.approx(eta, rel=0.5)
    assert fit.scale == pytest.approx(4 if family == "gaussian" else 1, rel=0.06)


@pytest.mark.parametrize("method", ["mple", "calibrated"])
def test_gaussian_fit_does_not_depend_on_units(method):
    G, y, _, _ = sample("gaussian")
    options = {"dependence": term("distance"), "family": "gaussian", "method": method, "seed": 1}
    options["draws"] = 100
    plain = lsgm.fit(G, "sum(z)", **options)
    for factor, shift in (1e-9, 0), (3e7, -1e13):
        fit = lsgm.fit(with_values(G, factor * y + shift), "sum(z)", **options)
        units = [factor, factor, 1]
        assert (np.abs((fit.params - [shift, 0, 0]) / units - plain.params) < plain.bse / 4).all()
        assert (fit.bse / units).tolist() == pytest.approx(plain.bse.tolist(), rel=0.3)
        assert fit.scale == pytest.approx(plain.scale * factor**2, rel=0.02)


@pytest.mark.parametrize("names", [["shared_node"], BOTH])
def test_gaussian_eta_stays_where_a_joint_distribution_exists(names):
    G, y, X, Ws = sample("gaussian")
    effect = 5 * np.random.default_rng(0).normal(size=len(G))
    y = y + [effect[u] + effect[v] for u, v in combinations(G, 2)]
    G, Ws = with_values(G, y), Ws[: len(names)]
    model = {"dependence": list(map(term, names)), "family": "gaussian"}

    def reach(eta):
        return np.linalg.eigvalsh(np.tensordot(np.asarray(eta), Ws, 1))[-1]

    def squares(params):
        residuals = y - X @ params[:2]
        return np.sum((residuals - np.tensordot(params[2:], Ws, 1) @ residuals) ** 2)

    with pytest.warns(lsgm.IdentificationWarning, match="joint distribution"):
        calibrated = lsgm.fit(G, "sum(z)", draws=50, seed=1, **model)
    fit = lsgm.fit(G, "sum(z)", method="mple", draws=20, seed=1, **model)
    for eta in calibrated.params[2:], fit.params[2:]:
        assert reach(eta) == pytest.approx(0.99, abs=1e-4)
    assert max(map(reach, fit.bootstrap.to_numpy()[:, 2:])) < 1
    if len(names) == 1:
        assert reach([calibrated.conf_int().iloc[-1, 1]]) > 1
        assert fit.conf_int().iloc[-1, 1] == np.inf
    inside = {"type": "ineq", "fun": lambda x: 0.99 - reach(x[2:])}
    start = np.zeros(len(fit.params))
    best = optimize.minimize(lambda x: np.log(squares(x)), start, constraints=inside, tol=1e-12)
    assert squares(fit.params.to_numpy()) == pytest.approx(np.exp(best.fun), rel=1e-4)
    with pytest.raises(lsgm.InputError, match="no joint distribution"):
        lsgm.simulate(G, "sum(z)", params=fit.params * 1.02, **model)


def graded(labels):
    G, y, _, _ = sample("ordinal")
    return with_values(G, np.array([0, *labels], object)[y])


def test_levels_may_be_text_or_signed():
    model = {"dependence": lsgm.shared_node(), "family": "ordinal", **QUICK}
    numbers = lsgm.fit(graded([1, 2]), "sum(z)", **model)
    G = graded(["weak", "strong"])
    words = lsgm.fit(G, "sum(z)", levels=["weak", "strong"], **model)
    assert list(words.params.index) == ["Intercept", "sum(z)", "step[strong]", "shared_node"]
    assert words.params.tolist() == pytest.approx(numbers.params.tolist())
    [H] = pickle.loads(pickle.dumps(words)).simulate(fixed_edges=True, seed=1)
    assert sorted(w for *_, w in H.edges.data("weight")) == sorted(
        w for *_, w in G.edges.data("weight")
    )

    G, y, X, Ws = sample("ordinal")
    signed = lsgm.fit(with_values(G, y - 1), "sum(z)", levels=[-1, 0, 1], **model)
    complete = lsgm.fit(with_values(G, y + 1), "sum(z)", **model)
    grades = pd.Series(pd.Categorical.from_codes(y, ["low", "mid", "high"], ordered=True))
    arrays = lsgm.fit_arrays(grades, X, Ws[0], family="ordinal", **QUICK)
    for fit in signed, complete, arrays:
        assert fit.params.tolist() == pytest.approx(numbers.params.tolist())
    assert {w for *_, w in signed.simulate(seed=1)[0].edges.data("weight")} == {-1, 1}
    assert nx.density(complete.simulate(seed=1)[0]) == 1
    assert set(arrays.simulate(seed=1)[0]) == {"low", "mid", "high"}


def test_an_earlier_kind_is_a_category():
    levels = valued.FAMILIES["multinomial"][1]["levels"]
    _, [panel] = valued.networks("multinomial", "shared node", 15, 0, 1, seed=1, periods=3)
    fit = lsgm.fit(panel, "lagged()", dependence=[], family="multinomial")
    assert fit.levels == ["none", *levels]
    assert len(fit.params) == 6
    assert nx.utils.graphs_equal(fit.simulate(seed=1)[0][0], panel[0])


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([1, -2], {"family": "poisson"}, "value -2, but a count"),
        ([1, 2.5], {"family": "poisson"}, "value 2.5, but a count"),
        ([1, 7], {"family": "poisson", "bound": 5}, "the bound is 5"),
        ([1, "many"], {"family": "gaussian"}, "finite number"),
        ([1, np.inf], {"family": "gaussian"}, "finite number"),
        ([1, 2.5], {"family": "ordinal"}, "whole numbers"),
        (["weak", "strong"], {"family": "ordinal"}, "`levels`, lowest first"),
        ([1, 2], {"family": "ordinal", "levels": [1, 3]}, "not in levels"),
        ([1, 2], {"family": "ordinal", "levels": [1, 2, 3]}, "No dyad has the level 3"),
        ([1, 2], {"family": "ordinal", "levels": [1, 1, 2]}, "distinct"),
        ([1, 0.5], {"family": "multinomial"}, "words or whole numbers"),
        ([1, 2], {"family": "multinomial", "weight": "kind"}, "has no 'kind'"),
        ([1, 2], {"family": "gaussian", "bound": 3}, "bound goes with family='poisson'"),
        ([1, 2], {"family": "gamma"}, "family must be one of"),
        ([1, 2], {"family": "poisson", "dependence": lsgm.triangles()}, "for binary ties"),
    ],
)
def test_values_outside_the_support_are_named(labels, options, message):
    with pytest.raises(lsgm.LSGMError, match=message):
        lsgm.fit(graded(labels), **{"dependence": lsgm.shared_node()} | options)


@pytest.mark.parametrize("family", DISCRETE)
def test_separation_names_its_cause(family):
    _, y, X, _ = sample(family)
    X = pd.DataFrame({"Intercept": 1, "z": X[:, 1], "never": (y == 0) & (X[:, 1] < 0)})
    with pytest.raises(lsgm.NotEstimableError, match=r"perfectly by never"):
        lsgm.fit_arrays(y, X, [], family=family)


@pytest.mark.parametrize("family", valued.FAMILIES)
def test_predictions_and_gof_speak_of_values(family):
    _, [G] = valued.networks(family, "shared node", 16, 0, 1, seed=1)
    fit = lsgm.fit(G, valued.FORMULA, dependence=lsgm.shared_node(), family=family, seed=1)
    values = pd.Series([value for *_, value in G.edges.data("weight")])
    predicted, gof = fit.predict(50), fit.gof(40)
    statistics = gof.statistics
    if fit.levels:
        for level, count in values.value_counts().items():
            assert predicted["marginal"][str(level)].sum() == pytest.approx(count)
            assert (predicted["observed"] == level).sum() == count
            assert statistics.loc[f"edges[{level}]", ["observed", "mean"]].tolist() == [count] * 2
        assert predicted["conditional"].sum(axis=1).to_numpy() == pytest.approx(1)
    if family != "multinomial":
        strengths = [strength for _, strength in G.degree(weight="weight")]
        assert statistics.loc["strength_variance", "observed"] == pytest.approx(np.var(strengths))
        assert statistics.loc["total_value", "mean"] == pytest.approx(values.sum())
    assert ("triangles" in statistics.index) == (family != "gaussian")
    assert gof.plot().axes
    assert family in fit.summary()
    assert json.loads(json.dumps(fit.to_dict()))["scale"] == fit.scale


def test_overdispersed_counts_are_flagged():
    y = np.random.default_rng(0).negative_binomial(1, 0.2, 500)
    with pytest.warns(lsgm.DataWarning, match="as much as a Poisson allows"):
        fit = lsgm.fit_arrays(y, np.ones(500), [], family="poisson")
    assert fit.diagnostics.dispersion == pytest.approx(y.var() / y.mean())


@pytest.mark.parametrize(
    ("labels", "family", "options"),
    [
        ([2, 5], "poisson", {"bound": 9}),
        ([-0.5, 2], "gaussian", {}),
        (["weak", "strong"], "ordinal", {"levels": ["weak", "strong"]}),
        ([7, 3], "ordinal", {"levels": [7, 3]}),
        (["trade", "aid"], "multinomial", {}),
    ],
)
def test_command_line(labels, family, options, tmp_path, capsys):
    G, path = graded(labels), str(tmp_path / "edges.csv")
    nx.to_pandas_edgelist(G).rename(columns={"weight": "amount"}).to_csv(path, index=False)
    flags = [str(x) for name, value in options.items() for x in (f"--{name}", *np.ravel(value))]
    flags += ["--family", family, "--weight", "amount", "--method", "mple", "--draws", "0"]
    assert main(["fit", path, *flags, "--json", "--output", str(tmp_path / "drawn.csv")]) == 0
    fit = lsgm.fit(G, dependence=lsgm.shared_node(), family=family, **options, **QUICK)
    assert json.loads(capsys.readouterr().out)["params"] == pytest.approx(fit.params.to_dict())
    assert ("amount" if fit.levels else "weight") in pd.read_csv(tmp_path / "drawn.csv")


def test_real_valued_ties_cluster(shared):
    fits = dict(valued_ties.fits(shared / "data", **QUICK))
    assert [fit.family for fit in fits.values()] == [
        "ordinal",
        "multinomial",
        "gaussian",
        "poisson",
    ]
    assert [np.sign(fit.params.iloc[-1]) for fit in fits.values()] == [1, 1, 1, -1]
    assert fits["log trade"].diagnostics.at_edge


def test_monte_carlo_example_runs(tmp_path):
    path = tmp_path / "figure.png"
    results = monte_carlo.main(["--networks", "3", "--jobs", "1", "--figure", str(path)])
    assert path.stat().st_size
    assert results["estimator"].nunique() == 4
    assert (results.query("parameter == 'β1'")["estimate"] > 0).all()
