"""`pu check`: list the captures of a session that are still open."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.captures import draw_captures
from pu.cli.render.terminal import Page


def check_arguments(parser: Parser) -> None:
    parser.add_argument("--session", help="only this conversation")
    arguments.add_quiet(parser, "print nothing when nothing is open")
    arguments.add_jsonl(parser)


def check(console: Console, args: Namespace) -> int:
    if args.quiet:
        console.archive.require()
    captures = console.archive.check(args.session)

    def draw(page: Page) -> None:
        draw_captures(page, captures)
        page.line("Derive a claim from each, or `pu close ID --reason TEXT`." if captures else "Nothing is open.")

    console.status = 1 if captures else 0
    if captures or not console.quiet:
        console.show_list("open", captures, draw)
    return console.status


HANDLERS = {"check": Handler(check, check_arguments)}
