"""Importing the plain form, and importing it again."""

import pytest
from faults import texts, truth, write_rows

from pu import PuError


def counts(result):
    return result.json["added"], result.json["skipped"]


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_renamed_export_adds_only_its_new_messages(pu, archive, tmp_path, with_ids):
    rows = [{"text": f"message {n}"} | ({"id": n} if with_ids else {}) for n in range(10)]
    assert counts(pu("import", write_rows(tmp_path / "old.jsonl", rows[:7]), "--json")) == (7, 0)
    assert counts(pu("import", write_rows(tmp_path / "new.jsonl", rows), "--json")) == (3, 7)
    assert texts(archive) == [row["text"] for row in rows]


def test_a_repeat_writes_nothing_and_prints_no_batch(pu, archive, home):
    first, before = pu("import", "-", stdin="text\nok\nok\n"), truth(home)
    assert (first.out, texts(archive)) == (archive.log()[0].batch + "\n", ["ok", "ok"])
    again = pu("import", "-", stdin="text\nok\nok\n")
    assert (again.out, truth(home)) == ("", before)
    assert again.err.splitlines()[0] == "pu: Added 0 messages; skipped 2 (2 already imported)."


def test_two_files_numbered_alike_are_six_messages(archive, tmp_path):
    paths = [write_rows(tmp_path / name, [{"id": n, "text": f"{name}{n}"} for n in (1, 2, 3)]) for name in "ab"]
    assert archive.import_files([*paths, paths[0]])[1:3] == (6, 3)
    assert texts(archive) == ["a1", "a2", "a3", "b1", "b2", "b3"]


def test_a_file_that_ended_in_half_a_line_gives_each_message_once_when_whole(archive, tmp_path):
    path = write_rows(tmp_path / "rows.jsonl", ["one", "two"])
    whole = path.read_bytes()
    path.write_bytes(whole[:-5])
    with pytest.raises(PuError, match="line 2"):
        archive.import_files(path)
    path.write_bytes(whole)
    archive.import_files(path)
    assert texts(archive) == ["one", "two"]


def test_an_old_message_was_said_then_and_recorded_today(pu, archive, tmp_path, clock):
    clock("2026-03-01T12:00:00Z")
    archive.import_files(write_rows(tmp_path / "rows", [{"text": "old", "at": "2023-05-01T08:00+08:00"}, "undated"]))
    assert [(capture["at"], capture["recorded"]) for capture in pu("log", "--json").json["captures"]] == [
        ("2023-05-01T00:00:00Z", "2026-03-01T12:00:00Z"),
        (None, "2026-03-01T12:00:00Z"),
    ]


def test_a_repeat_in_another_time_zone_adds_nothing(pu):
    rows = "text,at\nhello,2024-03-01 09:00\nbye,2024-03-02\n"
    assert counts(pu("import", "-", "--json", stdin=rows)) == (2, 0)
    assert counts(pu("import", "-", "--json", stdin=rows, env={"TZ": "CST-8"})) == (0, 2)


def test_packed_messages_come_back_byte_for_byte(archive, tmp_path):
    said = ["a\r\nb\n", " 记忆\u2028\0 ", "\ufeff🎉"]
    archive.import_files(write_rows(tmp_path / "rows.jsonl", said))
    assert [archive.raw(capture.id) for capture in archive.log()] == [text.encode() for text in said]
    assert len({capture.blob for capture in archive.log()}) == 1


def test_a_dry_run_or_an_empty_file_creates_no_archive(pu, home):
    assert pu("import", "-", "--dry-run", stdin="text\none\ntwo\n").err.startswith("pu: Would add 2 messages.\n")
    assert "holds no messages" in pu("import", "-", stdin="text\n", status=1).err
    assert not home.exists()


def test_a_terminal_shows_a_progress_bar_and_clears_it_before_any_message(terminal, home, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", ["one", "two", "three"])
    frames = terminal("import", rows, env={"NO_COLOR": "1"}).out.split("\r\x1b[K")
    unwrapped = [frame.replace("at\n", "at ") for frame in frames[1:4]]  # A long path goes on a line of its own.
    assert unwrapped == ["Reading: 3 messages", f"pu: Created an archive at {home}.\n", f"[{'#' * 30}] 100%  3 of 3"]
    assert frames[4].startswith("Added 3 messages. Batch ")
    assert terminal("import", rows, "--quiet").out == ""
