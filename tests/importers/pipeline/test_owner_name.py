"""The name that is given as the owner's among the speakers becomes one of theirs."""

import pytest
from mcp_wire import Agent


@pytest.fixture
def chat(tmp_path):
    path = tmp_path / "chat.csv"
    path.write_text("speaker,text\nKevin,I live in Oslo.\nAna,Lucky you.\n")
    return path


def owners_aliases(archive):
    return archive.entity("me").entity.aliases


def test_a_claim_about_that_name_is_about_the_owner(archive, chat):
    archive.import_files(chat, me="kevin")
    claim = {"entity": "Kevin", "field": "city", "value": "Oslo", "quote": "I live in Oslo"}
    Agent().remember(capture=archive.log()[0].id, claims=[claim])
    assert [(entity.name, entity.aliases) for entity in archive.entities()] == [("me", ["Kevin"])]
    assert ([one.status for one in archive.history("me")], archive.validate().status) == (["APPLIED"], "clean")


def test_undoing_an_import_takes_the_name_back(archive, chat):
    archive.undo_import(archive.import_files(chat, me="Ana").batch)
    assert owners_aliases(archive) == []
    archive.import_files(chat, me="Kevin")
    assert (owners_aliases(archive), archive.validate().status) == (["Kevin"], "clean")


@pytest.mark.parametrize(
    "options", [{"me": "Kelvin"}, {"me": "Kevin", "private": True}, {"me": "Kevin", "dry_run": True}]
)
def test_no_name_comes_of_a_slip_a_private_import_or_a_dry_run(options, archive, chat):
    archive.capture("Hello.")
    archive.import_files(chat, **options)
    assert owners_aliases(archive) == []


def test_forgetting_an_import_erases_the_name(archive, chat, home):
    archive.forget(archive.import_files(chat, me="Kevin").batch, apply=True)
    assert not [path for path in home.glob("memory/*.jsonl") if b"Kevin" in path.read_bytes()]
    assert archive.validate().status == "clean"


def test_an_entity_that_has_the_name_keeps_it_and_a_merge_is_offered(archive, chat):
    archive.add_entity("Kevin")
    (notice,) = archive.import_files(chat, me="Kevin").notices
    assert "pu entity merge" in notice and owners_aliases(archive) == []
