"""The parser of one command's arguments, and the functions that make up a command."""

from __future__ import annotations

import argparse
import sys
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from pu.cli.render.wrapping import terminal_columns
from pu.model.errors import UsageError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

HELP_COLUMNS = 100
_HELP_TEXT_COLUMN = 30
# Put before a word so that argparse does not take it for a flag. No word of a real command line can hold it.
_TEXT_MARK = "\0"


class Handler:
    """A command's code.

    `run` is given the `Console` and the parsed arguments, and returns the exit status, or None for 0.
    `add_arguments` adds the command's own arguments to its parser.
    """

    def __init__(self, run: Callable[..., int | None], add_arguments: Callable[[Parser], None] | None = None) -> None:
        self.run = run
        self.add_arguments = add_arguments


class Parser(argparse.ArgumentParser):
    """A parser that raises `UsageError` in place of exiting, and lists its `arguments` for help and completion."""

    def __init__(self, prog: str, description: str, epilog: str) -> None:
        self.arguments: list[argparse.Action] = []  # Set first, since argparse adds --help as it starts.
        super().__init__(prog, description=description, epilog=epilog, formatter_class=_formatter, allow_abbrev=False)

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        action = super().add_argument(*names, **options)
        if action.nargs != 0:
            action.type = partial(_read_value, action, options.get("type", str))
        self.arguments.append(action)
        return action

    def add_exclusive_switches(self, helps: dict[str, str]) -> None:
        """Add flags that take no value, of which at most one may be given. Unlike a bare group's, these are listed."""
        group = self.add_mutually_exclusive_group()
        for flag, help in helps.items():
            self.arguments.append(group.add_argument(flag, action="store_true", help=help))

    def error(self, message: str) -> NoReturn:
        raise UsageError("usage", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        """Parse the words after the command's name. Flags may stand anywhere among them."""
        marked = [_TEXT_MARK + word if _needs_text_mark(word) else word for word in words]
        args, left_over = self.parse_known_args(marked)
        if left_over:  # There may be words after a flag, which only this slower way of parsing can place.
            args, left_over = self.parse_known_intermixed_args(marked)
        if left_over:
            from pu.cli import did_you_mean

            flags = [flag for action in self.arguments for flag in action.option_strings]
            raise did_you_mean.unplaced(self.prog, [word.removeprefix(_TEXT_MARK) for word in left_over], flags)
        return args


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width, argparse imports shutil to ask the terminal, on every run.
    width = min(terminal_columns(sys.stdout) or HELP_COLUMNS, HELP_COLUMNS)
    return argparse.RawDescriptionHelpFormatter(prog, width=width, max_help_position=_HELP_TEXT_COLUMN)


def _needs_text_mark(word: str) -> bool:
    """Words such as "-had a good day" are text. argparse would read them as -h, print the help and exit with 0."""
    before_value = word.partition("=")[0]
    return word.startswith("-") and any(character.isspace() for character in before_value)


def _read_value(action: argparse.Action, convert: Callable[[str], object], word: str) -> object:
    """The `type` of every argument that takes a value: it unmarks the word, converts it and checks the choices."""
    word = word.removeprefix(_TEXT_MARK)
    try:
        value = convert(word)
    except ValueError:
        raise argparse.ArgumentTypeError(f"invalid {convert.__name__} value: {word!r}") from None
    if action.choices is not None and value not in action.choices:
        from pu.cli import did_you_mean

        name = action.option_strings[-1] if action.option_strings else f"the {action.dest}"
        raise did_you_mean.no_choice(name, word, list(action.choices))
    return value
