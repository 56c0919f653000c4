"""`pu lexicon`: the person's own words and synonyms."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page


def lexicon_add_arguments(parser: Parser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="words that mean the same; or one word to keep whole")


def lexicon_add(console: Console, args: Namespace) -> None:
    entry = console.archive.add_words(*args.words)
    console.wrote(entry, [entry.id], lambda page: page.line(page.id(entry.id), "  ", " = ".join(entry.words)))


def lexicon_remove_arguments(parser: Parser) -> None:
    parser.add_argument("word", metavar="WORD", help="every entry that holds it is reverted")


def lexicon_remove(console: Console, args: Namespace) -> None:
    entries = console.archive.remove_word(args.word)
    rows = [("Removed", " = ".join(entry.words)) for entry in entries]
    console.wrote({"entries": entries}, [entry.id for entry in entries], lambda page: page.table(rows))


def lexicon_list_arguments(parser: Parser) -> None:
    arguments.add_jsonl(parser)


def lexicon_list(console: Console, args: Namespace) -> None:
    entries = console.archive.lexicon()

    def draw(page: Page) -> None:
        page.table((page.id(entry.id), " = ".join(entry.words)) for entry in entries)
        if not entries:
            page.line("You have added no words. `pu lexicon add` does; `pu lexicon learned` shows what pu found.")

    console.show_list("entries", entries, draw)


def lexicon_learned_arguments(parser: Parser) -> None:
    parser.add_argument("-n", type=arguments.count, default=50, help="how many (default: 50)")
    arguments.add_jsonl(parser)


def lexicon_learned(console: Console, args: Namespace) -> None:
    words = console.archive.learned_words(args.n)
    rows = [(word.text, "name" if word.name else "word", f"{word.captures:,}") for word in words]
    console.show_list("words", words, lambda page: page.table(rows or [("Nothing recurs yet.",)]))


HANDLERS = {
    "lexicon list": Handler(lexicon_list, lexicon_list_arguments),
    "lexicon add": Handler(lexicon_add, lexicon_add_arguments),
    "lexicon remove": Handler(lexicon_remove, lexicon_remove_arguments),
    "lexicon learned": Handler(lexicon_learned, lexicon_learned_arguments),
}
