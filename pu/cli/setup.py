"""setup."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from pu.cli.console import Console
from pu.store import home


def setup_home_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the folder; with none, the one in use is shown")


def setup_home(console: Console, args: Namespace) -> None:
    if args.path is None:
        console.show({"home": console.root}, lambda page: page.line(console.root))
        return
    root = home.save_home(args.path)
    console.show({"home": root}, lambda page: page.line(f"The archive's default home is now {root}."))
    if os.environ.get("PU_HOME") and home.locate() != root:
        console.remark(f"PU_HOME is set, and comes first: {home.locate()}.")
