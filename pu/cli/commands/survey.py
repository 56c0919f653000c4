"""survey, gather, trace, lexicon and feedback."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.commands.ask import add_budget, budgeted, draw_facts, draw_hit, draw_left_out
from pu.cli.console import Console
from pu.cli.render.terminal import Page, plural, said
from pu.model import limits
from pu.model.errors import PuError
from pu.model.vocabulary import VERDICTS

if TYPE_CHECKING:
    from pu.model.time import When
    from pu.recall.gather import Gathered
    from pu.recall.hits import Hit
    from pu.recall.survey import Survey
    from pu.recall.trace import Trace

_GUESSES = "Hypotheses (guesses, not facts)"


def _span(first: When | None, last: When | None) -> str:
    return " to ".join(dict.fromkeys(str(when) for when in (first, last) if when))


def _draw_hits(page: Page, heading: str, hits: list[Hit]) -> None:
    if hits:
        page.heading(heading)
    for hit in hits:
        draw_hit(page, hit)


def survey_arguments(parser: ArgumentParser) -> None:
    add_budget(parser)


def draw_survey(page: Page, found: Survey) -> None:
    span = f", said {_span(found.first, found.last)}" if found.first else ""
    page.line(f"{plural(found.captures, 'capture')}{span}.")
    if found.entities:
        page.heading("Main entities")
        page.line(", ".join(entity.name + (f" ({entity.type})" if entity.type else "") for entity in found.entities))
    draw_facts(page, "Now", found.state, quotes=False)
    draw_facts(page, "Timeline", found.timeline, quotes=False)
    if found.loops:
        page.heading("Open loops")
        page.table((page.id(loop.id), loop.type, said(loop.due) if loop.due else "", loop.text) for loop in found.loops)
    draw_facts(page, _GUESSES, found.hypotheses, quotes=False)
    if found.words:
        page.heading("Recurring names and words")
        page.line(", ".join(found.words))
    _draw_hits(page, "A sample of what was said", found.samples)
    draw_left_out(page, found.left_out)


def survey(console: Console, args: Namespace) -> None:
    found = console.archive.survey(**budgeted(console, args, draw_survey))
    console.show(found, lambda page: draw_survey(page, found))


def gather_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="in English, Chinese or a mix")
    help = "a line to search along; may repeat (default: feelings, interests and people)"
    parser.add_argument("--line", action="append", default=[], help=help)
    add_budget(parser)


def draw_gathered(page: Page, found: Gathered) -> None:
    draw_facts(page, "Facts", found.facts)
    if found.patterns:
        page.heading("Counted patterns")
        spans = (page.style(_span(p.first, p.last), "dim") for p in found.patterns)
        page.table(
            (p.line, p.word, plural(p.captures, "capture"), s) for p, s in zip(found.patterns, spans, strict=True)
        )
    draw_facts(page, _GUESSES, found.hypotheses)
    for line in found.lines:
        _draw_hits(page, f"Said about: {line}", [one.hit for one in found.found if one.line == line])
    if not page.lines and not found.left_out:
        page.line("No words matched along these lines. Try your own with --line.")
    draw_left_out(page, found.left_out)


def gather(console: Console, args: Namespace) -> None:
    question = arguments.text(args.question, "question", limits.QUESTION_BYTES)
    found = console.archive.gather(question, lines=args.line, **budgeted(console, args, draw_gathered))
    console.show(found, lambda page: draw_gathered(page, found))


def trace_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("clue", nargs="*", metavar="CLUE", help="a name, a date, an id or some words")
    parser.add_argument("-n", type=arguments.count, default=10, help="captures in the window (default: 10)")
    add_budget(parser)


def draw_trace(page: Page, found: Trace) -> None:
    if found.entities:
        page.heading("Linked")
        page.line(", ".join(f"{entity.name} ({entity.how})" for entity in found.entities))
    draw_facts(page, "Events", found.events, quotes=False)
    for heading, hits in (("Before", found.before), (found.clue, found.window), ("After", found.after)):
        _draw_hits(page, heading, hits)
    if found.before or found.after:
        page.line(page.style("To browse on, `pu trace` an id above.", "dim"))
    if not page.lines and not found.left_out:
        page.line("Nothing leads on from that. Try a name, a date or other words.")
    draw_left_out(page, found.left_out)


def trace(console: Console, args: Namespace) -> None:
    clue = arguments.text(args.clue, "clue", limits.QUESTION_BYTES)
    found = console.archive.trace(clue, args.n, **budgeted(console, args, draw_trace))
    console.show(found, lambda page: draw_trace(page, found))
    if found.kind == "nothing" and console.archive.exists():
        try:
            console.archive.history(clue, as_of=args.as_of)
        except PuError as error:  # It names the nearest entities.
            if error.code == "no-entity":
                console.remark(str(error))


def lexicon_add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="words that mean the same; or one word to keep whole")


def lexicon_add(console: Console, args: Namespace) -> None:
    entry = console.archive.add_words(*args.words)
    console.wrote(entry, [entry.id], lambda page: page.line(page.id(entry.id), "  ", " = ".join(entry.words)))


def lexicon_remove_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="every entry that holds it is reverted")


def lexicon_remove(console: Console, args: Namespace) -> None:
    entries = console.archive.remove_word(args.word)
    rows = [("Removed", " = ".join(entry.words)) for entry in entries]
    console.wrote({"entries": entries}, [entry.id for entry in entries], lambda page: page.table(rows))


def lexicon_list_arguments(parser: ArgumentParser) -> None:
    arguments.add_jsonl(parser)


def lexicon_list(console: Console, args: Namespace) -> None:
    entries = console.archive.lexicon()

    def draw(page: Page) -> None:
        page.table((page.id(entry.id), " = ".join(entry.words)) for entry in entries)
        if not entries:
            page.line("You have added no words. `pu lexicon add` does; `pu lexicon learned` shows what pu found.")

    console.show_list("entries", entries, draw)


def lexicon_learned_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-n", type=arguments.count, default=50, help="how many (default: 50)")
    arguments.add_jsonl(parser)


def lexicon_learned(console: Console, args: Namespace) -> None:
    words = console.archive.learned_words(args.n)
    rows = [(word.text, "name" if word.name else "word", f"{word.captures:,}") for word in words]
    console.show_list("words", words, lambda page: page.table(rows or [("Nothing recurs yet.",)]))


def feedback_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a capture or a claim")
    parser.add_argument("verdict", choices=VERDICTS, help="the first two raise it in recall; the last lowers it")
    parser.add_argument("--quote", metavar="TEXT", required=True, help="the user's own words about it")
    parser.add_argument("--source", metavar="CAPTURE", help="the capture that holds them (default: they are captured)")
    arguments.add_key(parser)


def feedback(console: Console, args: Namespace) -> None:
    noted = console.archive.feedback(args.id, args.verdict, args.quote, source=args.source, key=args.key)
    text = f" is noted as {noted.verdict}; its weight in recall is now {noted.weight:+}."
    console.wrote(noted, [noted.id], lambda page: page.line(page.id(noted.target), text))
