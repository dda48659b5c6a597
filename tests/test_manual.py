"""The code of the README, the manual and the classroom notebooks, run as a reader would run it."""

import json
import re
import runpy
import shlex
import warnings
from importlib.util import find_spec
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm
from examples.classroom.make_exercises import exercise
from nx_lsgm.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SOLUTIONS = sorted(ROOT.glob("examples/classroom/solutions/*.ipynb"))
BLOCK = re.compile(r"^```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SETUP = re.compile(r"python3 -m venv |(\.venv/bin/)?(pip|pytest|jupyter|sphinx-build) ")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with warnings.catch_warnings():
        # A reader should see no warning but the package's own.
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("error", FutureWarning)
        warnings.simplefilter("ignore", lsgm.LSGMWarning)
        yield
    plt.close("all")


def write_readers_files():
    """What the manual's commands take the reader to have."""
    rng = np.random.default_rng(1)
    people = {"id": range(20), "party": ["a", "b"] * 10, "seniority": rng.integers(1, 9, 20)}
    pd.DataFrame({**people, "ideology": rng.normal(size=20)}).to_csv("people.csv", index=False)
    pairs = nx.to_pandas_edgelist(nx.complete_graph(20))
    dyads = pd.concat([pairs.assign(year=year) for year in (2001, 2002, 2003)])
    dyads = dyads.assign(ally=rng.binomial(1, 0.25, len(dyads)), trade=rng.random(len(dyads)))
    dyads.to_csv("dyads.csv", index=False)
    ties = dyads.query("ally == 1")[["source", "target", "year"]]
    ties.to_excel("ties.xlsx", index=False)
    ties.query("year == 2001").drop(columns="year").to_csv("edges.csv", index=False)


def run_command(command):
    """Installs, and studies that need outside data or minutes, are only checked to exist."""
    program, *args = shlex.split(command.partition(" > ")[0], comments=True)
    if Path(program).name == "nx-lsgm":
        if not Path("edges.csv").exists():
            write_readers_files()
        assert main(args) == 0, command
    elif not SETUP.match(command):
        assert Path(program).name == "python", f"no way to check: {command}"
        assert find_spec(args[1]) if args[0] == "-m" else (ROOT / args[0]).is_file(), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page_runs(page):
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "python":
            above = "\n" * text.count(
                "\n", 0, block.start(2)
            )  # so that errors cite the page's line
            exec(compile(above + code, page, "exec"), names)
        elif language == "sh":
            for command in re.split(r"\n| && ", code.replace("\\\n", "").strip()):
                run_command(command)
        else:
            assert language in ("text", "{toctree}", "{eval-rst}")


def test_readme_shows_the_demos_output(capsys):
    def layout(text):  # the last digits may vary with the processor
        return " ".join(re.sub(r"\d+", "0", text).split())

    shown = dict(BLOCK.findall(PAGES[0].read_text("utf-8")))["text"]
    main(["demo"])
    assert layout(shown) in layout(capsys.readouterr().out)


def test_readme_links_every_page_and_the_reference_lists_every_name():
    linked = set(re.findall(r"\]\((docs/[\w-]+\.md)", PAGES[0].read_text("utf-8")))
    assert linked == {f"docs/{page.name}" for page in PAGES[1:]}
    listed = re.findall(r":: nx_lsgm\.(\w+)", (ROOT / "docs/api.md").read_text("utf-8"))
    assert sorted(listed) == sorted(lsgm.__all__)


def test_readme_picture_is_drawn():
    figure = runpy.run_path(ROOT / "docs/images/overview.py")["overview"]()
    assert [bool(ax.collections) for ax in figure.axes] == [True] * 3


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem)
def test_solution_runs_and_its_exercise_matches(solution):
    handed_out = json.loads((solution.parents[1] / solution.name).read_text("utf-8"))
    assert handed_out == exercise(solution), "run examples/classroom/make_exercises.py"
    for notebook in handed_out, json.loads(solution.read_text("utf-8")):
        names = {}
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                exec(compile("".join(cell["source"]), cell["id"], "exec"), names)
