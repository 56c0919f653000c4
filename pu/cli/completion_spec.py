"""What may be typed after each command, read from its parser."""

from __future__ import annotations

from argparse import SUPPRESS, Action
from typing import NamedTuple

from pu.cli.commands import COMMANDS, subcommands
from pu.cli.main import build_parser
from pu.importers.formats.registry import FORMATS
from pu.model.vocabulary import ENTITY_TYPES, SOURCE_LAYERS

FILE, FOLDER, TEXT = "file", "folder", "text"
_PATHS = dict.fromkeys(("FILE", "PATH", "SNAPSHOT", "ARCHIVE_OR_SNAPSHOT"), FILE) | {"DIR": FOLDER}
# The library checks these values, and takes other spellings too, so the parser has no choices for them.
_OFFERED = {"TYPE": ENTITY_TYPES, "SOURCE_LAYER": SOURCE_LAYERS, "ENTITY": ("me",)}
_FORMATS = {"import": tuple(FORMATS), "export": ("jsonl", "csv", "markdown", "ics")}


class Argument(NamedTuple):
    flags: tuple[str, ...]  # Empty for one that is known by its place.
    label: str
    help: str
    takes: str | None  # FILE, FOLDER or TEXT; None for a switch.
    choices: tuple[str, ...]
    repeats: bool


def _argument(command: str, action: Action) -> Argument:
    label = str(action.metavar or action.dest.upper())
    offered = _FORMATS.get(command, ()) if action.dest == "format" else _OFFERED.get(label, ())
    return Argument(
        tuple(action.option_strings),
        label,
        action.help or "",
        None if action.nargs == 0 else _PATHS.get(label, TEXT),
        tuple(action.choices or offered),
        action.nargs in ("*", "+") or isinstance(action.default, list),
    )


def arguments_of(command: str) -> list[Argument]:
    return [_argument(command, action) for action in build_parser(command)._actions if action.help != SUPPRESS]


def global_flags() -> list[Argument]:
    """Those that may also stand before the command."""
    return [one for one in arguments_of("status") if one.flags[-1] in ("--help", "--home", "--json")]


def menus() -> dict[str, dict[str, str]]:
    """The words that may follow `pu` (under "") and each family such as `entity`, with what they are for."""
    found: dict[str, dict[str, str]] = {"": {}}
    for name, command in COMMANDS.items():
        first, _, second = name.partition(" ")
        found[""][first] = ", ".join(subcommands(first)) if second else command.summary
        if second:
            found.setdefault(first, {})[second] = command.summary
    return found
