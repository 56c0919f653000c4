"""What `pu` says when it is not given a command that it knows."""

from difflib import get_close_matches

from pu.cli.commands import COMMANDS, subcommands


def everything() -> str:
    groups: dict[str, dict[str, str]] = {}
    for name, command in COMMANDS.items():
        first = name.split()[0]
        summary = " | ".join(subcommands(first)) if len(subcommands(first)) > 1 else command.summary
        groups.setdefault(command.group, {}).setdefault(name if len(subcommands(first)) == 1 else first, summary)
    lines = ["pu keeps every word that you or your agents give it, and finds it again.", ""]
    lines.append("usage: pu [--home PATH] [--json] COMMAND ...")
    for group, commands in groups.items():
        lines += ["", group, *(f"  {name:12}{summary}" for name, summary in commands.items())]
    return "\n".join([*lines, "", "`pu COMMAND --help` lists a command's flags, with an example."])


def family(name: str) -> str:
    rows = (f"  {sub:16}{COMMANDS[f'{name} {sub}'].summary}" for sub in subcommands(name))
    first = COMMANDS[f"{name} {subcommands(name)[0]}"]
    return "\n".join([f"usage: pu {name} COMMAND ...", "", *rows, "", "example:", f"  pu {first.example}"])


def suggestion(typed: str) -> str:
    close = get_close_matches(typed, list(dict.fromkeys(name.split()[0] for name in COMMANDS)), 1)
    return f"Did you mean `pu {close[0]}`?" if close else "See `pu --help`."
