"""What pu puts in a client's files. Each kind of entry can be listed, added and withdrawn, as text to text.

A text that cannot be understood raises ValueError. `withdraw` is also given the text from before set-up, so that it
can put back what was replaced.
"""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any, NamedTuple

from pu.agent.setup import command_line, json_edit, toml_edit

NAME = "pu"
EVENTS = ("SessionStart", "UserPromptSubmit", "Stop")
_HOOK_SECONDS = 10
_TABLE = ("mcp_servers", NAME)
_SKILL_NOTE = "\n## This computer\n\nOn the command line, `pu` stands for:\n\n    "


def _inside(parent: dict[str, Any], key: str, kind: type[Any]) -> Any:
    found = parent.get(key, kind())
    if not isinstance(found, kind):
        raise ValueError(f'"{key}" is not {"an object" if kind is dict else "a list"}')
    return found


def _words(entry: object) -> list[str]:
    """What a server's or a hook's entry runs."""
    if not isinstance(entry, dict) or not isinstance(entry.get("command"), str):
        return []
    if "args" not in entry:
        return command_line.split(entry["command"])
    return [entry["command"], *map(str, entry["args"])] if isinstance(entry["args"], list) else []


def _listed(server: object) -> list[str]:
    words = _words(server)
    return [f"MCP server: {command_line.shell_line(words)}"] if words else []


def _is_set_up(server: object) -> bool:
    return command_line.is_generated(_words(server), "mcp")


def _by_hand(server: object) -> list[str]:
    """What a server's entry runs, unless set-up wrote it."""
    return [] if _is_set_up(server) else _words(server)


def _replaceable(server: object) -> bool:
    return isinstance(server, dict) and "args" in server and "mcp" in _words(server)


def _foreign() -> ValueError:
    return ValueError(f'it has another server called "{NAME}"')


def _pruned(text: str, before: str, *place: str) -> str:
    """Without the containers along `place` that are empty, and that set-up made."""
    for depth in range(len(place), 0, -1):
        now: Any = json_edit.load(text)
        then: Any = json_edit.load(before)
        for key in place[:depth]:
            now, then = (part.get(key) if isinstance(part, dict) else None for part in (now, then))
        if now in ({}, []) and then != now:
            text = json_edit.delete(text, place[:depth])
    return text


class JsonServer(NamedTuple):
    """The `mcpServers` entry of Claude Code, Claude Desktop and Cursor."""

    words: list[str]
    typed: bool = False

    def _entry(self, text: str) -> Any:
        return _inside(json_edit.load(text), "mcpServers", dict).get(NAME)

    def _run(self, text: str, words: list[str]) -> str:
        for key, value in (("command", words[0]), ("args", words[1:])):
            if self._entry(text)[key] != value:
                text = json_edit.put(text, ("mcpServers", NAME, key), value)
        return text

    def listed(self, text: str) -> list[str]:
        return _listed(self._entry(text))

    def add(self, text: str) -> str:
        present = self._entry(text)
        if present is None:
            entry = ({"type": "stdio"} if self.typed else {}) | {"command": self.words[0], "args": self.words[1:]}
            return json_edit.put(text, ("mcpServers", NAME), entry)
        if not _replaceable(present):
            raise _foreign()
        return self._run(text, self.words)

    def withdraw(self, text: str, before: str) -> str:
        if not _is_set_up(self._entry(text)):
            return text
        if earlier := _by_hand(self._entry(before)):
            return self._run(text, earlier)
        return _pruned(json_edit.delete(text, ("mcpServers", NAME)), before, "mcpServers")


class Hooks(NamedTuple):
    """The three hooks, in the nesting that Claude Code and Codex share. Codex takes only a shell line."""

    words: list[str]
    shell: bool = False

    def _handlers(self, text: str, event: str) -> list[tuple[int, int, Any]]:
        """pu's handlers for an event, each after the position of its group and its position there."""
        groups = _inside(_inside(json_edit.load(text), "hooks", dict), event, list)
        return [
            (outer, inner, handler)
            for outer, group in enumerate(groups)
            if isinstance(group, dict)
            for inner, handler in enumerate(_inside(group, "hooks", list))
            if command_line.runs(_words(handler), "hook")
        ]

    def _without(self, text: str, event: str, outer: int, inner: int) -> str:
        alone = len(json_edit.load(text)["hooks"][event][outer]["hooks"]) == 1
        return json_edit.delete(text, ("hooks", event, outer) if alone else ("hooks", event, outer, "hooks", inner))

    def listed(self, text: str) -> list[str]:
        events: dict[str, list[str]] = {}
        for event in EVENTS:
            for _, _, handler in self._handlers(text, event):
                events.setdefault(command_line.shell_line(_words(handler)), []).append(event)
        return [f"Hook on {', '.join(names)}: {line}" for line, names in events.items()]

    def add(self, text: str) -> str:
        run: dict[str, object] = {"command": self.words[0], "args": self.words[1:]}
        run = {"command": command_line.shell_line(self.words)} if self.shell else run
        for event in EVENTS:
            found = self._handlers(text, event)
            for outer, inner, _ in reversed(found[1:]):
                text = self._without(text, event, outer, inner)
            if not found:
                end = len(json_edit.load(text).get("hooks", {}).get(event, ()))
                handler = {"type": "command", **run, "timeout": _HOOK_SECONDS}
                text = json_edit.put(text, ("hooks", event, end), {"hooks": [handler]})
            elif _words(found[0][2]) != self.words:
                outer, inner, present = found[0]
                handler = {key: value for key, value in present.items() if key != "args" or key in run} | run
                text = json_edit.put(text, ("hooks", event, outer, "hooks", inner), handler)
        return text

    def withdraw(self, text: str, before: str) -> str:
        for event in EVENTS:
            by_hand = [
                h for _, _, h in self._handlers(before, event) if not command_line.is_generated(_words(h), "hook")
            ]
            for outer, inner, handler in reversed(self._handlers(text, event)):
                if not command_line.is_generated(_words(handler), "hook"):
                    continue
                if by_hand:
                    text = json_edit.put(text, ("hooks", event, outer, "hooks", inner), by_hand.pop(0))
                else:
                    text = _pruned(self._without(text, event, outer, inner), before, "hooks", event)
        return text


class TomlServer(NamedTuple):
    """Codex's `[mcp_servers.pu]` table."""

    words: list[str]

    def _statements(self, text: str) -> list[toml_edit.Statement]:
        everything = toml_edit.scan(text)
        for statement in everything:
            if statement.key in (_TABLE[:1], _TABLE) and statement.kind != "table":
                name = ".".join(statement.key)
                raise ValueError(f"{name} is not written as a table under a [{name}] header")
        return [statement for statement in everything if statement.key[:2] == _TABLE]

    def _entry(self, text: str) -> dict[str, Any]:
        return {s.key[2]: s.value for s in self._statements(text) if len(s.key) == 3 and s.kind == "value"}

    def _run(self, text: str, words: list[str]) -> str:
        wanted: dict[tuple[str, ...], str | list[str]] = {("command",): words[0], ("args",): words[1:]}
        for statement in reversed(self._statements(text)):
            if (value := wanted.get(statement.key[2:], statement.value)) != statement.value:
                text = text[: statement.span[0]] + toml_edit.spelt(value) + text[statement.span[1] :]
        return text

    def listed(self, text: str) -> list[str]:
        return _listed(self._entry(text))

    def add(self, text: str) -> str:
        if self._statements(text):
            if not _replaceable(self._entry(text)):
                raise _foreign()
            return self._run(text, self.words)
        lines = [f"[{'.'.join(_TABLE)}]", f"command = {toml_edit.spelt(self.words[0])}"]
        lines.append(f"args = {toml_edit.spelt(self.words[1:])}")
        if os.environ.get("XDG_CONFIG_HOME"):  # Codex would withhold it, and the excluded folders are listed there.
            lines.append('env_vars = ["XDG_CONFIG_HOME"]')
        gap = [] if not text else [""] if text.endswith("\n") else ["", ""]
        return text + json_edit.newline(text).join([*gap, *lines, ""])

    def withdraw(self, text: str, before: str) -> str:
        if not _is_set_up(self._entry(text)):
            return text
        if earlier := _by_hand(self._entry(before)):
            return self._run(text, earlier)
        newline = json_edit.newline(text)
        for statement in reversed(self._statements(text)):
            head = text[: statement.start]
            if statement.kind != "value" and head.endswith(newline * 2):
                head = head.removesuffix(newline)
            text = head + text[statement.end :]
        return text


class Skill(NamedTuple):
    """A whole SKILL.md, which ends by saying how pu is started here."""

    words: list[str]
    text: str

    def _line(self, text: str) -> str | None:
        _, found, rest = text.partition(_SKILL_NOTE)
        return rest.partition("\n")[0] if found else None

    def is_edited(self, text: str) -> bool:
        """Whether this differs from the shipped skill in more than how pu is started."""
        return text != self._ending_in(self._line(text) or "")

    def _ending_in(self, line: str) -> str:
        return f"{self.text.rstrip()}\n{_SKILL_NOTE}{line}\n"

    def listed(self, text: str) -> list[str]:
        line = self._line(text)
        return [f"Skill of {len(text.splitlines())} lines" + (f", to run: {line}" if line else "")] if text else []

    def add(self, text: str) -> str:
        return self._ending_in(command_line.shell_line(self.words))

    def withdraw(self, text: str, before: str) -> str:
        return text if self._line(text) is None else before if self._line(before) is None else ""


Entry = JsonServer | Hooks | TomlServer | Skill


def is_bare(text: str) -> bool:
    """Whether a file holds nothing of anyone's."""
    with suppress(ValueError):
        return not json_edit.load(text)
    return False
