"""`pu review`: what looks wrong or has waited long."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.findings import draw_report
from pu.cli.render.terminal import Page
from pu.cli.suggestion_hints import say_how_many_wait


def review_arguments(parser: Parser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 if there is a finding")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def review(console: Console, args: Namespace) -> int:
    found = console.archive.review()
    console.status = 1 if args.strict and found.findings else 0

    def draw(page: Page) -> None:
        draw_report(page, found)
        if found.corrected:
            page.heading("Corrected most")
            page.table((f"{one.times}×", page.id(one.id), one.subject) for one in found.corrected)

    if found.findings or not console.quiet:
        console.show_list("findings", found.findings, draw, found)
    say_how_many_wait(console)
    return console.status


HANDLERS = {"review": Handler(review, review_arguments)}
