"""Cues: how they rank, replay, travel and are forgotten, and what an agent may do with them."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from running import contents

from pu import Archive
from pu.agent.mcp.tools import Tools

FIXTURES = Path(__file__).parents[1] / "fixtures"


def cue(archive, id, *cues, **options):
    return archive.apply_derivation([{"capture": id, "cues": list(cues)}], **options)


def found(archive, question, **options):
    return [hit.text for hit in archive.ask(question, **options).hits]


@pytest.fixture
def homes(archive):
    notes = {
        "2023-02-01": ("Dayton it is, then", "live", "new home", "住址"),
        "2024-06-01": ("Columbus it is, then", "live", "new home", "住址"),
        "2024-09-01": ("I wish it were Lisbon", "live"),
        "2024-10-01": ("bought oat milk", "groceries"),
    }
    for day, (text, *cues) in reversed(notes.items()):
        cue(archive, archive.capture(text, at=day).id, *cues)


@pytest.mark.parametrize("question", ["where do I live now", "我现在的住址"])
def test_the_latest_plain_statement_comes_first_among_notes_that_only_cues_match(archive, homes, question):
    first = archive.ask(question).hits[0]
    assert (first.text, first.weak, first.marks) == ("Columbus it is, then", False, [])


def test_a_newer_note_does_not_lose_for_being_unread(archive, homes):
    archive.capture("We live in Akron", at="2025-03-01")
    assert found(archive, "where do I live now")[0] == "We live in Akron"


def test_a_cue_is_shown_only_when_explaining_and_as_a_cue(pu, homes):
    assert "groceries" not in pu("ask", "groceries").out + pu("log").out
    assert "a model's cue [groceries] for “groceries”" in pu("ask", "groceries", "--explain").out


def test_cues_replay_through_an_undo_and_a_reindex(archive, clock):
    clock("2026-01-01T09:00:00Z")
    first, second = archive.capture("first").id, archive.capture("second").id
    clock("2026-02-01T09:00:00Z")
    batch = cue(archive, second, "quokka").batch
    clock("2026-03-01T09:00:00Z")
    cue(archive, first, "quokka")
    clock("2026-04-01T09:00:00Z")
    archive.undo_derivation(batch)
    clock("2026-05-01T09:00:00Z")
    cue(archive, second, "quokka")
    both = ["first", "second"]
    for _ in range(2):
        by_month = [sorted(found(archive, "quokka", as_of=f"2026-0{month}-15")) for month in range(1, 6)]
        assert by_month == [[], ["second"], both, ["first"], both]
        assert archive.validate().status == "clean"
        archive.reindex()


def test_forgetting_a_capture_leaves_nothing_that_was_read_from_it(archive, home):
    id, other = archive.capture("Zelda rang").id, archive.capture("she rang again").id
    link = {"first": "Zelda", "label": "godmother of", "second": "me"}
    archive.apply_derivation(
        [{"capture": id, "cues": ["quokka"], "links": [link]}, {"capture": other, "cues": ["wombat"]}]
    )
    archive.forget(id, apply=True)
    assert not re.search(rb"(?i)quokka|zelda|godmother", b"".join(contents(home).values()))
    assert (found(archive, "wombat"), archive.validate().status) == (["she rang again"], "clean")


def test_forgetting_a_name_with_its_mentions_takes_the_cues_that_have_it(archive, home):
    archive.add_entity("Zelda")
    cue(archive, archive.capture("she rang again").id, "Zelda")
    archive.forget("Zelda", apply=True, mentions=True)
    assert not re.search(rb"(?i)zelda", b"".join(contents(home).values()))
    assert archive.unread().total == 1


def test_cues_read_marks_and_undoing_travel_with_pull(archive, tmp_path):
    other, export = Archive(tmp_path / "other"), tmp_path / "notes.jsonl"
    export.write_text('{"id": "a", "text": "imported on both sides"}\n')
    for side in (archive, other):
        side.import_files(export)
    batch = cue(archive, archive.log()[0].id, "quokka").batch
    other.pull(archive.path)
    assert (found(other, "quokka"), other.unread().total) == (["imported on both sides"], 0)
    other.undo_derivation(batch)
    archive.pull(other.path)
    assert (found(archive, "quokka"), archive.unread().total) == ([], 1)
    assert archive.validate().status == other.validate().status == "clean"


def test_an_agent_finds_nothing_by_a_private_cue(archive, clock):
    clock("2026-01-01T09:00:00Z")
    secret = archive.capture("saw Dr Okafor", private=True).id
    assert cue(archive, secret, "quokka").refused[0].code == "not-found"
    item = {"capture": secret, "cues": ["quokka"], "links": [{"first": "Okafor", "second": "me"}]}
    assert len(archive.apply_derivation([item], include_private=True).refused) == 1
    batch = cue(archive, archive.capture("she rang again").id, "Zelda").batch
    agent = archive.for_agent()
    assert found(agent, "Zelda") == ["she rang again"]
    clock("2026-02-01T09:00:00Z")
    archive.add_entity("Zelda", private=True)
    assert found(agent, "Zelda") == found(agent, "quokka") == []
    assert found(archive, "quokka") == ["saw Dr Okafor"]
    archive.undo_derivation(batch)
    assert found(agent, "Zelda", as_of="2026-01-15") == []


def test_an_agent_pages_through_whole_captures_and_answers_many_at_once(archive, home):
    texts = [f"note {number} " + "about bees " * 40 for number in range(12)]
    for text in texts:
        archive.capture(text)
    archive.capture("private", private=True)
    tools, seen = Tools(lambda: Archive(home)), []
    while rows := re.findall(
        r'\[(\w{8})\].*?: (".*")', tools.call("personal_check", {"unread": True, "budget": 2000}).text
    ):
        assert len(rows) < len(texts)
        seen += [json.loads(text) for _, text in rows]
        invented = {"entity": "me", "value": "keeps goats", "quote": "goats"}
        readings = [{"capture": id, "cues": ["quokka"], "claims": [invented]} for id, _ in rows]
        receipt = tools.call("personal_remember", {"readings": readings}).text
        assert f"Read: {len(rows)}." in receipt
        assert receipt.count("claims[0] [quote-not-in-source]") == len(rows)
    assert (seen, archive.ask("quokka").total) == (texts, 12)
    archive.capture("long " * 500)
    assert "personal_source" in tools.call("personal_check", {"unread": True, "budget": 2000}).text
    assert tools.call("personal_remember", {"readings": [{}], "text": "and this"}).failed


def test_an_agent_gives_cues_with_a_single_message(archive, home):
    tools = Tools(lambda: Archive(home))
    assert not tools.call("personal_remember", {"text": "My sister had her baby", "cues": ["quokka"]}).failed
    assert (found(archive, "quokka"), archive.validate().status) == (["My sister had her baby"], "clean")


def test_the_sample_of_readings_opens_and_the_first_release_passes_over_them_and_forgets_them(archive, home, tmp_path):
    shutil.copytree(FIXTURES / "added-derivation" / "archive", home)
    assert (found(archive, "quokka"), found(archive, "wombat")) == (["day 1 at Tidewater"], [])
    with zipfile.ZipFile(FIXTURES / "format-1" / "snapshot.zip") as snapshot:
        old = [sys.executable, snapshot.extract("pu.pyz", tmp_path)]
    for arguments in (["validate", "--strict"], ["ask", "Tidewater"], ["forget", archive.log()[0].id, "--apply"]):
        subprocess.run([*old, *arguments], check=True, capture_output=True)
    assert b"quokka" not in b"".join(contents(home).values())
    assert archive.validate().status == "clean"
