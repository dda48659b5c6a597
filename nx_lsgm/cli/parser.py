"""The commands and their flags. Nothing heavy is imported here."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from .. import __version__
from ..errors import InputError

STANDARD_STREAM = "-"
_EXAMPLES = {
    "demo": ["demo", "demo --size 100 --seed 7"],
    "report": [
        "report edges.csv --nodes people.csv",
        "report edges.csv --nodes people.csv --html report.html --seed 1",
        "report ties.xlsx --period year --json",
    ],
    "fit": [
        'fit edges.csv --nodes people.csv --formula "same(party)" --distance ideology',
        'fit dyads.csv --period year --tie ally --formula "lagged() + trade" --shared-node',
        "fit edges.csv --family poisson --weight meetings --shared-node",
        "fit edges.csv --shared-node --seed 1 --simulate 10 --output draw.graphml",
    ],
    "flip": [
        "flip edges.csv --output flipped.graphml",
        "flip edges.csv --nodes people.csv --within party > flipped.csv",
        "flip edges.csv --nodes people.csv --proximity age --radius 5 -o near.graphml",
    ],
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


class _Term(argparse.Action):
    """Keeps the dependence terms in the order given, as (function's name, arguments)."""

    def __call__(self, parser: Any, args: Any, values: Any, flag: str | None = None) -> None:
        args.terms = [*args.terms, (self.option_strings[0][2:].replace("-", "_"), values)]


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = build_parser()
    args = parser.parse_args(argv)
    if getattr(args, "edges", "") is None:
        if getattr(args, "json", None) in (None, STANDARD_STREAM):
            parser.error("name the file of edges, or - for standard input")
        args.edges, args.json = args.json, STANDARD_STREAM  # as in: report --json edges.csv
    return args


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nx-lsgm",
        description="How did this network form? Structure, attachment, homophily and local\n"
        "structure graph models (LSGM), from an edge list.",
        epilog=_examples([lines[0] for lines in _EXAMPLES.values()]),
    )
    parser.add_argument("--version", action="version", version=f"nx-lsgm {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", required=True)

    def command(name: str, summary: str, *groups: Callable[[Any], None]) -> None:
        description, epilog = f"{summary[0].upper()}{summary[1:]}.", _examples(_EXAMPLES[name])
        usage = f"%(prog)s {'' if name == 'demo' else 'EDGES '}[options]"
        sub = commands.add_parser(
            name, prog=f"nx-lsgm {name}", help=summary, description=description, epilog=epilog
        )
        sub.usage = usage
        sub.add_argument("-q", "--quiet", action="store_true", help="no warnings or progress bars")
        for add in groups:
            add(sub)

    command("demo", "simulate a legislature, fit it, and compare with the truth", _demo, _running)
    command("report", "say what kind of network this is", _report, _results, _running, _input)
    command("fit", "fit an LSGM", _model, _dependence, _results, _simulation, _running, _input)
    command("flip", "turn edges into nodes, joined by their dependence", _flip, _dependence, _input)
    return parser


def _examples(lines: Sequence[str]) -> str:
    return "examples:\n" + "\n".join(f"  nx-lsgm {line}" for line in lines)


def _at_least(minimum: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {minimum} up")
        return int(text)

    return convert


def _label(text: str) -> float | str:
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if number.is_integer() else number


def _demo(parser: Any) -> None:
    add = parser.add_argument
    add("--size", type=_at_least(20), default=60, metavar="N", help="legislators (default 60)")


def _report(parser: Any) -> None:
    add = parser.add_argument_group("report").add_argument
    add("--attributes", nargs="+", metavar="NAME", help="node attributes to test (default: all)")
    add("--time", metavar="COLUMN", help="when each edge formed, for the attachment verdict")
    add("--no-model", dest="model", action="store_false", help="do not fit the LSGM")


def _model(parser: Any) -> None:
    add = parser.add_argument_group("model").add_argument
    add("-f", "--formula", default="1", help='covariates, as in "same(party) + min(age)"')
    add("--independent", action="store_true", help="no dependence term: a plain logit")
    add("--method", choices=("calibrated", "mple"), help="mple is the paper's estimator")
    add("--family", help="for the --weight: gaussian, poisson, ordinal or multinomial")
    add("--levels", nargs="+", type=_label, metavar="LEVEL", help="grades, lowest first, or kinds")
    add("--bound", type=_at_least(1), metavar="N", help="the largest count of poisson")
    _dyads(add)
    add("--draws", type=_at_least(0), metavar="N", help="simulated networks behind the intervals")
    add("--burn-in", type=_at_least(0), metavar="N", help="sweeps before the first draw")
    add("--thin", type=_at_least(1), metavar="N", help="sweeps between draws")


def _dyads(add: Callable[..., Any]) -> None:
    add("--bipartite", metavar="ATTR", help="only pairs that differ in this attribute can be tied")
    add("--missing", choices=("raise", "drop"), help="drop: leave out dyads that lack a value")


def _dependence(parser: Any) -> None:
    group = parser.add_argument_group("dependence between dyads (default: --shared-node)")
    parser.set_defaults(terms=[])
    for flag, count, text in (
        ("--shared-node", 0, "they share a node"),
        ("--distance", "+", "their distance in the space of these node attributes"),
        ("--proximity", "+", "their nearness in that space; needs --radius or --bandwidth"),
        ("--within", 1, "all four ends have the same value"),
        ("--between", 1, "each dyad's ends match, but on different values"),
        ("--same-class", 1, 'a formula term, such as "either(major)", is the same on both'),
        ("--reciprocal", 0, "one is the reverse of the other"),
        ("--triangles", 0, "three close a triangle (fit only)"),
    ):
        name = "TERM" if flag == "--same-class" else "ATTR"
        group.add_argument(flag, action=_Term, nargs=count, dest="terms", metavar=name, help=text)
    group.add_argument("--radius", type=float, metavar="R", help="proximity is 1 within R")
    group.add_argument("--bandwidth", type=float, metavar="H", help="or a bell curve of width H")
    group.add_argument("--order", choices=("sorted", "label"), help="of a dyad's ends in space")


def _results(parser: Any) -> None:
    add = parser.add_argument_group("results (default: text on standard output)").add_argument
    for flag, text in ("--json", "JSON"), ("--html", "one page with plots"):
        text += ", in FILE or on standard output"
        add(flag, nargs="?", const=STANDARD_STREAM, metavar="FILE", help=text)


def _simulation(parser: Any) -> None:
    add = parser.add_argument_group("networks simulated from the fit").add_argument
    add("--simulate", type=_at_least(1), metavar="N", help="how many; several are numbered")
    add("--fixed-edges", action=argparse.BooleanOptionalAction, help="keep the number of edges")
    _network_output(add, "a .graphml or .csv file")


def _flip(parser: Any) -> None:
    add = parser.add_argument_group("flipped network").add_argument
    add("--potential", action="store_true", help="every dyad becomes a node, tied or not")
    _dyads(add)
    _network_output(add, "a .graphml or .csv file (default: CSV on standard output)")


def _network_output(add: Callable[..., Any], text: str) -> None:
    add("-o", "--output", metavar="FILE", help=text)
    add("--output-format", choices=("graphml", "csv"), help="if the name does not show it")
    add("--output-nodes", metavar="FILE", help="a CSV for the nodes' attributes")


def _running(parser: Any) -> None:
    add = parser.add_argument_group("running").add_argument
    add("--seed", type=_at_least(0), metavar="N", help="gives the same result for any --jobs")
    add("-j", "--jobs", type=_at_least(1), metavar="N", help="threads (default: all cores)")
    add("--progress", action="store_true", help="show progress bars even without a terminal")


def _input(parser: Any) -> None:
    group = parser.add_argument_group(
        "input", "A COLUMN is a header, or column3 for a third column without one."
    )
    add, either = group.add_argument, argparse.BooleanOptionalAction
    kinds = "CSV or other delimited text, xlsx, a matrix, GraphML, GML, GEXF or Pajek"
    add("edges", nargs="?", metavar="EDGES", help=f"{kinds}; gzip too; - is standard input")
    add("--nodes", metavar="FILE", help="a table of the nodes and their attributes")
    add("--directed", action=either, help="default: undirected, unless the file says otherwise")
    add("--panel", action="store_true", help="one network for each period; --period implies it")
    for flag, text in (
        ("period", "an edge's period"),
        ("source", "one end of an edge"),
        ("target", "the other end"),
        ("weight", "an edge's weight"),
        ("tie", "0 or 1, in a table of dyads with and without a tie"),
        ("node-id", "the labels in the node table"),
        ("node-period", "the period in the node table"),
    ):
        add(f"--{flag}", metavar="COLUMN", help=text)
        if flag in ("weight", "tie", "node-period"):
            dest, text = flag.replace("-", "_"), "there is no such column"
            add(f"--no-{flag}", dest=dest, action="store_const", const=False, help=text)
    add("--format", help="edges, matrix, adjlist, graphml, gml, gexf or pajek")
    add("--header", action=either, help="whether the first row names the columns")
    add("--node-header", action=either, help="the same for the node table")
    add("--comments", action=either, help="whether lines that start with # or %% are comments")
    add("--sep", metavar="CHAR", help="the separator: one character, tab or space")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--date-format", metavar="FORMAT", help="as in %%d/%%m/%%Y")
    add("--encoding", help="default utf-8; Windows programs often write cp1252")
    add("--node-encoding", metavar="ENCODING", help="if the node table has another")
    add("--sheet", metavar="NAME", help="the workbook's sheet of edges")
    add("--node-sheet", metavar="NAME", help="its sheet of nodes")
