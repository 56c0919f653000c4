"""The server as the official client drives it. These need the `mcp` extra: `tests/run --extra mcp`."""

import asyncio
import importlib.util
from contextlib import asynccontextmanager

import pytest
import running
from mcp_wire import CTO, MANAGER, ids

pytestmark = [
    pytest.mark.skipif(not importlib.util.find_spec("mcp"), reason="needs the mcp extra"),
    pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")]),
]


@asynccontextmanager
async def connected(mode, revision, errors, now, person=None):
    """A new server process, and a function that gives a tool's text. `person` answers a dialog's message."""
    from mcp import Client, StdioServerParameters, stdio_client, types

    async def elicit(context, params):
        return types.ElicitResult(**person(params.message))

    async def call(tool, failing=False, **arguments):
        result = await client.call_tool(f"personal_{tool}", arguments)
        (block,) = result.content
        assert (result.is_error, result.structured_content) == (failing, None), block.text
        return block.text

    program, *arguments = running.command("mcp")
    server = StdioServerParameters(command=program, args=arguments, env=running.environment({"PU_NOW": now}))
    options = {"mode": mode, "elicitation_callback": person and elicit, "read_timeout_seconds": running.PATIENCE}
    with open(errors, "w") as log:
        async with Client(stdio_client(server, log), **options) as client:
            assert client.protocol_version == revision
            assert len((await client.list_tools()).tools) == 10
            yield call
    assert errors.read_text() == ""


def test_the_whole_story(mode, revision, tmp_path, archive):
    asked = []

    def person(message):
        asked.append((message, archive.entity("Mei").entity.fields["role"].value))
        return {"action": "accept", "content": {"ok": True}} if len(asked) > 1 else {"action": "cancel"}

    async def story():
        async with connected(mode, revision, tmp_path / "log", "2026-03-02T09:00:00Z", person) as call:
            assert "APPLIED" in await call("remember", **MANAGER)
        async with connected(mode, revision, tmp_path / "log", "2026-09-01T09:00:00Z", person) as call:
            proposed = await call("remember", **CTO)
            assert "PROPOSED is not in effect" in proposed
            assert "Facts:\n[" in (found := await call("ask", question="What is Mei's role?"))
            assert 'role: "product manager"' in found and 'role: "CTO"' not in found
            assert "The person accepted it." in await call("remember", capture=ids(proposed)[0], claims=CTO["claims"])
            assert "Passed" in await call("check")
        async with connected(mode, revision, tmp_path / "log", "2026-12-01T09:00:00Z") as call:
            found = (await call("ask", question="What is Mei's role?")).split("\n")
            assert found[2].endswith('Mei · role: "CTO" (as of 2026-09-01)') and found[3].endswith('"she is CTO now"')
            for clock in ("as_of", "on"):
                before = await call("entity", name="Mei", **{clock: "2026-08"})
                assert 'role: "product manager"' in before and 'role: "CTO"' not in before

    asyncio.run(story())
    assert [(message.split("\n")[0], held) for message, held in asked] == [
        ('Change "role" of "Mei" from "product manager" to "CTO"?', "product manager")
    ] * 2
    assert [capture.text for capture in archive.log()] == [MANAGER["text"], CTO["text"]]
    assert archive.validate().status == "clean"


def test_every_tool_answers_and_twenty_calls_at_once_all_land(mode, revision, tmp_path, archive):
    notes = [f"My sister and I walked {number} miles today." for number in range(20)]

    async def session():
        async with connected(mode, revision, tmp_path / "log", "2026-03-02T09:00:00Z") as call:
            kept = await asyncio.gather(*(call("remember", text=note, reason="nothing new") for note in notes))
            assert [archive.show(ids(reply)[0]).text for reply in kept] == notes
            claim = ids(await call("remember", **MANAGER))[1]
            assert "PROPOSED is not in effect" in await call("remember", **CTO)
            for tool, arguments in {
                "survey": {},
                "gather": {"question": "Mei's role"},
                "trace": {"clue": "Mei"},
                "source": {"id": claim},
                "open": {},
            }.items():
                assert "product manager" in await call(tool, **arguments), tool
            assert "noted as helpful" in await call("feedback", id=claim, verdict="helpful", quote="that's it")
            assert "question is missing" in await call("ask", failing=True)

    asyncio.run(session())
    assert len(archive.log(0)) == 23
