"""DeepSeek's export: conversations, each a tree of messages that are made of typed fragments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.model.vocabulary import Role

# Fragments of any other type hold the model's thinking, its searches, or the pages and files that it read.
_ROLE_OF_FRAGMENT: dict[str, Role] = {"REQUEST": "user", "RESPONSE": "assistant"}
_CITATION = re.compile(r"\[(?:citation|reference):[0-9]+\]")


def recognises(probe: Probe) -> bool:
    """ChatGPT's export has a mapping too, but its messages have authors."""
    return has_keys(probe.head, "mapping", "fragments|inserted_at") and not has_keys(probe.head, "author")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    return assistant_json.conversations(source, options, _conversation)


def _conversation(conversation: JsonObject) -> Iterator[Item]:
    """Every branch, since the export does not say which was chosen."""
    messages = {key: as_object(node).get("message") for key, node in as_object(conversation.get("mapping")).items()}
    keys = [key for key, message in messages.items() if message is not None]
    if not keys:
        yield Skipped("conversation with no messages")
    if all(key.isdecimal() for key in keys):
        keys.sort(key=lambda key: (len(key), key))  # Messages are numbered in the order of writing.
    session = first_label(conversation.get("id"), conversation.get("inserted_at"))
    for key in keys:
        yield from _message(as_object(messages[key]), key, session)


def _message(message: JsonObject, key: str, session: str | None) -> Iterator[Item]:
    if "fragments" not in message:
        yield MALFORMED
        return
    fragments = list(map(as_object, as_list(message["fragments"])))
    texts: dict[Role, list[str]] = {}
    for fragment in fragments:
        if role := _ROLE_OF_FRAGMENT.get(as_string(fragment.get("type"))):
            texts.setdefault(role, []).append(as_string(fragment.get("content")))
    if not texts:
        yield assistant_json.TOOL_TRAFFIC if fragments else assistant_json.NO_TEXT
    for role, parts in texts.items():
        text = "\n\n".join(filter(None, parts))
        if role == "assistant":
            text = _CITATION.sub("", text)
        yield assistant_json.chat_message(text, role, key, session, message.get("inserted_at"))
