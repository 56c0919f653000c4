"""`pu entity`: make, name, link, merge, show and list entities."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser
from pu.cli.render import records
from pu.cli.render.terminal import Page, plural
from pu.model.errors import UsageError, quoted
from pu.model.vocabulary import ENTITY_TYPES, ME

if TYPE_CHECKING:
    from pu.facts.entities.edit import Named
    from pu.facts.entities.undeclared import SeenName

_ENTITY_HELP = "a name or an alias; you are `me`"


def _report(console: Console, named: Named, done: str) -> None:
    console.wrote(
        named,
        [named.id],
        lambda page: page.line(page.id(named.id), "  ", done if named.changed else "That was so already."),
    )
    for remark in named.remarks:
        console.remark(remark)


def entity_add_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, name="what it is called")
    parser.add_argument("--type", metavar="TYPE", help=", ".join(ENTITY_TYPES))
    parser.add_argument("--alias", action="append", default=[], help="another name; may repeat")
    parser.add_argument("--private", action="store_true", help="never show it, or what names it, to an agent")


def entity_add(console: Console, args: Namespace) -> None:
    named = console.archive.add_entity(args.name, type=args.type, aliases=args.alias, private=args.private)
    _report(console, named, f"{named.name} ({named.entity.type or 'untyped'})")


def entity_alias_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, entity=_ENTITY_HELP)
    parser.add_argument("aliases", metavar="ALIAS", nargs="+", help="the other names")


def entity_alias(console: Console, args: Namespace) -> None:
    named = console.archive.alias(args.entity, *args.aliases)
    _report(console, named, f"{named.name} is also {', '.join(named.entity.aliases)}.")


def entity_rename_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, entity=_ENTITY_HELP, name="its new name; the old one stays as an alias")


def entity_rename(console: Console, args: Namespace) -> None:
    _report(
        console, console.archive.rename(args.entity, args.name), f"Now called {args.name}; the old name still works."
    )


def entity_type_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, entity=_ENTITY_HELP)
    parser.add_argument("type", metavar="TYPE", help=", ".join(ENTITY_TYPES))


def entity_type(console: Console, args: Namespace) -> None:
    named = console.archive.set_type(args.entity, args.type)
    _report(console, named, f"{named.name} ({named.entity.type})")


def entity_link_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, a="one entity", b="the other")
    parser.add_argument("--as", dest="label", metavar="LABEL", help="read as: A LABEL B")


def entity_link(console: Console, args: Namespace) -> None:
    _report(console, console.archive.link(args.a, args.b, args.label), f"Linked {args.a} and {args.b}.")


def entity_merge_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, entity="the duplicate", into="the entity whose name stays")


def entity_merge(console: Console, args: Namespace) -> None:
    named = console.archive.merge(args.entity, args.into)
    _report(console, named, f"They are now one entity, {named.name}. `pu revert` with this id parts them.")


def entity_show_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, entity="a name or an alias, or any speaker or word in the notes")
    arguments.add_clocks(parser)


def entity_show(console: Console, args: Namespace) -> None:
    found = console.archive.entity(args.entity, as_of=args.as_of, on=args.on)
    console.show(found, lambda page: records.draw_entity_page(page, found))


def entity_list_arguments(parser: Parser) -> None:
    parser.add_argument("--type", metavar="TYPE", help="only entities of this type")
    parser.add_argument(
        "--where", metavar="FIELD=VALUE", action="append", default=[], help="a value that holds; may repeat"
    )
    arguments.add_clocks(parser)
    arguments.add_jsonl(parser)


def entity_list(console: Console, args: Namespace) -> None:
    where = _conditions(args.where)
    found = console.archive.entities(type=args.type, where=where, as_of=args.as_of, on=args.on)
    nothing_declared = not (args.type or where) and all(entity.id == ME for entity in found)
    seen = console.archive.undeclared_names(as_of=args.as_of) if nothing_declared else []

    def draw(page: Page) -> None:
        page.table(
            (page.id(entity.id), entity.name, page.style(entity.type or "", "dim"), ", ".join(entity.aliases))
            for entity in found
        )
        if not found:
            page.line("No entities.")
        if seen:
            page.heading("Seen in your notes, not declared")
            page.table(((name.name, page.style(_how_seen(name), "dim")) for name in seen), "  ")
            page.line("`pu entity show NAME` has their notes; `pu suggest` offers them as entities.")

    console.show_list("entities", found, draw, {"entities": found, "undeclared": seen})


def _how_seen(name: SeenName) -> str:
    spoke = f"speaker of {plural(name.spoke, 'message')}" if name.spoke else ""
    mentioned = f"in {plural(name.mentioned, 'note')}" if name.mentioned else ""
    return ", ".join(filter(None, (spoke, mentioned)))


def _conditions(typed: list[str]) -> dict[str, str]:
    """The values of --where, by field."""
    for condition in typed:
        if "=" not in condition:
            raise UsageError(
                "usage", f"--where {quoted(condition)} has no =.", "Write it as FIELD=VALUE.", condition=condition
            )
    where = dict(condition.split("=", 1) for condition in typed)
    if len(where) < len(set(typed)):
        cause = "Two --where name the same field, which holds one value."
        raise UsageError("usage", cause, "For either, use `pu sql`.", conditions=typed)
    return where


HANDLERS = {
    "entity add": Handler(entity_add, entity_add_arguments),
    "entity show": Handler(entity_show, entity_show_arguments),
    "entity list": Handler(entity_list, entity_list_arguments),
    "entity alias": Handler(entity_alias, entity_alias_arguments),
    "entity rename": Handler(entity_rename, entity_rename_arguments),
    "entity type": Handler(entity_type, entity_type_arguments),
    "entity link": Handler(entity_link, entity_link_arguments),
    "entity merge": Handler(entity_merge, entity_merge_arguments),
}
