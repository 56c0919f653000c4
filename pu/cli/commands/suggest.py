"""`pu suggest`: turn what plain notes state into people, facts, events and follow-ups."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.suggestions import draw_list, summary
from pu.cli.render.terminal import Page
from pu.derive.suggestions.suggestion import KINDS, Settled, Suggestions
from pu.model import limits
from pu.model.errors import UsageError
from pu.model.records import jsonable

_PAGE = 20
_NOTHING = "No suggestions wait."


def suggest_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("capture", metavar="CAPTURE", nargs="?", help="only what this capture states")
    add("-n", metavar="N", type=arguments.count, help=f"how many; 0 for all (default: {_PAGE} in a list)")
    add("--kind", choices=KINDS, help="only suggestions of this kind")
    arguments.add_span(parser)
    arguments.add_as_of(parser)
    add("--list", action="store_true", help="list them, even in a terminal")
    add("--accept", metavar="ID", nargs="+", action="extend", help="keep these, as your own confirmation")
    add("--value", metavar="TEXT", help="with --accept: keep this value, or name, in place of the one offered")
    add("--due", metavar="DATE", help="with --accept: when a follow-up falls due")
    add("--dismiss", metavar="ID", nargs="+", action="extend", help="never offer these again")
    arguments.add_jsonl(parser)


def suggest(console: Console, args: Namespace) -> None:
    decisions = {"--accept": args.accept, "--dismiss": args.dismiss}
    filters = {"a capture": args.capture, "-n": args.n, "--kind": args.kind, "--as-of": args.as_of}
    for name, given in (filters | {"--since": args.since, "--until": args.until}).items():
        limits.only_one(**decisions, **{name: given})
    if not args.accept and (args.value is not None or args.due is not None):
        raise UsageError("usage", "--value and --due go with --accept.", "Name the suggestion: --accept ID.")
    wants_list = args.list or args.as_of or console.json or console.jsonl
    if args.accept:
        _report(console, console.archive.accept(args.accept, value=args.value, due=args.due))
    elif args.dismiss:
        _report(console, console.archive.dismiss(args.dismiss))
    elif console.interactive and console.terminal and not wants_list:
        _go_through(console, args)
    else:
        _list(console, _waiting(console, args, _PAGE if args.n is None else args.n))


def _waiting(console: Console, args: Namespace, count: int) -> Suggestions:
    return console.archive.suggest(
        count, kind=args.kind, since=args.since, until=args.until, as_of=args.as_of, capture=args.capture
    )


def _list(console: Console, found: Suggestions) -> None:
    def draw(page: Page) -> None:
        if not found.suggestions:
            page.line(_NOTHING)
            return
        draw_list(page, found.suggestions)
        page.line()
        if found.total > len(found.suggestions) or not found.complete:
            total = f"{'' if found.complete else 'at least '}{found.total:,}"
            page.line(f"These are {len(found.suggestions):,} of {total}; -n 0 lists all.")
        page.line("Settle them with `pu suggest --accept ID` or `--dismiss ID`.")

    console.show_list("suggestions", found.suggestions, draw, found)


def _go_through(console: Console, args: Namespace) -> None:
    """Without -n, ever longer pages are fetched, so that the first question comes quickly in a large archive."""
    from pu.cli.suggestion_prompts import Session

    session = Session(console)
    count = _PAGE if args.n is None else args.n
    while True:
        found = _waiting(console, args, count)
        if args.n is None and found.complete and found.total > count:
            found = _waiting(console, args, 0)
        if not session.go_through(found.suggestions) or found.complete or args.n is not None:
            break
        count *= 2
    if session.answers:
        console.print(f"\nAccepted {session.answers['accepted']:,}, dismissed {session.answers['dismissed']:,}.")
        if session.answers["accepted"]:
            console.print_prose("See `pu replay`, `pu timeline` and `pu followup list`.")
    elif not found.suggestions:
        console.print(_NOTHING)


def _report(console: Console, results: list[Settled]) -> None:
    def draw(page: Page) -> None:
        page.table(
            (one.status.capitalize() if one.changed else "Unchanged", page.id(one.id), summary(one.suggestion))
            for one in results
        )

    console.wrote(jsonable(results[0]) | {"results": results}, [result.id for result in results], draw)
    for remark in (remark for result in results for remark in result.remarks):
        console.remark(remark)


HANDLERS = {"suggest": Handler(suggest, suggest_arguments)}
