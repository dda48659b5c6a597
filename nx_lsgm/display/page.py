"""Sections as HTML that holds its own plots, runs no script and loads nothing."""

import base64
import html
import io
import warnings
from collections.abc import Sequence

from .sections import Grid, Plot, Section, printable

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# Every rule is under .lsgm-report and inherits its colours, so that a notebook keeps its theme.
_STYLE = """
.lsgm-report { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto;
  overflow-wrap: anywhere }
.lsgm-report h1 { font-size: 1.7em; margin: .4em 0 }
.lsgm-report h2 { font-size: 1.25em; margin: 1.6em 0 .5em; border-bottom: 1px solid #8886 }
.lsgm-report ul { padding-left: 1.2em; margin: .5em 0 }
.lsgm-report li { margin: .25em 0 }
.lsgm-report .remark { font-size: .9em; opacity: .8; margin: .3em 0 }
.lsgm-report .grid { overflow-x: auto; margin: 1em 0 }
.lsgm-report table { border-collapse: collapse; font-variant-numeric: tabular-nums }
.lsgm-report th, .lsgm-report td { padding: .25em .7em; text-align: right; white-space: nowrap;
  border-bottom: 1px solid #8883 }
.lsgm-report tr > :first-child { text-align: left }
.lsgm-report .plots { display: grid; gap: 1em; margin-top: 1em;
  grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)) }
.lsgm-report img { width: 100%; background: white }
"""


def page(title: str, body: str) -> str:
    """A whole page around ``body``, which is HTML already."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{_escape(title)}</title>\n</head>\n'
        f'<body style="margin: 1.5rem">\n{body}\n</body>\n</html>'
    )


def sections_html(title: str, sections: Sequence[Section]) -> str:
    parts = [f'<div class="lsgm-report"><style>{_STYLE}</style>', _tag("h1", title)]
    for section in sections:
        parts.append(_tag("h2", section.title))
        if section.findings:
            parts += ["<ul>", *(_tag("li", text) for text in section.findings), "</ul>"]
        parts += map(_table, section.tables)
        parts += (f'<p class="remark">{_escape(text)}</p>' for text in section.remarks)
        if section.plots:
            parts += ['<div class="plots">', *map(_image, section.plots), "</div>"]
    return "\n".join([*parts, "</div>"])


def _escape(text: str) -> str:
    return html.escape(printable(text))


def _tag(name: str, text: str) -> str:
    return f"<{name}>{_escape(text)}</{name}>"


def _table(grid: Grid) -> str:
    header = "".join(_tag("th", cell) for cell in grid[0])
    rows = "\n".join(f"<tr>{''.join(_tag('td', cell) for cell in row)}</tr>" for row in grid[1:])
    return f'<div class="grid"><table>\n<tr>{header}</tr>\n{rows}\n</table></div>'


def _image(plot: Plot) -> str:
    """Drawn without pyplot, so no window opens and a notebook shows no second copy."""
    import matplotlib
    from matplotlib.figure import Figure

    description, draw = plot
    buffer = io.BytesIO()
    # The browser sets the text, so it can show scripts that matplotlib's font lacks.
    settings = {"svg.fonttype": "none", "svg.hashsalt": "lsgm", "text.usetex": False}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = Figure(figsize=(5.6, 3.6), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    data = base64.b64encode(buffer.getvalue()).decode()
    return f'<img alt="{_escape(description)}" src="data:image/svg+xml;base64,{data}">'
