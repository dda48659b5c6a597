"""The column names that the readers know."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any

SURE_ENDS = (("source", "target"), ("from", "to"))
_ENDS = (
    *SURE_ENDS,
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("ego", "alter"),
    ("tail", "head"),
    ("parent", "child"),
    ("exporter", "importer"),
    ("sponsor", "cosponsor"),
    ("follower", "followee"),
    ("citing", "cited"),
    ("v1", "v2"),
    ("x1", "x2"),
    ("var1", "var2"),
    ("u", "v"),
    ("i", "j"),
)
_END_NOUNS = "node|vertex|id|name|actor|person|user|ccode|state|country|gene|protein|author|item"
_NODE_WORDS = re.compile(r"(node|vertex)?(id|name|label)?$|^(node|vertex|id)")
WEIGHTS = ["weight", "weights", "edgeweight", "value", "count", "freq", "frequency", "strength"]
WEIGHTS += ["wt", "w", "n", "v3", "x3", "2"]
TIES = ["tie", "tied", "edge", "link", "linked", "connected", "present"]
PERIODS = ["period", "year", "wave", "date", "time", "month", "quarter", "week", "day"]
PERIODS += ["timestamp", "t"]
NODE_IDS = ["id", "nodeid", "node", "vertex", "vertexid", "vertexnames", "name", "nodename"]
NODE_IDS += ["label", "v1"]
DIRECTIONS = ("type", "direction")


def plain(name: Any) -> str:
    """A name without letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(name)).casefold()


def named(names: Sequence[Any], known: Sequence[str], skip: Collection[Any] = ()) -> list[int]:
    """The positions of the known names, likeliest first."""
    found = [(plain(name), str(name), i) for i, name in enumerate(names) if i not in skip]
    ranked = [(known.index(key), name != key, i) for key, name, i in found if key in known]
    return [index for *_, index in sorted(ranked)]


def known_ends(names: Sequence[Any]) -> tuple[int, int] | None:
    """The positions of the source and the target, if their names are known ones."""
    keys = [plain(name) for name in names]
    for spelling in (list(names), keys, [_NODE_WORDS.sub("", key) for key in keys]):
        for source, target in _ENDS:
            if source in spelling and target in spelling:
                return spelling.index(source), spelling.index(target)
    for first, second in ("12", "ab", "ij"):
        for i, key in enumerate(keys):
            if re.fullmatch(f"({_END_NOUNS})+{first}", key) and key[:-1] + second in keys:
                return i, keys.index(key[:-1] + second)
    return None


def paired_ends(names: Sequence[Any], among: Sequence[int]) -> tuple[int, int] | None:
    """The only two names that differ as ``firm1`` and ``firm2`` do, if there are such."""
    pairs = []
    for pair in combinations(among[:50], 2):
        first, second = sorted(pair, key=lambda i: plain(names[i]))
        a, b = plain(names[first]), plain(names[second])
        if len(a) > 1 and a[:-1] == b[:-1] and a[-1] + b[-1] in ("12", "ab", "ij"):
            pairs.append((first, second))
    return pairs[0] if len(pairs) == 1 else None
