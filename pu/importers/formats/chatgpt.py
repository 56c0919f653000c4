"""ChatGPT's export: conversations, each a tree of messages of which one branch was chosen."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import Fields, fields, label, listed, string
from pu.importers.message import Item, Message, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source

_CONTEXT = ("user_editable_context", "model_editable_context", "app_pairing_content", "system_error")
_WORKINGS = ("thoughts", "reasoning_recap", "code", "execution_output", "computer_output")
_MARKUP = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue203\ue204\ue206]|【[^【】†]*†[^【】]*】")


def recognises(probe: Probe) -> bool:
    return assistant_json.has_keys(probe.head, "mapping", "current_node|author|parent|children")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(
        source, options, lambda conversation: _conversation(conversation, options.everything)
    )


def _conversation(conversation: Fields, everything: bool) -> Iterator[Item]:
    nodes = {key: node for key, node in fields(conversation.get("mapping")).items() if type(node) is dict}
    if not nodes:
        yield Skipped("conversation with no messages")
        return
    session = label(conversation.get("conversation_id"), conversation.get("id"), conversation.get("create_time"))
    branch = _chosen_branch(nodes, string(conversation.get("current_node")))
    for key in {**branch, **nodes}:
        message = nodes[key].get("message")
        if message is None:
            continue
        item = _message(fields(message), key, session)
        if isinstance(item, Message) and conversation.get("is_do_not_remember") is True and not everything:
            item = Skipped("marked in ChatGPT as not to be remembered")
        elif isinstance(item, Message) and key not in branch:
            item = Skipped("edited or regenerated")
        yield item


def _chosen_branch(nodes: dict[str, Fields], current: str) -> dict[str, None]:
    """The keys from the root down to `current`, or else to the newest leaf."""
    parents = {string(child): key for key, node in nodes.items() for child in listed(node.get("children"))}
    parents |= {key: node["parent"] for key, node in nodes.items() if string(node.get("parent")) in nodes}
    if not parents:
        return dict.fromkeys(sorted(nodes, key=lambda key: _time(nodes[key])))
    if current not in nodes:
        inner = set(parents.values())
        leaves = [key for key in nodes if key not in inner] or list(nodes)
        current = max(reversed(leaves), key=lambda key: _time(nodes[key]) or _time(nodes[parents.get(key) or key]))
    upward: dict[str, None] = {}
    while current not in upward:
        upward[current] = None
        current = parents.get(current, current)
    return dict.fromkeys(reversed(upward))


def _time(node: Fields) -> float:
    time = fields(node.get("message")).get("create_time")
    return time if isinstance(time, (int, float)) else 0


def _message(message: Fields, key: str, session: str | None) -> Message | Skipped:
    role = string(fields(message.get("author")).get("role")) or string(message.get("role"))
    content, metadata = message.get("content"), fields(message.get("metadata"))
    kind = string(fields(content).get("content_type"))
    if not role:
        return MALFORMED
    hidden = metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_user_system_message")
    if role in ("system", "developer") or hidden or kind in _CONTEXT:
        return assistant_json.NOTICE
    if role not in ("user", "assistant"):
        return assistant_json.TOOL
    aside = message.get("recipient") not in (None, "", "all") or message.get("channel") == "analysis"
    if aside or (role == "assistant" and (kind in _WORKINGS or kind.startswith("tether_"))):
        return assistant_json.TOOL
    parts = fields(content).get("parts")
    text = "\n".join(filter(None, map(_part, listed(parts) or [parts or content])))
    if role == "assistant":
        text = _MARKUP.sub(_shown, text)
    return assistant_json.said(text, role, label(message.get("id"), key), session, message.get("create_time"))


def _part(part: object) -> str:
    if fields(part).get("content_type") in (None, "text", "code", "audio_transcription"):
        return string(part) or string(fields(part).get("text"))
    return ""


def _shown(markup: re.Match[str]) -> str:
    """What a span of markup adds to the sentence: an entity's name or a link's title, and nothing for a citation."""
    kind, argument, *_ = f"{markup[1] or ''}\ue202".split("\ue202")
    if kind in ("url", "video", "link_title"):
        return argument
    if not kind.endswith("entity") and kind != "product":
        return ""
    try:
        value = json.loads(argument)
    except (ValueError, RecursionError):
        return argument
    names = listed(value)[1:2] or listed(value) or [fields(value).get("name")]
    return string(names[0])
