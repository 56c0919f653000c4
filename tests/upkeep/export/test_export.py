"""Everything can be taken out, and the captures come back exactly."""

import csv
import io
import json
import re

import pytest

from pu import Archive, PuError

AWKWARD = [
    b"plain",
    b"ok",
    b"ok",
    b"  edges  \n",
    b"crlf\r\nand lone\rreturn",
    "line\u2028separator 记忆 🎉".encode(),
    b"nul \x00 byte",
    b"invalid \xff\xfe\xfd utf-8 \x81",
    "\ufeffmarked".encode(),
    "sixteen bits".encode("utf-16"),
    b'=HYPERLINK("http://example.com")',
    b"'=already guarded",
    b"-1+2",
    b'"quoted", comma',
]
FIELDS = "id sha256 text speaker role at session ref private corrects derived_from attached_to name media encoding"


def described(archive):
    return [([getattr(one, name) for name in FIELDS.split()], archive.raw(one.id)) for one in archive.log(0)]


@pytest.fixture
def varied(archive, tmp_path):
    for data in AWKWARD:
        last = archive.capture(data)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG" + bytes(range(256)))
    archive.capture("with a photo", attach=[tmp_path / "photo.png"], at="2024-03-02T01:00+08:00", speaker="@mei")
    archive.capture("put right", corrects=last.id, private=True, session="=s", at="~2019")
    archive.capture("a paraphrase", derived_from=last.id)
    (tmp_path / "old.jsonl").write_text('{"id": "7", "text": "undated", "role": "assistant"}\n')
    archive.import_files(tmp_path / "old.jsonl")
    return archive


@pytest.mark.parametrize("name", ["all.jsonl", "all.csv"])
def test_an_export_imports_again_without_loss(varied, tmp_path, name):
    varied.export(tmp_path / name)
    fresh = Archive(tmp_path / "fresh")
    assert fresh.import_files(tmp_path / name).added == len(AWKWARD) + 5
    assert [one for one in described(fresh) if one not in described(varied)] == []
    assert fresh.validate().status == "clean"
    for archive in (fresh, varied):
        assert archive.import_files([tmp_path / name, tmp_path / "old.jsonl"]).added == 0


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_export_through_a_pipe_loses_nothing_either(varied, tmp_path, pu, format):
    piped = pu("export", "--format", format).stdout
    pu("--home", tmp_path / "fresh", "import", "-", stdin=piped)
    assert sorted(map(repr, described(Archive(tmp_path / "fresh")))) == sorted(map(repr, described(varied)))


def test_no_cell_begins_like_a_formula(varied, tmp_path):
    varied.export(tmp_path / "all.csv")
    text = (tmp_path / "all.csv").read_bytes().decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline="")) for cell in row]
    assert "'-1+2" in cells
    assert [cell for cell in cells if cell.lstrip(" ").startswith(("=", "+", "-", "@"))] == []


def test_a_forgotten_capture_does_not_come_back_from_an_export(archive, tmp_path):
    secret = archive.capture("a secret")
    archive.export(tmp_path / "all.jsonl")
    archive.forget(secret.id, apply=True)
    assert archive.import_files(tmp_path / "all.jsonl").reasons == {"forgotten": 1}


def test_an_edited_row_is_a_correction_and_not_the_old_capture(archive, tmp_path):
    old = archive.capture("teh words")
    archive.export(tmp_path / "all.jsonl")
    (tmp_path / "all.jsonl").write_text((tmp_path / "all.jsonl").read_text().replace("teh", "the"))
    assert "differ" in archive.import_files(tmp_path / "all.jsonl").notices[0]
    assert [(one.text, one.corrects) for one in archive.log()] == [("teh words", None), ("the words", old.id)]


def test_an_export_never_overwrites_unasked_and_can_leave_out_what_is_private(archive, tmp_path, pu):
    archive.capture("open")
    archive.capture("hidden", private=True)
    (tmp_path / "mine.jsonl").write_text("precious")
    with pytest.raises(PuError, match="--force"):
        archive.export(tmp_path / "mine.jsonl")
    pu("export", tmp_path / "mine.jsonl", "--force", "--no-private")
    assert json.loads((tmp_path / "mine.jsonl").read_text())["text"] == "open"


def test_every_link_in_the_markdown_folder_leads_somewhere_and_words_stay_text(archive, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    said = archive.capture("<script>x</script> Mei [[Nowhere]] works at A/B", attach=[tmp_path / "photo.png"])
    for name in ("A/B", "a b", "../../up", "CON", "Index"):
        archive.add_entity(name)
    archive.set("Mei", "employer", "A/B", sources=[(said.id, "works at A/B")])
    archive.link("Mei", "../../up", "knows")
    archive.export(tmp_path / "vault")
    pages = {page.stem: page.read_text() for page in (tmp_path / "vault").rglob("*.md")}
    assert len({name.casefold() for name in pages}) == 8
    assert "- **employer**: A/B ([[A B]])" in pages["Mei"]
    targets = {file.name for file in (tmp_path / "vault").rglob("*.png")} | set(pages)
    for page, block in re.findall(r"\[\[([^\]|#]+)(?:#(\^\w+))?", "".join(pages.values())):
        assert page in targets
        assert not block or block in pages[page]
    assert "<script" not in "".join(pages.values())


def test_followups_become_calendar_events(archive, pu, clock):
    clock("2024-01-01T00:00:00Z")
    rent = archive.add_followup("Rent; flat 3, 北京\nEND:VEVENT " + "长" * 40, "2024-01-31", every="month")
    archive.close_followup(archive.add_followup("done with", "2024-01-02").id)
    data = pu("export", "--format", "ics").stdout
    assert max(map(len, data.split(b"\r\n"))) <= 75
    assert data.replace(b"\r\n ", b"").decode().split("\r\n")[3:] == [
        "BEGIN:VEVENT",
        f"UID:{rent.id}@pu",
        "DTSTAMP:20240101T000000Z",
        "DTSTART;VALUE=DATE:20240131",
        "DTEND;VALUE=DATE:20240201",
        "RRULE:FREQ=MONTHLY;INTERVAL=1;BYMONTHDAY=28,29,30,31;BYSETPOS=-1",
        "SUMMARY:Rent\\; flat 3\\, 北京\\nEND:VEVENT " + "长" * 40,
        "TRANSP:TRANSPARENT",
        "END:VEVENT",
        "END:VCALENDAR",
        "",
    ]
