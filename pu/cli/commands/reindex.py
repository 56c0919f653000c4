"""`pu reindex`: build the index anew from the ledger."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import plural


def reindex_arguments(parser: Parser) -> None:
    arguments.add_quiet(parser)


def reindex(console: Console, args: Namespace) -> None:
    captures = console.archive.reindex()
    if not console.quiet:
        console.show({"captures": captures}, lambda page: page.line(f"Indexed {plural(captures, 'capture')}."))


HANDLERS = {"reindex": Handler(reindex, reindex_arguments)}
