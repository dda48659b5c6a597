"""Every public function and command, tiny and larger: python -m tests.benchmarks.everything.

The larger input is awkward on purpose: directed, with text labels and hubs, or a panel of many
small periods. Times are CPU seconds of one worker, after a first call that imports and compiles.
Commands run in this process; processes.py times their start. Name parts of rows to run only those.
"""

import argparse
import io
import tempfile
import time
import warnings
from contextlib import chdir, redirect_stdout
from functools import cached_property

import joblib
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_lsgm as lsgm
from nx_lsgm.cli.main import main as command_line

FORMULA, SHARED = "same(group)", lsgm.shared_node()


def network(nodes, seed=0):
    """About three arcs a node, aimed at hubs, with a fifth of them returned."""
    rng = np.random.default_rng(seed)
    pull = np.arange(1, nodes + 1) ** -0.6
    source = rng.integers(nodes, size=3 * nodes)
    target = rng.choice(nodes, len(source), p=pull / pull.sum())
    arcs = [*zip(source, target, strict=True), *zip(target[::5], source[::5], strict=True)]
    G = nx.DiGraph()
    for u in range(nodes):
        G.add_node(f"node {u}", group="abcd"[u % 4], age=float(rng.uniform(20, 70)))
    for u, v in arcs:
        if u != v:
            G.add_edge(f"node {u}", f"node {v}", weight=int(rng.integers(1, 4)))
    return G


class Inputs:
    """``G`` is for work that follows the edges, and ``small`` for work that lists the dyads."""

    def __init__(self, name, nodes, few, sites, periods):
        self.name, self.G, self.small = name, network(nodes), network(few)
        self.panel = {period: network(12, period) for period in range(periods)}
        self.W = network(sites)
        self.X = np.column_stack([np.ones(sites), np.random.default_rng(0).normal(size=sites)])
        self.y = lsgm.simulate_spatial_probit(self.X, self.W, [0, 1, 0.02], seed=1)[0]
        for kind in ("G", "small", "panel"):
            lsgm.write_network(getattr(self, kind), self.path(kind), nodes=self.path(kind, "n"))

    def path(self, kind, part="e"):
        return f"{self.name}-{kind}-{part}.csv"

    def command(self, name, kind, *flags):
        files = [self.path(kind), "--nodes", self.path(kind, "n")]
        shell(name, *files, *flags, *["--period", "period"] * (kind == "panel"))

    @cached_property
    def fit(self):
        return model(self.small)

    @cached_property
    def panel_fit(self):
        return model(self.panel)


def shell(*arguments):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        assert command_line([*arguments, "--quiet"]) == 0, arguments


def model(data, dependence=SHARED, **options):
    return lsgm.fit(data, FORMULA, dependence=dependence, seed=1, **options)


def drawn(ax):
    ax.figure.canvas.draw()


def simulate(data):
    return lsgm.simulate(data, FORMULA, dependence=SHARED, params=[-8, 1, 0.001], draws=5, seed=1)


# Each takes a graph or a panel, and its cost follows the edges.
MEASURES = {
    "structure": lsgm.structure,
    "transitivity": lsgm.transitivity,
    "centralization": lsgm.centralization,
    "centralization, betweenness": lambda G: lsgm.centralization(G, "betweenness"),
    "random_graph_test": lambda G: lsgm.random_graph_test(G, draws=99, seed=1),
    "random_graph_test, degrees": lambda G: lsgm.random_graph_test(G, null="degrees", draws=99),
    "homophily": lambda G: lsgm.homophily(G, "group", seed=1),
    "segregation": lambda G: lsgm.segregation(G, "group"),
    "like_share": lambda G: lsgm.like_share(G, "group"),
    "power_law": lambda G: lsgm.power_law(G, draws=100, seed=1),
    "degree_test": lsgm.degree_test,
    "detect_attachment": lambda G: lsgm.detect_attachment(G, seed=1),
    "share_of_total": lsgm.share_of_total,
    "simulate": simulate,
    "write_network": lambda G: lsgm.write_network(G, "out.graphml"),
    "reading_notes": lsgm.reading_notes,
    "fit, estimates only": lambda G: model(G, method="mple", draws=0),
    "report, no model": lambda G: lsgm.report(G, model=False, seed=1),
}
# The same, but at a cost that follows the dyads, or chains that hubs slow down.
MODELS = {
    "contingent_homophily": lambda G: lsgm.contingent_homophily(G, ["group", "age"], seed=1),
    "clique_overlap": lsgm.clique_overlap,
    "clique_overlap_gee": lambda G: lsgm.clique_overlap_gee(G, FORMULA),
    "common_enemies": lsgm.common_enemies,
    "fit, shared_node": model,
    "fit, reciprocal": lambda G: model(G, lsgm.reciprocal()),
    "fit, distance": lambda G: model(G, lsgm.distance("age")),
    "fit, proximity": lambda G: model(G, lsgm.proximity("age", radius=5)),
    "fit, within": lambda G: model(G, lsgm.within("group")),
    "fit, between": lambda G: model(G, lsgm.between("group")),
    "fit, same_class": lambda G: model(G, lsgm.same_class("either(age > 50)")),
    "fit, triangles": lambda G: model(G, lsgm.triangles()),
    "fit, mple": lambda G: model(G, method="mple", draws=50),
    **{
        f"fit, {family}": lambda G, family=family: model(G, family=family)
        for family in ("gaussian", "poisson", "ordinal", "multinomial")
    },
    "report": lambda G: lsgm.report(G, seed=1),
}
RESULTS = {
    "Fit.summary": lambda fit: str(fit.summary()),
    "Fit.simulate": lambda fit: fit.simulate(10, seed=1),
    "Fit.gof": lambda fit: fit.gof(),
    "Fit.predict": lambda fit: fit.predict(),
    "compare": lambda fit: lsgm.compare(fit, fit),
}
OTHERS = {
    "flip": lambda d: lsgm.flip(d.G),
    "custom": lambda d: lsgm.custom(lsgm.flip(d.small)),
    "fit_arrays": lambda d: lsgm.fit_arrays(d.y, d.X, d.W.to_undirected(), seed=1),
    "spatial_probit": lambda d: lsgm.spatial_probit(d.y, d.X, d.W, seed=1),
    "simulate_spatial_probit": lambda d: lsgm.simulate_spatial_probit(d.X, d.W, [0, 1, 0.02]),
    "attachment_kernel (panel)": lambda d: lsgm.attachment_kernel(d.panel),
    "formation_logit (panel)": lambda d: lsgm.formation_logit(d.panel, FORMULA),
    "read_network": lambda d: lsgm.read_network(d.path("G"), d.path("G", "n")),
    "read_panel (panel)": lambda d: lsgm.read_panel(d.path("panel"), d.path("panel", "n")),
    "write_table": lambda d: lsgm.write_table(nx.to_pandas_edgelist(d.G), "out.csv"),
    "plot_flip": lambda d: drawn(np.ravel(lsgm.plot_flip(d.small))[0]),
    "plot_dyads": lambda d: drawn(lsgm.plot_dyads(d.small, "age")),
    "plot_coefficients": lambda d: drawn(lsgm.plot_coefficients(d.fit)),
    "plot_mixing": lambda d: drawn(lsgm.plot_mixing(lsgm.homophily(d.G, "group", permutations=0))),
    "plot_panel (panel)": lambda d: drawn(np.ravel(lsgm.plot_panel(lsgm.structure(d.panel)))[0]),
    "plot_random_graph_test": lambda d: drawn(
        lsgm.plot_random_graph_test(lsgm.random_graph_test(d.small, draws=99))
    ),
    "nx-lsgm demo": lambda d: shell("demo", "--size", str(max(len(d.small), 20))),
    "nx-lsgm report --html": lambda d: d.command("report", "small", "--html", "--seed", "1"),
    "nx-lsgm fit": lambda d: d.command("fit", "small", "-f", FORMULA, "--seed", "1"),
    "nx-lsgm flip": lambda d: d.command("flip", "G"),
    "nx-lsgm flip (panel)": lambda d: d.command("flip", "panel"),
}


def rows():
    """The name of each row, and its work on some `Inputs`."""
    kinds = (MEASURES, "G", "panel"), (MODELS, "small", "panel"), (RESULTS, "fit", "panel_fit")
    for functions, one, many in kinds:
        for name, work in functions.items():
            for label, kind in (name, one), (f"{name} (panel)", many):
                yield label, lambda inputs, work=work, kind=kind: work(getattr(inputs, kind))
    yield from OTHERS.items()


def seconds(work, inputs):
    start = time.process_time()
    try:
        work(inputs)
    except (lsgm.UndefinedError, lsgm.NotEstimableError):
        return "undefined"
    finally:
        plt.close("all")
    return f"{time.process_time() - start:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", default=[""])
    parts = parser.parse_args().parts
    plt.switch_backend("agg")
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    timed = {name.partition(",")[0].partition(" ")[0] for name, _ in rows()}
    timed |= {name.partition(", ")[2] for name in MODELS}
    assert not (missed := {name for name in lsgm.__all__ if name.islower()} - timed), missed
    with tempfile.TemporaryDirectory() as folder, chdir(folder), joblib.parallel_config(n_jobs=1):
        tiny, large = Inputs("tiny", 20, 16, 40, 3), Inputs("large", 3000, 80, 300, 100)
        for inputs in tiny, large:
            assert inputs.fit and inputs.panel_fit  # fitted now, so that no row pays for them
        print("| Work | Tiny | Larger |\n|---|---|---|")
        for name, work in rows():
            if any(part in name for part in parts):
                seconds(work, tiny)
                print(f"| {name} | {seconds(work, tiny)} | {seconds(work, large)} |", flush=True)


if __name__ == "__main__":
    main()
