"""Maoz's (2012) analysis of alliances and trade, 1816-2003: Tables 3 and 4, Figures 3 to 6.

    python examples/maoz.py DATA [--out FOLDER]

DATA holds states.csv, alliances.csv.gz, trade.csv.gz, disputes.csv and religion.csv, itself or in
a folder world/. They come from the Correlates of War, ATOP, Polity and the World Religion Project,
the first three through the R package peacesciencer. docs/maoz.md gives the coding and the results.
"""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm

TRADE_TIE, HIGH_TRADE = 0.001, 0.05  # shares of the sender's total trade
TRAITS = {"democracy": "nominal", "common_enemy": "dyadic", "culture": "dyadic"}
WEIGHTS = {1: [1 / 2, 1 / 3, 1 / 6], 0: [1 / 6, 1 / 2, 1 / 3]}
BASELINE = "both(democracy) + common_enemy + culture + {major} + log_distance"
ENDS = ("source", "target")
COLOURS = {"Alliances": "tab:blue", "Trade": "tab:orange"}


def read_states(folder):
    states = pd.read_csv(folder / "states.csv")
    states["democracy"] = (states["polity2"] >= 6).astype(float).where(states["polity2"].notna())
    religion = pd.read_csv(folder / "religion.csv").sort_values("year")
    # The surveys start in 1945, so each state takes its nearest one.
    states = pd.merge_asof(
        states.sort_values(["year", "ccode"]), religion, on="year", by="ccode", direction="nearest"
    )
    return states.set_index("ccode"), list(religion.columns.drop(["ccode", "year"]))


def read_panel(path, states):
    """A graph of all states for each year from the first in the file."""
    edges = pd.read_csv(path)
    by_year = dict(list(edges.groupby("year")))
    panel = {}
    for year, members in states[states["year"] >= edges["year"].min()].groupby("year"):
        G = panel[year] = nx.Graph()
        G.add_nodes_from(members[["democracy", "major"]].to_dict("index").items())
        rows = by_year.get(year, edges[:0]).drop(columns="year").set_index(["ccode1", "ccode2"])
        G.add_edges_from(
            (u, v, data) for (u, v), data in rows.to_dict("index").items() if u in G and v in G
        )
    return panel


def dyad_table(panel, disputes, states, religions):
    """Common enemies, the log distance between capitals, and cultural similarity."""
    table = lsgm.common_enemies(disputes, among=panel)
    by_year = states.set_index("year", append=True)[["lat", "lon", *religions]]
    a, b = (
        by_year.reindex(pd.MultiIndex.from_frame(table[[end, "period"]])).to_numpy() for end in ENDS
    )
    (lat_a, lon_a), (lat_b, lon_b) = np.radians(a[:, :2].T), np.radians(b[:, :2].T)
    cosine = np.sin(lat_a) * np.sin(lat_b) + np.cos(lat_a) * np.cos(lat_b) * np.cos(lon_a - lon_b)
    table["log_distance"] = np.log1p(6371 * np.arccos(cosine.clip(-1, 1)))
    # The chance that one person from each state has the same religion.
    shared = pd.Series((a[:, 2:] * b[:, 2:]).sum(1))
    above_mean = shared > shared.groupby(table["period"]).transform("mean")
    table["culture"] = above_mean.astype(float).where(shared.notna())
    return table


def homophily_codings(panel, table, grade, high):
    """The coefficient under the main coding, and under others that the paper's text allows."""
    democracy = pd.Series({(u, t): d for t, G in panel.items() for u, d in G.nodes("democracy")})
    a, b = (democracy[pd.MultiIndex.from_frame(table[[end, "period"]])] for end in ENDS)
    table = table.assign(joint_democracy=a.to_numpy() * b.to_numpy())
    joint = dict.fromkeys(["joint_democracy", "common_enemy", "culture"], "dyadic")
    graded = {"weight": grade, "high": high}
    codings = {
        "same regime, graded ties": (TRAITS, graded),
        "same regime, binary ties": (TRAITS, {}),
        "joint democracy, graded ties": (joint, graded),
    }
    shared = {"weights": WEIGHTS, "by": "democracy", "dyads": table, "missing": "drop", "seed": 1}
    return {
        label: lsgm.contingent_homophily(panel, traits, **ties, **shared)
        for label, (traits, ties) in codings.items()
    }


def homophily_row(result):
    years = result.table.dropna(subset="coefficient")
    significant = years["pvalue"] < 0.05
    return {
        "years": len(years),
        "mean coefficient": round(years["coefficient"].mean(), 3),
        "positive, p < 0.05": (significant & (years["coefficient"] > 0)).sum(),
        "negative, p < 0.05": (significant & (years["coefficient"] < 0)).sum(),
        "mean correlation": round(years["correlation"].mean(), 3),
        "positive, its p < 0.05": (
            years["correlation_pvalue"][years["correlation"] > 0] < 0.05
        ).sum(),
    }


def logits(panel, index):
    """The paper's baseline and PA/HO models, for presence and for onset."""
    directed = next(iter(panel.values())).is_directed()
    baseline = BASELINE.format(major="source(major) + target(major)" if directed else "sum(major)")
    models = {"baseline": (baseline, None), "PA/HO": ("homophily + log_distance", "degree")}
    return {
        f"{outcome}, {label}": lsgm.formation_logit(
            panel, formula, dyads=index, outcome=outcome, centrality=centrality, missing="drop"
        )
        for outcome in ("presence", "onset")
        for label, (formula, centrality) in models.items()
    }


def table_3(fit):
    stars = fit.pvalues.map(lambda p: "**" if p < 0.01 else "*" if p < 0.05 else "")
    cells = fit.params.map("{:.3f}".format) + stars + fit.bse.map(" ({:.3f})".format)
    totals = {"N": f"{fit.nobs:,}", "pseudo R²": f"{fit.pseudo_r2:.3f}", "PIF": f"{fit.pif:.3f}"}
    return pd.concat([cells[~cells.index.str.contains("since_tie")], pd.Series(totals)])


def table_4(fit):
    at_means = pd.Series({"probability at the means": f"{fit.baseline:.2%}"})
    return pd.concat([at_means, fit.effects["percent_change"].map("{:+.1f}%".format)])


def side_by_side(fits, column):
    table = pd.concat({name: column(fit) for name, fit in fits.items()}, axis=1, sort=False)
    last = [row for row in ("lagged()", "N", "pseudo R²", "PIF") if row in table.index]
    return table.loc[[*table.index.drop(last), *last]].fillna("")


def figure_3(networks):
    figure, axes = plt.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
    for ax, (name, panel) in zip(axes, networks.items(), strict=True):
        degrees = (G.in_degree if G.is_directed() else G.degree for G in panel.values())
        yearly = [pd.Series([k for _, k in d if k]).value_counts(normalize=True) for d in degrees]
        mean = pd.concat(yearly, axis=1).fillna(0).mean(axis=1).sort_index()
        ax.loglog(mean, "o", markersize=3, color=COLOURS[name], label="observed")
        k = np.arange(1.0, mean.index.max() + 1)
        for gamma, style in ((0.5, ":"), (1, "-"), (2, "--")):
            ax.loglog(k, k**-gamma / (k**-gamma).sum(), style, color="grey", label=f"γ = {gamma}")
        ax.set(title=name, xlabel="Degree" if name == "Alliances" else "In-degree")
        ax.legend()
    axes[0].set_ylabel("Mean yearly share of states with ties")
    figure.suptitle("Figure 3. Degree distributions and power laws")
    return figure


def figure_4(tests):
    figure, axes = plt.subplots(2, 1, figsize=(9, 6), sharex=True, layout="constrained")
    for name, test in tests.items():
        axes[0].plot(test["shares_statistic"], color=COLOURS[name], label=name)
        axes[1].semilogy(test["pvalue"].clip(lower=1e-20), ".", color=COLOURS[name])
    axes[0].set(title="On shares, as in the paper: a description, not a test", ylabel="χ²")
    axes[0].legend()
    axes[1].axhline(0.05, color="grey", linestyle="--")
    axes[1].set(title="On counts: below the line, a power law is rejected", xlabel="Year")
    axes[1].set_ylabel("p-value (floor 1e-20)")
    figure.suptitle("Figure 4. Fit of the yearly degree distribution to a power law")
    return figure


def figure_5(homophily):
    figure, axes = plt.subplots(3, 1, figsize=(9, 8), sharex=True, layout="constrained")
    for name, codings in homophily.items():
        for ax, (coding, result) in zip(axes, codings.items(), strict=True):
            result.plot(ax, color=COLOURS[name], label=name)
            ax.set(title=coding.capitalize(), xlabel="")
    axes[0].legend()
    axes[-1].set_xlabel("Year")
    figure.suptitle("Figure 5. Homophily coefficients; dots mark p < 0.05")
    return figure


def figure_6(structures):
    figure, axes = plt.subplots(3, 1, figsize=(9, 7), sharex=True, layout="constrained")
    for ax, column in zip(axes, ("components", "transitivity", "centralization"), strict=True):
        for name, table in structures.items():
            ax.plot(table[column], color=COLOURS[name], label=name)
        ax.set_ylabel(column.capitalize())
    axes[0].legend()
    axes[-1].set_xlabel("Year")
    figure.suptitle("Figure 6. Structure")
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of the world data, or its parent")
    parser.add_argument("--out", type=Path, default=Path("maoz"), help="where to write results")
    parser.add_argument("--first", type=int, default=1816, help="the first year")
    parser.add_argument("--last", type=int, default=2003, help="the last year")
    args = parser.parse_args()
    folder = args.data / "world" if (args.data / "world").is_dir() else args.data
    if not (folder / "religion.csv").is_file():
        parser.error(f"{folder} does not hold the world data")
    args.out.mkdir(parents=True, exist_ok=True)

    states, religions = read_states(folder)
    states = states[states["year"].between(args.first, args.last)]
    disputes = read_panel(folder / "disputes.csv", states)
    flows = read_panel(folder / "trade.csv.gz", states)
    networks = {
        "Alliances": read_panel(folder / "alliances.csv.gz", states),
        "Trade": lsgm.share_of_total(flows, "trade", threshold=TRADE_TIE),
    }
    grades = {"Alliances": ("commitment", 2), "Trade": ("share", HIGH_TRADE)}

    homophily, tests, structures = {}, {}, {}
    for name, panel in networks.items():
        table = dyad_table(panel, disputes, states, religions)
        homophily[name] = codings = homophily_codings(panel, table, *grades[name])
        fits = logits(panel, codings["same regime, graded ties"].index)
        for number, column in ((3, table_3), (4, table_4)):
            table = side_by_side(fits, column)
            table.to_csv(args.out / f"table_{number}_{name.lower()}.csv")
            print(f"\nTable {number}: {name}\n{table.to_string()}")

        tests[name] = test = lsgm.degree_test(panel)
        recent = test["pvalue"].loc[1946:]
        structures[name] = lsgm.structure(panel)
        means = structures[name][["components", "transitivity", "centralization"]].mean()
        summary = pd.DataFrame([homophily_row(result) for result in codings.values()], codings)
        print(
            f"\nHomophily: {name}\n{summary.to_string()}\n\n{name}, over {len(panel)} years:"
            f"\n  power law: rejected in {(test['pvalue'] < 0.05).sum()} of "
            f"{test['pvalue'].count()} testable years "
            f"({(recent < 0.05).sum()} of {recent.count()} since 1946); "
            f"largest χ² on shares {test['shares_statistic'].max():.2f}"
            f"\n  means: {', '.join(f'{key} {value:.3f}' for key, value in means.items())}"
        )

    figures = figure_3(networks), figure_4(tests), figure_5(homophily), figure_6(structures)
    for number, figure in enumerate(figures, 3):
        figure.savefig(args.out / f"figure_{number}.png", dpi=120)
    print(f"\nTables and figures are in {args.out}/")


if __name__ == "__main__":
    main()
