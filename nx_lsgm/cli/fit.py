"""``nx-lsgm fit``."""

import os
from argparse import Namespace
from dataclasses import replace

import nx_lsgm as lsgm

from ..arrays.options import generator
from ..display.coefficient_plot import coefficient_picture
from ..errors import InputError
from ..files.reading import dyad_table
from ..files.writing import network_files, network_format
from .inputs import dependence, given, read, running
from .outputs import check_outputs, deliver, result_texts
from .parser import STANDARD_STREAM

_OPTIONS = ("method", "family", "bipartite", "missing", "draws", "burn_in", "thin")


def run(args: Namespace) -> None:
    paths = _simulation_paths(args)
    check_outputs(args, [args.json, args.html, *paths, args.output_nodes])
    form = args.output_format or (network_format(args.output) if paths else "csv")
    if args.independent and args.terms:
        raise InputError("--independent means no dependence. Drop it, or the dependence flags.")
    terms = [] if args.independent else dependence(args)
    options = given(args, *_OPTIONS, "levels", "bound") | running(args)
    if args.family in ("ordinal", "multinomial") and args.weight:
        # Labels may be words, and those of repeated rows must not be added up.
        options["weight"], args.weight = args.weight, False
    data, rng = read(args), generator(args.seed)
    fit = lsgm.fit(
        data, args.formula, dependence=terms, dyads=dyad_table(data), seed=rng, **options
    )
    summary = fit.summary()
    first, *rest = summary.sections
    sections = [replace(first, plots=[coefficient_picture(fit)]), *rest]
    texts = result_texts(args, summary.title, sections, fit.to_dict)
    if paths:
        draws = fit.simulate(len(paths), seed=rng, **given(args, "fixed_edges"), **running(args))
        for path, network in zip(paths, draws, strict=True):
            texts |= network_files(network, path, args.output_nodes, form)
    deliver(texts)


def _simulation_paths(args: Namespace) -> list[str]:
    """draw.csv for one network, and draw-01.csv to draw-10.csv for ten."""
    if args.output is None:
        for name in given(args, "simulate", "fixed_edges", "output_format", "output_nodes"):
            raise InputError(f"--{name.replace('_', '-')} needs --output FILE.")
        return []
    if args.output == STANDARD_STREAM:
        raise InputError("Standard output holds the fit. Give --output a file for the networks.")
    count = args.simulate or 1
    if count == 1:
        return [args.output]
    stem = os.path.splitext(args.output.removesuffix(".gz"))[0]
    ending = args.output[len(stem) :]
    return [f"{stem}-{number:0{len(str(count))}}{ending}" for number in range(1, count + 1)]
