"""The command line: it parses, calls the library and renders."""

import gc
import os
import sys


def run(checkout: str | None = None) -> None:
    """Run the command in `sys.argv`, and exit with its status."""
    # Collecting garbage while modules load, and again at exit, would take a fifth of a short command's time.
    gc.set_threshold(100_000)
    from pu.cli.main import main

    status = main(sys.argv[1:], checkout)
    if _nothing_runs_at_exit():
        # `main` has flushed the streams, and every file is closed. Python would only free its modules one by one.
        os._exit(status)
    gc.freeze()
    sys.exit(status)


def _nothing_runs_at_exit() -> bool:
    """Whether there can be no exit handler to call, no thread to wait for, and no profiler to print its report."""
    threading = sys.modules.get("threading")
    is_only_thread = threading is None or threading.active_count() == 1
    return is_only_thread and sys.modules.keys().isdisjoint(("atexit", "cProfile", "profile"))
