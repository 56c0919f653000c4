"""What the tests of snapshots, restoring and repair share."""

import os
import warnings
import zipfile
from pathlib import Path

import pytest
from faults import write_rows
from running import contents

from pu import PuError
from pu.upkeep.backup import pyz

SECRET = "the safe's code is zanzibar"


@pytest.fixture(autouse=True)
def hurried(unsynced, monkeypatch):
    """In this process a snapshot carries a token in place of the program, which would be most of its bytes."""
    monkeypatch.setattr(pyz, "build", lambda: b"the program")


def fill(archive, folder):
    """Typed notes, an attachment, an import that shares one blob, and claims. Returns the imported secret."""
    archive.capture("I moved to Berlin.")
    Path(folder, "photo.png").write_bytes(b"\x89PNG" + bytes(range(256)))
    archive.capture("妈妈的照片", attach=[Path(folder, "photo.png")])
    archive.import_files(write_rows(Path(folder, "rows.jsonl"), ["green tea at four", SECRET, "a walk by the river"]))
    archive.set("Mei", "employer", "Acme")
    return next(capture for capture in archive.log(0) if capture.text == SECRET)


def data(home):
    """The ledger and the blobs."""
    return {name: held for name, held in contents(home).items() if name.startswith(("memory/ledger-", "sources/"))}


def holders(home, words):
    """The files under memory/ and sources/ that have these words."""
    return [name for name, held in contents(home).items() if words.encode() in held and not name.startswith("backups/")]


def backups(home):
    return sorted(os.listdir(Path(home, "backups")))


def members(path):
    with zipfile.ZipFile(path) as source:
        return {name: source.read(name) for name in source.namelist()}


def zipped(path, entries, method=zipfile.ZIP_DEFLATED):
    """A zip made by another program, from pairs of a name or ZipInfo and its bytes."""
    with warnings.catch_warnings(), zipfile.ZipFile(path, "w", method) as target:
        warnings.simplefilter("ignore")  # zipfile warns of a repeated name.
        for name, held in entries:
            target.writestr(name, held)
    return path


def refusal(job, *args, **options):
    with pytest.raises(PuError) as caught:
        job(*args, **options)
    return caught.value
