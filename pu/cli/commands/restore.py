"""`pu restore`: put a snapshot back."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections import Counter
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page, local_minute, plural
from pu.model.records import SHORT_ID

if TYPE_CHECKING:
    from pu.upkeep.backup.restore import Restored

_NEWER_RECORDS_SHOWN = 20


def restore_arguments(parser: Parser) -> None:
    which = "its path, its name in `pu snapshot --list`, a folder to take the last of, or - for stdin"
    parser.add_argument("snapshot", metavar="SNAPSHOT", help=which)
    scope = "data: the ledger and blobs (default); code: pu.pyz in the archive's root; all: both"
    parser.add_argument("--scope", choices=("code", "data", "all"), default="data", help=scope)
    parser.add_exclusive_switches(
        {
            "--dry-run": "only say what would change (default)",
            "--apply": "do it, keeping what it replaces under backups/",
        }
    )
    arguments.add_quiet(parser)


def restore(console: Console, args: Namespace) -> None:
    source = sys.stdin.buffer if args.snapshot == "-" else args.snapshot
    result = console.archive.restore(source, scope=args.scope, apply=args.apply)
    if (
        not console.quiet or not args.apply
    ):  # A quiet dry run still speaks, as silence would look as if it had been done.
        console.show(result, lambda page: _draw_restore(page, result, console.root))


def _draw_restore(page: Page, result: Restored, root: str) -> None:
    done = result.applied
    which = "The piped snapshot" if result.snapshot == "-" else result.snapshot
    page.line(f"{which} is sound. It was cut {local_minute(result.created)}.")
    if result.other_archive and result.scope != "code":
        page.line(page.style(f"It is not a snapshot of the archive that {'was' if done else 'is'} in {root}.", "warn"))
    if result.changes:
        page.heading(f"{'Changed' if done else 'Would change'} in {root}")
        blobs = Counter(action for action, path in result.changes if path.startswith("sources/"))
        named = [(action, path) for action, path in result.changes if not path.startswith("sources/")]
        page.table([*named, *((action, plural(count, "blob")) for action, count in sorted(blobs.items()))], "  ")
    if result.set_aside:
        kinds = Counter(record.type for record in result.set_aside)
        page.heading(
            f"{'Set' if done else 'Would set'} aside {plural(len(result.set_aside), 'newer record')}: "
            + ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
        )
        shown = result.set_aside[-_NEWER_RECORDS_SHOWN:]
        if len(result.set_aside) > _NEWER_RECORDS_SHOWN:
            page.line("  ", page.style(f"The last {_NEWER_RECORDS_SHOWN}; --json lists them all.", "dim"))
        rows = ((page.style(one.id[:SHORT_ID], "id"), local_minute(one.recorded), one.type, one.text) for one in shown)
        page.table(rows, "  ", cut=True)
    page.line()
    if result.still_forgotten:
        page.line(f"Forgotten since it was cut, and not brought back: {plural(result.still_forgotten, 'record')}.")
    if result.kept:
        page.line(f"What was replaced is kept in {result.kept}.")
    if not result.changes:
        page.line("The archive already matches it.")
    else:
        page.line("Restored." if done else "This was a dry run. Add --apply to do it; what it replaces is kept.")


HANDLERS = {"restore": Handler(restore, restore_arguments)}
