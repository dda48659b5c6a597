"""``nx-lsgm demo``: a model fitted to data whose truth is known."""

import warnings
from argparse import Namespace

import networkx as nx
import numpy as np

import nx_lsgm as lsgm

from ..display.sections import Section, sections_text
from ..wording import number
from .inputs import running
from .messages import for_the_shell
from .outputs import show

FORMULA = "same(party) + min(seniority)"
BETA = (-2.5, 0.8, 0.05)
# A dyad feels every other, so η shrinks with their number to keep the pull the same.
ETA_TIMES_DYADS = -30


def legislature(size: int, rng: np.random.Generator) -> nx.Graph:
    """Two parties on either side of an ideological line, without ties."""
    G = nx.Graph()
    for member in range(size):
        party, centre = ("Left", -0.4) if member % 2 else ("Right", 0.4)
        ideology, seniority = rng.normal(centre, 0.25), int(rng.integers(1, 21))
        G.add_node(member, party=party, ideology=ideology, seniority=seniority)
    return G


def run(args: Namespace) -> None:
    seed = 0 if args.seed is None else args.seed
    rng = np.random.default_rng(seed)
    members, term = legislature(args.size, rng), lsgm.distance("ideology")
    truth = [*BETA, float(f"{ETA_TIMES_DYADS / (args.size * (args.size - 1) / 2):.2g}")]
    (G,) = lsgm.simulate(members, FORMULA, dependence=term, params=truth, seed=rng)
    with warnings.catch_warnings(action="ignore", category=lsgm.LSGMWarning):  # printed below
        fit = lsgm.fit(G, FORMULA, dependence=term, seed=rng, **running(args))

    grid = [["", "truth", "estimate", "95% interval", "covers the truth"]]
    for true, (name, (lower, upper)) in zip(truth, fit.conf_int().iterrows(), strict=True):
        cells = number(true), number(fit.params[name]), f"{number(lower)} to {number(upper)}"
        grid.append([str(name), *cells, "yes" if lower <= true <= upper else "no"])
    story = [
        f"These data are simulated (seed {seed}): {len(G)} legislators in two parties, with "
        f"{G.number_of_edges():,} cosponsorship ties.",
        "Ties were made likelier within a party, among senior members, and near other ties in "
        "ideology. That last pull can gather them on either wing, by chance.",
        "The fit sees only the network and the members' attributes.",
    ]
    remarks = [*fit.diagnostics.sentences, "About one 95% interval in twenty misses the truth."]
    sections = [
        Section("data", "Data", story),
        Section("fit", "Estimates", list(fit.interpretation.values()), [grid], remarks),
        Section("next", "Your own network", [], [], ["nx-lsgm report edges.csv --nodes nodes.csv"]),
    ]
    reworded = [section.reworded(for_the_shell) for section in sections]
    show(sections_text("A simulated legislature", reworded) + "\n")
