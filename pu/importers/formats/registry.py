"""The formats that can be imported, in the order that they are tried, and how each is treated."""

from typing import NamedTuple


class Format(NamedTuple):
    module: str  # In pu.importers.
    title: str
    masked: bool = False  # A chat: secrets are masked.
    gated: bool = False  # A coding transcript: it passes the capture gate and the excluded folders.
    kept: bool = False  # The original file is always stored.
    edited: bool = False  # A message with a known ref and other words is a new version, and corrects the old.


FORMATS = {
    "pu": Format("pu_export", "pu's own export"),
    "chatgpt": Format("chatgpt", "ChatGPT", masked=True),
    "claude-ai": Format("claude_ai", "Claude.ai", masked=True),
    "claude-code": Format("claude_code", "Claude Code", masked=True, gated=True),
    "codex": Format("codex", "Codex", masked=True, gated=True),
    "telegram": Format("telegram", "Telegram", masked=True),
    "dayone": Format("dayone", "Day One", kept=True, edited=True),
    "mcp-memory": Format("mcp_memory", "The reference MCP memory server"),
    "mem0": Format("mem0", "mem0", edited=True),
    "wechat": Format("wechat", "WeChat CSV", masked=True),
    "contacts": Format("contacts.address_book", "Contacts, as vCard or CSV", edited=True),
    "whatsapp": Format("whatsapp.chat", "WhatsApp", masked=True),
    "jrnl": Format("jrnl", "jrnl", kept=True),
    "markdown": Format("markdown", "Markdown and Obsidian", kept=True, edited=True),
    "plain": Format("plain", "JSONL, a JSON array or CSV of messages"),
    "text": Format("text", "Plain text", kept=True, edited=True),
}
