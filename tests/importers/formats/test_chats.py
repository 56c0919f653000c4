"""Slack, Messenger, QQ, WeFlow and DeepSeek: who is credited, whole exports, and what a second import adds."""

import json
import shutil
from pathlib import Path

import pytest
from reader_stories import SAMPLES, items, notices, recognised, rows, skipped

from pu.importers.formats import deepseek, messenger, qq, slack, weflow
from pu.model.errors import PuError

REPORTED = SAMPLES.parent / "misread-chats"
SLACK_DAY = "slack-as-plain/general"
MESSENGER_FILE = "messenger-as-plain/message_1.json"
QQ_FILE = "qq-as-jrnl/qq.txt"
OWNER_UNKNOWN = "does not say which speaker is you"
QQ_TITLE = "消息记录（此消息记录为文本格式，不支持重新导入）\n\n"


def stored(pu, *fields):
    captures = sorted(pu("log", "-n", "0", "--json").json["captures"], key=lambda capture: capture["position"])
    return [tuple(capture[field] for field in fields) for capture in captures]


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return root


@pytest.fixture(params=["folder", "zip"])
def export(request, tmp_path):
    def make(files):
        root = write(tmp_path / "export", files)
        return root if request.param == "folder" else Path(shutil.make_archive(str(root), "zip", root))

    return make


def in_slack(second, user, text, **more):
    return {"type": "message", "user": user, "text": text, "ts": f"{1772355600 + second}.000100", **more}


def in_messenger(second, sender, text):
    return {"sender_name": sender, "timestamp_ms": (1772355600 + second) * 1000, "content": as_meta_writes(text)}


def as_meta_writes(text):
    return text.encode().decode("latin-1")


def qq_chat(name, *messages):
    rule = "=" * 64
    return f"{rule}\n消息分组:我的好友\n{rule}\n消息对象:{name}\n{rule}\n\n" + "".join(f"{m}\n\n" for m in messages)


@pytest.mark.parametrize(
    ("path", "flags", "expected"),
    [
        (QQ_FILE, ["--me", "小满"], [("阿青", "other", "我怀孕了"), ("小满", "user", "恭喜！")]),
        (SLACK_DAY, [], [("Ivo", "other", "I quit on Friday")]),
        (MESSENGER_FILE, [], [("Nia", "other", "Any news?"), ("Ivo", "other", "I moved to Malmö")]),
        ("weflow-json/chat.json", [], [("阿青", "other", "我怀孕了"), ("小满", "user", "恭喜")]),
        ("deepseek-as-chatgpt", [], [("user", "user", "我下个月搬去成都"), ("assistant", "assistant", "祝搬家顺利")]),
    ],
)
def test_a_chat_that_was_once_misread_is_credited_to_its_speakers(pu, path, flags, expected):
    result = pu("import", REPORTED / path, *flags)
    assert stored(pu, "speaker", "role", "text") == expected
    assert {at[:10] for (at,) in stored(pu, "at")} == {"2026-05-01" if "deepseek" in path else "2024-03-15"}
    assert (OWNER_UNKNOWN in result.out + result.err) == (path in (SLACK_DAY, MESSENGER_FILE))


WORKSPACE = {
    "users.json": [
        {"id": "U1", "name": "mokafor", "is_bot": False, "profile": {"real_name": "Mira", "email": "m@example.org"}},
        {"id": "U2", "name": "ivo", "is_bot": False, "profile": {"real_name": "", "display_name": "Ivo"}},
        {"id": "U3", "name": "standup", "is_bot": True},
    ],
    "channels.json": [{"id": "C1", "name": "bees"}],
    "canvases.json": [{"text": "I run the canteen"}],
    "bees/2026-03-01.json": [
        in_slack(1, "U2", "<@U1> see <#C1|>"),
        in_slack(2, "U3", "I remind you"),
        in_slack(3, "USLACKBOT", "I am Slackbot"),
    ],
    "bees/attachments/cv.txt": "I was born in Oslo.",
    "D01/2026-03-02.json": [in_slack(4, "U1", "Sent from my app", bot_id="B1", thread_ts="1772355600.000100")],
}


@pytest.mark.parametrize("me", ["Mira", "mokafor", "U1", "M@example.org"])
def test_a_workspace_names_its_people_and_leaves_out_bots_and_side_files(pu, export, me):
    assert pu("import", export(WORKSPACE), "--me", me, "--json").json["notices"] == []
    assert stored(pu, "session", "speaker", "role", "text") == [
        ("slack:D01:1772355600.000100", "Mira", "user", "Sent from my app"),
        ("slack:bees", "Ivo", "other", "@Mira see #bees"),
    ]


def test_a_whole_export_says_only_once_that_its_owner_is_unknown(archive, export):
    (notice,) = archive.import_files([export(WORKSPACE)]).notices
    assert OWNER_UNKNOWN in notice


def test_a_slack_message_is_the_same_without_its_names_or_in_a_renamed_channel(archive, tmp_path):
    archive.import_files([write(tmp_path / "whole", WORKSPACE)])
    write(tmp_path, {"hives/2026-03-01.json": [in_slack(1, "U2", "<@U1> see <#C1|hives>"), in_slack(9, "U2", "New")]})
    again = archive.import_files([tmp_path / "hives" / "2026-03-01.json"])
    assert (again.added, again.reasons) == (1, {"already imported": 1})


def test_a_namesake_is_never_taken_for_the_owner():
    day = [in_slack(1, user, "Hi", user_profile={"real_name": "Ivo"}) for user in ("U1", "U2")]
    with pytest.raises(PuError, match="2 people in file are called 'Ivo'"):
        items(slack, day, me="Ivo")
    assert rows(items(slack, day, me="U2"), "role") == [("other",), ("user",)]


def test_an_old_slack_upload_gives_only_its_comment():
    upload = "<@U1|ivo> uploaded a file: <https://example.org/f|plan.pdf>"
    day = [
        in_slack(1, "U1", f"{upload} and commented: My plan", subtype="file_share"),
        in_slack(2, "U1", upload, subtype="file_share", file={}),
        in_slack(3, None, "<@U2> commented on a file", subtype="file_comment", comment={"user": "U2", "comment": "Ok"}),
    ]
    assert rows(items(slack, {"ok": True, "messages": day}), "speaker", "text") == [("U1", "My plan"), ("U2", "Ok")]


def test_a_download_from_meta_gives_its_chats_oldest_first_and_nothing_else(pu, export):
    inbox = "your_facebook_activity/messages/inbox"
    files = {
        f"{inbox}/ivo_7/message_{part}.json": {
            "messages": [in_messenger(100 - part, "Ivo", f"part {part}")],
            "thread_path": "inbox/ivo_7",
        }
        for part in (1, 2, 10)
    }
    files[f"{inbox}/nia_8/message_1.json"] = {"messages": [in_messenger(1, "Mira", "Hej")], "thread_path": "x/nia_8"}
    files[f"{inbox}/ivo_7/files/cv.txt"] = "I was born in Oslo."
    files["ads_information/notes.json"] = [{"text": "I sell shoes"}]
    assert pu("import", export(files), "--me", "Mira", "--json").json["notices"] == []
    assert stored(pu, "session", "role", "text") == [
        *(("messenger:7", "other", f"part {part}") for part in (10, 2, 1)),
        ("messenger:8", "user", "Hej"),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Reacted ❤️ to your message ", "reaction"),
        ("Ivo hat mit 👍 auf deine Nachricht reagiert.", "reaction"),
        ("Ivo Marsh a quitté le groupe.", "notice"),
        ("You named the group Bees.", "notice"),
        ("Ivo envió un archivo adjunto.", "media"),
        ("Nia left the group.", None),
        ("Reacted badly to your message", None),
        ("I sent an attachment.", None),
    ],
)
def test_what_the_app_wrote_is_skipped_and_words_that_resemble_it_are_kept(text, reason):
    found = items(messenger, {"messages": [in_messenger(1, "Ivo Marsh", text)]})
    assert (skipped(found), rows(found, "text")) == (([reason], []) if reason else ([], [(text,)]))


@pytest.mark.parametrize(
    "time",
    [
        "2026-03-15 21:04:05",
        "2026/3/15 21:04:05",
        "2026-03-15 下午 9:04:05",
        "2026/3/15 星期日 下午 9:04:05",
        "2026年3月15日 21:04:05",
        "3/15/2026 9:04:05 PM",
        "15.03.2026 21:04:05",
    ],
)
def test_a_qq_time_is_read_as_any_computer_writes_it(time):
    found = items(qq, QQ_TITLE + qq_chat("阿青", f"{time} 阿青(大学)\n你好"))
    assert rows(found, "speaker", "at", "text") == [("阿青(大学)", "2026-03-15T21:04:05", "你好")]


def test_a_qq_number_follows_its_owner_through_other_names():
    group = [
        "2026-03-01 9:00:01 小满(20002)\n一",
        "2026-03-01 9:00:02 满满(20002)\n二",
        "2026-03-01 9:00:03 小满(20009)\n三",
    ]
    private = ["2026-03-01 9:00:04 小满\n四", "2026-03-01 9:00:05 满满\n五"]
    text = QQ_TITLE + qq_chat("群", *group) + qq_chat("满满", *private)
    assert [role for (role,) in rows(items(qq, text, me="20002"), "role")] == ["user", "user", "other", "user", "other"]
    with pytest.raises(PuError, match="2 people"):
        items(qq, text, me="小满")


@pytest.mark.parametrize("start", [QQ_TITLE, "訊息記錄（此訊息記錄為文字格式）\n訊息分組：好友\n訊息對象：阿青\n", ""])
def test_a_qq_chat_without_its_headings_or_blank_lines_still_has_two_speakers(start):
    number = "" if start else "(20001)"
    text = (
        f"{start}2026-03-01 9:00:01 阿青{number}\n我怀孕了\n2026-03-01 9:00:02 小满{number[:-2]}{number and '2)'}\n恭喜"
    )
    found = items(qq, text)
    assert recognised(qq, text)
    assert rows(found, "speaker", "role", "text") == [("阿青", "other", "我怀孕了"), ("小满", "other", "恭喜")]
    assert OWNER_UNKNOWN in notices(found)[0]


def test_a_qq_message_with_no_blank_line_above_it_is_not_added_to_the_one_before():
    talk = ["2026-03-01 9:00:01 阿青\n一", "2026-03-01 9:00:02 小满\n二\n2026-03-01 9:00:03 阿青\n三"]
    assert rows(items(qq, qq_chat("阿青", *talk)), "speaker", "text") == [
        ("阿青", "一"),
        ("小满", "二"),
        ("阿青", "三"),
    ]


def test_weflow_knows_its_owner_however_the_flag_was_saved():
    talk = [{"type": "文本消息", "content": "好", "isSend": flag} for flag in (1, 1.0, True, "1", 0, None)]
    assert rows(items(weflow, {"messages": talk}), "role") == [("user",)] * 4 + [("other",)] * 2


def test_a_note_about_qq_and_a_log_are_not_chats():
    assert not recognised(qq, f"导出的文件是这样的：\n{QQ_TITLE}")
    assert not recognised(qq, "2026-03-01 9:00:01 started(20001)\n2026-03-01 9:00:02 ready(20001)\n")


def test_a_qq_export_in_chunks_takes_its_chat_and_owner_from_the_manifest(pu, export):
    whole = json.loads((SAMPLES / "qq-chat-exporter" / "v5-zh.json").read_bytes())
    chunk = "\n".join(map(json.dumps, whole.pop("messages")))
    pu("import", export({"manifest.json": whole, "chunks/c000001.jsonl": chunk, "README.txt": "How to read this"}))
    assert stored(pu, "session", "role") == [("qq:养蜂人", "other"), ("qq:养蜂人", "user")]
    assert pu("import", SAMPLES / "qq-chat-exporter" / "v5-zh.json", "--json").json["added"] == 0


def test_a_weflow_message_is_the_same_after_renaming_and_renumbering(archive, tmp_path):
    def chat(name, first_id, count):
        said = {"createTime": 1772355600, "type": "文本消息", "content": "好", "isSend": 0, "senderUsername": "wxid_a"}
        talk = [said | {"localId": first_id + n, "senderDisplayName": name} for n in range(count)]
        return {"weflow": {}, "session": {"wxid": "wxid_a"}, "messages": talk}

    write(tmp_path, {"a.json": chat("阿青", 1, 2), "b.json": chat("青姐", 40, 3)})
    assert [archive.import_files([tmp_path / name]).added for name in ("a.json", "b.json")] == [2, 1]


def test_a_chat_without_its_list_of_messages_is_an_error():
    with pytest.raises(PuError, match="has no list of messages"):
        items(weflow, {"weflow": {}, "session": {"wxid": "wxid_a"}})


def test_deepseek_messages_come_in_the_order_of_their_numbers():
    mapping = {key: {"message": {"fragments": [{"type": "REQUEST", "content": key}]}} for key in ("1", "10", "2")}
    assert rows(items(deepseek, [{"id": "c", "mapping": mapping}]), "text") == [("1",), ("2",), ("10",)]


def test_a_secret_in_a_slack_message_is_masked(pu, tmp_path):
    write(tmp_path, {"day.json": [in_slack(1, "U1", "token ghp_" + "a1B2c3" * 6)]})
    pu("import", tmp_path / "day.json")
    ((text, masked),) = stored(pu, "text", "masked")
    assert masked and "a1B2c3" not in text
