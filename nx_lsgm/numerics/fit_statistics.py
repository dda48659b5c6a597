"""What goodness of fit measures on one network, given as in `structure`."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from . import structure

_PATHS_AT_ONCE = 2e7


class Measured(NamedTuple):
    counts: dict[str, float]  # they add up over periods
    samples: dict[str, np.ndarray]  # by node or by edge; they are pooled over periods
    centralization: float


def measure(
    n: int, source: np.ndarray, target: np.ndarray, directed: bool, observed: np.ndarray
) -> Measured:
    """``observed`` marks the edges that the observed network has too."""
    degree, partners = (
        structure.degrees(n, source, target),
        shared_partners(n, source, target, directed),
    )
    samples = {"degree": degree}
    for mode in ("in", "out") if directed else ():
        samples[f"{mode}_degree"] = structure.degrees(n, source, target, mode)
    counts = {
        "edges": len(source),
        "triangles": partners.sum() / (1 if directed else 3),
        "triangles_reproduced": structure.triangles(
            n, source[observed], target[observed], directed
        ),
        "components": len(structure.component_sizes(n, source, target)),
        "isolates": np.count_nonzero(degree == 0),
    }
    centralization = structure.degree_centralization(n, source, target, directed)
    return Measured(counts, samples | {"shared_partners": partners}, centralization)


def shared_partners(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> np.ndarray:
    """For each edge i→k, how many nodes j have i→j and j→k."""
    ends = (source, target) if directed else (np.r_[source, target], np.r_[target, source])
    if n <= structure.DENSE_NODES:
        dense = np.zeros((n, n), np.float32)
        dense[ends] = 1
        return (dense @ dense)[source, target].astype(np.int64)
    sent = sparse.csr_array((np.ones(len(ends[0]), np.int32), ends), (n, n))
    received = sent.T.tocsr() if directed else sent
    work = np.diff(sent.indptr)[source].sum() + np.diff(received.indptr)[target].sum()
    parts = np.array_split(np.arange(len(source)), int(work / _PATHS_AT_ONCE) + 1)
    common = [sent[source[part]].multiply(received[target[part]]).sum(axis=1) for part in parts]
    return np.concatenate(common).astype(np.int64)
