"""`pu pending`, `confirm` and `reject`: the changes that wait for the person."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.decisions import ask_about_proposal, draw_proposal, report_decisions
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page, plural


def pending_arguments(parser: Parser) -> None:
    parser.add_argument("--list", action="store_true", help="only list them, even in a terminal")
    arguments.add_quiet(parser, "print nothing when nothing waits, for cron")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def pending(console: Console, args: Namespace) -> None:
    if args.quiet:
        console.archive.require()
    proposals = console.archive.pending(as_of=args.as_of)
    if console.quiet and not proposals:
        return
    only_list = args.list or args.as_of or console.json or console.jsonl or console.quiet
    if proposals and console.interactive and console.terminal and not only_list:
        _ask_about_each(console, len(proposals))
        return

    def draw(page: Page) -> None:
        for proposal in proposals:
            draw_proposal(page, proposal)
        page.line("Settle them with `pu confirm ID` or `pu reject ID`." if proposals else "Nothing is waiting.")
        if any(proposal.can_keep_both for proposal in proposals):
            page.line("`pu confirm ID --keep-both` keeps the old value beside the new.")

    console.show_list("proposals", proposals, draw)


def _ask_about_each(console: Console, count: int) -> None:
    console.print(f"{plural(count, 'proposal')} waiting.")
    seen: set[str] = set()
    # Each answer may make a rival stale, so the list is read again.
    while proposal := next((p for p in console.archive.pending() if p.id not in seen), None):
        seen.add(proposal.id)
        console.print("")
        answer, decided = ask_about_proposal(console, proposal, "[s]kip, [q]uit")
        if decided:
            report_decisions(console, [decided])
        if answer == "quit":
            break


def reject_arguments(parser: Parser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="proposals, as `pu pending` shows them")
    arguments.add_reason(parser)


def reject(console: Console, args: Namespace) -> None:
    report_decisions(console, console.archive.decide(args.ids, accept=False, reason=args.reason))


def confirm_arguments(parser: Parser) -> None:
    reject_arguments(parser)
    parser.add_argument("--force", action="store_true", help="even if what it replaces has changed since")
    parser.add_argument("--keep-both", action="store_true", help="keep the old value beside the new")


def confirm(console: Console, args: Namespace) -> None:
    decided = console.archive.decide(
        args.ids, accept=True, force=args.force, reason=args.reason, keep_both=args.keep_both
    )
    report_decisions(console, decided)


HANDLERS = {
    "pending": Handler(pending, pending_arguments),
    "confirm": Handler(confirm, confirm_arguments),
    "reject": Handler(reject, reject_arguments),
}
