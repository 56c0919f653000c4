"""`pu capture`, `pu edit` and `pu show`, from arguments, pipes, files and an editor."""

import hashlib
import os
import re
import shlex
import subprocess
import sys
import time

import pytest
from faults import texts
from running import command, posix_only, uncoloured

MIXED = "Đà Lạt 记忆 🎉"
AWKWARD = b"\xef\xbb\xbfCRLF\r\nLS\xe2\x80\xa8NUL\0bad\xff\xfe\x1a no final newline"


def test_the_first_capture_says_where_the_archive_is_and_a_pipe_gets_only_the_id(pu, archive, home):
    first, second = pu("capture", "I", "moved", "--speaker", "Mei", "to Berlin"), pu("capture", "again")
    assert (first.err, second.err) == (f"pu: Created an archive at {home}.\n", "")
    assert [first.out, second.out] == [capture.id + "\n" for capture in archive.log()]
    assert texts(archive) == ["I moved to Berlin", "again"]


@pytest.mark.parametrize("way", ["pipe", "dash", "file"])
def test_any_bytes_come_back_exactly(pu, tmp_path, way):
    (tmp_path / "note").write_bytes(AWKWARD)
    args = {"pipe": [], "dash": ["-"], "file": ["--file", tmp_path / "note"]}[way]
    kept = pu("capture", *args, "--json", stdin=b"" if way == "file" else AWKWARD).json
    assert kept["sha256"] == hashlib.sha256(AWKWARD).hexdigest()
    assert pu("show", kept["id"][:8], "--raw").stdout == AWKWARD


@posix_only
def test_an_argument_that_is_not_utf8_keeps_its_bytes(pu, archive):
    assert archive.raw(pu("capture", os.fsdecode(b"caf\xe9")).out) == b"caf\xe9"


@pytest.mark.parametrize("args", [["-had a good day"], ["- milk\n- eggs"], ["--", "--json"]])
def test_words_that_begin_with_a_dash_are_words(pu, archive, args):
    assert archive.show(pu("capture", *args).out).text == args[-1]


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_a_file_in_another_encoding_is_kept_as_it_is_and_found(pu, archive, tmp_path, encoding):
    data = "我妈下周来北京看我，我们一起去吃饭。\r\n".encode(encoding)
    (tmp_path / "note.txt").write_bytes(data)
    kept = pu("capture", "--file", tmp_path / "note.txt").out.strip()
    assert (archive.raw(kept), [hit.id for hit in archive.ask("北京").hits]) == (data, [kept])


@pytest.mark.parametrize("console", ["cp1252", "gbk"])
def test_the_console_encoding_changes_nothing(pu, archive, console):
    env = {"PYTHONIOENCODING": console}
    pu("capture", MIXED, env=env)
    pu("capture", stdin=MIXED, env=env)
    assert [archive.raw(capture.id) for capture in archive.log()] == [MIXED.encode()] * 2
    assert pu("ask", stdin="记忆", env=env).out.count(MIXED) == 2
    assert MIXED in pu("show", MIXED, env=env, status=1).err


@posix_only
def test_a_slow_pipe_that_was_left_non_blocking_is_read_to_its_end(archive):
    theirs, ours = os.pipe()
    os.set_blocking(theirs, False)
    os.write(ours, b"first half, ")
    with subprocess.Popen(command("capture"), stdin=theirs) as process:
        while not os.get_blocking(theirs) and process.poll() is None:
            time.sleep(0.01)
        os.write(ours, b"second half")
        os.close(ours)
    os.close(theirs)
    assert texts(archive) == ["first half, second half"]


def test_text_and_two_photos_are_three_captures_and_a_retry_adds_none(pu, archive, tmp_path):
    for name in ("a.jpg", "b.jpg"):
        (tmp_path / name).write_text(name)
    args = ("capture", "look", "--attach", "a.jpg", "--attach", "b.jpg", "--key", "turn-1", "--json")
    kept = pu(*args, cwd=tmp_path).json
    assert [attachment["name"] for attachment in kept["attachments"]] == ["a.jpg", "b.jpg"]
    assert pu(*args, cwd=tmp_path).json == kept
    assert texts(archive) == ["look", "a.jpg", "b.jpg"]


@pytest.fixture
def editor(tmp_path):
    """`editor(code)` gives the environment for an editor that runs `code`, with its file as `path`."""

    def environment(code):
        script = f"import os, pathlib, signal, sys; path = pathlib.Path(sys.argv[1]); {code}"
        return {"EDITOR": shlex.join([sys.executable, "-S", "-c", script]), "TMPDIR": tmp_path}

    return environment


def test_with_no_words_a_terminal_opens_the_editor(terminal, editor, archive, tmp_path):
    env = editor("path.write_text(input('edit> ') + chr(10))")
    screen = terminal("capture", answers=[("edit> ", "dear diary\n")], env=env)
    [kept] = archive.log()
    assert (kept.text, list(tmp_path.glob("pu-*"))) == ("dear diary\n", [])
    assert uncoloured(screen.out).endswith(f"Kept {kept.id[:8]} (11 B).\n")


def test_ctrl_c_inside_the_editor_is_the_editors_business(terminal, editor, archive):
    env = editor("signal.signal(signal.SIGINT, signal.SIG_IGN); path.write_text(input('edit> '))")
    terminal("capture", answers=[("edit> ", "\x03"), ("^C", "still here\n")], env=env)
    assert texts(archive) == ["still here"]


@pytest.mark.parametrize(
    ("code", "args", "status"), [("sys.exit(3)", [], 1), ("pass", ["--at", "banana"], 2)], ids=["editor", "capture"]
)
def test_edited_words_that_cannot_be_captured_stay_in_a_named_file(
    terminal, editor, home, tmp_path, code, args, status
):
    screen = terminal("capture", *args, env=editor(f"path.write_text('precious'); {code}"), status=status)
    [left] = tmp_path.glob("pu-*")
    assert re.search("Your words are in (.*);", " ".join(screen.out.split()))[1] == str(left)
    assert (left.read_text(), home.exists()) == ("precious", False)


def test_an_editor_that_saves_nothing_or_does_not_start_leaves_nothing(terminal, editor, home, tmp_path):
    assert "[empty]" in terminal("capture", env=editor("pass"), status=1).out
    assert "did not start" in terminal("capture", env=editor("pass") | {"VISUAL": tmp_path / "none"}, status=1).out
    assert (home.exists(), list(tmp_path.glob("pu-*"))) == (False, [])


def test_edit_takes_words_a_pipe_or_only_a_flag(pu, archive):
    archive.capture("one")
    assert pu("edit", "last", "two", "words").out == archive.show("last").id + "\n"
    pu("edit", "last", stdin=AWKWARD)
    pu("edit", "last", "--private", stdin="the next line of a script's loop")
    assert [archive.raw(capture.id) for capture in archive.log()] == [b"one", b"two words", AWKWARD, AWKWARD]
    assert "nothing to change" in pu("edit", "last", status=2).err


def test_edit_opens_the_editor_on_the_latest_version(terminal, editor, archive, tmp_path):
    first = archive.capture("one")
    archive.edit(first.id, "two")
    assert "No change" in terminal("edit", first.id, env=editor("path.write_text(path.read_text() + chr(10))")).out
    terminal("edit", first.id, env=editor("sys.exit(1)"), status=1)
    terminal("edit", first.id, env=editor("path.write_text(path.read_text() + ' more' + chr(10))"))
    assert (texts(archive), list(tmp_path.glob("pu-*"))) == (["one", "two", "two more"], [])
