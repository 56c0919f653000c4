"""How the clients differ: where each keeps its files, how it spells a hook's event, and what it takes as an answer.

Set-up and the hook read these profiles, and have no other knowledge of any client.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from pu.text import client_prompts

Moment = Literal["start", "prompt", "stop"]  # A session starts, the person sends a prompt, or the agent stops.
SHARED_SKILLS = "~/.agents/skills"


class Profile(NamedTuple):
    """One client. The defaults are what most clients do."""

    name: str
    next_step: str = ""  # What the person must do for the client to notice a set-up.

    # Paths are relative to `folder`, and `${NAME:-default}` is read as a shell reads it. An empty path means that the
    # client has no such file. Of two paths separated by `|`, the first that exists is used.
    folder: str = ""
    program: str = ""  # Its name on the PATH.
    server_file: str = ""
    server_form: Literal["mcpServers", "mcp", "toml"] = "mcpServers"
    server_settings: tuple[tuple[str, str], ...] = ()  # What a new entry needs besides the command.
    hooks_file: str = ""
    hooks_form: Literal["grouped", "flat", "script"] = "grouped"  # A script is NAME.js in `setup/scripts/`.
    hook_timeout: int = 10  # In the client's own unit, which for most is the second.
    windows_hook_settings: tuple[tuple[str, str], ...] = ()  # What makes it run the hook's line in PowerShell.
    blocks_on_failure: bool = False  # It drops the prompt if the hook's status is not 0 or 1, as when Python has moved.
    skills_folder: str = ""
    allows_comments: bool = False  # In its JSON files.
    expands: str = ""  # A pattern for what it would replace in a path, besides `${…}`.

    events: tuple[str, str, str] = ("SessionStart", "UserPromptSubmit", "Stop")  # In the order of `Moment`.
    telltale_field: str = ""  # One that only this client sends. It counts for more than the hook's `--client`.
    event_field: str = "hook_event_name"
    session_field: str = "session_id"
    ref_field: str = "prompt_id"
    continued_field: str = "stop_hook_active"
    typed: Callable[[str], str] = client_prompts.typed_in_claude_code
    # How it takes an answer. "text-at-start" is "nested" with the session's brief as plain text.
    answer_form: Literal["nested", "text-at-start", "flat"] = "nested"
    has_dialog: bool = False  # It can ask the person to confirm a change.


_CLAUDE_CODE = Profile(
    "claude-code",
    "Start a new Claude Code session.",
    folder="${CLAUDE_CONFIG_DIR:-~/.claude}",
    program="claude",
    server_file="${CLAUDE_CONFIG_DIR:-~}/.claude.json",
    server_settings=(("type", "stdio"),),
    hooks_file="settings.json",
    windows_hook_settings=(("shell", "powershell"),),
    skills_folder="skills",
    answer_form="text-at-start",
    has_dialog=True,
)
_CODEX = Profile(
    "codex",
    "Start Codex again, and trust the three hooks under /hooks.",
    folder="${CODEX_HOME:-~/.codex}",
    program="codex",
    server_file="config.toml",
    server_form="toml",
    hooks_file="hooks.json",
    skills_folder=SHARED_SKILLS,
    telltale_field="turn_id",
    ref_field="turn_id",
    typed=client_prompts.typed_in_codex,
    answer_form="text-at-start",
    has_dialog=True,
)
_PI = Profile(
    "pi",
    "Start Pi again.",
    folder="${PI_CODING_AGENT_DIR:-~/.pi/agent}",
    program="pi",
    server_file="mcp.json",
    server_settings=(("exposure", "direct"),),  # By default Pi declares none of a server's tools to the model.
    hooks_file="extensions/pu.js",
    hooks_form="script",
    skills_folder=SHARED_SKILLS,
    typed=client_prompts.typed_in_pi,
)
_GEMINI = Profile(
    "gemini",
    "Start Gemini CLI again, in a folder that it trusts.",
    folder="${GEMINI_CLI_HOME:-~}/.gemini",
    program="gemini",
    server_file="settings.json",
    hooks_file="settings.json",
    hook_timeout=10_000,
    blocks_on_failure=True,
    skills_folder=SHARED_SKILLS,
    allows_comments=True,
    expands=r"\$\w",
    events=("SessionStart", "BeforeAgent", "AfterAgent"),
    typed=client_prompts.typed_in_gemini,
)
_OPENCODE = Profile(
    "opencode",
    "Start OpenCode again.",
    folder="${XDG_CONFIG_HOME:-~/.config}/opencode",
    program="opencode",
    server_file="opencode.json|opencode.jsonc",
    server_form="mcp",
    server_settings=(("type", "local"),),
    hooks_file="plugins/pu.js",
    hooks_form="script",
    skills_folder=SHARED_SKILLS,
    allows_comments=True,
    expands=r"\{(?:env|file):",
    typed=str,  # The plugin sends only what was typed.
)
_CURSOR = Profile(
    "cursor",
    "Start Cursor again.",
    folder="~/.cursor",
    program="cursor",
    server_file="mcp.json",
    hooks_file="hooks.json",
    hooks_form="flat",
    events=("sessionStart", "beforeSubmitPrompt", "stop"),
    telltale_field="conversation_id",
    session_field="conversation_id",
    ref_field="generation_id",
    continued_field="loop_count",
    typed=str,
    answer_form="flat",
)
# Its folder depends on the system: see `setup.clients.desktop_folder`.
CLAUDE_DESKTOP = Profile(
    "claude-desktop", "Quit Claude Desktop and start it again.", server_file="claude_desktop_config.json"
)
# Any other client that reads the shared folder of skills.
SKILL = Profile(
    "skill", f"Start a new session in a client that reads {SHARED_SKILLS}.", folder=SHARED_SKILLS, skills_folder="."
)
# There is nothing to set up in VS Code, but it may run the hooks that it finds in Claude Code's settings.
_VS_CODE = Profile(
    "vscode", telltale_field="hookEventName", event_field="hookEventName", session_field="sessionId", typed=str
)

DEFAULT = _CLAUDE_CODE
PROFILES = {
    profile.name: profile
    for profile in (_CLAUDE_CODE, _CODEX, _PI, _GEMINI, _OPENCODE, _CURSOR, CLAUDE_DESKTOP, SKILL, _VS_CODE)
}
