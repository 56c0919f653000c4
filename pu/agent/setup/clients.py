"""The clients that pu can be set up in: where each keeps its files, and what goes in them."""

from __future__ import annotations

import os
import re
import sys

from pu.agent.setup import command_line
from pu.agent.setup.config_entries import Entry, Hooks, JsonServer, Skill, TomlServer
from pu.model.errors import UsageError, quoted
from pu.model.package_data import read_text
from pu.store import location

# Each client, with what the person must do for it to notice the set-up.
CLIENTS = {
    "claude-code": "Start a new Claude Code session.",
    "codex": "Start Codex again, and trust the three hooks under /hooks.",
    "claude-desktop": "Quit Claude Desktop and start it again.",
    "cursor": "Start Cursor again.",
    "skill": "Start a new session in a client that reads ~/.agents/skills.",
}


def _folder(variable: str, default: str) -> str:
    """The folder that an environment variable names, or else the default."""
    return location.absolute(os.environ.get(variable) or default)


def _skill(skills: str, root: str) -> dict[str, Entry]:
    """The skill's file inside a client's folder of skills, with its entry."""
    text = read_text("pu.agent", "skills/pu/SKILL.md").replace("\r\n", "\n")  # A checkout on Windows may have CRLF.
    name = re.findall(r"^name: *([a-z0-9-]+)", text, re.MULTILINE)[0]  # The folder must bear the skill's name.
    return {os.path.join(skills, name, "SKILL.md"): Skill(command_line.command(None, root), text)}


def desktop_folder(system: str) -> str:
    """Where Claude Desktop keeps its configuration. `system` is a value of `sys.platform`."""
    if system == "darwin":
        return location.absolute("~/Library/Application Support/Claude")
    if system != "win32":
        return os.path.join(_folder("XDG_CONFIG_HOME", "~/.config"), "Claude")
    # The build from the Microsoft Store sees its own copy of the roaming folder.
    packaged = os.path.join(_folder("LOCALAPPDATA", "~/AppData/Local"), "Packages", "Claude_pzs8sxrjxfjjc")
    if os.path.isdir(packaged):
        return os.path.join(packaged, "LocalCache", "Roaming", "Claude")
    return os.path.join(_folder("APPDATA", "~/AppData/Roaming"), "Claude")


def entries(client: str, root: str) -> dict[str, Entry]:
    """Each of a client's files, with the entry that makes it use the archive at `root`."""
    server, hook = command_line.command("mcp", root), command_line.command("hook", root)
    if client == "claude-code":
        folder = _folder("CLAUDE_CONFIG_DIR", "~/.claude")
        return {
            os.path.join(_folder("CLAUDE_CONFIG_DIR", "~"), ".claude.json"): JsonServer(server, needs_type=True),
            os.path.join(folder, "settings.json"): Hooks(hook),
            **_skill(os.path.join(folder, "skills"), root),
        }
    if client == "codex":
        folder = _folder("CODEX_HOME", "~/.codex")
        return {
            os.path.join(folder, "config.toml"): TomlServer(server),
            os.path.join(folder, "hooks.json"): Hooks(hook, as_shell_line=True),
        }
    if client == "claude-desktop":
        return {os.path.join(desktop_folder(sys.platform), "claude_desktop_config.json"): JsonServer(server)}
    if client == "cursor":
        return {location.absolute("~/.cursor/mcp.json"): JsonServer(server)}
    if client == "skill":
        return _skill(location.absolute("~/.agents/skills"), root)
    raise UsageError(
        "usage", f"There is no client {quoted(client)}.", f"Choose from {', '.join(CLIENTS)}.", client=client
    )
