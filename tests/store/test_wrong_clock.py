"""One write under a wrong clock harms no later one, and an archive in which it did recovers."""

import json
import random
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from pu import Archive

pytestmark = pytest.mark.usefixtures("unsynced")

# Release 0.1 wrote this on 1 and 2 March 2026, but for one capture under a clock in 2036.
DRAGGED = Path(__file__).parent.parent / "fixtures/wrong-clock/archive"
WRONG_CLOCKS = ["2036-12-25T10:00Z", "2001-01-01T00:00Z", "1970-01-01T00:00Z"]


def day(moment):
    return f"{moment:%Y-%m-%d}"


def texts(captures):
    return [capture.text for capture in captures]


def codes(archive):
    return [finding.code for finding in archive.validate().findings]


def values(archive, field, **clocks):
    return [me.fields[field].value for me in archive.replay("me", **clocks).entities if field in me.fields]


def due_dates(archive):
    return {followup.text: (followup.due.day(), followup.overdue) for followup in archive.followups()}


@pytest.fixture(params=WRONG_CLOCKS)
def slip(request, archive, clock):
    """The one note that was written under a wrong clock, between 1 and 3 March 2026. It is now 4 March."""
    clock("2026-03-01T09:00Z")
    archive.capture("I bought milk")
    archive.set("me", "city", "Berlin")
    archive.set("me", "city", "Oslo")
    archive.add_followup("call Mei", "2026-03-20")
    clock(request.param)
    note = archive.capture("slip")
    clock("2026-03-03T09:00Z")
    archive.capture("I bought tea")
    clock("2026-03-04T09:00Z")
    return note


@pytest.fixture
def dragged(home, clock):
    clock("2026-03-03T09:00Z")
    return Archive(shutil.copytree(DRAGGED, home))


def test_later_dates_follow_the_clock(archive, slip):
    note = archive.capture("I bought rice")
    assert (note.at.day(), day(note.recorded), day(archive.show(note.id).recorded)) == ("2026-03-04",) * 3
    claim = archive.show(archive.set("me", "job", "baker").id)
    assert (claim.said.day(), day(claim.recorded), values(archive, "job")) == ("2026-03-04", "2026-03-04", ["baker"])
    assert texts(archive.log(since="yesterday", until="yesterday")) == ["I bought tea"]
    assert archive.ask("what did I buy yesterday").hits[0].text == "I bought tea"
    assert archive.ask("what did I buy today").hits[0].text == "I bought rice"
    assert texts(archive.log(3))[:2] == ["I bought tea", "I bought rice"]
    assert texts(archive.latest().items)[1:3] == ["I bought rice", "I bought tea"]
    status = archive.status()
    assert (day(status.first_recorded), day(status.last_recorded)) == ("2026-03-01", "2026-03-04")
    assert archive.activity().periods[-1].period.start.year == 2026
    assert {day(stop)[:7] for stop in archive.stops("me").recorded} == {"2026-03"}


def test_due_dates_follow_the_clock(archive, slip):
    archive.add_followup("pay rent", "in 3 days")
    assert due_dates(archive) == {"pay rent": ("2026-03-07", False), "call Mei": ("2026-03-20", False)}
    assert texts(archive.due()) == ["pay rent"]


def test_proposals_wait_thirty_days_by_the_clock(archive, slip, clock):
    later = archive.set("me", "city", "Rome")
    for now, waiting in [("03-30", 2), ("04-01", 1), ("04-04", 0)]:
        clock(f"2026-{now}T12:00Z")
        assert len(archive.pending()) == waiting
    clock("2026-04-01T12:00Z")
    archive.confirm(later.id)
    assert (values(archive, "city"), codes(archive)) == (["Rome"], ["misdated"])


def test_the_past_stays_fixed_even_when_the_wrong_date_arrives(archive, slip, clock):
    def past():
        return [set(texts(archive.log(0, as_of=f"2026-03-0{n}"))) - {None} for n in (1, 2, 3)]

    first, second, third = before = past()
    assert ("I bought milk" in first, second - first, third - first) == (True, set(), {"slip", "I bought tea"})
    for now in ("2026-03-05T09:00Z", "2036-12-25T09:00Z", "2037-01-01T09:00Z"):
        clock(now)
        assert day(archive.capture(now).recorded) == now[:10]
        assert past() == before
    archive.reindex()
    assert past() == before


def test_validate_names_the_note_until_it_has_its_true_date(archive, slip):
    (finding,) = archive.validate().findings
    assert (finding.code, finding.severity) == ("misdated", "warning")
    assert finding.message.endswith(f"written between 2026-03-01 and 2026-03-03: {slip.id[:8]}.")
    reworded = archive.edit(slip.id, "a slip")
    assert reworded.id[:8] in archive.validate().findings[0].message
    archive.edit(slip.id, at="2026-03-02")
    assert codes(archive) == []


def test_the_note_can_be_forgotten_and_the_rest_exported(archive, slip, tmp_path):
    archive.forget(slip.id, apply=True)
    assert (archive.capture("I bought rice").at.day(), codes(archive)) == ("2026-03-04", [])
    archive.export(tmp_path / "out.jsonl")
    exported = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert (exported[-1]["text"], exported[-1]["recorded"][:10]) == ("I bought rice", "2026-03-04")


def test_forgetting_a_claim_takes_the_person_that_it_made(archive, slip):
    archive.forget(archive.set("Quill", "city", "Lima").id, apply=True)
    assert [row["name"] for row in archive.sql("select name from entities").rows] == ["me"]


@pytest.mark.parametrize("wrong", WRONG_CLOCKS)
def test_a_value_set_under_a_wrong_clock_holds_until_the_next(archive, clock, wrong):
    for now, city in [("2026-03-01T09:00Z", "Berlin"), (wrong, "Oslo")]:
        clock(now)
        archive.set("me", "city", city, yes=True)
    clock("2026-03-03T09:00Z")
    assert values(archive, "city") == ["Oslo"]
    archive.set("me", "city", "Rome", yes=True)
    for now in ("2026-03-03T09:00Z", "2026-03-04T09:00Z", "2037-01-01T09:00Z"):
        clock(now)
        assert values(archive, "city") == ["Rome"]
        archive.capture(now)


@pytest.mark.parametrize("seed", range(6))
def test_the_latest_confirmed_value_holds_whatever_the_clock_did(archive, clock, seed):
    chance, now, was_wrong = random.Random(seed), datetime(2026, 3, 1), True
    for step in range(20):
        now += timedelta(hours=chance.choice([2, 30]))
        was_wrong = not was_wrong and chance.random() < 0.4
        clock(chance.choice(WRONG_CLOCKS) if was_wrong else f"{now.isoformat()}Z")
        archive.set("me", "city", f"town {step}", yes=True)
        clock(f"{now.isoformat()}Z")
        assert values(archive, "city") == [f"town {step}"]
    assert set(codes(archive)) <= {"misdated", "clock-ahead"}


def test_a_clock_that_was_hours_ahead_delays_a_later_write_by_no_more(archive, clock):
    for now in ("2026-03-01T12:00Z", "2026-03-01T10:10Z", "2026-03-09T09:00Z"):
        clock(now)
        archive.capture(now)
    assert [day(capture.recorded) for capture in archive.log(as_of="2026-03-01")] == ["2026-03-01"] * 2
    assert codes(archive) == []


def test_a_puller_keeps_its_own_time(archive, slip, tmp_path, clock):
    archive.set("me", "job", "baker")
    puller = Archive(tmp_path / "puller")
    puller.pull(archive.path)
    note = puller.capture("I bought rice")
    assert (note.at.day(), day(note.recorded), values(puller, "job")) == ("2026-03-04", "2026-03-04", ["baker"])
    archive.pull(puller.path)
    assert (len(puller.pending()), codes(puller), codes(archive)) == (1, [], ["misdated"])


def test_a_pulled_proposal_keeps_its_age_and_readings_stay_at_home(archive, slip, tmp_path, clock):
    archive.set("me", "city", "Rome")
    clock("2026-04-02T09:00Z")
    puller = Archive(tmp_path / "puller")
    puller.pull(archive.path)
    assert len(puller.pending()) == 1
    assert b'"type":"clock"' not in (tmp_path / "puller/memory/ledger-000001.jsonl").read_bytes()
    clock("2026-04-04T09:00Z")
    assert puller.pending() == []


def test_what_a_release_dragged_along_holds_today(dragged, tmp_path, clock):
    puller = Archive(tmp_path / "puller")
    puller.pull(dragged.path)
    for archive in (dragged, puller):
        assert (values(archive, "job"), len(archive.pending())) == (["baker"], 1)
        assert archive.capture("I bought tea").at.day() == "2026-03-03"
        assert due_dates(archive)["call Mei"] == ("2026-03-20", False)
        assert due_dates(archive)["water the fern"] == ("2026-03-09", False)
    clock("2026-03-10T09:00Z")
    assert texts(dragged.due()) == ["water the fern"]
    assert [values(dragged, "job", as_of=date) for date in ("2026-03-01", "2026-03-03")] == [[], ["baker"]]


def test_the_owner_mends_what_a_release_dragged_along(dragged, pu):
    assert "[clock-ahead]" in pu("validate", "--strict", status=1).out
    assert "`pu validate` lists misdated notes" in pu("capture", "I bought tea").err
    assert pu("capture", "I bought rice").err == ""
    assert "2026-03-03 09:00  me  I bought rice" in pu("log", "-n", "1").out
    assert "2026-03-01 09:00 to 2026-03-03 09:00" in pu("status").out
    assert "job   baker  as of 2026-03-03" in pu("show", "me").out
    notes, followup = pu("validate", "--json").json["findings"]
    assert "pu edit ID --at DATE" in notes["fix"]
    for id in notes["message"].rstrip(".").split(": ")[-1].split(", "):
        pu("edit", id, "--at", "2026-03-02")
    pu("followup", "close", followup["message"].split()[1], "--stop")
    assert pu("validate", "--strict").out.startswith("clean")
    assert "2026-03-02" in pu("ask", "dentist yesterday").out
    assert all("[corrected by" in line for line in pu("log").out.splitlines() if "2036-" in line)


@pytest.mark.parametrize("wrong", WRONG_CLOCKS)
def test_at_the_command_line(pu, clock, wrong):
    for now, text in [("2026-03-01T09:00Z", "I bought milk"), (wrong, "slip"), ("2026-03-03T09:00Z", "I bought tea")]:
        clock(now)
        pu("capture", text)
    assert "2026-03-03 09:00  me\n  I bought tea" in pu("ask", "what did I buy today").out
    assert [json.loads(line)["text"] for line in pu("log", "--jsonl", "--as-of", "yesterday").out.splitlines()] == [
        "I bought milk"
    ]
    assert "[misdated]" in pu("validate").out
