"""`pu log`: list captures, or the conversations that they belong to."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.captures import draw_captures, draw_whole_captures
from pu.cli.render.terminal import Page, plural
from pu.model.errors import UsageError

if TYPE_CHECKING:
    from pu.recall.log import Session

_USUAL_COUNT = 20
_SHARED_FILTERS = ("since", "until", "speaker", "grep", "entity", "underived", "as_of")


def log_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "-n",
        type=arguments.count,
        help=f"the latest N; 0 is all (default: {_USUAL_COUNT}, or all of a period or session)",
    )
    arguments.add_span(parser)
    add("--session", help="only this conversation")
    add("--speaker", help="only this speaker")
    add("--entity", help="only captures that name this entity, or are quoted about it")
    add("--underived", action="store_true", help="only captures that nothing rests on")
    holding = "only captures that hold this text, in any case; may repeat; exit 1 if none"
    add("--grep", metavar="TEXT", action="append", help=holding)
    parser.add_exclusive_switches(
        {
            "--full": "print whole texts (the default in a terminal, for a period or session)",
            "--oneline": "print one line for each capture",
            "--sessions": "list the conversations instead",
        }
    )
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def log(console: Console, args: Namespace) -> int:
    is_read_whole = any(given is not None for given in (args.since, args.until, args.session))
    limit = args.n
    if limit is None:
        limit = 0 if is_read_whole else _USUAL_COUNT
    fetched = limit + 1 if limit else 0  # One more than will be shown, to learn whether any were left out.
    filters = {name: getattr(args, name) for name in _SHARED_FILTERS}
    if args.sessions:
        if args.session is not None:
            raise UsageError("usage", "--sessions lists conversations, and --session reads one.", "Give one of them.")
        sessions = console.archive.sessions(fetched, **filters)
        console.show_list("sessions", sessions[-limit:], lambda page: _draw_sessions(page, sessions[-limit:]))
        count = len(sessions)
    else:
        captures = console.archive.log(fetched, session=args.session, **filters)
        in_full = args.full or (is_read_whole and console.terminal and not args.oneline)
        draw = draw_whole_captures if in_full else draw_captures
        console.show_list("captures", captures[-limit:], lambda page: draw(page, captures[-limit:]))
        count = len(captures)
    if not console.json and not console.jsonl:
        if 0 < limit < count:
            console.remark(f"These are the latest {limit:,}; -n 0 shows all.")
        elif not count and console.archive.exists():
            console.remark("No conversations match." if args.sessions else "No captures match.")
    return 1 if args.grep and not count else 0


def _draw_sessions(page: Page, sessions: list[Session]) -> None:
    """The name is never cut, since it is what --session takes."""
    for session in sessions:
        days = dict.fromkeys(at.day() if at else "undated" for at in (session.first, session.last))
        details = page.style(f"{' to '.join(days)}, {plural(session.captures, 'capture')}", "dim")
        page.line(page.join(page.style(session.session, "id"), details, gap="  "))
        speakers = f"({', '.join(session.speakers)}) " if session.speakers else ""
        page.table([[speakers + session.opening]], "  ", cut=True)


HANDLERS = {"log": Handler(log, log_arguments)}
