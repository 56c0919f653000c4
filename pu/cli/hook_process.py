"""Running `pu hook` for a client's event. It always exits with 0, as a client takes 2 as an order to block the prompt.

It starts on every prompt, so it is kept apart from `pu.cli.commands.hook`, which loads argparse.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from pu.agent.client_profiles import PROFILES
from pu.agent.hook import events, protocol
from pu.cli.console import Console
from pu.model.errors import PuError, quoted
from pu.store import clock

_READ_BYTES = 1 << 20


def _read_flags(console: Console, argv: Sequence[str]) -> str | None:
    """Read the flags, and return the client that they name, if any.

    This is done by hand: argparse would refuse an unknown flag, and a typo in a config file would lose prompts.
    """
    values: dict[str, str] = {}
    words = iter(argv)
    for word in words:
        flag, equals, value = word.partition("=")
        if flag in ("--home", "--client"):
            values[flag] = value if equals else next(words, "")
        elif word not in ("hook", "--json", "--catch-up"):
            console.remark(f"The argument {quoted(word)} is unknown, and is ignored.")
    console.home = values.get("--home") or None
    client = values.get("--client")
    if client and client not in PROFILES:
        console.remark(f"The client {quoted(client)} is unknown, and is ignored.")
        return None
    return client


def _time_limit() -> float:
    """The seconds that the archive has to answer: PU_HOOK_SECONDS if that is a number in range, else the default."""
    with suppress(ValueError):
        if 0 <= (seconds := float(os.environ.get("PU_HOOK_SECONDS", ""))) <= events.MAX_DEADLINE_SECONDS:
            return seconds
    return events.DEADLINE_SECONDS


def _read_event(data: bytearray) -> None:
    # Not through sys.stdin: a thread that waits there holds a lock which Python needs in order to exit.
    while len(data) <= protocol.MAX_EVENT_BYTES and (piece := os.read(0, _READ_BYTES)):
        data += piece


def _answer(console: Console, client: str | None, reply: events.Reply) -> None:
    data = bytearray()
    if not console.interactive:  # A client that never closes the pipe has still sent its event.
        # A hook that runs in the background has the longest time limit, and may wait as long for its input.
        in_background = _time_limit() == events.MAX_DEADLINE_SECONDS
        seconds = events.MAX_DEADLINE_SECONDS if in_background else events.DEADLINE_SECONDS
        events.run_with_deadline(seconds, lambda: _read_event(data), reply)
    events.respond(bytes(data), client, lambda: console.root, _time_limit(), reply)
    with suppress(OSError):
        if output := reply.output():
            console.print(output)
        sys.stdout.flush()
    if reply.late:
        reply.remarks.append("The archive did not answer in time. It is catching up in the background.")
        events.catch_up_in_background(console.root)


def run_hook(console: Console, argv: Sequence[str]) -> None:
    """Run with the whole command line, unparsed. `main` calls this without building a parser."""
    client = _read_flags(console, argv)
    try:
        clock.now()
    except PuError as error:
        console.remark(f"{error.cause} The system's clock is used.")
        del os.environ["PU_NOW"]
    reply = events.Reply()
    try:
        if "--catch-up" in argv:
            console.archive.catch_up()
        else:
            _answer(console, client, reply)
    except Exception as error:
        reply.remarks.append(events.describe_error(error))
    for remark in list(reply.remarks):
        console.remark(remark)
    if reply.late:  # Leave without waiting for the thread that is late. The store survives being cut off.
        os._exit(0)
