"""Valid time, recorded time, corrections and the timeline."""

import pytest

from pu import jsonable


def test_an_older_job_entered_later_is_history(archive, fields):
    new = archive.set("Mei", "employer", "Globex", since="2024")
    archive.set("Mei", "employer", "Initech", yes=True)
    old = archive.set("Mei", "employer", "Acme", since="2019")
    assert (old.status, old.claim.superseded_by) == ("SUPERSEDED", new.id)
    held = [fields("Mei", on=on).get("employer") for on in ("2018", "2019", "2023", "2024", None)]
    assert held == [None, "Acme", "Acme", "Globex", "Initech"]


def test_a_future_value_starts_on_its_day(archive, clock, fields):
    archive.set("Mei", "city", "Oslo")
    move = archive.set("Mei", "city", "Rome", since="2026-04-01", yes=True)
    assert (move.status, move.claim.current) == ("APPLIED", False)
    assert move.remarks == ["It is not in effect yet: it starts 2026-04-01."]
    assert [claim.value for claim in archive.replay("Mei").entities[0].upcoming] == ["Rome"]
    clock("2026-04-01T00:00:00Z")
    assert fields("Mei") == {"city": "Rome"}


def test_until_is_exclusive_and_then_the_earlier_value_returns(archive, fields):
    archive.set("Mei", "city", "Oslo", since="2020")
    assert archive.set("Mei", "city", "Rome", since="2022", until="2023-06", yes=True).status == "EXPIRED"
    assert [fields("Mei", on=on)["city"] for on in ("2023-05", "2023-06-01T00:00")] == ["Rome", "Oslo"]
    assert "--unset" in archive.set("Mei", "city", "Oslo", until="2027").remarks[0]


def test_an_undated_value_starts_when_it_was_said_and_has_no_date_of_its_own(archive, fields, said):
    claim = archive.set("me", "city", "Oslo", sources=said("I live in Oslo", at="2023-05-05")).claim
    assert (claim.since, claim.precision, str(claim.said)) == (None, "unknown", "2023-05-05")
    assert [fields("me", on=on) for on in ("2023-05-04", "2023-05-05")] == [{}, {"city": "Oslo"}]


def test_a_dated_change_beats_an_undated_value_heard_later(archive, fields):
    archive.set("me", "city", "Lima", since="2001")
    archive.set("me", "city", "Berlin", yes=True)
    archive.set("me", "city", "Rome", since="2015", until="2018", yes=True)
    assert fields("me") == {"city": "Berlin"}
    paris = archive.set("me", "city", "Paris", since="March 2025")
    assert paris.status == "PROPOSED"
    archive.confirm(paris.id)
    assert fields("me") == {"city": "Paris"}
    assert [claim.superseded_by for claim in archive.history("me")] == [paris.id, paris.id, None, None]


def test_a_correction_holds_for_every_date_but_not_for_an_earlier_as_of(archive, clock, fields):
    wrong = archive.set("Mei", "city", "Olso", since="2020")
    clock("2026-03-05T09:00:00Z")
    right = archive.set("Mei", "city", "Oslo", corrects=wrong.id)
    assert (right.status, str(right.claim.since)) == ("PROPOSED", "2020")
    archive.confirm(right.id)
    assert [fields("Mei", on="2021", as_of=as_of)["city"] for as_of in (None, "2026-03-04")] == ["Oslo", "Olso"]
    old = archive.show(wrong.id)
    assert (old.status, old.reason, old.superseded_by) == ("REJECTED", "corrected", right.id)
    archive.revert(right.id)
    assert fields("Mei") == {"city": "Olso"}


@pytest.mark.parametrize("dates", [("2020", "2020"), (None, "2020"), ("2019", "2020"), (None, None)])
def test_correcting_a_superseded_value_does_not_make_it_current(archive, fields, dates):
    typo = archive.set("me", "city", "Berln", since=dates[0])
    move = archive.set("me", "city", "Pariss", since=dates[1], yes=True)
    archive.set("me", "city", "Berlin", corrects=typo.id, yes=True)
    assert fields("me") == {"city": "Pariss"}
    archive.set("me", "city", "Paris", corrects=move.id, yes=True)
    assert fields("me") == {"city": "Paris"}


def test_a_correction_is_of_the_same_field(archive, refused):
    city = archive.set("Mei", "city", "Oslo").id
    with refused("bad-correction"):
        archive.set("Mei", "employer", "Acme", corrects=city)
    with refused("bad-correction"):
        archive.assert_("Mei", "sings", corrects=city)


def test_an_entity_made_today_is_absent_last_year_and_the_other_clock_is_suggested(archive, fields, refused):
    archive.set("Mei", "city", "Oslo", since="2020")
    assert archive.replay(as_of="2025").entities == archive.replay("Mei", as_of="2025").entities == []
    assert "use --on" in archive.notices[-1]
    assert fields("Mei", on="2025") == {"city": "Oslo"}
    for flag in ("as_of", "on", "changed_since"):
        with refused("bad-date"):
            archive.replay(**{flag: "banana"})


@pytest.mark.parametrize(
    ("typed", "stored", "precision"),
    [
        ("2024", "2024", "year"),
        ("~2019", "2019", "approximate"),
        ("2024-03", "2024-03", "month"),
        ("March 2024", "2024-03", "month"),
        ("3 Mar 2024", "2024-03-03", "day"),
        ("2024/3/5", "2024-03-05", "day"),
        ("2024年3月5日", "2024-03-05", "day"),
        ("yesterday", "2026-02-28", "day"),
        ("上周", "2026-02-16", "approximate"),
        ("in 3 days", "2026-03-04", "day"),
        ("2024-03-05T14:30", "2024-03-05T14:30:00Z", "day"),
        ("2024-03-05T14:30+08:00", "2024-03-05T06:30:00Z", "day"),
    ],
)
def test_dates_are_taken_as_people_type_them(archive, typed, stored, precision):
    claim = archive.assert_("me", "moved", on=typed).claim
    assert (jsonable(claim.on), claim.precision, claim.basis) == (stored, precision, "stated")


def test_the_timeline_orders_by_instant_and_keeps_undated_events_apart(archive):
    late = archive.assert_("me", "late", on="2024-03-01T18:00Z").id
    archive.assert_("me", "broke an arm")
    early = archive.assert_("me", "early", on="2024-03-02T01:00+08:00").id
    born = archive.assert_("me", "born", on="1987", phase="Childhood", basis="inferred").id
    found = archive.timeline("me")
    assert [(str(e.date), e.before, e.id, e.after) for e in found.events] == [
        ("1987", None, born, early),
        ("2024-03-02", born, early, late),
        ("2024-03-01", early, late, None),
    ]
    assert [(e.text, e.date, e.precision) for e in found.undated] == [("broke an arm", None, "unknown")]
    assert [(e.id, e.basis, e.after) for e in archive.timeline(phase="childhood").events] == [(born, "inferred", early)]
    assert [e.id for e in archive.timeline(since="1987-06", until="2000").events] == [born]
    assert [e.id for e in archive.timeline(n=1).events] == [late]


def test_changed_since_compares_two_moments_and_never_looks_past_as_of(archive, clock):
    archive.set("Mei", "city", "Oslo")
    archive.set("Mei", "role", "chef")
    archive.set("Bo", "city", "Lima")
    clock("2026-03-05T09:00:00Z")
    archive.set("Mei", "city", "Rome", yes=True)
    archive.set("Mei", "role", None, yes=True)
    archive.assert_("Mei", "sings")
    found = archive.replay(changed_since="2026-03-02")
    changes = [(c.field, c.before and c.before.value, c.after and c.after.value) for c in found.changes]
    assert changes == [("city", "Oslo", "Rome"), ("role", "chef", None), (None, None, "sings")]
    assert [entity.name for entity in found.entities] == ["Mei"]
    assert archive.replay(as_of="2026-03-02", changed_since="2026-03-06").changes == []
