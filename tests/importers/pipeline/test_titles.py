"""A note is found by its name, title and tags, which stay apart from its words wherever it goes."""

import json
import zipfile

import pytest

from pu import Archive
from pu.agent.mcp import format_record
from pu.agent.mcp.layout import StoredText
from pu.importers.pipeline import prepare
from pu.text.front_matter import split_front_matter, title_in_path

BOILER = "---\ntitle: Boiler warranty\ncreated: 2025-07-22 23:30:00Z\ntags: [plumbing]\n---\n\nRuns out in May.\n"
DAY_ONE = {"entries": [{"uuid": "A1", "creationDate": "2026-03-01T01:00:00Z", "text": "Cold.", "tags": ["swimming"]}]}
JRNL = {"entries": [{"title": "Wet.", "body": "Very.", "date": "2026-03-01", "time": "09:00", "tags": ["@rowing"]}]}
FILES = {
    "Dentist.md": "Dr Lee, 555-0101, Tuesdays only.",
    "scan_receipt.md": BOILER,
    "护照.txt": "在抽屉里",
    "Journal.json": json.dumps(DAY_ONE),
    "jrnl.json": json.dumps(JRNL),
}
FOUND_BY = {
    "dentist": ("Dr Lee, 555-0101, Tuesdays only.", "Dentist", [], "Dentist.md"),
    "护照": ("在抽屉里", "护照", [], "护照.txt"),
    "swimming": ("Cold.", None, ["swimming"], None),
    "rowing": ("Wet.\nVery.", None, ["@rowing"], None),
} | dict.fromkeys(
    ["when does the boiler warranty end?", "plumbing", "receipt"],
    ("Runs out in May.", "Boiler warranty", ["plumbing"], "scan_receipt.md"),
)


def written(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return root


def first_hits(archive):
    hits = {question: archive.ask(question).hits[0] for question in FOUND_BY}
    return {question: (hit.text, hit.title, hit.tags, hit.file_name) for question, hit in hits.items()}


def texts(archive):
    return sorted(capture.text for capture in archive.log() if not capture.corrected_by)


@pytest.fixture
def notes(tmp_path):
    return written(tmp_path / "v", FILES)


def test_notes_are_found_by_name_title_and_tag(archive, notes, pu):
    archive.import_files(notes)
    assert first_hits(archive) == FOUND_BY
    heading, words = pu("ask", "plumbing").out.splitlines()[:2]
    assert heading.endswith("[Boiler warranty]  scan_receipt.md  tags: plumbing")
    assert words == "  Runs out in May."
    line = format_record.hit(archive.ask("plumbing").hits[0])[0]
    quoted = [part for part in line if isinstance(part, StoredText)]
    assert quoted == ["Boiler warranty", "scan_receipt.md", "plumbing", "Runs out in May."]


def test_captures_that_were_stored_without_titles_get_them_from_the_originals(archive, notes, home, monkeypatch):
    make_row = prepare._Preparer._row

    def as_the_first_release(*args):
        row = make_row(*args)
        for field in ("title", "tags", "file_name", "path_hash"):
            row.fields.pop(field, None)
        return row

    with monkeypatch.context() as patch:
        patch.setattr(prepare._Preparer, "_row", as_the_first_release)
        archive.import_files(notes)
    assert b"plumbing" not in (home / "memory" / "ledger-000001.jsonl").read_bytes()
    archive.reindex()
    assert first_hits(archive) == FOUND_BY
    assert archive.import_files(notes).added == 0
    written(notes, {"Dentist.md": "Moved away."})
    archive.import_files(notes)
    assert [hit.text for hit in archive.ask("dentist").hits] == ["Moved away."]


@pytest.mark.parametrize("way", ["pull", "jsonl", "csv"])
def test_titles_travel(archive, notes, home, tmp_path, pu, way):
    archive.import_files(notes)
    other = Archive(tmp_path / "other")
    if way == "pull":
        other.pull(home)
    else:
        pu("export", tmp_path / f"out.{way}")
        other.import_files(tmp_path / f"out.{way}")
    assert first_hits(other) == FOUND_BY
    assert other.import_files(notes).added == 0


def test_a_title_is_forgotten_with_its_note(archive, notes, home, pu):
    archive.import_files(notes)
    pu("forget", "--apply", archive.ask("plumbing").hits[0].id)
    assert archive.import_files(notes).added == 0
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()
    assert b"dentist" in stored
    assert [word for word in (b"boiler", b"plumb", b"receipt") if word in stored] == []


def test_a_private_name_in_a_title_or_tag_hides_the_note_from_agents(archive, tmp_path, pu):
    files = {"Mirabel.md": "Kayak on Sunday.", "b.md": "---\ntags: mirabel\n---\nKayak hire.", "c.md": "Kayak paint."}
    archive.import_files(written(tmp_path / "v", files))
    pu("entity", "add", "Mirabel", "--private")
    assert len(archive.ask("kayak").hits) == 3
    assert [hit.text for hit in archive.for_agent().ask("kayak").hits] == ["Kayak paint."]


def test_an_edit_keeps_the_title_and_a_new_tag_makes_one_new_version(archive, notes):
    archive.import_files(notes)
    written(notes, {"scan_receipt.md": BOILER.replace("plumbing", "plumbing, cellar")})
    assert [archive.import_files(notes).added for _ in range(2)] == [1, 0]
    (hit,) = archive.ask("plumbing").hits
    archive.edit(hit.id, "Runs out in June.")
    assert [(hit.text, hit.title) for hit in archive.ask("cellar").hits] == [("Runs out in June.", "Boiler warranty")]


@pytest.mark.parametrize(
    ("front_matter", "title", "tags"),
    [
        ("---\ntitle: 'It''s #1: a'  # why\ntags:\n  - a b\n  - '#c'\n---\n", "It's #1: a", ["a b", "c"]),
        ('+++\ntitle = "A \\"b\\""\ntags = [\n  "x, y",\n  "z",\n]\n+++\n', 'A "b"', ["x, y", "z"]),
        ("---\nTitle: >-\n  Two\n  lines\ntags: #a, b # c\naliases: ['[[D]]']\n---\n", "Two lines", ["a", "b", "D"]),
        ("---\n标题: 体检\n标签: 健康，医院\n---\n", "体检", ["健康", "医院"]),
        ("---\ntitle:\ntags: null\nseo:\n  title: no\n---\n", None, []),
    ],
)
def test_the_ways_of_writing_a_title_and_tags(front_matter, title, tags):
    front, _ = split_front_matter(front_matter)
    assert (front.title(), front.tags()) == (title, tags)


def test_what_programs_add_to_a_file_name_is_no_part_of_the_title():
    names = ["pages/Bees___Hive%3F.md", f"Trip {'ab' * 16}.md", "2024_03_15.md"]
    assert list(map(title_in_path, names)) == ["Bees/Hive?", "Trip", None]


def test_a_note_of_only_properties_keeps_them_as_its_text(archive, tmp_path):
    files = {
        "Ida.md": "---\nbirthday: 1984-06-21\nphone: 555-0101\n---\n",
        "New.md": "---\ndate: 2026-03-01\na:\n---\n",
    }
    assert archive.import_files(written(tmp_path / "v", files)).reasons == {"empty": 1}
    assert [hit.text for hit in archive.ask("Ida").hits] == ["birthday: 1984-06-21\nphone: 555-0101"]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("folders", [("work", "home"), ("work/notes", "home/notes")])
def test_only_a_note_from_the_same_place_is_replaced(archive, tmp_path, folders, together):
    def vault(folder, task):
        files = {"2024-03-15.md": f"# Daily\n## Tasks\n- {task}\n## Notes", ".obsidian/app.json": "{}"}
        return written(tmp_path / folder, files)

    vaults = [vault(folders[0], "renew the forklift licence"), vault(folders[1], "buy cat food")]
    for paths in [vaults] if together else [vaults[:1], vaults[1:]]:
        archive.import_files(paths)
    assert len(texts(archive)) == 2
    archive.import_files(vault(folders[0], "book the van") / "2024-03-15.md")
    assert [text.split("\n")[2] for text in texts(archive)] == ["- book the van", "- buy cat food"]


def test_a_logseq_graph_gives_its_org_pages_and_not_its_backups_or_empty_days(archive, tmp_path):
    files = {
        "logseq/config.edn": "{}",
        "logseq/bak/journals/2024_03_15/2024-04-01T10_00_00.000Z.Desktop.md": "- deleted words",
        "logseq/version-files/local/pages/a/2024-04-01.md": "- older words",
        "journals/2024_03_16.md": "-",
        "journals/2024_03_15.md": "- new words",
        "journals/2020_03_15.org": "* old org day",
        "journals/2020_03_16.org": "*\n",
    }
    archive.import_files(written(tmp_path / "g", files))
    found = sorted((capture.at.iso(), capture.text) for capture in archive.log())
    assert found == [("2020-03-15", "* old org day"), ("2024-03-15", "- new words")]


def keep_note(**fields):
    times = {"userEditedTimestampUsec": 1710493445000000, "createdTimestampUsec": 1710493445000000}
    return json.dumps({"color": "DEFAULT", "isTrashed": False} | fields | times)


@pytest.mark.parametrize("side_files", [["Keep/Labels.txt"], ["Notizen/Seeds.html", "Notizen/Etiketten.txt"]])
def test_keep_is_the_same_as_a_folder_a_zip_or_one_file(archive, tmp_path, side_files):
    folder = side_files[0].partition("/")[0]
    files = dict.fromkeys(side_files, "garden") | {
        f"{folder}/Seeds.json": keep_note(textContent="Sow beans in May", title="Seeds", labels=[{"name": "garden"}]),
        f"{folder}/Call Ida.json": keep_note(textContent="", title="Call Ida"),
        f"{folder}/Link.json": keep_note(title="", annotations=[{"url": "https://example.org/a", "title": "Theirs"}]),
        f"{folder}/Old.json": keep_note(textContent="Thrown away", isTrashed=True),
        f"{folder}/Photo.json": keep_note(textContent="", attachments=[{"filePath": "a.png"}]),
    }
    takeout = written(tmp_path / "Takeout", files)
    with zipfile.ZipFile(tmp_path / "takeout-001.zip", "w") as packed:
        for path, text in files.items():
            packed.writestr(f"Takeout/{path}", text)
    ways = (takeout, tmp_path / "takeout-001.zip", takeout / folder / "Seeds.json")
    assert [archive.import_files(path).added for path in ways] == [3, 0, 0]
    assert [(hit.text, hit.title) for hit in archive.ask("garden").hits] == [("Sow beans in May", "Seeds")]
    archive.import_files(written(tmp_path / "later", {"Seeds.json": keep_note(textContent="Peas", title="Seeds")}))
    assert texts(archive) == ["Call Ida", "Peas", "https://example.org/a"]
