"""ask, and how its parts are drawn."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render.terminal import Page, clip, said, who
from pu.model import limits
from pu.model.errors import PuError
from pu.recall.ask import Answer
from pu.recall.associations import Association
from pu.recall.hits import Fact, Hit, Turn

_NOUNS = {"state": "current facts", "found": "passages", "before": "earlier captures", "after": "later captures"}


def add_budget(parser: ArgumentParser) -> None:
    parser.add_argument("--budget", metavar="N", type=arguments.count, help="print at most N characters")
    arguments.add_as_of(parser)


def budgeted(console: Console, args: Namespace, draw: Callable[[Page, Any], None]) -> dict[str, Any]:
    """The keywords that make a read fit its budget in the form that it will be printed in."""

    def measure(result: object) -> int:
        from pu.cli.console import encode

        return (
            len(encode(result)) + 1
            if console.json or console.jsonl
            else len(console.render(lambda page: draw(page, result)))
        )

    # The default budget is met as JSON, which is longer than any drawing.
    return {"budget": args.budget, "measure": None if args.budget is None else measure, "as_of": args.as_of}


def ask_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="in English, Chinese or a mix")
    parser.add_argument("-n", type=arguments.count, default=10, help="how many hits; 0 is all (default: 10)")
    parser.add_argument("--deep", action="store_true", help="whole captures, with the turns around them")
    parser.add_argument("--explain", action="store_true", help="show each signal's share of a score")
    parser.add_argument("--batch", action="store_true", help="answer each line of stdin with one line of JSON")
    arguments.add_span(parser)
    add_budget(parser)
    arguments.add_jsonl(parser)


def ask(console: Console, args: Namespace) -> int:
    def answer(question: str) -> Answer:
        options = arguments.chosen(args, "since until deep explain") | budgeted(console, args, draw_answer)
        return console.archive.ask(question, args.n, **options)

    if args.batch:
        limits.only_one(**{"a question": args.question or None, "--batch": True})
        console.json, status = True, 0
        for question in arguments.input_lines(limits.QUESTION_BYTES):
            try:
                console.dump(answer(question) if question.strip() else Answer(question, [], [], [], {}, None, {}))
            except PuError as error:
                if error.code != "over-limit":
                    raise
                status = 1
                console.fail(error)
            sys.stdout.flush()
        return status
    found = answer(arguments.text(args.question, "question", limits.QUESTION_BYTES))
    console.show_list("hits", found.hits, lambda page: draw_answer(page, found), found)
    return 0


def draw_answer(page: Page, answer: Answer) -> None:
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
    origin = (page.style(said(found.at), "dim"), who(found.speaker, found.role)) if found.role else ()
    path = " → ".join(step.removeprefix("capture ") for step in found.path[:-1])
    page.line(page.join(page.id(found.id), *origin, page.style(f"via {path}", "dim"), gap="  "))
    page.line("  ", found.text.strip())


def draw_left_out(page: Page, left_out: dict[str, int]) -> None:
    dropped = ", ".join(
        f"{count:,} of the {_NOUNS.get(name, name)}" for name, count in left_out.items() if name != "shortened"
    )
    parts = [
        f"Left out: {dropped}." * bool(dropped),
        f"Shortened: {left_out.get('shortened')}." * ("shortened" in left_out),
    ]
    if left_out:
        page.line(page.style(" ".join(filter(None, parts)), "dim"))


def draw_facts(page: Page, heading: str, facts: Sequence[Fact], *, quotes: bool = True) -> None:
    if facts:
        page.heading(heading)
    for fact in facts:
        subject = " · ".join(filter(None, (fact.entity, fact.field, "note" * (fact.kind == "ANNOTATE"))))
        flags = (page.style(f"⚑ {flag}", "warn") for flag in fact.flags)
        text = page.join(f"{subject}: ", page.style(fact.value, "bold"))
        page.line(page.join(page.id(fact.id), text, page.style(fact.when, "dim"), *flags, gap="  "))
        typed = (fact.value, f"{fact.entity} {fact.field} {fact.value}")  # Such a claim is its own source.
        if quotes and fact.quote and fact.quote not in typed:
            page.line("  ", page.style(f"from: {clip(fact.quote, 200)}", "dim"))


def draw_hit(page: Page, hit: Hit) -> None:
    now = f"; now: {clip(hit.current, 80)}" if hit.current else ""
    marks = (page.style(f"superseded{now}" * hit.superseded, "warn"), page.style("relayed" * hit.relayed, "dim"))
    page.line(page.join(page.id(hit.id), page.style(said(hit.at), "dim"), who(hit.speaker, hit.role), *marks, gap="  "))
    _draw_turns(page, [turn for turn in hit.turns or () if turn.before])
    more = hit.start + len(hit.text) < hit.length
    page.line("  ", "…" * (hit.start > 0), page.marked(hit.text, hit.marks), "…" * more)
    _draw_turns(page, [turn for turn in hit.turns or () if not turn.before])
    if hit.signals is not None:
        total = sum(map(abs, hit.signals.values())) or 1
        parts = sorted(hit.signals.items(), key=lambda part: -abs(part[1]))
        shares = ", ".join(f"{name} {part:+.2f} ({abs(part) / total:.0%})" for name, part in parts)
        page.line("  ", page.style(f"score {hit.score:.2f} = {shares}", "dim"))


def _draw_turns(page: Page, turns: list[Turn]) -> None:
    for turn in turns:
        page.line("    ", page.style(f"{who(turn.speaker, turn.role)}: {turn.text.strip()}", "dim"))
