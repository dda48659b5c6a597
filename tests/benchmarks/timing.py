"""Timing and reporting for the benchmarks. Every figure is a ratio from one run."""

import time
from pathlib import Path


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


def chosen_rows(parser, rows):
    """Parse ``DATA [ROW ...]``: the arguments, and the benchmarks among ``rows`` to run."""
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(rows):
        parser.error(f"no such row: {', '.join(unknown)}")
    return args, [rows[name] for name in args.rows or rows]
