"""Write docs/commands.md from the command line's parsers: `python3 -m tests.reference`, in the checkout.

argparse's own layout differs between versions of Python, so only what the parsers hold is used.
"""

import argparse
import re
from pathlib import Path

from pu.cli.commands import COMMANDS
from pu.cli.main import build_parser

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
COMMON = ("help", "home", "json")
OPENING = """\
# Commands

<!-- Made by `python3 -m tests.reference`. To change it, change the help texts in pu/cli. -->

Every command also takes `--home PATH`, `--json` and `--help`. The [guide](guide.md) covers output and errors.
"""


def escaped(text):
    """Help text as Markdown: its code spans stay, and nothing else is taken for markup."""
    parts = re.split("(`[^`]+`)", text)
    parts[::2] = [re.sub(r"[\\*<\[$~]", r"\\\g<0>", part) for part in parts[::2]]
    return "".join(parts).replace("|", r"\|")


def written(action):
    """An argument as it is typed."""
    value = action.metavar or ("|".join(map(str, action.choices)) if action.choices else action.dest.upper())
    value = {0: "", "?": f"[{value}]", "*": f"[{value} ...]", "+": f"{value} ..."}.get(action.nargs, value)
    return f"{', '.join(action.option_strings)} {value}".strip()


def section(name):
    parser = build_parser(name)
    actions = [a for a in parser.arguments if a.dest not in COMMON and a.help != argparse.SUPPRESS]
    needed = [written(action) for action in actions if action.required or not action.option_strings]
    yield from (f"### pu {name}", "", escaped(parser.description), "")
    yield from ("```text", " ".join(["usage:   pu", name, *needed]), f"example: pu {COMMANDS[name].example}", "```", "")
    if actions:
        yield from ("| Argument | Meaning |", "|---|---|")
        for action in actions:
            yield f"| {escaped(f'`{written(action)}`')} | {escaped((action.help or '') % vars(action))} |"
        yield ""


def render():
    groups = {}
    for name, command in COMMANDS.items():
        groups.setdefault(command.group, []).append(name)
    lines = [OPENING, "| Group | Commands |", "|---|---|"]
    for group, names in groups.items():
        firsts = {}
        for name in names:
            firsts.setdefault(name.split()[0], name.replace(" ", "-"))
        lines.append(f"| {group} | {', '.join(f'[{word}](#pu-{anchor})' for word, anchor in firsts.items())} |")
    lines.append("")
    for group, names in groups.items():
        lines += [f"## {group}", "", *(line for name in names for line in section(name))]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
