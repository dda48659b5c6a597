"""Is a statistic what chance would give?"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, edge_arrays, is_panel
from ..arrays.options import Seed, check_choice, check_count, generator
from ..errors import DataWarning, InputError, UndefinedError, warn
from ..numerics import monte_carlo
from ..numerics.random_graphs import SameDegrees, SameEdgeCount
from ..numerics.statistics import STATISTICS, Statistic
from ..results.baseline import RandomGraphTest
from ..results.tables import stack, with_reasons
from .periods import table_by_period

__all__ = ["random_graph_test"]

Named = str | Callable[[nx.Graph], float]

SIZES = {"nodes", "edges", "density"}
FIXED = {
    "edges": SIZES,
    "degrees": SIZES | {"isolates", "centralization"} | {s for s in STATISTICS if "degree" in s},
}
COLUMNS = ["observed", "mean", "sd", "low", "high", "z", "pvalue", "draws"]
EDGES_PER_BATCH = 200_000
MANY_PERIODS = 10  # from here on, even small graphs repay the loading of compiled code


def random_graph_test(
    G_or_panel: nx.Graph | Panel,
    statistic: Named | Sequence[Named] | Mapping[str, Named] = "transitivity",
    *,
    null: str = "edges",
    draws: int = 999,
    alternative: str = "two-sided",
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> RandomGraphTest | pd.DataFrame:
    """Compare a statistic with its values on uniform random graphs over the same nodes.

    The p-value of one tail is (1 + draws at least as extreme)/(1 + draws), and the two-sided one
    is twice the smaller tail. Random graphs on which the statistic is undefined are left out, with
    a warning.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
    statistic : str, function, or a list or dict of them
        A column of ``structure``, "triangles", or a measure of ``centralization`` followed by
        "_centralization". Or a function from a graph to a number. It is given graphs with the
        nodes and node attributes of ``G``, and no edge attributes or self-loops. Several
        statistics share the same random graphs.
    null : {"edges", "degrees"}
        Keep the number of edges, or every node's degree (in and out, if directed).
    draws : int
        The number of random graphs.
    alternative : {"two-sided", "greater", "less"}
    seed, n_jobs, progress : optional
        A seed gives the same result for any number of threads.

    Returns
    -------
    RandomGraphTest
        For a panel or several statistics, a DataFrame with a row for each.

    Raises
    ------
    UndefinedError
        If the statistic is undefined on the graph or on all the random ones, or if the null holds
        it fixed. A DataFrame holds NaN instead, with the reason in ``.attrs["undefined"]``.

    Examples
    --------
    The karate club has more triangles than its size explains, but not more than its degrees do.

    >>> G = nx.karate_club_graph()
    >>> random_graph_test(G, "transitivity", seed=1).pvalue < 0.05
    True
    >>> random_graph_test(G, "transitivity", null="degrees", seed=1).pvalue < 0.05
    False
    """
    check_choice("null", null, FIXED)
    check_choice("alternative", alternative, monte_carlo.ALTERNATIVES)
    draws = check_count("draws", draws, 2)
    rng = generator(seed)
    several = isinstance(statistic, list | tuple | Mapping)
    wanted = _by_name(statistic if several else [statistic])
    many = is_panel(G_or_panel) and len(G_or_panel) >= MANY_PERIODS

    def rows(G: nx.Graph) -> Any:
        table = {name: _row(outcome) for name, outcome in run(G).items()}
        return stack(table, "statistic") if several else next(iter(table.values()))

    def run(G: nx.Graph) -> dict[str, RandomGraphTest]:
        return run_tests(G, wanted, null, alternative, draws, rng, n_jobs, progress, many)

    if several or is_panel(G_or_panel):
        table = table_by_period(G_or_panel, rows)
        table["draws"] = table["draws"].astype(int)
        return table
    (result,) = run(G_or_panel).values()
    if "pvalue" in result.undefined:
        raise UndefinedError(result.undefined["pvalue"])
    return result


def _by_name(statistics: Any) -> dict[str, Named]:
    if not isinstance(statistics, Mapping):
        names = [
            s if isinstance(s, str) else getattr(s, "__name__", "statistic") for s in statistics
        ]
        if len(set(names)) < len(names):
            raise InputError("Two statistics have one name. Pass a dict from name to statistic.")
        statistics = dict(zip(names, statistics, strict=True))
    if not statistics:
        raise InputError("Name at least one statistic.")
    for statistic in statistics.values():
        if not callable(statistic):
            check_choice("statistic", statistic, STATISTICS)
    return dict(statistics)


def run_tests(
    G: nx.Graph,
    wanted: Mapping[str, Named],
    null: str,
    alternative: str,
    draws: int,
    rng: np.random.Generator,
    n_jobs: int | None,
    progress: bool | None,
    one_of_many: bool = False,
) -> dict[str, RandomGraphTest]:
    edges = edge_arrays(G)
    n, directed = len(G), edges.directed
    observed, reasons, testable = dict.fromkeys(wanted, np.nan), {}, {}
    for name, statistic in wanted.items():
        function = STATISTICS[statistic] if isinstance(statistic, str) else _on_graph(statistic, G)
        try:
            observed[name] = float(function(n, edges.source, edges.target, directed))
        except UndefinedError as error:
            reasons[name] = str(error)
            continue
        if isinstance(statistic, str) and statistic in FIXED[null]:
            reasons[name] = f"Graphs with the same {null} cannot differ in {name}."
            if statistic not in SIZES:
                reasons[name] += ' Use null="edges".'
        else:
            testable[name] = function

    simulated = dict.fromkeys(wanted, np.empty(0))
    if testable:
        graphs = (
            SameEdgeCount(n, len(edges.source), directed)
            if null == "edges"
            else SameDegrees.around(n, edges.source, edges.target, directed, rng, one_of_many)
        )

        def draw(count: int, stream: np.random.Generator) -> np.ndarray:
            values = np.full((count, len(testable)), np.nan)
            for row, (source, target) in zip(values, graphs.draw(count, stream), strict=True):
                for column, function in enumerate(testable.values()):
                    with suppress(UndefinedError):
                        row[column] = function(n, source, target, directed)
            return values

        batch = max(1, EDGES_PER_BATCH // (1 + n + len(edges.source)))
        if n_jobs is None and any(map(callable, wanted.values())):
            n_jobs = 1  # The user's function need not be safe on threads.
        values = monte_carlo.draw_in_batches(
            draw, draws, batch, rng, n_jobs=n_jobs, progress=progress, label="Random graphs"
        )
        simulated.update(zip(testable, values.T, strict=True))
    return {
        name: _summarize(
            name, null, alternative, observed[name], simulated[name], reasons.get(name)
        )
        for name in wanted
    }


def _on_graph(function: Callable[[nx.Graph], float], G: nx.Graph) -> Statistic:
    """The user's function of a graph, as a function of an edge list on the nodes of ``G``."""
    labels = np.fromiter(G, object, len(G))

    def statistic(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> float:
        graph = nx.DiGraph() if directed else nx.Graph()
        graph.add_nodes_from(G.nodes.data())
        graph.add_edges_from(zip(labels[source], labels[target], strict=True))
        try:
            value = function(graph)
        except nx.NetworkXException as error:
            raise UndefinedError(f"The statistic is undefined: {error}") from error
        try:
            value = float(value)
        except (TypeError, ValueError):
            kind = type(value).__name__
            raise InputError(f"The statistic must return one number, not a {kind}.") from None
        if not np.isfinite(value):
            raise UndefinedError(f"The statistic is {value} on this graph.")
        return value

    return statistic


def _summarize(
    name: str, null: str, alternative: str, observed: float, drawn: np.ndarray, reason: str | None
) -> RandomGraphTest:
    simulated = drawn[~np.isnan(drawn)]
    numbers = dict.fromkeys(COLUMNS[:-1], np.nan) | {"observed": observed}
    if len(simulated) < 2:
        lost = len(drawn) - len(simulated)
        reason = reason or f"{name} is undefined on {lost} of the {len(drawn)} random graphs."
    else:
        if len(simulated) < len(drawn):
            warn(
                f"{name} is undefined on {len(drawn) - len(simulated)} of the {len(drawn)} random "
                f"graphs. The test compares with the rest; raise draws if they are few.",
                DataWarning,
            )
        mean, sd = simulated.mean(), simulated.std(ddof=1)
        low, high = np.quantile(simulated, [0.025, 0.975])
        varies = sd > 1e-11 * abs(mean)
        numbers.update(mean=mean, sd=sd * varies, low=low, high=high)
        numbers["z"] = (observed - mean) / sd if varies else np.nan
        numbers["pvalue"] = monte_carlo.pvalue(observed, simulated, alternative)
        reason = f"{name} is the same on every random graph."
    return RandomGraphTest(
        name,
        null,
        alternative,
        **{key: float(value) for key, value in numbers.items()},
        simulated=simulated,
        undefined={key: reason for key, value in numbers.items() if np.isnan(value)},
    )


def _row(result: RandomGraphTest) -> pd.Series:
    row = pd.Series({column: getattr(result, column) for column in COLUMNS}, dtype=float)
    return with_reasons(row, result.undefined)
