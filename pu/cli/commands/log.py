"""`pu log`: list captures."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.captures import draw_captures


def log_arguments(parser: Parser) -> None:
    parser.add_argument("-n", type=arguments.count, default=20, help="the latest N; 0 is all (default: 20)")
    arguments.add_span(parser)
    parser.add_argument("--session", help="only this conversation")
    parser.add_argument("--speaker", help="only this speaker")
    parser.add_argument("--entity", help="only captures that name this entity, or are quoted about it")
    parser.add_argument("--underived", action="store_true", help="only captures that nothing rests on")
    parser.add_argument("--grep", metavar="TEXT", help="only captures that hold this text, in any case; exit 1 if none")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def log(console: Console, args: Namespace) -> int:
    # One more than will be shown is fetched, to learn whether any were left out.
    count = args.n + 1 if args.n else 0
    found = console.archive.log(
        count,
        since=args.since,
        until=args.until,
        session=args.session,
        speaker=args.speaker,
        grep=args.grep,
        entity=args.entity,
        underived=args.underived,
        as_of=args.as_of,
    )
    shown = found[-args.n :]
    console.show_list("captures", shown, lambda page: draw_captures(page, shown))
    if not console.json and not console.jsonl:
        if len(found) > len(shown):
            console.remark(f"These are the latest {len(shown):,}; -n 0 shows all.")
        elif not found and console.archive.exists():
            console.remark("No captures match.")
    return 1 if args.grep is not None and not found else 0


HANDLERS = {"log": Handler(log, log_arguments)}
