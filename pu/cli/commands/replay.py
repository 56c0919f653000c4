"""replay, history and timeline."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render import one_line, records
from pu.cli.render.terminal import Page
from pu.model.errors import quoted
from pu.model.vocabulary import LAYERS

if TYPE_CHECKING:
    from pu.facts.replay import Change
    from pu.facts.timeline import Event


def replay_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("entity", metavar="ENTITY", nargs="?", help="a name; with none, every entity")
    arguments.add_clocks(parser)
    parser.add_argument("--changed-since", metavar="DATE", help="only what differs from how things stood then")
    arguments.add_jsonl(parser)


def replay(console: Console, args: Namespace) -> None:
    found = console.archive.replay(args.entity, **arguments.chosen(args, "as_of on changed_since"))

    def draw(page: Page) -> None:
        if found.changes is not None:
            page.table(_change_row(page, change) for change in found.changes)
        else:
            for picture in found.entities:
                records.draw_picture(page, picture)
        if not page.lines:
            page.line(
                "Nothing has changed." if args.changed_since else f"Nothing {'was' if args.as_of else 'is'} known yet."
            )

    console.show_list("entities", found.entities, draw, found)


def _change_row(page: Page, change: Change) -> tuple[str, ...]:
    before, after = change.before, change.after
    if change.field:
        text = f"{change.field}: {before.value if before else '(none)'} → {after.value if after else '(none)'}"
    else:
        text = "".join(f"{sign} {one_line.what(c, entity=False)}" for sign, c in (("−", before), ("+", after)) if c)
    return page.id(next(claim.id for claim in (after, before) if claim)), change.entity, text


def history_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("entity", metavar="ENTITY", help="a name; you are `me`")
    parser.add_argument("field", metavar="FIELD", nargs="?", help="only this field")
    arguments.add_clocks(parser)
    arguments.add_jsonl(parser)


def history(console: Console, args: Namespace) -> None:
    claims = console.archive.history(args.entity, args.field, as_of=args.as_of, on=args.on)

    def draw(page: Page) -> None:
        for layer in LAYERS:
            chosen = [claim for claim in claims if claim.layer == layer]
            if chosen and layer != "fact":
                page.heading(one_line.HEADINGS[layer])
            for claim in chosen:
                id, text = one_line.claim_row(page, claim, entity=False)
                state = page.join(one_line.status(page, claim), " " * (10 - len(claim.status)))
                page.line(page.join(id, state, text, page.style(claim.source_layer, "dim"), gap="  "))
                records.draw_evidence(page, claim, "    ")
        if not claims:
            page.line("No claims.")

    console.show_list("claims", claims, draw)
    if args.field and not claims:
        from difflib import get_close_matches

        known = {claim.field for claim in console.archive.history(args.entity, as_of=args.as_of) if claim.field}
        if close := get_close_matches(args.field[:80], sorted(known), 1):
            console.remark(f"Did you mean the field {quoted(close[0])}?")


def timeline_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("entity", metavar="ENTITY", nargs="?", help="a name; with none, every entity")
    parser.add_argument("-n", type=arguments.count, default=0, help="only the latest N (default: all)")
    parser.add_argument("--since", metavar="DATE", help="only what happened from this date on")
    parser.add_argument("--until", metavar="DATE", help="only what happened up to the end of this date")
    parser.add_argument("--phase", help="only this phase of life")
    parser.add_argument("--layer", choices=LAYERS, default="fact", help="which layer to show")
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def event_row(page: Page, event: Event) -> tuple[str, ...]:
    until = event.claim.until and f"until {event.claim.until.day()}"
    extra = page.style(", ".join(filter(None, (until, "inferred" * (event.basis == "inferred"), event.phase))), "dim")
    text = page.join(one_line.what(event.claim), extra, one_line.doubts(page, event.claim), gap="  ")
    return event.date.day() if event.date else "", page.id(event.id), text


def timeline(console: Console, args: Namespace) -> None:
    found = console.archive.timeline(args.entity, **arguments.chosen(args, "since until phase layer n as_of"))

    def draw(page: Page) -> None:
        page.table(event_row(page, event) for event in found.events)
        if found.undated:
            page.heading("Undated")
            page.table(event_row(page, event) for event in found.undated)
        if not page.lines:
            narrowed = args.since or args.until or args.phase or args.as_of or args.layer != "fact"
            page.line(
                "No events match." if narrowed else "No events. Record one with `pu assert ENTITY TEXT --on DATE`."
            )

    console.show_list("events", [*found.events, *found.undated], draw, found)
