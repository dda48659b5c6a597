"""The formation logit and the overlap model as text and HTML."""

from html import escape

import pandas as pd

from ..results.formation import DyadicRegression, FormationLogit, OverlapModel

_NUMBER = "{:.4g}".format
_ERRORS = {
    "dyadic": "allow for dependence between dyads that share a node",
    "sandwich": "allow for shared nodes, but are too small unless there are hundreds of nodes",
    "pair": "are clustered on pairs, and ignore dependence between dyads that share a node",
    "row": "treat all dyad-periods as independent",
}


def _parts(model: DyadicRegression) -> list[str | pd.DataFrame]:
    size = f"{model.nobs:,} dyad-periods among {model.nodes:,} nodes"
    parts: list[str | pd.DataFrame] = [
        model.table(),
        f"Standard errors {_ERRORS[model.errors]}.",
    ]
    parts += [f"{name} has no standard error. {why}" for name, why in model.undefined.items()]
    left_out = model.dropped | ({"self-loops": model.self_loops} if model.self_loops else {})
    if left_out:
        parts.append(f"Left out: {', '.join(f'{n:,} ({why})' for why, n in left_out.items())}.")
    if isinstance(model, OverlapModel):
        name = "standardized clique overlap" if model.standardized else "clique overlap"
        title = f"GEE of {name} ({model.family}): {size}"
        return [title, *parts, f"Working correlation {model.correlation:.3f}."]
    assert isinstance(model, FormationLogit)
    parts = [f"Formation logit of {model.outcome}: {model.ties:,} ties in {size}", *parts]
    parts += [*model.notes, f"PIF {model.pif:.3f}, pseudo R² {model.pseudo_r2:.3f}."]
    if len(model.effects):
        parts += [f"Effects, with the rest at their means (probability {model.baseline:.3g}):"]
        parts += [model.effects]
        parts += [f"{name}: {why}" for name, why in model.effects.attrs["undefined"].items()]
    return parts


def regression_text(model: DyadicRegression) -> str:
    return "\n".join(
        part if isinstance(part, str) else f"\n{part.to_string(float_format=_NUMBER)}\n"
        for part in _parts(model)
    )


def regression_html(model: DyadicRegression) -> str:
    return "\n".join(
        f"<p>{escape(part)}</p>" if isinstance(part, str) else part.to_html(float_format=_NUMBER)
        for part in _parts(model)
    )
