"""`pu pull`: add what another computer's archive has."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.summaries import record_noun, report_transfer, skipped_text
from pu.cli.render.terminal import plural

if TYPE_CHECKING:
    from pu.upkeep.pull.transfer import Pulled


def pull_arguments(parser: Parser) -> None:
    which = "another archive's folder, a snapshot of one, or - for a snapshot on stdin"
    parser.add_argument("source", metavar="ARCHIVE_OR_SNAPSHOT", help=which)
    parser.add_argument("--dry-run", action="store_true", help="say what would be added, and write nothing")
    arguments.add_quiet(parser)


def pull(console: Console, args: Namespace) -> int:
    done = console.archive.pull(sys.stdin.buffer if args.source == "-" else args.source, dry_run=args.dry_run)
    console.status = 1 if done.damaged else 0
    report_transfer(console, done, None, _summary(done))
    if done.proposals:
        console.remark(f"Both archives changed a field: `pu pending` has {plural(done.proposals, 'change')} to settle.")
    if done.damaged:
        cause = f"{plural(done.damaged, 'place')} in {args.source} could not be read; the rest was taken."
        console.remark(f"{cause} If it is still being copied, pull again later; else validate it.")
    return console.status


def _summary(done: Pulled) -> str:
    text = f"{'Would add' if done.dry_run else 'Added'} {plural(done.added, 'record')}"
    if kinds := [plural(count, record_noun(kind)) for kind, count in done.counts.items()]:
        text += f" ({', '.join(kinds)})"
    text += skipped_text(done.reasons)
    if done.forgotten:
        text += f" {plural(done.forgotten, 'forget')} came along."
    return text


HANDLERS = {"pull": Handler(pull, pull_arguments)}
