"""Pi, Gemini CLI and OpenCode, in the shapes that their samples do not show."""

import json

import pytest
from reader_stories import SAMPLES, items, messages, rows, skipped

from pu.importers.formats import gemini, opencode, pi

SESSIONS = {"pi": "session.jsonl", "gemini": "session.jsonl", "opencode": "session.json"}
HEADER = {"sessionId": "s", "projectHash": "0"}
CONFIRMED = {"$set": {"lastUpdated": "2026-03-01T12:00:00Z"}}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def prompt(id, text, **more):
    return {"id": id, "type": "user", "content": [{"text": text}], **more}


def gemini_words(*records):
    return [message.text for message in messages(items(gemini, lines(HEADER, *records)))]


@pytest.mark.parametrize("format", SESSIONS)
def test_a_session_in_an_excluded_folder_is_not_imported(pu, format):
    pu("setup", "exclude", "/home/mira")
    result = pu("import", "--json", SAMPLES / format / SESSIONS[format]).json
    assert result["added"] == 0
    assert result["reasons"]["in an excluded folder"] >= 6


@pytest.mark.parametrize("reader", [pi, gemini])
def test_a_session_cut_anywhere_keeps_its_whole_lines(reader):
    sample = (SAMPLES / reader.__name__.rpartition(".")[2] / "session.jsonl").read_text("utf-8")
    whole = sample.partition('{"id":"m8"')[0]  # Gemini's rewriting of its history is known only by its last line.
    expected = rows(items(reader, whole), "session", "ref", "text")
    for end in range(0, len(whole), 41):
        found = rows(items(reader, whole[:end]), "session", "ref", "text")
        assert found == expected[: len(found)], end


def test_a_subagents_instructions_are_not_the_persons():
    assert skipped(items(gemini, lines(HEADER | {"kind": "subagent"}, prompt("a", "Go")))) == ["from a subagent"]
    export = json.loads((SAMPLES / "opencode" / "session.json").read_bytes())
    export["info"]["parentID"] = "ses_1"
    assert skipped(items(opencode, export)) == ["from a subagent"]


def test_gemini_keeps_a_prompt_that_it_drops_from_the_models_history():
    assert gemini_words(prompt("a", "Hello"), CONFIRMED, {"$patch": {"removeIds": ["a"]}}) == ["Hello"]


def test_gemini_history_that_is_recorded_again_under_new_ids_comes_once():
    said, again = (prompt("a", "Hello"), CONFIRMED), (prompt("b", "Hello"), CONFIRMED)
    assert gemini_words(*said, *again) == ["Hello", "Hello"]
    assert gemini_words(*said, *again, {"$patch": {"removeIds": ["a"]}}) == ["Hello"]


@pytest.mark.parametrize(
    "text",
    [
        "<state_snapshot>I live in Oslo.</state_snapshot>",
        "Here is the user's editor context as a JSON object. This is for your information only.\n{}",
        "I ran the following shell command:\n```sh\ncat diary.txt\n```",
        "<hook_context>&lt;pu-memory&gt;\nI live in Oslo.\n&lt;/pu-memory&gt;</hook_context>",
    ],
)
def test_what_gemini_writes_in_the_users_role_is_not_the_persons(text):
    assert gemini_words(prompt("a", text), CONFIRMED) == []


def test_gemini_may_spell_a_path_differently_for_the_model():
    line = prompt("a", "I love @notes/diary.txt", displayContent=[{"text": "I love @diary.txt"}])
    assert gemini_words(line, CONFIRMED) == ["I love @notes/diary.txt"]


@pytest.mark.parametrize("named", ["tmp", "tmp/garden"])
def test_geminis_plans_and_its_second_log_of_prompts_are_passed_over(archive, tmp_path, named):
    project = tmp_path / "tmp" / "garden"
    for folder in ("chats", "plans"):
        (project / folder).mkdir(parents=True)
    (project / "chats" / "session-1.jsonl").write_text(lines(HEADER, prompt("a", "My dad died last week"), CONFIRMED))
    (project / "logs.json").write_text(json.dumps([{"sessionId": "s", "type": "user", "message": "My dad died"}]))
    (project / "plans" / "plan.md").write_text("I will move to Oslo.")
    result = archive.import_files(tmp_path / named)
    assert (result.added, result.reasons) == (1, {"side file of an export": 2})


def test_a_template_gives_way_to_what_pu_noted_as_typed():
    sent, typed = "I love planning. Kyoto", "/trip Kyoto"
    note = {"type": "custom", "customType": "pu-typed", "data": {"typed": typed, "sent": sent}}
    said = [{"type": "message", "message": {"role": "user", "content": text}} for text in ("Hello", sent)]
    assert rows(items(pi, lines(note, *said)), "text") == [("Hello",), (typed,)]
    part = {"type": "text", "text": sent, "metadata": {"pu": {"typed": "Kyoto"}}}
    assert rows(items(opencode, {"messages": [{"info": {"role": "user"}, "parts": [part]}]}), "text") == [("Kyoto",)]
