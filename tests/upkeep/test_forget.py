"""After a forget the words are in no file, and everything else is as it was."""

import json
import os
import random
import shutil
import signal
import threading
import time
from hashlib import sha256
from itertools import count, islice

import pytest
from faults import (
    OPERATIONS,
    blob_file,
    die_at,
    fail_at,
    findings,
    fork,
    put_back,
    rewrite,
    segments,
    texts,
    truth,
    wait,
    write_rows,
)
from running import contents, posix_only

from pu import Archive, PuError, StorageError
from pu.store import files, ledger
from pu.upkeep import forget

pytestmark = pytest.mark.usefixtures("unsynced")
SECRET = "I pawned the quokka in Zanzibar"
ROWS = ["before it", SECRET, "之后的话"]


def traces(home, *phrases):
    """The files under memory/ and sources/ whose name or bytes hold a phrase or its plain hash."""
    needles = [phrase.lower().encode() for phrase in phrases]
    digests = [sha256(phrase.encode()) for phrase in phrases]
    found = contents(home).items()
    return [
        name
        for name, data in found
        if not name.startswith("backups/")
        and (
            any(needle in data.lower() for needle in needles)
            or any(d.digest() in data or d.hexdigest().encode() in data + name.encode() for d in digests)
        )
    ]


def secret_traces(home):
    return traces(home, SECRET, "quokka", "zanzibar")


def ids(archive):
    return {capture.text or capture.name: capture.id for capture in archive.log(0)}


def reasons(result):
    return {item.id: item.text for item in result.kept}


@pytest.fixture
def imported(archive, tmp_path):
    """Imports ROWS as one pack, and gives the secret's id."""
    archive.import_files(write_rows(tmp_path / "rows.jsonl", ROWS))
    return ids(archive)[SECRET]


def keep_original(archive, data, messages=(), format="chatgpt", **flags):
    """An import that keeps its file, with a capture for each of `messages`."""

    def job(draft):
        batch = draft.add("batch")["id"]
        about = {"format": format, "name": "export", "size": len(data), "kept": True, **flags}
        file = draft.add("file", batch=batch, sha256=draft.keep(data), **about)["id"]
        for text in messages:
            blob = draft.keep(text.encode())
            draft.add("capture", blob=blob, start=0, size=len(text), sha256=blob, role="user", batch=batch, file=file)
        return file

    return archive._store.write(job)


def test_a_typed_capture_leaves_no_trace_at_any_time(archive, home, clock):
    clock("2026-01-01T00:00:00Z")
    archive.capture("first")
    secret = archive.capture(SECRET, session="quokka talk", key="quokka-1")
    archive.capture("About a quokka", derived_from=secret.id)
    archive.close(secret.id, "quokka again")
    archive.feedback(secret.id, "helpful", "yes, Zanzibar")
    archive.add_followup("redeem the quokka", "2026-03-01", source=secret.id, quote="pawned")
    claim = archive.assert_("me", "pawned a quokka", sources=[(secret.id, "pawned")])
    archive.note(claim.id, "poor quokka")
    archive.revert(claim.id, reason="not Zanzibar")
    clock("2026-02-01T00:00:00Z")
    assert secret_traces(home)
    archive.forget(secret.id[:6], apply=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["first"], [])
    assert [capture.text for capture in archive.log(0, as_of="2026-01-15")] == ["first"]
    assert archive.history("me", as_of="2026-01-15") == archive.ask("quokka", as_of="2026-01-15").hits == []
    assert archive.forget(secret.id, apply=True).counts == {}


def test_a_dry_run_lists_what_would_go_and_changes_nothing(archive, home, imported, pu):
    claim = archive.set("Rex", "home", "Zanzibar", sources=[(imported, "Zanzibar")]).id
    before = contents(home)
    assert pu("forget", imported).out == (
        "This would erase 1 capture, 1 claim, 1 entity:\n"
        f"  {claim[:8]}  claim    Rex · home Zanzibar\n"
        f"  {archive.entities()[-1].id[:8]}  entity   Rex\n"
        f"  {imported[:8]}  capture  {SECRET}\n\n"
        "Nothing has changed. --apply erases it for good, and cannot be undone.\n"
    )
    assert contents(home) == before
    done = pu("forget", imported, "--apply", "--json")
    assert (done.json["applied"], done.json["counts"]) == (True, {"capture": 1, "claim": 1, "entity": 1})
    assert "Zanzibar" not in done.out


def test_a_pack_keeps_its_other_messages_through_several_forgets_and_imports(archive, home, tmp_path, imported):
    archive.forget(imported, apply=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["before it", "之后的话"], [])
    again = archive.import_files(write_rows(tmp_path / "more.jsonl", [*ROWS, "new"]))
    assert (again.added, again.reasons) == (1, {"already imported": 2, "forgotten": 1})
    archive.forget(ids(archive)["before it"], apply=True)
    assert archive.raw(ids(archive)["之后的话"]) == "之后的话".encode()
    archive.forget(ids(archive)["之后的话"], apply=True)
    assert [data for name, data in contents(home).items() if name.startswith("sources")] == [b"new"]
    assert findings(archive) == []


def test_ok_said_twice_is_forgotten_once_and_may_be_said_again(archive, home):
    first, second = archive.capture("ok"), archive.capture("ok")
    assert reasons(archive.forget(first.id, apply=True)) == {second.id: "has the same bytes"}
    assert archive.raw(second.id) == b"ok"
    archive.forget(second.id, apply=True)
    assert list((home / "sources").iterdir()) == []
    archive.capture("ok")
    archive.forget(archive.capture("other").id, apply=True)
    assert (texts(archive), findings(archive)) == (["ok"], [])


@pytest.mark.parametrize("going", ["one", "one\ntwo"])
def test_a_text_that_equals_a_pack_shares_it_safely(archive, tmp_path, going):
    archive.import_files(write_rows(tmp_path / "rows.jsonl", ["one", "two"]))
    archive.capture("one\ntwo")
    assert set(reasons(archive.forget(ids(archive)[going], apply=True)).values()) == {"has the same bytes"}
    assert (texts(archive), findings(archive)) == ([t for t in ("one", "two", "one\ntwo") if t != going], [])


def test_an_attachment_goes_with_its_name_and_transcript(archive, home, tmp_path):
    (tmp_path / "quokka.png").write_text(SECRET)
    note = archive.capture("a photo", attach=[tmp_path / "quokka.png"])
    photo = archive.attachments(note.id)[0]
    archive.capture("Zanzibar", derived_from=photo.id)
    assert reasons(archive.forget(note.id)) == {photo.id: "is attached to it"}
    archive.forget(photo.id, apply=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["a photo"], [])


def test_a_typed_claim_takes_its_own_words_and_the_earlier_value_returns(archive, home):
    archive.set("me", "city", "Berlin")
    claim = archive.set("me", "city", "Zanzibar", yes=True)
    archive.set("me", "city", "Zanzibar", key="quokka")
    archive.forget(claim.id, apply=True)
    assert (traces(home, "me city Zanzibar", "zanzibar", "quokka"), findings(archive)) == ([], [])
    assert archive.replay("me").entities[0].fields["city"].value == "Berlin"


def test_a_claim_leaves_its_source_and_says_so(archive, home):
    source = archive.capture("I sold it")
    claim = archive.assert_("me", SECRET, sources=[(source.id, "sold")])
    assert reasons(archive.forget(claim.id, apply=True)) == {source.id: "was its source"}
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["I sold it"], [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_claim_stays_until_its_last_evidence_goes(archive, order):
    sources = [archive.capture(text) for text in ("tea, I like", "more tea")]
    claim, _ = (archive.assert_("me", "likes tea", sources=[(source.id, source.text)]) for source in sources)
    first, last = (sources[place] for place in order)
    assert reasons(archive.forget(first.id, apply=True)) == {claim.id: "also rests on other words"}
    assert [c.quote for c in archive.history("me")] == [last.text]
    archive.forget(last.id, apply=True)
    assert (archive.history("me"), findings(archive)) == ([], [])


@pytest.mark.parametrize("how", ["name", "alias", "short id"])
def test_an_entity_goes_with_all_that_was_merged_into_it(archive, home, how):
    id = archive.add_entity("Quokka", aliases=["Zanzibar"]).id
    archive.set("Wombat", "city", "Perth")
    archive.merge("Wombat", "Quokka")
    archive.add_entity("Mei", type="person")
    archive.link("Mei", "Quokka", "keeper")
    archive.forget({"name": "quokka", "alias": "Wombat", "short id": id[:5]}[how], apply=True)
    assert (traces(home, "quokka", "zanzibar", "wombat", "perth", "keeper"), findings(archive)) == ([], [])
    assert [entity.name for entity in archive.entities() if entity.name != "me"] == ["Mei"]


def test_mentions_takes_whatever_names_an_entity(archive, home):
    archive.add_entity("Quokka")
    told, spoken = archive.capture("met Quokka"), archive.capture("hello", speaker="Quokka", role="other")
    claim = archive.set("me", "friend", "Quokka", sources=[(archive.capture("my friend").id, "friend")])
    word = archive.add_words("quokka", "setonix")
    assert reasons(archive.forget("Quokka")) == dict.fromkeys([told.id, spoken.id, claim.id, word.id], "names it")
    archive.forget("Quokka", apply=True, mentions=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["my friend"], [])


def test_an_entity_made_by_an_at_name_goes_only_if_nothing_else_has_it(archive, home):
    secret = archive.capture("@Quokka met @Mei")
    archive.capture("Mei again")
    archive.forget(secret.id, apply=True)
    assert (secret_traces(home), archive.entities()[-1].name) == ([], "Mei")


def test_a_batch_goes_whole_and_is_not_imported_again(archive, home, tmp_path):
    archive.capture("mine")
    rows = write_rows(tmp_path / "quokka.jsonl", ROWS)
    batch = archive.import_files(rows).batch
    assert archive.forget(batch, apply=True).counts == {"capture": 3, "batch": 1, "file": 1}
    assert archive.import_files(rows).reasons == {"forgotten": 3}
    assert (secret_traces(home) + traces(home, *ROWS), texts(archive), findings(archive)) == ([], ["mine"], [])


def test_kept_originals_that_may_hold_the_words_go(archive, home):
    keep_original(archive, json.dumps(["first", SECRET]).encode(), ["first", SECRET])
    keep_original(archive, b"[another export]", ["unrelated"])
    keep_original(archive, b"[another format]", format="telegram", repeats=True)
    assert archive.forget(ids(archive)["first"], apply=True).counts == {"capture": 1, "original": 1}
    assert traces(home, "[another format]")
    keep_original(archive, json.dumps([SECRET, "later"]).encode(), ["later"], repeats=True)
    archive.forget(ids(archive)[SECRET], apply=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["unrelated", "later"], [])
    assert traces(home, "[another export]")


@pytest.mark.parametrize("cut", [b'bar","layer"', b'"confidence"'])
def test_a_torn_line_loses_the_words_even_where_it_ends_in_half_of_them(archive, home, cut):
    archive.capture("first")
    archive.assert_("me", SECRET)
    whole = segments(home)[0].read_bytes()
    rewrite(segments(home)[0], whole[: whole.index(cut)])
    archive.reindex()
    archive.forget(archive.assert_("me", SECRET).id, apply=True)
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], ["first"], [])


def test_leftover_files_lose_the_words_and_keep_the_rest(archive, home, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"quokka" * 2000)
    secret, ok = archive.capture(SECRET), archive.capture("ok")
    photo = archive.capture(attach=[tmp_path / "photo.png"])
    archive.assert_("me", "went to Zanzibar", sources=[(secret.id, "pawned")])
    orphan, aside = f"never acknowledged\n{SECRET}".encode(), home / "memory" / "set-aside"
    archive._store.blobs.put(sha256(orphan).hexdigest(), orphan)
    aside.mkdir()
    (aside / "ledger-000001.jsonl.1.damaged").write_bytes(segments(home)[0].read_bytes().replace(b"went", b"wXnt"))
    (aside / f"{secret.blob}.1.damaged").write_text(SECRET.replace("pawned", "pXwned"))
    (home / "sources" / ".tmp-0000000000000000").write_bytes(b"quokka" * 100)
    (home / "sources" / ".tmp-1111111111111111").write_bytes(b"a book")
    for capture in (secret, ok, photo):
        archive.forget(capture.id, apply=True)
    assert (secret_traces(home), findings(archive)) == ([], [])
    assert traces(home, "never acknowledged")
    assert (home / "sources" / ".tmp-1111111111111111").read_bytes() == b"a book"


def test_only_the_snapshots_that_hold_the_words_are_named(archive, pu):
    archive.capture("first")
    archive.snapshot()
    secret = archive.capture(SECRET)
    holding = archive.snapshot().path
    assert holding in pu("forget", secret.id, "--apply", "--quiet").out
    archive.snapshot()
    assert archive.forget(secret.id).snapshots == [holding]


@pytest.mark.parametrize(
    ("typed", "options", "code"),
    [
        ("me", {}, "not-forgettable"),
        ("Nobody", {}, "no-entity"),
        ("abcdef12", {}, "not-found"),
        ("", {}, "no-entity"),
        (None, {"mentions": True}, "usage"),
    ],
)
def test_a_refused_forget_changes_nothing(archive, home, typed, options, code):
    id, before = archive.capture("words").id, truth(home)
    with pytest.raises(PuError) as caught:
        archive.forget(id if typed is None else typed, apply=True, **options)
    assert (caught.value.code, truth(home)) == (code, before)


@pytest.fixture
def scattered(archive, home, tmp_path, monkeypatch):
    """The secret is in a pack, in a claim in another segment, and in an orphan blob."""
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 1)
    archive.import_files(write_rows(tmp_path / "rows.jsonl", ROWS))
    id, orphan = ids(archive)[SECRET], f"orphan\n{SECRET}".encode()
    archive.assert_("me", "pawned a quokka", sources=[(id, "pawned")])
    archive._store.blobs.put(sha256(orphan).hexdigest(), orphan)
    return id


def interruptions(home):
    saved = contents(home)
    for nth in count(1):
        shutil.rmtree(home)
        for name in saved:
            (home / name).parent.mkdir(parents=True, exist_ok=True)
        put_back(home, saved)
        yield nth


def check_completed(archive, home, id, nth):
    """Either nothing happened, or the words are hidden and any write takes them off the disk."""
    seen = ids(archive)
    assert list(seen) in (ROWS, [ROWS[0], ROWS[2]])
    assert archive.raw(seen[ROWS[2]]) == ROWS[2].encode()
    assert set(findings(archive)) <= {"unfinished-forget"}
    if SECRET in seen or nth % 2:
        archive.forget(id, apply=True)
    archive.capture("next")
    assert (secret_traces(home), texts(archive), findings(archive)) == ([], [ROWS[0], ROWS[2], "next"], [])


@posix_only
def test_a_forget_killed_at_any_step_is_completed_and_loses_nothing_else(archive, home, scattered):
    def job(nth):
        die_at(pytest.MonkeyPatch(), nth)
        archive.forget(scattered, apply=True)

    for nth in interruptions(home):
        status = wait(fork(lambda nth=nth: job(nth)))
        check_completed(archive, home, scattered, nth)
        if status != -9:
            assert (status, nth > 15) == (0, True)
            break


@posix_only
def test_a_forget_killed_at_random_moments_is_completed_too(archive, home, scattered):
    """These kills also land inside SQLite and between removals, where no fault can be injected."""
    chance, starts = random.Random(5), interruptions(home)
    next(starts)
    began = time.monotonic()
    wait(fork(lambda: archive.forget(scattered, apply=True)))
    length = time.monotonic() - began
    for nth in islice(starts, 10):
        child = fork(lambda: archive.forget(scattered, apply=True))
        time.sleep(chance.random() * length)
        os.kill(child, signal.SIGKILL)
        wait(child)
        check_completed(archive, home, scattered, nth)


@pytest.mark.parametrize("persistently", [False, True])
def test_a_failing_disk_gives_an_error_that_says_whether_the_words_are_hidden(archive, home, scattered, persistently):
    for nth in interruptions(home):
        with pytest.MonkeyPatch.context() as patch:
            calls, hint = fail_at(patch, OPERATIONS, nth, persistently=persistently), "hidden"
            try:
                archive.forget(scattered, apply=True)
            except StorageError as error:
                hint = error.hint
        assert ("hidden" in hint or "may have landed" in hint) == (SECRET not in texts(archive))
        check_completed(archive, home, scattered, nth + persistently)
        if len(calls) < nth:
            break


def test_a_damaged_record_keeps_its_words_for_a_repair(archive, home, tmp_path):
    archive.import_files(write_rows(tmp_path / "rows.jsonl", [SECRET, {"text": "survivor", "speaker": "Mei"}]))
    archive.capture("last")
    rewrite(segments(home)[0], segments(home)[0].read_bytes().replace(b'"Mei"', b'"Mxi"'))
    archive.forget(ids(archive)[SECRET], apply=True)
    assert (secret_traces(home), findings(archive)) == ([], ["damaged-line"])
    assert any("cannot be forgotten" in notice for notice in archive.notices)
    rewrite(segments(home)[0], segments(home)[0].read_bytes().replace(b'"Mxi"', b'"Mei"'))
    assert (texts(archive), findings(archive)) == (["survivor", "last"], [])


def test_a_damaged_pack_is_repaired_first_if_it_can_be(archive, home, imported):
    snapshot, pack = archive.snapshot().path, blob_file(home, archive.show(imported))
    damaged = pack.read_bytes().replace(b"before", b"bXfore")
    for harm, code in ((pack.unlink, "missing-blob"), (lambda: pack.write_bytes(damaged), "damaged-blob")):
        harm()
        with pytest.raises(StorageError) as caught:
            archive.forget(imported, apply=True)
        assert caught.value.code == code
    files.discard(snapshot)
    archive.forget(imported, apply=True)
    assert (secret_traces(home), texts(archive)) == ([], [None, "之后的话"])


def test_a_reader_that_began_before_the_forget_still_finds_the_other_words(archive, imported):
    eraser = threading.Thread(target=lambda: archive.forget(imported, apply=True))

    def slow_read(view):
        eraser.start()
        eraser.join(0.3)
        return view.captures([0])[0].text

    assert archive._store.read(slow_read) == "before it"
    eraser.join()
    assert (texts(archive), archive.notices[1:]) == (["before it", "之后的话"], [])


@pytest.mark.parametrize("other", ["a copy", "its own import"])
def test_tombstones_carry_to_another_archive(archive, home, tmp_path, imported, other):
    there = Archive(tmp_path / "there")
    if other == "a copy":
        shutil.copytree(home, there.path)
    else:
        there.import_files(tmp_path / "rows.jsonl")
    there.assert_("me", "pawned a quokka", sources=[(ids(there)[SECRET], "pawned")])
    for text in ROWS[:2]:
        archive.forget(ids(archive)[text], apply=True)
    tombstones = archive._store.read(lambda view: [record.body for record in view.records("type:tombstone")])
    assert [forget.carry(there._store, tombstones) for _ in range(2)] == [2, 0]
    assert (secret_traces(tmp_path / "there"), texts(there), findings(there)) == ([], ["之后的话"], [])


@pytest.mark.parametrize("seed", range(4))
def test_random_archives_lose_exactly_what_is_forgotten(archive, home, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 4000)
    chance, held, claims, gone = random.Random(seed), {}, {}, set()
    for step in range(35):
        said = [f"qq{chance.randrange(25):02}qq" for _ in range(chance.randint(1, 4))]
        action = chance.choice(["capture", "import", "claim", "forget"] if held else ["import"])
        if action == "capture":
            held[archive.capture(said[0]).id] = said[0]
        elif action == "import":
            archive.import_files(write_rows(tmp_path / "rows.jsonl", [{"text": t, "session": str(step)} for t in said]))
            held.update(zip([capture.id for capture in archive.log(0)[-len(said) :]], said, strict=True))
        elif action == "claim":
            source, value = chance.choice(list(held)), f"vv{chance.randrange(4)}vv"
            archive.assert_("me", value, sources=[(source, held[source])])
            claims.setdefault(value, set()).add(source)
        else:
            id = chance.choice(list(held))
            archive.forget(id, apply=True)
            gone.add(held.pop(id))
            standing = {value for value, sources in claims.items() if sources & held.keys()}
            assert {capture.id: capture.text for capture in archive.log(0)} == held
            assert {claim.value for claim in archive.history("me")} == standing
            assert traces(home, *gone - set(held.values()), *claims.keys() - standing) == []
            assert findings(archive) == []
    assert gone
