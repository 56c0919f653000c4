"""`pu hook`, as help and completion see it. `pu.cli.hook_process` runs it, without a parser."""

from __future__ import annotations

from argparse import Namespace

from pu.cli.console import Console
from pu.cli.hook_process import run_hook
from pu.cli.parser import Handler, Parser


def hook_arguments(parser: Parser) -> None:
    parser.add_argument("--catch-up", action="store_true", help="read no event; finish the index and take the spool")


def hook(console: Console, args: Namespace) -> None:
    """`run_hook`, for a caller that has parsed the arguments."""
    run_hook(console, ["--catch-up"] if args.catch_up else [])


HANDLERS = {"hook": Handler(hook, hook_arguments)}
