"""The entry point: run one command, and turn a user's mistake into one line."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from ..errors import LSGMError
from .parser import parse

MISTAKE, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``nx-lsgm`` with these arguments, and return its exit status."""
    try:
        args = parse(argv)
        from .messages import say

        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say("warning", str(message))
            if args.quiet:
                warnings.simplefilter("ignore")
            # Each command loads its libraries only now, which keeps --help quick.
            import_module(f".{args.command}", __package__).run(args)
    except (LSGMError, MemoryError) as error:
        from .messages import say

        say("error", str(error) or "The machine ran out of memory. Use a part of the network.")
        return MISTAKE
    except KeyboardInterrupt:
        print("nx-lsgm: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return 0
