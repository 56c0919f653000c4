"""A history that is read in order leaves a chain of proposals for one field, which is settled in one step."""

import pytest

from pu import PuError

MOVES = [("Paris", "2021"), ("Oslo", "2025"), ("Bern", "2024"), ("Rome", "2023")]


@pytest.fixture
def moves(archive):
    archive.set("me", "city", "Berlin", since="2019")
    return {city: archive.set("me", "city", city, since=year).id for city, year in MOVES}


def city(archive, on=None):
    return archive.replay("me", on=on).entities[0].fields["city"].value


def test_pending_gives_each_step_its_place(archive, moves, pu):
    archive.set("me", "car", "Saab")
    archive.set("me", "car", "Volvo")
    places = {p.value: (p.chain, p.step) for p in archive.pending()}
    in_order = ["Paris", "Rome", "Bern", "Oslo"]
    assert places == {c: (moves["Paris"], n) for n, c in enumerate(in_order, 1)} | {"Volvo": (None, None)}
    shown = pu("pending").out
    assert shown.count("a chain of 4 changes") == 1
    assert sorted(moves, key=lambda name: shown.index(moves[name][:6])) == in_order


def test_any_step_confirms_the_whole_chain(archive, moves, pu):
    results = pu("confirm", moves["Rome"], "--chain", "--json").json["results"]
    assert [result["status"] for result in results] == ["SUPERSEDED"] * 3 + ["APPLIED"]
    assert [city(archive, str(year)) for year in (2020, 2022, 2023, 2024, 2025)] == [
        "Berlin", "Paris", "Rome", "Bern", "Oslo",
    ]  # fmt: skip
    assert [result["claim"]["displaces"] for result in results[1:]] == [[result["id"]] for result in results[:-1]]
    assert (archive.pending(), archive.validate().status) == ([], "clean")
    assert pu("confirm", moves["Rome"], "--chain", "--json").json["changed"] is False


def test_a_chain_is_rejected_whole(archive, moves, pu):
    pu("reject", moves["Oslo"], "--chain")
    assert [claim.status for claim in archive.history("me")] == ["APPLIED"] + ["REJECTED"] * 4


def test_a_change_from_outside_still_makes_a_chain_stale(archive, moves):
    archive.set("me", "city", "Lyon", since="2022", yes=True)
    with pytest.raises(PuError, match="stale"):
        archive.decide([moves["Paris"]], accept=True, chain=True)
    assert len(archive.pending()) == 4
    archive.decide([moves["Paris"]], accept=True, chain=True, force=True)
    assert (city(archive, "2022"), city(archive)) == ("Lyon", "Oslo")


def test_values_with_one_start_are_rivals_and_stay_out(archive, moves):
    archive.set("me", "city", "Milan", since="2023")
    archive.decide([moves["Paris"]], accept=True, chain=True)
    assert {p.value for p in archive.pending()} == {"Rome", "Milan"}


@pytest.mark.parametrize(
    ("answers", "now", "left"),
    [
        ([("Apply all 4?", "y\n")], "Oslo", 0),
        ([("Apply all 4?", "n\n")], "Berlin", 0),
        ([("Apply all 4?", "s\n")], "Berlin", 4),
        ([("Apply all 4?", "e\n"), ("Apply it?", "y\n"), ("Apply it?", "q\n")], "Paris", 3),
    ],
)
def test_the_prompt_asks_once_for_a_chain(archive, moves, terminal, answers, now, left):
    terminal("pending", answers=list(answers))
    assert (city(archive), len(archive.pending())) == (now, left)


def test_a_history_that_returns_to_its_first_value_is_not_stale(archive):
    history = [("Berlin", "2019"), ("Paris", "2021"), ("Rome", "2022"), ("Berlin", "2024")]
    _, paris, *_ = [archive.set("me", "city", name, since=year) for name, year in history]
    archive.decide([paris.id], accept=True, chain=True)
    assert [(city(archive, year), year) for _, year in history] == history
