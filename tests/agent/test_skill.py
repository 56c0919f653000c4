"""The skill: its form, and that its examples and command lines do what it says."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import running
from mcp_wire import CTO, MANAGER, Agent

from pu import Archive
from pu.agent.mcp import tool_list

FOLDER = running.ROOT / "pu" / "agent" / "skills" / "pu"
SKILL = (FOLDER / "SKILL.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", SKILL)


def test_the_skill_is_valid_and_alone_in_its_folder():
    front = dict(line.split(": ", 1) for line in SKILL.split("---\n")[1].splitlines())
    assert front["name"] == FOLDER.name and 0 < len(front["description"]) <= 1024 and ": " not in front["description"]
    assert set(re.findall(r"personal_[a-z]+", SKILL)) == set(tool_list.SCHEMAS)
    assert os.listdir(FOLDER) == ["SKILL.md"]


def test_its_example_of_remembering_works(archive):
    Agent().remember(**json.loads(blocks("json")[0]))
    assert [claim.value for claim in archive.history("Mei")] == ["CTO", "had dinner with Mei"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("git"), reason="needs sh, git and Linux's folders")
def test_its_command_lines_install_pu_and_do_every_job(tmp_path):
    repository, user, tools = (tmp_path / name for name in ("a repository", "user", "tools"))
    shutil.copytree(running.ROOT / "pu", repository / "pu", ignore=shutil.ignore_patterns("__pycache__"))
    user.mkdir()
    tools.mkdir()
    (tools / "python3").symlink_to(sys.executable)
    path = os.pathsep.join([str(user / ".local" / "bin"), str(tools), os.environ["PATH"]])

    def sh(script, folder=user):
        env = {"HOME": str(user), "PATH": path, "SOURCE": str(repository)}
        return subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, encoding="utf-8")

    commit = "git init -q; git add pu; git -c user.name=t -c user.email=t@example.com commit -qm pu"
    assert sh(commit, repository).returncode == 0
    jobs, install = blocks("sh")
    assert sh(install).stdout.startswith("pu ")
    assert sh(install).returncode != 0
    done = sh(jobs)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {f"personal_{name}" for name in re.findall(r"--call (\w+)", jobs)} == set(tool_list.SCHEMAS)
    assert 'me · city: "Lisbon"' in done.stdout and "Passed" in done.stdout
    archive = Archive(user / ".local" / "share" / "pu")
    (claim,) = archive.history("me")
    assert (claim.quote, claim.source_layer, claim.relayed) == ("I've moved to Lisbon", "L2_CHAT", True)
    assert {capture.via for capture in archive.log()} == {"agent"}


def call(pu, tool, arguments, **options):
    return pu("mcp", "--call", tool, "-", stdin=json.dumps(arguments), **options).out


def test_a_call_from_a_shell_has_only_an_agents_rights(pu, archive):
    secret = archive.capture("Mei's zebra", private=True).id
    call(pu, "remember", MANAGER)
    assert "`pu pending`" in call(pu, "personal_remember", CTO)
    assert "takes no 'yes'" in call(pu, "remember", CTO | {"yes": True}, status=1)
    assert "zebra" not in call(pu, "ask", {"question": "Mei"})
    assert "not-found" in call(pu, "source", {"id": secret}, status=1)
    assert [claim.status for claim in archive.history("Mei")] == ["APPLIED", "PROPOSED"]


def test_what_one_call_leaves_open_a_later_one_finds(pu, clock):
    clock("2026-05-01T09:00:00Z")
    call(pu, "remember", {"text": "My dad died last week."})
    clock("2026-05-01T19:00:00Z")
    reply = pu("mcp", "--call", "check", "--json").json
    assert "Not passed: 1 open" in reply["text"] and reply["failed"] is False


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("--call", "confirm"), "Use one of remember, survey"),
        (("--describe", "confirm"), "There is no tool"),
        (("--call", "ask", "tea"), "not JSON"),
        (("--call", "ask", "[]"), "not an object"),
        (("{}",), "Only --call"),
    ],
)
def test_a_call_that_is_mistyped_says_how_to_mend_it(words, said, pu):
    assert said in pu("mcp", *words, status=2).err
