"""The formats that can be imported, in the order that they are tried, and how each is treated.

To add a format, write its reader (`pu.importers.reader_types` says what that is), a function here that imports it,
and a line in `FORMATS`. Other names that people may give it go in aliases.txt.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing import Protocol

    from pu.importers.reader_types import Item, Probe, ReadOptions
    from pu.importers.readers.source import Source

    class Reader(Protocol):
        """The module that reads one format."""

        def recognises(self, probe: Probe) -> bool: ...

        def read(self, source: Source, options: ReadOptions) -> Iterator[Item]: ...


class Format(NamedTuple):
    load_reader: Callable[[], "Reader"]  # A function, so that only the readers that are tried are imported.
    title: str
    masked: bool = False  # A chat: secrets are masked.
    gated: bool = False  # A coding transcript: it passes the capture gate and the excluded folders.
    forked: bool = False  # A session may begin with a copy of another's messages, which have their own times.
    kept: bool = False  # The original file is always stored.
    versioned: bool = False  # A message with a known ref and other words is a new version, and corrects the old.


def _pu_export() -> "Reader":
    from pu.importers.formats import pu_export

    return pu_export


def _chatgpt() -> "Reader":
    from pu.importers.formats import chatgpt

    return chatgpt


def _claude_ai() -> "Reader":
    from pu.importers.formats import claude_ai

    return claude_ai


def _claude_code() -> "Reader":
    from pu.importers.formats import claude_code

    return claude_code


def _codex() -> "Reader":
    from pu.importers.formats import codex

    return codex


def _pi() -> "Reader":
    from pu.importers.formats import pi

    return pi


def _gemini() -> "Reader":
    from pu.importers.formats import gemini

    return gemini


def _opencode() -> "Reader":
    from pu.importers.formats import opencode

    return opencode


def _telegram() -> "Reader":
    from pu.importers.formats import telegram

    return telegram


def _dayone() -> "Reader":
    from pu.importers.formats import dayone

    return dayone


def _keep() -> "Reader":
    from pu.importers.formats import keep

    return keep


def _mcp_memory() -> "Reader":
    from pu.importers.formats import mcp_memory

    return mcp_memory


def _mem0() -> "Reader":
    from pu.importers.formats import mem0

    return mem0


def _wechat() -> "Reader":
    from pu.importers.formats import wechat

    return wechat


def _contacts() -> "Reader":
    from pu.importers.formats.contacts import address_book

    return address_book


def _whatsapp() -> "Reader":
    from pu.importers.formats.whatsapp import chat

    return chat


def _jrnl() -> "Reader":
    from pu.importers.formats import jrnl

    return jrnl


def _markdown() -> "Reader":
    from pu.importers.formats import markdown

    return markdown


def _plain() -> "Reader":
    from pu.importers.formats import plain

    return plain


def _text() -> "Reader":
    from pu.importers.formats import text

    return text


FORMATS = {
    "pu": Format(_pu_export, "pu's own export"),
    "chatgpt": Format(_chatgpt, "ChatGPT", masked=True),
    "claude-ai": Format(_claude_ai, "Claude.ai", masked=True),
    "claude-code": Format(_claude_code, "Claude Code", masked=True, gated=True, forked=True),
    "codex": Format(_codex, "Codex", masked=True, gated=True),
    "pi": Format(_pi, "Pi", masked=True, gated=True, forked=True),
    "gemini": Format(_gemini, "Gemini CLI", masked=True, gated=True),
    "opencode": Format(_opencode, "OpenCode", masked=True, gated=True, forked=True),
    "telegram": Format(_telegram, "Telegram", masked=True),
    "dayone": Format(_dayone, "Day One", kept=True, versioned=True),
    "keep": Format(_keep, "Google Keep", kept=True, versioned=True),
    "mcp-memory": Format(_mcp_memory, "The reference MCP memory server"),
    "mem0": Format(_mem0, "mem0", versioned=True),
    "wechat": Format(_wechat, "WeChat CSV", masked=True),
    "contacts": Format(_contacts, "Contacts, as vCard or CSV", versioned=True),
    "whatsapp": Format(_whatsapp, "WhatsApp", masked=True),
    "jrnl": Format(_jrnl, "jrnl", kept=True),
    "markdown": Format(_markdown, "Markdown and Obsidian", kept=True, versioned=True),
    "plain": Format(_plain, "JSONL, a JSON array or CSV of messages"),
    "text": Format(_text, "Plain text", kept=True, versioned=True),
}
NOTE_FORMATS = ("markdown", "text")  # Those in which a whole file is one message.
