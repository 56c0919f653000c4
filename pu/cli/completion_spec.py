"""What may be typed after each command, read from its parser."""

from argparse import SUPPRESS, Action
from typing import NamedTuple

from pu.cli.console import Program
from pu.importers.formats.registry import FORMATS
from pu.model.vocabulary import ENTITY_TYPES, SOURCE_LAYERS

FILE, FOLDER, TEXT = "file", "folder", "text"
# The metavars that stand for a path.
_PATHS = dict.fromkeys(("FILE", "PATH", "SNAPSHOT", "ARCHIVE_OR_SNAPSHOT"), FILE) | {"DIR": FOLDER}
# The library checks these values, and takes other spellings too, so the parser has no choices for them.
_OFFERED = {"TYPE": ENTITY_TYPES, "SOURCE_LAYER": SOURCE_LAYERS, "ENTITY": ("me",)}
_GLOBAL_FLAGS = {"--help", "--home", "--json"}  # These may also stand before the command.
_FORMATS = {"import": tuple(FORMATS), "export": ("jsonl", "csv", "markdown", "ics")}


class Argument(NamedTuple):
    flags: tuple[str, ...]  # Empty for one that is known by its place.
    label: str  # Its metavar.
    help: str
    takes: str | None  # FILE, FOLDER or TEXT; None for a switch.
    choices: tuple[str, ...]
    repeats: bool


def _argument(command: str, action: Action) -> Argument:
    label = str(action.metavar or action.dest.upper())
    offered = _FORMATS.get(command, ()) if action.dest == "format" else _OFFERED.get(label, ())
    return Argument(
        flags=tuple(action.option_strings),
        label=label,
        help=action.help or "",
        takes=None if action.nargs == 0 else _PATHS.get(label, TEXT),
        choices=tuple(action.choices or offered),
        repeats=action.nargs in ("*", "+") or isinstance(action.default, list),
    )


def _menus(summaries: dict[str, str]) -> dict[str, dict[str, str]]:
    menus: dict[str, dict[str, str]] = {"": {}}
    for name, summary in summaries.items():
        first, _, second = name.partition(" ")
        if second:
            menus.setdefault(first, {})[second] = summary
            menus[""][first] = ", ".join(menus[first])  # A family is described by the names of its commands.
        else:
            menus[""][first] = summary
    return menus


class Spec:
    """All that a completion script has to know, whatever its shell."""

    def __init__(self, program: Program) -> None:
        # The words that may follow `pu` (under "") and each family such as `entity`, with what they are for.
        self.menus = _menus(program.summaries)
        self.commands: dict[str, list[Argument]] = {}
        for name in program.summaries:
            actions = program.build_parser(name).arguments
            self.commands[name] = [_argument(name, action) for action in actions if action.help != SUPPRESS]
        # Every command has the global flags, so any one command's will do.
        self.global_flags = [option for option in self.commands["status"] if _GLOBAL_FLAGS.intersection(option.flags)]

    def names(self) -> list[str]:
        """Every menu and every command."""
        return [*self.menus, *self.commands]

    def options(self, name: str) -> list[Argument]:
        """The flags that may follow a menu or a command."""
        if name in self.menus:
            return self.global_flags
        return [argument for argument in self.commands[name] if argument.flags]

    def positionals(self, name: str) -> list[Argument]:
        return [argument for argument in self.commands.get(name, []) if not argument.flags]
