"""One run's streams: results on stdout, messages on stderr, and the archive that they are about."""

from __future__ import annotations

import io
import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO

from pu.cli.render.terminal import Page, harmless
from pu.model.records import SHORT_ID, jsonable

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from pu.archive import Archive
    from pu.model.errors import PuError


def _utf8(stream: object, mode: str) -> Any:
    """A standard stream in UTF-8 with plain newlines, whatever the console's code page. A closed one is the void."""
    if stream is None:
        return open(os.devnull, mode, encoding="utf-8")
    if isinstance(stream, io.TextIOWrapper) and mode == "w":
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    return stream


def _make_patient(descriptor: int) -> None:
    """A pipe that its maker left non-blocking would end a read at the first pause, and cut a capture short."""
    if sys.platform != "win32":
        try:
            os.set_blocking(descriptor, True)
        except OSError:  # It is closed.
            return


class Console:
    def __init__(self, checkout: str | None) -> None:
        sys.stdin, sys.stdout, sys.stderr = _utf8(sys.stdin, "r"), _utf8(sys.stdout, "w"), _utf8(sys.stderr, "w")
        _make_patient(0)
        _make_patient(1)
        self.checkout = checkout
        self.home: str | None = None
        self.json = self.jsonl = self.quiet = False
        self.terminal = sys.stdout.isatty()
        self.status = 0  # A check sets it before printing, so that it holds even if the reader stops early.
        self.kept = False  # Whether a write has been acknowledged.
        self._progress_shown = False
        self.on_show = False  # In the demo: nothing prompts, and a write is told in full even to a pipeline.
        self._archive: Archive | None = None
        self._said: set[str] = set()

    @property
    def interactive(self) -> bool:
        """Whether a person is there to answer a prompt."""
        return sys.stdin.isatty() and not self.on_show

    @property
    def root(self) -> str:
        from pu.store import location

        return location.locate(self.home, self.checkout)

    @property
    def archive(self) -> Archive:
        if self._archive is None:
            from pu.archive import Archive

            self._archive = Archive(self.root, notify=self.remark, timeout=lock_timeout())
        return self._archive

    def print(self, text: str) -> None:
        sys.stdout.write(text + "\n")

    def remark(self, message: str) -> None:
        """Tell the person something on stderr, once. This never fails: a write may be waiting to be acknowledged."""
        if message not in self._said:
            self._said.add(message)
            with suppress(OSError):  # The last flush meets the same error, and reports it.
                sys.stdout.flush()
            self.progress("")
            _tell(f"pu: {harmless(message)}\n")

    def explain_emptiness(self) -> None:
        """After a read of an archive that is not there: a wrong --home must not pass for an empty memory."""
        if not (self.json or self.jsonl or self.quiet) and self._archive and not self._archive.exists():
            self.remark(f'There is no archive at {self.root} yet. Start one with `pu capture "some words"`.')

    def progress(self, line: str) -> None:
        """Show a passing line on stderr in place of the last one. An empty one clears it."""
        if line or self._progress_shown:
            _tell(f"\r\x1b[K{line}")
        self._progress_shown = bool(line)

    def fail(self, error: PuError) -> None:
        self.remark(f"{error} [{error.code}]")
        if self.json:
            self.dump({"error": {"code": error.code, "message": str(error)}})

    def dump(self, value: object) -> None:
        self.print(encode(value))

    def render(self, draw: Callable[[Page], None]) -> str:
        """What `draw` writes, with each id shortened only as far as it stays unique."""
        colour = self.terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        columns = os.get_terminal_size(sys.stdout.fileno()).columns if self.terminal else 0
        page = Page(colour, columns, {})
        draw(page)
        short = self.archive.short_ids(page.ids) if page.ids else {}
        if any(len(prefix) > SHORT_ID for prefix in short.values()):
            page = Page(colour, columns, short)
            draw(page)
        return "".join(line + "\n" for line in page.lines)

    def show(self, result: object, draw: Callable[[Page], None]) -> None:
        if self.json:
            self.dump(result)
        else:
            sys.stdout.write(self.render(draw))

    def show_list(self, key: str, items: Iterable[object], draw: Callable[[Page], None], whole: object = None) -> None:
        """With --json, the items are given under `key`, unless there is a `whole` result that holds them."""
        if self.jsonl:
            for item in items:
                self.dump(item)
        else:
            self.show(whole or {key: items}, draw)

    def wrote(self, result: object, ids: list[str], draw: Callable[[Page], None]) -> None:
        """Report a write. A pipeline gets only the id."""
        self.kept = bool(ids)
        if self.json or self.terminal or self.on_show:
            self.show(result, draw)
        else:
            sys.stdout.write("".join(id + "\n" for id in ids))


def _tell(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """Keep Python from trying a failed stream again at shutdown, and exiting with 120."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def encode(value: object) -> str:
    """One line of JSON. Characters that a terminal obeys, or that some readers take for line ends, are escaped."""
    text = json.dumps(jsonable(value), ensure_ascii=False, separators=(",", ":"))
    if text.isascii() and "\x7f" not in text:
        return text
    for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)):
        text = text.replace(chr(code), f"\\u{code:04x}")
    return text


def lock_timeout() -> float:
    from pu.model.errors import UsageError, quoted

    text = os.environ.get("PU_LOCK_TIMEOUT") or "30"
    if not (text.isascii() and text.replace(".", "", 1).isdigit()):
        raise UsageError("usage", f"PU_LOCK_TIMEOUT is {quoted(text)}.", "Set it to a number of seconds.")
    return float(text)
