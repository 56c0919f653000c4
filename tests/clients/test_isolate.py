"""What a program sees inside `isolate`."""

import json
import sys

from tests.clients.sandbox import Sandbox, needs

REPORT = "import json, os, socket; print(json.dumps([dict(os.environ), [name for _, name in socket.if_nameindex()]]))"


@needs("claude-code")
def test_it_has_only_loopback_a_home_of_its_own_and_none_of_our_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ours")
    person = Sandbox(tmp_path, "claude-code")
    variables, interfaces = json.loads(person.run(sys.executable, "-c", REPORT).stdout)
    assert interfaces == ["lo"]
    assert variables["HOME"] == str(person.home)
    assert "ANTHROPIC_API_KEY" not in variables
