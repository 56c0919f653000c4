"""`pu show`: one record, whole."""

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
    parser.add_argument("id", metavar="ID", help="an id, its first few characters, or an entity's name")
    parser.add_argument("--raw", action="store_true", help="write the capture's exact bytes")


def show(console: Console, args: Namespace) -> int:
    if args.raw:
        sys.stdout.buffer.writelines(console.archive.stream(args.id))
        return 0
    found = _record_or_entity(console, args.id)
    if isinstance(found, Capture):
        console.show(found, lambda page: draw_capture(page, found))
        return 1 if found.damaged else 0
    from pu.cli.render.records import draw_record

    console.show(found, lambda page: draw_record(page, found))
    return 0


def _record_or_entity(console: Console, typed: str) -> Capture | Claim | EntityPage | Followup | Stored:
    """The record with this id, or else the entity with this name."""
    try:
        return console.archive.show(typed)
    except NotFoundError as no_record:
        if no_record.code != "not-found" or not typed.strip():
            raise
        try:
            page = console.archive.entity(typed)
        except NotFoundError as no_entity:
            looks_like_id = not typed.strip("0123456789abcdef")
            if looks_like_id:
                raise no_record from None
            cause = f"No record or entity is known as {quoted(typed)}."
            raise NotFoundError(no_record.code, cause, no_entity.hint, name=typed) from None
        if not page.declared:  # A script that names a record must not be given the notes that hold that word.
            raise no_record from None
        return page


HANDLERS = {"show": Handler(show, show_arguments)}
