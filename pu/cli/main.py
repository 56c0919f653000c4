"""The command line's one entry and one exit."""

from __future__ import annotations

import argparse
import errno
import sys
from typing import TYPE_CHECKING, Any, NoReturn

from pu.cli.commands import COMMANDS, function_name, subcommands
from pu.cli.console import Console, encode, silence
from pu.model.errors import PuError, UsageError

if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError("usage", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            from pu.cli import did_you_mean

            raise did_you_mean.no_choice(
                (action.option_strings or [f"the {action.dest}"])[-1], value, [*action.choices]
            )

    def _parse_optional(self, arg_string: str) -> Any:
        """Words such as "-had a good day" are text. argparse would read them as -h, print the help and exit with 0."""
        if any(map(str.isspace, arg_string.partition("=")[0])):
            return None
        return super()._parse_optional(arg_string)


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width, argparse imports shutil to ask the terminal, on every run.
    return argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def _module(name: str) -> ModuleType:
    return __import__(f"pu.cli.commands.{COMMANDS[name].module}", fromlist=["*"])


def build_parser(name: str) -> Parser:
    command = COMMANDS[name]
    parser = Parser(
        f"pu {name}",
        description=command.summary + ".",
        epilog=f"example:\n  pu {command.example}",
        formatter_class=_formatter,
        allow_abbrev=False,
    )
    add_arguments = getattr(_module(name), function_name(name).rstrip("_") + "_arguments", None)
    if add_arguments:
        add_arguments(parser)
    parser.add_argument("--home", metavar="DIR", help="the archive's folder")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def _split(argv: Sequence[str]) -> tuple[str, list[str], list[str]]:
    """The command's name, or as much of one as was typed, the global flags before its end, and the rest."""
    rest, name, leading = list(argv), "", []
    while rest and (not name or subcommands(name)):
        word = rest[0]
        if word == "--home" or word == "--json" or word.startswith("--home="):
            taken = 2 if word == "--home" else 1
            if len(rest) < taken:
                raise UsageError("usage", "--home has no folder after it.", "Write it as `--home DIR`.")
            leading += rest[:taken]
            del rest[:taken]
        elif name and f"{name} {word}" not in COMMANDS:
            break
        else:
            name = f"{name} {rest.pop(0)}".lstrip()
    return name, leading, rest


def _is_hook(name: str, argv: Sequence[str]) -> bool:
    """Whether the hook is meant to run, even if an unknown flag stands where the command should."""
    if name.startswith("-"):
        name = next((word for word in argv if word in COMMANDS or subcommands(word)), "")
    return name == "hook" and not {"-h", "--help"}.intersection(argv)


def dispatch(argv: Sequence[str], console: Console) -> int:
    name, leading, rest = _split(argv)
    if _is_hook(name, argv):
        _module("hook").hook(console, argv)
        return 0
    if name == "help" and {"all", "--all"}.isdisjoint(rest):
        name, leading, rest = _split([*rest, "--help"])
    if f"{name} list" in COMMANDS and all(word.startswith("--") and word != "--help" for word in rest[:1]):
        name += " list"
    if name not in COMMANDS:
        return _no_command(name, rest, console)
    parser, arguments = build_parser(name), leading + rest
    args, unplaced = parser.parse_known_args(arguments)
    if unplaced:  # Words after a flag, which only this slower way of parsing can place.
        args, unplaced = parser.parse_known_intermixed_args(arguments)
    if unplaced:
        from pu.cli import did_you_mean

        raise did_you_mean.unplaced(parser.prog, unplaced, parser._option_string_actions)
    console.json, console.home = args.json, args.home
    console.jsonl = getattr(args, "jsonl", False)
    console.quiet = getattr(args, "quiet", False) and not (console.json or console.jsonl)
    status = getattr(_module(name), function_name(name))(console, args) or 0
    # These speak of a missing archive themselves, or need none.
    if name not in ("status", "import", "pull", "restore"):
        console.explain_emptiness()
    return status


def _no_command(name: str, arguments: list[str], console: Console) -> int:
    from pu.cli import did_you_mean, help

    if name in ("--version", "-V", "version"):
        from pu import __version__

        console.print(encode({"version": __version__}) if console.json else f"pu {__version__}")
    elif name in ("", "-h", "--help", "help"):
        console.print(help.everything() if name == "help" else help.first_screen())
    elif not subcommands(name):
        raise did_you_mean.no_command(name, arguments)
    elif {"-h", "--help"} & set(arguments) or arguments == ["help"]:
        console.print(help.family(name))
    else:
        raise did_you_mean.no_subcommand(name, next((word for word in arguments if not word.startswith("-")), None))
    return 0


def main(argv: Sequence[str], checkout: str | None = None) -> int:
    console = Console(checkout)
    console.json = "--json" in (argv[: argv.index("--")] if "--" in argv else argv)
    try:
        try:
            console.status = dispatch(list(argv), console)
        except PuError as error:
            console.status = error.exit_status
            console.fail(error)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        console.remark(f"Interrupted. {interrupt}".rstrip())
        return 130
    except MemoryError:
        cause, hint = "There is not enough memory for this.", "Close other programs, or give pu less at a time."
        console.fail(PuError("out-of-memory", cause, hint))
        return 1
    except OSError as error:
        silence(sys.stdout)
        # The reader has seen enough, as `head` does. Windows reports that as a bad argument.
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
            return console.status
        cause = f"Input or output failed: {(error.strerror or str(error)).lower()}."
        hint = "The write itself was kept; `pu log` shows it." if console.kept else "Check the pipes and redirections."
        console.remark(f"{cause} {hint} [io-error]")
        return 1
    return console.status
