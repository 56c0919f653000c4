"""Editing a capture: what a new version keeps, what `last` names, and what going private hides."""

import json

import pytest
from running import contents

from pu import Archive, PuError, jsonable


@pytest.fixture(autouse=True)
def today(clock):
    clock("2026-03-01T09:00:00Z")


def details(capture):
    return capture.at, capture.speaker, capture.role, capture.session


def ledger(home):
    return {name: data for name, data in contents(home).items() if "index" not in name}


def code(call, *args, **options):
    with pytest.raises(PuError) as caught:
        call(*args, **options)
    return caught.value.code


def test_a_correction_keeps_what_is_not_given(archive):
    old = archive.capture("in Berlin", at="2025-05-04", speaker="Mei", role="other", session="s")
    archive.close(old.id, "nothing new")
    edited = archive.edit(old.id, "in Bern")
    corrected = archive.capture("in Bonn", corrects=edited.id)
    assert details(edited) == details(corrected) == details(old)
    assert archive.check() == []
    given = archive.capture("in Brno", corrects=corrected.id, at="2024", speaker="Bo", role="user", session="t")
    assert (str(given.at), *details(given)[1:]) == ("2024", "Bo", "user", "t")


def test_an_undated_capture_stays_undated_and_a_paraphrase_stays_one(archive, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "no date"}\n')
    archive.import_files(tmp_path / "a.jsonl")
    source = archive.edit("last", "still no date")
    assert source.at is None
    paraphrase = archive.edit(archive.capture("undated", derived_from=source.id).id, "not dated")
    assert (paraphrase.role, paraphrase.derived_from) == ("derived", source.id)


def test_an_edit_of_an_old_version_goes_on_from_the_latest(archive, clock):
    first = archive.capture("one")
    clock("2026-03-05T09:00:00Z")
    second = archive.edit(first.id, "two")
    third = archive.edit(first.id, at="2025-01-02")
    assert (third.text, third.corrects, str(third.at)) == ("two", second.id, "2025-01-02")
    assert [archive.show(one.id).corrected_by for one in (first, second, third)] == [second.id, third.id, None]
    assert archive.show(first.id, as_of="2026-03-02").corrected_by is None
    assert archive.validate().status == "clean"


def test_no_change_and_bad_input_write_nothing(archive, home):
    note = archive.capture("same", at="2025-01-02", private=True)
    before = ledger(home)
    assert archive.edit(note.id) == archive.edit(note.id, "same", at="2025-01-02", private=True) == note
    assert [code(archive.edit, note.id, " "), code(archive.edit, note.id, at="banana")] == ["empty", "bad-date"]
    assert ledger(home) == before


def test_a_new_date_keeps_the_bytes_of_any_text_or_attachment(archive, tmp_path):
    data = "我妈下周来北京看我，我们一起去吃饭。\r\n".encode("gb18030")
    note = archive.capture(data)
    assert archive.edit(note.id, at="2020").text == note.text
    assert archive.raw("last") == data
    (tmp_path / "a.jpg").write_bytes(b"\xff\0")
    photo = archive.edit(archive.capture(attach=[tmp_path / "a.jpg"]).id, at="2020")
    assert (archive.raw(photo.id), photo.media, photo.name) == (b"\xff\0", "image/jpeg", "a.jpg")
    assert code(archive.edit, photo.id, "words") == "usage"
    assert archive.validate().status == "clean"


@pytest.mark.parametrize("way", ["edit", "capture"])
def test_going_private_hides_every_version_and_what_rests_on_them(archive, clock, tmp_path, way):
    (tmp_path / "xq.jpg").write_text("photo")
    archive.capture("the weather is fine")
    first = archive.capture("xq1 diagnosis", attach=[tmp_path / "xq.jpg"])
    archive.capture("xq2 diagnosis", derived_from=first.id)
    archive.set("me", "health", "xq3", sources=[(first.id, "xq1")])
    archive.set("me", "mood", "calm")
    archive.set("me", "mood", "calm", sources=[(first.id, "xq1")])
    archive.add_followup("xq4", "today", source=first.id)
    branch = archive.capture("xq5 diagnosis", corrects=first.id)
    second = archive.capture("xq6 diagnosis", corrects=first.id)
    clock("2026-03-05T09:00:00Z")
    if way == "edit":
        archive.edit(first.id, private=True)
    else:
        archive.capture("xq7", corrects=second.id, private=True)
    pulled = Archive(tmp_path / "other")
    pulled.pull(archive.path)
    archive.reindex()

    def seen(reader, as_of):
        reads = [reader.replay(as_of=as_of), reader.history("me", as_of=as_of), reader.followups(as_of=as_of)]
        return json.dumps(jsonable([*reads, reader.log(0, as_of=as_of), reader.ask("diagnosis", as_of=as_of)]))

    for owner, as_of in [(archive, None), (archive, "2026-03-02"), (pulled, None)]:
        assert all(f"xq{n}" in seen(owner, as_of) for n in range(1, 7))
        assert "xq" not in seen(owner.for_agent(), as_of)
        assert "weather" in seen(owner.for_agent(), as_of)
    assert archive.show(first.id).private
    assert archive.capture("xq8 @Xqzed", corrects=branch.id).private
    assert "Xqzed" not in [entity.name for entity in archive.for_agent().entities()]
    assert code(archive.for_agent().edit, first.id, "guess") == "not-found"


def test_the_files_of_a_correction_of_a_private_note_are_private(archive, tmp_path):
    (tmp_path / "scan.jpg").write_text("scan")
    archive.capture("secret", private=True)
    archive.capture("secret, with the scan", corrects="last", attach=[tmp_path / "scan.jpg"])
    assert archive.for_agent().log() == []


def test_an_agents_edit_is_marked_as_relayed(archive):
    archive.capture("mine")
    assert archive.for_agent().edit("last", "the agent's").via == "agent"


def test_last_is_the_latest_note_that_the_reader_may_see(archive, tmp_path):
    assert code(archive.show, "last") == "not-found"
    (tmp_path / "a.jpg").write_text("photo")
    (tmp_path / "a.jsonl").write_text('{"text": "imported by mistake"}\n')
    public = archive.capture("I work at Acme", attach=[tmp_path / "a.jpg"])
    assert archive.set("me", "employer", "Acme", sources=[("last", "Acme")]).claim.quotes[0].capture == public.id
    private = archive.capture("backdated secret", at="2001", private=True)
    archive.set("me", "city", "Oslo")
    archive.add_followup("call", "today")
    archive.undo_import(archive.import_files(tmp_path / "a.jsonl").batch)
    assert archive.show("last").id == archive.forget("last").id == private.id
    assert archive.for_agent().show("last").id == public.id
    assert archive.for_agent().capture("a job", derived_from="last").derived_from == public.id


def test_a_keyed_correction_of_last_can_be_retried(archive):
    archive.capture("one")
    assert archive.capture("two", corrects="last", key="k") == archive.capture("two", corrects="last", key="k")


def test_a_date_far_ahead_is_kept_with_a_warning(archive):
    archive.capture("soon", at="tomorrow")
    assert not any("future" in notice for notice in archive.notices)
    assert str(archive.capture("slip", at="2062-10-03").at) == "2062-10-03"
    archive.edit("last", at="2063")
    assert sum("in the future" in notice for notice in archive.notices) == 2
