"""Each chat, journal, transcript and memory sample gives its expected messages, however it was saved."""

import csv
import io
import json

import pytest
from reader_stories import SAMPLES, items, messages, recognised, rows

from pu.importers.formats.contacts import address_book
from pu.importers.formats.registry import FORMATS

NAMES = ("telegram", "dayone", "keep", "mcp-memory", "mem0", "wechat", "whatsapp", "jrnl", "pi", "gemini", "opencode")
READERS = {name: FORMATS[name].load_reader() for name in NAMES}
EXPECTED = {}
for format in NAMES:
    for row in json.loads((SAMPLES / format / "expected.json").read_bytes()):
        if not row["file"].endswith(".zip"):
            EXPECTED.setdefault((format, row["file"]), []).append(row)


def text_of(format, file):
    return (SAMPLES / format / file).read_bytes().decode("gb18030" if "gb18030" in file else "utf-8-sig")


def check(format, file, data, **options):
    found = items(READERS[format], data, me="林小满" if "zh" in file else "Mira Okafor", **options)
    got = [
        (speaker or (None if role == "derived" else role), role, at, text)
        for speaker, role, at, text in rows(found, "speaker", "role", "at", "text")
    ]
    assert got == [(row["speaker"], row["role"], row["at"], row["text"]) for row in EXPECTED[format, file]]


@pytest.mark.parametrize(("format", "file"), EXPECTED)
def test_a_sample_reads_the_same_in_every_encoding_and_line_ending(format, file):
    check(format, file, (SAMPLES / format / file).read_bytes())
    text = text_of(format, file).replace("\r\n", "\n")
    for ending in ("\n", "\r\n"):
        for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
            check(format, file, ("\n" + text + "\n\n").replace("\n", ending).encode(codec))
    check(format, file, text.encode("gb18030"), encoding="gb18030")


@pytest.mark.parametrize("file", ["android-de.txt", "android-es.txt"])
def test_a_chat_saved_by_old_notepad_reads_the_same(file):
    check("whatsapp", file, text_of("whatsapp", file).encode("cp1252"))


@pytest.mark.parametrize("file", ["wechatmsg.csv", "pywxdump.csv", "weflow.csv"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_wechat_table_reads_the_same_after_a_spreadsheet(file, separator):
    header, *body = csv.reader(io.StringIO(text_of("wechat", file), newline=""))
    saved = io.StringIO()
    table = [["Chat history"], [], [name.upper() for name in header], body[0], [""] * len(header), *body[1:]]
    csv.writer(saved, delimiter=separator).writerows(table)
    assert recognised(READERS["wechat"], saved.getvalue(), "chat.csv")
    check("wechat", file, saved.getvalue().encode("gb18030"))


def test_each_sample_is_claimed_first_by_its_own_reader():
    for path in SAMPLES.rglob("*.*"):
        if path.is_file() and path.suffix != ".zip" and path.name != "expected.json":
            format = path.relative_to(SAMPLES).parts[0]
            head = path.read_bytes().decode("utf-8-sig", "replace")
            readers = READERS | {"contacts": address_book}
            claims = [name for name, reader in readers.items() if recognised(reader, head, path.name.lower())]
            assert claims[:1] == [format] * (format in NAMES), path


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.txt", "Ask for these:\nname, phone, email\nand nothing more."),
        ("notes.txt", "Minutes\nWe began at\n2026-03-01 09:00 sharp.\n"),
        ("todo.txt", "[1] first\n[2024] a year\n[10:30] a time\n"),
        ("server.txt", "2026-03-01 09:00:00 - INFO: started\n2026-03-01 09:00:01 - INFO: ready\n"),
        ("note.md", "---\nid: 7\ncreated_at: 2026-03-01\n---\nMy own words.\n"),
        ("chat.csv", "name,email,text\nAnn,a@example.org,Hello\n"),
        ("chat.csv", "time,sender,content\n2026-03-01 09:00:00 PM,Ann,Hello\n"),
        ("hosts.json", '[{"id": 1, "memory": 512}]'),
    ],
)
def test_prose_logs_and_plain_tables_are_left_to_other_readers(name, text):
    assert [reader for reader in [*READERS.values(), address_book] if recognised(reader, text, name)] == []


def test_half_an_emoji_and_an_endless_name_still_give_a_message_that_can_be_stored():
    chat = {"id": 1, "messages": [{"id": 1, "from": "名" * 5000, "text": "cut \ud83d"}]}
    (message,) = messages(items(READERS["telegram"], chat))
    assert (message.text, message.speaker) == ("cut \ufffd", "名" * 1024)
