"""Open loops."""

import pytest


def due(archive):
    return [(item.text, str(item.due), item.overdue) for item in archive.due()]


def test_due_looks_three_days_ahead(archive):
    for text, date in (("far", "in 4 days"), ("near", "in 3 days"), ("late", "yesterday"), ("now", "today")):
        archive.add_followup(text, date)
    assert due(archive) == [("late", "2026-02-28", True), ("now", "2026-03-01", False), ("near", "2026-03-04", False)]


def test_a_followup_carries_its_context_and_closes_its_source(archive):
    source = archive.capture("Mei's scan is on Friday, I am worried", session="s").id
    loop = archive.add_followup("ask how it went", "Friday", about=["Mei"], source=source)
    assert (str(loop.due), loop.context) == ("2026-03-06", "Mei's scan is on Friday, I am worried")
    assert (archive.replay("Mei").entities[0].followups, archive.check("s")) == ([loop], [])


def test_a_snoozed_one_comes_back(archive, clock, refused):
    id = archive.add_followup("call", "today").id
    with refused("bad-date"):
        archive.snooze(id, "yesterday")
    archive.snooze(id, "in 2 days")
    assert due(archive) == []
    clock("2026-03-03T00:00:00Z")
    assert due(archive) == [("call", "2026-03-01", True)]


def test_closing_can_be_repeated_and_reverted(archive, refused):
    id = archive.add_followup("call", "today").id
    assert [archive.close_followup(id, reason=reason).reason for reason in ("done", "again")] == ["done", "done"]
    assert (archive.followups(), len(archive.followups(closed=True))) == ([], 1)
    with refused("closed"):
        archive.snooze(id)
    archive.revert(id)
    assert due(archive) == [("call", "2026-03-01", False)]


@pytest.mark.parametrize(
    ("first", "every", "dates"),
    [
        ("2026-03-31", "monthly", ["2026-04-30", "2026-05-31"]),
        ("2026-01-05", "2 weeks", ["2026-03-02", "2026-03-16"]),
        ("2024-02-29", "每年", ["2027-02-28", "2028-02-29"]),
    ],
)
def test_a_repeating_one_moves_to_its_next_date_until_stopped(archive, first, every, dates):
    id = archive.add_followup("pay", first, every=every).id
    assert [str(archive.close_followup(id).due) for _ in dates] == dates
    assert archive.close_followup(id, stop=True).status == "closed"


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"due": "soonish"}, "bad-date"),
        ({"every": "0 days"}, "bad-interval"),
        ({"every": ""}, "bad-interval"),
        ({"quote": "call"}, "usage"),
        ({"source": ""}, "not-found"),
        ({"text": ""}, "empty"),
    ],
)
def test_a_bad_followup_writes_nothing(archive, refused, options, code):
    with refused(code):
        archive.add_followup(**{"text": "call", "due": "today"} | options)
