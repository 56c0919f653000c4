"""set, assert, note and flag."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.render import one_line
from pu.cli.render.terminal import Page
from pu.model import limits
from pu.model.errors import PuError, UsageError
from pu.model.vocabulary import BASES, LAYERS, SOURCE_LAYERS

if TYPE_CHECKING:
    from pu.facts.claims.write import Written

_OUTCOMES = {"evidence": "already known; this is more evidence", "known": "already known"}


def stated(words: list[str], what: str) -> str:
    """Words that are to be kept. Piped bytes that are not UTF-8 are refused, where a question would be read loosely."""
    text = arguments.text(words, what)
    if "\ufffd" in text and words in ([], ["-"]):
        raise PuError("bad-text", f"The {what} is not UTF-8.", "Convert it, or keep its bytes with `pu capture`.")
    return text


def _add_common(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", metavar="CAPTURE", action="append", default=[], help="a capture that it rests on; may repeat")
    add("--quote", metavar="TEXT", action="append", default=[], help="the exact words, one for each --source")
    add("--source-layer", metavar="SOURCE_LAYER", help=f"{', '.join(SOURCE_LAYERS)} (default: the first)")
    add("--confidence", metavar="0..1", type=float, default=1.0, help="below 0.6 it is only proposed (default: 1)")
    add("--salience", metavar="0..3", type=int, help="from passing to pivotal (default: 2)")
    add("--phase", help="a phase of life, such as university")
    add("--basis", choices=BASES, help="how its date is known")
    add("--corrects", metavar="ID", help="a claim that was wrong all along")
    add("-y", "--yes", action="store_true", help="confirm it at once")
    add("--private", action="store_true", help="never show it to an agent")
    arguments.add_key(parser)


def _add_validity(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="DATE", help="when it began to hold; ~2019 is approximate")
    parser.add_argument("--until", metavar="DATE", help="when it no longer held")


def _options(args: Namespace, more: str) -> dict[str, Any]:
    if len(args.quote) > len(args.source):
        raise UsageError("usage", "A --quote has no --source.", "Name the capture that each quote comes from.")
    names = f"source_layer confidence salience phase basis corrects yes private key {more}"
    return arguments.chosen(args, names) | {"sources": list(zip_longest(args.source, args.quote))}


def set_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("entity", metavar="ENTITY", help="a name; you are `me`")
    parser.add_argument("field", metavar="FIELD", help="any name, such as city or employer")
    parser.add_argument("value", metavar="VALUE", nargs="*", default=[], help="with none, or -, it comes from a pipe")
    parser.add_argument("--unset", action="store_true", help="the field no longer has a value")
    _add_validity(parser)
    _add_common(parser)


def set_(console: Console, args: Namespace) -> None:
    limits.only_one(**{"a value": args.value or None, "--unset": args.unset})
    value = None if args.unset else stated(args.value, "value")
    _report(console, console.archive.set(args.entity, args.field, value, **_options(args, "since until")))


def assert_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("entity", metavar="ENTITY", help="a name; you are `me`")
    add("text", metavar="TEXT", nargs="*", default=[], help="the words; with none, or -, they come from a pipe")
    add("--about", metavar="ENTITY", action="append", default=[], help="another entity in it; may repeat")
    add("--on", metavar="DATE", help="when it happened; ~2019 is approximate")
    _add_validity(parser)
    add("--layer", choices=LAYERS, default="fact", help="a hypothesis needs quotes from two captures")
    add("--footprint", action="store_true", help="a light trace, kept only if it is news")
    add("--against", metavar="ID", action="append", default=[], help="counter-evidence; may repeat")
    _add_common(parser)


def assert_(console: Console, args: Namespace) -> None:
    options = _options(args, "about on since until layer footprint against")
    _report(console, console.archive.assert_(args.entity, stated(args.text, "statement"), **options))


def _add_remark(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="TARGET", help="an entity's name or a claim's id")
    parser.add_argument(
        "text", metavar="TEXT", nargs="*", default=[], help="the words; with none, or -, they come from a pipe"
    )
    _add_common(parser)


def note_arguments(parser: ArgumentParser) -> None:
    _add_remark(parser)
    parser.add_argument("--layer", choices=LAYERS, default="fact", help="what sort of remark it is")


def note(console: Console, args: Namespace) -> None:
    _report(console, console.archive.note(args.target, stated(args.text, "note"), **_options(args, "layer")))


def flag_arguments(parser: ArgumentParser) -> None:
    _add_remark(parser)
    parser.add_argument("--field", help="the entity's field that is in doubt")


def flag(console: Console, args: Namespace) -> None:
    _report(console, console.archive.flag(args.target, stated(args.text, "doubt"), **_options(args, "field")))


def _report(console: Console, written: Written) -> None:
    console.kept = True
    if written.status == "PROPOSED" and console.interactive and not console.json:
        from pu.cli.commands.proposals import put_to_person

        proposal = next((p for p in console.archive.pending() if p.id == written.id), None)
        if proposal and (decided := put_to_person(console, proposal, "[y]es, [n]o, or Enter for later")[1]):
            written = written._replace(
                status=decided.status, claim=decided.claim, held=[], remarks=[*written.remarks, *decided.remarks]
            )

    heading = (
        "About:"
        if written.claim
        and written.claim.kind in ("ANNOTATE", "FLAG")
        and (written.claim.target or written.claim.field)
        else "Held before:"
    )

    def draw(page: Page) -> None:
        if claim := written.claim:
            id, text = one_line.claim_row(page, claim)
            outcome = page.style(_OUTCOMES.get(written.outcome, ""), "dim")
            page.line(page.join(one_line.status(page, claim), id, text, outcome, gap="  "))
        if written.held:
            page.line(page.style(heading, "dim"))
            # APPLIED is left unsaid: it was so before this write, which may just have displaced it.
            states = (page.style(held.status.lower() * (held.status != "APPLIED"), "dim") for held in written.held)
            rows = zip(written.held, states, strict=True)
            page.table(((*one_line.claim_row(page, held), state) for held, state in rows), "  ")

    console.wrote(written, [written.id], draw)
    if not (console.json or console.terminal or console.on_show):
        for claim in (claim for claim in written.held if claim.current):
            console.remark(f"{heading} {one_line.what(claim)}")
    for remark in written.remarks:
        console.remark(remark)
    if written.status == "PROPOSED":
        short = console.archive.short_ids([written.id])[written.id]
        console.remark(f"This is only proposed; nothing has changed. To apply it: `pu confirm {short}`.")
