"""How each client is pointed at the scripted model, how it is run, and where it keeps its conversations."""

import json
from typing import NamedTuple

from tests.clients.mock_model import URL

_KEY = "dummy"


class Client(NamedTuple):
    command: str  # It reads one prompt on stdin, and answers it in a new conversation.
    variables: dict[str, str]
    files: dict[str, str]  # Its configuration, by path within the home folder.
    transcripts: str  # The folder to import, within the home folder.
    export: str | None = None  # A shell line that fills that folder, if the client does not.
    declining: tuple[str, ...] = ()  # Arguments with which it declines every dialog, without asking anyone.
    has_stop_hook: bool = True


_CODEX_CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "{URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
_PI_PROVIDER = {"baseUrl": f"{URL}/v1", "api": "openai-completions", "apiKey": _KEY, "models": [{"id": "mock"}]}
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False},
}
_OPENCODE_PROVIDER = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{URL}/v1", "apiKey": _KEY},
    "models": {"mock": {}},
}
_OPENCODE_DOWNLOADS = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")

# By the name that `pu setup` takes.
CLIENTS = {
    "claude-code": Client(
        command="claude --allowedTools=mcp__pu --print",
        variables={
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        },
        files={},
        transcripts=".claude/projects",
    ),
    "codex": Client(
        # A person trusts the hooks under /hooks. The only ones in this home are those that the test set up.
        command="codex exec --skip-git-repo-check --dangerously-bypass-hook-trust",
        variables={"MOCK_KEY": _KEY},
        files={".codex/config.toml": _CODEX_CONFIG},
        transcripts=".codex/sessions",
        declining=("-c", 'approval_policy="never"'),
    ),
    "pi": Client(
        command="pi --provider mock --model mock --print",
        variables={"PI_OFFLINE": "1"},
        files={".pi/agent/models.json": json.dumps({"providers": {"mock": _PI_PROVIDER}})},
        transcripts=".pi/agent/sessions",
        has_stop_hook=False,
    ),
    "gemini": Client(
        command="gemini --model gemini-2.5-flash --allowed-mcp-server-names pu",
        variables={"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": _KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        files={".gemini/settings.json": json.dumps(_GEMINI_SETTINGS)},
        transcripts=".gemini/tmp",
    ),
    "opencode": Client(
        command="opencode run --model mock/mock",
        variables={
            **{f"OPENCODE_DISABLE_{download}": "1" for download in _OPENCODE_DOWNLOADS},
            "npm_config_offline": "true",  # With any plugin, it would try for 70 s to fetch a library for plugins.
        },
        files={".config/opencode/opencode.json": json.dumps({"provider": {"mock": _OPENCODE_PROVIDER}})},
        transcripts="exported",
        export="""mkdir -p ~/exported
            for id in $(opencode session list | grep -o '^ses_[[:alnum:]]*'); do
                opencode export "$id" > ~/exported/"$id".json
            done""",
        has_stop_hook=False,
    ),
}
