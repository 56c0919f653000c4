"""ask."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.page import Page, said, who
from pu.model import limits
from pu.model.errors import PuError
from pu.recall.ask import Answer, Hit


def ask_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="in English, Chinese or a mix")
    parser.add_argument("-n", type=arguments.count, default=10, help="how many hits (default: 10)")
    parser.add_argument("--batch", action="store_true", help="answer each line of stdin with one line of JSON")
    arguments.add_span(parser)
    arguments.add_as_of(parser)
    arguments.add_jsonl(parser)


def ask(console: Console, args: Namespace) -> int:
    def answer(question: str) -> Answer:
        return console.archive.ask(question, args.n, since=args.since, until=args.until, as_of=args.as_of)

    if args.batch:
        limits.only_one(**{"a question": args.question or None, "--batch": True})
        status = 0
        for question in arguments.input_lines(limits.QUESTION_BYTES):
            try:
                console.dump(answer(question) if question.strip() else Answer(question, []))
            except PuError as error:
                if error.code != "over-limit":
                    raise
                console.json, status = True, 1
                console.fail(error)
            sys.stdout.flush()
        return status
    found = answer(arguments.text(args.question, "question", limits.QUESTION_BYTES))
    if console.jsonl:
        console.show_list("hits", found.hits, lambda page: None)
    else:
        console.show(found, lambda page: draw_answer(page, found))
    return 0


def draw_answer(page: Page, answer: Answer) -> None:
    for hit in answer.hits:
        draw_hit(page, hit)
    if not answer.hits:
        page.line("No words matched. That does not mean it never happened: try other words.")


def draw_hit(page: Page, hit: Hit) -> None:
    page.line(page.join(page.id(hit.id), page.style(said(hit.at), "dim"), who(hit.speaker, hit.role), gap="  "))
    more = hit.start + len(hit.text) < hit.length
    page.line("  ", "…" * (hit.start > 0), page.marked(hit.text, hit.marks), "…" * more)
