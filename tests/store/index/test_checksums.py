"""The index never gives a wrong answer in silence: damage is noticed and mended, and so are words that it lacks."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from faults import findings, flipped, index_file, rewrite

pytestmark = pytest.mark.usefixtures("unsynced")
PAGE = 4096


@pytest.fixture
def filled(archive, clock):
    clock("2026-03-01T09:00:00Z")
    said = archive.capture("I live in Berlin", speaker="Mira", at="2023-01-15")
    archive.set("me", "city", "Berlin", sources=[(said.id, "Berlin")])
    clock("2026-03-05T09:00:00Z")
    archive.capture("Berlin secret", private=True)
    tea = archive.capture("green tea")
    archive.apply_derivation([{"capture": tea.id, "cues": ["zibberwock brew", "afternoon cuppa"]}])


def answers(archive):
    return (
        [(hit.text, hit.score) for hit in archive.ask("green tea Berlin").hits],
        [hit.text for hit in archive.for_agent().ask("secret").hits],
        [hit.text for hit in archive.ask("zibberwock").hits],
        [claim.value for claim in archive.history("me")],
        [capture.text for capture in archive.log(0, as_of="2026-03-02")],
    )


def cells(home, name):
    """The offsets of the bytes that the rows of a small table or index take up in the file."""
    with closing(sqlite3.connect(index_file(home))) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)).fetchone()
    start = (page - 1) * PAGE
    content_start = int.from_bytes(index_file(home).read_bytes()[start + 5 : start + 7], "big")
    return range(start + content_start, start + PAGE)


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["postings", "postings_by_term", "columns", "cues", "subjects", "commits"])
def test_no_flipped_bit_changes_an_answer(archive, home, filled, name):
    expected, whole, places = answers(archive), index_file(home).read_bytes(), cells(home, name)
    assert len(places) > 50
    for place in places:
        rewrite(index_file(home), flipped(whole, place))
        assert answers(type(archive)(home)) == expected, place


def test_appending_to_a_damaged_row_does_not_hide_the_damage(archive, home, filled):
    with closing(sqlite3.connect(index_file(home))) as db, db:
        db.execute("UPDATE postings SET data = zeroblob(4) WHERE term = 'tea'")
    archive.capture("black tea")
    assert {hit.text for hit in archive.ask("tea").hits} == {"green tea", "black tea"}
    assert findings(archive) == []


def test_notes_are_found_once_their_sources_are_back(archive, home, tmp_path):
    notes = {"green tea", "black tea"}
    for text in notes:
        archive.capture(text)
    shutil.move(home / "sources", tmp_path / "away")
    index_file(home).unlink()
    assert archive.ask("tea").hits == []
    built = index_file(home).stat().st_mtime_ns
    assert (archive.ask("tea").hits, index_file(home).stat().st_mtime_ns) == ([], built)
    for count, blob in enumerate([path for path in (tmp_path / "away").rglob("*") if path.is_file()], 1):
        target = home / "sources" / blob.parent.name / blob.name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(b"gr")  # The copy is under way.
        assert len(archive.ask("tea").hits) == count - 1
        shutil.copy(blob, target)
        assert len(archive.ask("tea").hits) == count
    assert ({hit.text for hit in archive.ask("tea").hits}, findings(archive)) == (notes, [])
