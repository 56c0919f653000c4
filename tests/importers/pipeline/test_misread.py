"""Files that were once misread give their words, and importing them again doubles nothing."""

import json
from pathlib import Path

import pytest

from pu.model.errors import PuError

INPUTS = Path(__file__).parents[2] / "fixtures" / "misread"
JOURNAL = INPUTS / "jrnl-v1-day-first" / "journal.txt"
CLAUDE = INPUTS / "claude-ai-messages-key" / "conversations.json"


def said(archive):
    return [(capture.speaker, capture.text) for capture in archive.log(0)]


def whatsapp(path, *lines):
    path.write_text("".join(f"15/09/2024, 20:{line}\n" for line in lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("whatsapp-no-space", [("Ivo", "morning"), ("Nia", "I got the job"), ("Nia", "start date: 3 August")]),
        ("whatsapp-dotted-no-dash", [("Ivo", "bok"), ("Nia", "ej")]),
        ("telegram-hex-escape", [("Ivo", "page one\fpage two"), ("Nia", "fine")]),
        (
            "telegram-rich-message",
            [
                ("Ivo", "hello"),
                ("Nia", "We move to Tartu in June"),
                ("Ivo", "Packing\npassport"),
                ("Nia", "Flat is here"),
            ],
        ),
    ],
)
def test_every_message_is_read_once(archive, path, expected):
    assert [archive.import_files(INPUTS / path).added for _ in range(2)] == [len(expected), 0]
    assert said(archive) == expected


@pytest.mark.parametrize("options", [{}, {"format": "jrnl", "date_order": "dmy"}])
def test_a_journal_with_the_day_first_gives_dated_entries(archive, options):
    archive.import_files(JOURNAL, **options)
    assert [capture.at.calendar() for capture in archive.log()] == ["2012-06-14", "2013-06-20", "2013-06-21"]


def test_a_journal_in_the_newer_encryption_is_refused_with_the_way_out(archive):
    with pytest.raises(PuError, match=r"encrypted journal.*jrnl --format json"):
        archive.import_files(INPUTS / "jrnl-v3-encrypted" / "j.journal")


def test_a_claude_export_with_another_key_is_masked(archive):
    assert archive.import_files(CLAUDE).formats == ["claude-ai"]
    assert "made-Up" not in archive.log()[0].text


def test_a_paste_is_kept_when_asked_for_and_is_not_the_owners(archive):
    done = archive.import_files(INPUTS / "claude-ai-pasted-text")
    assert (done.reasons["pasted text"], "--all" in done.notices[0]) == (1, True)
    assert archive.import_files(INPUTS / "claude-ai-pasted-text", all=True).added == 1
    assert [(hit.speaker, hit.text) for hit in archive.ask("choir").hits[:1]] == [
        ("pasted text", "My diary: today I left the choir.")
    ]
    assert "user" not in [capture.role for capture in archive.log()]


def test_a_newer_export_skips_what_was_read_as_plain_and_what_was_forgotten(archive, tmp_path):
    archive.import_files(CLAUDE, format="plain")
    export = json.loads(CLAUDE.read_bytes())
    export[0]["messages"].append({"uuid": "m2", "sender": "assistant", "text": "Noted."})
    (newer := tmp_path / "newer.json").write_text(json.dumps(export))
    assert archive.import_files(newer, dry_run=True)[1:4] == (1, 1, {"already imported": 1})
    archive.forget(archive.log()[0].id, apply=True)
    assert archive.import_files(newer)[1:4] == (1, 1, {"forgotten": 1})


def test_a_journal_that_was_forgotten_as_a_note_does_not_return_as_entries(archive):
    archive.forget(archive.import_files(JOURNAL, format="text").batch, apply=True)
    assert archive.import_files(JOURNAL).reasons == {"forgotten": 3}


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_number_that_is_saved_as_a_contact_is_the_same_speaker(archive, order):
    assert [archive.import_files(INPUTS / "whatsapp-renamed-contact" / name).added for name in order] == [2, 0]


def test_a_renamed_contacts_new_messages_are_added_and_forgotten_ones_are_not(archive, tmp_path):
    old = ["00 - {}: one", "01 - {}: two", "02 - {}: three", "02 - {}: three", "03 - {}: secret"]
    archive.import_files(whatsapp(tmp_path / "a.txt", *(line.format("Ivo") for line in old)))
    archive.forget(archive.log()[-1].id, apply=True)
    newer = whatsapp(tmp_path / "b.txt", *(line.format("爸爸") for line in [*old, "04 - {}: five"]))
    assert archive.import_files(newer).reasons == {"already imported": 4, "forgotten": 1}
    assert (archive.import_files(newer).added, said(archive)[-1]) == (0, ("爸爸", "five"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (["00 - Nia: Happy new year", "01 - Ann: You too"], ["00 - Nia: Happy new year", "01 - Bo: You too"]),
        (["01 - +44 7700 900123: ok"], ["01 - Bo: ok"]),
        (["00 - Nia: Hi", "01 - Bo Li: ok"], ["00 - Nia: Hi", "01 - Bo Li: ok", "01 - Bo Wu: ok"]),
    ],
)
def test_two_people_who_say_the_same_thing_at_once_stay_two(archive, tmp_path, first, second):
    archive.import_files(whatsapp(tmp_path / "a.txt", *first))
    assert archive.import_files(whatsapp(tmp_path / "b.txt", *second)).added == 1


@pytest.mark.parametrize(
    ("name", "head", "line"),
    [
        ("qq.txt", "消息对象:球队\n\n", "2024-03-15 9:04:0{n} {name}(10001)\n第{n}句\n\n"),
        (
            "wechat.csv",
            "localId,Type,IsSender,CreateTime,StrContent,NickName\n",
            "{n},1,0,171049344{n},第{n}句,{name}\n",
        ),
    ],
)
def test_a_renamed_speaker_is_known_in_qq_and_wechat_too(archive, tmp_path, name, head, line):
    for speaker, count, added in [("阿青", 3, 3), ("青姐", 4, 1)]:
        (tmp_path / name).write_text(head + "".join(line.format(n=n, name=speaker) for n in range(count)), "utf-8")
        assert archive.import_files(tmp_path / name).added == added


@pytest.mark.parametrize("forget", [False, True])
def test_a_password_that_an_earlier_release_missed_does_not_come_again_masked(archive, tmp_path, monkeypatch, forget):
    chat = whatsapp(tmp_path / "a.txt", *["00 - Ivo: my password is\xa0hunter2x"] * 2)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("pu.text.spaces.has_unusual", lambda text: False)
        batch = archive.import_files(chat).batch
    assert "hunter2x" in archive.log()[0].text
    if forget:
        archive.forget(batch, apply=True)
    assert archive.import_files(chat).reasons == {"forgotten" if forget else "already imported": 2}


@pytest.mark.parametrize(
    ("old_speakers", "new_speakers", "added"),
    [("青满青", "姐满姐姐", 1), ("青满青", "青满青青", 1), ("满满满", "满满满姐", 4)],
    ids=["with the friend", "alone", "not by what the owner sent to both"],
)
def test_a_renamed_qq_chat_is_known(archive, tmp_path, old_speakers, new_speakers, added):
    def imported(chat, speakers):
        talk = "".join(f"2024-03-15 9:04:0{n} {name}\n第{n}句\n\n" for n, name in enumerate(speakers))
        (tmp_path / "qq.txt").write_text(f"消息对象:{chat}\n\n{talk}", "utf-8")
        return archive.import_files(tmp_path / "qq.txt").added

    assert [imported("青", old_speakers), imported("姐", new_speakers), imported("姐", new_speakers)] == [3, added, 0]


def test_a_chat_with_no_space_after_any_name_has_no_colon_in_one(archive, tmp_path):
    archive.import_files(whatsapp(tmp_path / "_chat.txt", "00 - Jörg:Wann?", "01 - Ute:ok: morgen"))
    assert said(archive) == [("Jörg", "Wann?"), ("Ute", "ok: morgen")]
