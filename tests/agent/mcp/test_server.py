"""The server as a process, in raw frames: both eras, bad frames, and other processes."""

import json
import subprocess
import sys

import pytest
import running
from mcp_wire import CTO, MANAGER, META, Wire, ids, meta, text

from pu import __version__
from pu.agent.mcp import server

NAMES = ["remember", "survey", "ask", "gather", "trace", "entity", "source", "open", "feedback", "check"]
REVISIONS = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]


def error(reply):
    return reply.get("id"), reply["error"]["code"]


def test_discovery_answers_any_id_and_creates_nothing(home):
    with Wire() as wire:
        for id in (0, "server-discover-probe-1"):
            wire.send(id=id, method="server/discover", params=meta())
            reply = wire.receive()
            assert len(reply["result"].pop("instructions")) < 2000
            assert reply == {
                "jsonrpc": "2.0",
                "id": id,
                "result": {
                    "resultType": "complete",
                    "supportedVersions": REVISIONS,
                    "capabilities": {"tools": {}},
                    "ttlMs": 0,
                    "cacheScope": "private",
                    "_meta": {META + "serverInfo": {"name": "pu", "version": __version__}},
                },
            }
        assert "No words matched" in text(wire.call("ask", {"question": "tea"}, **meta()))
    assert not home.exists()


def test_the_listing_is_ten_annotated_tools_in_under_9000_characters():
    with Wire() as wire:
        listing = wire.request("tools/list", **meta())["result"]
        assert wire.request("tools/list")["result"] == {"tools": listing["tools"]}
    tools = listing["tools"]
    assert (listing["ttlMs"], listing["cacheScope"]) == (0, "private")
    assert [tool["name"] for tool in tools] == [f"personal_{name}" for name in NAMES]
    assert len(json.dumps({"tools": tools})) < 9000
    reading = {"readOnlyHint": True, "openWorldHint": False}
    writing = {"readOnlyHint": False, "openWorldHint": False, "destructiveHint": False}
    for name, tool in zip(NAMES, tools, strict=True):
        assert tool["annotations"] == (writing if name in ("remember", "open", "feedback") else reading)
        assert tool["inputSchema"]["type"] == "object"


def test_a_handshake_echoes_a_known_revision_and_otherwise_offers_the_latest():
    with Wire() as wire:
        for asked in (*REVISIONS[1:], "2026-07-28", "1999-01-01", ["odd"]):
            result = wire.shake_hands(asked)
            assert result["protocolVersion"] == (asked if asked in REVISIONS[1:] else "2025-11-25")
            assert sorted(result) == ["capabilities", "instructions", "protocolVersion", "serverInfo"]
        wire.send(id=0, method="ping")
        assert wire.receive() == {"jsonrpc": "2.0", "id": 0, "result": {}}


def test_the_era_is_chosen_by_each_request():
    with Wire() as wire:
        wire.shake_hands()
        assert sorted(wire.call("check", _meta={"progressToken": 1})["result"]) == ["content", "isError"]
        assert sorted(wire.call("check", **meta())["result"]) == ["_meta", "content", "isError", "resultType"]
        assert wire.request("ping", **meta())["error"]["code"] == -32601
        refusal = wire.request("tools/list", **meta(version="2099-01-01"))["error"]
        assert (refusal["code"], refusal["data"]) == (-32022, {"supported": REVISIONS, "requested": "2099-01-01"})
        assert wire.request("tools/list", _meta={META + "protocolVersion": "2026-07-28"})["error"]["code"] == -32602
        assert wire.request("server/discover")["error"]["code"] == -32602


def test_batches_belong_to_their_one_revision():
    batch = b'[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"notifications/x"},7]\n'
    with Wire() as wire:
        wire.shake_hands("2025-03-26")
        wire.write(b'[{"jsonrpc":"2.0","method":"notifications/x"}]\n' + batch + b"[]\n")
        first, second = wire.receive()
        assert (first["result"], error(second), error(wire.receive())) == ({}, (None, -32600), (None, -32600))
        wire.shake_hands("2025-06-18")
        wire.write(batch)
        assert error(wire.receive()) == (None, -32600)


def test_each_bad_frame_gets_an_error_and_the_server_goes_on():
    call = b'{"jsonrpc":"2.0","id":5,"method":"tools/call","params":%s}'
    frames = {
        b"garbage": (None, -32700),
        b"\xff\xfe\x00{": (None, -32700),
        b'{"jsonrpc":"2.0","id":5,"method":"tools/ca': (None, -32700),
        b"[" * 100_000: (None, -32700),
        b'{"jsonrpc":"2.0","id":NaN,"method":"ping"}': (None, -32700),
        b"x" * (server.FRAME_BYTES + 5): (None, -32600),
        b"42": (None, -32600),
        b"{}": (None, -32600),
        b'{"id":5,"method":"ping"}': (5, -32600),
        b'{"jsonrpc":"2.0","id":true,"method":"ping"}': (None, -32600),
        b'{"jsonrpc":"2.0","id":null,"method":"ping"}': (None, -32600),
        b'{"jsonrpc":"2.0","id":5,"method":7}': (5, -32600),
        b'{"jsonrpc":"2.0","id":"\\ud800","method":"resources/list"}': ("\ud800", -32601),
        call % b"[]": (5, -32602),
        call % b'{"name":["personal_ask"]}': (5, -32602),
        call % b'{"name":"personal_confirm"}': (5, -32602),
        call % b'{"name":"personal_ask","arguments":"tea"}': (5, -32602),
    }
    with Wire() as wire:
        for frame, expected in frames.items():
            wire.write(frame + b"\n")
            assert error(wire.receive()) == expected, frame[:80]
            assert wire.request("ping")["result"] == {}


@pytest.mark.parametrize(
    ("revision", "id"),
    [(None, {}), ("2025-11-25", {}), *((older, {"id": None}) for older in REVISIONS[2:])],
)
def test_an_id_that_cannot_be_read_is_left_out_where_the_revision_allows_that(revision, id):
    with Wire() as wire:
        if revision:
            wire.shake_hands(revision)
        for frame in (b"garbage", b"42", b'{"jsonrpc":"2.0","id":null,"method":"ping"}'):
            wire.write(frame + b"\n")
            reply = wire.receive()
            assert reply == {"jsonrpc": "2.0", **id, "error": reply["error"]}


def test_the_model_is_told_at_once_when_to_read_and_write():
    with Wire() as wire:
        instructions = wire.shake_hands()["instructions"]
        tools = wire.request("tools/list")["result"]["tools"]
    first_line = instructions.splitlines()[0]
    assert "personal_ask before" in first_line and "personal_remember when" in first_line
    assert len(first_line) < 200 and len(instructions.encode()) < 2000
    loaded = {tool["name"]: tool for tool in tools if tool.get("_meta") == {"anthropic/alwaysLoad": True}}
    assert list(loaded) == ["personal_remember", "personal_ask"]
    assert all(tool["description"].startswith("Call ") for tool in loaded.values())


def test_the_argument_that_gemini_adds_to_every_call_is_passed_over(archive):
    with Wire() as wire:
        assert "APPLIED" in text(wire.call("remember", MANAGER | {"wait_for_previous": True}))
        assert "product manager" in text(wire.call("ask", {"question": "Mei", "wait_for_previous": False}))
        assert "takes no 'wait'" in text(wire.call("ask", {"question": "Mei", "wait": True}))


def test_a_call_that_names_its_thread_writes_and_checks_in_that_session(archive):
    def thread(name):
        return {"_meta": meta()["_meta"] | {"threadId": name}}

    archive.capture("My dad died last week.", session="t1")
    with Wire() as wire:
        assert "Not passed: 1 open" in text(wire.call("check", **thread("t1")))
        assert "Passed" in text(wire.call("check", **thread("t2")))
        wire.call("remember", MANAGER, **thread("t2"))
    assert [capture.session for capture in archive.log()] == ["t1", "t2"]


@pytest.mark.parametrize("env", [{}, {"CLAUDE_CODE_SESSION_ID": "before-clear"}])
def test_no_check_passes_for_want_of_the_sessions_name(env, archive, clock):
    clock("2026-05-01T09:00:00Z")
    archive.capture("My cat was ill days ago.", session="long-over")
    clock("2026-05-04T09:00:00Z")
    with Wire(env=env) as wire:
        assert "Passed" in text(wire.call("check"))
        capture = archive.capture("My dad died last week.", session="after-clear")
        reply = text(wire.call("check"))
        assert "Not passed: 1 open" in reply and "My dad died" in reply
        wire.call("remember", {"capture": capture.id, "reason": "nothing to add"})
        assert "Passed" in text(wire.call("check"))


def test_notifications_responses_and_blank_lines_are_never_answered():
    with Wire() as wire:
        wire.send(method="tools/list")
        wire.send(method="notifications/cancelled", params={"requestId": [1]})
        wire.send(id=9, result={})
        wire.send(id=None, error={"code": -32700, "message": "no"})
        wire.write(b"\r\n  \n")
        assert wire.request("ping") == {"jsonrpc": "2.0", "id": 1, "result": {}}


def test_a_frame_may_come_in_pieces_but_one_cut_off_by_the_end_writes_nothing(home):
    params = {"name": "personal_remember", "arguments": MANAGER}
    frame = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
    with Wire() as wire:
        wire.write(b'\xef\xbb\xbf{"jsonrpc":"2.0",')
        wire.write(b'"id":1,"method":"ping"}\r\n')
        assert wire.receive()["result"] == {}
        wire.write(frame[:-1])
        wire.process.stdin.close()
        assert error(wire.receive()) == (None, -32700)
    assert not home.exists()


def test_twenty_calls_sent_without_waiting_are_each_kept_once(archive):
    notes = [f"My niece lost tooth number {number}. 她很高兴。" for number in range(20)]
    with Wire(env={"PYTHONIOENCODING": "cp1252"}) as wire:
        for number, note in enumerate(notes):
            arguments = {"text": note, "claims": [{"entity": "me", "value": note, "quote": f"number {number}"}]}
            wire.send(id=number, method="tools/call", params={"name": "personal_remember", "arguments": arguments})
        replies = [wire.receive() for _ in notes]
    assert [reply["id"] for reply in replies] == list(range(20))
    assert [archive.show(ids(text(reply))[0]).text for reply in replies] == notes
    assert (len(archive.log(0)), len(archive.history("me")), archive.validate().status) == (20, 20, "clean")


def test_a_running_server_sees_what_other_processes_write_forget_and_restore(pu):
    with Wire() as wire:

        def recalled():
            found = text(wire.call("ask", {"question": "kayak"}))
            return [colour for colour in ("yellow", "green") if colour in found]

        assert recalled() == []
        pu("capture", "I bought a yellow kayak.")
        snapshot = pu("snapshot", "--json").json["path"]
        green = pu("capture", "I painted the kayak green.").out.strip()
        assert recalled() == ["yellow", "green"]
        pu("forget", green, "--apply")
        assert recalled() == ["yellow"]
        pu("capture", "My second kayak is green.")
        pu("restore", snapshot, "--apply")
        assert recalled() == ["yellow"]
        assert not wire.call("remember", MANAGER)["result"]["isError"]
    pu("validate", "--strict")


@pytest.mark.parametrize("by", ["CLAUDE_PROJECT_DIR", "cwd"])
def test_an_excluded_folder_takes_effect_at_once(by, tmp_path, archive):
    from pu.store.location import save_settings

    folder = tmp_path / "work" / "client"
    folder.mkdir(parents=True)
    with Wire(**({"cwd": folder} if by == "cwd" else {"env": {by: folder}})) as wire:
        wire.call("remember", MANAGER)
        save_settings(excluded=[str(folder.parent)])
        replies = {text(wire.call(*call)) for call in (("remember", CTO), ("entity", {"name": "Mei"}), ("survey",))}
    assert len(replies) == 1 and replies.pop().startswith("The person has excluded this folder")
    assert [capture.text for capture in archive.log()] == [MANAGER["text"]]


def test_discovery_and_listing_do_not_load_the_archive():
    methods = ("server/discover", "initialize", "tools/list")
    frames = "".join(json.dumps({"jsonrpc": "2.0", "id": 1, "method": m, "params": meta()}) + "\n" for m in methods)
    command = [sys.executable, "-X", "importtime", str(running.SCRIPT), "mcp"]
    done = subprocess.run(command, input=frames, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ["result" in json.loads(line) for line in done.stdout.splitlines()] == [True] * 3
    assert "pu.agent.mcp.tool_list" in loaded and loaded.isdisjoint({"pu.archive", "pu.store", "sqlite3"})


def test_a_fault_in_one_call_is_an_internal_error(capsys):
    import io

    def broken():
        raise KeyError("odd")

    output = io.BytesIO()
    frames = b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"personal_check"}}\n'
    server.Server(broken, output).serve(io.BytesIO(frames + b'{"jsonrpc":"2.0","id":2,"method":"ping"}'))
    first, second = map(json.loads, output.getvalue().splitlines())
    assert (error(first), second["result"]) == ((1, -32603), {})
    assert "KeyError" in capsys.readouterr().err
