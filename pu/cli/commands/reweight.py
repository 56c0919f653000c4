"""`pu reweight`: let old, unconfirmed imports fade."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page, plural


def reweight_arguments(parser: Parser) -> None:
    arguments.add_apply(parser)


def reweight(console: Console, args: Namespace) -> None:
    done = console.archive.reweight(apply=args.apply)

    def draw(page: Page) -> None:
        for batch, captures, claims in done.batches:
            page.line("import ", page.id(batch), f"  {plural(captures, 'capture')}, {plural(claims, 'claim')}")
        if not done.batches:
            page.line("Nothing is due to fade.")
        elif done.applied:
            page.line("These imported records have faded. They leave `survey`, and stay searchable.")
        else:
            page.line("These imported records would fade. Nothing has changed; --apply does it.")

    # A quiet dry run still speaks, as silence would look as if it had been done.
    if not console.quiet or (done.batches and not done.applied):
        console.show(done, draw)


HANDLERS = {"reweight": Handler(reweight, reweight_arguments)}
