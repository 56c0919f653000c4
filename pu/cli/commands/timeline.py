"""`pu timeline`: events in the order that they happened."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render import one_line
from pu.cli.render.captures import draw_captures
from pu.cli.render.terminal import Page
from pu.model.vocabulary import LAYERS

if TYPE_CHECKING:
    from pu.facts.timeline import Event


def timeline_arguments(parser: Parser) -> None:
    parser.add_argument("entity", metavar="ENTITY", nargs="?", help="a name; with none, every entity")
    parser.add_argument("-n", type=arguments.count, default=0, help="only the latest N (default: all)")
    parser.add_argument("--since", metavar="DATE", help="only what happened from this date on")
    parser.add_argument("--until", metavar="DATE", help="only what happened up to the end of this date")
    parser.add_argument("--phase", help="only this phase of life")
    parser.add_argument("--layer", choices=LAYERS, default="fact", help="which layer to show")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def _event_row(page: Page, event: Event) -> tuple[str, ...]:
    until = event.claim.until and f"until {event.claim.until.day()}"
    inferred = "inferred" if event.basis == "inferred" else ""
    extra = page.style(", ".join(filter(None, (until, inferred, event.phase))), "dim")
    text = page.join(one_line.what(event.claim), extra, one_line.doubts(page, event.claim), gap="  ")
    return event.date.day() if event.date else "", page.id(event.id), text


def timeline(console: Console, args: Namespace) -> None:
    found = console.archive.timeline(
        args.entity, since=args.since, until=args.until, phase=args.phase, layer=args.layer, n=args.n, as_of=args.as_of
    )

    def draw(page: Page) -> None:
        page.table(_event_row(page, event) for event in found.events)
        if found.undated:
            page.heading("Undated")
            page.table(_event_row(page, event) for event in found.undated)
        if found.notes:
            page.heading("No dated events. These are notes, by the day that they were said")
            draw_captures(page, list(found.notes), "  ")
            if found.more_notes:
                page.line(f"These are the latest {len(found.notes):,}; -n or --since shows more.")
            page.line("`pu suggest` finds the events in them.")
        if not page.lines:
            narrowed = args.since or args.until or args.phase or args.as_of or args.layer != "fact"
            page.line(
                "No events match." if narrowed else "No events. Record one with `pu assert ENTITY TEXT --on DATE`."
            )

    console.show_list("events", [*found.events, *found.undated], draw, found)


HANDLERS = {"timeline": Handler(timeline, timeline_arguments)}
