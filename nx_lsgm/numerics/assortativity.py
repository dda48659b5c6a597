"""How alike the two ends of edges are, with its jackknife and its values under shuffling."""

from abc import ABC, abstractmethod

import numpy as np

from . import mixing

# Shuffles are scored a block at a time, so that one pass over the edges serves them all.
CELLS_PER_BLOCK = 2**15


class Assortativity(ABC):
    """A coefficient of ``values`` by node. Every node has a tie, and weights are positive."""

    def __init__(
        self,
        values: np.ndarray,
        source: np.ndarray,
        target: np.ndarray,
        weight: np.ndarray,
        directed: bool,
    ) -> None:
        self.values, self.source, self.target, self.directed = values, source, target, directed
        self.weight = weight / weight.max()
        self.total = self.weight.sum()
        self.effective_edges = self.total**2 / np.square(self.weight).sum()
        self.sent = np.bincount(source, self.weight, len(values))
        self.received = np.bincount(target, self.weight, len(values))
        if not directed:
            self.sent = self.received = (self.sent + self.received) / 2

    @abstractmethod
    def coefficients(self, block: np.ndarray) -> np.ndarray:
        """The coefficient for each row of node values."""

    @abstractmethod
    def leave_one_out(self) -> np.ndarray:
        """The coefficient without each edge."""

    @abstractmethod
    def null_sigma(self) -> float:
        """The standard deviation under no homophily, if edges are independent."""

    def coefficient(self) -> float:
        return float(np.clip(self.coefficients(self.values[None, :])[0], -1, 1))

    def shuffled(self, count: int, rng: np.random.Generator) -> np.ndarray:
        block = np.tile(self.values, (count, 1))
        return self.coefficients(rng.permuted(block, axis=1, out=block))

    def _sum_over_edges(self, combine: np.ufunc, block: np.ndarray) -> np.ndarray:
        """Σ weight × combine(value at the source, value at the target), for each row."""
        by_node = np.ascontiguousarray(block.T)
        sums = np.zeros(len(block))
        step = max(1, CELLS_PER_BLOCK // len(block))
        for start in range(0, len(self.source), step):
            part = slice(start, start + step)
            ends = by_node.take(self.source[part], 0), by_node.take(self.target[part], 0)
            sums += self.weight[part] @ combine(*ends).astype(float, copy=False)
        return sums


class Nominal(Assortativity):
    """Newman's coefficient of group codes."""

    def _margins(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = np.bincount(codes, self.sent)
        return rows, np.bincount(codes, self.received) if self.directed else rows

    def coefficients(self, block: np.ndarray) -> np.ndarray:
        product = np.array([np.dot(*self._margins(codes)) for codes in block])
        narrow = block.astype(np.min_scalar_type(self.values.max()))
        return mixing.from_sums(self._sum_over_edges(np.equal, narrow), product, self.total)

    def leave_one_out(self) -> np.ndarray:
        row, column = self.values[self.source], self.values[self.target]
        like = self.weight[row == column].sum()
        return mixing.leave_one_out(
            row, column, self.weight, *self._margins(self.values), like, directed=self.directed
        )

    def null_sigma(self) -> float:
        return mixing.null_sigma_of_margins(*self._margins(self.values), self.effective_edges)


class Continuous(Assortativity):
    """Pearson's correlation between the ends. An undirected edge counts in both directions."""

    def _centred(self, block: np.ndarray) -> np.ndarray:
        # Sums of raw squares would lose the digits of values such as timestamps.
        block = block - (block @ (self.sent + self.received) / (2 * self.total))[..., None]
        return block / np.abs(block).max(-1, keepdims=True)

    def _sums(self, block: np.ndarray) -> list[np.ndarray]:
        """Weighted sums over edges of x, y, x², y² and xy."""
        squares = np.square(block)
        return [
            *(block @ self.sent, block @ self.received),
            *(squares @ self.sent, squares @ self.received),
            self._sum_over_edges(np.multiply, block),
        ]

    def coefficients(self, block: np.ndarray) -> np.ndarray:
        sums = self._sums(self._centred(block))
        return _correlation(self.total, sums, np.stack(sums[2:4]))

    def leave_one_out(self) -> np.ndarray:
        values = self._centred(self.values)
        x, y = values[self.source], values[self.target]
        terms = [x, y, x * x, y * y, x * y]
        if not self.directed:
            terms[:4] = [(x + y) / 2] * 2 + [(x * x + y * y) / 2] * 2
        sums = self._sums(values[None, :])
        rest = [total - self.weight * term for total, term in zip(sums, terms, strict=True)]
        return _correlation(self.total - self.weight, rest, np.stack(sums[2:4]))

    def null_sigma(self) -> float:
        return float(self.effective_edges**-0.5)


def _correlation(total: np.ndarray, sums: list[np.ndarray], squares: np.ndarray) -> np.ndarray:
    """NaN where an end's spread is only the rounding left from subtracting ``squares``."""
    x, y, xx, yy, xy = sums
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.stack((xx - x * x / total, yy - y * y / total))
        correlation = (xy - x * y / total) / np.sqrt(spread.prod(0))
    return np.where((spread > 1e-12 * squares).all(0), correlation, np.nan)
