"""import."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.page import plural


def import_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="JSONL, a JSON array or CSV with a text column; - is stdin")
    add("--me", metavar="NAME", help="your name among the speakers")
    add("--encoding", help="the files' text encoding, if pu cannot tell")
    add("--date-order", choices=("dmy", "mdy"), help="how to read 03/04/2024, if pu cannot tell")
    add("--private", action="store_true", help="never show these messages to an agent")
    add("--dry-run", action="store_true", help="say what would be added, and write nothing")
    arguments.add_quiet(parser)


def _progress_line(done: int, total: int | None) -> str:
    if total is None:
        return f"Reading: {done:,} messages"
    return f"[{'#' * (30 * done // total):.<30}] {100 * done // total:3}%  {done:,} of {total:,}"


def import_(console: Console, args: Namespace) -> None:
    def draw_progress(done: int, total: int | None) -> None:
        console.progress(_progress_line(done, total))

    watched = sys.stderr.isatty() and not console.quiet
    options = {name: getattr(args, name) for name in ("me", "encoding", "date_order", "private", "dry_run")}
    paths = [sys.stdin.buffer if path == "-" else path for path in args.paths]
    try:
        result = console.archive.import_files(paths, progress=draw_progress if watched else None, **options)
    finally:
        console.progress("")
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in result.reasons.items())
    summary = f"{'Would add' if result.dry_run else 'Added'} {plural(result.added, 'message')}"
    summary += f"; skipped {result.skipped:,} ({reasons})." if result.skipped else "."
    if not result.added and not result.skipped:
        console.remark("The file holds no messages.")
    if args.private and (earlier := result.reasons.get("already imported")):
        console.remark(f"--private does not change the {plural(earlier, 'message')} imported before.")
    if console.quiet and not console.json:
        return
    batch = [result.batch] if result.batch else []
    console.wrote(
        result, batch, lambda page: page.line(summary, *(page.join(" Batch ", page.id(b), ".") for b in batch))
    )
    if not console.json and not console.terminal:
        console.remark(summary)
