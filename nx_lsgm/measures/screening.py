"""Homophily on many attributes at once, with p-values that allow for their number."""

from collections.abc import Hashable, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.usable import Reading
from ..errors import LSGMError
from ..numerics.monte_carlo import holm
from ..results.homophily import Homophily
from ..results.tables import label_index
from .homophily import homophily

_COLUMNS = ["scale", "coefficient", "se", "pvalue", "nodes", "dropped"]
_PERMUTATIONS_PER_TEST = 100


def screen(
    G: nx.Graph, readings: Sequence[Reading], permutations: int, **options: Any
) -> tuple[pd.DataFrame, list[Homophily], dict[Hashable, str]]:
    """A row and a result for each reading, strongest first, and the reasons for those without."""

    def test(reading: Reading, count: int) -> Homophily:
        name, scale = reading.attribute, reading.scale
        found = homophily(G, name, scale=scale, permutations=count, missing="drop", **options)
        assert isinstance(found, Homophily)
        return found

    # The smallest p-value must survive the adjustment. Only tests that reach it need the work.
    enough = _PERMUTATIONS_PER_TEST * len(readings) - 1
    results, skipped = [], {}
    for reading in readings:
        try:
            result = test(reading, permutations)
            if enough > permutations and result.pvalue < 3 / (1 + permutations):
                result = test(reading, enough)
        except LSGMError as error:
            skipped[reading.attribute] = str(error)
            continue
        results.append(result)
    results.sort(key=lambda result: -abs(result.coefficient))
    table = pd.DataFrame(
        [[getattr(result, column) for column in _COLUMNS] for result in results],
        label_index((result.attribute for result in results), "attribute"),
        _COLUMNS,
    )
    table.insert(4, "adjusted", holm(np.array([result.pvalue for result in results])))
    return table, results, skipped
