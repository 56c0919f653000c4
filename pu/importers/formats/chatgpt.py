"""ChatGPT's export: conversations, each a tree of messages of which one branch was chosen."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source

_CONTEXT_KINDS = ("user_editable_context", "model_editable_context", "app_pairing_content", "system_error")
_REASONING_KINDS = ("thoughts", "reasoning_recap", "code", "execution_output", "computer_output")
# Citations and widgets, which ChatGPT sets off with private-use characters, or in older exports with 【 and 】.
_MARKUP = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue203\ue204\ue206]|【[^【】†]*†[^【】]*】")


def recognises(probe: Probe) -> bool:
    return has_keys(probe.head, "mapping", "current_node|author|parent|children")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(
        source, options, lambda conversation: _conversation(conversation, options.everything)
    )


def _conversation(conversation: JsonObject, everything: bool) -> Iterator[Item]:
    nodes = {key: node for key, node in as_object(conversation.get("mapping")).items() if type(node) is dict}
    if not nodes:
        yield Skipped("conversation with no messages")
        return
    session = first_label(conversation.get("conversation_id"), conversation.get("id"), conversation.get("create_time"))
    branch = _chosen_branch(nodes, as_string(conversation.get("current_node")))
    for key in {**branch, **nodes}:  # The chosen branch in its order, and then the rest.
        message = nodes[key].get("message")
        if message is None:
            continue
        item = _message(as_object(message), key, session)
        if isinstance(item, ImportedMessage) and conversation.get("is_do_not_remember") is True and not everything:
            item = Skipped("marked in ChatGPT as not to be remembered")
        elif isinstance(item, ImportedMessage) and key not in branch:
            item = Skipped("edited or regenerated")
        yield item


def _chosen_branch(nodes: dict[str, JsonObject], current: str) -> dict[str, None]:
    """The keys from the root down to `current`, or else to the newest leaf. The dict is an ordered set."""
    parents = {as_string(child): key for key, node in nodes.items() for child in as_list(node.get("children"))}
    parents |= {key: node["parent"] for key, node in nodes.items() if as_string(node.get("parent")) in nodes}
    if not parents:
        return dict.fromkeys(sorted(nodes, key=lambda key: _time(nodes[key])))
    if current not in nodes:
        with_children = set(parents.values())
        leaves = [key for key in nodes if key not in with_children] or list(nodes)

        def own_or_parents_time(key: str) -> float:
            return _time(nodes[key]) or _time(nodes[parents.get(key) or key])

        current = max(reversed(leaves), key=own_or_parents_time)  # Of leaves with the same time, the last.
    path_to_root: dict[str, None] = {}
    while current not in path_to_root:
        path_to_root[current] = None
        current = parents.get(current, current)
    return dict.fromkeys(reversed(path_to_root))


def _time(node: JsonObject) -> float:
    time = as_object(node.get("message")).get("create_time")
    return time if isinstance(time, (int, float)) else 0


def _message(message: JsonObject, key: str, session: str | None) -> ImportedMessage | Skipped:
    author = as_string(as_object(message.get("author")).get("role")) or as_string(message.get("role"))
    content, metadata = message.get("content"), as_object(message.get("metadata"))
    kind = as_string(as_object(content).get("content_type"))
    if not author:
        return MALFORMED
    hidden = metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_user_system_message")
    if author in ("system", "developer") or hidden or kind in _CONTEXT_KINDS:
        return assistant_json.FROM_PROGRAM
    role = assistant_json.chat_role(author)
    not_for_the_person = message.get("recipient") not in (None, "", "all") or message.get("channel") == "analysis"
    is_reasoning = role == "assistant" and (kind in _REASONING_KINDS or kind.startswith("tether_"))
    if role is None or not_for_the_person or is_reasoning:
        return assistant_json.TOOL_TRAFFIC
    parts = as_object(content).get("parts")
    text = "\n".join(filter(None, map(_part_text, as_list(parts) or [parts or content])))
    if role == "assistant":
        text = _MARKUP.sub(_markup_text, text)
    return assistant_json.chat_message(
        text, role, first_label(message.get("id"), key), session, message.get("create_time")
    )


def _part_text(part: object) -> str:
    if as_object(part).get("content_type") in (None, "text", "code", "audio_transcription"):
        return as_string(part) or as_string(as_object(part).get("text"))
    return ""


def _markup_text(markup: re.Match[str]) -> str:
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
    if items := as_list(value):  # [type, name, ...], or only [name].
        return as_string(items[1] if len(items) > 1 else items[0])
    return as_string(as_object(value).get("name"))
