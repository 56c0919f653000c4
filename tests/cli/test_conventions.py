"""Rules that hold across commands, as a script or a newcomer meets them."""

import json

import pytest
from running import uncoloured

from pu import Archive


@pytest.mark.parametrize("read", ["ask tea", "log", "replay", "survey", "trace tea", "pending", "followup due"])
def test_a_read_says_when_there_is_no_archive_so_that_a_wrong_home_is_seen(pu, home, read):
    told = f'pu: There is no archive at {home} yet. Start one with `pu capture "some words"`.\n'
    assert pu(*read.split()).err == told
    assert not home.exists()


@pytest.mark.parametrize(
    ("command", "key"),
    [
        ("validate", "status"),
        ("review", "status"),
        ("pending", "proposals"),
        ("check", "open"),
        ("followup due", "followups"),
        ("reweight", "applied"),
        ("snapshot", "path"),
        ("reindex", "captures"),
    ],
)
def test_json_is_printed_even_when_quiet(pu, archive, command, key):
    archive.capture("tea")
    assert key in pu(*command.split(), "--quiet", "--json").json


def test_a_quiet_dry_run_still_says_that_nothing_was_done(pu, archive):
    archive.capture("tea")
    snapshot = archive.snapshot()
    later = archive.capture("coffee")
    assert "Nothing has changed. --apply erases it" in pu("forget", later.id, "--quiet").out
    assert "This was a dry run." in pu("restore", snapshot.path, "--quiet").out


def test_piped_a_write_prints_only_its_id_and_a_dry_run_none(pu, archive, tmp_path):
    batch = pu("import", "-", stdin="text\none\n").out.strip()
    assert pu("import", "--undo", batch, "--dry-run").out == ""
    other = Archive(tmp_path / "laptop")
    pulled = other.capture("tea")
    done = pu("pull", other.path)
    assert (done.out, done.err) == ("", "pu: Added 1 record (1 capture).\n")
    done = pu("forget", pulled.id[:8], "--apply")
    assert (done.out, done.err) == (pulled.id + "\n", "pu: Forgotten: 1 capture.\n")
    assert "It may be mistyped, forgotten," in pu("show", pulled.id, status=1).err


def test_imports_and_findings_are_lists_too(pu, archive, home):
    batches = [pu("import", "-", stdin=f"text\n{word}\n").out.strip() for word in ("one", "two")]
    assert [json.loads(line)["batch"] for line in pu("import", "--list", "--jsonl").out.splitlines()] == batches
    assert pu("validate", "--jsonl").out == pu("review", "--jsonl").out == ""
    next(path for path in (home / "sources").rglob("*") if path.is_file() and len(path.name) > 60).unlink()
    findings = pu("validate", "--json", status=1).json["findings"]
    assert [json.loads(line) for line in pu("validate", "--jsonl", status=1).out.splitlines()] == findings


def test_closing_a_repeating_followup_again_under_its_key_skips_no_date(pu, archive, clock):
    clock("2026-03-01T12:00:00Z")
    rent = archive.add_followup("pay the rent", due="2026-03-02", every="month")
    dues = [pu("followup", "close", rent.id, "--key", key, "--json").json["due"] for key in ("march", "march", "april")]
    assert dues == ["2026-04-02", "2026-04-02", "2026-05-02"]
    assert "[key-reused]" in pu("followup", "close", rent.id, "--key", "march", "--stop", status=1).err


def test_a_value_that_was_just_displaced_is_not_called_applied(terminal, archive):
    archive.set("me", "city", "Berlin")
    screen = uncoloured(terminal("set", "me", "city", "Rome", "--yes").out)
    assert "city: Berlin" in screen.partition("Held before:")[2]
    assert screen.count("APPLIED") == 1


def test_a_mistyped_name_or_field_gets_a_suggestion(pu, archive):
    archive.set("Mei", "employer", "Acme")
    assert pu("history", "Mei", "emploeyr").err == "pu: Did you mean the field 'employer'?\n"
    assert pu("trace", "Mey").err == "pu: There is no entity called 'Mey'. Did you mean Mei?\n"


def test_home_with_no_folder_is_bad_usage(pu):
    assert "--home has no folder after it." in pu("--home", status=2).err


def test_show_takes_a_name_where_no_id_fits(pu, archive):
    archive.set("Mei", "employer", "Acme")
    assert pu("show", "Mei").out == pu("entity", "show", "Mei").out
    assert (
        pu("show", "Mey", status=1).err == "pu: No record or entity is known as 'Mey'. Did you mean Mei? [not-found]\n"
    )


def test_forgetting_by_words_is_told_how_to_find_the_id(pu, archive):
    archive.capture("I live in Berlin")
    assert "find their id with `pu log --grep TEXT`" in pu("forget", "I live in Berlin", "--apply", status=1).err
