"""pending, confirm, reject, revert, resolve and policy."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render import one_line
from pu.cli.render.terminal import Page, plural
from pu.facts.claims.proposals import Decided, Proposal
from pu.model.errors import PuError, UsageError
from pu.model.records import jsonable

_NOUNS = {"step": "follow-up's last step", "trait": "change of type or privacy", "field": "field alias"}


def draw_proposal(page: Page, proposal: Proposal) -> None:
    claim = proposal.claim
    source = page.style(f"{claim.source_layer}, confidence {claim.confidence:g}", "dim")
    subject = page.style(" · ".join(filter(None, (claim.entity, claim.field))), "bold")
    page.line(page.join(page.id(claim.id), subject, source, page.style("stale" * proposal.stale, "bad"), gap="  "))
    rows = [
        ("old", page.join(one_line.value(old), page.style(one_line.dates(old), "dim"), gap="  "))
        for old in proposal.displaced
    ]
    new = one_line.value(claim) if claim.kind == "PATCH" else one_line.what(claim, entity=False)
    rows.append(("new", page.join(page.style(new, "good"), page.style(one_line.dates(claim), "dim"), gap="  ")))
    rows += [("quote", one_line.quote(page, quote)) for quote in claim.quotes]
    rows += [("doubt", one_line.doubts(page, claim))] if claim.flags else []
    page.table(((page.style(name, "dim"), text) for name, text in rows), "  ")


def put_to_person(console: Console, proposal: Proposal, choices: str) -> tuple[str, Decided | None]:
    """Show a proposal and act on the answer, which is returned too. The archive is not locked meanwhile."""
    sys.stdout.flush()
    sys.stderr.write(console.render(lambda page: draw_proposal(page, proposal)))
    answer = "?"
    while answer not in ("y", "yes", "n", "no", "", "s", "skip", "q", "quit"):
        try:
            sys.stderr.write(f"Apply it? {choices}: ")
            sys.stderr.flush()
            typed = sys.stdin.buffer.readline()
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The proposal is kept, and waits in `pu pending`.") from None
        if not typed.endswith(b"\n"):  # Ctrl-D.
            sys.stderr.write("\n")
        answer = (typed.decode(errors="replace") or "q").strip().lower()
    try:
        if answer.startswith("y"):  # If it is stale, the person has just seen what it would displace now.
            return "y", console.archive.confirm(proposal.id, force=proposal.stale)
        return answer[:1], console.archive.reject(proposal.id) if answer.startswith("n") else None
    except PuError as error:
        if error.code not in ("stale", "expired", "already-decided"):
            raise
        console.remark(str(error))  # Something else got there while the person was thinking.
        return "s", None


def pending_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="only list them, even in a terminal")
    arguments.add_quiet(parser, "print nothing when nothing waits, for cron")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def pending(console: Console, args: Namespace) -> None:
    proposals = console.archive.pending(as_of=args.as_of)
    if console.quiet and not proposals:
        return
    only_list = args.list or args.as_of or console.json or console.jsonl or console.quiet
    if proposals and console.interactive and console.terminal and not only_list:
        _go_through(console, len(proposals))
        return

    def draw(page: Page) -> None:
        for proposal in proposals:
            draw_proposal(page, proposal)
        page.line(*["Settle them with `pu confirm ID` or `pu reject ID`."] if proposals else ["Nothing is waiting."])

    console.show_list("proposals", proposals, draw)


def _go_through(console: Console, count: int) -> None:
    console.print(f"{plural(count, 'proposal')} waiting.")
    seen: set[str] = set()
    # Each answer may make a rival stale, so the list is read again.
    while proposal := next((p for p in console.archive.pending() if p.id not in seen), None):
        seen.add(proposal.id)
        console.print("")
        answer, decided = put_to_person(console, proposal, "[y]es, [n]o, [s]kip, [q]uit")
        if decided:
            _report(console, [decided])
        if answer == "q":
            break


def _draw_decided(page: Page, decided: Decided) -> None:
    same = page.style("" if decided.changed else "(it was already)", "dim")
    if claim := decided.claim:
        state = page.style("RESOLVED", "good") if claim.reason == "resolved" else one_line.status(page, claim)
        page.line(page.join(state, *one_line.claim_row(page, claim), same, gap="  "))
        if claim.kind == "PATCH" and not claim.current:
            page.line("  now: ", one_line.value(decided.current) if decided.current else "no value")
    else:
        outcome = "is back" if decided.status == "APPLIED" else "is reverted"
        page.line(page.id(decided.id), f"  The {_NOUNS.get(decided.type, decided.type)} {outcome}.")


def _report(console: Console, results: list[Decided]) -> None:
    def draw(page: Page) -> None:
        for decided in results:
            _draw_decided(page, decided)

    console.wrote(jsonable(results[0]) | {"results": results}, [decided.id for decided in results], draw)
    for remark in (remark for decided in results for remark in decided.remarks):
        console.remark(remark)


def _add_reason(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", help="why, for the history")


def reject_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="proposals, as `pu pending` shows them")
    _add_reason(parser)


def reject(console: Console, args: Namespace) -> None:
    _report(console, console.archive.decide(args.ids, accept=False, reason=args.reason))


def confirm_arguments(parser: ArgumentParser) -> None:
    reject_arguments(parser)
    parser.add_argument("--force", action="store_true", help="even if what it replaces has changed since")


def confirm(console: Console, args: Namespace) -> None:
    _report(console, console.archive.decide(args.ids, accept=True, force=args.force, reason=args.reason))


def resolve_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the flag, as `pu history` shows it")
    _add_reason(parser)


def resolve(console: Console, args: Namespace) -> None:
    _report(console, [console.archive.resolve(args.id, reason=args.reason)])


def revert_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="what to take back, as `pu history` or the write itself shows it")
    _add_reason(parser)
    arguments.add_key(parser)


def revert(console: Console, args: Namespace) -> None:
    _report(console, [console.archive.revert(args.id, reason=args.reason, key=args.key)])


def policy_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "layer", metavar="SOURCE_LAYER", nargs="?", help="a source layer; with none, the policy is shown"
    )
    parser.add_argument("rule", nargs="?", choices=("allow", "ask"), help="allow holds over equal or lower authority")


def policy(console: Console, args: Namespace) -> None:
    if args.layer and not args.rule:
        raise UsageError("usage", "The rule is missing.", f"Type `pu policy {args.layer} allow`, or `ask`.")
    rules = console.archive.set_policy(args.layer, args.rule == "allow") if args.layer else console.archive.policy()
    rows = [(layer, "changes fields unasked" if allowed else "asks first") for layer, allowed in rules.items()]
    console.show({"policy": rules}, lambda page: page.table(rows))
