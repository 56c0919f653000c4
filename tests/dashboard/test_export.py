"""The dashboard as one file. What it does in a browser is in test_browser.py."""

import os

import pytest

from pu.dashboard import export
from pu.model.errors import PuError


def test_an_export_replaces_an_earlier_one_and_nothing_else(archive, home, tmp_path):
    archive.capture("Hello.")
    diary, page = tmp_path / "diary.html", tmp_path / "page.html"
    diary.write_text("Dear diary")
    for path, code in ((diary, "exists"), (tmp_path, "exists"), (home / "memory" / "page.html", "bad-path")):
        with pytest.raises(PuError) as refusal:
            export.export(archive, str(path))
        assert refusal.value.code == code
    assert diary.read_text() == "Dear diary"
    export.export(archive, str(page))
    archive.capture("Hello again.")
    assert export.export(archive, str(page)) == (str(page), page.stat().st_size, True)
    assert b"Hello again." in page.read_bytes()
    assert os.name != "posix" or page.stat().st_mode & 0o077 == 0


def test_an_export_can_leave_out_what_is_private(pu, story, tmp_path):
    story.add_entity("Quokka", private=True)
    story.link("Mei", "Quokka")
    story.set("Mei", "code", "pelican", sources=[(story.capture("zebra", private=True).id, "zebra")], private=True)
    for options, count in (([], 3), (["--no-private"], 0)):
        pu("dashboard", "--export", tmp_path / "page.html", *options)
        assert sum(word in (tmp_path / "page.html").read_bytes() for word in (b"Quokka", b"pelican", b"zebra")) == count


@pytest.mark.parametrize("limit", ["_MAX_ANSWERS", "_MAX_PICTURE_BYTES"])
def test_an_export_says_when_it_is_not_whole(story, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(export, limit, 20)
    assert not export.export(story, str(tmp_path / "page.html")).complete


def test_a_field_may_be_named_like_a_key_of_the_data(archive, tmp_path, unsynced):
    archive.link("Ana", "Bo")
    for entity in ("Ana", "Bo"):
        for field in ("name", "type", "quotes", "role", "neighbours"):
            archive.set(entity, field, "same")
    export.export(archive, str(tmp_path / "page.html"))
    assert b'["quotes","same"]' in (tmp_path / "page.html").read_bytes()
