"""`pu revert`: take a record back, or bring it back again."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.decisions import report_decisions
from pu.cli.parser import Handler, Parser


def revert_arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="what to take back, as `pu history` or the write itself shows it")
    arguments.add_reason(parser)
    arguments.add_key(parser)


def revert(console: Console, args: Namespace) -> None:
    report_decisions(console, [console.archive.revert(args.id, reason=args.reason, key=args.key)])


HANDLERS = {"revert": Handler(revert, revert_arguments)}
