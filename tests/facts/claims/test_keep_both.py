"""A field with several values that the owner chose to keep together."""

import pytest
from mcp_wire import Agent

from pu import Archive


@pytest.fixture
def dislikes(archive):
    return lambda **clocks: [c.value for e in archive.replay("Ana", **clocks).entities for c in e.values()]


@pytest.fixture
def both(archive, said, clock):
    lilies = archive.set("Ana", "dislikes", "lilies", sources=said("Ana can't stand lilies"))
    clock("2026-03-05T09:00:00Z")
    coriander = archive.set("Ana", "dislikes", "coriander", sources=said("no coriander for her"), keep_both=True)
    clock("2026-03-09T09:00:00Z")
    return lilies.id, coriander.id


def test_both_hold_and_show_with_their_own_quotes(both, archive, pu, dislikes):
    assert [(c.status, c.current, c.superseded_by) for c in archive.history("Ana")] == [("APPLIED", True, None)] * 2
    (ana,) = pu("replay", "--json").json["entities"]
    assert ana["fields"]["dislikes"].items() >= {"value": "coriander", "quote": "no coriander for her"}.items()
    assert [(c["value"], c["quote"]) for c in ana["more_values"]] == [("lilies", "Ana can't stand lilies")]
    for shown in (pu("replay").out, Agent().entity(name="Ana")):
        assert "lilies" in shown
        assert "coriander" in shown
    answer = archive.ask("what does Ana dislike")
    assert {fact.value for fact in answer.facts} == {"lilies", "coriander"}
    assert {hit.superseded for hit in answer.hits} == {False}
    assert dislikes(as_of="2026-03-02") == dislikes(on="2026-03-02") == ["lilies"]
    (change,) = archive.replay(changed_since="2026-03-02").changes
    assert (change.before, change.after.value) == (None, "coriander")
    assert archive.validate().status == "clean"


def test_one_value_can_be_repeated_corrected_or_reverted_alone(both, archive, dislikes):
    lilies, coriander = both
    assert archive.set("Ana", "dislikes", "lilies").outcome == "evidence"
    archive.set("Ana", "dislikes", "olives", keep_both=True)
    archive.set("Ana", "dislikes", "tulips", corrects=lilies, yes=True)
    assert dislikes() == ["coriander", "olives", "tulips"]
    archive.revert(coriander)
    assert dislikes() == ["olives", "tulips"]


@pytest.mark.parametrize("value", ["olives", None])
def test_a_change_names_all_the_values_and_replaces_them_all(both, archive, dislikes, value):
    change = archive.set("Ana", "dislikes", value)
    assert [old.value for old in archive.pending()[0].displaced] == ["lilies", "coriander"]
    archive.confirm(change.id)
    assert dislikes() == ([value] if value else [])


def test_an_older_value_is_kept_without_bringing_back_a_replaced_one(archive, dislikes):
    archive.set("Ana", "dislikes", "roses", since="2005")
    archive.set("Ana", "dislikes", "lilies", since="2020", yes=True)
    archive.set("Ana", "dislikes", "coriander", since="2010", keep_both=True)
    assert dislikes() == ["lilies", "coriander"]


def test_it_is_offered_at_the_prompt_in_pending_and_by_a_flag(archive, terminal, pu, dislikes):
    archive.set("Ana", "dislikes", "lilies")
    terminal("set", "Ana", "dislikes", "coriander", answers=[("keep [b]oth", "b\n")])
    archive.set("Ana", "dislikes", "olives")
    terminal("pending", answers=[("keep [b]oth", "both\n")])
    jazz = archive.set("Ana", "dislikes", "jazz")
    assert "--keep-both" in pu("pending").out
    pu("confirm", jazz.id, "--keep-both")
    pu("set", "Ana", "dislikes", "rain", "--keep-both")
    assert dislikes() == ["lilies", "coriander", "olives", "jazz", "rain"]


def test_what_cannot_be_kept_beside_is_refused(archive, refused):
    lilies = archive.set("Ana", "dislikes", "lilies")
    with refused("usage"):
        archive.set("Ana", "dislikes", None, keep_both=True)
    with refused("usage"):
        archive.set("Ana", "dislikes", "tulips", corrects=lilies.id, keep_both=True)
    replacing = archive.set("Ana", "dislikes", "olives", yes=True)
    with refused("already-decided"):
        archive.confirm(replacing.id, keep_both=True)


def test_a_pull_brings_both_and_an_agent_sees_only_the_public_one(both, archive, tmp_path):
    archive.set("Ana", "dislikes", "her boss", private=True, keep_both=True)
    other = Archive(tmp_path / "laptop")
    other.pull(archive.path)
    assert [c.value for c in other.entity("Ana").entity.values()] == ["lilies", "coriander", "her boss"]
    assert [c.value for c in other.for_agent().entity("Ana").entity.values()] == ["lilies", "coriander"]
