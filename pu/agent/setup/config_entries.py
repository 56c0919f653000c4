"""What pu puts in a client's files. Every kind of entry has the same three methods, which work on a file's text:

- `describe(text)` gives a line for each of pu's entries in it, for the person to read.
- `add(text)` gives the text with pu's entry added or brought up to date.
- `remove(text, before)` gives it without the entry. `before` is the text from before set-up, so that an entry which
  the person had written by hand can be put back.

Each raises ValueError, with the reason, for a text that it cannot understand.
"""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any, NamedTuple

from pu.agent.setup import command_line, json_edit, toml_syntax

SERVER_NAME = "pu"
EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
_HOOK_TIMEOUT_SECONDS = 10
_TABLE = ("mcp_servers", SERVER_NAME)
_SKILL_NOTE = "\n## This computer\n\nOn the command line, `pu` stands for:\n\n    "


def _container(parent: dict[str, Any], key: str, kind: type[Any]) -> Any:
    """The object or list at `key`; an empty one if there is none."""
    found = parent.get(key, kind())
    if not isinstance(found, kind):
        raise ValueError(f'"{key}" is not {"an object" if kind is dict else "a list"}')
    return found


def _command_words(entry: object) -> list[str]:
    """What a server's or a hook's entry runs."""
    if not isinstance(entry, dict) or not isinstance(entry.get("command"), str):
        return []
    if "args" not in entry:
        return command_line.split(entry["command"])
    return [entry["command"], *map(str, entry["args"])] if isinstance(entry["args"], list) else []


def _describe_server(server: object) -> list[str]:
    words = _command_words(server)
    return [f"MCP server: {command_line.shell_line(words)}"] if words else []


def _is_generated_server(server: object) -> bool:
    return command_line.is_generated(_command_words(server), "mcp")


def _handwritten_command(server: object) -> list[str]:
    """What a server's entry runs, unless set-up wrote it."""
    return [] if _is_generated_server(server) else _command_words(server)


def _is_replaceable(server: object) -> bool:
    """Whether a server with pu's name looks like pu's own, so that set-up may change its command."""
    return isinstance(server, dict) and "args" in server and "mcp" in _command_words(server)


def _name_taken() -> ValueError:
    return ValueError(f'it has another server called "{SERVER_NAME}"')


def _value_at(text: str, path: tuple[str, ...]) -> object:
    value: object = json_edit.load(text)
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _without_empty_containers(text: str, before: str, *path: str) -> str:
    """Delete the empty containers along `path`, innermost first, except those that were empty before set-up."""
    for depth in range(len(path), 0, -1):
        container = _value_at(text, path[:depth])
        if container in ({}, []) and container != _value_at(before, path[:depth]):
            text = json_edit.delete(text, path[:depth])
    return text


class JsonServer(NamedTuple):
    """The `mcpServers` entry of Claude Code, Claude Desktop and Cursor."""

    words: list[str]
    needs_type: bool = False  # Claude Code's entries also name their transport.

    def _entry(self, text: str) -> Any:
        return _container(json_edit.load(text), "mcpServers", dict).get(SERVER_NAME)

    def _with_command(self, text: str, words: list[str]) -> str:
        for key, value in (("command", words[0]), ("args", words[1:])):
            if self._entry(text)[key] != value:
                text = json_edit.put(text, ("mcpServers", SERVER_NAME, key), value)
        return text

    def describe(self, text: str) -> list[str]:
        return _describe_server(self._entry(text))

    def add(self, text: str) -> str:
        present = self._entry(text)
        if present is None:
            entry: dict[str, object] = {"type": "stdio"} if self.needs_type else {}
            entry |= {"command": self.words[0], "args": self.words[1:]}
            return json_edit.put(text, ("mcpServers", SERVER_NAME), entry)
        if not _is_replaceable(present):
            raise _name_taken()
        return self._with_command(text, self.words)

    def remove(self, text: str, before: str) -> str:
        if not _is_generated_server(self._entry(text)):
            return text
        if handwritten := _handwritten_command(self._entry(before)):
            return self._with_command(text, handwritten)
        return _without_empty_containers(json_edit.delete(text, ("mcpServers", SERVER_NAME)), before, "mcpServers")


class _Handler(NamedTuple):
    """One handler that runs `pu hook`, with its place in the file. An event has a list of groups of handlers."""

    event: str
    group: int
    position: int  # Within the group.
    settings: dict[str, Any]

    @property
    def path(self) -> json_edit.Path:
        return ("hooks", self.event, self.group, "hooks", self.position)

    @property
    def words(self) -> list[str]:
        return _command_words(self.settings)

    @property
    def is_generated(self) -> bool:
        return command_line.is_generated(self.words, "hook")


def _groups(text: str, event: str) -> list[object]:
    groups: list[object] = _container(_container(json_edit.load(text), "hooks", dict), event, list)
    return groups


def _pu_handlers(text: str, event: str) -> list[_Handler]:
    return [
        _Handler(event, group_number, position, settings)
        for group_number, group in enumerate(_groups(text, event))
        if isinstance(group, dict)
        for position, settings in enumerate(_container(group, "hooks", list))
        if command_line.runs(_command_words(settings), "hook")
    ]


def _without_handler(text: str, handler: _Handler) -> str:
    """Delete a handler, and its group too if it has no other. Those after it move up, so delete the last first."""
    in_group = json_edit.load(text)["hooks"][handler.event][handler.group]["hooks"]
    return json_edit.delete(text, ("hooks", handler.event, handler.group) if len(in_group) == 1 else handler.path)


class Hooks(NamedTuple):
    """The three hooks, in the nesting that Claude Code and Codex share."""

    words: list[str]
    as_shell_line: bool = False  # Codex takes no list of arguments.

    def _command_settings(self) -> dict[str, object]:
        if self.as_shell_line:
            return {"command": command_line.shell_line(self.words)}
        return {"command": self.words[0], "args": self.words[1:]}

    def describe(self, text: str) -> list[str]:
        events_by_line: dict[str, list[str]] = {}
        for event in EVENTS:
            for handler in _pu_handlers(text, event):
                events_by_line.setdefault(command_line.shell_line(handler.words), []).append(event)
        return [f"Hook on {', '.join(events)}: {line}" for line, events in events_by_line.items()]

    def add(self, text: str) -> str:
        """Leave each event with exactly one handler of pu's. One that is there already keeps its other settings."""
        command = self._command_settings()
        for event in EVENTS:
            handlers = _pu_handlers(text, event)
            if not handlers:
                group = {"hooks": [{"type": "command", **command, "timeout": _HOOK_TIMEOUT_SECONDS}]}
                text = json_edit.put(text, ("hooks", event, len(_groups(text, event))), group)
                continue
            first, *duplicates = handlers
            for duplicate in reversed(duplicates):
                text = _without_handler(text, duplicate)
            if first.words != self.words:
                settings = first.settings | command
                if self.as_shell_line:
                    settings.pop("args", None)
                text = json_edit.put(text, first.path, settings)
        return text

    def remove(self, text: str, before: str) -> str:
        for event in EVENTS:
            handwritten = [handler.settings for handler in _pu_handlers(before, event) if not handler.is_generated]
            generated = [handler for handler in _pu_handlers(text, event) if handler.is_generated]
            for handler in reversed(generated):
                if handwritten:
                    text = json_edit.put(text, handler.path, handwritten.pop(0))
                else:
                    text = _without_empty_containers(_without_handler(text, handler), before, "hooks", event)
        return text


class TomlServer(NamedTuple):
    """Codex's `[mcp_servers.pu]` table."""

    words: list[str]

    def _statements(self, text: str) -> list[toml_syntax.Statement]:
        """The statements of pu's table and its subtables."""
        everything = toml_syntax.scan(text)
        for statement in everything:
            if statement.key in (_TABLE[:1], _TABLE) and statement.kind != "table":
                name = ".".join(statement.key)
                raise ValueError(f"{name} is not written as a table under a [{name}] header")
        return [statement for statement in everything if statement.key[: len(_TABLE)] == _TABLE]

    def _entry(self, text: str) -> dict[str, Any]:
        """The values that stand directly in pu's table."""
        return {
            statement.key[-1]: statement.value
            for statement in self._statements(text)
            if statement.kind == "value" and statement.key[:-1] == _TABLE
        }

    def _with_command(self, text: str, words: list[str]) -> str:
        wanted: dict[toml_syntax.Key, str | list[str]] = {(*_TABLE, "command"): words[0], (*_TABLE, "args"): words[1:]}
        for statement in reversed(self._statements(text)):  # Last first, so that earlier offsets stay valid.
            if statement.key in wanted and statement.value != wanted[statement.key]:
                start, end = statement.value_span
                text = text[:start] + toml_syntax.format_value(wanted[statement.key]) + text[end:]
        return text

    def describe(self, text: str) -> list[str]:
        return _describe_server(self._entry(text))

    def add(self, text: str) -> str:
        if self._statements(text):
            if not _is_replaceable(self._entry(text)):
                raise _name_taken()
            return self._with_command(text, self.words)
        lines = [
            f"[{'.'.join(_TABLE)}]",
            f"command = {toml_syntax.format_value(self.words[0])}",
            f"args = {toml_syntax.format_value(self.words[1:])}",
        ]
        # Codex passes this variable to a server only if asked, and pu needs it to find the list of excluded folders.
        if os.environ.get("XDG_CONFIG_HOME"):
            lines.append('env_vars = ["XDG_CONFIG_HOME"]')
        newline = json_edit.newline(text)
        if text:  # End its last line, and leave a blank one.
            text += newline if text.endswith("\n") else newline * 2
        return text + newline.join(lines) + newline

    def remove(self, text: str, before: str) -> str:
        if not _is_generated_server(self._entry(text)):
            return text
        if handwritten := _handwritten_command(self._entry(before)):
            return self._with_command(text, handwritten)
        newline = json_edit.newline(text)
        for statement in reversed(self._statements(text)):
            head = text[: statement.start]
            if statement.kind != "value" and head.endswith(newline * 2):  # The blank line above a header.
                head = head.removesuffix(newline)
            text = head + text[statement.end :]
        return text


class Skill(NamedTuple):
    """A whole SKILL.md, which ends by saying how pu is started here."""

    words: list[str]
    text: str

    def _command_line(self, text: str) -> str | None:
        """The line that set-up wrote to say how pu is started; None if set-up did not write this text."""
        _, found, rest = text.partition(_SKILL_NOTE)
        return rest.partition("\n")[0] if found else None

    def is_edited(self, text: str) -> bool:
        """Whether this differs from the shipped skill in more than how pu is started."""
        return text != self._with_command_line(self._command_line(text) or "")

    def _with_command_line(self, line: str) -> str:
        return f"{self.text.rstrip()}\n{_SKILL_NOTE}{line}\n"

    def describe(self, text: str) -> list[str]:
        if not text:
            return []
        summary = f"Skill of {len(text.splitlines())} lines"
        line = self._command_line(text)
        return [f"{summary}, to run: {line}" if line else summary]

    def add(self, text: str) -> str:
        return self._with_command_line(command_line.shell_line(self.words))

    def remove(self, text: str, before: str) -> str:
        if self._command_line(text) is None:  # The person's own file.
            return text
        return before if self._command_line(before) is None else ""


Entry = JsonServer | Hooks | TomlServer | Skill


def is_empty(text: str) -> bool:
    """Whether a file is blank or holds only an empty JSON object."""
    with suppress(ValueError):
        return not json_edit.load(text)
    return False
