"""The command line: it parses, calls the library and renders."""

import gc
import sys


def run(checkout: str | None = None) -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    # Collecting garbage while modules load, and again at exit, would take a fifth of a short command's time.
    gc.set_threshold(100_000)
    from pu.cli.main import main

    status = main(sys.argv[1:], checkout)
    gc.freeze()
    sys.exit(status)
