"""`pu history`: every claim about an entity, and what became of it."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render import one_line, records
from pu.cli.render.terminal import Page
from pu.model.errors import quoted
from pu.model.vocabulary import LAYERS

_STATUS_COLUMNS = len("SUPERSEDED")
_LONGEST_COMPARED = 80  # Comparing a longer name for likeness would be slow.


def history_arguments(parser: Parser) -> None:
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
                state = page.join(one_line.status(page, claim), " " * (_STATUS_COLUMNS - len(claim.status)))
                page.line(page.join(id, state, text, page.style(claim.source_layer, "dim"), gap="  "))
                records.draw_evidence(page, claim, "    ")
        if not claims:
            page.line("No claims.")

    console.show_list("claims", claims, draw)
    if args.field and not claims:
        from difflib import get_close_matches

        known = {claim.field for claim in console.archive.history(args.entity, as_of=args.as_of) if claim.field}
        if close := get_close_matches(args.field[:_LONGEST_COMPARED], sorted(known), 1):
            console.remark(f"Did you mean the field {quoted(close[0])}?")


HANDLERS = {"history": Handler(history, history_arguments)}
