"""Birthdays and anniversaries come due each year."""

import json

import pytest
from running import contents


def due_days(archive):
    return [item.due.day() for item in archive.due()]


@pytest.mark.parametrize(
    "value",
    ["12-27", "--12-27", "12/27", "27/12", "27.12.", "Dec 27", "27th December", "December 27, 1990", "1990-12-27",
     "12月27日", "12月27号", "十二月二十七日", "1990年12月27日"],
)  # fmt: skip
def test_the_usual_spellings_come_due(archive, clock, value):
    assert archive.set("Kofi", "生日", value).remarks == []
    clock("2026-12-25T09:00:00Z")
    assert due_days(archive) == ["2026-12-27"]


@pytest.mark.parametrize(
    ("value", "today", "days"),
    [
        ("12-27", "2026-12-23", []),
        ("12-27", "2026-12-27", ["2026-12-27"]),
        ("12-27", "2026-12-28", []),
        ("12-27", "2031-12-26", ["2031-12-27"]),
        ("01-02", "2026-12-31", ["2027-01-02"]),
        ("Feb 29", "2027-02-27", ["2027-02-28"]),
        ("1992-02-29", "2028-02-27", ["2028-02-29"]),
        ("02-29", "2027-03-01", []),
    ],
)
def test_it_is_due_from_three_days_before_until_the_day_is_over(archive, clock, value, today, days):
    archive.set("me", "wedding anniversary", value)
    clock(f"{today}T20:00:00Z")
    assert due_days(archive) == days


@pytest.mark.parametrize("value", ["3/4", "March", "1990", "tomorrow", "02-30", "农历八月十五"])
def test_a_value_that_is_no_one_day_is_kept_with_a_remark(archive, value):
    written = archive.set("Kofi", "birthday", value)
    assert (written.status, archive.due()) == ("APPLIED", [])
    assert "will not come due" in written.remarks[0]


def test_it_is_computed_from_what_holds_and_may_be_seen(archive, pu, home, refused):
    kofi = archive.set("Kofi", "birthday", "03-03")
    archive.set("Secret", "birthday", "03-02", private=True)
    archive.set("Guess", "birthday", "03-02", confidence=0.1)
    before = contents(home / "sources"), archive.followups(closed=True)
    assert [item["about"] for item in pu("followup", "due", "--json").json["followups"]] == [["Secret"], ["Kofi"]]
    brief = pu("hook", stdin=json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})).out
    assert "due 2026-03-03" in brief
    assert "Secret" not in brief
    assert (contents(home / "sources"), archive.followups(closed=True)) == before
    with refused("not-found") as caught:
        archive.close_followup(kofi.id)
    assert "yearly date" in caught.value.cause
    archive.revert(kofi.id)
    assert archive.for_agent().due() == []
