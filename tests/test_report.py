"""The report: what it claims, what it skips, and its text, page and JSON."""

import base64
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import nx_lsgm as lsgm
from nx_lsgm.arrays.usable import usable_attributes
from nx_lsgm.measures import report_model
from nx_lsgm.measures.screening import screen
from nx_lsgm.numerics.monte_carlo import holm

HOSTILE = '<script>alert("x")</script> $\\frac$ `a` + {b}\x1b[2J'


def quick(G, **options):
    return lsgm.report(G, model=False, seed=1, **options)


def with_attributes(G, **columns):
    for name, values in columns.items():
        nx.set_node_attributes(G, dict(zip(G, values, strict=False)), name)
    return G


def two_groups(seed=1, name="team", between=0.05, **options):
    G = nx.planted_partition_graph(2, 20, 0.3, between, seed=seed, **options)
    for node, data in G.nodes.data():
        data.clear()
        data[name] = "ab"[node // 20]
    return G


def reasons(found):
    return {item.what: item.reason for item in found.skipped}


def findings(found, key):
    return " ".join(found.to_dict()["findings"][key])


def tags(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.fixture(scope="module")
def karate():
    return lsgm.report(nx.karate_club_graph(), seed=1)


def test_karate_agrees_with_networkx(karate):
    G = nx.karate_club_graph()
    assert karate.structure["transitivity"] == pytest.approx(nx.transitivity(G))
    expected = nx.attribute_assortativity_coefficient(G, "club")
    assert karate.homophily.loc["club", "coefficient"] == pytest.approx(expected)
    text = findings(karate, "structure")
    assert "close more often than in random graphs with as many nodes" in text
    assert "not close clearly more or less often than in random graphs with the same deg" in text
    assert karate.attachment.verdict == "inconclusive"
    assert karate.formula == "same(club)" and not karate.skipped
    assert karate.fit.conf_int().loc["same(club)", "lower"] > 0
    assert all(
        sentence in findings(karate, "model") for sentence in karate.fit.interpretation.values()
    )


def test_a_seed_fixes_the_report_for_any_workers(karate):
    G = nx.karate_club_graph()
    assert lsgm.report(G, seed=1, n_jobs=1).to_json() == karate.to_json()
    assert nx.utils.graphs_equal(G, nx.karate_club_graph())


def test_saving(karate, tmp_path):
    for name in "r.html", "r.json", "r.txt":
        karate.save(tmp_path / name)
    data = json.loads((tmp_path / "r.json").read_text(), parse_constant=pytest.fail)
    assert data == karate.to_dict() and data["structure"]["edges"] == 78
    assert (tmp_path / "r.txt").read_text("utf-8").strip() == str(karate)
    page = (tmp_path / "r.html").read_text("utf-8")
    links = [a[key] for _, a in tags(page) for key in ("src", "href") if key in a]
    assert len(links) >= 6 and all(link.startswith("data:") for link in links)
    assert not re.search(r"url\(|@import|<script", page)
    with pytest.raises(lsgm.InputError, match=r"\.html"):
        karate.save(tmp_path / "r.pdf")


def test_names_stay_text():
    G = two_groups(name=HOSTILE)
    nx.set_node_attributes(G, dict.fromkeys(range(20), "</svg>$_$\x00 日本"), HOSTILE)
    found, figures = lsgm.report(G, seed=1), plt.get_fignums()
    assert found.formula.startswith("same(") and found.fit.params.iloc[1] > 0
    assert "\x1b" not in str(found)
    shown = tags(found._repr_html_())
    assert not {"script", "html"} & {tag for tag, _ in shown}
    for source in (a["src"] for tag, a in shown if tag == "img"):
        ElementTree.fromstring(base64.b64decode(source.partition(",")[2]))
    assert plt.get_fignums() == figures


def test_which_attributes_are_tested():
    rng = np.random.default_rng(1)
    G = with_attributes(
        two_groups(),
        email=[f"p{i}@example.org" for i in range(40)],
        row=range(1, 41),
        member_id=rng.permutation(9999).tolist(),
        dept_id=[3, 5, 8, 13] * 10,
        floor=[1, 2, 3, 4] * 10,
        income=rng.permutation(9999).tolist(),
        joined=pd.date_range("2020", periods=40),
        species=["human"] * 40,
        tags=[["a"]] * 40,
        x=rng.random(40),
        y=rng.random(40),
        shape=["box"] * 40,
    )
    found = quick(G)
    assert set(found.homophily["scale"].items()) == {
        *((name, "nominal") for name in ("team", "dept_id", "floor")),
        *((name, "continuous") for name in ("floor", "income", "joined")),
    }
    skipped = reasons(found)
    assert all("an id" in skipped[repr(name)] for name in ("email", "row", "member_id"))
    assert "not vary" in skipped["'species'"] and "lists" in skipped["'tags'"]
    assert "drawing" in skipped["'x'"]
    assert list(quick(G, attributes="x").homophily.index) == ["x"]
    with pytest.raises(lsgm.InputError, match="Did you mean 'team'"):
        quick(G, attributes=["taem"])


def test_holm_agrees_with_statsmodels():
    pvalues = np.random.default_rng(1).random(12) ** 3
    adjusted = holm(np.insert(pvalues, 3, np.nan))
    assert np.isnan(adjusted[3])
    assert np.delete(adjusted, 3) == pytest.approx(multipletests(pvalues, method="holm")[1])


def test_one_real_attribute_is_found_among_many():
    noise = np.random.default_rng(1).random((60, 40))
    G = with_attributes(two_groups(), **{f"noise{i}": row for i, row in enumerate(noise)})
    table = screen(G, usable_attributes(G, [G], None)[0], 199, seed=1)[0]
    assert (table["pvalue"] < 0.05).sum() > 1
    assert list(table.index[table["adjusted"] < 0.05]) == ["team"]


def test_unlike_nodes_are_not_called_alike():
    found = quick(two_groups(between=0.8))
    assert "Nodes with different 'team' are tied more often" in findings(found, "homophily")


@pytest.mark.parametrize(
    "G",
    [
        nx.Graph(),
        nx.empty_graph(1),
        with_attributes(nx.empty_graph(4), team="aabb"),
        nx.Graph([(0, 0)]),
        nx.path_graph(2),
        nx.complete_graph(7),
        nx.cycle_graph(12).to_directed(),
        nx.DiGraph([(1, "a"), ("a", (2, 3))]),
        {1: nx.empty_graph(2), 2: nx.path_graph(3), 3: nx.Graph()},
        {"only": nx.path_graph(4)},
    ],
)
def test_undefined_parts_are_skipped_with_a_reason(G):
    found = lsgm.report(G, seed=1)
    assert found.fit is None and reasons(found)["the model"]
    assert not re.search(r"\bnan\b", str(found))
    assert json.loads(found.to_json())["fit"] is None


def test_a_separating_attribute_leaves_the_model():
    found = lsgm.report(two_groups(between=0), seed=1)
    assert found.formula == "1" and "same(team)" in reasons(found)


def test_a_large_model_is_skipped(monkeypatch):
    monkeypatch.setattr(report_model, "MOST_TIES", 50)
    assert "78 ties" in reasons(lsgm.report(nx.karate_club_graph(), seed=1))["the model"]


def test_a_long_panel_is_cut_to_its_last_periods(monkeypatch):
    monkeypatch.setattr(report_model, "MOST_LISTED_DYADS", 2 * 780)
    found = lsgm.report({year: two_groups(year) for year in range(5)}, seed=1)
    assert found.fit.nobs == 780 and "the first 3 periods" in reasons(found)


def test_many_dyads_keep_only_few_categories(monkeypatch):
    monkeypatch.setattr(report_model, "MOST_LISTED_DYADS", 100)
    G = with_attributes(two_groups(), place=np.linspace(0, 1, 40), pair=np.repeat([*"abcd"], 10))
    monkeypatch.setattr(report_model, "MOST_KINDS", 4)
    found = lsgm.report(G, seed=1)
    assert found.formula == "same(team)" and set(reasons(found)) == {"absdiff(place)", "same(pair)"}


def test_two_sides():
    G = nx.davis_southern_women_graph()
    found = lsgm.report(G, seed=1)
    assert found.fit.nobs == 18 * 14 and not found.baseline and found.homophily.empty
    assert "two sides" in quick(nx.Graph(G.edges)).notes[-1]


def test_directed_model_has_reciprocity():
    found = lsgm.report(two_groups(directed=True), seed=1)
    assert found.fit.nobs == 40 * 39 and len(found.fit.dependence_names) == 2


def test_a_growing_panel():
    G = with_attributes(nx.barabasi_albert_graph(600, 2, seed=1), team="ab" * 300)
    days = pd.date_range("2020-01-01", periods=3)
    panel = {day: G.subgraph(range(200 * (i + 1))) for i, day in enumerate(days)}
    found = quick(panel)
    assert found.attachment.verdict == "supported" and found.period == days[-1]
    assert "nodes rose from 200 in 2020-01-01 to 600 in 2020-01-03." in findings(found, "trends")
    expected = [nx.attribute_assortativity_coefficient(H, "team") for H in panel.values()]
    assert json.loads(found.to_json())["homophily_trends"]["team"] == pytest.approx(expected)
    nx.set_edge_attributes(G, {edge: max(edge) for edge in G.edges}, "when")
    assert quick(G, time="when").attachment.verdict == "supported"


def test_a_panel_model_keeps_to_its_dyad_table():
    rng = np.random.default_rng(1)
    pairs = np.array(nx.gnm_random_graph(25, 200, seed=1).edges)
    tie, tables = rng.random(200) < 0.3, []
    for year in range(3):
        tie = np.where(rng.random(200) < 0.7, tie, rng.random(200) < 0.3)
        tables.append(pd.DataFrame(pairs, columns=["from", "to"]).assign(year=year, tie=tie))
    found = lsgm.report(lsgm.read_panel(pd.concat(tables, ignore_index=True)), seed=1)
    assert found.fit.nobs == 400 and found.fit.params["lagged()"] > 1


def test_nothing_is_left_out_in_silence():
    with pytest.warns(lsgm.DataWarning):
        G = lsgm.read_network(io.StringIO("from,to,weight\na,b,1\na,b,1\nb,b,1\nb,c,-2"))
    notes = " ".join(quick(G).notes)
    assert all(words in notes for words in ("1 repeated row", "1 self-loop", "negative weight"))
