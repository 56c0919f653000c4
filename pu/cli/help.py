"""The lists of commands that `pu --help` and `pu entity --help` print."""

from pu.cli.commands import COMMANDS, EVERYDAY, GROUPS, subcommands
from pu.cli.render.wrapping import wrap

_COLUMNS_WITH_EXAMPLES = 100
_OPENING = [
    "pu keeps every word that you or your agents give it, and finds it again.",
    "usage: pu [--home DIR] [--json] COMMAND ...",
]


def _group_lines(group: str) -> list[str]:
    names = [name for name, command in COMMANDS.items() if command.group == group]
    room = max(map(len, names)) + 2
    return ["", group, *(f"  {name:{room}}{COMMANDS[name].summary}" for name in names)]


def first_screen(columns: int) -> str:
    """The everyday commands with an example each, and the names of the rest. `columns` is 0 if it is for no terminal.

    A narrow terminal gets no examples and no blank lines, so that it all still fits in 24 rows.
    """
    is_narrow = 0 < columns < _COLUMNS_WITH_EXAMPLES
    lines = [*_OPENING, "", EVERYDAY]
    for name, command in COMMANDS.items():
        if command.group == EVERYDAY:
            described = command.summary if is_narrow else f"{command.summary:46}pu {command.example}"
            lines.append(f"  {name:9}{described}")
    lines += ["", "More"]
    for group in GROUPS[1:]:
        names = dict.fromkeys(name.split()[0] for name, command in COMMANDS.items() if command.group == group)
        lines += wrap(f"  {group:11}{', '.join(names)}", columns, hang=13)
    lines += ["", "`pu demo` is a short tour. `pu COMMAND --help` gives its flags; `pu help all` describes them all."]
    return "\n".join(line for line in lines if line or not is_narrow)


def everything() -> str:
    """Every command with its summary, for `pu help all`."""
    return "\n".join([*_OPENING, *(line for group in GROUPS for line in _group_lines(group))])


def family(name: str) -> str:
    """The commands of a family such as `entity`."""
    rows = (f"  {sub:16}{COMMANDS[f'{name} {sub}'].summary}" for sub in subcommands(name))
    first = COMMANDS[f"{name} {subcommands(name)[0]}"]
    return "\n".join([f"usage: pu {name} COMMAND ...", "", *rows, "", "example:", f"  pu {first.example}"])
