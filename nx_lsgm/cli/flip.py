"""``nx-lsgm flip``."""

from argparse import Namespace

import nx_lsgm as lsgm

from ..arrays.graph import is_panel
from ..errors import InputError
from ..files.reading import dyad_table
from ..files.writing import network_files, network_format
from .inputs import dependence, given, read
from .outputs import check_outputs, deliver
from .parser import STANDARD_STREAM


def run(args: Namespace) -> None:
    output = STANDARD_STREAM if args.output is None else args.output
    check_outputs(args, [output, args.output_nodes])
    form = args.output_format or ("csv" if output == STANDARD_STREAM else network_format(output))
    term, *others = dependence(args)
    if others:
        raise InputError("A flipped network has one kind of edge. Give one dependence flag.")
    data = read(args)
    dyads, options = dyad_table(data), given(args, "potential", "bipartite", "missing")
    if is_panel(data):
        tables = {} if dyads is None else dict(list(dyads.groupby("period")))
        flipped = {
            period: lsgm.flip(G, term, dyads=tables.get(period), **options)
            for period, G in data.items()
        }
    else:
        flipped = lsgm.flip(data, term, dyads=dyads, **options)
    deliver(network_files(flipped, output, args.output_nodes, form))
