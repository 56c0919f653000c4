"""A person's home folder with one package installed. Every program runs through `isolate`, pu included."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests import running
from tests.clients import mock_model
from tests.clients.descriptions import CLIENTS
from tests.clients.packages import ISOLATE, PACKAGES

_ASKED_FOR = os.environ.get("REAL_CLIENTS", "").split()
_PATIENCE = 180  # Seconds after which a client counts as hung.


def needs(name):
    """A mark that skips a test unless this package was asked for. If it was, and cannot be run, the test fails."""
    return pytest.mark.skipif(name not in _ASKED_FOR, reason="real clients run under `python3 -m tests.clients`")


class Sandbox:
    def __init__(self, folder, name):
        self.folder = folder
        self.home = folder / "home"
        self.archive = folder / "archive"
        self.name = name
        self.programs = PACKAGES[name].programs
        assert (self.programs / "node").exists(), f"{name} is not installed. Run `python3 -m tests.clients`."

    def run(self, *command, stdin=""):
        isolated = [ISOLATE, self.folder, self.programs, *command]
        done = subprocess.run(isolated, input=stdin.encode(), capture_output=True, timeout=_PATIENCE, check=False)
        return running.checked(running.Result(done.returncode, done.stdout, done.stderr), status=0)

    def pu(self, *args):
        return self.run(*running.command("--home", self.archive, *args, "--json")).json

    def captures(self):
        """All that the archive holds, oldest first."""
        return sorted(self.pu("log", "-n", "0")["captures"], key=lambda capture: capture["position"])

    def prompts(self):
        """The texts that the archive holds as the person's own words, oldest first."""
        return [capture["text"] for capture in self.captures() if capture["role"] == "user"]


class ClientSandbox(Sandbox):
    """The package is a client, and it is configured to talk to the scripted model."""

    def __init__(self, folder, name):
        super().__init__(folder, name)
        self.client = CLIENTS[name]
        self._with_variables = ["env", *(f"{name}={value}" for name, value in self.client.variables.items())]
        for path, text in self.client.files.items():
            (self.home / path).parent.mkdir(parents=True, exist_ok=True)
            (self.home / path).write_text(text, "utf-8")

    def say(self, prompt, *steps, arguments=()):
        """Give the client a prompt, to which the model replies with `steps`. Returns the model's requests."""
        program, *usual = shlex.split(self.client.command)
        return self.with_model([self.programs / program, *usual, *arguments], steps, stdin=prompt)

    def with_model(self, command, steps, stdin=""):
        script, log = self.folder / "script.json", self.folder / "requests.jsonl"
        script.write_text(json.dumps(steps), "utf-8")
        result = self.run(
            *self._with_variables, sys.executable, mock_model.__file__, script, log, *command, stdin=stdin
        )
        requests = [Request(json.loads(line)) for line in log.read_bytes().splitlines()]
        assert len(requests) >= max(1, len(steps)), (
            f"The client stopped before the script did.\n{result.out}{result.err}"
        )
        return requests

    def import_transcripts(self):
        if self.client.export:
            self.run(*self._with_variables, "bash", "-euo", "pipefail", "-c", self.client.export)
        return self.pu("import", self.home / self.client.transcripts)


class Request:
    """What reached the model at one time."""

    def __init__(self, body):
        self.text = "\n".join(_strings(body))


def _strings(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _strings(child)
