"""`pu lexicon`: the person's own words and synonyms."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render.terminal import Page

if TYPE_CHECKING:
    from pu.recall.owner_lexicon import Entry


def _worded(entry: Entry) -> str:
    lists = (("members", entry.members), ("cues", entry.cues))
    return "; ".join([" = ".join(entry.words), *(f"{name}: {', '.join(words)}" for name, words in lists if words)])


def lexicon_add_arguments(parser: Parser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="words that mean the same; or one word to keep whole")
    parser.add_argument("--member", action="append", default=[], metavar="WORD", help="a kind of it; may repeat")
    parser.add_argument(
        "--cue", action="append", default=[], metavar="WORD", help="a word that tells of it; may repeat"
    )


def lexicon_add(console: Console, args: Namespace) -> None:
    entry = console.archive.add_words(*args.words, members=args.member, cues=args.cue)
    console.wrote(entry, [entry.id], lambda page: page.line(page.id(entry.id), "  ", _worded(entry)))


def lexicon_remove_arguments(parser: Parser) -> None:
    parser.add_argument("word", metavar="WORD", help="every entry that holds it is reverted")


def lexicon_remove(console: Console, args: Namespace) -> None:
    entries = console.archive.remove_word(args.word)
    rows = [("Removed", _worded(entry)) for entry in entries]
    console.wrote({"entries": entries}, [entry.id for entry in entries], lambda page: page.table(rows))


def lexicon_list_arguments(parser: Parser) -> None:
    arguments.add_jsonl(parser)


def lexicon_list(console: Console, args: Namespace) -> None:
    entries = console.archive.lexicon()

    def draw(page: Page) -> None:
        page.table((page.id(entry.id), _worded(entry)) for entry in entries)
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
