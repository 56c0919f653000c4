"""Who is taken for the owner, and the account of it that ends an import."""

import json

import pytest

CHAT = "speaker,at,text\nMei,2024-03-02 09:00,Landed.\nBen,2023-12-31,Go well.\nMei,,Thanks.\n"


def write(path, rows):
    path.write_text(json.dumps([{"text": f"{path.name} {number}", **row} for number, row in enumerate(rows)]))
    return path


def roles(archive):
    return [capture.role for capture in sorted(archive.log(0), key=lambda capture: capture.position)]


@pytest.mark.parametrize(
    ("speakers", "me", "expected"),
    [
        (["Mei", "Bo"], None, ["other", "other"]),
        (["Mei", "Bo"], "mei", ["user", "other"]),
        (["Mei", "MEI"], None, ["user", "user"]),
        (["Mei", "ChatGPT", "Gemini", "豆包"], None, ["user", "assistant", "assistant", "assistant"]),
        (["Claude", "Bo"], "Claude", ["user", "other"]),
        (["我", "阿青"], None, ["user", "other"]),
        ([None, "Bo"], None, ["user", "other"]),
        ([None, "Mei", "Bo"], "Mei", ["other", "user", "other"]),
    ],
)
def test_nobody_is_the_owner_by_default_where_several_speak(archive, tmp_path, speakers, me, expected):
    done = archive.import_files(write(tmp_path / "a.json", [{"speaker": name} for name in speakers]), me=me)
    assert roles(archive) == expected
    assert sum(one.messages for one in done.speakers if one.role == "user") == expected.count("user")


def test_speakers_are_counted_over_all_the_files_of_an_import(archive, tmp_path):
    days = [write(tmp_path / f"{name}.json", [{"from": name}]) for name in ("Mei", "Bo")]
    (notice,) = archive.import_files(days).notices
    assert roles(archive) == ["other", "other"]
    assert "--me with one of: 'Mei', 'Bo'" in notice


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{"Absender": "Ute"}, {"Absender": "Jo"}], [("Ute", "other"), ("Jo", "other")]),
        ([{"author": {"id": 1, "name": "Ute"}}, {"author": {"id": 2}}], [("Ute", "other"), ("2", "other")]),
        ([{"handle": "Jo", "is_from_me": flag} for flag in (True, 0)], [(None, "user"), ("Jo", "other")]),
        ([{"direction": "Incoming"}, {"direction": "Outgoing"}], [(None, "other"), (None, "user")]),
    ],
)
def test_other_ways_of_saying_who_spoke_are_read(archive, tmp_path, rows, expected):
    archive.import_files(write(tmp_path / "a.json", rows))
    assert [(capture.speaker, capture.role) for capture in archive.log()] == expected


def test_rows_that_were_imported_without_their_speakers_are_not_doubled(archive, tmp_path):
    (tmp_path / "a.csv").write_text("text\nHi\nHi\n")
    (tmp_path / "b.csv").write_text("nick,text\nUte,Hi\nJo,Hi\nJo,Hi\n")
    assert [archive.import_files(tmp_path / name).added for name in ("a.csv", "b.csv")] == [2, 1]


def test_a_name_that_had_no_effect_is_pointed_out(pu):
    assert "Nobody in stdin is called 'May'" in pu("import", "-", "--me", "May", stdin=CHAT).err
    assert "--me does not change messages" in pu("import", "-", "--me", "Mei", stdin=CHAT).err
    assert "--me was not used" in pu("import", "-", "--me", "Mei", stdin="[2024-03-01 09:00] Bees.\n").err


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_the_account_goes_to_stderr_and_a_pipe_gets_only_the_batch(pu, flags):
    done = pu("import", "-", "--me", "Ben", *flags, stdin=CHAT)
    assert done.err.splitlines()[-2:] == [
        "pu: Read as plain: 2023-12-31 to 2024-03-02, and 1 message with no date.",
        "pu: Speakers: Mei (2), Ben (1). Taken for you: Ben.",
    ]
    assert len(done.out.split()) == (0 if flags else 1)


def test_the_account_is_in_the_json_and_quiet_drops_it(pu):
    done = pu("import", "-", "--me", "Ben", "--json", stdin=CHAT).json
    assert {key: done[key] for key in ("first_at", "last_at", "undated", "owner")} == {
        "first_at": "2023-12-31",
        "last_at": "2024-03-02T09:00:00Z",
        "undated": 1,
        "owner": ["Ben"],
    }
    assert done["speakers"][0] == {"name": "Mei", "role": "other", "messages": 2}
    assert pu("import", "-", "--quiet", stdin="text\nHi\n").err == ""
