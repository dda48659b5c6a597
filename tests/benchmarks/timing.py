"""Timing and reporting for the benchmarks. Every figure is a ratio from one run."""

import argparse
import resource
import sys
import time
import warnings
from pathlib import Path

import nx_lsgm as lsgm


def best_time(work, repeats=3):
    """The shortest wall time of ``work()``, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def row(work, ours, peer_name, peer, target):
    """Print one Markdown row: our time, the peer's, how many times faster we are, the target."""
    ratio = peer / ours
    verdict = "met" if ratio >= target else "MISSED"
    print(
        f"| {work} | {ours:.3g} s | {peer_name} | {peer:.3g} s | {ratio:.3g}x "
        f"| {target:.3g}x, {verdict} |",
        flush=True,
    )


def peak_gigabytes(usage=None):
    """The peak memory in a resource ``usage``: by default, this process's."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def within(work, ours, base_name, base, limit, unit="s"):
    verdict = "met" if ours <= limit * base else "MISSED"
    print(
        f"| {work} | {ours:.3g} {unit} | {base_name} | {base:.3g} {unit} | {ours / base:.3g}x "
        f"| at most {limit}x, {verdict} |",
        flush=True,
    )


def run_rows(description, rows, scaled=False):
    """Run the benchmarks among ``rows`` that ``DATA [ROW ...]`` names, each on that folder."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    if scaled:
        parser.add_argument("--scale", type=float, default=1, help="the share of the work to do")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    for name in args.rows or rows:
        rows[name](args.data, *([args.scale] if scaled else []))
