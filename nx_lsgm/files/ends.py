"""Which two columns of an edge list hold the ends of its edges."""

from itertools import combinations

from ..errors import InputError
from . import names as known
from .options import hint
from .table import Table
from .values import is_numeric


def end_columns(table: Table, roles: dict[str, int], numbering: list[int]) -> tuple[int, int]:
    """The source and target columns: as asked, by their names, or by what they hold."""
    names = table.names or []
    by_name = known.known_ends(names)
    taken = {index for role, index in roles.items() if role not in ("source", "target")}
    free = [i for i in range(len(table.columns)) if i not in taken and i not in numbering]
    given = [roles[role] for role in ("source", "target") if role in roles]
    if len(given) == 2 and given[0] != given[1]:
        return given[0], given[1]
    if len(given) == 1:
        others = [
            i for i in (by_name if by_name and given[0] in by_name else free) if i != given[0]
        ]
        if len(others) == 1:
            return (given[0], others[0]) if "source" in roles else (others[0], given[0])
    elif not given:
        if by_name and not taken.intersection(by_name):
            return by_name
        free = [i for i in free if i < 2 or not table.columns[i].blank().all()]
        _refuse_node_table(table, free)
        half_named = known.named(names, sum(known.SURE_ENDS, ()))
        if len(free) == 2 and not (half_named and len(table.columns) > 2):
            backwards = bool(names) and (
                known.plain(names[free[0]]) in ("target", "to")
                or known.plain(names[free[1]]) in ("source", "from")
            )
            return (free[1], free[0]) if backwards else (free[0], free[1])
        if paired := names and known.paired_ends(names, free):
            return paired
        if len(free) > 2 and not half_named and (pair := _ends_by_content(table, free)):
            if names or pair != (0, 1):
                table.note(
                    "columns",
                    2,
                    f"took {table.title(pair[0])!r} and {table.title(pair[1])!r} for the ends of "
                    f"the edges. {hint('source')} and {hint('target')} choose others.",
                )
            return pair
    raise InputError(
        f"{table.name}: which two columns hold the ends of the edges? {table.contents()} "
        f"Pass {hint('source')} and {hint('target')}."
    )


def _refuse_node_table(table: Table, free: list[int]) -> None:
    """Distinct ids beside columns that share no labels are nodes and their attributes."""
    ids = [i for i in known.named(table.names or [], known.NODE_IDS) if i in free]
    if ids and len(table.columns[ids[0]].values) == len(table) > 1:
        cells = [set(map(str, table.columns[i].values[:5000])) - {""} for i in free[:20]]
        if not any(a & b for a, b in combinations(cells, 2)):
            raise InputError(
                f"{table.name} looks like a table of nodes, not of edges. {table.contents()} "
                f"If it does hold edges, pass {hint('source')} and {hint('target')}."
            )


def _ends_by_content(table: Table, free: list[int]) -> tuple[int, int] | None:
    """The two columns that draw on the same labels."""
    cells = {i: set(map(str, table.columns[i].values[:5000])) - {""} for i in free[:20]}
    text = [i for i in cells if not is_numeric(table.columns[i])]
    whole = [i for i in cells if i not in text and all(c.lstrip("-").isdigit() for c in cells[i])]
    first = (free[0], free[1])
    if sum(any(cells[i] & cells[j] for j in text if j != i) for i in text) > 2 and not table.names:
        return None  # an adjacency list, or names split at their spaces
    if cells[first[0]] & cells[first[1]] and (set(first) <= set(text) or set(first) <= set(whole)):
        return first
    for alike in (text, whole):
        sharing = [(i, j) for i, j in combinations(alike, 2) if cells[i] & cells[j]]
        if len(sharing) == 1 and (alike is text or table.names or first[0] not in whole + text):
            return sharing[0]
        if len(alike) == 2 and (alike is text or not text):
            return alike[0], alike[1]
    return None if table.names else first
