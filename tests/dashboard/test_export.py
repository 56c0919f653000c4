"""The dashboard as one file. What it does in a browser is in browser/test_exported.py."""

import json
import os
import re
from base64 import b64encode
from collections import Counter

import pytest

from pu.cli.main import main
from pu.dashboard import assets, export
from pu.model.errors import PuError
from tests.dashboard.damage import damage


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
    assert export.export(archive, str(page))[:3] == (str(page), page.stat().st_size, True)
    assert b"Hello again." in page.read_bytes()
    assert os.name != "posix" or page.stat().st_mode & 0o077 == 0


def test_an_export_can_leave_out_what_is_private(pu, story, tmp_path):
    story.add_entity("Quokka", private=True)
    story.link("Mei", "Quokka")
    story.set("Mei", "code", "pelican", sources=[(story.capture("zebra", private=True).id, "zebra")], private=True)
    for options, count in (([], 3), (["--no-private"], 0)):
        pu("dashboard", "--export", tmp_path / "page.html", *options)
        assert sum(word in (tmp_path / "page.html").read_bytes() for word in (b"Quokka", b"pelican", b"zebra")) == count


@pytest.mark.parametrize(
    ("limit", "kind", "words"),
    [
        ("_MAX_CAPTURES", "captures", "2 captures (the earliest)"),
        ("_MAX_FILE_BYTES", "attachments", "1 attachment (the largest)"),
        ("_MAX_PAST_CARDS", "histories", "past cards of 1 entity"),
    ],
)
def test_an_export_says_what_it_leaves_out_and_all_includes_it(
    archive, tmp_path, monkeypatch, capsys, unsynced, limit, kind, words
):
    (tmp_path / "lease.pdf").write_bytes(b"%PDF")
    archive.set("Ann", "city", "Oslo", since="2020")
    archive.capture("The lease.", attach=[tmp_path / "lease.pdf"])
    monkeypatch.setattr(export, limit, 1)
    command = ["dashboard", "--export", str(tmp_path / "page.html"), "--json"]

    assert main(command) == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    assert result["complete"] is False
    assert [name for name, count in result["left_out"].items() if count] == [kind]
    assert f"leaves out {words}. Add --all" in err

    assert main([*command, "--all"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["complete"], err) == (True, "")


def test_an_export_of_a_damaged_archive_is_not_complete(archive, tmp_path):
    (tmp_path / "lease.pdf").write_bytes(b"%PDF")
    note = archive.capture("The lease.", attach=[tmp_path / "lease.pdf"])
    for capture in (note, *archive.attachments(note.id)):
        damage(archive, capture)
    written = export.export(archive, str(tmp_path / "page.html"), everything=True)
    assert (written.complete, written.left_out) == (False, export.LeftOut(damaged=2))


def test_an_export_with_a_damaged_line_of_the_ledger_is_not_complete(pu, archive, home, tmp_path):
    first = archive.capture("First.")
    archive.capture("Second.")
    (segment,) = (home / "memory").glob("*.jsonl")
    segment.write_bytes(segment.read_bytes().replace(first.id.encode(), first.id[::-1].encode()))
    archive.reindex()
    done = pu("dashboard", "--export", tmp_path / "page.html", "--json")
    assert (done.json["complete"], done.json["left_out"]["damaged"]) == (False, 1)
    assert "leaves out 1 damaged record. Run `pu validate --repair`" in done.err


def test_private_files_names_and_corrections_stay_out_of_a_public_export(archive, tmp_path, unsynced):
    (tmp_path / "scan-wombat.pdf").write_bytes(b"%PDF secret")
    archive.capture("zebra", attach=[tmp_path / "scan-wombat.pdf"], private=True, speaker="Dr Quokka", session="ibis")
    archive.capture("It was the pelican.", corrects=archive.capture("It was the heron.").id, private=True)
    said = archive.capture("Ann is well.")
    archive.set("Ann", "diagnosis", "marmot", sources=[(said.id, "Ann is well")], private=True)
    secrets = [b"zebra", b"wombat", b"Quokka", b"ibis", b"pelican", b"heron", b"marmot", b64encode(b"%PDF secret")]
    for reader, shown in ((archive, secrets), (archive.for_agent(), [])):
        written = export.export(reader, str(tmp_path / "page.html"))
        assert written.complete
        assert [secret for secret in secrets if secret in (tmp_path / "page.html").read_bytes()] == shown


def test_a_field_may_be_named_like_a_key_of_the_data(archive, tmp_path, unsynced):
    archive.link("Ana", "Bo")
    for entity in ("Ana", "Bo"):
        for field in ("name", "type", "quotes", "role", "neighbours"):
            archive.set(entity, field, "same")
    export.export(archive, str(tmp_path / "page.html"))
    assert b'["quotes","same"]' in (tmp_path / "page.html").read_bytes()


def test_no_two_scripts_declare_the_same_name():
    """They share one scope, where a second function would silently replace the first."""
    names = Counter(re.findall(r"^(?:async function|function|const|let) (\w+)", assets.script(), re.MULTILINE))
    assert len(names) > 100
    assert [name for name, times in names.items() if times > 1] == []
