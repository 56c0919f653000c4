"""review, reweight and forget."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.page import Page, plural

if TYPE_CHECKING:
    from pu.upkeep.forget import Forgotten


def review_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 if there is a finding")
    arguments.add_quiet(parser)


def review(console: Console, args: Namespace) -> int:
    from pu.cli.upkeep import draw_report
    from pu.upkeep.findings import Report

    found = console.archive.review()
    console.status = int(args.strict and bool(found.findings))

    def draw(page: Page) -> None:
        draw_report(page, Report(found.status, found.findings, found.checked))
        if found.corrected:
            page.heading("Corrected most")
            page.table((f"{one.times}×", page.id(one.id), one.subject) for one in found.corrected)

    if found.findings or not console.quiet:
        console.show(found, draw)
    return console.status


def _add_apply(parser: ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--apply", action="store_true", help="do it")
    choice.add_argument("--dry-run", action="store_true", help="only say what would be done (the default)")
    arguments.add_quiet(parser)


def reweight_arguments(parser: ArgumentParser) -> None:
    _add_apply(parser)


def reweight(console: Console, args: Namespace) -> None:
    done = console.archive.reweight(apply=args.apply)

    def draw(page: Page) -> None:
        page.table((page.id(f.batch), plural(f.captures, "capture"), plural(f.claims, "claim")) for f in done.batches)
        if not done.batches:
            page.line("Nothing has gone 180 days without being confirmed, that has not faded already.")
        elif done.applied:
            page.line("These imported records have faded. They leave `survey`, and stay searchable.")
        else:
            page.line("These imported records would fade. Nothing has changed; --apply does it.")

    if not console.quiet:
        console.show(done, draw)


def forget_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a capture, a claim, an import's batch, or an entity or its name")
    parser.add_argument("--mentions", action="store_true", help="for an entity: also every capture that names it")
    _add_apply(parser)


def _draw_forgotten(page: Page, done: Forgotten) -> None:
    total = ", ".join(
        plural(count, f"{kind} record" if kind == "batch" else kind) for kind, count in done.counts.items()
    )
    if not done.counts:
        page.line("That was forgotten already.")
    else:
        page.line(f"Forgotten: {total}." if done.applied else f"This would erase {total}:")
    if not done.applied:
        page.table(((page.id(item.id), item.type, item.text) for item in done.erased), "  ", cut=True)
    if done.kept:
        page.heading("These stay")
        page.table(((page.id(item.id), item.type, item.text) for item in done.kept), "  ")
    if done.snapshots:
        page.heading("These snapshots still hold the words; delete them, and cut a new one")
        page.table(((path,) for path in done.snapshots), "  ")
    if done.counts and not done.applied:
        page.line()
        page.line("Nothing has changed. --apply erases it for good, and cannot be undone.")


def forget(console: Console, args: Namespace) -> None:
    done = console.archive.forget(args.id, apply=args.apply, mentions=args.mentions)
    if done.snapshots or not console.quiet:
        console.show(done, lambda page: _draw_forgotten(page, done))
