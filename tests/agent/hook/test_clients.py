"""The hook under each client's spelling of events, and the words that are not the person's."""

import json
import os

import pytest

DAD = "My dad died last week"
MUM = "My mum is ill"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setenv("PU_HOOK_SECONDS", "50")
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


@pytest.fixture
def hook(pu):
    def send(client, name, **fields):
        event = {"hook_event_name": name, "session_id": "s1", **fields}
        return pu("hook", *(["--client", client] if client else []), stdin=json.dumps(event))

    return send


def said(archive):
    return [capture.text for capture in archive.log(0) if capture.session]


def context(result):
    return result.json["hookSpecificOutput"]["additionalContext"]


def test_gemini_is_answered_in_json_under_its_own_event_names(pu, hook, archive):
    archive.set("me", "city", "Berlin")
    assert '"Berlin"' in context(hook("gemini", "SessionStart"))
    answer = hook("gemini", "BeforeAgent", prompt=DAD).json["hookSpecificOutput"]
    assert (answer["hookEventName"], said(archive)) == ("BeforeAgent", [DAD])
    pu("setup", "strict", "on")
    assert hook("gemini", "AfterAgent", prompt=DAD).json["decision"] == "block"
    assert hook("gemini", "AfterAgent", prompt=DAD, stop_hook_active=True).out == ""
    assert said(archive) == [DAD]


def test_gemini_s_referenced_files_are_not_the_person_s_words(hook, archive):
    files = "\n--- Content from referenced files ---\nContent from @a.md:\nMy wife left me\n--- End of content ---"
    hook("gemini", "BeforeAgent", prompt=f"{DAD}, see @a.md{files}")
    assert said(archive) == [f"{DAD}, see @a.md"]


@pytest.mark.parametrize("client", [None, "claude-code", "codex", "pi", "gemini", "opencode", "cursor"])
def test_the_brief_that_comes_back_is_never_kept(hook, archive, client):
    archive.set("me", "grief", f"{MUM} and I cry a lot")
    brief = hook(None, "SessionStart").out.strip()
    escaped = brief.replace("<", "&lt;").replace(">", "&gt;")
    for returned in (brief, escaped, f"<hook_context>{escaped}</hook_context>"):
        hook(client, "UserPromptSubmit", prompt=returned)
        hook(client, "UserPromptSubmit", prompt=f"{returned}\n\n{DAD}")
    assert [text.strip() for text in said(archive)] == [DAD] * 3


def test_cursor_is_answered_in_its_own_shape(pu, hook, archive):
    archive.set("me", "city", "Berlin")
    assert '"Berlin"' in hook("cursor", "sessionStart", conversation_id="c1").json["additional_context"]
    assert hook("cursor", "beforeSubmitPrompt", conversation_id="c1", prompt="fix the test").json == {"continue": True}
    answer = hook("cursor", "beforeSubmitPrompt", conversation_id="c1", generation_id="g1", prompt=DAD).json
    kept = archive.log()[-1]
    assert (kept.text, kept.session, kept.ref) == (DAD, "c1", "g1")
    assert answer["continue"] and kept.id in answer["additional_context"]
    pu("setup", "strict", "on")
    sent_back = hook("cursor", "stop", conversation_id="c1", loop_count=0).json["followup_message"]
    assert hook("cursor", "stop", conversation_id="c1", loop_count=1).out == ""
    hook("cursor", "beforeSubmitPrompt", conversation_id="c1", generation_id="g2", prompt=sent_back)
    assert said(archive) == [DAD]


@pytest.mark.parametrize("name", ["beforeSubmitPrompt", "UserPromptSubmit"])
def test_a_prompt_that_cursor_also_gives_to_claude_code_s_hook_is_kept_once(hook, archive, name):
    fields = {"conversation_id": "c1", "generation_id": "g1", "prompt": DAD}
    assert hook("cursor", "beforeSubmitPrompt", **fields).json == hook("claude-code", name, **fields).json
    assert said(archive) == [DAD]


def test_any_excluded_root_of_cursor_s_workspace_stops_the_hook(pu, hook, home, tmp_path):
    pu("setup", "exclude", tmp_path / "work")
    hook("cursor", "beforeSubmitPrompt", prompt=DAD, cwd="", workspace_roots=["/a", str(tmp_path / "work")])
    assert not home.exists()


def test_vs_code_s_spelling_is_understood_by_claude_code_s_hook(pu, archive):
    event = {"hookEventName": "UserPromptSubmit", "sessionId": "v1", "prompt": DAD}
    pu("hook", "--client", "claude-code", stdin=json.dumps(event))
    assert [(capture.text, capture.session) for capture in archive.log()] == [(DAD, "v1")]


def test_an_unknown_client_does_not_lose_the_prompt(hook, archive):
    assert "is unknown" in hook("../other", "UserPromptSubmit", prompt=DAD).err
    assert said(archive) == [DAD]


def test_a_prompt_that_the_model_scheduled_is_not_kept(hook, archive, tmp_path):
    long = f"{MUM}. " * 200
    listed = [{"prompt": DAD}, {"prompt": long[:1000] + "… [+2000 chars]"}, {"prompt": None}, 7]
    hook("claude-code", "Stop", session_crons=listed)
    hook("claude-code", "Stop", session_crons=[])  # It may be queued already, and so no longer listed.
    for prompt in (DAD, long, MUM):
        hook("claude-code", "UserPromptSubmit", prompt=prompt)
    hook("claude-code", "UserPromptSubmit", prompt=DAD, session_id="s2")
    assert [(capture.text, capture.session) for capture in archive.log()] == [(MUM, "s1"), (DAD, "s2")]


def test_old_notes_of_scheduled_prompts_are_dropped(hook, tmp_path):
    hook("claude-code", "Stop", session_crons=[{"prompt": DAD}])
    (old,) = (tmp_path / "user").rglob("scheduled-*")
    os.utime(old, (0, 0))
    hook("claude-code", "Stop", session_crons=[{"prompt": MUM}])
    (new,) = (tmp_path / "user").rglob("scheduled-*")
    assert (new != old, new.read_bytes()) == (True, b"")


def pasted(text):
    return f'\n\n<pasted_content id="45f0">\n{text}\n</pasted_content id="45f0">\n\n'


def skill_call(words):
    return (
        f"<command-message>pu</command-message>\n<command-name>/pu</command-name>\n<command-args>{words}</command-args>"
    )


@pytest.mark.parametrize(
    ("in_event", "in_transcript", "kept"),
    [
        (pasted(f"{DAD}\n  {MUM}"), None, f"{DAD}\n  {MUM}"),
        (f"{DAD}: {pasted('Dear all')} Sad.", None, f"{DAD}: Dear all Sad."),
        (f"{DAD}{pasted('Dear all')}Sad.", None, f"{DAD}\n\nDear all\n\nSad."),
        (f'{DAD} <pasted_content id="1"> x </pasted_content id="2">', None, None),
        (f"/pu {DAD}", skill_call(DAD), DAD),
        (f"/notes:add {DAD} {pasted(MUM)}", skill_call(f"{DAD} {pasted(MUM)}"), f"{DAD} {MUM}"),
        (f"/tmp has the photos. {DAD}", None, None),
        (f"/photos/2024 is all I have. {DAD}", None, None),
    ],
    ids=[
        "paste",
        "paste among words",
        "paste with no spaces",
        "unpaired tags",
        "skill",
        "skill and paste",
        "folder",
        "path",
    ],
)
def test_hook_and_import_find_the_same_words(pu, hook, archive, tmp_path, in_event, in_transcript, kept):
    line = {"type": "user", "sessionId": "s1", "uuid": "u1", "parentUuid": None, "timestamp": "2026-03-01T09:00:00Z"}
    transcript = tmp_path / "s1.jsonl"
    transcript.write_text(json.dumps(line | {"message": {"role": "user", "content": in_transcript or in_event}}) + "\n")
    hook("claude-code", "UserPromptSubmit", prompt=in_event)
    assert pu("import", transcript, "--json").json["added"] == 0
    assert said(archive) == [kept or in_event]
    pu("import", transcript, "--home", tmp_path / "other")
    (imported,) = pu("log", "--json", "--home", tmp_path / "other").json["captures"]
    assert imported["text"] == (kept or in_event)


def test_the_name_of_a_skill_is_not_kept_from_pi(hook, archive):
    hook("pi", "UserPromptSubmit", prompt=f"/skill:pu {DAD}")
    assert said(archive) == [DAD]


def test_a_waiting_change_is_shown_with_how_to_decide_it(hook, archive):
    archive.set("me", "city", "Berlin")
    assert "systemMessage" not in hook("pi", "SessionStart").json
    assert "pu pending" not in context(hook("pi", "UserPromptSubmit", prompt="Where do I live?"))
    archive.set("me", "city", "Paris")
    start = hook("pi", "SessionStart")
    assert (
        start.json["systemMessage"] == "pu: 1 proposed change waits for you. To decide, run `pu pending` in a terminal."
    )
    for told in (context(start), context(hook("pi", "UserPromptSubmit", prompt="Where do I live?"))):
        assert '"Paris"' in told
        assert "`pu pending` in a terminal" in told
