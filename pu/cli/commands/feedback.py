"""`pu feedback`: raise or lower a record in recall."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.model.vocabulary import VERDICTS


def feedback_arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="a capture or a claim")
    parser.add_argument("verdict", choices=VERDICTS, help="the first two raise it in recall; the last lowers it")
    parser.add_argument("--quote", metavar="TEXT", required=True, help="the user's own words about it")
    parser.add_argument("--source", metavar="CAPTURE", help="the capture that holds them (default: they are captured)")
    arguments.add_key(parser)


def feedback(console: Console, args: Namespace) -> None:
    noted = console.archive.feedback(args.id, args.verdict, args.quote, source=args.source, key=args.key)
    text = f" is noted as {noted.verdict}; its weight in recall is now {noted.weight:+}."
    console.wrote(noted, [noted.id], lambda page: page.line(page.id(noted.target), text))


HANDLERS = {"feedback": Handler(feedback, feedback_arguments)}
