"""Actions that name the state that they saw."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pu import PuError


def test_of_many_who_close_the_same_month_at_once_one_does(archive):
    rent = archive.add_followup("Pay the rent", "2100-01-01", every="month")
    with ThreadPoolExecutor(4) as pool:
        outcomes = pool.map(lambda _: archive.act("close", rent.id, seen=rent.revision).outcome, range(4))
    assert sorted(outcomes) == ["done", "repeated", "repeated", "repeated"]
    assert archive.followups()[0].due.day() == "2100-02-01"


def test_a_follow_up_that_was_snoozed_meanwhile_is_not_closed(archive):
    call = archive.add_followup("Ring Ann", "2020-01-01")
    archive.snooze(call.id, "2100")
    acted = archive.act("close", call.id, seen=call.revision)
    assert (acted.outcome, acted.followup.status) == ("out-of-date", "open")


def test_the_opposite_decision_is_out_of_date_and_writes_nothing(archive):
    id = archive.set("Ann", "city", "York", confidence=0.5).id
    assert archive.act("reject", id, seen="PROPOSED").outcome == "done"
    head = archive.head()
    outcomes = [archive.act(action, id).outcome for action in ("reject", "confirm", "revert", "restore", "resolve")]
    assert (outcomes, archive.head()) == (["repeated", *["out-of-date"] * 4], head)


def test_a_value_that_was_seen_as_current_is_not_reverted_once_it_is_history(archive):
    id = archive.set("Ann", "city", "York", since="2020").id
    archive.set("Ann", "city", "Bath", since="2021", yes=True)
    acted = archive.act("revert", id, seen="APPLIED")
    assert (acted.outcome, acted.claim.status, acted.current.value) == ("out-of-date", "SUPERSEDED", "Bath")


def test_a_link_is_reverted_once_and_not_by_an_agent(archive):
    id = archive.link("Ann", "Bob").id
    with pytest.raises(PuError, match="not a claim"):
        archive.for_agent().act("revert", id)
    outcomes = [archive.act(action, id).outcome for action in ("revert", "revert", "restore", "restore")]
    assert outcomes == ["done", "repeated", "done", "repeated"]


def test_an_edit_of_words_that_have_changed_is_refused_and_a_repeat_adds_nothing(archive):
    id = archive.capture("four").id
    archive.edit(id, at="2020")
    five = archive.edit(id, "five", if_latest=True)
    assert archive.edit(id, "five", if_latest=True).id == five.id
    with pytest.raises(PuError) as refused:
        archive.edit(id, "six", if_latest=True)
    assert (refused.value.code, archive.latest_version(id).text) == ("stale", "five")
