"""`pu close`: say why nothing is derived from an open capture."""

from __future__ import annotations

from argparse import Namespace

from pu.cli.console import Console
from pu.cli.parser import Handler, Parser


def close_arguments(parser: Parser) -> None:
    parser.add_argument("capture", metavar="CAPTURE", help="an open capture, as `pu check` shows it")
    parser.add_argument("--reason", required=True, help='such as "nothing new, see 3f9a1c07"')


def close(console: Console, args: Namespace) -> None:
    closed = console.archive.close(args.capture, args.reason)
    text = " is closed." if closed.changed else " was not open."
    console.wrote(closed, [closed.id], lambda page: page.line(page.id(closed.id), text))


HANDLERS = {"close": Handler(close, close_arguments)}
