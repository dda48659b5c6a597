"""The command line, called as users call it."""

import gzip
import io
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import nx_lsgm as lsgm
from nx_lsgm.cli import parser
from nx_lsgm.cli.main import main

KARATE = "karate.csv --nodes members.csv"
PAPER = f"fit {KARATE} -f same(club) --method mple --draws 0"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lsgm.write_network(nx.karate_club_graph(), "karate.csv", nodes="members.csv")
    Path("figure.csv").write_text("from,to\n1,3\n3,5\n2,4\n4,6\n1,2\n")
    Path("colours.csv").write_text(
        "id,odd,at\n" + "".join(f"{n},{n % 2},{n}\n" for n in range(1, 7))
    )

    def call(line, status=0):
        assert main(shlex.split(line)) == status
        return capsys.readouterr()

    return call


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "nx_lsgm", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "examples:" in done.stdout
    assert not re.search(r"\b(numpy|pandas|networkx)\b", done.stderr)


def test_version_and_examples(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"nx-lsgm {lsgm.__version__}\n"
    for name, lines in parser._EXAMPLES.items():
        for line in lines:
            assert parser.parse(shlex.split(line.partition(">")[0])).command == name


def test_every_flag_that_a_reader_suggests_exists():
    sources = "".join(p.read_text("utf-8") for p in Path(lsgm.__file__).parent.glob("files/*.py"))
    hints = set(re.findall(r"""hint\(['"](\w+)['"](?:, (True|False))?""", sources))
    assert len(hints) > 10
    for name, value in hints:
        flag = f"--{'no-' * (value == 'False')}{name.replace('_', '-')}"
        args = parser.parse(["report", "edges.csv", flag, *["x"] * (not value)])
        assert str(getattr(args, name)) == (value or "x")


def test_demo_recovers_its_truth(run):
    out = run("demo").out
    assert "simulated" in out and len(re.findall(r" (yes|no)$", out, re.M)) == 4
    truth, estimate = re.search(r"same\(party\) +(\S+) +(\S+)", out).groups()
    assert float(estimate) == pytest.approx(float(truth), abs=0.6)


def test_report_forms(run, tmp_path):
    line = f"report {tmp_path}/{KARATE} --no-model --seed 1"
    out, err = run(f"{line} --html r.html --json r.json")
    assert "34 nodes and 78 undirected ties" in out and "--period" in out and not err
    assert Path("r.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    assert run(f"{line} --json").out == Path("r.json").read_text()
    assert json.loads(run("report --no-model --json karate.csv").out)["structure"]["edges"] == 78


def test_packed_panel_on_standard_input(run, monkeypatch):
    data = gzip.compress(b"from;to;year\na;b;1\nb;c;2\na;c;2\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    found = json.loads(run("report - --period year --directed --json").out)
    assert found["directed"] and [row["edges"] for row in found["structure"]] == [1, 2]


def test_a_report_does_not_show_folders(run, tmp_path):
    Path("twice.csv").write_text("from,to\na,b\na,b\nb,c\n")
    out = run(f"report {tmp_path}/twice.csv").out
    assert "twice.csv: merged" in out and tmp_path.name not in out


def test_fit_gives_the_reference_values(run):
    out = run(f"{PAPER} --json fit.json --html fit.html -q").out
    assert re.search(r"same\(club\) +2\.92", out)
    assert "-6.015" in Path("fit.json").read_text()
    assert "<td>same(club)</td><td>2.92" in Path("fit.html").read_text("utf-8")


def test_fit_writes_the_same_networks_for_any_jobs(run):
    line = f"fit {KARATE} -f same(club) --seed 3 --simulate 2 --fixed-edges"
    assert run(f"{line} -j 1 -o a.graphml").out == run(f"{line} -j 2 -o b.graphml").out
    first, second, again = map(nx.read_graphml, ("a-1.graphml", "a-2.graphml", "b-1.graphml"))
    assert first.edges == again.edges != second.edges
    assert first.number_of_edges() == 78 and first.nodes["0"]["club"] == "Mr. Hi"


def test_flip_is_the_line_graph(run):
    out = run("flip karate.csv -q").out
    expected = nx.line_graph(nx.karate_club_graph())
    assert nx.is_isomorphic(lsgm.read_network(io.StringIO(out)), expected)


def test_flip_rebuilds_figure_1(run):
    run("flip figure.csv --nodes colours.csv --within odd -o b.graphml")
    flipped = lsgm.read_network("b.graphml")
    assert set(map(frozenset, flipped.edges)) == {
        frozenset({(1, 3), (3, 5)}),
        frozenset({(2, 4), (4, 6)}),
    }
    run(
        "flip figure.csv --nodes colours.csv --distance at --potential "
        "-o d.csv --output-nodes n.csv"
    )
    flipped = lsgm.read_network("d.csv", "n.csv")
    assert len(flipped) == 15 and flipped[1, 3][4, 6]["weight"] == pytest.approx(18**0.5)


def test_flip_a_panel_of_dyads(run):
    Path("d.csv").write_text("from,to,year,tie\na,b,1,1\nb,c,1,0\na,b,2,1\nb,c,2,1\nc,d,2,0\n")
    run("flip d.csv --period year --potential -o f.graphml")
    assert [len(G) for G in lsgm.read_panel("f.graphml").values()] == [2, 3]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "required"),
        ("report", "name the file"),
        ("report absent.csv", "Cannot read absent.csv"),
        ("report karate.csv --seed -1", "whole number"),
        ("report karate.csv --colour", "unrecognized"),
        ("report karate.csv --weight wieght", "--weight wieght"),
        ("report karate.csv --encoding klingon", "--encoding cp1252"),
        ("report karate.csv --date-format %Y", "--period"),
        ("report - --nodes -", "both"),
        ("report karate.csv --json --html", "standard output"),
        ("report karate.csv --json ./karate.csv", "is an input"),
        ("report karate.csv --json a.json --html absent/a.html", "no folder"),
        ("report karate.csv --html .", "folder"),
        (f"fit {KARATE} -f same(clubb)", "Did you mean 'club'"),
        (f"fit {KARATE} -f 'same(club'", "formula"),
        (f"fit {KARATE} --distance club", "club"),
        (f"fit {KARATE} --radius 1", "--proximity"),
        (f"fit {KARATE} --independent --triangles", "--independent"),
        (f"fit {KARATE} --simulate 2", "--output"),
        (f"fit {KARATE} --family cauchy", "family"),
        (f"fit {KARATE} -o draw.xls", "--output-format csv"),
        ("fit karate.csv --nodes colours.csv -q -f same(odd)", "--missing drop"),
        ("flip karate.csv --shared-node --reciprocal", "one dependence flag"),
        ("flip figure.csv --nodes colours.csv --proximity at", "radius"),
        ("flip karate.csv --triangles", "triangles"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, line, words):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    out, err = run(line, status=2)
    assert not out and err.count("\n") == 1 and err.startswith("nx-lsgm: error:") and words in err
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_interrupt(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(lsgm, "read_network", interrupt)
    assert run("report karate.csv", status=130).err == "nx-lsgm: interrupted\n"


def test_the_sample_inputs(run, shared, monkeypatch):
    monkeypatch.chdir(shared / "inputs")

    def size(line):
        found = json.loads(run(f"report {line} --json").out)["structure"]
        return found["nodes"], found["edges"], found["isolates"]

    same = "clean no_header semicolons windows old_mac title_and_gaps row_numbers matrix"
    lines = [f"{name}.csv" for name in [*same.split(), "both_directions"]]
    for line in [*lines, "tabs.txt", "cp1252.csv --encoding cp1252"]:
        flipped = lsgm.read_network(io.StringIO(run(f"flip {line} --output-format graphml").out))
        weights = {frozenset(edge): weight for edge, weight in flipped.nodes.data("weight")}
        assert len(weights) == 6 and sum(weights.values()) == 12.5
        assert (
            weights[frozenset({"C#", "NA"})] == 4 and weights[frozenset({"Bo", "São Tomé"})] == 1.5
        )
    assert size("comments.txt") == (4, 3, 1) and size("zeros.csv") == (3, 3, 0)
    assert size("clean.csv --nodes nodes.csv") == (7, 6, 1)
    assert re.search("utf-8.*--encoding", run("report cp1252.csv", status=2).err)
    assert "line 3" in run("report ragged.csv", status=2).err


def test_flip_takes_the_flags_that_its_errors_name(run):
    Path("some.csv").write_text("id,at\n1,1\n2,2\n3,3\n5,5\n")
    line = "flip figure.csv --nodes some.csv --proximity at --radius 9 --order label -o F.graphml"
    run(line, status=2)
    run(f"{line} --missing drop")
    assert set(lsgm.read_network("F.graphml")) == {(1, 2), (1, 3), (3, 5)}
