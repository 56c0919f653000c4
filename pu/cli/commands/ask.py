"""`pu ask`: find what was said."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.recall import draw_facts, draw_hit, draw_left_out
from pu.cli.render.terminal import Page, date_text, speaker_name
from pu.model import limits
from pu.model.errors import PuError

if TYPE_CHECKING:
    from pu.recall.ask import Answer
    from pu.recall.hits import Association


def ask_arguments(parser: Parser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="in English, Chinese or a mix")
    parser.add_argument("-n", type=arguments.count, default=10, help="how many hits; 0 is all (default: 10)")
    parser.add_argument("--deep", action="store_true", help="whole captures, with the turns around them")
    parser.add_argument("--explain", action="store_true", help="show each signal's share of a score")
    parser.add_argument("--batch", action="store_true", help="answer each line of stdin with one line of JSON")
    arguments.add_span(parser)
    arguments.add_budget(parser)
    arguments.add_jsonl(parser)


def ask(console: Console, args: Namespace) -> int:
    if args.batch:
        return _answer_each_line(console, args)
    found = _answer(console, args, arguments.text(args.question, "question", limits.QUESTION_BYTES))
    console.show_list("hits", found.hits, lambda page: _draw_answer(page, found), found)
    return 0


def _answer(console: Console, args: Namespace, question: str) -> Answer:
    budget = arguments.budget_options(console, args, _draw_answer)
    return console.archive.ask(
        question, args.n, since=args.since, until=args.until, deep=args.deep, explain=args.explain, **budget
    )


def _answer_each_line(console: Console, args: Namespace) -> int:
    """Print one line of JSON for every line of stdin, even one that is blank or too long, so that they pair up."""
    limits.only_one(**{"a question": args.question or None, "--batch": True})
    console.json = True
    status = 0
    for question in arguments.input_lines(limits.QUESTION_BYTES):
        try:
            console.dump(_answer(console, args, question) if question.strip() else _empty_answer(question))
        except PuError as error:
            if error.code != "over-limit":
                raise
            status = 1
            console.fail(error)
        sys.stdout.flush()
    return status


def _empty_answer(question: str) -> Answer:
    from pu.recall.ask import Answer

    return Answer(question, facts=[], hits=[], associations=[], respelt={}, leads=None, left_out={})


def _draw_answer(page: Page, answer: Answer) -> None:
    for wrong, right in answer.respelt.items():
        page.line(page.style(f"Reading {wrong} as {right}.", "dim"))
    draw_facts(page, "Facts", answer.facts)
    if answer.facts and answer.hits:
        page.heading("What was said")
    for hit in answer.hits:
        draw_hit(page, hit)
    if answer.leads:
        page.line("No words matched, which does not mean that it never happened.")
        if leads := [*answer.leads.entities, *answer.leads.periods]:
            page.line("Try `pu trace` from: ", ", ".join(leads))
    if answer.associations:
        page.heading("Associations (candidates, not answers)")
    for association in answer.associations:
        _draw_association(page, association)
    draw_left_out(page, answer.left_out)


def _draw_association(page: Page, found: Association) -> None:
    origin = (page.style(date_text(found.at), "dim"), speaker_name(found.speaker, found.role)) if found.role else ()
    path = " → ".join(step.removeprefix("capture ") for step in found.path[:-1])
    page.line(page.join(page.id(found.id), *origin, page.style(f"via {path}", "dim"), gap="  "))
    page.line("  ", found.text.strip())


HANDLERS = {"ask": Handler(ask, ask_arguments)}
