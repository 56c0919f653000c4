"""hook. Whatever happens it exits with 0: a client takes 2 as an order to block the prompt."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress

from pu.agent.hook import events as hooks
from pu.cli.console import Console
from pu.model.errors import PuError, quoted
from pu.store import clock


def hook_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--catch-up", action="store_true", help="read no event; finish the index and take the spool")


def _read_flags(console: Console, argv: Sequence[str]) -> None:
    """argparse would refuse an unknown flag, and the prompt would be lost for a slip in a config file."""
    words = iter(argv)
    for word in words:
        if word == "--home" or word.startswith("--home="):
            console.home = (next(words, "") if word == "--home" else word.partition("=")[2]) or None
        elif word not in ("hook", "--json", "--catch-up"):
            console.remark(f"The argument {quoted(word)} is unknown, and is ignored.")


def _seconds() -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(os.environ.get("PU_HOOK_SECONDS", ""))) <= hooks.MOST_SECONDS:
            return seconds
    return hooks.SECONDS


def _read_event(data: bytearray) -> None:
    # Not through sys.stdin: a thread that waits there holds a lock which Python needs in order to exit.
    while len(data) <= hooks.EVENT_BYTES and (piece := os.read(0, 1 << 20)):
        data += piece


def _answer(console: Console, reply: hooks.Reply) -> None:
    data = bytearray()
    if not console.interactive:  # A client that never closes the pipe has still sent its event.
        in_background = _seconds() == hooks.MOST_SECONDS
        hooks.within(hooks.MOST_SECONDS if in_background else hooks.SECONDS, lambda: _read_event(data), reply)
    hooks.respond(bytes(data), lambda: console.root, _seconds(), reply)
    with suppress(OSError):
        if output := reply.output():
            console.print(output)
        sys.stdout.flush()
    if reply.late:
        reply.remarks.append("The archive did not answer in time. It is catching up in the background.")
        hooks.catch_up_in_background(console.root)


def hook(console: Console, argv: Sequence[str]) -> None:
    _read_flags(console, argv)
    try:
        clock.now()
    except PuError as error:
        console.remark(f"{error.cause} The system's clock is used.")
        del os.environ["PU_NOW"]
    reply = hooks.Reply()
    try:
        if "--catch-up" in argv:
            console.archive.catch_up()
        else:
            _answer(console, reply)
    except Exception as error:
        reply.remarks.append(hooks.described(error))
    for remark in list(reply.remarks):
        console.remark(remark)
    if reply.late:  # The store is safe against being cut off at any point.
        os._exit(0)
