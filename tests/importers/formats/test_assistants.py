"""ChatGPT, Claude.ai, Claude Code and Codex, in the shapes that their samples do not show."""

import json
from pathlib import Path

import pytest

from pu.importers.pipeline import detect
from pu.importers.reader_types import ImportedMessage, ReadOptions, Skipped
from pu.importers.readers.source import bytes_source
from pu.model import limits

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"
NOON = "2026-03-01T12:00:00Z"
RECALLED = '<pu-memory>\n"Mira keeps bees."\n</pu-memory>'


def read(data, name="renamed"):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    (reading,) = detect.readings(bytes_source(name, data), None, ReadOptions())
    return list(reading.items)


def words(data):
    return [item.text if isinstance(item, ImportedMessage) else item for item in read(data)]


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def node(parent, text, role="user", time=1772366400, **more):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": role}, "create_time": time, "content": content, **more}}


def chatgpt(current=None, **nodes):
    return [{"id": "c", "mapping": nodes, "current_node": current}]


def prompt(content, **more):
    about = {"parentUuid": None, "uuid": "u", "sessionId": "s", "cwd": "/garden", "timestamp": NOON}
    return {"type": "user", **about, "message": {"role": "user", "content": content}, **more}


def rollout(*records, **header):
    records = [("session_meta", {"id": "s", "cwd": "/garden", **header}), *records]
    return lines(*({"timestamp": NOON, "type": kind, "payload": payload} for kind, payload in records))


def response(role, text):
    return "response_item", {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}


def event(text):
    return "event_msg", {"type": "user_message", "message": text}


def test_chatgpt_without_a_current_node_follows_the_newest_leaf():
    export = chatgpt(q=node(None, "Q"), new=node("q", "new", time=1772366409), old=node("q", "old"))
    assert words(export) == ["Q", "new", Skipped("edited or regenerated")]


def test_chatgpt_links_may_be_children_only_missing_or_circular():
    assert words(chatgpt("b", b=node(None, "2"), a={**node(None, "1"), "children": ["b"]})) == ["1", "2"]
    assert words(chatgpt("b", b=node(None, "2", time=1772366401), a=node(None, "1"))) == ["1", "2"]
    assert words(chatgpt("b", a=node("b", "1"), b=node("a", "2"))) == ["1", "2"]


def test_chatgpt_markup_leaves_an_answer_but_never_the_persons_words():
    text = "See \ue200url\ue202the map\ue202https://x.invalid\ue201【1†source】, \ue203【重要】\ue204."
    export = chatgpt("a", q=node(None, text), a=node("q", text, "assistant"))
    assert words(export) == [text, "See the map, 【重要】."]


def test_a_chat_that_chatgpt_was_told_not_to_remember_is_not_imported():
    export = [{**chatgpt(q=node(None, "Q"))[0], "is_do_not_remember": True}]
    assert words(export) == [Skipped("marked in ChatGPT as not to be remembered")]


def test_an_odd_field_costs_at_most_its_own_message(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1 << 20)
    export = chatgpt(
        "d",
        a=node(None, "cut \ud83d", time=float("nan")),
        b={"parent": "a", "message": 7},
        c=node("b", "x" * (2 << 20)),
        d=node("c", "late", time=1772366400123, metadata=[], id=None),
    )
    cut, malformed, long, late, stray = read([*export, "stray"])
    assert (cut.text, cut.at, late.ref, late.at.iso()) == ("cut \ufffd", None, "d", NOON)
    assert [malformed, long, stray] == [Skipped("malformed"), Skipped("over the limit of 1 MiB"), Skipped("malformed")]


@pytest.mark.parametrize("format", ["chatgpt", "claude-ai"])
def test_conversations_may_be_wrapped_or_one_to_a_line(format):
    export = json.loads((SAMPLES / format / "conversations.json").read_bytes())
    assert read({"conversations": export}) == read(lines(*export)) == read(export)


def test_claude_ai_reasoning_and_placeholders_are_nobodys_words():
    placeholder = "```\nThis block is not supported on your current device yet.\n```\n"
    messages = [
        {"sender": "assistant", "text": "Hmm.", "content": [{"type": "thinking", "thinking": "Hmm."}]},
        {"sender": "assistant", "text": placeholder + "Done."},
        {"sender": "human", "content": [{"type": "voice_note", "text": "Feed the hive."}]},
        None,
    ]
    export = [{"uuid": "c", "chat_messages": messages}]
    assert words(export) == [Skipped("no text"), "Done.", "Feed the hive.", Skipped("malformed")]


@pytest.mark.parametrize(
    ("content", "typed"),
    [
        (f"{RECALLED}\nShip it.", "Ship it."),
        ("<system-reminder>A.</system-reminder>\nShip it.\n\n<system-reminder>B.</system-reminder>", "Ship it."),
        ("<user-memory-input>Use tabs.</user-memory-input>", "Use tabs."),
        ("Why is <system-reminder> in the log?", "Why is <system-reminder> in the log?"),
        ("<pu-memory> is our tag.", "<pu-memory> is our tag."),
    ],
)
def test_claude_code_keeps_only_what_was_typed(content, typed):
    (message,) = read(lines(prompt(content)))
    assert (message.text, message.session, message.ref, message.folder) == (typed, "s", "u", "/garden")


@pytest.mark.parametrize(
    "line",
    [
        prompt(RECALLED),
        prompt("<user-prompt-submit-hook>Mira keeps bees.</user-prompt-submit-hook>"),
        prompt("Done.", origin={"kind": "task-notification"}),
        prompt("", type="attachment", attachment={"type": "queued_command", "prompt": "ls", "commandMode": "bash"}),
    ],
)
def test_claude_code_text_from_hooks_and_tasks_is_not_the_persons(line):
    assert read(lines(line)) == [Skipped("written by the program")]


def test_a_transcript_cut_at_any_byte_keeps_its_whole_lines():
    first, second = lines(prompt("周五发布")), lines(prompt("改到周六 🎉"))
    for cut in range(1, len(second) - 1):
        assert words(first + second[:cut]) == ["周五发布", Skipped("half-written last line")]


def test_a_transcript_may_have_been_reformatted():
    records = [prompt("one\u2028two"), prompt("three")]
    indented = "".join(json.dumps(record, indent=2) for record in records).encode("utf-8-sig")
    for data in (records, indented, lines(*records).replace(b"\n", b"\r"), lines(*records).replace(b"\n", b",\n")):
        assert words(data) == ["one\u2028two", "three"]


def test_a_damaged_line_costs_only_itself():
    whole = lines(prompt("周五发布"))
    assert words(whole + whole.replace(b"\xe5", b"\xff", 1) + whole) == [
        "周五发布",
        Skipped("damaged line"),
        "周五发布",
    ]


@pytest.mark.parametrize("sample", ["rollout-old.jsonl", "rollout-new.jsonl"])
def test_codex_without_events_gives_the_same_messages(sample):
    data = (SAMPLES / "codex" / sample).read_bytes()
    bare = b"\n".join(line for line in data.split(b"\n") if b'"event_msg"' not in line)
    assert [item for item in read(bare) if isinstance(item, ImportedMessage)] == read(data)


def test_codex_begun_without_events_and_resumed_with_them_has_each_message_once():
    data = rollout(response("user", "one"), response("assistant", "two"), response("user", "three"), event("three"))
    assert words(data) == ["one", "two", "three"]


def test_codex_keeps_its_own_session_and_follows_the_working_folder():
    editor = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nTidy up."
    parent, moved = ("session_meta", {"id": "parent"}), ("turn_context", {"cwd": "/shed"})
    found = read(rollout(parent, event(editor), moved, event(f"<skill> is a tag.\n{RECALLED}")))
    assert [(message.text, message.session, message.folder) for message in found] == [
        ("Tidy up.", "s", "/garden"),
        ("<skill> is a tag.", "s", "/shed"),
    ]


def test_codex_keeps_the_persons_comments_on_a_diff_without_the_diff():
    first = "## User Comment 1\nFile: a.py\nLines: 6\nDiff hunk:\n```diff\n+x = 1\n```\nComment:\nName it\nbetter."
    second = "## Comment 2\nFile: b.py\nComment:\n删掉这行"
    opening = f"\n# Diff comments:\n\n{first}\n\n{second}\n\n# In app browser:\n- a tab\n\n## My request:\n"
    assert words(rollout(event(opening + "\n"), event(opening + "Then test.\n"))) == [
        "Name it\nbetter.\n\n删掉这行",
        "Name it\nbetter.\n\n删掉这行\n\nThen test.",
    ]


def test_a_codex_subagents_instructions_are_not_the_persons():
    assert read(rollout(event("List the files."), source={"subagent": "review"})) == [Skipped("from a subagent")]


def test_the_first_codex_layout_has_bare_items():
    context = response("user", "<environment_context>\n  <cwd>/garden</cwd>\n</environment_context>")[1]
    header = {"id": "s", "timestamp": NOON, "instructions": None}
    _, message = read(lines(header, {"record_type": "state"}, context, response("user", "Hello.")[1]))
    assert (message.text, message.session, message.folder, message.at.iso()) == ("Hello.", "s", "/garden", NOON)


def test_a_prompt_with_headings_of_the_persons_own_is_kept_whole():
    prompt = "# Background\nMy dad died last week.\n\n## My request:\nHelp with the eulogy."
    assert words(rollout(event(prompt))) == [prompt]
