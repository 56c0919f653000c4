"""The command line's one entry and one exit."""

from __future__ import annotations

import argparse
import errno
import os
import sys
from typing import TYPE_CHECKING, NoReturn

from pu.cli.commands import COMMANDS, function_name, subcommands
from pu.cli.console import Console
from pu.model.errors import PuError, UsageError, quoted

if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError("usage", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width, argparse imports shutil to ask the terminal, on every run.
    return argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def _module(name: str) -> ModuleType:
    return __import__(f"pu.cli.{COMMANDS[name].module}", fromlist=["*"])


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
    parser.add_argument("--home", metavar="PATH", help="the archive's folder")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def _split(argv: Sequence[str]) -> tuple[str, list[str]]:
    """The command's name, or as much of one as was typed, and its arguments. Global flags may come first."""
    rest, name, leading = list(argv), "", []
    while rest and (not name or subcommands(name)):
        word = rest[0]
        if word == "--home" or word == "--json" or word.startswith("--home="):
            taken = 2 if word == "--home" else 1
            leading += rest[:taken]
            del rest[:taken]
        elif name and f"{name} {word}" not in COMMANDS:
            break
        else:
            name = f"{name} {rest.pop(0)}".lstrip()
    return name, leading + rest


def _dispatch(argv: Sequence[str], console: Console) -> int:
    if argv[:1] == ["help"]:
        argv = [*argv[1:], "--help"]
    name, arguments = _split(argv)
    if name not in COMMANDS:
        return _no_command(name, arguments, console)
    parser = build_parser(name)
    args, unplaced = parser.parse_known_args(arguments)
    if unplaced:  # Words after a flag, which only this slower way of parsing can place.
        args = parser.parse_intermixed_args(arguments)
    console.json, console.home = args.json, args.home
    console.jsonl = getattr(args, "jsonl", False)
    console.quiet = getattr(args, "quiet", False)
    return getattr(_module(name), function_name(name))(console, args) or 0


def _no_command(name: str, arguments: list[str], console: Console) -> int:
    from pu.cli import overview

    if name in ("--version", "-V", "version"):
        from pu import __version__

        console.print(f"pu {__version__}")
    elif name in ("", "-h", "--help"):
        console.print(overview.everything())
    elif not subcommands(name):
        raise UsageError("usage", f"There is no command {quoted(name)}.", overview.suggestion(name))
    elif {"-h", "--help"} & set(arguments):
        console.print(overview.family(name))
    else:
        raise UsageError("usage", f"`pu {name}` needs one of: {', '.join(subcommands(name))}.", f"See `pu {name} -h`.")
    return 0


def main(argv: Sequence[str], checkout: str | None = None) -> int:
    console = Console(checkout)
    console.json = "--json" in (argv[: argv.index("--")] if "--" in argv else argv)
    try:
        try:
            return _dispatch(list(argv), console)
        except PuError as error:
            console.fail(error)
            return error.exit_status
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        console.remark("Interrupted.")
        return 130
    except OSError as error:
        # Keep Python from trying the same output again at shutdown.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # The reader has seen enough, as `head` does.
            return 0
        console.remark(f"Cannot write the output: {error.strerror or error}. A write that was asked for has been kept.")
        return 1


def run(checkout: str | None = None) -> NoReturn:
    sys.exit(main(sys.argv[1:], checkout))
