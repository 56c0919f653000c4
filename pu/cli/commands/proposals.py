"""`pu pending`, `confirm` and `reject`: the changes that wait for the person."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.decisions import ask_about_chain, ask_about_proposal, draw_chain, draw_proposal, report_decisions
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page, plural

if TYPE_CHECKING:
    from pu.facts.claims.proposals import Proposal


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
        for group in _grouped(proposals):
            if len(group) > 1:
                draw_chain(page, group)
            else:
                draw_proposal(page, group[0])
        page.line("Settle them with `pu confirm ID` or `pu reject ID`." if proposals else "Nothing is waiting.")
        if any(proposal.chain for proposal in proposals):
            page.line("Add `--chain` to settle the whole chain that ID is in.")
        if any(proposal.can_keep_both for proposal in proposals):
            page.line("`pu confirm ID --keep-both` keeps the old value beside the new.")

    console.show_list("proposals", proposals, draw)


def _grouped(proposals: list[Proposal]) -> list[list[Proposal]]:
    """Each chain, earliest step first, and each other proposal by itself."""
    groups: dict[str, list[Proposal]] = {}
    for proposal in proposals:
        groups.setdefault(proposal.chain or proposal.id, []).append(proposal)
    return [sorted(group, key=lambda proposal: proposal.step or 0) for group in groups.values()]


def _ask_about_each(console: Console, count: int) -> None:
    console.print(f"{plural(count, 'proposal')} waiting.")
    seen: set[str] = set()
    one_by_one: set[str] = set()  # The steps of chains that the person would not settle whole.
    # Each answer may make a rival stale, so the list is read again.
    while unseen := [proposal for proposal in console.archive.pending() if proposal.id not in seen]:
        group = _grouped(unseen)[0]
        ids = {proposal.id for proposal in group}
        console.print("")
        if len(group) > 1 and one_by_one.isdisjoint(ids):
            answer, decisions = ask_about_chain(console, group)
            (one_by_one if answer == "each" else seen).update(ids)
        else:
            answer, decided = ask_about_proposal(console, group[0], "[s]kip, [q]uit")
            decisions = [decided] if decided else []
            seen.add(group[0].id)
        if decisions:
            report_decisions(console, decisions)
        if answer == "quit":
            break


def reject_arguments(parser: Parser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="proposals, as `pu pending` shows them")
    parser.add_argument("--chain", action="store_true", help="with the other proposals in its field's chain")
    arguments.add_reason(parser)


def reject(console: Console, args: Namespace) -> None:
    report_decisions(console, console.archive.decide(args.ids, accept=False, reason=args.reason, chain=args.chain))


def confirm_arguments(parser: Parser) -> None:
    reject_arguments(parser)
    parser.add_argument("--force", action="store_true", help="even if what it replaces has changed since")
    parser.add_argument("--keep-both", action="store_true", help="keep the old value beside the new")


def confirm(console: Console, args: Namespace) -> None:
    decided = console.archive.decide(
        args.ids, accept=True, force=args.force, reason=args.reason, keep_both=args.keep_both, chain=args.chain
    )
    report_decisions(console, decided)


HANDLERS = {
    "pending": Handler(pending, pending_arguments),
    "confirm": Handler(confirm, confirm_arguments),
    "reject": Handler(reject, reject_arguments),
}
