"""The outcome that a user's ``family`` and its options name."""

from typing import Any

from ..errors import InputError
from .amounts import Continuous, Counts
from .categories import Grades, Kinds
from .options import check_choice
from .outcomes import Binary, Outcome

_OUTCOMES: dict[str, type[Outcome]] = {
    "bernoulli": Binary,
    "gaussian": Continuous,
    "poisson": Counts,
    "ordinal": Grades,
    "multinomial": Kinds,
}


def outcome(family: str, weight: str | None = None, **options: Any) -> Outcome:
    """An option that is None is left at its default."""
    check_choice("family", family, _OUTCOMES)
    kind = _OUTCOMES[family]
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in kind.options:
            owners = [repr(other) for other, owner in _OUTCOMES.items() if name in owner.options]
            raise InputError(f"{name} goes with family={' or '.join(owners)}, not {family!r}.")
    return kind("weight" if weight is None and not kind.is_binary else weight, **given)
