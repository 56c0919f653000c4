"""`pu hook`, as help and completion see it. `pu.cli.hook_process` runs it, without a parser."""

from __future__ import annotations

from argparse import Namespace

from pu.cli.console import Console
from pu.cli.hook_process import run_hook
from pu.cli.parser import Handler, Parser


def hook_arguments(parser: Parser) -> None:
    parser.add_argument("--client", metavar="NAME", help="the client that sends the event, as `pu setup` names it")
    parser.add_argument("--catch-up", action="store_true", help="read no event; finish the index and take the spool")


def hook(console: Console, args: Namespace) -> None:
    """`run_hook`, for a caller that has parsed the arguments."""
    flags = [f"--home={console.home or ''}", f"--client={args.client or ''}"]
    run_hook(console, [*flags, "--catch-up"] if args.catch_up else flags)


HANDLERS = {"hook": Handler(hook, hook_arguments)}
