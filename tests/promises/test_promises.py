"""The two promises: a program written against a release keeps working, and an archive that one wrote still opens."""

import json
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from promises import sample, surface

from pu import Archive
from pu.model.bodies import SHAPES
from pu.store import lines

FORMATS = sorted(sample.FIXTURES.glob("format-*"))


def missing(promised, found, path=""):
    """Where `found` fails to say what `promised` does. It may have more keys, but not more fields or items."""
    if (
        isinstance(promised, dict)
        and isinstance(found, dict)
        and (not path.endswith(".fields") or promised.keys() == found.keys())
    ):
        return [
            fault for key in promised for fault in missing(promised[key], found.get(key, "absent"), f"{path}.{key}")
        ]
    if isinstance(promised, list) and isinstance(found, list) and len(promised) == len(found):
        return [fault for old, new in zip(promised, found, strict=True) for fault in missing(old, new, path + "[]")]
    return [] if promised == found else [f"{path}: {promised!r} became {found!r}"]


def test_an_added_key_is_no_break_but_any_other_difference_is():
    assert missing({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}) == []
    for changed in ({"a": [{"b": 2}]}, {"a": [{}]}, {"a": []}, {"a": [{"b": 1}, {"b": 1}]}):
        assert missing({"a": [{"b": 1}]}, changed)


def test_every_public_name_flag_key_tool_and_route_is_still_there_and_is_recorded():
    promised, found = surface.recorded(), surface.current()
    assert sorted(promised - found) == [], "These were promised."
    assert sorted(found - promised) == [], "Record these: python -m tests.promises.surface"


def test_the_current_format_has_a_sample_with_every_type_of_record():
    """A type that was added after the format's own sample has one beside it, named for what it holds."""
    samples = [sample.FIXTURES / f"format-{lines.VERSION}/archive", *sample.FIXTURES.glob("added-*/archive")]
    ledger = b"".join((folder / "memory/ledger-000001.jsonl").read_bytes() for folder in samples)
    records = [record for line in ledger.split(b"\n")[:-1] for record in json.loads(line)["records"]]
    assert None in records
    assert {record["type"] for record in records if record} == set(SHAPES)


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
@pytest.mark.parametrize("way", ["as it is", "restored"])
def test_a_released_archive_opens_whole_and_takes_more(released, way, home, clock):
    clock(sample.NOW)
    archive = Archive(home)
    if way == "restored":
        archive.restore(released / "snapshot.zip", apply=True)
    else:
        shutil.copytree(released / "archive", home)
    golden = json.loads((released / "golden.json").read_bytes())
    assert {capture.id: archive.raw(capture.id).hex() for capture in archive.log(0)} == golden["raw"]
    with ThreadPoolExecutor(2) as pool:
        outputs = pool.map(lambda command: sample.output(home, command.split()), golden["outputs"])
        assert missing(golden["outputs"], dict(zip(golden["outputs"], outputs, strict=True))) == []
    assert archive.ask("母亲").hits[0].text == "我妈下周来"
    assert archive.capture(b"raw \xff\x00 bytes\r\n", key="first").id in golden["raw"]
    (home / "again.jsonl").write_text('{"id": 0, "text": "kept one"}\n{"id": 1, "text": "forgotten"}\n')
    assert archive.import_files(home / "again.jsonl").reasons == {"already imported": 1, "forgotten": 1}
    archive.confirm(archive.pending()[0].id)
    assert archive.validate().status == "clean"


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_a_released_snapshot_can_be_pulled_and_its_own_program_still_runs(released, archive, tmp_path):
    golden = json.loads((released / "golden.json").read_bytes())
    archive.pull(released / "snapshot.zip")
    assert {capture.id: archive.raw(capture.id).hex() for capture in archive.log(0)} == golden["raw"]
    with zipfile.ZipFile(released / "snapshot.zip") as snapshot:
        program = snapshot.extract("pu.pyz", tmp_path)
    command = [sys.executable, program, "--home", tmp_path / "new", "restore", released / "snapshot.zip", "--apply"]
    subprocess.run(command, check=True, capture_output=True)
    assert len(Archive(tmp_path / "new").log(0)) == len(golden["raw"])


def test_released_decisions_on_suggestions_still_hold(archive, home, clock):
    """The sample has three notes. A relation and a city were accepted, and a city and an entity dismissed."""
    clock(sample.NOW)
    shutil.copytree(sample.FIXTURES / "added-suggestions/archive", home)
    assert [one.value for one in archive.suggest(kind="field").suggestions] == ["peanuts"]
    assert archive.suggest(kind="relation").suggestions == []
    assert [one.entity for one in archive.suggest(kind="entity").suggestions] == ["Berlin"]
    assert archive.replay("me").entities[0].fields["city"].value == "Berlin"
    assert archive.validate().status == "clean"
