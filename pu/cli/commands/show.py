"""`pu show`: records, whole."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.captures import draw_capture
from pu.model.errors import NotFoundError, quoted
from pu.model.records import Capture

if TYPE_CHECKING:
    from pu.facts.claims.result import Claim
    from pu.facts.entities.pages import EntityPage, Stored
    from pu.facts.followups import Followup


def show_arguments(parser: Parser) -> None:
    what = "an id, its first few characters, `last`, or an entity's name; with several, --json prints a line each"
    parser.add_argument("id", nargs="+", metavar="ID", help=what)
    parser.add_argument("--raw", action="store_true", help="write the capture's exact bytes")


def show(console: Console, args: Namespace) -> int:
    if args.raw:
        for pieces in [console.archive.stream(id) for id in args.id]:  # All are checked before any is written.
            sys.stdout.buffer.writelines(pieces)
        return 0
    records = [_record_or_entity(console, id) for id in args.id]
    for place, found in enumerate(records):
        if place and not console.json:
            console.print("")
        _show_one(console, found)
    return 1 if any(isinstance(found, Capture) and found.damaged for found in records) else 0


def _show_one(console: Console, found: Capture | Claim | EntityPage | Followup | Stored) -> None:
    if isinstance(found, Capture):
        console.show(found, lambda page: draw_capture(page, found))
    else:
        from pu.cli.render.records import draw_record

        console.show(found, lambda page: draw_record(page, found))


def _record_or_entity(console: Console, typed: str) -> Capture | Claim | EntityPage | Followup | Stored:
    """The record with this id, or else the entity with this name."""
    try:
        return console.archive.show(typed)
    except NotFoundError as no_record:
        if no_record.code != "not-found" or not typed.strip():
            raise
        try:
            return console.archive.entity(typed)
        except NotFoundError as no_entity:
            looks_like_id = not typed.strip("0123456789abcdef")
            if looks_like_id:
                raise no_record from None
            cause = f"No record or entity is known as {quoted(typed)}."
            raise NotFoundError(no_record.code, cause, no_entity.hint, name=typed) from None


HANDLERS = {"show": Handler(show, show_arguments)}
