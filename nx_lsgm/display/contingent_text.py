"""Contingent homophily as text."""

from ..results.contingent import ContingentHomophily


def contingent_summary(result: ContingentHomophily) -> str:
    table = result.table.to_string(
        float_format="{:.4g}".format, index=result.is_panel, max_rows=60, min_rows=20
    )
    reasons = result.table.attrs["undefined"].values()
    notes = dict.fromkeys(why for by_name in reasons for why in by_name.values())
    caution = "se and statistic treat dyads as independent; the p-values do not."
    if (result.table["coefficient"] * result.table["correlation"] < 0).any():
        caution += "\nWhere the coefficient and the correlation differ in sign, trust the latter's."
    return "\n".join(["Contingent homophily", table, caution, *(f"NaN: {why}" for why in notes)])
