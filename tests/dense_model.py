"""The model written out from its definition, one pair of dyads at a time, to test against."""

from itertools import combinations, permutations, product
from math import dist, exp

import networkx as nx
import numpy as np
from scipy.special import expit

import nx_lsgm as lsgm
from nx_lsgm.model.specification import specify


def separation(G, a, b, attrs, order="sorted"):
    def place(ends):
        return [G.nodes[node][attr] for node in ends for attr in attrs]

    if G.is_directed():
        return dist(place(a), place(b))
    if order == "label":
        return dist(place(sorted(a)), place(sorted(b)))
    return min(dist(place(a), place(b)), dist(place(a), place(b[::-1])))


def groups(G, dyad):
    return {G.nodes[node]["group"] for node in dyad}


def majors(G, dyad):
    return sum(G.nodes[node]["major"] for node in dyad)


# Each term beside its weight between the dyads a and b. The attribute "rank" has tied values.
TERMS = {
    "distance": (lsgm.distance("x"), lambda G, a, b: separation(G, a, b, "x")),
    "tied distance": (lsgm.distance("rank"), lambda G, a, b: separation(G, a, b, ["rank"])),
    "distance by label": (
        lsgm.distance("x", order="label"),
        lambda G, a, b: separation(G, a, b, "x", "label"),
    ),
    "plane": (lsgm.distance("x", "z"), lambda G, a, b: separation(G, a, b, "xz")),
    "tied plane": (
        lsgm.distance("rank", "major"),
        lambda G, a, b: separation(G, a, b, ["rank", "major"]),
    ),
    "plane by label": (
        lsgm.distance("x", "z", order="label"),
        lambda G, a, b: separation(G, a, b, "xz", "label"),
    ),
    "radius": (lsgm.proximity("x", radius=1), lambda G, a, b: separation(G, a, b, "x") <= 1),
    "tied radius": (
        lsgm.proximity("rank", radius=1),
        lambda G, a, b: separation(G, a, b, ["rank"]) <= 1,
    ),
    "disc": (
        lsgm.proximity("x", "z", radius=2),
        lambda G, a, b: separation(G, a, b, "xz") <= 2,
    ),
    "bell": (
        lsgm.proximity("x", bandwidth=0.7),
        lambda G, a, b: exp(-(separation(G, a, b, "x") ** 2) / (2 * 0.7**2)),
    ),
    "narrow bell": (
        lsgm.proximity("x", bandwidth=0.03),
        lambda G, a, b: exp(-(separation(G, a, b, "x") ** 2) / (2 * 0.03**2)),
    ),
    "shared_node": (lsgm.shared_node(), lambda G, a, b: bool(set(a) & set(b))),
    "within": (lsgm.within("group"), lambda G, a, b: len(groups(G, a + b)) == 1),
    "between": (
        lsgm.between("group"),
        lambda G, a, b: len(groups(G, a)) == len(groups(G, b)) == 1 < len(groups(G, a + b)),
    ),
    "same_class": (
        lsgm.same_class("sum(major)"),
        lambda G, a, b: majors(G, a) == majors(G, b) != 0,
    ),
    "reciprocal": (lsgm.reciprocal(), lambda G, a, b: a == b[::-1]),
}


def term(name):
    return lsgm.triangles() if name == "triangles" else TERMS[name][0]


def network(nodes, seed, directed=False, density=0.4):
    """A random graph on the labels ``nodes``, inserted out of order, with every attribute."""
    rng = np.random.default_rng(seed)
    nodes = list(nodes)
    G = nx.DiGraph() if directed else nx.Graph()
    for i in rng.permutation(len(nodes)).tolist():
        x, z = rng.normal(size=2).tolist()
        rank, major = i // 2 % 3, int(i % 3 == 0)
        G.add_node(nodes[i], x=x, z=z, rank=rank, major=major, group="ab"[i % 2], side=i % 4 < 2)
    pairs = all_pairs(G)
    G.add_edges_from(pairs[i] for i in rng.permutation(len(pairs))[: round(density * len(pairs))])
    return G


def all_pairs(G):
    return list((permutations if G.is_directed() else combinations)(G, 2))


def model_of(data, formula, terms, **options):
    defaults = {"dyads": None, "bipartite": None, "weight": None, "missing": "raise"}
    return specify(data, formula, terms, family="bernoulli", to_fit=False, **defaults | options)


class Dense:
    """``labels`` are the dyads: (source, target), or (period, source, target) in a panel."""

    def __init__(self, data, labels):
        panel = data if isinstance(data, dict) else {None: data}
        self.sites = [(panel[d[0] if len(d) == 3 else None], tuple(d[-2:])) for d in labels]
        self.y = np.array([G.has_edge(*dyad) for G, dyad in self.sites], float)

    def covariate(self, of_ends):
        return np.array([of_ends(G.nodes[u], G.nodes[v]) for G, (u, v) in self.sites], float)

    def matrix(self, name):
        W = np.zeros((len(self.y), len(self.y)))
        for (i, (G, a)), (j, (H, b)) in permutations(enumerate(self.sites), 2):
            W[i, j] = G is H and TERMS[name][1](G, a, b)
        return W

    def triangles(self):
        """The three dyads of each triangle, or of each transitive triple."""
        row = {(id(G), *dyad): i for i, (G, dyad) in enumerate(self.sites)}
        found = []
        for G in {id(G): G for G, _ in self.sites}.values():
            for i, j, k in (permutations if G.is_directed() else combinations)(G, 3):
                sides = [(i, j), (j, k), (i, k)]
                rows = [row.get((id(G), *side)) for side in sides]
                if not G.is_directed():
                    rows = [row.get((id(G), u, v), row.get((id(G), v, u))) for u, v in sides]
                found += [rows] * (None not in rows)
        return found

    def field(self, name):
        """A function from each row of values to what the other dyads add to each dyad."""
        if name != "triangles":
            W = self.matrix(name)
            return lambda V: V @ W
        triangles = self.triangles()

        def products(V):
            out = np.zeros(V.shape)
            for a, b, c in triangles:
                for own, j, k in (a, b, c), (b, a, c), (c, a, b):
                    out[..., own] += V[..., j] * V[..., k]
            return out

        return products

    def log_pl(self, X, names):
        fields = [self.field(name) for name in names]

        def at(params):
            baseline = natural = X @ params[: X.shape[1]]
            for eta, field in zip(params[X.shape[1] :], fields, strict=True):
                natural = natural + eta * (field(self.y) - field(expit(baseline)))
            return self.y @ natural - np.logaddexp(0, natural).sum()

        return at

    def joint(self, X, names, params):
        """Every graph's probability, by Brook's lemma: its ties are added one at a time.

        A graph's place is its ties read as a binary number.
        """
        states = np.array(list(product([0.0, 1.0], repeat=len(self.y))))
        baseline, log_p = X @ params[: X.shape[1]], np.zeros(len(states))
        fields = [self.field(name) for name in names]
        for i in range(len(self.y)):
            before, natural = states * (np.arange(len(self.y)) < i), baseline[i]
            for eta, field in zip(params[X.shape[1] :], fields, strict=True):
                natural = natural + eta * (field(before)[:, i] - field(expit(baseline))[i])
            log_p += states[:, i] * natural
        return states, np.exp(log_p) / np.exp(log_p).sum()
