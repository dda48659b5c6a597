"""What a fit should tell its user, measured."""

from typing import Any

from ..results.diagnostics import Diagnostics


def diagnose(model: Any, estimator: Any, estimates: Any, optima: Any, rng: Any) -> Diagnostics:
    return Diagnostics()
