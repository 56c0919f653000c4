"""Imported records that nothing confirms fade, and come back when something does."""

import pytest
from faults import findings, truth, write_rows

pytestmark = pytest.mark.usefixtures("unsynced")
ROWS = ["I collect stamps", "I keep bees", "I row on Sundays"]
LATER = "2026-07-01T00:00:00Z"


@pytest.fixture
def rows(archive, tmp_path, clock):
    """Three messages imported on New Year's Day, by text."""
    clock("2026-01-01T00:00:00Z")
    archive.import_files(write_rows(tmp_path / "rows.jsonl", ROWS))
    return {capture.text: capture for capture in archive.log(0)}


def surveyed(archive, **clocks):
    survey = archive.survey(**clocks)
    return sorted([hit.text for hit in survey.samples] + [fact.value for fact in survey.state])


def imported_claim(archive, source, value, status="APPLIED"):
    about = {"kind": "ASSERT", "status": status, "entities": ["0" * 20], "value": value, "layer": "fact"}
    about |= {"source_layer": "L2_CHAT", "confidence": 1.0, "salience": 2, "batch": source.batch}
    quotes = [{"capture": source.id, "start": 0, "size": source.size}]
    return archive._store.write(lambda draft: draft.add("claim", quotes=quotes, **about))["id"]


def test_nothing_fades_before_180_days_or_in_a_dry_run_or_twice(archive, home, rows, clock, pu):
    before = truth(home)
    clock("2026-06-29T23:00:00Z")
    assert pu("reweight", "--apply").out == "Nothing is due to fade.\n"
    clock("2026-06-30T01:00:00Z")
    assert pu("reweight", "--json").json["captures"] == 3
    assert (truth(home), surveyed(archive)) == (before, ROWS)
    assert pu("reweight", "--apply", "--quiet").out == ""
    after = truth(home)
    assert all(after[name].startswith(data) for name, data in before.items())
    clock("2028-01-01T00:00:00Z")
    assert (archive.reweight(apply=True).batches, truth(home), findings(archive)) == ([], after, [])


def test_faded_records_leave_the_survey_and_stay_searchable_and_the_past_is_as_it_was(archive, rows, clock):
    archive.capture("typed by me")
    imported_claim(archive, rows["I keep bees"], "keeps bees")
    clock(LATER)
    past = archive.survey(as_of="2026-06"), archive.ask("bees", as_of="2026-06", explain=True)
    assert archive.reweight(apply=True)[:3] == (True, 3, 1)
    assert surveyed(archive) == ["typed by me"]
    assert [hit.text for hit in archive.ask("stamps").hits] == ["I collect stamps"]
    assert [fact.value for fact in archive.ask("bees").facts] == ["keeps bees"]
    assert (archive.survey(as_of="2026-06"), archive.ask("bees", as_of="2026-06", explain=True)) == past


def test_what_the_owner_typed_confirmed_or_weighted_stays(archive, rows, clock):
    archive.assert_("me", "collects stamps", sources=[(rows[ROWS[0]].id, "stamps")])
    archive.confirm(imported_claim(archive, rows[ROWS[1]], "keeps bees", "PROPOSED"))
    archive.feedback(rows[ROWS[2]].id, "helpful", "good")
    clock("2030-01-01T00:00:00Z")
    assert archive.reweight(apply=True).batches == []


def test_evidence_brings_a_record_back_for_180_days_and_feedback_for_good(archive, rows, clock):
    imported_claim(archive, rows["I keep bees"], "keeps bees")
    clock(LATER)
    archive.reweight(apply=True)
    archive.feedback(rows["I collect stamps"].id, "missed", "you forgot")
    archive.assert_("me", "keeps bees", sources=[(archive.capture("my bees").id, "bees")], source_layer="L2_CHAT")
    assert (surveyed(archive), archive.reweight().batches) == (["I collect stamps", "keeps bees"], [])
    clock("2027-01-15T00:00:00Z")
    assert archive.reweight(apply=True)[1:3] == (0, 1)
    assert surveyed(archive) == ["I collect stamps"]


@pytest.mark.parametrize("command", [["reweight"], ["review"], ["forget", "abcd"]])
def test_with_no_archive_upkeep_fails_and_creates_none(home, pu, command):
    assert str(home) in pu(*command, status=1).err
    assert not home.exists()
