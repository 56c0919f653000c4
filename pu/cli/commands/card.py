"""`pu card`: what two entities share."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render import one_line, records
from pu.cli.render.captures import draw_captures
from pu.cli.render.terminal import Page


def card_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, a="one entity, or any speaker or word in the notes", b="the other")
    arguments.add_clocks(parser)


def card(console: Console, args: Namespace) -> None:
    found = console.archive.card(args.a, args.b, as_of=args.as_of, on=args.on)

    def draw(page: Page) -> None:
        page.heading(" and ".join(entity.name for entity in found.entities))
        if found.undeclared:
            page.line("  ", page.style(f"Not declared, only seen in notes: {', '.join(found.undeclared)}", "dim"))
        heading_lines = len(page.lines)
        rows = [("linked", records.link_text(found.entities[0].name, link)) for link in found.links]
        rows += [(f"same {field}", value) for field, value in found.shared.items()]
        if found.common:
            rows.append(("both linked to", ", ".join(found.common)))
        page.table(((page.style(name, "dim"), text) for name, text in rows), "  ")
        for layer, claims in found.claims.items():
            one_line.draw_claims(page, one_line.HEADINGS[layer], claims)
        if found.followups:
            page.heading("Follow-ups")
            one_line.draw_followups(page, found.followups, "  ")
        if found.captures:
            page.heading("Latest captures")
            draw_captures(page, found.captures[::-1], "  ")
        if len(page.lines) == heading_lines:
            page.line("  Nothing recorded joins them.")

    console.show(found, draw)


HANDLERS = {"card": Handler(card, card_arguments)}
