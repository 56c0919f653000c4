"""What a capture keeps, what its key means, and when it is recorded."""

import hashlib
import json
import os
from datetime import datetime, timezone

import pytest
from faults import findings, fork, texts, truth, wait
from running import posix_only

from pu import PuError, UsageError
from pu.model import limits


def test_ok_said_twice_is_two_captures_of_one_blob(archive):
    first, second = archive.capture("ok"), archive.capture("ok")
    assert first.id != second.id
    assert first.blob == second.blob == hashlib.sha256(b"ok").hexdigest()
    assert archive.log() == [first, second]


def test_a_retry_on_a_later_day_returns_the_first_capture(archive, home, clock):
    clock("2024-03-01T12:00:00Z")
    first, before = archive.capture("words", at="yesterday", key="k"), truth(home)
    clock("2024-03-05T12:00:00Z")
    assert (archive.capture("words", at="yesterday", key="k"), truth(home)) == (first, before)


@pytest.mark.parametrize(
    "change", [{"text": "words "}, {"speaker": "Mira"}, {"private": True}, {"at": "2020"}, {"attach": [__file__]}]
)
def test_the_same_key_with_other_content_is_refused(archive, home, change):
    archive.capture("words", key="k")
    before = truth(home)
    with pytest.raises(PuError) as refusal:
        archive.capture(**{"text": "words", "key": "k"} | change)
    assert (refusal.value.code, truth(home)) == ("key-reused", before)


@pytest.mark.parametrize("name", ["key", "corrects", "derived_from"])
def test_an_empty_key_or_id_is_refused_rather_than_ignored(archive, name):
    with pytest.raises(UsageError, match="is empty"):
        archive.capture("words", **{name: ""})


def test_the_ledger_never_copies_the_words(archive, home):
    archive.capture("a very particular sentence", key="k")
    assert [name.split("/")[0] for name, data in truth(home).items() if b"particular" in data] == ["sources"]


def test_a_correction_or_paraphrase_of_private_words_is_private(archive):
    secret = archive.capture("secret", private=True)
    fixed, gist = archive.capture("fixed", corrects=secret.id[:8]), archive.capture("gist", derived_from=secret.id)
    assert (fixed.private, fixed.corrects, fixed.role) == (True, secret.id, "user")
    assert (gist.private, gist.derived_from, gist.role) == (True, secret.id, "derived")


def test_an_attachment_comes_back_exactly_and_is_found_by_its_name(archive, tmp_path):
    data = bytes(range(256)) * 9000
    (tmp_path / "harbour.PNG").write_bytes(data)
    [photo] = archive.attachments(archive.capture("look", attach=[tmp_path / "harbour.PNG"]).id)
    assert (photo.name, photo.media, photo.text) == ("harbour.PNG", "image/png", None)
    assert archive.raw(photo.id) == data
    assert [hit.id for hit in archive.ask("harbour").hits] == [photo.id]


def test_one_file_may_be_both_the_text_and_its_attachments(archive, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("green tea")
    assert archive.capture(file=note, attach=[note, note]).text == "green tea"
    assert (texts(archive), findings(archive)) == (["green tea", "note.txt", "note.txt"], [])


@posix_only
@pytest.mark.parametrize(("data", "code"), [(b"x" * 1024, None), (b"", "empty"), (b"x" * 1025, "over-limit")])
def test_an_attachment_from_a_named_pipe_is_read_once_and_checked(archive, home, tmp_path, monkeypatch, data, code):
    monkeypatch.setattr(limits, "ATTACHMENT_BYTES", 1024)
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = fork(lambda: pipe.write_bytes(data))
    if code:
        with pytest.raises(PuError) as refusal:
            archive.capture(attach=[pipe])
        assert (refusal.value.code, home.exists()) == (code, False)
    else:
        assert archive.raw(archive.capture(attach=[pipe]).id) == data
    assert wait(writer) == 0


def test_recorded_time_rises_when_the_clock_stops_or_steps_back(archive, home, clock):
    for instant in ("12:00", "12:00", "11:00", "13:00"):
        clock(f"2024-03-01T{instant}:00Z")
        archive.capture(instant)
    noon = datetime(2024, 3, 1, 12, tzinfo=timezone.utc)
    expected = [noon, noon.replace(microsecond=1), noon.replace(microsecond=2), noon.replace(hour=13)]
    ledger = (home / "memory/ledger-000001.jsonl").read_bytes().splitlines()
    assert [json.loads(line)["time"] for line in ledger] == [f"{time:%Y-%m-%dT%H:%M:%S.%fZ}" for time in expected]
    assert [capture.at.start.hour for capture in archive.log()] == [11, 12, 12, 13]
    assert (findings(archive), archive.notices[1:]) == ([], [])


def test_a_write_warns_when_the_ledger_is_over_a_day_ahead_and_the_past_stays_fixed(archive, clock):
    clock("2024-03-10T12:00:00Z")
    archive.capture("one")
    clock("2024-03-01T12:00:00Z")
    archive.capture("two")
    assert archive.notices[1:] == [
        "The last write is dated later than this computer's clock. Check the date; `pu validate` lists misdated notes."
    ]
    clock("2024-03-11T12:00:00Z")
    assert (texts(archive), archive.log(as_of="2024-03-09")) == (["two", "one"], [])
