"""`pu export`: write JSONL, CSV, Markdown or a calendar."""

from __future__ import annotations

import sys
from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import plural
from pu.model import limits


def export_arguments(parser: Parser) -> None:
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


HANDLERS = {"export": Handler(export, export_arguments)}
