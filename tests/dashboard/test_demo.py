"""`pu demo`, and the story that it tells."""

import os
import shlex
import subprocess

import pytest
import running

from pu import Archive
from pu.dashboard import demo_archive


@running.posix_only
def test_the_tour_leaves_the_users_archive_alone_and_ends_with_a_command_that_works(pu, archive, home, tmp_path):
    archive.capture("My own words.")
    before, scratch = running.contents(home), tmp_path / "temporary files"
    scratch.mkdir()
    out = pu("demo", "--home", home, env={"TMPDIR": scratch}).out
    assert running.contents(home) == before
    assert running.contents(tmp_path / "user") == {}

    steps = [step.partition("\n") for step in out.split("\n$ pu ")[1:]]
    shown = [(typed.split()[0], answer) for typed, _, answer in steps]
    expected = [
        ("capture", "Kept"),
        ("capture", "Kept"),
        ("ask", "I drive a Prius now."),
        ("ask", "我妈下个月来"),
        ("suggest", "car: Prius"),
        ("suggest", "Accepted"),
        ("replay", "Prius"),
        ("replay", "Brightloop"),
    ]
    assert [command for command, _ in shown] == [command for command, _ in expected]
    assert [words for (_, answer), (_, words) in zip(shown, expected, strict=True) if words not in answer] == []

    command = shlex.split(out.splitlines()[-1])
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dashboard:
        address = dashboard.stdout.readline()
        dashboard.terminate()
    assert address.startswith(b"http://127.0.0.1:")
    assert [command[-1]] == [str(folder) for folder in scratch.iterdir()]
    assert (Archive(command[-1]).validate().findings, Archive(command[-1]).review().findings) == ([], [])


def test_the_demo_does_not_make_the_archive_that_pu_home_names(pu, home, tmp_path):
    assert pu("demo", "--json", "--to", tmp_path / "demo").json["home"] == str(tmp_path / "demo")
    assert not home.exists()


def test_the_demo_is_not_built_over_anything(pu, archive, home):
    archive.capture("My own words.")
    before = running.contents(home)
    assert "is not empty" in pu("demo", "--to", home, status=1).err
    pu("demo", "--to", home / next(iter(before)), status=1)
    assert running.contents(home) == before


def test_the_story_has_a_career_a_rejected_move_a_hypothesis_and_a_follow_up(story):
    def values(field):
        return [(claim.value, claim.status) for claim in story.history("Mei", field) if claim.kind == "PATCH"]

    assert values("employer") == [
        ("Northwind", "SUPERSEDED"),
        ("Brightloop", "SUPERSEDED"),
        ("Kestrel Labs", "APPLIED"),
    ]
    assert [value for value, _ in values("role")] == ["product manager", "head of product", "CTO"]
    assert values("city") == [("Lisbon", "APPLIED"), ("Berlin", "REJECTED")]
    assert [(flag.entity, flag.field) for flag in story.flags()] == [("Mei Lin", "city")]
    assert [len(guess.quotes) for guess in story.dossier("me").statements["hypothesis"]] == [2]
    assert [followup.text for followup in story.due()] == ["Ask Mei how the board meeting went"]


@pytest.mark.parametrize("today", ["2028-02-29T00:00:00Z", "2031-12-31T23:59:00Z"])
def test_the_story_is_sound_whatever_the_day(clock, today, tmp_path, unsynced):
    clock(today)
    built = demo_archive.build(str(tmp_path / "demo"))
    assert (built.validate().findings, built.review().findings) == ([], [])
    assert os.environ["PU_NOW"] == today
