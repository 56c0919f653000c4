"""`pu field alias`: make two field names one field."""

from __future__ import annotations

from argparse import Namespace

from pu.cli import arguments
from pu.cli.console import Console
from pu.cli.parser import Handler, Parser


def field_alias_arguments(parser: Parser) -> None:
    arguments.add_positionals(parser, field="a field's name", alias="another name for that field")


def field_alias(console: Console, args: Namespace) -> None:
    id = console.archive.alias_field(args.field, args.alias)
    text = f"{args.field} and {args.alias} are one field."
    console.wrote(
        {"id": id}, [id] if id else [], lambda page: page.line(page.join(page.id(id) if id else "", text, gap="  "))
    )


HANDLERS = {"field alias": Handler(field_alias, field_alias_arguments)}
