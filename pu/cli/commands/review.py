"""review, reweight and forget."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render.terminal import Page, plural
from pu.model.errors import NotFoundError

if TYPE_CHECKING:
    from pu.upkeep.forget.request import Forgotten

NOUNS = {
    "batch": "import",
    "file": "file record",
    "original": "kept original",
    "followup": "follow-up",
    "feedback": "feedback record",
    "lexicon": "lexicon record",
}


def review_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 1 if there is a finding")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def review(console: Console, args: Namespace) -> int:
    from pu.cli.commands.validate import draw_report
    from pu.upkeep.findings import Report

    found = console.archive.review()
    console.status = int(args.strict and bool(found.findings))

    def draw(page: Page) -> None:
        draw_report(page, Report(found.status, found.findings, found.checked))
        if found.corrected:
            page.heading("Corrected most")
            page.table((f"{one.times}×", page.id(one.id), one.subject) for one in found.corrected)

    if found.findings or not console.quiet:
        console.show_list("findings", found.findings, draw, found)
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
        for batch, captures, claims in done.batches:
            page.line("import ", page.id(batch), f"  {plural(captures, 'capture')}, {plural(claims, 'claim')}")
        if not done.batches:
            page.line("Nothing is due to fade.")
        elif done.applied:
            page.line("These imported records have faded. They leave `survey`, and stay searchable.")
        else:
            page.line("These imported records would fade. Nothing has changed; --apply does it.")

    if not console.quiet or (done.batches and not done.applied):  # Silence would pass for having done it.
        console.show(done, draw)


def forget_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a capture, a claim, an import's batch, or an entity or its name")
    parser.add_argument("--mentions", action="store_true", help="for an entity: also whatever names it")
    _add_apply(parser)


def _draw_forgotten(page: Page, done: Forgotten) -> None:
    from pu.upkeep.forget.request import INCIDENTAL

    listed = {kind: count for kind, count in done.counts.items() if kind not in INCIDENTAL}
    parts = [plural(count, NOUNS.get(kind, kind)) for kind, count in listed.items()]
    if others := sum(done.counts.values()) - sum(listed.values()):
        parts.append(plural(others, "related record"))
    if not done.counts:
        page.line("That was forgotten already.")
    elif done.applied:
        page.line(f"Forgotten: {', '.join(parts)}.")
    else:
        page.line(f"This would erase {', '.join(parts)}:")
        page.table(((page.id(i.id), NOUNS.get(i.type, i.type), i.text) for i in done.erased), "  ", cut=True)
        if more := sum(listed.values()) - len(done.erased):
            page.line(f"  and {more:,} more")
    if done.kept:
        page.heading("These stay")
        page.table(((page.id(item.id), item.type, item.text) for item in done.kept), "  ")
        if any(item.text == "names it" for item in done.kept) and not done.applied:
            page.line("  --mentions erases what names it too.")
    if done.snapshots:
        afterwards = "still hold the words: cut a new one, then delete them" if done.applied else "hold the words too"
        page.heading(f"These snapshots {afterwards}")
        page.table(((path,) for path in done.snapshots), "  ")
    if done.counts and not done.applied:
        page.line()
        page.line("Nothing has changed. --apply erases it for good, and cannot be undone.")


def forget(console: Console, args: Namespace) -> None:
    try:
        done = console.archive.forget(args.id, apply=args.apply, mentions=args.mentions)
    except NotFoundError as error:
        if error.code != "no-entity":
            raise
        hint = f"{error.hint} To forget words, find their id with `pu log --grep TEXT`."
        raise NotFoundError(error.code, error.cause, hint) from None
    if done.applied and not (console.quiet or console.json or console.terminal):  # A pipeline gets only the id.
        console.kept = True
        console.print(done.id)
        for line in filter(None, console.render(lambda page: _draw_forgotten(page, done)).splitlines()):
            console.remark(line)
    elif done.snapshots or not console.quiet or not args.apply:  # Silence would pass for having done it.
        console.show(done, lambda page: _draw_forgotten(page, done))
