"""Build the manual: sphinx-build -W docs docs/_build."""

from nx_lsgm import __version__

project = "nx_lsgm"
release = __version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]

myst_heading_anchors = 3
default_role = "py:obj"
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_custom_sections = [("Attributes", "params_style")]  # which allows "a, b : float"
napoleon_use_rtype = False

html_theme = "furo"
html_title = f"nx_lsgm {release}"
html_show_copyright = False


def hide_constructors(app, what, name, obj, options, signature, returns):
    """Functions make the results, so their classes' arguments are of no use to a reader."""
    return ("", None) if what == "class" and signature else None


def setup(app):
    app.connect("autodoc-process-signature", hide_constructors)
