"""What an import adds, masks, keeps and takes back, whatever the format."""

import json
import zipfile
from hashlib import sha256

import pytest

from pu.model.errors import PuError

KEY = "sk-" + "ant-api03-" + "Ab1" * 14


def chat(path, *texts):
    turns = [{"uuid": f"m{n}", "sender": "human", "text": text} for n, text in enumerate(texts)]
    path.write_text(json.dumps([{"uuid": "c1", "name": "chat", "chat_messages": turns}]))
    return path


def transcript(path, *turns, folder="/projects/app"):
    lines = (
        {
            "type": role,
            "uuid": f"u{n}",
            "sessionId": "s1",
            "cwd": str(folder),
            "message": {"role": role, "content": text},
        }
        for n, (role, text) in enumerate(turns)
    )
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def card(path, role):
    path.write_text(f"BEGIN:VCARD\nVERSION:3.0\nFN:Mei Lin\nORG:Acme\nTITLE:{role}\nEND:VCARD\n")
    return path


def texts(archive, **options):
    return [capture.text for capture in archive.log(0, **options)]


def on_disk(home, needle):
    return [file.name for file in home.rglob("*") if file.is_file() and needle.encode() in file.read_bytes()]


def test_a_renamed_newer_export_adds_only_what_is_new(archive, tmp_path):
    archive.import_files(chat(tmp_path / "old.json", *"abcdefg"))
    newer = chat(tmp_path / "renamed.json", *"abcdefghij")
    assert archive.import_files(newer, dry_run=True)[:4] == (None, 3, 7, {"already imported": 7})
    assert (archive.import_files(newer).added, texts(archive)) == (3, list("abcdefghij"))


def test_a_secret_in_a_chat_never_reaches_the_disk(archive, tmp_path, home):
    assert archive.import_files(chat(tmp_path / "chat.json", f"my key is {KEY}", "hello")).masked == 1
    assert [capture.masked for capture in archive.log()] == [True, False]
    assert on_disk(home, KEY) == []
    assert archive.import_files(tmp_path / "chat.json", mask=False).added == 0


def test_no_mask_keeps_every_byte(pu, tmp_path):
    pu("import", chat(tmp_path / "chat.json", f"my key is {KEY}"), "--no-mask")
    assert [(c["text"], c["masked"]) for c in pu("log", "--json").json["captures"]] == [(f"my key is {KEY}", False)]


def test_a_coding_transcript_passes_the_gate_unless_all_is_given(archive, tmp_path):
    turns = [("user", "fix the failing test in parser.py"), ("assistant", "Done."), ("user", "My dad died last week")]
    session = transcript(tmp_path / "session.jsonl", *turns, ("assistant", "I am so sorry about your dad."))
    assert archive.import_files(session).reasons == {"not personal": 2}
    assert texts(archive) == ["My dad died last week", "I am so sorry about your dad."]
    assert archive.import_files(session, all=True).added == 2


def test_nothing_comes_from_an_excluded_folder(pu, tmp_path):
    (tmp_path / "client").mkdir()
    pu("setup", "exclude", tmp_path / "client")
    session = transcript(tmp_path / "s.jsonl", ("user", "My dad died last week"), folder=tmp_path / "client" / "sub")
    assert pu("import", session, "--json").json["reasons"] == {"in an excluded folder": 1}


def test_what_the_hook_captured_is_not_imported_again_even_once_forgotten(pu, archive, tmp_path):
    prompt = f"My dad died last week. His key was {KEY}"
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt_id": "p1", "prompt": prompt + "\n"}
    pu("hook", stdin=json.dumps(event | {"cwd": str(tmp_path)}).encode())
    session = transcript(tmp_path / "s.jsonl", ("user", prompt), ("user", prompt))
    assert archive.import_files(session, dry_run=True)[1:4] == (1, 1, {"already captured": 1})
    archive.forget(archive.log()[0].id, apply=True)
    assert archive.import_files(session).reasons == {"forgotten": 1}


def test_an_edited_note_corrects_its_old_version(archive, tmp_path):
    for vault, text in (("one", "Hive plan: buy two hives in April"), ("two", "Unrelated: learn the cello")):
        (tmp_path / vault).mkdir()
        (tmp_path / vault / "Ideas.md").write_text(text)
        archive.import_files(tmp_path / vault)
    (tmp_path / "one" / "Ideas.md").write_text("Hive plan: buy three hives in May")
    assert archive.import_files([tmp_path / "one", tmp_path / "two"]).added == 1
    old, other, new = archive.log()
    assert (other.corrects, new.corrects) == (None, old.id)
    assert [hit.text for hit in archive.ask("hive plan").hits] == ["Hive plan: buy three hives in May"]


def test_the_original_is_named_and_hashed_and_kept_when_asked_or_when_it_is_a_note(archive, tmp_path):
    (tmp_path / "note.md").write_bytes(b"---\ndate: 2024-01-02\n---\r\nA note\r\n")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as packed:
        packed.write(chat(tmp_path / "conversations.json", "zipped"), "conversations.json")
    archive.import_files(chat(tmp_path / "chat.json", "not kept"))
    archive.import_files(tmp_path / "note.md")
    archive.import_files(tmp_path / "export.zip", keep_original=True)
    for one, kept in zip(archive.imports(), (False, True, True), strict=True):
        original, data = one.files[0], (tmp_path / one.files[0].name).read_bytes()
        assert (original.sha256, bool(original.path)) == (sha256(data).hexdigest(), kept)
        assert not kept or (tmp_path / original.path).read_bytes() == data
    assert archive.validate().status == "clean"


def test_forgetting_a_message_takes_every_original_that_holds_it(archive, tmp_path, home):
    archive.import_files(chat(tmp_path / "a.json", "quokka", "b"), keep_original=True)
    archive.import_files(chat(tmp_path / "b.json", "quokka", "b", "c"), keep_original=True)
    archive.forget(archive.log()[0].id, apply=True)
    done = archive.import_files(chat(tmp_path / "c.json", "quokka", "b", "c", "d"), keep_original=True)
    assert (done.reasons["forgotten"], texts(archive), on_disk(home, "quokka")) == (1, ["b", "c", "d"], [])


def test_a_card_becomes_claims_and_a_changed_value_a_proposal(archive, tmp_path):
    assert archive.import_files(card(tmp_path / "a.vcf", "PM")).claims == 2
    mei = archive.replay("Mei Lin").entities[0]
    assert (mei.type, mei.fields["role"].value, mei.fields["role"].source_layer) == ("person", "PM", "L2_FORM")
    assert archive.import_files(card(tmp_path / "b.vcf", "CTO")).proposed == 1
    assert [(one.old_value, one.value) for one in archive.pending()] == [("PM", "CTO")]


def test_undo_withdraws_by_appending_and_the_file_can_be_imported_again(archive, tmp_path, clock, pu):
    clock("2024-01-01T00:00:00Z")
    batch = archive.import_files(card(tmp_path / "a.vcf", "PM")).batch
    archive.set("Mei Lin", "employer", "Acme")
    clock("2024-06-01T00:00:00Z")
    assert pu("import", "--undo", batch[:8], "--json").json == {
        "batch": batch,
        "captures": 1,
        "claims": 1,
        "dry_run": False,
    }
    assert list(archive.replay("Mei Lin").entities[0].fields) == ["employer"]
    assert (texts(archive), archive.ask("VCARD").hits) == (["Mei Lin employer Acme"], [])
    assert len(texts(archive, as_of="2024-03")) == 2
    assert archive.undo_import(batch).captures == 0
    assert archive.import_files(tmp_path / "a.vcf")[1:3] == (1, 0)
    assert archive.replay("Mei Lin").entities[0].fields["role"].value == "PM"
    assert archive.validate().status == "clean"


@pytest.mark.parametrize("content", ["[]", '[{"uuid": "c", "chat_messages": []}]'])
def test_a_file_that_yields_nothing_is_an_error(pu, tmp_path, home, content):
    (tmp_path / "conversations.json").write_text(content)
    assert "holds no messages" in pu("import", tmp_path / "conversations.json", status=1).err
    assert not home.exists()


def test_the_owner_need_speak_in_only_one_chat_of_an_import(pu, archive, tmp_path):
    (chats := tmp_path / "chats").mkdir()
    (chats / "WhatsApp Chat with Bees.txt").write_text("25/03/2024, 09:00 - Ann: The swarm left\n")
    (chats / "WhatsApp Chat with Cy.txt").write_text("26/03/2024, 09:00 - Bo: On my way\n")
    with pytest.raises(PuError, match=r"Bees.txt is called 'Di'\. Give --me one of: 'Ann'"):
        archive.import_files(chats, me="Di")
    assert not archive.exists()
    [notice] = archive.import_files(chats, me="Bo").notices
    assert "Bees.txt is called 'Bo'. No message there is credited to you." in notice
    assert [(capture.speaker, capture.role) for capture in archive.log()] == [("Ann", "other"), ("Bo", "user")]


def test_notices_that_do_not_fit_on_the_screen_are_counted(pu, tmp_path):
    paths = [tmp_path / f"{number}.jsonl" for number in range(23)]
    for path in paths:
        path.touch()
    assert "Not shown: 3 more notices." in pu("import", chat(tmp_path / "chat.json", "hello"), *paths).err


def test_a_session_begun_in_an_excluded_folder_stays_excluded_when_the_agent_leaves_it(pu, tmp_path):
    pu("setup", "exclude", tmp_path / "client")
    inside = transcript(tmp_path / "a", ("user", "My dad died last week"), folder=tmp_path / "client")
    outside = transcript(tmp_path / "b", ("user", "My sister lives in Porto"), folder=tmp_path / "scratch")
    (tmp_path / "s.jsonl").write_text(inside.read_text() + outside.read_text())
    assert pu("import", tmp_path / "s.jsonl", "--json").json["reasons"] == {"in an excluded folder": 2}


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_the_hook_and_an_import_agree_on_the_words_under_an_editor_s_preamble(pu, archive, tmp_path, client):
    words, selected, path = "My dad died last week", "My wife is a pilot.", tmp_path / "s.jsonl"
    if client == "codex":
        prompt = f"# Context from my IDE setup:\n\n{selected}\n\n## My request for Codex:\n{words}\n"
        lines = [("session_meta", {"id": "s1"}), ("event_msg", {"type": "user_message", "message": prompt})]
        path.write_text("".join(json.dumps({"type": kind, "payload": payload}) + "\n" for kind, payload in lines))
    else:
        prompt = f"<ide_selection>{selected}</ide_selection>\n{words}"
        transcript(path, ("user", prompt))
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": prompt, "cwd": str(tmp_path)}
    pu("hook", stdin=json.dumps(event | {"turn_id" if client == "codex" else "prompt_id": "p1"}).encode())
    assert texts(archive) == [words]
    assert archive.import_files(path).reasons == {"already captured": 1}
    archive.forget(archive.log()[0].id, apply=True)
    assert archive.import_files(path).reasons == {"forgotten": 1}


def test_the_hook_credits_no_notification_to_the_owner(pu, archive):
    prompt = "<task-notification>\nThe letter says: My dad died last week.\n</task-notification>"
    pu("hook", stdin=json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt}).encode())
    assert not archive.exists()
