"""`pu survey`: a map of the whole archive."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render import one_line
from pu.cli.render.recall import draw_facts, draw_hits, draw_left_out, period_text
from pu.cli.render.terminal import Page, date_text, plural

if TYPE_CHECKING:
    from pu.recall.survey import Survey


def survey_arguments(parser: Parser) -> None:
    arguments.add_span(parser)
    arguments.add_budget(parser)


def survey(console: Console, args: Namespace) -> None:
    budget = arguments.budget_options(console, args, _draw_survey)
    found = console.archive.survey(since=args.since, until=args.until, **budget)
    console.show(found, lambda page: _draw_survey(page, found))


def _draw_survey(page: Page, found: Survey) -> None:
    span = f", said {period_text(found.first, found.last)}" if found.first else ""
    page.line(f"{plural(found.captures, 'capture')}{span}.")
    if found.speakers:
        page.heading("Speakers")
        page.line(", ".join(found.speakers))
    if found.entities:
        page.heading("Main entities")
        page.line(", ".join(entity.name + (f" ({entity.type})" if entity.type else "") for entity in found.entities))
    draw_facts(page, "Now", found.state, quotes=False)
    draw_facts(page, "Timeline", found.timeline, quotes=False)
    if found.loops:
        page.heading("Open loops")
        page.table(
            (page.id(loop.id), loop.type, date_text(loop.due) if loop.due else "", loop.text) for loop in found.loops
        )
    draw_facts(page, one_line.HEADINGS["hypothesis"], found.hypotheses, quotes=False)
    if found.words:
        page.heading("Recurring names and words")
        page.line(", ".join(found.words))
    draw_hits(page, "A sample of what was said", found.samples)
    draw_left_out(page, found.left_out)


HANDLERS = {"survey": Handler(survey, survey_arguments)}
