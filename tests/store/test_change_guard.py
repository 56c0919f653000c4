"""An import or a pull takes the lock many times. A forget or a restore may come before it, or in between."""

import json

import pytest
from forgetting import ROWS, SECRET, ids, secret_traces

from pu import Archive, PuError
from pu.importers.pipeline import run
from pu.upkeep.pull import transfer


@pytest.fixture
def chat(tmp_path):
    path = tmp_path / "chat.jsonl"
    path.write_text("".join(json.dumps({"id": str(n), "text": text}) + "\n" for n, text in enumerate(ROWS)))
    return path


@pytest.fixture
def other(tmp_path):
    return Archive(tmp_path / "other")


@pytest.fixture
def after_two(monkeypatch):
    """A `progress` that does something once two messages have landed."""
    monkeypatch.setattr(run, "_MESSAGES_PER_LOCK", 2)
    return lambda action: lambda done, total: action() if total and done == 2 else None


@pytest.fixture
def after_captures(monkeypatch):
    """Does something once, between a pull's captures and its other records."""
    take_records = transfer._Pull.take_records

    def arrange(action):
        def interrupted(self, later):
            monkeypatch.setattr(transfer._Pull, "take_records", take_records)
            action()
            return take_records(self, later)

        monkeypatch.setattr(transfer._Pull, "take_records", interrupted)

    return arrange


def texts(archive):
    return [capture.text for capture in archive.log(0)]


def test_an_import_does_not_keep_again_an_original_that_was_forgotten_meanwhile(archive, home, chat, after_two):
    forget = after_two(lambda: archive.forget(ids(archive)[SECRET], apply=True))
    assert archive.import_files(chat, keep_original=True, progress=forget).added == 3
    assert (texts(archive), secret_traces(home)) == ([ROWS[0], ROWS[2]], [])
    assert archive.validate().status == "clean"


def test_an_original_is_not_kept_if_something_was_forgotten_after_it_was_read(archive, home, chat):
    archive.import_files(chat)
    secret = ids(archive)[SECRET]
    with chat.open("a") as file:
        file.write('{"id": "new", "text": "a later one"}\n')
    done = archive.import_files(chat, keep_original=True, progress=lambda *_: archive.forget(secret, apply=True))
    assert (done.added, secret_traces(home)) == (1, [])
    assert done.notices == ["The original of chat.jsonl is not kept: it may hold what was forgotten just now."]


def test_an_import_stops_when_its_batch_is_forgotten(archive, home, chat, after_two):
    forget = after_two(lambda: archive.forget(archive.imports()[0].batch, apply=True))
    with pytest.raises(PuError) as refused:
        archive.import_files(chat, progress=forget)
    assert (refused.value.code, texts(archive), archive.imports()) == ("archive-changed", [], [])


def test_an_import_does_not_report_success_for_what_a_restore_set_aside(archive, chat, after_two):
    archive.capture("first")
    snapshot = archive.snapshot().path
    with pytest.raises(PuError) as refused:
        archive.import_files(chat, progress=after_two(lambda: archive.restore(snapshot, apply=True)))
    assert refused.value.code == "archive-changed"
    assert archive.import_files(chat).added == 3


@pytest.mark.parametrize("imported_before", [False, True])
def test_a_pull_leaves_an_original_that_holds_a_message_forgotten_here(archive, home, other, chat, imported_before):
    archive.import_files(chat)
    archive.forget(ids(archive)[SECRET], apply=True)
    if imported_before:  # Then no capture of the secret names the kept file.
        other.import_files(chat)
        with chat.open("a") as file:
            file.write('{"id": "new", "text": "a later one"}\n')
    other.import_files(chat, keep_original=True)
    assert archive.pull(other.path, dry_run=True).reasons == archive.pull(other.path).reasons
    assert secret_traces(home) == []
    assert archive.validate().status == "clean"
    assert archive.pull(other.path).added == 0


def test_a_pull_still_brings_an_original_that_holds_nothing_forgotten(archive, other, chat):
    archive.forget(archive.capture("something else").id, apply=True)
    other.import_files(chat, keep_original=True)
    archive.pull(other.path)
    with open(archive.imports()[0].files[0].path, "rb") as kept:
        assert kept.read() == chat.read_bytes()


def test_a_pull_adds_no_claim_on_words_that_were_forgotten_meanwhile(archive, home, other, after_captures):
    secret = other.capture(SECRET).id
    other.assert_("me", "pawned a quokka", sources=[(secret, "quokka")])
    after_captures(lambda: archive.forget(secret, apply=True))
    with pytest.raises(PuError) as refused:
        archive.pull(other.path)
    assert refused.value.code == "archive-changed"
    assert (archive.pull(other.path).reasons, secret_traces(home)) == ({"forgotten": 2}, [])


def test_a_pull_adds_no_claim_whose_source_a_restore_set_aside(archive, other, after_captures):
    archive.capture("first")
    snapshot = archive.snapshot().path
    other.set("me", "city", "Berlin")
    after_captures(lambda: archive.restore(snapshot, apply=True))
    with pytest.raises(PuError) as refused:
        archive.pull(other.path)
    assert (refused.value.code, archive.validate().status) == ("archive-changed", "clean")
    assert archive.pull(other.path).counts == {"capture": 1, "claim": 1}


@pytest.mark.parametrize("private_here", [False, True])
def test_no_agent_sees_what_names_a_private_entity_while_it_is_pulled(archive, other, monkeypatch, private_here):
    other.capture("green tea")
    other.capture("Lunch with Zorblat")
    other.add_entity("Dr Quill", aliases=["Zorblat"], private=not private_here)
    other.set("Dr Quill", "city", "Lyon")
    if private_here:
        archive.add_entity("Dr Quill", private=True)
    take_captures, seen = transfer._Pull.take_captures, []

    def watched(self):
        later = take_captures(self)
        seen.extend([] if self.dry_run else texts(archive.for_agent()))
        return later

    monkeypatch.setattr(transfer._Pull, "take_captures", watched)
    planned, done = archive.pull(other.path, dry_run=True), archive.pull(other.path)
    assert (seen, len(texts(archive))) == (["green tea"], 3)
    assert (done.counts, done.skipped) == (planned.counts, 0)
    assert archive.validate().status == "clean"
