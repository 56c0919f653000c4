"""Flags that several commands share, and where a command's text comes from."""

from __future__ import annotations

import os
import stat
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from typing import Any

from pu.model import limits
from pu.model.errors import UsageError


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 16):
        raise ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def add_span(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="DATE", help="only what was said from this date on")
    parser.add_argument("--until", metavar="DATE", help="only what was said up to the end of this date")


def add_as_of(parser: ArgumentParser) -> None:
    parser.add_argument("--as-of", metavar="DATE", help="read only what had been recorded by then")


def add_clocks(parser: ArgumentParser) -> None:
    add_as_of(parser)
    parser.add_argument("--on", metavar="DATE", help="what held at this date (default: --as-of, or now)")


def add_key(parser: ArgumentParser) -> None:
    parser.add_argument("--key", help="a name for this write, so that repeating it is safe")


def chosen(args: Namespace, names: str) -> dict[str, Any]:
    """These flags' values, for the library's keywords of the same names."""
    return {name: getattr(args, name) for name in names.split()}


def add_jsonl(parser: ArgumentParser) -> None:
    parser.add_argument("--jsonl", action="store_true", help="print one JSON object a line")


def add_quiet(parser: ArgumentParser, help: str = "print only trouble, for cron") -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help=help)


def text(words: list[str], what: str, limit: int = limits.TEXT_BYTES) -> str:
    """The typed words, or else what is piped in."""
    if words and words != ["-"]:
        return " ".join(words)
    if not words and sys.stdin.isatty():
        raise UsageError("usage", f"The {what} is missing.", "Type it after the command, or pipe it in.")
    data = sys.stdin.buffer.read(limit + 6)
    if len(data) > limit + 5:  # Even without a byte order mark and a line ending.
        raise limits.over_limit(f"a {what}", limit, "Use fewer words.")
    return _decoded(data)


def input_lines(limit: int) -> Iterator[str]:
    """Each line of stdin as it arrives. One over the limit is given cut, but still over it."""
    while line := sys.stdin.buffer.readline(limit + 8):
        yield _decoded(line)  # Before the rest is passed over, which may never end.
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(1 << 20)


def _decoded(data: bytes) -> str:
    return data.decode(errors="replace").removeprefix("\ufeff").rstrip("\r\n")


def is_piped() -> bool:
    """Whether stdin is a pipe or a file, rather than a terminal, a socket or nothing."""
    mode = os.fstat(sys.stdin.fileno()).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
