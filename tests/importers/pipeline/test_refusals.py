"""Files that would be misread, or of which nothing can be read, are refused and add nothing."""

import zipfile

import pytest

from pu.model.errors import PuError

TURNS = [("Ann", "I am pregnant"), ("Bo Li", "Congratulations"), ("Ann", "Due in May"), ("Bo Li", "Lovely")]


def refusal(archive, path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(PuError) as caught:
        archive.import_files(path)
    assert not archive.exists()
    return caught.value


@pytest.mark.parametrize(
    "layout",
    [
        "2024-03-15 9:04:05 {who}\n{words}\n\n",
        "2024-03-15 09:04 {who}(10001)\n{words}\n\n",
        "2024-03-15 09:04 {who}: {words}\n\n",
        "[2024-03-15 09:04] {who}: {words}\n\n",
        "[2024-03-15 09:04] {who}\n{words}\n\n",
        "[15-Mar-24 09:04 AM] {who}#1234\n{words}\n\n",
        "15.03.2024 09:04 {who}: {words}\n\n",
        "2024年3月15日 下午9:04 {who}：{words}\n",
        "{who} 2024-03-15 09:04:05\n{words}\n\n",
        "{who}, [15.03.2024 09:04]\n{words}\n\n",
        "{who} — Today at 9:04 PM\n{words}\n",
        "{who}  9:04 AM\n{words}\n",
        "[{who}] [오후 9:04] {words}\n",
        "(09:04:05) {who}: {words}\n",
        "[09:04] <{who}> {words}\n",
        "09:04:05 From {who} to Everyone:\n\t{words}\n",
        "{who}: {words}\r\n",
    ],
)
def test_a_chat_in_an_unknown_layout_is_neither_a_journal_nor_a_note(archive, tmp_path, layout):
    chat = "".join(layout.format(who=who, words=words) for who, words in TURNS)
    error = refusal(archive, tmp_path / "talk.txt", chat)
    assert (error.code, error.facts["speakers"], "--format" in error.hint) == ("unknown-format", ["Ann", "Bo Li"], True)
    assert archive.import_files(tmp_path / "talk.txt", format="text").added == 1


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.txt", "[2026-03-01 09:00:00 PM] Idea: bees\n\n[2026-03-02 09:00:00 PM] Plan: buy\n", "jrnl"),
        ("a.txt", "2026-03-01 09:00 Bees\nTwo hives.\n\n2026-03-02 09:00 Long day\nTired.\n", "jrnl"),
        ("a.txt", "".join(f"[2026-03-0{day} 09:00] {('Gym', 'Work')[day % 2]}\n\n" for day in range(1, 7)), "jrnl"),
        ("a.txt", "".join(f"[2026-03-0{day} 09:00] {('Swim', 'Choir')[day % 2]}\n\n" for day in range(1, 7)), "jrnl"),
        ("a.txt", "Flour: 200 g\nSugar: 50 g\nEggs: 2\n", "text"),
        ("a.txt", "09:00 Dentist\n11:00 Bank: loan\n15:00 School: play\n", "text"),
        ("a.txt", "Q: Capital?\nA: Tartu\nQ: River?\nA: Emajõgi\n", "text"),
        ("a.txt", "03/04/2024 10:00 Meeting\nWe agreed.\n", "text"),
        ("a.md", "Ann: budget\nBo: venue\nAnn: food\nBo: music\n", "markdown"),
    ],
)
def test_the_owners_own_lists_and_titles_are_not_speakers(archive, tmp_path, name, text, format):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert archive.import_files(tmp_path / name).formats == [format]


@pytest.mark.parametrize(
    ("name", "content", "product"),
    [
        ("Notes.enex", '<?xml version="1.0"?>\n<en-export>', "Evernote"),
        (f"Trip {'ab' * 16}.html", "<html>", "Notion"),
        ("general.json", '{"guild": {}, "messages": [{"content": "Hi"}]}', "Discord"),
        ("messages.csv", "ID,Timestamp,Contents,Attachments\n1,2024-03-01,Hi,\n", "Discord"),
        ("signal-2024-03-01.backup", bytes(range(256)), "Signal"),
        ("chat.db", b"SQLite format 3\0" + bytes(99), "iMessage"),
        ("+15550100.txt", "May 17, 2022  5:29:42 PM\nMe\nHi\n", "iMessage"),
        ("talk.txt", "[LINE] 青とのトーク履歴\n保存日時：2024/03/15 09:04\n", "LINE"),
        ("talk.txt", "2024/03/15(金)\r\n09:04\t青\tおはよう\r\n", "LINE"),
        ("mail.pst", b"!BDN" + bytes(99), "Outlook"),
        ("Hi.msg", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "Outlook"),
        ("MeineAktivitäten.json", '[{"header": "Gemini-Apps", "title": "Hallo"}]', "Gemini"),
        ("tweets.js", "window.YTD.tweets.part0 = []", "Twitter"),
        ("messages.html", "<html><title>Exported Data</title>", "Telegram"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and value.isascii() else "",
)
def test_a_well_known_export_is_refused_by_name_alone_or_in_a_folder(archive, tmp_path, name, content, product):
    (folder := tmp_path / "export").mkdir()
    for error in (refusal(archive, folder / name, content), refusal(archive, folder)):
        assert (error.code, product in error.cause) == ("unsupported-export", True)


def test_the_readme_of_an_unsupported_export_is_not_imported_in_its_place(archive, tmp_path):
    with zipfile.ZipFile(tmp_path / "twitter.zip", "w") as packed:
        packed.writestr("data/README.txt", "This archive consists of machine-readable files.")
        packed.writestr("data/tweets.js", "window.YTD.tweets.part0 = []")
    assert "Twitter" in refusal(archive, tmp_path / "twitter.zip").cause


def test_the_rest_of_a_folder_is_imported_with_a_notice_of_what_was_refused(archive, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    chat = "".join(f"{who}: {words}\n" for who, words in TURNS)
    for name, text in {"a.enex": "<en-export>", "b.enex": "<en-export>", "c.txt": chat, "d.md": "Mine."}.items():
        (folder / name).write_text(text)
    done = archive.import_files(folder)
    assert (done.added, done.reasons) == (1, {"chat in an unknown format": 1, "in an unsupported export": 2})
    evernote, unknown = done.notices
    assert "Evernote" in evernote and "c.txt looks like a chat" in unknown


def test_a_file_of_which_nothing_could_be_read_stops_the_files_beside_it(archive, tmp_path):
    (tmp_path / "a.md").write_text("Mine.")
    (tmp_path / "b.json").write_text('[{"chat_messages": [{"sender": 7}]}]')
    with pytest.raises(PuError, match=r"b\.json holds no messages: 1 malformed"):
        archive.import_files([tmp_path / "a.md", tmp_path / "b.json"])
    assert not archive.exists()


@pytest.mark.parametrize(
    ("page", "side_file", "product"),
    [
        ("your_facebook_activity/messages/inbox/ivo_1/message_1.html", "ads_information/no-data.txt", "Messenger"),
        ("messages/inbox/ivo_1/message_1.html", "messages/inbox/ivo_1/files/cv.txt", "Instagram"),
        ("ChatExport/messages.html", "ChatExport/files/cv.txt", "Telegram"),
    ],
)
def test_the_side_files_of_an_export_in_html_are_not_the_owners_notes(archive, tmp_path, page, side_file, product):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as packed:
        packed.writestr(page, "<html><title>Exported Data</title></html>")
        packed.writestr(side_file, "I was born in Oslo.")
    error = refusal(archive, tmp_path / "export.zip")
    assert (error.code, product in error.cause) == ("unsupported-export", True)
