"""Segregation indices from counts of like and unlike ties. An undefined value is NaN."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Ties:
    """What each node, or each set of nodes, sends. An undirected tie is sent by both its ends."""

    like: np.ndarray
    unlike: np.ndarray
    like_pairs: np.ndarray
    unlike_pairs: np.ndarray
    expected_like: np.ndarray

    def summed(self, into: np.ndarray) -> "Ties":
        return Ties(*(np.bincount(into, part) for part in vars(self).values()))


def sent(
    codes: np.ndarray, source: np.ndarray, target: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weight of each node's arcs to its own group, and to the others."""
    same = codes[source] == codes[target]
    n = len(codes)
    return np.bincount(source, weight * same, n), np.bincount(source, weight * ~same, n)


def ties_by_node(
    codes: np.ndarray, source: np.ndarray, target: np.ndarray, weight: np.ndarray
) -> Ties:
    like, unlike = sent(codes, source, target, weight)
    others, peers = len(codes) - 1, np.bincount(codes)[codes] - 1.0
    return Ties(like, unlike, peers, others - peers, (like + unlike) * (peers / others))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(top, bottom)


def ei(ties: Ties) -> np.ndarray:
    return ratio(ties.unlike - ties.like, ties.unlike + ties.like)


def coleman(ties: Ties) -> np.ndarray:
    excess = ties.like - ties.expected_like
    room = ties.like + ties.unlike - ties.expected_like
    return ratio(excess, np.where(excess > 0, room, ties.expected_like))


def freeman(ties: Ties) -> np.ndarray:
    chance = ties.unlike_pairs / (ties.like_pairs + ties.unlike_pairs)
    return 1 - ratio(ties.unlike, (ties.like + ties.unlike) * chance)


def odds_ratio(ties: Ties) -> np.ndarray:
    return ratio(
        ties.like * (ties.unlike_pairs - ties.unlike), ties.unlike * (ties.like_pairs - ties.like)
    )


def segregation_matrix(ties: Ties) -> np.ndarray:
    within, between = ratio(ties.like, ties.like_pairs), ratio(ties.unlike, ties.unlike_pairs)
    return ratio(within - between, within + between)


def gupta_anderson_may(groups: Ties) -> np.ndarray:
    shares = ratio(groups.like, groups.like + groups.unlike)
    return (shares.sum(keepdims=True) - 1) / (len(shares) - 1)


def spectral(
    codes: np.ndarray, source: np.ndarray, target: np.ndarray, weight: np.ndarray
) -> np.ndarray:
    """Each node's spectral index, from arcs that are listed in both directions."""
    from scipy import sparse

    from .perron import by_component

    n = len(codes)
    # D⁻¹A has the eigenvalues of the symmetric D^-½ A D^-½, and its vectors divided by √D.
    root_strength = np.sqrt(np.bincount(source, weight, n))
    same = codes[source] == codes[target]
    source, target = source[same], target[same]
    scaled = weight[same] / (root_strength[source] * root_strength[target])
    matrix = sparse.csr_array((scaled, (source, target)), shape=(n, n))
    component, roots, vector = by_component(matrix, symmetric=True)
    vector = vector / np.where(root_strength > 0, root_strength, np.nan)
    return (roots * np.bincount(component) / np.bincount(component, vector))[component] * vector


def inside_sets(
    members: list[np.ndarray],
    codes: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    outgoing: tuple[np.ndarray, np.ndarray],
) -> dict[str, np.ndarray]:
    """Sums for sets of nodes, which may overlap. ``outgoing`` is each node's ``sent``."""
    from scipy import sparse

    n, sizes = len(codes), np.array([len(nodes) for nodes in members], int)
    node = np.concatenate([np.empty(0, int), *members])
    owner = np.repeat(np.arange(len(members)), sizes)
    belongs = sparse.csr_array((np.ones(len(node)), (owner, node)), shape=(len(members), n))

    def inside(values: np.ndarray) -> np.ndarray:
        ties = sparse.csr_array((values, (source, target)), shape=(n, n))
        return (belongs @ ties).multiply(belongs).sum(1)

    by_group = sparse.csr_array((np.ones(len(node)), (owner, codes[node])), shape=belongs.shape)
    total, like = inside(weight), inside(weight * (codes[source] == codes[target]))
    return {
        "nodes": sizes,
        "ties": total,
        "like_share": ratio(like, total),
        "expected": ratio(by_group.power(2).sum(1) - sizes, sizes * (sizes - 1)),
        "members_like_share": ratio(belongs @ outgoing[0], belongs @ sum(outgoing)),
    }
