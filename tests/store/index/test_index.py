"""The index is a cache: whatever becomes of it, the answers are the same and a write succeeds."""

import random
import sqlite3
from contextlib import closing

import pytest
from faults import findings, flipped, index_file, put_back, rewrite, segments, texts, truth, write_rows
from running import contents

from pu import Archive
from pu.importers.pipeline import run
from pu.store import ledger
from pu.store.index import schema
from pu.store.store import Store

pytestmark = pytest.mark.usefixtures("unsynced")
PAGE = 4096


@pytest.fixture
def stale(archive, home, tmp_path):
    """Fills the archive, and gives the bytes of its index from half-way."""
    first = archive.capture("green tea in Berlin", key="k", session="s")
    earlier = index_file(home).read_bytes()
    archive.capture("周六用docker部署新服务", corrects=first.id)
    rows = [{"text": f"tea number {n}", "speaker": "Mira", "at": f"2023-01-{n + 1:02}"} for n in range(20)]
    archive.import_files(write_rows(tmp_path / "rows.jsonl", rows))
    return earlier


def answers(archive):
    return archive.log(0), archive.ask("green tea"), archive.ask("部署"), archive.ask("tea", since="2023-01-15")


def tables(home):
    with closing(sqlite3.connect(index_file(home))) as db:
        return sorted(db.iterdump())


def check_answers_and_write(archive, home, harmed, expected):
    """Each of a read, a write and a check is the first to meet the harmed index."""
    saved = contents(home) | {"memory/index.sqlite3": harmed}
    put_back(home, saved)
    assert answers(archive) == expected
    put_back(home, saved)
    assert findings(archive) == []
    assert archive.capture("green tea in Berlin", key="k", session="s") in expected[0]
    archive.capture("coffee")
    assert (archive.log(0)[:-1], archive.ask("coffee").hits[0].text) == (expected[0], "coffee")
    assert findings(archive) == []
    put_back(home, saved)


def test_a_deleted_index_is_made_again_by_a_read(archive, home, stale):
    expected, before = answers(archive), truth(home)
    index_file(home).unlink()
    assert (answers(archive), truth(home), index_file(home).exists()) == (expected, before, True)


@pytest.mark.parametrize("harm", ["stale", "empty", "garbage", "cut in half", "cut in its header", "other tables"])
def test_a_harmed_index_changes_no_answer_and_fails_no_write(archive, home, tmp_path, stale, harm):
    whole = index_file(home).read_bytes()
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE state(something)")
    harmed = {
        "stale": stale,
        "empty": b"",
        "garbage": random.Random(1).randbytes(len(whole)),
        "cut in half": whole[: len(whole) // 2],
        "cut in its header": whole[:50],
        "other tables": (tmp_path / "other.db").read_bytes(),
    }
    check_answers_and_write(archive, home, harmed[harm], answers(archive))


@pytest.mark.parametrize("filling", [bytes(PAGE), random.Random(1).randbytes(PAGE)], ids=["zeros", "noise"])
@pytest.mark.parametrize("behind", [False, True], ids=["level", "stale"])
def test_any_overwritten_page_changes_no_answer_and_fails_no_write(archive, home, stale, behind, filling):
    expected, whole = answers(archive), stale if behind else index_file(home).read_bytes()
    for start in range(0, len(whole), PAGE):
        check_answers_and_write(archive, home, whole[:start] + filling + whole[start + PAGE :], expected)


def test_a_schema_that_is_not_utf8_changes_no_answer_and_fails_no_write(archive, home, stale):
    whole = index_file(home).read_bytes()
    check_answers_and_write(
        archive, home, whole.replace(b"CREATE TABLE runs", b"CREATE T\xffBLE runs"), answers(archive)
    )


@pytest.mark.sweep
def test_no_flipped_bit_in_the_state_of_the_index_can_harm_the_ledger(archive, home):
    archive.capture("one")
    archive.capture("two")
    saved, before = contents(home), segments(home)[0].read_bytes()
    whole = saved["memory/index.sqlite3"]
    with closing(sqlite3.connect(index_file(home))) as db:
        state = db.execute("SELECT CAST(body AS BLOB) FROM state").fetchone()[0]
    for place in range(whole.index(state), whole.index(state) + len(state)):
        put_back(home, saved | {"memory/index.sqlite3": flipped(whole, place)})
        archive.capture("three")
        assert segments(home)[0].read_bytes().startswith(before), place
        index_file(home).unlink()
        assert (texts(archive), findings(archive)) == (["one", "two", "three"], []), place


def test_no_flipped_bit_in_a_row_of_the_index_changes_what_was_said(archive, home):
    said = archive.capture("I live in Berlin", speaker="Mira", session="kitchen", at="2023-01-15")
    archive.set("me", "city", "Berlin", sources=[(said.id, "Berlin")])
    expected, saved = (archive.log(0), archive.replay("me").entities), contents(home)
    whole = saved["memory/index.sqlite3"]
    capture = range(whole.index(bytes.fromhex(said.blob)), whole.index(b"kitchenMirauser") + len("kitchenMirauser"))
    claim = range(whole.index(b'"field": "city"'), whole.index(b'"layer": "fact"'))
    assert len(capture) > 100
    assert len(claim) > 30
    for place in (*capture, *claim):
        put_back(home, saved | {"memory/index.sqlite3": flipped(whole, place)})
        assert (archive.log(0), archive.replay("me").entities) == expected, place


def test_the_index_of_another_archive_is_not_believed(archive, home, tmp_path, stale):
    expected = answers(archive)
    Archive(tmp_path / "other").capture("green tea elsewhere")
    index_file(home).write_bytes(index_file(tmp_path / "other").read_bytes())
    assert answers(archive) == expected


@pytest.mark.parametrize("obstacle", ["folder", "locked", "read-only", "read-only and damaged"])
def test_an_unwritable_index_changes_no_answer_and_fails_no_write(archive, home, stale, monkeypatch, obstacle):
    expected, impatient, connect = answers(archive), Archive(home, timeout=0.01), schema.connect
    with closing(sqlite3.connect(index_file(home))) as other:
        if obstacle == "folder":
            other.close()
            index_file(home).unlink()
            index_file(home).mkdir()
        elif obstacle == "locked":
            other.execute("BEGIN EXCLUSIVE")
        else:
            if "damaged" in obstacle:
                other.execute("DROP TABLE captures")
            read_only = f"{index_file(home).as_uri()}?mode=ro"
            monkeypatch.setattr(
                schema,
                "connect",
                lambda path, wait: sqlite3.connect(read_only, uri=True, isolation_level=None)
                if path
                else connect("", 0),
            )
        impatient.capture("coffee")
        assert impatient.log(0)[:-1] == expected[0]
        assert [hit.text for hit in impatient.ask("coffee").hits] == ["coffee"]


def test_a_long_read_does_not_fail_a_write_and_the_index_catches_up(archive, home):
    archive.capture("one")
    with closing(sqlite3.connect(index_file(home))) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM captures").fetchall()
        Archive(home, timeout=0.01).capture("two")
    assert (texts(archive), findings(archive)) == (["one", "two"], [])


def test_an_index_built_write_by_write_equals_a_rebuilt_one(archive, home, tmp_path, stale, monkeypatch):
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 100_000)
    monkeypatch.setattr(run, "_MESSAGES_PER_LOCK", 400)
    chance, words = random.Random(3), ["tea", "went", "going", "部署", "巫师3", "Zoë", "the"]
    rows = [" ".join(chance.choices(words, k=chance.randint(1, 30))) for _ in range(1100)]
    photo = tmp_path / "green tea.png"
    photo.write_text("pixels")
    archive.capture(None, attach=[photo], private=True)
    archive.import_files(write_rows(tmp_path / "more.jsonl", rows))
    archive.capture("pixels", attach=[photo], derived_from=archive.log(1)[0].id)
    archive.capture("绿茶".encode("utf-16"))
    built = tables(home)
    assert archive.reindex() == 1126
    assert tables(home) == built


def test_validate_notices_an_index_that_is_well_formed_but_wrong(archive, home, stale):
    with closing(sqlite3.connect(index_file(home))) as db, db:
        db.execute("DELETE FROM postings WHERE term = 'tea'")
    assert findings(archive) == ["index-differs"]
    archive.reindex()
    assert findings(archive) == []


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_private_view_reads_the_ledger_past_a_broken_index_and_changes_no_file(archive, home, rebuild):
    kept = archive.capture("one")
    rewrite(segments(home)[0], segments(home)[0].read_bytes() + b"damaged\n")
    index_file(home).write_bytes(b"not a database" * 100)
    before = contents(home)
    with Store(str(home), pytest.fail, 1).private_view(rebuild=rebuild) as view:
        assert view.capture(kept.id) == kept
    assert contents(home) == before
