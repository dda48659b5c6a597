"""Leading eigenvalues and eigenvectors of non-negative sparse matrices."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from ..errors import UndefinedError

DENSE_SIZE = 100


def by_component(
    matrix: sparse.csr_array, symmetric: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's strong component, each component's leading eigenvalue, and the eigenvectors.

    The right eigenvectors share one array, and each has unit length within its component.
    """
    count, component = csgraph.connected_components(matrix, connection="strong")
    sizes = np.bincount(component)
    roots, vector = np.zeros(count), np.ones(len(component))
    order = np.lexsort((component, sizes[component]))
    for size in np.unique(sizes[sizes > 1]):
        members = order[sizes[component[order]] == size].reshape(-1, size)
        if size > DENSE_SIZE:
            for nodes in members:
                roots[component[nodes[0]]], vector[nodes] = _large(
                    matrix[nodes][:, nodes], symmetric
                )
            continue
        for batch in np.array_split(members, 1 + members.size * size // 2**22):
            roots[component[batch[:, 0]]], vector[batch] = _small(matrix, batch, symmetric)
    return component, roots, vector


def _small(
    matrix: sparse.csr_array, members: np.ndarray, symmetric: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Solve components of one size together. Each row of ``members`` is a component."""
    count, size = members.shape
    part = matrix[members.ravel()][:, members.ravel()].tocoo()
    inside = part.row // size == part.col // size
    row, column = part.row[inside], part.col[inside]
    blocks = np.zeros((count, size, size))
    blocks[row // size, row % size, column % size] = part.data[inside]
    values, vectors = np.linalg.eigh(blocks) if symmetric else np.linalg.eig(blocks)
    return values.real.max(1), np.abs(vectors[np.arange(count), :, values.real.argmax(1)])


def _large(matrix: sparse.csr_array, symmetric: bool) -> tuple[float, np.ndarray]:
    n = matrix.shape[0]
    vector = np.full(n, n**-0.5)
    root = matrix.sum(1).max()
    solver, which = (linalg.eigsh, "LA") if symmetric else (linalg.eigs, "LR")
    if root > matrix.sum(1).min():
        try:
            values, vectors = solver(matrix, 1, which=which, v0=vector, maxiter=200, tol=1e-13)
            return values[0].real, np.abs(vectors[:, 0])
        except linalg.ArpackNoConvergence:
            pass
    # Chains and lattices have crowded eigenvalues but factorize cheaply. This is inverse iteration
    # with a shift that falls to the leading eigenvalue from above.
    for _ in range(200):
        if np.linalg.norm(matrix @ vector - root * vector) <= 1e-11 * root:
            return root, vector
        shift = root * (1 + 1e-13)
        solved = linalg.spsolve(shift * sparse.eye_array(n, format="csr") - matrix, vector)
        sizeable = vector > 1e-150
        root = shift - (vector[sizeable] / solved[sizeable]).min()
        vector = solved / np.linalg.norm(solved)
    raise UndefinedError("The leading eigenvector cannot be told from the next in floating point.")


def leading_eigenvector(matrix: sparse.csr_array, symmetric: bool) -> np.ndarray:
    """The non-negative x of unit length with ``matrix @ x = λx`` for the largest λ."""
    component, roots, vector = by_component(matrix, symmetric)
    root = roots.max()
    if root == 0:
        lack = "no edges" if symmetric else "no directed cycle"
        raise UndefinedError(f"Eigenvector centrality is undefined: the graph has {lack}.")
    if np.count_nonzero(roots > root * (1 - 1e-10)) > 1:
        raise UndefinedError(
            "Eigenvector centrality is undefined: several components share the largest "
            "eigenvalue. Measure each component by itself."
        )
    core = component == roots.argmax()
    vector[~core] = 0
    if not symmetric:
        fed = csgraph.breadth_first_order(matrix.T, core.argmax(), return_predecessors=False)
        fed = fed[~core[fed]]
        vector[fed] = _spread(matrix[fed][:, fed] / root, matrix[fed] @ vector / root)
        vector /= vector.max()
    return vector / np.linalg.norm(vector)


def _spread(matrix: sparse.csr_array, inflow: np.ndarray) -> np.ndarray:
    """Solve x = matrix @ x + inflow, by iteration where that settles: factors can fill memory."""
    x = inflow
    for _ in range(2000):
        x, previous = matrix @ x + inflow, x
        if np.allclose(x, previous, rtol=1e-14, atol=1e-16):
            return x
    return linalg.spsolve(sparse.eye_array(len(x), format="csr") - matrix, inflow)
