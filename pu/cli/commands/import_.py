"""import, pull and export."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.commands.review import NOUNS
from pu.cli.console import Console
from pu.cli.render.terminal import Page, moment, plural
from pu.importers.formats.registry import FORMATS
from pu.model import limits
from pu.model.errors import UsageError

if TYPE_CHECKING:
    from pu.importers.pipeline.run import Imported

_NOTICES = 20


def import_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, a folder or a zip; - is stdin")
    add("--format", help=f"if pu cannot tell: {', '.join(FORMATS)}")
    add("--me", metavar="NAME", help="your name among the speakers")
    add("--all", action="store_true", help="take all of a coding transcript, not only what is personal")
    add("--no-mask", action="store_true", help="leave keys and passwords in chats as they are")
    add("--keep-original", action="store_true", help="store the file itself too")
    add("--encoding", help="the files' text encoding, if pu cannot tell")
    add("--date-order", choices=("dmy", "mdy", "ymd"), help="how to read 03/04/2024, if pu cannot tell")
    add("--private", action="store_true", help="never show these messages to an agent")
    add("--dry-run", action="store_true", help="say what would be done, and write nothing")
    add("--undo", metavar="BATCH", help="withdraw an earlier import, and the claims that rest only on it")
    add("--list", action="store_true", help="list the earlier imports")
    arguments.add_jsonl(parser)
    arguments.add_quiet(parser)


def _progress_line(done: int, total: int | None) -> str:
    if total is None:
        return f"Reading: {done:,} messages"
    return f"[{'#' * (30 * done // total):.<30}] {100 * done // total:3}%  {done:,} of {total:,}"


def _skipped(reasons: dict[str, int]) -> str:
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return f"; skipped {sum(reasons.values()):,} ({listed})." if reasons else "."


def _summary(result: Imported) -> str:
    text = f"{'Would add' if result.dry_run else 'Added'} {plural(result.added, 'message')}"
    if named := [format for format in result.formats if format != "plain"]:
        text += f" ({', '.join(named)})"
    text += _skipped(result.reasons)
    text += f" Masked a secret in {result.masked:,}." if result.masked else ""
    text += f" Made {plural(result.claims, 'claim')}." if result.claims else ""
    return text + (f" {result.proposed:,} would change a value, and wait in `pu pending`." if result.proposed else "")


def _report(console: Console, result: object, batch: str | None, summary: str) -> None:
    """A pipeline gets the batch's id, and the summary as a remark."""
    if console.quiet:
        return
    ids = [batch] if batch else []
    console.wrote(result, ids, lambda page: page.line(summary, *(page.join(" Batch ", page.id(id), ".") for id in ids)))
    if not console.json and not console.terminal:
        console.remark(summary)


def import_(console: Console, args: Namespace) -> None:
    limits.only_one(**{"a path": args.paths or None, "--undo": args.undo, "--list": args.list})
    console.json |= console.jsonl and not args.list  # A single result is one line of JSON either way.
    if args.list:
        _list_imports(console)
    elif args.undo is not None:
        undone = console.archive.undo_import(args.undo, dry_run=args.dry_run)
        what = f"{plural(undone.captures, 'message')} and {plural(undone.claims, 'claim')}"
        text = f"{'Would withdraw' if undone.dry_run else 'Withdrew'} {what}. `pu forget` erases a batch for good."
        batch = None if undone.dry_run else undone.batch
        _report(console, undone, batch, text if undone.captures else "That import was undone already.")
    elif args.paths:
        _import_paths(console, args)
    else:
        raise UsageError("usage", "There is nothing to import.", "Name a file, a folder or a zip, or - for stdin.")


def _import_paths(console: Console, args: Namespace) -> None:
    def draw_progress(done: int, total: int | None) -> None:
        console.progress(_progress_line(done, total))

    watched = sys.stderr.isatty() and not args.quiet
    options = arguments.chosen(args, "format me all keep_original encoding date_order private dry_run")
    paths = [sys.stdin.buffer if path == "-" else path for path in args.paths]
    try:
        result = console.archive.import_files(
            paths, mask=not args.no_mask, progress=draw_progress if watched else None, **options
        )
    finally:
        console.progress("")
    for notice in result.notices[:_NOTICES]:
        console.remark(notice)
    if unshown := result.notices[_NOTICES:]:
        console.remark(f"Not shown: {plural(len(unshown), 'more notice')}. --json lists them all.")
    if args.private and (earlier := result.reasons.get("already imported")):
        console.remark(f"--private does not change the {plural(earlier, 'message')} imported before.")
    _report(console, result, result.batch, _summary(result))


def _list_imports(console: Console) -> None:
    found = console.archive.imports()

    def draw(page: Page) -> None:
        rows = []
        for one in found:
            names = ", ".join(file.name for file in one.files[:3]) + ", …" * (len(one.files) > 3)
            rows.append(
                (
                    page.id(one.batch),
                    moment(one.recorded),
                    plural(one.captures, "message"),
                    "undone" * one.undone,
                    names,
                )
            )
        page.table(rows or [("Nothing has been imported.",)], cut=True)

    console.show_list("imports", found, draw)


def pull_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="ARCHIVE_OR_SNAPSHOT", help="another archive's folder, or a snapshot of one")
    parser.add_argument("--dry-run", action="store_true", help="say what would be added, and write nothing")
    arguments.add_quiet(parser)


def pull(console: Console, args: Namespace) -> int:
    done = console.archive.pull(args.source, dry_run=args.dry_run)
    console.status = int(bool(done.damaged))
    kinds = ", ".join(plural(count, NOUNS.get(kind, kind)) for kind, count in done.counts.items())
    summary = f"{'Would add' if done.dry_run else 'Added'} {plural(done.added, 'record')}" + f" ({kinds})" * bool(kinds)
    summary += _skipped(done.reasons) + f" {plural(done.forgotten, 'forget')} came along." * bool(done.forgotten)
    _report(console, done, None, summary)
    if done.proposals:
        console.remark(f"Both archives changed a field: `pu pending` has {plural(done.proposals, 'change')} to settle.")
    if done.damaged:
        cause = f"{plural(done.damaged, 'place')} in {args.source} could not be read; the rest was taken."
        console.remark(f"{cause} If it is still being copied, pull again later; else validate it.")
    return console.status


def export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="the file, or the folder for Markdown (default: stdout)")
    add("-o", "--to", metavar="PATH", help="the same, as a flag")
    add("--format", help="jsonl, csv, markdown or ics (default: by PATH's ending, else jsonl)")
    add("--no-private", action="store_true", help="leave out whatever is private")
    add("--force", action="store_true", help="write over a file, or into a folder, that is there already")
    arguments.add_as_of(parser)
    arguments.add_quiet(parser)


def export(console: Console, args: Namespace) -> None:
    limits.only_one(**{"a path": args.path, "--to": args.to})
    path = args.path or args.to
    archive = console.archive.for_agent() if args.no_private else console.archive
    target = sys.stdout.buffer if path in (None, "-") else path
    done = archive.export(target, format=args.format, as_of=args.as_of, force=args.force)
    for notice in done.notices:
        console.remark(notice)
    if done.path and not console.quiet:
        counts = ", ".join(plural(count, name) for name, count in done.counts.items())
        console.show(done, lambda page: page.line(f"Wrote {counts} to {done.path}."))
