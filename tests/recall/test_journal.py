"""The journal and its calendar, through the library."""

import json
import time

import pytest

from pu import PuError


def texts(journal):
    return [entry.text for entry in journal.entries]


def counts(periods):
    return {period.calendar(): captures for period, captures in periods}


@pytest.fixture
def import_rows(archive, tmp_path):
    def run(rows):
        (tmp_path / "chat.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return archive.import_files([tmp_path / "chat.jsonl"]).batch

    return run


@pytest.mark.parametrize("at", ["2023-05-08", None])
def test_reading_on_either_way_passes_each_capture_of_one_moment_once(archive, import_rows, at):
    said = [f"turn {number}" for number in range(100)]
    import_rows([{"text": text, "at": at} for text in said])
    stretch = archive.journal(undated=at is None)
    backward = texts(stretch)
    while stretch.earlier:
        stretch = archive.journal(before=stretch.entries[0].id, **stretch.selection._asdict())
        backward = texts(stretch) + backward
    forward = texts(stretch)
    while stretch.later:
        stretch = archive.journal(after=stretch.entries[-1].id, **stretch.selection._asdict())
        forward += texts(stretch)
    assert backward == forward == said


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The time zone cannot be changed here.")
def test_days_and_months_are_local_across_a_change_of_the_clocks(archive, monkeypatch):
    monkeypatch.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
    time.tzset()
    for at in ("2023-03-01T00:10Z", "2023-03-26T22:50Z", "2023-03-26T23:10Z", "2023-03-31T23:10Z"):
        archive.capture(at, at=at)
    march = archive.calendar("2023-03")
    assert counts(march.months) == {"2023-03": 3, "2023-04": 1}
    assert counts(march.days) == {"2023-03-01": 1, "2023-03-26": 1, "2023-03-27": 1}
    assert texts(archive.journal("2023-04")) == ["2023-03-31T23:10Z"]


def test_a_note_dated_far_ahead_is_reached_but_is_not_the_latest(archive):
    for at in ("1901-01-05", "2020-02-02", "2999-12-31"):
        archive.capture(at, at=at)
    calendar, latest = archive.calendar(), archive.journal()
    assert (list(counts(calendar.months)), str(calendar.month)) == (["1901-01", "2020-02", "2999-12"], "2020-02")
    assert (texts(latest), latest.later) == (["1901-01-05", "2020-02-02"], True)


def test_a_note_with_a_session_of_its_own_is_read_among_other_notes_even_once_edited(archive, import_rows):
    import_rows([{"text": f"day {day}", "session": f"note {day}", "at": f"2023-05-0{day}"} for day in (1, 2, 3)])
    edited = archive.edit(archive.log()[1].id, "day two")
    assert texts(archive.surroundings(edited.id)) == ["day 1", "day 2", "day two", "day 3"]


def test_nothing_private_or_undone_shows_in_the_journal_the_calendar_or_the_filters(archive, import_rows):
    undone = import_rows([{"text": "undone", "speaker": "Cy", "at": "2021-01-01"}])
    archive.undo_import(undone)
    kept = import_rows([{"text": "open", "speaker": "Ann", "at": "2023-05-08"}])
    secret = archive.capture("secret", speaker="Dr Lee", at="2022-02-02", private=True)
    assert [source.batch for source in archive.journal_filters().sources] == [kept]
    assert archive.calendar(source=undone).months == []
    agent = archive.for_agent()
    assert texts(agent.journal()) == ["open"]
    assert counts(agent.calendar().months) == {"2023-05": 1}
    assert agent.calendar(speaker="Dr Lee").months == []
    assert agent.journal_filters() == (["Ann"], [])
    with pytest.raises(PuError, match="not a capture"):
        agent.surroundings(secret.id)


def test_a_date_and_an_id_together_are_refused(archive):
    with pytest.raises(PuError, match="Both since and after"):
        archive.journal("2023", after=archive.capture("one").id)


def test_every_page_of_the_timeline_is_full_though_events_were_reverted(archive, unsynced):
    events = [archive.assert_("me", f"event {year}", on=str(year)) for year in range(1960, 2010)]
    for event in events[-5:]:
        archive.revert(event.id)
    pages = [archive.events(page=page) for page in (0, 1)]
    assert [(len(page.items), page.more) for page in pages] == [(40, True), (5, False)]
    assert [event.text for page in pages for event in page.items] == [f"event {year}" for year in range(2004, 1959, -1)]
