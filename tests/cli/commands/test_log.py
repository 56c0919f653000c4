"""`pu log` and `pu show`: reading periods, conversations and old versions whole."""

import json

import pytest
from running import uncoloured

LONG = "a long turn " * 12 + "\nwhose second line ends here"


@pytest.fixture
def chat(archive, unsynced):
    for day in range(1, 26):
        archive.capture(f"turn {day}", at=f"2025-03-{day:02}", session="trip", speaker="Bo" if day % 2 else "Mei")
    archive.capture(LONG, at="2025-04-01", session="other")


def test_a_period_or_session_is_cut_only_by_n(pu, chat):
    def lines(*args):
        return len(pu("log", *args).out.splitlines())

    assert [lines(), lines("--since", "2025"), lines("--until", "2025-03"), lines("--session", "trip")] == [
        20,
        26,
        25,
        25,
    ]
    assert lines("--session", "trip", "-n", "3") == 3
    assert lines("--since", "spring 2025", "--until", "spring 2025") == 26


def test_a_terminal_shows_whole_texts_for_a_session_or_on_request(terminal, chat):
    def is_whole(*args):
        return "  whose second line ends here\n" in uncoloured(terminal("log", *args, columns=80).out)

    assert [is_whole("--session", "other"), is_whole("--since", "2025-04"), is_whole("--full")] == [True] * 3
    assert [is_whole(), is_whole("--session", "other", "--oneline")] == [False] * 2


def test_conversations_are_listed(pu, archive, chat):
    archive.edit(archive.log(0)[3].id, "turn four")
    archive.capture("a note in no session")
    archive.capture("secret", session="diary", private=True)
    trip, _, _ = pu("log", "--sessions", "--json").json["sessions"]
    assert trip == {
        "session": "trip", "captures": 25, "first": "2025-03-01", "last": "2025-03-25",
        "speakers": ["Bo", "Mei"], "opening": "turn 1",
    }  # fmt: skip
    assert "trip  2025-03-01 to 2025-03-25, 25 captures\n  (Bo, Mei) turn 1\n" in pu("log", "--sessions").out
    assert [one.session for one in archive.for_agent().sessions(1)] == ["other"]
    assert [one.session for one in archive.sessions(grep="four")] == ["trip"]


def test_every_grep_applies(pu, archive):
    for text in ("Ana climbs", "Ana cooks", "Bo climbs"):
        archive.capture(text)
    assert [one["text"] for one in pu("log", "--grep", "ana", "--grep", "climb", "--json").json["captures"]] == [
        "Ana climbs"
    ]
    assert [len(archive.log(grep=grep)) for grep in ("Ana c", ["Ana", "cooks"], "cA")] == [2, 1, 0]
    pu("log", "--grep", "Bo", "--grep", "cooks", status=1)


def test_an_old_version_is_marked_and_points_to_the_new(pu, archive):
    old = archive.capture("Berlin")
    new = archive.edit(old.id, "Bern")
    for args in (["log"], ["log", "--full"], ["show", old.id, new.id]):
        assert " ".join(pu(*args).out.split()).count(f"corrected by {new.id[:8]}") == 1
    assert [row["corrected_by"] for row in pu("log", "--json").json["captures"]] == [new.id, None]


def test_show_takes_several_ids(pu, archive):
    ids = [archive.capture(text).id for text in ("one\n", "two\n")]
    assert [json.loads(line)["id"] for line in pu("show", *ids, "--json").out.splitlines()] == ids
    assert pu("show", ids[0], "last", "--raw").out == "one\ntwo\n"
    assert pu("show", ids[0], "0000aaaa", "--raw", status=1).out == ""
