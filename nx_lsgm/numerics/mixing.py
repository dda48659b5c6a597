"""Newman's coefficient of a mixing table, its spread under no homophily, and its jackknife.

A table is square and holds counts. An undirected edge puts a half in each of its two cells, so
the table's sum is always the number of entries. An undefined value is NaN.
"""

import numpy as np


def mixing_table(
    row: np.ndarray,
    column: np.ndarray,
    size: int,
    *,
    weight: np.ndarray | None = None,
    directed: bool = True,
) -> np.ndarray:
    """Count the entries by their pair of codes, each in ``range(size)``."""
    table = np.bincount(row * size + column, weight, size * size).reshape(size, size)
    return table.astype(float) if directed else (table + table.T) / 2


def coefficient(table: np.ndarray) -> float:
    """(trace e − S)/(1 − S), where e holds shares with margins a and b, and S = Σ a_i b_i."""
    table = np.asarray(table, float)
    return float(from_sums(np.trace(table), table.sum(1) @ table.sum(0), table.sum()))


def from_sums(
    like: np.ndarray | float, product: np.ndarray | float, total: np.ndarray | float
) -> np.ndarray:
    """The coefficient from a table's trace, Σ row sum × column sum, and total. Broadcasts."""
    room = np.square(total) - product
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(room > 1e-13 * np.square(total), (like * total - product) / room, np.nan)


def null_sigma(table: np.ndarray) -> float:
    """The coefficient's standard deviation if entries are independent and its true value is 0."""
    table = np.asarray(table, float)
    return null_sigma_of_margins(table.sum(1), table.sum(0), table.sum())


def null_sigma_of_margins(rows: np.ndarray, columns: np.ndarray, entries: float) -> float:
    """√((S + S² − Σ a_i b_i (a_i + b_i)) / (M (1 − S)²)), for M entries."""
    if entries <= 0:
        return np.nan
    a, b = rows / rows.sum(), columns / columns.sum()
    chance = a @ b
    if chance >= 1:
        return np.nan
    spread = max(chance + chance**2 - (a * b) @ (a + b), 0.0)
    return float(np.sqrt(spread / entries) / (1 - chance))


def leave_one_out(
    row: np.ndarray,
    column: np.ndarray,
    weight: np.ndarray | float,
    rows: np.ndarray,
    columns: np.ndarray,
    like: float,
    *,
    directed: bool,
) -> np.ndarray:
    """The coefficient without each given entry, from the table's margins and its trace."""
    same = row == column
    overlap = same if directed else (1 + same) / 2
    product = rows @ columns - weight * (columns[row] + rows[column]) + np.square(weight) * overlap
    return from_sums(like - weight * same, product, rows.sum() - weight)


def jackknife_error(left_out: np.ndarray, repeats: np.ndarray | None = None) -> float:
    """√((M − 1)/M · Σ (θ_i − mean θ)²) over M leave-one-out values, each ``repeats`` times."""
    entries = len(left_out) if repeats is None else repeats.sum()
    if entries < 2:
        return np.nan
    deviation = left_out - np.average(left_out, weights=repeats)
    return float(np.sqrt((entries - 1) * np.average(deviation**2, weights=repeats)))
