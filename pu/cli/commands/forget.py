"""`pu forget`: erase a record for good."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.summaries import record_noun
from pu.cli.render.terminal import Page, plural
from pu.model.errors import NotFoundError

if TYPE_CHECKING:
    from pu.upkeep.forget.request import Forgotten


def forget_arguments(parser: Parser) -> None:
    parser.add_argument("id", metavar="ID", help="a capture, a claim, an import's batch, or an entity or its name")
    parser.add_argument("--mentions", action="store_true", help="for an entity: also whatever names it")
    arguments.add_apply(parser)


def forget(console: Console, args: Namespace) -> None:
    try:
        done = console.archive.forget(args.id, apply=args.apply, mentions=args.mentions)
    except NotFoundError as error:
        if error.code != "no-entity":
            raise
        hint = f"{error.hint} To forget words, find their id with `pu log --grep TEXT`."
        raise NotFoundError(error.code, error.cause, hint, name=args.id) from None
    if done.applied and not (console.quiet or console.json or console.terminal):  # A pipeline gets only the id.
        console.has_written = True
        console.print(done.id)
        for line in filter(None, console.render(lambda page: _draw_forgotten(page, done)).splitlines()):
            console.remark(line)
    elif done.snapshots or not console.quiet or not args.apply:
        # --quiet hides neither a dry run, which would look as if it had been done, nor snapshots with the words.
        console.show(done, lambda page: _draw_forgotten(page, done))


def _draw_forgotten(page: Page, done: Forgotten) -> None:
    from pu.upkeep.forget.summary import INCIDENTAL, NAMES_IT

    listed = {kind: count for kind, count in done.counts.items() if kind not in INCIDENTAL}
    parts = [plural(count, record_noun(kind)) for kind, count in listed.items()]
    if others := sum(done.counts.values()) - sum(listed.values()):
        parts.append(plural(others, "related record"))
    if not done.counts:
        page.line("That was forgotten already.")
    elif done.applied:
        page.line(f"Forgotten: {', '.join(parts)}.")
    else:
        page.line(f"This would erase {', '.join(parts)}:")
        page.table(((page.id(item.id), record_noun(item.type), item.text) for item in done.erased), "  ", cut=True)
        if more := sum(listed.values()) - len(done.erased):
            page.line(f"  and {more:,} more")
    if done.kept:
        page.heading("These stay")
        page.table(((page.id(item.id), item.type, item.text) for item in done.kept), "  ")
        if any(item.text == NAMES_IT for item in done.kept) and not done.applied:
            page.line("  --mentions erases what names it too.")
    if done.snapshots:
        afterwards = "still hold the words: cut a new one, then delete them" if done.applied else "hold the words too"
        page.heading(f"These snapshots {afterwards}")
        page.table(((path,) for path in done.snapshots), "  ")
    if done.counts and not done.applied:
        page.line()
        page.line("Nothing has changed. --apply erases it for good, and cannot be undone.")


HANDLERS = {"forget": Handler(forget, forget_arguments)}
