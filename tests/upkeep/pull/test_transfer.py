"""Two computers share one memory by pulling from each other."""

import json
import random
import shutil

import pytest

from pu import Archive, PuError
from pu.upkeep.pull import portions, transfer


@pytest.fixture
def laptop(tmp_path):
    return Archive(tmp_path / "laptop")


@pytest.fixture
def desktop(tmp_path):
    return Archive(tmp_path / "desktop")


def sync(*archives):
    """Pull every way until nothing more comes."""
    for _ in range(5):
        pulls = [one.pull(other.path) for one in archives for other in archives if other is not one]
        if not any(done.added or done.forgotten for done in pulls):
            return
    raise AssertionError("the pulls never settled")


def fields(archive, on=None):
    pictures = archive.replay(on=on).entities
    return {(one.name, name): claim.value for one in pictures for name, claim in one.fields.items()}


def rows(archive, query):
    return sorted(tuple(row.values()) for row in archive.sql(query).rows)


def files(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def messages(path, *texts):
    path.write_text("".join(json.dumps({"id": text, "text": text}) + "\n" for text in texts))
    return path


@pytest.fixture
def diverged(laptop, desktop):
    """Both knew Berlin; then the laptop was told Paris and the desktop Rome."""
    laptop.set("me", "city", "Berlin")
    desktop.pull(laptop.path)
    laptop.set("me", "city", "Paris", yes=True)
    desktop.set("me", "city", "Rome", yes=True)


def test_records_keep_their_ids_bytes_and_origin(laptop, desktop, tmp_path, clock):
    clock("2024-01-01T00:00:00Z")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG picture")
    note = laptop.capture(b"caf\xe9 \x00 raw", attach=[tmp_path / "photo.png"], private=True)
    photo = laptop.attachments(note.id)[0]
    clock("2024-06-01T00:00:00Z")
    done = desktop.pull(laptop.path)
    assert (done.added, done.counts) == (2, {"capture": 2})
    assert (desktop.raw(note.id), desktop.raw(photo.id)) == (b"caf\xe9 \x00 raw", b"\x89PNG picture")
    assert (desktop.show(note.id).at, desktop.show(note.id).private) == (note.at, True)
    assert desktop.log(as_of="2024-03") == []
    line = json.loads((tmp_path / "desktop/memory/ledger-000001.jsonl").read_bytes())
    assert line["records"][1]["origin"]["time"] == "2024-01-01T00:00:00.000000Z"
    assert desktop.validate().status == "clean"
    assert (desktop.pull(laptop.path).added, laptop.pull(desktop.path).added) == (0, 0)


def test_the_other_archive_is_only_read_and_a_dry_run_writes_nothing(laptop, desktop, tmp_path):
    laptop.set("Mei", "role", "CTO")
    (tmp_path / "laptop/memory/index.sqlite3").unlink()
    before = files(tmp_path / "laptop")
    assert desktop.pull(laptop.path, dry_run=True).counts == {"capture": 1, "claim": 1, "entity": 1}
    assert not (tmp_path / "desktop").exists()
    desktop.pull(laptop.path)
    assert files(tmp_path / "laptop") == before


def test_a_snapshot_can_be_pulled_quietly(laptop, pu):
    laptop.capture("from the laptop")
    done = pu("pull", laptop.snapshot().path, "--quiet")
    assert (done.out, [c["text"] for c in pu("log", "--json").json["captures"]]) == ("", ["from the laptop"])
    assert pu("pull", laptop.path, "--json").json["added"] == 0


def test_of_a_folder_of_snapshots_the_newest_whole_one_is_pulled(laptop, desktop, tmp_path):
    for text in ("first", "second"):
        laptop.capture(text)
        laptop.snapshot(tmp_path / "sync")
    (tmp_path / "sync/pu-still-arriving.zip").write_bytes(b"PK\3\4")
    desktop.pull(tmp_path / "sync")
    assert [capture.text for capture in desktop.log()] == ["first", "second"]


def test_what_is_not_another_archive_is_refused(laptop, tmp_path):
    laptop.capture("words")
    (tmp_path / "notes.txt").write_text("words")
    for source, code in ((laptop.path, "same-archive"), (tmp_path / "nowhere", "no-archive")):
        with pytest.raises(PuError) as refusal:
            laptop.pull(source)
        assert refusal.value.code == code
    with pytest.raises(PuError, match=r"notes\.txt"):
        laptop.pull(tmp_path / "notes.txt")


def test_a_change_made_on_one_side_and_its_decision_travel(laptop, desktop):
    laptop.set("Mei", "role", "PM")
    proposal = laptop.set("Mei", "role", "CTO")
    desktop.pull(laptop.path)
    desktop.confirm(proposal.id)
    assert laptop.pull(desktop.path).proposals == 0
    assert (fields(laptop), laptop.pending()) == ({("Mei", "role"): "CTO"}, [])


def test_a_field_changed_on_both_sides_is_a_proposal_on_each(laptop, desktop, diverged, clock):
    assert (laptop.pull(desktop.path).proposals, desktop.pull(laptop.path).proposals) == (1, 1)
    clock("2099-01-01T00:00:00Z")
    assert [(p.old_value, p.value, p.stale) for p in laptop.pending()] == [("Paris", "Rome", False)]
    assert [(p.old_value, p.value, p.stale) for p in desktop.pending()] == [("Rome", "Paris", False)]
    assert (fields(laptop), fields(desktop)) == ({("me", "city"): "Paris"}, {("me", "city"): "Rome"})


@pytest.mark.parametrize("both_pulled", [False, True])
@pytest.mark.parametrize(
    ("side", "accept", "city"), [(0, True, "Rome"), (0, False, "Paris"), (1, True, "Paris"), (1, False, "Rome")]
)
def test_settling_on_either_side_settles_both(laptop, desktop, diverged, side, accept, city, both_pulled):
    here, there = ((laptop, desktop), (desktop, laptop))[side]
    here.pull(there.path)
    if both_pulled:
        there.pull(here.path)
    here.decide([here.pending()[0].id], accept=accept)
    sync(laptop, desktop)
    for archive in (laptop, desktop):
        assert (fields(archive), archive.pending()) == ({("me", "city"): city}, [])
        assert archive.validate().status == "clean"


def test_a_name_made_on_both_sides_is_one_entity(laptop, desktop):
    laptop.set("Mei", "role", "CTO")
    desktop.set("Mei", "city", "Lisbon")
    from_laptop, from_desktop = laptop.snapshot().path, desktop.snapshot().path
    laptop.pull(from_desktop)
    desktop.pull(from_laptop)
    assert (laptop.pull(desktop.path).added, desktop.pull(laptop.path).added) == (0, 0)
    assert fields(laptop) == fields(desktop) == {("Mei", "role"): "CTO", ("Mei", "city"): "Lisbon"}


def test_an_export_imported_on_both_sides_is_not_doubled_and_is_forgotten_on_both(laptop, desktop, tmp_path):
    export = messages(tmp_path / "chat.jsonl", "I keep bees", "other words")
    laptop.import_files(export)
    desktop.import_files(export)
    source = laptop.log()[0].id
    laptop.assert_("me", "keeps bees", sources=[(source, "keep bees")])
    sync(laptop, desktop)
    assert [capture.text for capture in desktop.log()] == ["I keep bees", "other words"]
    assert desktop.history("me")[0].quote == "keep bees"
    laptop.forget(source, apply=True)
    sync(laptop, desktop)
    assert not [file for file, data in files(tmp_path / "desktop").items() if b"bees" in data]


def test_forgetting_travels_and_is_not_undone_by_a_pull(laptop, desktop, tmp_path):
    secret = laptop.capture("my quokka secret")
    desktop.pull(laptop.path)
    desktop.assert_("me", "has a quokka", sources=[(secret.id, "quokka")])
    laptop.forget(secret.id, apply=True)
    assert laptop.pull(desktop.path).reasons["forgotten"] == 2
    assert desktop.pull(laptop.path).forgotten == 1
    for name, archive in (("laptop", laptop), ("desktop", desktop)):
        assert not [file for file, data in files(tmp_path / name).items() if b"quokka" in data]
        assert archive.validate().status == "clean"


def test_a_folder_that_is_half_copied_gives_what_it_can_and_the_rest_later(laptop, tmp_path, pu):
    laptop.capture("arrived")
    late = laptop.capture("still on its way")
    laptop.assert_("me", "waits", sources=[(late.id, "on its way")])
    shutil.copytree(laptop.path, tmp_path / "synced")
    next((tmp_path / "synced/sources").rglob(late.sha256)).unlink()
    assert "could not be read" in pu("pull", tmp_path / "synced", "--quiet", status=1).err
    assert pu("validate", "--json").json["status"] == "clean"
    assert pu("pull", laptop.path, "--json").json["counts"] == {"capture": 1, "claim": 1}


def act(archive, rng, scratch):
    entity, field = rng.choice(["me", "Mei", "小王"]), rng.choice(["city", "employer", "公司"])
    claims = [row["id"] for row in archive.sql("SELECT id FROM claims").rows]
    captures = [capture.id for capture in archive.log(0)]
    since = rng.choice([None, None, None, "2019", "2022"])
    steps = [
        lambda: archive.capture(f"note {rng.random()}"),
        lambda: archive.import_files(messages(scratch / "some.jsonl", *rng.sample("abcdef", 2))),
        lambda: archive.assert_(entity, rng.choice(["likes tea", "plays go"])),
        *[lambda: archive.set(entity, field, rng.choice("ABCD"), since=since, yes=rng.random() < 0.7)] * 6,
        lambda: archive.decide([rng.choice(archive.pending()).id], accept=rng.random() < 0.5, force=True),
        lambda: archive.revert(rng.choice(claims)),
        lambda: archive.forget(rng.choice(captures), apply=True) if rng.random() < 0.4 else None,
    ]
    try:
        rng.choice(steps)()
    except (IndexError, PuError) as error:
        assert isinstance(error, IndexError) or error.code == "not-applied"


@pytest.mark.parametrize("seed", range(12))
def test_two_archives_written_apart_agree_once_conflicts_are_settled_and_pulled(laptop, desktop, tmp_path, seed):
    rng, pair = random.Random(seed), [laptop, desktop]
    for archive in pair:
        archive.capture(f"began at {archive.path}")
    if seed % 2:  # Then names are pulled ahead of the rest.
        laptop.add_entity("Dr Quill", private=True)
    for _ in range(3):
        for _ in range(10):
            act(rng.choice(pair), rng, tmp_path)
        for here, there in rng.sample([pair, pair[::-1]], rng.randrange(3)):
            here.pull(there.path)
    sync(*pair)
    while waiting := [archive for archive in pair if archive.pending()]:
        for archive in rng.sample(waiting, rng.randint(1, len(waiting))):
            archive.decide([rng.choice(archive.pending()).id], accept=rng.random() < 0.5, force=True)
        sync(*pair)
    for query in ("SELECT sha256, role FROM captures", "SELECT id, status, value FROM claims"):
        assert rows(laptop, query) == rows(desktop, query)
    for on in (None, "2020", "2023"):
        assert fields(laptop, on) == fields(desktop, on)
    assert (laptop.validate().status, desktop.validate().status) == ("clean", "clean")


def test_an_import_that_was_undone_and_made_again_arrives_in_one_pull(laptop, desktop, tmp_path):
    (tmp_path / "tom.vcf").write_text("BEGIN:VCARD\nVERSION:3.0\nFN:Tom Reed\nORG:Acme\nEND:VCARD\n")
    batch = laptop.import_files(tmp_path / "tom.vcf").batch
    desktop.pull(laptop.path)
    laptop.undo_import(batch)
    laptop.import_files(tmp_path / "tom.vcf")
    desktop.pull(laptop.path)
    assert [capture.id for capture in desktop.log(0)] == [capture.id for capture in laptop.log(0)]
    assert fields(desktop.for_agent()) == fields(laptop) == {("Tom Reed", "employer"): "Acme"}
    assert (desktop.pull(laptop.path).added, laptop.pull(desktop.path).added) == (0, 0)


@pytest.mark.parametrize("as_snapshot", [False, True])
def test_a_pull_with_nothing_new_does_not_go_through_the_other_archive(laptop, desktop, as_snapshot, monkeypatch):
    def source():
        return laptop.snapshot().path if as_snapshot else laptop.path

    laptop.capture("one")
    desktop.capture("two")
    desktop.pull(source())
    with monkeypatch.context() as patched:
        patched.setattr(transfer, "OtherArchive", None)
        assert desktop.pull(source()).reasons == {"already here": 1}
    laptop.pull(desktop.path)
    with monkeypatch.context() as patched:
        patched.setattr(transfer, "OtherArchive", None)
        assert desktop.pull(source()).reasons == {"already here": 2}
    laptop.capture("three")
    assert desktop.pull(source()).added == 1


@pytest.mark.parametrize("change", ["restore", "undo", "damaged bookmarks"])
def test_a_pull_looks_again_when_this_archive_has_changed(laptop, desktop, tmp_path, change, clock):
    clock("2026-01-01T00:00:00Z")
    chat = messages(tmp_path / "chat.jsonl", "on both")
    laptop.import_files(chat)
    laptop.capture("typed")
    batch = desktop.import_files(chat).batch
    snapshot = desktop.snapshot().path
    desktop.pull(laptop.path)
    if change == "restore":
        desktop.restore(snapshot, apply=True)
    elif change == "undo":
        desktop.undo_import(batch)
    else:
        (tmp_path / "desktop/memory/pulled.json").write_text('[["x", 5]]')
    desktop.pull(laptop.path)
    assert sorted(capture.text for capture in desktop.log(0)) == ["on both", "typed"]


def test_a_long_field_is_pulled_in_several_writes_with_each_decision_beside_its_claim(laptop, desktop, monkeypatch):
    monkeypatch.setattr(portions, "_RECORDS_PER_PORTION", 5)
    for day in range(1, 13):
        laptop.set("me", "weight", f"{70 + day} kg", since=f"2024-01-{day:02}", yes=True)
    assert desktop.pull(laptop.path).proposals == 0
    assert desktop.status().transactions == 5  # The captures, then 23 claims and decisions in four portions.
    assert fields(desktop, on="2024-01-05") == {("me", "weight"): "75 kg"}
    assert (desktop.pending(), desktop.validate().status) == ([], "clean")
