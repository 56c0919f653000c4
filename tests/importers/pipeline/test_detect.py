import io
import struct
import zipfile
from pathlib import Path

import pytest
from running import posix_only

from pu.importers.pipeline import detect
from pu.importers.reader_types import ImportedMessage, Notice, ReadOptions
from pu.importers.readers import zip_file
from pu.importers.readers.source import bytes_source
from pu.model.errors import PuError, UsageError

SAMPLES = Path(__file__).parents[2] / "fixtures" / "formats"
CHATGPT = (SAMPLES / "chatgpt" / "conversations.json").read_bytes()
TRANSCRIPT = (SAMPLES / "claude-code" / "session.jsonl").read_bytes()
ROW = b'{"text": "hi"}\n'
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as opened:
        for path, data in files.items():
            opened.writestr(path, data)
    return buffer.getvalue()


def folder(root, files):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return str(root)


@pytest.fixture(params=["folder", "zip"])
def packed(request, tmp_path):
    """Makes a folder named top, or a zip of one."""
    if request.param == "folder":
        return lambda files: folder(tmp_path / "top", files)
    return lambda files: bytes_source("x.zip", zipped({f"top/{path}": data for path, data in files.items()}))


def found(target, format=None):
    """The format of each file that has messages, and the reason for each that has none."""
    outcome = {}
    for reading in detect.readings(target, format, ReadOptions()):
        items = list(reading.items)
        has_messages = any(isinstance(item, ImportedMessage) for item in items)
        outcome[reading.path] = reading.format if has_messages else items[0].reason
    return outcome


def refusal(data, name="x.zip"):
    with pytest.raises(PuError) as caught:
        found(bytes_source(name, data))
    return caught.value


def with_field(data, offset, layout, value):
    """A zip of one file, with a field of its entry in the list of files changed."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be", "gb18030"])
def test_a_format_is_told_by_content_whatever_the_name_and_encoding(codec):
    data = (SAMPLES / "codex" / "rollout-new.jsonl").read_text("utf-8").encode(codec)
    assert found(bytes_source("notes.txt", data)) == {None: "codex"}


@pytest.mark.parametrize(
    ("spelling", "format"),
    [("Obsidian", "markdown"), ("vCard", "contacts"), ("csv", "plain"), ("claude", "claude-ai"), ("Day One", "dayone")],
)
def test_a_format_may_be_spelled_as_people_know_it(spelling, format):
    assert detect.format_named(spelling) == format


def test_an_unknown_format_is_refused_with_the_known_ones():
    with pytest.raises(UsageError, match=r"no format 'carrier-pigeon'\. Use one of pu, .*chatgpt, "):
        detect.readings("anything", "carrier-pigeon", ReadOptions())


def test_a_named_format_is_obeyed(packed):
    assert found(bytes_source("a.jsonl", ROW), "text") == {None: "text"}
    assert found(packed({"a.jsonl": ROW, "b.json": CHATGPT}), "chatgpt") == {
        "top/a.jsonl": "not in the format named",
        "top/b.json": "chatgpt",
    }


@pytest.mark.parametrize(
    ("name", "data", "code", "step"),
    [
        ("photo.txt", PNG, "not-text", "--attach"),
        ("a.pdf", b"%PDF-1.7\n", "not-text", "--attach"),
        ("a.docx", zipped({"[Content_Types].xml": b"<a/>"}), "not-text", "Save it as text"),
        ("chat.html", b"<html></html>", "unknown-format", "--format"),
        ("user.json", b'{"id": "u"}', "bad-row", "`text`"),
        ("m.json", (SAMPLES / "claude-ai" / "manifest-example.json").read_bytes(), "manifest", "conversations-000.zip"),
        ("s.zip", zipped({"memory/ledger-000001.jsonl": ROW, "README.txt": b"Hi"}), "use-pull", "pu pull"),
        ("ledger-000001.jsonl", ROW, "use-pull", "pu pull"),
        ("empty.zip", zipped({}), "no-file", "Check the path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_named_file_that_cannot_be_imported_gives_the_next_step(name, data, code, step):
    error = refusal(data, name)
    assert (error.code, name in error.cause, step in error.hint) == (code, True, True)


def test_a_mixed_folder_is_read_in_order_with_its_notes_last(packed):
    files = {"z.jsonl": ROW, "a.md": b"Note", "b/chats.json": CHATGPT, "p.bin": PNG, "x.ini": b"a=1"}
    hidden = {".git/a.md": b"No", "__MACOSX/._a.md": b"No", "b/.DS_Store": b"No"}
    assert list(found(packed(files | hidden)).items()) == [
        ("top/b/chats.json", "chatgpt"),
        ("top/p.bin", "not a text file"),
        ("top/x.ini", "not a known format"),
        ("top/z.jsonl", "plain"),
        ("top/a.md", "markdown"),
    ]


def test_what_comes_with_an_export_is_nobodys_message(packed):
    side = {"e/user.json": b"{}", "e/message_feedback.json": b'[{"content": "{}"}]', "e/file-1/lease.txt": b"No pets."}
    outcome = found(packed({"e/conversations.json": CHATGPT, "mine.txt": b"Mine.", **side}))
    assert outcome == {"top/e/conversations.json": "chatgpt", "top/mine.txt": "text"} | {
        f"top/{path}": "side file of an export" for path in side
    }


def test_a_damaged_shard_of_an_export_is_not_passed_as_a_side_file():
    error = refusal(zipped({"conversations-000.json": CHATGPT, "conversations-001.json": b"[{", "user.json": b"{}"}))
    assert error.cause == "x.zip/conversations-001.json, line 1: the JSON is cut short."


def test_an_agents_notes_and_tool_output_are_not_the_persons(tmp_path):
    side = {"p/s/tool-results/1.txt": b"42", "old/memory/MEMORY.md": b"Likes tabs."}
    projects = folder(tmp_path / ".claude" / "projects", {"p/s.jsonl": TRANSCRIPT, **side})
    assert found(projects) == {"projects/p/s.jsonl": "claude-code"} | {
        f"projects/{path}": "side file of an export" for path in side
    }
    home = folder(tmp_path / ".claude", {"plans/plan.md": b"Step 1"})
    assert found(home)[".claude/plans/plan.md"] == "side file of an export"


def test_a_zipped_vault_reads_as_the_folder_does():
    vault = SAMPLES / "markdown" / "vault"
    files = {
        path.relative_to(vault.parent).as_posix(): path.read_bytes() for path in vault.rglob("*.*") if path.is_file()
    }

    def items(target):
        return [(reading.path, list(reading.items)) for reading in detect.readings(target, None, ReadOptions())]

    assert items(bytes_source("backup.zip", zipped(files))) == items(str(vault)) != []


@posix_only
def test_links_to_folders_are_not_followed(tmp_path):
    top = folder(tmp_path / "top", {"a.jsonl": ROW})
    (tmp_path / "top" / "loop").symlink_to(top)
    (tmp_path / "top" / "gone.md").symlink_to("nowhere")
    assert found(top) == {"top/a.jsonl": "plain", "top/gone.md": "not a file", "top/loop": "link to a folder"}


def test_a_zip_is_read_in_a_folder_and_only_named_in_a_zip(tmp_path):
    files = {"inner.zip": zipped({"a.jsonl": ROW})}
    assert found(folder(tmp_path / "top", files)) == {"inner/a.jsonl": "plain"}
    (reading,) = detect.readings(bytes_source("x.zip", zipped(files)), None, ReadOptions())
    assert Notice("x.zip/inner.zip is packed, and was not read. Unpack it, and import what it holds.") in reading.items


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("size", [0, 1, 1 << 16, (1 << 16) + 1, 1_000_003])
def test_a_member_gives_its_exact_bytes_each_time_it_is_opened(method, size):
    data = b"a" * size
    (member,) = zip_file.members(bytes_source("x.zip", zipped({"../a": data}, method))).values()
    with member.open() as one, member.open() as other:
        assert (member.name, member.size, one.read(), other.read()) == ("x.zip/a", size, data, data)


@pytest.mark.parametrize("codec", ["utf-8", "gb18030"])
def test_a_members_name_is_read_without_the_flag_for_unicode(codec):
    name = "日记.md".encode(codec)
    data = zipped({"x" * len(name): b""}).replace(b"x" * len(name), name)
    assert list(zip_file.members(bytes_source("x.zip", data))) == ["日记.md"]


def test_a_zip_past_a_limit_is_refused_by_the_limits_name(monkeypatch):
    large = with_field(zipped({"a.jsonl": ROW}), 24, "<I", 1 << 30)
    assert refusal(large).cause == "The limit for a zip's expansion is 200 times its size, and x.zip goes past it."
    monkeypatch.setattr(zip_file, "TOTAL_BYTES", 1 << 29)
    assert "The limit for a zip's expanded size is " in refusal(large).cause
    monkeypatch.setattr(zip_file, "MEMBERS", 2)
    assert "The limit for the files in a zip is 2," in refusal(zipped(dict.fromkeys("abc", b""))).cause


@pytest.mark.parametrize(
    ("offset", "layout", "value", "problem"),
    [
        (24, "<I", 100, "'a.jsonl' expands past the size that the zip states for it"),
        (16, "<I", 1, "'a.jsonl' does not match its checksum"),
        (42, "<I", 7, "'a.jsonl' cannot be unpacked"),
        (8, "<H", 1, "x.zip is encrypted"),
        (10, "<H", 12, "a method other than Deflate"),
    ],
)
def test_a_zip_that_lies_or_cannot_be_read_says_how(offset, layout, value, problem):
    assert problem in refusal(with_field(zipped({"a.jsonl": ROW * 9000}), offset, layout, value)).cause


def test_a_zip_cut_anywhere_is_refused_as_cut_short():
    data = zipped({"a.jsonl": ROW})
    assert {refusal(data[:cut]).code for cut in range(4, len(data))} == {"bad-zip"}
