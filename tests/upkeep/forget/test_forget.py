"""After a forget the words are in no file, and everything else is as it was."""

import json
import random
import shutil
from hashlib import sha256

import pytest
from faults import (
    findings,
    rewrite,
    segments,
    texts,
    truth,
    write_rows,
)
from forgetting import ROWS, SECRET, ids, secret_traces, traces
from running import contents

from pu import Archive, PuError
from pu.store import ledger
from pu.upkeep.forget.foreign_tombstones import adopt_tombstones

pytestmark = pytest.mark.usefixtures("unsynced")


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
        file = draft.add("file", batch=batch, sha256=draft.add_blob(data), **about)["id"]
        for text in messages:
            blob = draft.add_blob(text.encode())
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
    assert [adopt_tombstones(there._store, tombstones) for _ in range(2)] == [2, 0]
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
