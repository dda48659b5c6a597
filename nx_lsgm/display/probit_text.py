"""The spatial probit's summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..results.probit import SpatialProbit


def probit_summary(fit: SpatialProbit) -> str:
    table = fit.table()
    number = "{:.4g}".format
    low, high = fit.eta_range
    lines = [
        f"Spatial probit on {fit.nobs:,} sites, "
        f"{'row-standardized' if fit.row_standardized else 'raw'} W",
        f"Log likelihood {fit.llf:.2f} ({fit.draws:,} draws, worth {fit.effective_draws:,.0f}); "
        f"eta is valid from {low:.4g} to {high:.4g}",
        "",
        table.to_string(float_format=number),
    ]
    if len(fit.effects):
        lines += ["", "Average effects on P(y = 1)", fit.effects.to_string(float_format=number)]
    return "\n".join(lines + [f"\nWarning: {message}" for message in fit.warnings])
