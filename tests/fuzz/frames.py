"""What a client sends to the MCP server."""

import io
import json

from fuzz import sample

from pu import Archive
from pu.agent.mcp import server
from pu.agent.mcp.tools import Tools

META = {
    "io.modelcontextprotocol/protocolVersion": server.STATELESS,
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
}
DATED = {"as_of": "2099", "budget": 500}
CLAIMS = [
    {"entity": "Mei", "field": "employer", "value": "Globex", "since": "2025", "quote": "at Globex"},
    {"entity": "me", "about": ["Bo"], "value": "met Bo", "on": "yesterday", "quote": "I met Bo", "layer": "fact"},
]
CALLS = [
    ("remember", {"text": "I met Bo. Mei is at Globex.", "claims": CLAIMS, "key": "k2", "at": "2026-01-02"}),
    ("remember", {"text": "Bo", "entities": [{"name": "Bo", "type": "person", "aliases": ["B"]}], "session": "s"}),
    ("remember", {"text": "call", "followups": [{"text": "call", "due": "Friday", "about": ["Mei"]}], "keep": True}),
    ("remember", {"text": "Mei", "links": [{"first": "Mei", "label": "in", "second": "Oslo"}], "speaker": "Bo"}),
    ("survey", DATED),
    ("ask", {"question": "Mei in 2024?", "deep": True, "n": 3, "since": "2020", "until": "2030", **DATED}),
    ("gather", {"question": "work", "lines": ["Acme", "北京"], **DATED}),
    ("trace", {"clue": "March 2024", "n": 2, **DATED}),
    ("entity", {"name": "Mei", "on": "2023", "history": True, **DATED}),
    ("open", {"all": True, "budget": 300}),
    ("check", {"session": "s"}),
]


def frame(method, id=1, **params):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode() + b"\n"


def seeds():
    with sample.folder(sample.files()) as root:
        archive = Archive(root)
        said, loop = archive.log()[0].id, archive.followups()[0].id
    calls = [
        *CALLS,
        ("source", {"id": said, "offset": 3}),
        ("feedback", {"id": said, "verdict": "missed", "quote": "no"}),
        ("open", {"snooze": loop, "until": "next week"}),
        ("open", {"close": loop, "reason": "done", "stop": True}),
    ]
    hello = frame("initialize", protocolVersion="2025-06-18", capabilities={"elicitation": {}})
    return [
        *(frame("tools/call", name=f"personal_{name}", arguments=given) for name, given in calls),
        hello + frame("tools/call", "a", name="personal_remember", arguments=CALLS[0][1]),
        frame("tools/call", name="personal_remember", arguments=CALLS[0][1], _meta=META, requestState="x"),
        frame("initialize", protocolVersion="2025-03-26") + b"[" + frame("ping").strip() + b",1]\n",
        frame("server/discover", _meta=META) + frame("tools/list") + frame("notifications/cancelled", requestId=1),
    ]


def check(data):
    output = io.BytesIO()
    with sample.folder(sample.files() if b"personal_" in data else {}) as root:
        running = server.Server(lambda: Tools(lambda: Archive(root)), output)
        running.serve(io.BytesIO(data + b"\n" + frame("ping", "still there?")))
    replies = [json.loads(line) for line in output.getvalue().splitlines()]
    assert {"jsonrpc": "2.0", "id": "still there?", "result": {}} in replies
    for reply in (one for sent in replies for one in (sent if isinstance(sent, list) else [sent])):
        assert reply["jsonrpc"] == "2.0" and len(reply.keys() & {"result", "error", "method"}) == 1
        assert reply.get("error", {}).get("code") != server.INTERNAL_ERROR, reply
        assert "failed unexpectedly" not in str(reply.get("result")), reply
