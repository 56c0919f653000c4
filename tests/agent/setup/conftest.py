import pytest


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The temporary home, with no variable that would lead set-up out of it."""
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR", "GEMINI_CLI_HOME", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PU_HOOK_SECONDS", "50")
    (tmp_path / "user").mkdir()
    return tmp_path / "user"
