"""`npx skills add` on the checkout."""

from tests import running
from tests.clients.sandbox import Sandbox, needs


@needs("skills")
def test_only_the_skill_is_installed(tmp_path):
    person = Sandbox(tmp_path, "skills")
    person.run(person.programs / "skills", "add", running.ROOT, "--global", "--yes", "--agent", "codex", "claude-code")
    [skill] = (running.ROOT / "pu").rglob("SKILL.md")
    assert running.contents(person.home / ".agents" / "skills") == {"pu/SKILL.md": skill.read_bytes()}
    assert running.contents(person.home / ".claude" / "skills" / "pu") == {"SKILL.md": skill.read_bytes()}
