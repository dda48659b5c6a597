"""An edge list or a dyad table becomes rows of edges: each column gets its role."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..wording import counted
from . import names as known
from .ends import end_columns
from .headers import row_numbers, with_header, without_totals
from .options import ReadOptions, hint, names_column
from .rows import EdgeRows, NodeRows
from .table import Column, Table
from .values import attributes, is_missing, is_number, is_numeric, numbers

_TIE_WORDS = {"1": 1, "1.0": 1, "true": 1, "yes": 1, "0": 0, "0.0": 0, "false": 0, "no": 0}


def konect_kind(table: Table) -> str | None:
    """What the first line of a KONECT file declares."""
    match = re.match(r"% *(sym|asym|bip)\b", table.text)
    return match[1] if match else None


def edge_rows(table: Table, options: ReadOptions) -> EdgeRows:
    """The rows of an edge list or a dyad table."""
    table = _with_names(table, options)
    roles = {
        role: table.find(name, role)
        for role in ("source", "target", "period", "tie", "weight")
        if names_column(name := getattr(options, role))
    }
    directed = _declared_direction(table, roles, options)
    if options.panel and "period" not in roles:
        roles["period"] = _period_column(table, roles)
    _roles_by_name(table, roles, options, exported=directed is not None)
    numbering = row_numbers(table) if len(table.columns) > 2 else []
    source, target = end_columns(table, roles, numbering)
    roles |= {"source": source, "target": target}
    alias = None
    if directed is None:
        table = without_totals(
            table, lambda row: "" not in (row[source], row[target]) or not any(map(is_number, row))
        )
        others = [i for i in range(len(table.columns)) if i not in [*roles.values(), *numbering]]
        if options.weight is None and "tie" not in roles:
            if "weight" not in roles and others and _is_weight(table, others):
                roles["weight"] = others[0]
                alias = table.title(others[0]) if table.names else None
            if options.tie is None:
                _check_for_ties(table, roles, numbering)

    table, listed = _split_lone_nodes(table, roles)
    tie = None
    if "tie" in roles:
        table, tie = _ties(table, roles, options)
    data = attributes(table, [*roles.values(), *numbering], options.decimal)
    if "weight" in roles:
        if "weight" in data:
            data["original_weight"] = data.pop("weight")
        weight = weights(table, table.columns[roles["weight"]], options.decimal, tie)
        data = {"weight": weight} | data
    period = table.columns[roles["period"]] if "period" in roles else None
    period_name = table.title(roles["period"]) if "period" in roles else None
    ends = _sides(table, table.columns[source], table.columns[target])
    return EdgeRows(table, *ends, period, data, tie, directed, listed, period_name, alias)


def _with_names(table: Table, options: ReadOptions) -> Table:
    asked = {
        name.strip().casefold()
        for name in (options.source, options.target, options.period, options.tie, options.weight)
        if isinstance(name, str)
    }

    def is_known(row: list[Any]) -> bool:
        has_asked = bool(asked) and asked <= {cell.casefold() for cell in row}
        return has_asked or known.known_ends(row) is not None or known.plain(row[0]) == "id"

    table = with_header(table, options.header, is_known)
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has one column, and an edge needs two. If its fields are separated by "
            f"something unusual, give that, as with {hint('sep', ':')}."
        )
    if table.extra:
        table = replace(
            table,
            names=["source", "target", *table.extra],
            columns=[*table.columns, *table.extra.values()],
        )
    elif table.names is None and konect_kind(table):
        names = ["source", "target", "weight", "time"] + [""] * len(table.columns)
        table = replace(table, names=names[: len(table.columns)])
    elif table.names is None and options.header is None and len(table) > 2:
        _note_possible_header(table)
    return table


def _note_possible_header(table: Table) -> None:
    first = table.row(0)[:2]
    if not any(cell == "" or is_number(cell) for cell in first):
        uses = sum(column.where(first.__contains__).sum() for column in table.columns[:2])
        if uses == 2:
            table.note(
                "header",
                1,
                f"{table.unit} {table.lines[0]} is read as an edge, though {first[0]!r} and "
                f"{first[1]!r} appear nowhere else. If they name the columns, pass "
                f"{hint('header', True)}.",
            )


def _declared_direction(table: Table, roles: dict[str, int], options: ReadOptions) -> bool | None:
    """What Gephi's Type column, KONECT's first line or networkx's layout says of the edges."""
    for index in known.named(table.names or [], known.DIRECTIONS, roles.values()):
        kinds = {str(value).lower() for value in table.columns[index].values} - {""}
        if kinds and kinds <= {"directed", "undirected"}:
            if len(kinds) == 2:
                raise InputError(
                    f"{table.name} mixes directed and undirected edges in {table.title(index)!r}. "
                    f"Make them one kind."
                )
            roles["direction"] = index
            return kinds == {"directed"}
    if kind := konect_kind(table):
        return kind == "asym"
    if options.directed is None and re.match(r"# *Directed", table.text):
        # SNAP says so of undirected networks too.
        table.note(
            "direction",
            1,
            f"the file calls itself directed, and is read as undirected. To keep the directions, "
            f"pass {hint('directed', True)}.",
        )
    return False if table.extra else None


def _roles_by_name(
    table: Table, roles: dict[str, int], options: ReadOptions, exported: bool
) -> None:
    """Find the tie and the weight. An exported graph has no tie, and no synonym for weight."""
    names = table.names or []
    if options.tie is None and not exported:
        for index in known.named(names, known.TIES, roles.values()):
            if _tie_words(table.columns[index]) is not None:
                roles.setdefault("tie", index)
    if options.weight is None:
        taken = [index for role, index in roles.items() if role != "tie"]
        for index in known.named(names, ["weight"] if exported else known.WEIGHTS, taken):
            if known.plain(names[index]) == "weight" or (
                index != roles.get("tie") and is_numeric(table.columns[index])
            ):
                roles.setdefault("weight", index)


def _period_column(table: Table, roles: dict[str, int]) -> int:
    found = known.named(table.names or [], known.PERIODS, roles.values())
    if len(found) == 1 or (found and known.plain(table.title(found[0])) == "period"):
        return found[0]
    raise InputError(
        f"{table.name}: which column holds the period? {table.contents()} "
        f"Pass {hint('period', str(table.title(found[0])) if found else 'NAME')}."
    )


def _is_weight(table: Table, others: list[int]) -> bool:
    """Whether the first other column is the weight: numbers, unnamed or alone, and not times."""
    column, title = table.columns[others[0]], table.title(others[0])
    if table.names and (len(others) > 1 or known.named([title], known.PERIODS + known.NODE_IDS)):
        return False
    sample = [value for value in column.values[:1000] if not is_missing(value)]
    if sample and all(re.fullmatch(r"1\d{9}|[89]\d{8}", str(value)) for value in sample):
        table.note(
            "columns",
            1,
            f"{title} looks like Unix times, so it is not the weight. "
            f"If it is, pass {hint('weight', str(title))}.",
        )
        return False
    if table.names:
        return bool(sample) and all(
            is_missing(v) or (is_number(v) and not isinstance(v, bool)) for v in column.values
        )
    return bool(sample) and 2 * sum(map(is_number, sample)) >= len(sample)


def _check_for_ties(table: Table, roles: dict[str, int], numbering: list[int]) -> None:
    """Refuse to read a dyad table as an edge list, which would turn every 0 into an edge."""
    used = [index for role, index in roles.items() if role != "weight"] + numbering
    used += known.named(table.names or [], known.NODE_IDS)
    binary = [
        index
        for index, column in enumerate(table.columns)
        if index not in used and {0, 1} <= set(_tie_words(column) or ())
    ]
    if not binary:
        return
    titles = [str(table.title(index)) for index in binary]
    doubt = (
        f"only 0 and 1, or true and false, stand in {' and '.join(map(repr, titles))}, so pairs "
        f"without a tie may be listed too. Name the column that marks the ties, as with "
        f"{hint('tie', titles[0])}, or pass {hint('tie', False)} if every row is an edge."
    )
    source, target = table.columns[roles["source"]], table.columns[roles["target"]]
    size = len({*source.values, *target.values})
    lists_all_pairs = size > 3 and len(table) >= size * (size - 1) / 2
    has_weight = "weight" in roles and roles["weight"] not in binary
    has_digits = any(
        str(value)[:1] == "0" for index in binary for value in table.columns[index].values
    )
    if lists_all_pairs or (has_digits and not has_weight):
        raise InputError(f"{table.name}: {doubt}")
    table.note("possible ties", len(binary), f"every row is read as an edge, but {doubt}")


def _tie_words(column: Column) -> list[int] | None:
    """1, 0 or -1 (missing) for each of ``column.values``, or None if it holds anything else."""
    words = []
    for value in column.values:
        word = -1 if is_missing(value) else _TIE_WORDS.get(str(value).lower())
        if word is None:
            return None
        words.append(word)
    return words


def _ties(table: Table, roles: dict[str, int], options: ReadOptions) -> tuple[Table, np.ndarray]:
    """The rows whose tie is known, and which of them are ties."""
    column, name = table.columns[roles["tie"]], table.title(roles["tie"])
    words = _tie_words(column)
    if words is None:
        found = numbers(table, column, options.decimal, f"{name!r} should hold 0 or 1.")
        if roles.get("weight") != roles["tie"]:
            other = np.array([value not in (0, 1, None) for value in found])[column.codes]
            if other.any():
                row = int(np.argmax(other))
                raise InputError(
                    f"{table.place(row)}: {name!r} is {column.cell(row)!r}, not 0 or 1. If it is "
                    f"the tie's strength, pass {hint('weight', str(name))} as well."
                )
        words = [-1 if value is None else int(value != 0) for value in found]
    state = np.array(words, int)[column.codes]
    if count := (state < 0).sum():
        table.note(
            "missing ties",
            count,
            f"left out {counted(count, 'dyad')} with no {name!r}, first "
            f"{table.unit} {table.lines[np.argmax(state < 0)]}.",
        )
        table, state = table.take(state >= 0), state[state >= 0]
    return table, state == 1


def _split_lone_nodes(table: Table, roles: dict[str, int]) -> tuple[Table, NodeRows | None]:
    """Set apart the rows that name a source and no target: they add a node."""
    source, target = table.columns[roles["source"]], table.columns[roles["target"]]
    lone, headless = target.blank(), source.blank()
    if not (lone.any() or headless.any()):
        return table, None
    empty = np.logical_and.reduce(
        [
            c.blank()
            for i, c in enumerate(table.columns)
            if table.names is None or table.names[i] != ""
        ]
    )
    broken = headless & ~empty
    for role in ("weight", "tie"):
        if role in roles:
            broken |= lone & ~table.columns[roles[role]].where(is_missing)
    if broken.any():
        row = int(np.argmax(broken))
        end = "source" if headless[row] else "target"
        raise InputError(
            f"{table.place(row)}: the edge has no {end}. Fill it in or remove the row."
        )
    edges, nodes = table.take(~lone), table.take(lone & ~empty)
    ids = nodes.columns[roles["source"]]
    if table.sep:
        linked = {v for role in ("source", "target") for v in edges.columns[roles[role]].values}
        for row in range(len(nodes)):
            pieces = re.split(r"\s*[\t;|, ]\s*", ids.cell(row))
            if len(pieces) > 1 and ids.cell(row) not in linked and linked.intersection(pieces[:2]):
                raise InputError(
                    f"{nodes.place(row)}: {ids.cell(row)!r} seems to use another separator than "
                    f"the other lines. Use one throughout; {hint('sep', 'space')} takes both "
                    f"spaces and tabs."
                )
    if "direction" not in roles and len(nodes):
        table.note(
            "lone nodes",
            len(nodes),
            f"read {counted(len(nodes), 'row')} with no target as a node without an edge, first "
            f"{ids.cell(0)!r} in {table.unit} {nodes.lines[0]}.",
        )
    period = nodes.columns[roles["period"]] if "period" in roles else None
    return edges, NodeRows(nodes, ids, period)


def weights(
    table: Table, column: Column, decimal: str | None, tie: np.ndarray | None = None
) -> np.ndarray:
    """Each row's weight, with None for a gap."""
    remedy = f"Mend it, or pass {hint('weight', False)} if the column is not a weight."
    found = numbers(table, column, decimal, remedy)
    size = found.astype(float)[column.codes]
    if np.isinf(size).any():
        raise InputError(
            f"{table.place(np.argmax(np.isinf(size)))}: the weight is infinite. {remedy}"
        )
    gaps = np.isnan(size) if tie is None else np.isnan(size) & tie
    if gaps.any() and not gaps.all():
        table.note(
            "missing weights",
            gaps.sum(),
            f"kept {counted(gaps.sum(), 'edge')} without a weight, first "
            f"{table.unit} {table.lines[np.argmax(gaps)]}.",
        )
    return found[column.codes]


def _sides(table: Table, source: Column, target: Column) -> tuple[Column, Column]:
    """KONECT numbers the two sides of a bipartite network apart, both from 1."""
    if konect_kind(table) != "bip":
        return source, target
    table.note("two sides", 1, "the network is bipartite, so its nodes are named L1... and R1...")
    left: list[Hashable] = [f"L{value}" for value in source.values]
    right: list[Hashable] = [f"R{value}" for value in target.values]
    return replace(source, values=left), replace(target, values=right)
