"""Measure pu's speed and memory beside their targets, and print a Markdown table."""

import argparse
import os
import pkgutil
import platform
import sqlite3
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from . import against, fts5, sections, table
from .workbench import Workbench

SECTIONS = {
    found.name: import_module(f"{sections.__name__}.{found.name}") for found in pkgutil.iter_modules(sections.__path__)
}


def at_least(least):
    def number(text):
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be at least {least}")
        return int(text)

    return number


def parse_arguments():
    parser = argparse.ArgumentParser(
        "python3 -m tests.bench",
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:12}{module.__doc__}" for name, module in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="the sections to run (default: all)")
    sizes_help = "messages in each archive (default: 1000 100000)"
    parser.add_argument("--sizes", nargs="+", type=at_least(100), default=[1000, 100_000], metavar="N", help=sizes_help)
    parser.add_argument("--runs", type=at_least(1), default=30, help="rounds of each timed command (default: 30)")
    parser.add_argument("--seed", type=int, default=1, help="of the messages and questions (default: 1)")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="work here, and keep built archives for next time")
    against_help = "in place of the sections, time capture, ask and hook against those of another checkout"
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help=against_help)
    args = parser.parse_args()
    if args.against and args.sections:
        parser.error("--against takes no sections")
    if args.against and not (args.against / "bin" / "pu").is_file():
        parser.error(f"{args.against} is not a checkout of pu: it has no bin/pu")
    for name in args.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}; choose from {', '.join(SECTIONS)}")
    return args


def measure_sections(bench, names):
    for name in names:
        if getattr(SECTIONS[name], "NEEDS_FTS5", False) and not fts5.available():
            print(f"Skipping {name}: this Python's SQLite has no FTS5.", file=sys.stderr)
            continue
        print(f"Measuring {name}", file=sys.stderr)
        yield from SECTIONS[name].measure(bench)


def main():
    args = parse_arguments()
    if sys.platform == "win32":
        sys.exit("The benchmark needs Linux or macOS.")
    kept = args.keep and args.keep.resolve()
    if kept:
        kept.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="pu-bench-", dir=kept) as scratch:
        bench = Workbench(kept or Path(scratch), Path(scratch), sorted(set(args.sizes)), args.seed, args.runs)
        if args.against:
            rows = against.measure(bench, args.against.resolve())
        else:
            rows = list(measure_sections(bench, args.sections or SECTIONS))
    print(
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {platform.system()} "
        f"{platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}; "
        f"seed {args.seed}, {args.runs} runs.\n"
    )
    print(table.heading(bench.sizes), *map(table.render, rows), sep="\n")


if __name__ == "__main__":
    main()
