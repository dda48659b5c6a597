import pickle
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.interpolate import CubicSpline
from scipy.special import expit

import nx_lsgm as lsgm
from nx_lsgm.numerics.duration import natural_spline


def random_panel(seed=0, n=22, periods=7, directed=False, turnover=True, sociality=0.0):
    """Persistent ties with homophily on `group`. `x` has no effect, and nor has centrality."""
    rng, panel = np.random.default_rng(seed), {}
    x, own = rng.normal(size=n), sociality * rng.normal(size=n)
    group = np.arange(n) % 3
    odds = -2.5 + (group == group[:, None]) + own + own[:, None]
    tied = rng.random((n, n)) < 0.2
    for period in range(periods):
        tied = rng.logistic(size=(n, n)) < odds + 3 * tied
        G = panel[1990 + period] = nx.DiGraph() if directed else nx.Graph()
        present = [u for u in rng.permutation(n).tolist() if not turnover or rng.random() < 0.85]
        G.add_nodes_from((u, {"x": x[u], "group": "abc"[group[u]]}) for u in present)
        ties = np.argwhere(tied if directed else np.triu(tied)).tolist()
        G.add_edges_from((u, v) for u, v in ties if u != v and u in G and v in G)
    return panel


def plain_rows(panel):
    rows, years = [], sorted(panel)
    for year in years[1:]:
        G, degree = panel[year], nx.degree_centrality(panel[year - 1])
        for u, v in (permutations if G.is_directed() else combinations)(G, 2):
            entry = max(min(t for t in years if node in panel[t]) for node in (u, v))
            tied = [t for t in years if t < year and panel[t].has_edge(u, v)]
            since = year - 1 - max(tied, default=max(entry - 2, years[0] - 1))
            same = G.nodes[u]["group"] == G.nodes[v]["group"]
            rows.append((u, v, G.has_edge(u, v), same, degree.get(u, 0), degree.get(v, 0), since))
    return pd.DataFrame(rows, columns=["u", "v", "y", "same", "cu", "cv", "since"], dtype=float)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("outcome", ["presence", "onset"])
def test_agrees_with_statsmodels_on_a_design_built_by_loops(directed, outcome):
    panel = random_panel(directed=directed)
    fits = {
        errors: lsgm.formation_logit(panel, "same(group)", outcome=outcome, errors=errors)
        for errors in ("dyadic", "sandwich", "pair", "row")
    }
    fit, rows = fits["dyadic"], plain_rows(panel)
    rows = rows[rows.since > 0] if outcome == "onset" else rows
    X = np.column_stack(
        [np.ones(len(rows)), rows.same]
        + ([rows.cu, rows.cv] if directed else [rows.cu + rows.cv])
        + ([rows.since == 0] if outcome == "presence" else [])
        + [natural_spline(rows.since.clip(lower=1).to_numpy(), np.array(fit.knots))]
    )
    y, u, v = rows.y.to_numpy(), rows.u.to_numpy(), rows.v.to_numpy()
    peer = sm.Logit(y, X).fit(disp=0, cov_type="HC0")
    np.testing.assert_allclose(fit.params, peer.params, atol=1e-7)
    np.testing.assert_allclose(fit.predict(), peer.predict(), atol=1e-7)
    np.testing.assert_allclose(fits["row"].bse, peer.bse, rtol=1e-5)
    assert (fit.nobs, fit.pseudo_r2) == (len(y), pytest.approx(peer.prsquared))
    modal = max(y.mean(), 1 - y.mean())
    assert fit.pif == pytest.approx((np.trace(peer.pred_table()) / len(y) - modal) / (1 - modal))

    pair = (100 * np.minimum(u, v) + np.maximum(u, v)).astype(int)
    options = {"groups": pair, "use_correction": False}
    clustered = sm.Logit(y, X).fit(disp=0, cov_type="cluster", cov_kwds=options)
    np.testing.assert_allclose(fits["pair"].bse, clustered.bse, rtol=1e-5)
    shares = (u == u[:, None]) | (u == v[:, None]) | (v == u[:, None]) | (v == v[:, None])
    influence = peer.model.score_obs(peer.params) @ np.linalg.inv(peer.model.hessian(peer.params))
    variance = np.diag(influence.T @ shares @ influence)
    np.testing.assert_allclose(
        fits["sandwich"].bse ** 2, np.where(variance > 0, variance, np.nan), rtol=1e-4
    )
    assert (fit.bse >= fits["pair"].bse * (1 - 1e-9)).all()

    means = X.mean(0)
    moves = {"same(group)": (1, [0, 1]), fit.params.index[2]: (2, np.percentile(X[:, 2], [25, 75]))}
    for name, (j, ends) in moves.items():
        low, high = expit(means @ peer.params + (np.array(ends) - means[j]) * peer.params[j])
        assert fit.effects.loc[name, "percent_change"] == pytest.approx(100 * (high / low - 1))


def test_the_spline_is_the_natural_one():
    knots, x = np.array([1.0, 3, 8, 20, 50]), np.arange(1.0, 51)
    expected = CubicSpline(knots, np.eye(5), bc_type="natural")(x)[:, 1:]
    np.testing.assert_allclose(natural_spline(x, knots), expected, atol=1e-10)


def test_errors_match_refitting_without_each_node():
    G = random_panel(n=60, periods=1, turnover=False, sociality=1.0)[1990]
    plain = {"formula": "sum(x)", "centrality": None, "splines": None}
    refits = np.array([lsgm.formation_logit(G.subgraph(set(G) - {u}), **plain).params for u in G])
    by_pair = lsgm.formation_logit(G, errors="pair", **plain).bse
    expected = np.sqrt(59 * refits.var(0) - by_pair**2)
    np.testing.assert_allclose(lsgm.formation_logit(G, **plain).bse, expected, rtol=0.03)


def test_sociable_nodes_do_not_make_false_findings():
    rejected = {"dyadic": 0, "row": 0}
    for seed in range(60):
        panel = random_panel(seed, 30, 3, turnover=False, sociality=0.7)
        for errors in rejected:
            fit = lsgm.formation_logit(
                panel, "sum(x)", centrality=None, splines=None, errors=errors
            )
            rejected[errors] += fit.pvalues["sum(x)"] < 0.05
    assert rejected["dyadic"] <= 9
    assert rejected["row"] >= 20


def test_a_growing_network_shows_attachment():
    G = nx.barabasi_albert_graph(200, 2, seed=1)
    with pytest.warns(lsgm.DataWarning) as caught:
        fit = lsgm.formation_logit({n: G.subgraph(range(n)).copy() for n in (50, 100, 150, 200)})
    assert "No tie ever ends" in str(caught[0].message)
    assert fit.conf_int().loc["sum(lagged_centrality)", "lower"] > 0
    assert fit.ties == 300


def test_labels_order_and_units_change_nothing():
    panel, other = random_panel(), {}
    for year, G in panel.items():
        H = other[str(year)] = nx.Graph()
        H.add_nodes_from(((u, "n"), {"x": 1e9 * G.nodes[u]["x"]}) for u in sorted(G))
        H.add_edges_from(((u, "n"), (v, "n")) for u, v in G.edges)
    first = lsgm.formation_logit(panel, "absdiff(x)")
    second = lsgm.formation_logit(other, "absdiff(x)", centrality=nx.degree_centrality)
    np.testing.assert_allclose(first.pvalues, pickle.loads(pickle.dumps(second)).pvalues, rtol=1e-6)


def test_columns_of_one_variable_move_together():
    panel = random_panel(directed=True)
    formula = "source(group) + absdiff(x) + I(absdiff(x) ** 2) + same(group) * min(x)"
    fit = lsgm.formation_logit(panel, formula)
    effects = fit.effects

    def log_odds_ratio(name):
        low, high = effects.loc[name, ["probability_low", "probability_high"]]
        return np.log(high / (1 - high) * (1 - low) / low)

    assert log_odds_ratio("source(group)[c]") == pytest.approx(fit.params["source(group)[T.c]"])
    low, high = effects.loc["absdiff(x)", ["low", "high"]]
    expected = fit.params.iloc[3:5] @ [high - low, high**2 - low**2]
    assert log_odds_ratio("absdiff(x)") == pytest.approx(expected)
    assert np.isnan(effects.loc["min(x)", "percent_change"])
    assert "interaction" in effects.attrs["undefined"]["min(x)"]


def test_a_term_that_rests_on_one_node_has_no_error():
    panel = random_panel(turnover=False)
    for G in panel.values():
        nx.set_node_attributes(G, {u: u == 0 for u in G}, "<b>")
    fit = lsgm.formation_logit(panel, "either(`<b>`) + same(group)")
    assert fit.bse.index[fit.bse.isna()].tolist() == list(fit.undefined) == ["either(`<b>`)"]
    assert "rests on one node" in fit.summary()
    assert "<b>" not in fit._repr_html_()


def test_a_formula_can_replace_the_default_terms():
    fit = lsgm.formation_logit(random_panel(), "max(lagged_centrality) + np.log1p(since_tie)")
    assert list(fit.params.index) == ["Intercept", "max(lagged_centrality)", "np.log1p(since_tie)"]


@pytest.mark.parametrize(
    ("panel", "options", "error", "message"),
    [
        (nx.path_graph(5), {}, lsgm.InputError, "at least two periods"),
        ({t: nx.path_graph(5) for t in (1, 2)}, {}, lsgm.NotEstimableError, "never changes"),
        ({t: nx.empty_graph(5) for t in (1, 2)}, {}, lsgm.NotEstimableError, "No dyad has a tie"),
        ({t: nx.Graph() for t in (1, 2)}, {}, lsgm.NotEstimableError, "no dyads"),
        (random_panel(), {"outcome": "end"}, lsgm.InputError, "outcome must be"),
        (random_panel(), {"centrality": lambda G: {}}, lsgm.InputError, "no number for node"),
    ],
)
def test_mistakes_are_named(panel, options, error, message):
    with pytest.raises(error, match=message):
        lsgm.formation_logit(panel, **options)
