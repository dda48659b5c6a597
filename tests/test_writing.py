"""What is written is read back the same, is whole, and is safe in a spreadsheet."""

import csv
import io
import os
import warnings

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm
from nx_lsgm.files.writing import network_text, table_text, write_network, write_table, write_text

FORMULAS = ["=1+1", "+a", "-b", "@c", "\t=d", " =e", "x;=1", "'=f"]
LABELS = {
    "integers": [3, -1, 0, 10],
    "digits": ["3", "1", "0", "10"],
    "mixed": [1, "a", (2, "b"), "007"],
    "tuples": [(0, 1), (1, "a, b"), ("it's", 'a "b"'), (np.int64(4), (5, 6))],
    "awkward": ["NA", "# x", "source", 'a,"b"\n# c', "<é&>", "target", "Total"],
    "padded": [" a", "a", "", "b\r"],
    "formulas": [text for text in FORMULAS if text == text.strip()],
}


def sample(labels, kind=nx.Graph):
    G = kind()
    for i, label in enumerate(labels):
        G.add_node(label, age=i, team=["=x", "NA"][i % 2], code=str(i), id=i / 3, ok=i > 1)
    del G.nodes[labels[0]]["age"]
    G.add_edge(labels[0], labels[1], weight=0.1, tie=1, value=4, note="-", present=True)
    G.add_edge(labels[1], labels[0], weight=0.1, tie=1, value=4, note="-", present=True)
    G.add_edge(labels[2], labels[1], weight=0.0, tie=0, note="b", present=False)
    G.add_edge(labels[2], labels[2], weight=-2.5)
    return G


def assert_same(H, G):
    assert type(H) is type(G)
    assert dict(H.nodes.data()) == dict(G.nodes.data())
    assert nx.to_dict_of_dicts(H) == nx.to_dict_of_dicts(G)


def there_and_back(data, folder, name, read):
    nodes = folder / "nodes.csv" if ".csv" in name else None
    with warnings.catch_warnings(action="error"):
        write_network(data, folder / name, nodes=nodes)
        return read(folder / name, nodes)


@pytest.mark.parametrize("name", ["g.csv", "g.graphml", "g.csv.gz"])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize("labels", LABELS)
def test_graphs_come_back(labels, kind, name, tmp_path):
    G = sample(LABELS[labels], kind)
    assert_same(there_and_back(G, tmp_path, name, lsgm.read_network), G)


@pytest.mark.parametrize("name", ["g.csv", "g.graphml"])
@pytest.mark.parametrize("G", [nx.Graph(), nx.empty_graph(3), nx.path_graph(3), nx.path_graph(2)])
def test_bare_graphs_come_back(G, name, tmp_path):
    assert_same(there_and_back(G, tmp_path, name, lsgm.read_network), G)


@pytest.mark.parametrize("name", ["p.csv", "p.graphml"])
@pytest.mark.parametrize(
    "periods", [[1, 2, 10], list(pd.date_range("2020-01-01", periods=3)), ["w1", "w2", "w10"]]
)
def test_panels_come_back(periods, name, tmp_path):
    graphs = [sample([1, 2, 3, 4]), sample([5, 3, 2]), nx.empty_graph(2)]
    panel = there_and_back(dict(zip(periods, graphs, strict=True)), tmp_path, name, lsgm.read_panel)
    assert list(panel) == periods
    for H, G in zip(panel.values(), graphs, strict=True):
        assert_same(H, G)


def test_other_programs_read_our_graphml(tmp_path):
    G = nx.line_graph(nx.karate_club_graph())
    write_network(G, path := tmp_path / "line.graphml")
    assert set(nx.read_graphml(path)) == set(map(str, G))
    assert igraph.Graph.Read_GraphML(str(path)).ecount() == G.number_of_edges()


def test_no_cell_is_a_formula():
    table = pd.DataFrame({text: FORMULAS for text in FORMULAS}, index=FORMULAS)
    G = nx.path_graph(LABELS["formulas"])
    nx.set_edge_attributes(G, "=A1", "=B1")
    for text in (table_text(table.rename_axis("=i")), network_text(G)):
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_tables_keep_their_numbers(tmp_path):
    table = pd.DataFrame({"x": [-1 / 3, np.nan], "n": [-2, 5], "name": ["é", "a,b"]})
    write_table(table, path := tmp_path / "t.csv")
    pd.testing.assert_frame_equal(pd.read_csv(path), table)
    assert table_text(pd.Series({"edges": 3}, name="n")) == '"","n"\n"edges",3\n'


def test_what_cannot_be_kept_is_said():
    with pytest.warns(lsgm.DataWarning, match="nodes' attributes"):
        network_text(nx.karate_club_graph())
    with pytest.warns(lsgm.DataWarning, match="'path'"):
        network_text(nx.Graph([(1, 2, {"path": [1, 2]})]), "graphml")
    with pytest.raises(lsgm.InputError, match="cannot hold"):
        network_text(nx.Graph([("a\x1b", "b")]), "graphml")


def test_attributes_cannot_take_a_reserved_name():
    for form in ("csv", "graphml"):
        with pytest.raises(lsgm.InputError, match="'period'"):
            network_text({1: nx.Graph([(1, 2, {"period": 5})])}, form)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    write_text("old", path := tmp_path / "g.csv")
    with pytest.raises(lsgm.InputError, match="Cannot write"):
        write_network(nx.path_graph(3), path, nodes=tmp_path / "absent" / "nodes.csv")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(lsgm.InputError, match="No space"):
        write_text("new", path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_links_and_modes_survive(tmp_path):
    (path := tmp_path / "private.txt").touch(0o600)
    (link := tmp_path / "link.txt").symlink_to(path)
    write_text("new", link)
    assert link.is_symlink() and path.read_text() == "new"
    assert path.stat().st_mode & 0o777 == 0o600
