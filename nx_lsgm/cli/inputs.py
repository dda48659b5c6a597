"""Flags become a network and the library's arguments."""

import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

import networkx as nx

import nx_lsgm as lsgm

from ..arrays.graph import Panel
from ..errors import InputError
from ..files.options import ReadOptions
from .parser import STANDARD_STREAM

_READING = [field.name for field in fields(ReadOptions) if field.name != "panel"]
_TERM_OPTIONS = {"distance": ("order",), "proximity": ("radius", "bandwidth", "order")}


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """The flags that the user set. The rest keep the library's defaults."""
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def running(args: Namespace) -> dict[str, Any]:
    return {"n_jobs": args.jobs, "progress": False if args.quiet else args.progress or None}


def read(args: Namespace) -> nx.Graph | Panel:
    if args.edges == args.nodes == STANDARD_STREAM:
        raise InputError("The edges and the nodes cannot both come from standard input.")
    files = [sys.stdin.buffer if f == STANDARD_STREAM else f for f in (args.edges, args.nodes)]
    options = given(args, *_READING)
    if args.panel or args.period is not None:
        return lsgm.read_panel(*files, **options)
    for name in given(args, "node_period", "date_format"):
        raise InputError(f"--{name.replace('_', '-')} is for a panel. Add --period COLUMN.")
    return lsgm.read_network(*files, **options)


def input_name(args: Namespace) -> str:
    return "standard input" if args.edges == STANDARD_STREAM else Path(args.edges).name


def without_folders(args: Namespace, text: str) -> str:
    """A report gets passed on, and should not show where its files were kept."""
    for path in filter(None, (args.edges, args.nodes)):
        text = text.replace(path, Path(path).name)
    return text


def dependence(args: Namespace) -> list[Any]:
    for option in given(args, *_TERM_OPTIONS["proximity"]):
        owners = [term for term, options in _TERM_OPTIONS.items() if option in options]
        if not dict(args.terms).keys() & owners:
            raise InputError(f"--{option} goes with --{' or --'.join(owners)}.")
    return [
        getattr(lsgm, term)(*values, **given(args, *_TERM_OPTIONS.get(term, ())))
        for term, values in args.terms or [("shared_node", [])]
    ]
