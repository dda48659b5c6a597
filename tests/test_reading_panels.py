"""Panels and dyad tables."""

import io

import pandas as pd
import pytest

import nx_lsgm as lsgm
from nx_lsgm.files.notes import reading_notes

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.DataWarning")

DYADS = (
    "c1,c2,year,ally,dem,trade\n1,2,1990,1,0,2.5\n1,3,1990,0,1,\n2,3,1990,,1,1\n1,2,1991,0,1,4\n"
)


def read(*texts, **options):
    return lsgm.read_panel(*map(io.StringIO, texts), **options)


def two_periods(late, early, **options):
    return read(f'from,to,when\na,b,"{late}"\nb,c,"{early}"\n', period="when", **options)


@pytest.mark.parametrize(
    ("late", "early", "first"),
    [
        ("10", "9", 9),
        ("2001.0", "2000.0", 2000),
        ("1.5", "0.5", 0.5),
        ("2020-02-01", "2020-01-13", pd.Timestamp("2020-01-13")),
        ("2020-11", "2020-02", pd.Timestamp("2020-02-01")),
        ("01/02/2020", "13/01/2020", pd.Timestamp("2020-01-13")),
        ("2/1/2020", "1/13/2020", pd.Timestamp("2020-01-13")),
        ("Feb 2020", "Jan 2020", pd.Timestamp("2020-01-01")),
        ("2020-01-01T00:30Z", "2020-01-01T01:00+02:00", pd.Timestamp("2019-12-31 23:00Z")),
        ("wave10", "wave9", "wave9"),
        ("Q1 2021", "Q4 2020", "Q4 2020"),
        ("2012-13", "2011-12", "2011-12"),
    ],
)
def test_periods_are_in_time_order(late, early, first):
    panel = two_periods(late, early)
    assert [list(G.edges) for G in panel.values()] == [[("b", "c")], [("a", "b")]]
    assert next(iter(panel)) == first and type(next(iter(panel))) is type(first)
    assert panel.dyads is None


def test_unclear_periods():
    with pytest.raises(lsgm.InputError, match='date_format="%d/%m/%Y"'):
        two_periods("01/02/2020", "02/01/2020")
    panel = two_periods("01/02/2020", "02/01/2020", date_format="%d/%m/%Y")
    assert [day.month for day in panel] == [1, 2]
    for late, early in (("1990", ""), ("1990", "199O"), ("2020-01-01", "2020-02-31")):
        with pytest.raises(lsgm.InputError, match="line 3"):
            two_periods(late, early)
    with pytest.raises(lsgm.InputError, match="same number"):
        two_periods("2020.10", "2020.1")
    with pytest.raises(lsgm.InputError, match="period="):
        read("from,to\na,b\n")


def test_rows_merge_only_within_a_period():
    panel = read("from,to,year,weight\na,b,1,2\nb,a,1,3\na,b,2,4\n")
    assert [G["a"]["b"]["weight"] for G in panel.values()] == [5, 4]
    assert [(note.kind, note.count) for note in reading_notes(panel)] == [("repeated rows", 1)]


def test_node_tables_with_and_without_periods():
    edges = "from,to,year\na,b,1\na,b,3\n"
    fixed = read(edges, "id,x\na,1\nb,2\nc,3\n")
    assert [dict(G.nodes(data="x")) for G in fixed.values()] == [{"a": 1, "b": 2, "c": 3}] * 2
    dated = read(edges, "Year,id,x\n0,a,0\n1,a,1\n1,b,2\n2,c,3\n3,a,4\n")
    assert {year: dict(G.nodes(data="x")) for year, G in dated.items()} == {
        1: {"a": 1, "b": 2},
        2: {"c": 3},
        3: {"a": 4, "b": None},
    }
    assert {note.kind for note in reading_notes(dated)} == {
        "periods without edges",
        "unlisted nodes",
    }


def test_dates_match_between_a_frame_and_a_file():
    edges = pd.DataFrame({"from": [1], "to": [2], "date": pd.to_datetime(["2020-01-13"])})
    panel = lsgm.read_panel(edges, io.StringIO("id,date,x\n1,2020-01-13,5\n2,2020-01-13,6\n"))
    assert dict(panel[pd.Timestamp("2020-01-13")].nodes(data="x")) == {1: 5, 2: 6}


def test_dyad_table():
    with pytest.raises(lsgm.InputError, match=r"'ally' and 'dem'.*tie="):
        read(DYADS)
    panel = read(DYADS, tie="ally")
    assert {year: (list(G), list(G.edges)) for year, G in panel.items()} == {
        1990: ([1, 2, 3], [(1, 2)]),
        1991: ([1, 2], []),
    }
    expected = {
        "source": [1, 1, 1],
        "target": [2, 3, 2],
        "period": [1990, 1990, 1991],
        "dem": [0, 1, 1],
        "trade": [2.5, None, 4],
    }
    pd.testing.assert_frame_equal(panel.dyads, pd.DataFrame(expected))
    assert [(note.kind, note.count) for note in reading_notes(panel)] == [("missing ties", 1)]


def test_dyads_listed_twice():
    text = "i,j,year,tie,km\na,b,1,1,5\nb,a,1,1,5\na,a,1,0,0\na,c,1,0,7\nc,a,1,0,7\n"
    assert read(text).dyads["km"].tolist() == [5, 7]
    clash = text.replace("c,a,1,0", "c,a,1,1")
    with pytest.raises(lsgm.InputError, match=r"lines 5 and 6.*directed=True"):
        read(clash)
    assert len(read(clash, directed=True).dyads) == 4


def test_dyads_of_one_network():
    text = "from,to,n\na,b,3\nb,c,0\n"
    G = lsgm.read_network(io.StringIO(text), tie="n", weight="n")
    assert list(G.edges(data="weight")) == [("a", "b", 3)] and len(G.graph["dyads"]) == 2
    with pytest.raises(lsgm.InputError, match="line 2"):
        lsgm.read_network(io.StringIO(text), tie="n")


def test_alliances(shared):
    folder = shared / "data" / "alliances"
    panel = lsgm.read_panel(folder / "dyads.csv", folder / "states.csv", tie="defense")
    table = pd.read_csv(folder / "dyads.csv")
    edges = {year: G.number_of_edges() for year, G in panel.items()}
    assert edges == table.groupby("year")["defense"].sum().to_dict()
    table = table.rename(columns={"ccode1": "source", "ccode2": "target", "year": "period"})
    pd.testing.assert_frame_equal(panel.dyads, table.drop(columns="defense"))
