"""A Gemini CLI session: a header, then messages among lines that change the history which the model is given.

Those changes are not applied, because what was rewound or compressed was still said. Older versions wrote one JSON
object, with the messages in the header.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from pu.importers.formats.shared import assistant_json, transcript_lines
from pu.importers.formats.shared.assistant_json import JsonObject, as_list, as_object, as_string, first_label
from pu.importers.formats.shared.json_files import has_keys
from pu.importers.reader_types import ImportedMessage, Item, Probe, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED
from pu.importers.readers.source import Source
from pu.model.vocabulary import Role
from pu.text.client_prompts import typed_in_gemini
from pu.text.memory_frame import without_recalled

_ROLES: dict[str, Role] = {"user": "user", "gemini": "assistant"}
# Only the context that the client gives the model names the working folder.
_FOLDER = r"\A<session_context>(?s:.*?)\*\*Workspace Directories:\*\*\s+- ([^\r\n]+)"


def recognises(probe: Probe) -> bool:
    return has_keys(probe.head, "sessionId", "projectHash")


def read(source: Source, options: ReadOptions) -> Iterator[Item]:
    history = _History()
    for line in transcript_lines.records(source, options):
        if isinstance(line, Skipped):
            yield line
        elif "projectHash" in line:
            yield from history.items()  # Of the session before, if files were joined.
            history = _History(first_label(line.get("sessionId")), is_subagent=line.get("kind") == "subagent")
            for message in as_list(line.get("messages")):
                history.add(as_object(message))
        elif "$patch" in line:
            history.drop_rewritten([as_string(id) for id in as_list(as_object(line["$patch"]).get("removeIds"))])
        elif "$set" in line:
            history.confirm()
            for message in as_list(as_object(line["$set"]).get("messages")):
                history.note_folder(as_object(message))
        else:
            history.add(line)
    yield from history.items()


class _History:
    """The messages of one session. They are held back, since a later line may show that the client wrote some."""

    def __init__(self, session: str | None = None, *, is_subagent: bool = False) -> None:
        self._session = session
        self._is_subagent = is_subagent
        self._folder: str | None = None
        self._messages: dict[str, ImportedMessage | Skipped] = {}  # By id, in order.
        self._unconfirmed: list[str] = []  # The ids that are new since the last "$set" line.

    def items(self) -> list[Item]:
        return [Skipped("from a subagent")] if self._is_subagent else list(self._messages.values())

    def note_folder(self, line: JsonObject) -> None:
        if not self._folder and (named := re.search(_FOLDER, _text(line.get("content")))):
            self._folder = named[1]

    def add(self, line: JsonObject) -> None:
        """A reply is written again under its id as each of its tool calls proceeds."""
        if "content" not in line:
            return
        self.note_folder(line)
        id = first_label(line.get("id")) or f"line {len(self._messages)}"
        if id not in self._messages:
            self._unconfirmed.append(id)
        self._messages[id] = _message(line, self._session, self._folder)

    def confirm(self) -> None:
        """The client follows each message of the conversation itself with a "$set" line."""
        self._unconfirmed.clear()

    def drop_rewritten(self, removed_ids: list[str]) -> None:
        """To rewrite the history, the client adds a summary and copies under new ids, and then removes the old ids."""
        if not removed_ids:
            return
        removed = {_words(self._messages[id]) for id in removed_ids if id in self._messages}
        for id, message in reversed(self._messages.items()):
            if id in removed_ids:
                break
            if id in self._unconfirmed or (isinstance(message, ImportedMessage) and _words(message) in removed):
                self._messages[id] = assistant_json.FROM_PROGRAM


def _words(item: ImportedMessage | Skipped) -> tuple[Role, str] | None:
    return (item.role, item.text) if isinstance(item, ImportedMessage) else None


def _text(content: object) -> str:
    """The text parts of a message, joined as the client joins them for a hook. Reasoning is left out."""
    parts = content if type(content) is list else [content]
    said = (part for part in parts if not as_object(part).get("thought"))
    return "".join(as_string(part) or as_string(as_object(part).get("text")) for part in said)


def _message(line: JsonObject, session: str | None, folder: str | None) -> ImportedMessage | Skipped:
    role, text = _ROLES.get(as_string(line.get("type"))), _text(line["content"])
    if role is None:
        return assistant_json.FROM_PROGRAM if line.get("type") in ("info", "warning", "error") else MALFORMED
    is_tool_result = any("functionResponse" in as_object(part) for part in as_list(line["content"]))
    if is_tool_result or (role == "assistant" and not text.strip()):
        return assistant_json.TOOL_TRAFFIC
    if not text.strip():
        return assistant_json.NO_TEXT
    text = without_recalled(_typed(text, _text(line.get("displayContent"))) if role == "user" else text)
    if not text.strip():
        return assistant_json.FROM_PROGRAM
    return assistant_json.chat_message(text, role, first_label(line.get("id")), session, line.get("timestamp"), folder)


def _typed(sent: str, shown: str) -> str:
    """The person's words, from what the model was sent and what the screen showed, which is empty if it is the same."""
    if not shown:
        return typed_in_gemini(sent)
    sent, shown = typed_in_gemini(sent), typed_in_gemini(shown)
    if shown.lstrip().startswith("/"):  # A command, which may have sent a template.
        return shown
    # When the client or a hook sends the model back to work, the turn's prompt is shown beside that message too.
    # Otherwise the two differ at most in how an @path is spelled.
    return sent if _without_paths(sent) == _without_paths(shown) else ""


def _without_paths(prompt: str) -> list[str]:
    return re.sub(r"@(?:\\.|\S)*", "", prompt).split()
