import json

import pytest
from reader_stories import SAMPLES, items, notices, rows, skipped

from pu.importers.formats import markdown, text
from pu.importers.reader_types import ReadOptions
from pu.importers.readers.source import bytes_source, file_source
from pu.model.errors import PuError

VAULT = SAMPLES / "markdown" / "vault"


def folder(files, **options):
    sources = {path: bytes_source(path, data if type(data) is bytes else data.encode()) for path, data in files.items()}
    return [
        item for reading in markdown.folder_notes("root", sources, ReadOptions(**options)) for item in reading.items
    ]


def test_the_sample_vault_is_the_same_bare_wrapped_in_a_folder_or_one_note_at_a_time():
    files = {path.relative_to(VAULT).as_posix(): path.read_bytes() for path in VAULT.rglob("*") if path.is_file()}
    expected = json.loads((VAULT.parent / "expected.json").read_bytes())
    expected = [(row["file"].removeprefix("vault/"), row["at"], row["text"]) for row in expected]
    found = folder(files)
    assert (rows(found, "ref", "at", "text"), skipped(found)) == (expected, ["empty", "template"])
    assert folder({f"vault/{path}": data for path, data in files.items()}) == found
    alone = [item for ref, _, _ in expected for item in markdown.read(file_source(str(VAULT / ref)), ReadOptions())]
    assert rows(alone, "ref", "at", "text") == expected


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("2026_03_04.md", ""),
        ("202603041230 Bees.md", ""),
        ("Call 2026.3.4.txt", ""),
        ("2026/03/04.md", ""),
        ("March 4th, 2026.md", ""),
        ("4 Mar 2026.md", ""),
        ("Daily/04-03-2026.md", "DD-MM-YYYY"),
        ("2026/March/Wed 4.md", "YYYY/MMMM/ddd D"),
        ("Day 260304.md", "[Day] YYMMDD"),
    ],
)
def test_a_note_is_dated_by_its_path(path, pattern):
    found = folder({path: "Bees.", ".obsidian/daily-notes.json": json.dumps({"format": pattern})})
    assert rows(found, "at") == [("2026-03-04",)]


def test_an_ambiguous_name_is_settled_by_its_neighbours_or_by_the_flag():
    with pytest.raises(PuError, match=r"04-03-2026\.md: .*--date-order"):
        folder({"04-03-2026.md": "a"})
    assert rows(folder({"04-03-2026.md": "a"}, date_order="mdy"), "at") == [("2026-04-03",)]
    assert rows(folder({"04-03-2026.md": "a", "14-03-2026.md": "b"}), "at") == [("2026-03-04",), ("2026-03-14",)]


def test_words_between_two_rules_are_not_front_matter():
    note = "---\nA poem\nabout: bees\n---\nEnd"
    assert rows(items(markdown, note), "text") == [(note,)]
    note = "---\ntags:\n  - a\nDate Created: '[[2026-03-04]]'\n---\nEnd"
    assert rows(items(markdown, note), "at", "text") == [("2026-03-04", "End")]
    assert rows(items(text, note), "at", "text") == [(None, note)]


def test_a_date_that_cannot_be_read_is_reported_and_the_note_is_kept():
    found = items(markdown, "---\ndate: 31 Smarch\n---\nBees.")
    assert rows(found, "at", "text") == [(None, "Bees.")]
    assert "'31 Smarch' cannot be read" in notices(found)[0]


def test_a_named_encoding_does_not_garble_the_notes_that_are_in_utf8():
    found = folder({"a.md": "Привет".encode("cp1251"), "b.md": "Привет"}, encoding="cp1251")
    assert rows(found, "text") == [("Привет",), ("Привет",)]
