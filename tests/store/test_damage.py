"""A ledger or a blob that was cut, edited or rearranged."""

import hashlib
import json

import pytest
from faults import blob_file, findings, flipped, index_file, put_back, rewrite, segments, texts, truth, write_rows
from running import contents

from pu import Archive, PuError
from pu.store import ledger, lines

pytestmark = pytest.mark.usefixtures("unsynced")
WORDS = ["one", "two", "three"]


@pytest.fixture
def segment(archive, home):
    """The ledger's one file, with a line for each of WORDS."""
    for word in WORDS:
        archive.capture(word)
    archive.notices.clear()
    return segments(home)[0]


@pytest.mark.sweep
def test_a_ledger_cut_at_any_byte_serves_its_whole_lines_and_takes_the_next_write(archive, home):
    archive.capture("one")
    before_the_crash = {"memory/index.sqlite3": index_file(home).read_bytes()}
    archive.capture("two", speaker="梅")
    [segment], saved = segments(home), truth(home) | before_the_crash
    whole = segment.read_bytes()
    for cut in range(len(whole)):
        put_back(home, saved | {f"memory/{segment.name}": whole[:cut]})
        kept, fragment = WORDS[: whole[:cut].count(b"\n")], whole[:cut].rpartition(b"\n")[2]
        assert texts(archive) == kept, cut
        assert segment.read_bytes() == whole[:cut], cut
        archive.capture("next")
        assert texts(archive) == [*kept, "next"], cut
        assert list(contents(home / "memory" / "set-aside").values()) == [fragment] * bool(fragment), cut
        entries = ledger.walk(segment.parent, ledger.segments(segment.parent))
        assert {entry.problem for _, entry in entries} == {None}, cut


def test_half_a_line_is_a_warning_until_the_next_write_sets_it_aside_and_says_so(archive, home, segment):
    rewrite(segment, segment.read_bytes()[:-200])
    index_file(home).unlink()
    assert (archive.validate().status, findings(archive)) == ("warnings", ["torn-line"])
    archive.capture("four")
    [aside] = (home / "memory" / "set-aside").iterdir()
    assert [str(aside) in notice for notice in archive.notices] == [True]
    assert (texts(archive), findings(archive)) == (["one", "two", "four"], [])


def test_an_acknowledged_line_that_is_cut_later_is_not_lost_in_silence(archive, segment):
    rewrite(segment, segment.read_bytes()[:-200])
    assert texts(archive) == ["one", "two"]
    assert archive.notices == ["The ledger ends at transaction 2, but it once reached 3. Run `pu validate`."]
    assert findings(archive) == ["torn-line", "ledger-cut-short"]


@pytest.mark.sweep
def test_any_flipped_byte_fails_validate_and_spares_the_other_records_and_the_next_write(archive, home):
    archive.capture("one")
    archive.capture("two")
    [segment], saved = segments(home), truth(home)
    whole = segment.read_bytes()
    for place in range(len(whole)):
        harmed = flipped(whole, place, 1 << place % 8)
        put_back(home, saved | {f"memory/{segment.name}": harmed})
        assert archive.validate().status == "failed", place
        archive.notices.clear()
        archive.capture("next")
        spared = ["two" if place <= whole.index(b"\n") else "one", "next"]
        assert texts(archive) in (["one", "two", "next"], spared), place
        assert "The ledger is damaged" in archive.notices[0], place
        assert segment.read_bytes().startswith(harmed), place


@pytest.mark.parametrize("byte", [b"\n", b"\t", b"\0", b'"', b"}", b"9"])
def test_no_byte_put_anywhere_in_a_line_passes_as_sound_or_invents_a_record(segment, byte):
    first, second, third = segment.read_bytes().splitlines(keepends=True)
    true = [body for line in (first, second, third) for body in lines.decode(line).bodies]
    for place in (place for place in range(len(second)) if second[place] != byte[0]):
        harmed = first + second[:place] + byte + second[place + 1 :] + third
        entries = list(ledger.entries([line + b"\n" for line in harmed.split(b"\n")[:-1]], lines.Head(), last=True))
        read = [body for entry in entries for transaction in entry.transactions for body in transaction.bodies]
        assert "damaged-line" in [entry.problem for entry in entries], place
        assert read in (true, true[:2] + true[3:]), place


@pytest.mark.parametrize("line", [0, 1, 2])
def test_a_whole_line_with_a_damaged_newline_was_written(archive, home, segment, line):
    whole = segment.read_bytes()
    rewrite(segment, flipped(whole, [place for place, byte in enumerate(whole) if byte == 10][line]))
    archive.capture("four")
    index_file(home).unlink()
    assert (texts(archive), findings(archive)) == ([*WORDS, "four"], ["damaged-line"])


def test_mending_a_damaged_line_makes_the_ledger_whole_even_after_more_writes(archive, segment):
    rewrite(segment, flipped(segment.read_bytes(), place := segment.read_bytes().rindex(b'{"hash":"') + 20))
    archive.capture("four")
    rewrite(segment, flipped(segment.read_bytes(), place))
    assert (texts(archive), findings(archive)) == ([*WORDS, "four"], [])


@pytest.mark.parametrize(
    ("order", "left"), [((0, 2), ["one", "three"]), ((1, 2), ["two", "three"]), ((0, 1, 1, 2), WORDS)]
)
def test_a_missing_or_repeated_line_breaks_the_chain(archive, segment, order, left):
    whole = segment.read_bytes().splitlines(keepends=True)
    rewrite(segment, b"".join(whole[line] for line in order))
    assert (texts(archive), findings(archive)) == (left, ["broken-chain"])


def test_a_last_line_that_was_removed_is_noticed_until_reindex_accepts_it(archive, segment):
    rewrite(segment, b"".join(segment.read_bytes().splitlines(keepends=True)[:2]))
    assert findings(archive) == ["ledger-cut-short"]
    assert archive.reindex() == 2
    assert findings(archive) == []


def test_a_ledger_given_windows_line_ends_is_still_read(archive, segment):
    rewrite(segment, segment.read_bytes().replace(b"\n", b"\r\n"))
    assert (texts(archive), findings(archive)) == (WORDS, ["damaged-line"])


def test_a_blank_record_needs_a_tombstone(archive, segment):
    first, second, third = segment.read_bytes().splitlines(keepends=True)
    rewrite(segment, first + lines.blank(second, set(lines.decode(second).digests)) + third)
    assert (texts(archive), findings(archive)) == (["one", "three"], ["unauthorised-blank"])


def test_an_unknown_format_version_is_refused_and_left_alone(archive, home, segment):
    header = b'"v":3,"seq":4'
    line = b'{"hash":"%s",%s,"records":[\t]}\n' % (hashlib.sha256(header).hexdigest().encode(), header)
    rewrite(segment, segment.read_bytes() + line)
    before = truth(home)
    for job in (archive.log, archive.validate, archive.reindex, lambda: archive.capture("four")):
        with pytest.raises(PuError, match="format version 3") as refusal:
            job()
        assert refusal.value.code == "unknown-format"
    assert truth(home) == before


def test_a_line_holds_any_record_and_stays_one_line_of_json():
    bodies = [
        {"type": "later", "parts": [{"type": "a"}, {"type": "b"}]},
        {"type": "later", "text": '},{"type":"x"}\t]}\n\u2028\x85'},
    ]
    line, head = lines.encode(1, 5, "0" * 64, bodies)
    assert (lines.decode(line).bodies, lines.decode(line).head) == (bodies, head)
    assert [json.loads(text)["records"] for text in line.decode().splitlines()] == [bodies]


@pytest.mark.parametrize("code", ["damaged-blob", "missing-blob"])
def test_a_changed_blob_is_named_and_never_shown(archive, home, code):
    archive.capture("tea at noon")
    kept = archive.capture("tea at nine")
    blob = blob_file(home, kept)
    blob.write_bytes(b"tea at mine") if code == "damaged-blob" else blob.unlink()
    [finding] = archive.validate().findings
    assert (finding.code, home / finding.location, kept.id in finding.message) == (code, blob, True)
    assert (archive.show(kept.id).text, archive.show(kept.id).damaged) == (None, True)
    assert [hit.text for hit in archive.ask("tea").hits] == ["tea at noon"]
    with pytest.raises(PuError, match="missing or changed"):
        archive.raw(kept.id)


def test_the_same_words_said_again_mend_their_blob(archive, home):
    blob_file(home, archive.capture("ok")).write_bytes(b"no")
    archive.capture("ok")
    assert (texts(archive), findings(archive)) == (["ok", "ok"], [])


def test_damage_to_a_packed_blob_hides_only_the_message_that_it_hit(archive, home, tmp_path):
    (tmp_path / "rows.csv").write_bytes(b"text\none\ntwo\nthree\n")
    archive.import_files(tmp_path / "rows.csv")
    second = archive.log()[1]
    blob_file(home, second).write_bytes(flipped(blob_file(home, second).read_bytes(), second.start))
    assert texts(archive) == ["one", None, "three"]
    assert archive.validate().findings[0].message.endswith(f"Captures affected: {second.id}.")


def test_segments_roll_over_and_a_closed_one_never_changes(archive, home, monkeypatch):
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 1000)
    closed, said = {}, [f"note {number}" for number in range(8)]
    for text in said:
        archive.capture(text)
        for path in segments(home)[:-1]:
            assert closed.setdefault(path, path.read_bytes()) == path.read_bytes()
    assert [path.name for path in segments(home)] == [f"ledger-00000{number}.jsonl" for number in (1, 2, 3, 4)]
    assert (texts(archive), findings(archive)) == (said, [])
    segments(home)[1].unlink()
    assert (texts(Archive(home)), findings(archive)) == (said[:2] + said[4:], ["broken-chain"])


def test_an_empty_segment_left_by_a_crash_takes_the_next_write(archive, home, segment):
    (home / "memory" / "ledger-000002.jsonl").touch()
    archive.capture("four")
    assert (texts(archive), findings(archive)) == ([*WORDS, "four"], [])


def test_a_closed_segment_that_is_cut_is_damage_and_not_a_torn_write(archive, home, segment, monkeypatch):
    monkeypatch.setattr(ledger, "SEGMENT_BYTES", 1)
    archive.capture("four")
    rewrite(segment, segment.read_bytes()[:-100])
    assert (texts(archive), findings(archive)) == (["one", "two", "four"], ["damaged-line"])


@pytest.mark.parametrize("near", [b'"salt":"', b'"old":"', b'"new":"'])
@pytest.mark.parametrize("which", [0, 1], ids=["first", "second"])
def test_a_damaged_tombstone_hides_no_other_message_of_its_pack(archive, home, tmp_path, near, which):
    archive.import_files(write_rows(tmp_path / "rows.jsonl", ["green tea", "a secret", "black tea", "another secret"]))
    for capture in archive.log(0)[1::2]:
        archive.forget(capture.id, apply=True)
    [segment] = segments(home)
    whole = segment.read_bytes()
    tombstone = (whole.index, whole.rindex)[which](b'{"type":"tombstone"')
    rewrite(segment, flipped(whole, whole.index(near, tombstone) + len(near)))
    assert texts(archive) == ["green tea", "black tea"]
    assert [hit.text for hit in archive.ask("black").hits][:1] == ["black tea"]
    assert set(findings(archive)) == {"damaged-line", "unauthorised-blank"}
    archive.capture("coffee")
    archive.forget(archive.capture("a slip").id, apply=True)
    assert texts(archive) == ["green tea", "black tea", "coffee"]
