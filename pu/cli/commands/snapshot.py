"""snapshot and restore."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render.terminal import Page, moment, plural, size
from pu.model.errors import UsageError

if TYPE_CHECKING:
    from pu.upkeep.backup.restore import Restored
    from pu.upkeep.backup.snapshot import Listing, SnapshotResult

_SHOWN = 20
_NOT_DUE = {"unchanged": "nothing has changed since", "too-soon": "it is less than seven days since"}


def snapshot_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--to", metavar="DIR", help="write it in this folder, best on another disk (default: backups/)")
    parser.add_argument("--if-due", action="store_true", help="only if seven days have passed and something changed")
    parser.add_argument("--keep", type=arguments.count, metavar="N", help="then prune all but the newest N good ones")
    parser.add_argument("--list", action="store_true", help="list and check the snapshots instead")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def snapshot(console: Console, args: Namespace) -> None:
    if args.list:
        if args.if_due or args.keep is not None:
            raise UsageError("usage", "--list cuts and prunes nothing.", "Leave out --if-due and --keep.")
        rows = [row for row in console.archive.snapshots(args.to) if not console.quiet or row.state == "damaged"]
        if rows or not console.quiet:
            console.show_list("snapshots", rows, lambda page: _draw_list(page, rows))
        return
    cut = console.archive.snapshot(args.to, if_due=args.if_due, keep=args.keep)
    if console.quiet:
        return
    if console.json or console.jsonl:
        console.dump(cut)
    elif console.terminal:
        console.show(cut, lambda page: page.table((sentence,) for sentence in _account(cut)))
    else:  # A pipeline gets only the path.
        for sentence in _account(cut)[bool(cut.path) :]:
            console.remark(sentence)
        if cut.path:
            console.print(cut.path)


def _account(cut: SnapshotResult) -> list[str]:
    if cut.path:
        first = f"Wrote and verified {cut.path}: {plural(cut.transactions or 0, 'transaction')}, {size(cut.size or 0)}."
    else:
        first = f"No snapshot was cut: {_NOT_DUE[cut.reason or '']} {cut.latest}."
    return [first, *(f"Pruned {path}." for path in cut.pruned)]


def _draw_list(page: Page, rows: list[Listing]) -> None:
    if not rows:
        page.line("There are no snapshots. `pu snapshot` cuts one.")
    page.table(
        (
            moment(row.created) if row.created else "?",
            plural(row.transactions, "transaction") if row.transactions else "?",
            size(row.size),
            page.style(row.state, {"good": "good", "damaged": "bad"}.get(row.state, "warn")),
            row.path,
        )
        for row in rows
    )


def restore_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("snapshot", metavar="SNAPSHOT", help="its path, or its name in `pu snapshot --list`")
    scope = "data: the ledger and blobs (default); code: pu.pyz in the archive's root; all: both"
    parser.add_argument("--scope", choices=("code", "data", "all"), default="data", help=scope)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="only say what would change (default)")
    mode.add_argument("--apply", action="store_true", help="do it, keeping what it replaces under backups/")
    arguments.add_quiet(parser)


def restore(console: Console, args: Namespace) -> None:
    result = console.archive.restore(args.snapshot, scope=args.scope, apply=args.apply)
    if not console.quiet or not args.apply:  # Silence would pass for having done it.
        console.show(result, lambda page: _draw_restore(page, result, console.root))


def _draw_restore(page: Page, result: Restored, root: str) -> None:
    done = result.applied
    page.line(f"{result.snapshot} is sound. It was cut {moment(result.created)}.")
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
        shown = result.set_aside[-_SHOWN:]
        if len(result.set_aside) > _SHOWN:
            page.line("  ", page.style(f"The last {_SHOWN}; --json lists them all.", "dim"))
        rows = ((page.style(one.id[:8], "id"), moment(one.recorded), one.type, one.text) for one in shown)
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
