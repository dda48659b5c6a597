"""Edge lists, node tables, matrices and graph files, as people and programs save them."""

import gzip
import io
import random
import warnings
import zipfile
from collections import Counter

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest

import nx_lsgm as lsgm
from nx_lsgm.arrays import filling
from nx_lsgm.files import opening
from nx_lsgm.files.notes import reading_notes
from nx_lsgm.files.options import as_flags

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.DataWarning")

ROWS = [("Eva", "Jo", 2), ("Jo", "NA", 0.5), ("NA", "Eva", 1), ("Jo", "F#", 3)]
BODY = "Eva,Jo,2\nJo,NA,0.5\nNA,Eva,1\nJo,F#,3\n"
CSV = "source,target,weight\n" + BODY
FRAME = pd.DataFrame(ROWS, columns=["source", "target", "weight"])


def read(edges, nodes=None, **options):
    files = (io.BytesIO(x.encode()) if isinstance(x, str) else x for x in (edges, nodes))
    return lsgm.read_network(*files, **options)


def ties(G):
    rows = G.edges(data="weight") if isinstance(G, nx.Graph) else G
    return {frozenset((u, v)): w for u, v, w in rows}


def kinds(G):
    return {note.kind: note.count for note in reading_notes(G)}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


SPELLINGS = {
    "plain": CSV,
    "no header": BODY,
    "no last line end": CSV.strip(),
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "tabs": CSV.replace(",", "\t"),
    "bars": CSV.replace(",", "|"),
    "aligned": " " + CSV.replace(",", " \t  ").replace("\n", " \n  \n "),
    "padded": CSV.replace(",", " , "),
    "decimal comma": CSV.replace(",", ";").replace(".", ","),
    "decimal comma, no header": BODY.replace(",", ";").replace(".", ","),
    "excel's sep line": "sep=;\n" + CSV.replace(",", ";"),
    "empty columns": CSV.replace("\n", ",,\n"),
    "empty columns below the header": "From,To,Weight\n" + BODY.replace("\n", ",\n"),
    "titles": "Club ties\nExported,2024-01-05\n,,\n" + CSV + ",,\nTotal,,6.5\n",
    "title and unknown names": "Club ties\n\nwho,whom,weight\n" + BODY,
    "comments": '# the "club, 2024\n#by hand\n' + CSV + "# end\n",
    "commented header": "# " + CSV,
    "two files joined": CSV.replace("NA,Eva", "source,target,weight\nNA,Eva"),
    "column order": FRAME[["weight", "target", "source"]].to_csv(index=False),
    "column order, no header": FRAME.iloc[:, [2, 0, 1]].to_csv(index=False, header=False),
    "pandas": FRAME.to_csv(),
    "pandas, twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "pandas, unnamed": pd.DataFrame(ROWS).to_csv(),
    "pandas, unnamed, no index": pd.DataFrame(ROWS).to_csv(index=False),
    "pandas, printed": FRAME.to_string(),
    "R": '"","V1","V2","V3"\n'
    + "".join(f'"{i}","{u}","{v}",{w}\n' for i, (u, v, w) in enumerate(ROWS, 1)),
    "R's write.table": '"from" "to" "weight"\n'
    + "".join(f'"{i}" "{u}" "{v}" {w}\n' for i, (u, v, w) in enumerate(ROWS, 1)),
    "gephi": "Source,Target,Type,Id,Label,timeset,Weight\n"
    + "".join(f"{u},{v},Undirected,{i},,,{w}\n" for i, (u, v, w) in enumerate(ROWS)),
    "networkx": "".join(f"{u} {v} {{'weight': {w}, 'a': 'b, c'}}\n" for u, v, w in ROWS),
    "networkx, numpy": "".join(f"{u},{v},{{'weight': np.float64({w})}}\n" for u, v, w in ROWS),
    "both ways": CSV + "".join(f"{v},{u},{w}\n" for u, v, w in ROWS),
    "matrix": ",Eva,Jo,NA,F#\nEva,,2,1,0\nJo,2,,0.5,3\nNA,1,0.5,,0\nF#,0,3,0,\n",
    "matrix, rows in another order": "x,Eva,Jo,NA,F#\nJo,2,0,.5,3\nEva,0,2,1,0\nNA,1,.5,0,0\n"
    "F#,0,3,0,0\n",
    "matrix, no row labels": "Eva,Jo,NA,F#\n0,2,1,0\n2,0,0.5,3\n1,0.5,0,0\n0,3,0,0\n",
    "matrix, no header": "Eva,0,2,1,0\nJo,2,0,0.5,3\nNA,1,0.5,0,0\nF#,0,3,0,0\n",
    "matrix, no corner": "Eva Jo NA F#\nEva 0 2 1 0\nJo 2 0 0.5 3\nNA 1 0.5 0 0\nF# 0 3 0 0\n",
    "markdown": "| from | to | weight |\n|---|---|--:|\n"
    + BODY.replace(",", " | ").replace("\n", " |\n| ").join(["| ", ""]),
    "spaces and decimal commas": BODY.replace(",", " ").replace("\n", ",0\n").replace(".5,0", ",5"),
    "matrix, labels last": "Eva,Jo,NA,F#,\n0,2,1,0,Eva\n2,0,.5,3,Jo\n1,.5,0,0,NA\n0,3,0,0,F#\n",
    "any name above numbers": "who,whom,minutes\n" + BODY,
    "matrix, lower half": "Ties\n,Eva,Jo,NA,F#\nEva\nJo,2\nNA,1,0.5\nF#,0,3,0\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_of_one_graph(name):
    G = read(SPELLINGS[name])
    assert ties(G) == ties(ROWS)
    assert len(G) == 4 and not G.is_directed()


def test_shared_inputs(shared):
    folder = shared / "inputs"
    clean = lsgm.read_network(folder / "clean.csv")
    assert (len(clean), clean.number_of_edges(), clean.size("weight")) == (6, 6, 12.5)
    apart = {"README", "cp1252", "comments", "zeros", "ragged", "nodes"}
    for path in folder.iterdir():
        if path.stem not in apart:
            assert ties(lsgm.read_network(path)) == ties(clean), path.name


def test_every_kind_of_source(tmp_path):
    (path := tmp_path / "edges.CSV.gz").write_bytes(gzip.compress(CSV.encode()))
    before, stream = FRAME.copy(), io.StringIO(CSV)
    book = workbook(Sheet1=[[], [None, "From", "To", "Weight"], *([None, *row] for row in ROWS)])
    for source in (path, str(path), stream, FRAME, FRAME.set_index(["source", "target"]), book):
        with warnings.catch_warnings(action="error"):
            G = lsgm.read_network(source)
        assert ties(G) == ties(ROWS) and not G.graph
    assert FRAME.equals(before) and not stream.closed


@pytest.mark.parametrize(
    ("text", "edges", "isolates"),
    [
        ("# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n2  3 # late\n9\n", [(1, 2), (2, 3)], [9]),
        ("% sym unweighted\n% 2 3 3\n1 2 \n2 3 \n", [(1, 2), (2, 3)], []),
        ("% bip unweighted\n1 1\n2 1\n", [("L1", "R1"), ("L2", "R1")], []),
        ("0,1\n1,2\n", [(0, 1), (1, 2)], []),
        ("1 2 1\n2 3 1\n3 1 1\n", [(1, 2), (2, 3), (3, 1)], []),
        ("from,to\n01,1\n1,+1\n", [("01", "1"), ("1", "+1")], []),
        ("from,to\n1,2.0\n2,3.0\n4,\n", [(1, 2), (2, 3)], [4]),
        ("from,to\n" + "9" * 25 + ",-1\n", [(int("9" * 25), -1)], []),
        ("V1,V2\nV2,V3\n", [("V1", "V2"), ("V2", "V3")], []),
        ("a,b\nb,c\n", [("a", "b"), ("b", "c")], []),
        ("a,b,x;y\nb,c,z;w", [("a", "b"), ("b", "c")], []),
        ("a,1\n2,a\n", [("a", "1"), ("2", "a")], []),
        ("x,y\n1,2\n2,3\n3,4", [(1, 2), (2, 3), (3, 4)], []),
        ("from,to\n#a,#b\n#b,%c\n", [("#a", "#b"), ("#b", "%c")], []),
        ("Al B\tCy D\nCy D\tEd F\n", [("Al B", "Cy D"), ("Cy D", "Ed F")], []),
        ("B, Al;D, Cy\nD, Cy;F, Ed\n", [("B, Al", "D, Cy"), ("D, Cy", "F, Ed")], []),
        ("from,to\nZo\u00eb,a\nb,Zoe\u0308\n", [("Zoë", "a"), ("b", "Zoë")], []),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", [((0, 0), (0, 1)), ((0, 1), (1, 1))], []),
        ("kind,who,whom,n\nx,a,b,1\ny,b,c,2\n", [("a", "b"), ("b", "c")], []),
        ("0 1 1\n1 0 0\n1 0 0\n", [(0, 1), (0, 2)], []),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,0\n"3",0,0,0\n', [(1, 2)], [3]),
        ('"","V1","V2","V3"\n"1",1,2,5\n"2",2,3,1\n"3",3,4,2\n', [(1, 2), (2, 3), (3, 4)], []),
        (",0,1\n0,5,6\n1,6,7\n", [(5, 6), (6, 7)], []),
        ("source,target\n", [], []),
    ],
)
def test_labels_and_layouts(text, edges, isolates):
    G = read(text)
    assert set(ties(G)) == set(map(frozenset, edges))
    assert list(nx.isolates(G)) == isolates


@pytest.mark.parametrize(
    ("text", "message", "option"),
    [
        ("from,to\n\n# c\na,b\nb,c,d\n", "line 5", None),
        ('from,to\n"a\nb",c\nb,c,d\n', "line 4", None),
        ("from,to\n" + "a,b\n" * 500 + "b,c,d,e\n", "line 502", None),
        ('from,to\na,b\n"c,d\ne,f\n', "line 3: a quotation", None),
        ("from,to,weight\na,b,1\n,c,2\n", "line 3: the edge has no source", None),
        ("from,to\na,b\nb;c\nc,d\n", "line 3.*separator", None),
        ("Al Jo\nJo Cy\nCy Van Dam\n", "line 3", None),
        ("id,age,team\na,31,x\nb,45,y\nc,2,x\n", "table of nodes", None),
        (",a,b,c\nx,0,1,0\ny,1,0,0\n", "not a square", None),
        ("", "no data", None),
        ("# only this\n", "no data", None),
        ('{"nodes": [], "links": []}', "JSON", None),
        ("<graphml><graph>", "not readable as graphml", None),
        ("1 2 3 4\n2 3\n3 4 5\n", "line 2", {"format": "adjlist"}),
        ("Al Bo Cy Di\nCy Di Ed Fe\n", "which two", {"source": 0, "target": 2}),
        ("a:b\nb:c\n", "one column", {"sep": ":"}),
        ("from,to,weight\na,b,1\nb,c,lots\n", "line 3: 'lots'", {"weight": False}),
        ("from,to,weight\na,b,inf\n", "line 2", {"weight": False}),
        ('from,to,weight\na,b,"1,200"\n', "line 2", {"decimal": "."}),
        ("from;to;weight\na;b;1.200\n", "line 2", {"decimal": ","}),
        ("#a,#b\n#b,c\nc,d\n", "line 1", {"comments": False}),
        (",a,b\na,0,1\nb,2,0\n", "not symmetric", {"directed": True}),
        ("0 1 5\n2 0 3\n1 2 0\n", "matrix or an edge", {"format": "edges"}),
        ("from,to,ally\na,b,1\nb,c,0\n", "only 0 and 1", {"tie": "ally"}),
        ("i,j,x\n1,2,TRUE\n1,3,FALSE\n1,4,TRUE\n2,3,TRUE\n2,4,TRUE\n3,4,TRUE", "'x'", {"tie": "x"}),
        ('"from","to"\n"a","b",1\n"b","c",2\n', "line 2", None),
        (",a,b,c,note\na,0,1,0,x\nb,1,0,0,y\nc,0,0,0,z\n", "not a square", None),
    ],
)
def test_errors_name_the_cause_and_an_option_that_works(text, message, option):
    with pytest.raises(lsgm.InputError, match=message) as error:
        read(text)
    assert "\n" not in str(error.value)
    for name in option or ():
        assert f"`{name}=" in str(error.value) and f"--{name}" in as_flags(
            str(error.value)
        ).replace("--no-", "--")
        assert read(text, **option).number_of_edges() > 0


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_encodings(encoding):
    data = "from,to\nZoë,Jo\n".encode(encoding)
    with pytest.raises(lsgm.InputError, match=r"utf-8.*encoding="):
        read(io.BytesIO(data))
    assert list(read(io.BytesIO(data), encoding=encoding)) == ["Zoë", "Jo"]


@pytest.mark.parametrize("pair", [("cp1252", "utf-8"), ("utf-8", "cp1252")])
def test_files_of_two_encodings_never_split_a_name(pair):
    def both(**options):
        texts = "from,to\nZoë,Jo\n", "id,age\nZoë,3\nJo,4\n"
        return read(*map(io.BytesIO, map(str.encode, texts, pair)), encoding=pair[0], **options)

    with pytest.raises(lsgm.InputError, match="node_encoding="):
        both()
    assert dict(both(node_encoding=pair[1]).nodes.data("age")) == {"Zoë": 3, "Jo": 4}


def test_named_columns():
    G = read("a,b,c,d\n5,x,y,p\n6,y,z,q\n", source="C", target=1, weight="a", directed=True)
    assert list(G.edges.data()) == [
        ("y", "x", {"weight": 5, "d": "p"}),
        ("z", "y", {"weight": 6, "d": "q"}),
    ]
    with pytest.raises(lsgm.InputError, match="Did you mean 'weight'"):
        read(CSV, weight="wieght")


def test_doubts_are_noted():
    G = read("from,to,weight,new\nAl,Jo,0,0\nJO,Cy,2,1\n")
    assert kinds(G) == {"similar labels": 1, "zero weights": 1, "possible ties": 1}
    assert kinds(read("who,whom\nAl,Jo\nJo,Cy\n")) == {"header": 1}
    assert kinds(read("from,to\n1,2\n3,NA\n")) == {"NA label": 1}


def test_only_a_lone_number_is_taken_for_the_weight():
    assert read("from,to,km\na,b,2\na,b,3")["a"]["b"] == {"weight": 5, "km": 5}
    assert read("from,to,year\na,b,1990")["a"]["b"] == {"year": 1990}
    assert read("from,to,km,cost\na,b,2,3")["a"]["b"] == {"km": 2, "cost": 3}
    assert read("1 2 1217567877")[1][2] == {"column3": 1217567877}


@pytest.mark.parametrize("quick", [True, False])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_graphs_are_as_networkx_builds_them(kind, quick, monkeypatch):
    if not quick:
        monkeypatch.setattr(filling, "_adjacency_is_live", lambda: False)
    rows = [*nx.gnm_random_graph(30, 90, seed=2, directed=kind is nx.DiGraph).edges, (3, 3)]
    random.Random(0).shuffle(rows)
    G = read(pd.DataFrame(rows, columns=["from", "to"]), directed=kind is nx.DiGraph)
    expected = kind(rows)
    for H in (G, expected):
        for number, (u, v) in enumerate(rows):
            H[u][v][number] = True
    for view in ("adj", "pred") if G.is_directed() else ("adj",):
        assert str(getattr(G, view)) == str(getattr(expected, view))


def test_grouped_digits():
    assert read('from,to,weight\na,b,"1,200.5"\nb,c,2').size("weight") == 1202.5
    assert read("from;to;weight\na;b;1.200,5\nb;c;1\u00a0000").size("weight") == 2200.5


def test_merges_are_shown_and_kept():
    with pytest.warns(lsgm.DataWarning, match="merged 2 repeated rows") as shown:
        G = read("from,to,weight,how\na,b,1,x\nb,a,2,y\nb,c,,x\na,b,4,\n")
    assert list(G.edges.data()) == [("a", "b", {"weight": 7, "how": "x"}), ("b", "c", {"how": "x"})]
    assert kinds(G) == {"repeated rows": 2, "differing values": 1, "missing weights": 1}
    assert [str(w.message) for w in shown] == [note.message for note in reading_notes(G.copy())]
    assert shown[0].filename == __file__
    nx.write_graphml(G, io.BytesIO())


@pytest.mark.parametrize("seed", range(40))
def test_merging_against_a_plain_count(seed):
    rng = random.Random(seed)
    rows = [(rng.randrange(5), rng.randrange(5), rng.randint(1, 3)) for _ in range(12)]
    if seed % 2:
        rows += [(v, u, w) for u, v, w in rows if u != v]
        rng.shuffle(rows)
    text = "from,to,weight\n" + "".join(f"{u},{v},{w}\n" for u, v, w in rows)
    arcs, edges = Counter(), Counter()
    for u, v, w in rows:
        arcs[u, v] += w
        edges[frozenset((u, v))] += w / 2 if seed % 2 and u != v else w
    assert ties(read(text)) == edges
    assert {(u, v): w for u, v, w in read(text, directed=True).edges(data="weight")} == arcs


@pytest.mark.parametrize(
    "nodes",
    [
        "Id,team,age\n1,x,31\n2,y,\n3,x,5\n",
        "age;team;Name\n31;x;1\nNA;y;2\n5;x;3\n",
        "Members\n\nwho,team,age\n1,x,31\n2,y,n/a\n3,x,5\n3,x,5\nTotal,,36\n",
        ",team,age\n1,x,31.0\n2,y,\n3,x,5.0\n",
        '"","member","team","age"\n"1",3,"x",5\n"2",2,"y",NA\n"3",1,"x",31\n',
        '"team" "age"\n"1" "x" 31\n"2" "y" NA\n"3" "x" 5\n',
        "id,team,age\n1.0,x,31\n2.0,y,\n3.0,x,5\n",
        pd.DataFrame({"team": list("xyx"), "age": [31, None, 5]}, index=[1, 2, 3]),
    ],
)
def test_node_tables(nodes):
    G = read("from,to\n1,2\n", nodes)
    expected = {1: {"team": "x", "age": 31}, 2: {"team": "y"}, 3: {"team": "x", "age": 5}}
    assert dict(G.nodes.data()) == expected and list(ties(G)) == [{1, 2}]


def test_labels_match_between_inputs():
    assert list(read("1 2\n", "id\n1\n2\n007\n").degree) == [("1", 1), ("2", 1), ("007", 0)]
    assert list(read("Al B,Cy D\n", "Al B\nCy D\nEd F\n")) == ["Al B", "Cy D", "Ed F"]
    assert list(read("Al B,Cy D\n", "name\nAl B\nCy D\nEd F\n")) == ["Al B", "Cy D", "Ed F"]
    assert read("a,b\n", "id,name\n1,a\n2,b\n").nodes["b"] == {"id": 2}
    assert read("a,b\n", "a,x\nb,y\n").nodes["a"] == {"column2": "x"}
    frame = pd.DataFrame({"from": ["1"], "to": ["2"]})
    assert dict(read(frame, "id,x\n1,5\n3,6").nodes(data="x")) == {"1": 5, "2": None, "3": 6}
    assert kinds(read("a,b\n", "id,x\na,1\n")) == {"unlisted nodes": 1}
    with pytest.raises(lsgm.InputError, match="node_id"):
        read("a,b\n", "id,x\nA,1\nB,2\n")
    with pytest.raises(lsgm.InputError, match="lines 2 and 4"):
        read("a,b\n", "id,x\na,1\nb,2\na,3\n")


def test_kinds_of_attribute():
    G = read("a,b\n", "id,zip,ok,area,party\na,02139,TRUE,NA,NA\nb,10001,false,EU,None\n")
    assert G.nodes["a"] == {"zip": "02139", "ok": True, "area": "NA"}
    assert G.nodes["b"] == {"zip": "10001", "ok": False, "area": "EU", "party": "None"}
    assert kinds(G) == {"missing values": 1}


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize(
    "write",
    [
        nx.write_graphml,
        nx.write_gexf,
        nx.write_gml,
        nx.write_pajek,
        nx.write_edgelist,
        nx.write_weighted_edgelist,
        nx.write_multiline_adjlist,
        nx.write_adjlist,
    ],
)
def test_what_networkx_writes(write, kind):
    G = nx.gnm_random_graph(12, 40, seed=1, directed=kind is nx.DiGraph)
    if write is not nx.write_adjlist:
        nx.set_edge_attributes(G, {(u, v): u + v + 0.5 for u, v in G.edges}, "weight")
    write(G, file := io.BytesIO())
    options = {"directed": G.is_directed()} if "list" in write.__name__ else {}
    H = read(io.BytesIO(file.getvalue()), **options)
    assert type(H) is kind and set(H) == set(G)
    assert np.array_equal(nx.to_numpy_array(H, list(G)), nx.to_numpy_array(G))


def test_graph_files_from_elsewhere():
    gml = "graph [ node [ id 0 ] node [ id 1 ] " + "edge [ source 0 target 1 ] " * 2 + "]"
    assert ties(read(gml, "id,x\n0,a\n1,b")) == {frozenset((0, 1)): 2}
    pajek = '*Vertices 3\n1 "a b"\n2 "c"\n3 "d"\n*Arcs\n*Edges\n1 2 4\n'
    G = read(pajek)
    assert ties(G) == {frozenset(("a b", "c")): 4} and len(G) == 3 and not G.is_directed()
    assert list(read("*Vertices 3\n*Arcs\n2 1\n").degree) == [(1, 1), (2, 1), (3, 0)]
    with pytest.raises(lsgm.InputError, match="single"):
        read(pajek + "*Arcs\n2 3\n")
    assert read("% asym positive\n1 2 3 99\n")[1][2] == {"weight": 3, "time": 99}


@pytest.mark.parametrize("size", range(2, 8))
def test_matrices_of_pandas_and_numpy(size):
    G = nx.path_graph(size)
    frame = nx.to_pandas_adjacency(G)
    np.savetxt(plain := io.StringIO(), frame)
    for source in (frame, frame.to_csv(), plain.getvalue()):
        assert set(ties(read(source))) == set(ties(G))


def test_sheets():
    edges, nodes = [["from", "to"], [1, 2.0]], [["id", "age"], [1, 30], [3, 40]]
    G = read(workbook(Notes=[["Read me"]], A=edges, B=nodes), node_sheet="B")
    assert dict(G.nodes(data="age")) == {1: 30, 2: None, 3: 40}
    assert [note.count for note in reading_notes(G) if note.kind == "sheets"] == [1]
    with pytest.raises(lsgm.InputError, match='sheet="A"'):
        read(workbook(A=edges, B=edges))
    assert list(read(workbook(A=nodes, B=edges), sheet="B").edges) == [(1, 2)]


def test_unreadable_files(tmp_path):
    for source in (tmp_path, tmp_path / "absent.csv", 7, io.BytesIO(b"PK\x03\x04 no")):
        with pytest.raises(lsgm.InputError):
            lsgm.read_network(source)
    with pytest.raises(lsgm.InputError, match="damaged gzip"):
        read(io.BytesIO(gzip.compress(CSV.encode())[:-9]))


def test_size_limit(tmp_path, monkeypatch):
    with open(path := tmp_path / "huge.csv", "wb") as file:
        file.truncate(opening.MAX_BYTES + 1)
    with pytest.raises(lsgm.TooLargeError, match="2 GB"):
        lsgm.read_network(path)
    monkeypatch.setattr(opening, "MAX_BYTES", 100_000)
    data, book = b"a,b\n" * 30_000, workbook(A=[["a", "b"]])
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", data)
    for content in (data, gzip.compress(data) + gzip.compress(b"c,d"), book.getvalue()):
        with pytest.raises(lsgm.TooLargeError):
            read(io.BytesIO(content))
    monkeypatch.setattr(opening, "MAX_LINES", 3)
    for source in (CSV, FRAME):
        with pytest.raises(lsgm.TooLargeError):
            read(source)


def test_damaged_text_gives_a_graph_or_our_own_error():
    rng = random.Random(0)
    for text in list(SPELLINGS.values()) * 10:
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(["", *',;"\n\t #{0']) + text[at + rng.choice([0, 1, 9]) :]
        try:
            G = read(text)
        except lsgm.InputError:
            continue
        assert "" not in G, text
