"""entity, field and card."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from pu.cli import arguments
from pu.cli.commands.capture import draw_captures
from pu.cli.console import Console
from pu.cli.render import one_line, records
from pu.cli.render.terminal import Page
from pu.model.errors import UsageError, quoted
from pu.model.vocabulary import ENTITY_TYPES

if TYPE_CHECKING:
    from pu.facts.entities.edit import Named

_KNOWN = "a name or an alias; you are `me`"


def _report(console: Console, named: Named, done: str) -> None:
    console.wrote(
        named,
        [named.id],
        lambda page: page.line(page.id(named.id), "  ", done if named.changed else "That was so already."),
    )
    for remark in named.remarks:
        console.remark(remark)


def _add_names(parser: ArgumentParser, **helps: str) -> None:
    for name, help in helps.items():
        parser.add_argument(name, metavar=name.upper(), help=help)


def entity_add_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, name="what it is called")
    parser.add_argument("--type", metavar="TYPE", help=", ".join(ENTITY_TYPES))
    parser.add_argument("--alias", action="append", default=[], help="another name; may repeat")
    parser.add_argument("--private", action="store_true", help="never show it, or what names it, to an agent")


def entity_add(console: Console, args: Namespace) -> None:
    named = console.archive.add_entity(args.name, type=args.type, aliases=args.alias, private=args.private)
    _report(console, named, f"{named.name} ({named.entity.type or 'untyped'})")


def entity_alias_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, entity=_KNOWN)
    parser.add_argument("aliases", metavar="ALIAS", nargs="+", help="the other names")


def entity_alias(console: Console, args: Namespace) -> None:
    named = console.archive.alias(args.entity, *args.aliases)
    _report(console, named, f"{named.name} is also {', '.join(named.entity.aliases)}.")


def entity_rename_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, entity=_KNOWN, name="its new name; the old one stays as an alias")


def entity_rename(console: Console, args: Namespace) -> None:
    _report(
        console, console.archive.rename(args.entity, args.name), f"Now called {args.name}; the old name still works."
    )


def entity_type_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, entity=_KNOWN)
    parser.add_argument("type", metavar="TYPE", help=", ".join(ENTITY_TYPES))


def entity_type(console: Console, args: Namespace) -> None:
    named = console.archive.set_type(args.entity, args.type)
    _report(console, named, f"{named.name} ({named.entity.type})")


def entity_link_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, a="one entity", b="the other")
    parser.add_argument("--as", dest="label", metavar="LABEL", help="read as: A LABEL B")


def entity_link(console: Console, args: Namespace) -> None:
    _report(console, console.archive.link(args.a, args.b, args.label), f"Linked {args.a} and {args.b}.")


def entity_merge_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, entity="the duplicate", into="the entity whose name stays")


def entity_merge(console: Console, args: Namespace) -> None:
    named = console.archive.merge(args.entity, args.into)
    _report(console, named, f"They are now one entity, {named.name}. `pu revert` with this id parts them.")


def field_alias_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, field="a field's name", alias="another name for that field")


def field_alias(console: Console, args: Namespace) -> None:
    id = console.archive.alias_field(args.field, args.alias)
    text = f"{args.field} and {args.alias} are one field."
    console.wrote(
        {"id": id}, [id] if id else [], lambda page: page.line(page.join(page.id(id) if id else "", text, gap="  "))
    )


def entity_show_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, entity=_KNOWN)
    arguments.add_clocks(parser)


def entity_show(console: Console, args: Namespace) -> None:
    found = console.archive.entity(args.entity, as_of=args.as_of, on=args.on)
    console.show(found, lambda page: records.draw_entity_page(page, found))


def entity_list_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--type", metavar="TYPE", help="only entities of this type")
    parser.add_argument(
        "--where", metavar="FIELD=VALUE", action="append", default=[], help="a value that holds; may repeat"
    )
    arguments.add_clocks(parser)
    arguments.add_jsonl(parser)


def entity_list(console: Console, args: Namespace) -> None:
    for condition in args.where:
        if "=" not in condition:
            raise UsageError("usage", f"--where {quoted(condition)} has no =.", "Write it as FIELD=VALUE.")
    where = dict(condition.split("=", 1) for condition in args.where)
    if len(where) < len(set(args.where)):
        raise UsageError(
            "usage", "Two --where name the same field, which holds one value.", "For either, use `pu sql`."
        )
    found = console.archive.entities(type=args.type, where=where, as_of=args.as_of, on=args.on)

    def draw(page: Page) -> None:
        page.table((page.id(e.id), e.name, page.style(e.type or "", "dim"), ", ".join(e.aliases)) for e in found)
        if not found:
            page.line("No entities.")

    console.show_list("entities", found, draw)


def card_arguments(parser: ArgumentParser) -> None:
    _add_names(parser, a="one entity", b="the other")
    arguments.add_clocks(parser)


def card(console: Console, args: Namespace) -> None:
    found = console.archive.card(args.a, args.b, as_of=args.as_of, on=args.on)

    def draw(page: Page) -> None:
        page.heading(" and ".join(entity.name for entity in found.entities))
        rows = [("linked", records.link_text(found.entities[0].name, link)) for link in found.links]
        rows += [(f"same {field}", value) for field, value in found.shared.items()]
        rows += [("both linked to", ", ".join(found.common))] if found.common else []
        page.table(((page.style(name, "dim"), text) for name, text in rows), "  ")
        for layer, claims in found.claims.items():
            one_line.draw_claims(page, one_line.HEADINGS[layer], claims)
        if found.followups:
            page.heading("Follow-ups")
            one_line.draw_followups(page, found.followups, "  ")
        if found.captures:
            page.heading("Latest captures")
            draw_captures(page, found.captures[::-1], "  ")
        if len(page.lines) == 1:
            page.line("  Nothing recorded joins them.")

    console.show(found, draw)
