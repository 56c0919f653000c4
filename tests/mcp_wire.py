"""Talks to `pu mcp` in raw frames, as a real process; and calls its tools without one, where frames add nothing."""

import json
import queue
import re
import subprocess
import threading

import running

from pu import Archive
from pu.agent.mcp.tools import Tools

META = "io.modelcontextprotocol/"
FORMS = {"elicitation": {}}
MANAGER = {
    "text": "My friend Mei is a product manager at Acme.",
    "entities": [{"name": "Mei", "type": "person"}],
    "claims": [{"entity": "Mei", "field": "role", "value": "product manager", "quote": "Mei is a product manager"}],
}
CTO = {
    "text": "I saw Mei today, and she is CTO now!",
    "claims": [{"entity": "Mei", "field": "role", "value": "CTO", "quote": "she is CTO now"}],
}
YES = {"action": "accept", "content": {"ok": True}}


def meta(capabilities=None, version="2026-07-28"):
    return {"_meta": {META + "protocolVersion": version, META + "clientCapabilities": capabilities or {}}}


def text(reply):
    (block,) = reply["result"]["content"]
    return block["text"]


def ids(reply):
    return re.findall(r"\[([0-9a-f]{8,20})\]", reply)


def plain(reply):
    """A reply's lines inside its frame, with each id spelt as #."""
    first, *lines, last = re.sub(r"\[[0-9a-f]{8,20}\]", "#", reply).split("\n")
    assert (first, last) == ("<pu-memory>", "</pu-memory>")
    return lines


class Wire:
    def __init__(self, env=None, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(running.command("mcp"), env=running.environment(env), **pipes, **options)
        self.count = 0
        self._lines = queue.Queue()
        self._reader = threading.Thread(target=lambda: list(map(self._lines.put, self.process.stdout)))
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            self.process.kill()
        with self.process:
            self.process.stdin.close()
            status = self.process.wait(running.PATIENCE)
            self._reader.join()
            assert failure or (status, self.process.stderr.read(), list(self._lines.queue)) == (0, b"", [])

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def receive(self):
        return json.loads(self._lines.get(timeout=running.PATIENCE))

    def request(self, method, **params):
        """The next message from the server, which need not be the reply."""
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        return self.receive()

    def shake_hands(self, version="2025-11-25", capabilities=None):
        reply = self.request("initialize", protocolVersion=version, capabilities=capabilities or {})
        self.send(method="notifications/initialized")
        return reply["result"]

    def call(self, tool, arguments=None, **params):
        return self.request("tools/call", name=f"personal_{tool}", arguments=arguments, **params)


class Agent:
    """`agent.ask(question=...)` gives the text of personal_ask; `agent.refused("ask", ...)` that of its error."""

    def __init__(self):
        self.tools = Tools(Archive)

    def outcome(self, tool, /, **arguments):
        return self.tools.call(f"personal_{tool}", arguments)

    def refused(self, tool, /, **arguments):
        outcome = self.outcome(tool, **arguments)
        assert outcome.failed, outcome.text
        return plain(outcome.text)[0]

    def __getattr__(self, tool):
        def call(**arguments):
            outcome = self.outcome(tool, **arguments)
            assert not outcome.failed, outcome.text
            return outcome.text

        return call
