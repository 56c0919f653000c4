"""Labelled archives: a folder with messages.jsonl in the plain import form, and questions.jsonl with their evidence.

It may also have cues.jsonl, in which a model has written {"ref": ..., "cues": [...]} for each message.
"""

import json
import os
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import pu

NOTES = Path(__file__).with_name("notes")


def rows(path):
    return [json.loads(line) for line in Path(path).read_bytes().split(b"\n") if line]


def archives_in(sets):
    return [path.parent for folder in sets for path in sorted(Path(folder).glob("*/questions.jsonl"))]


def has_cues(folder):
    return (folder / "cues.jsonl").exists()


def apply_cues(archive, cues):
    ids = {capture.ref: capture.id for capture in archive.log(0)}
    if cues:
        result = archive.apply_derivation([{"capture": ids[row["ref"]], "cues": row["cues"]} for row in cues])
        assert not result.refused, result.refused


@contextmanager
def imported(*folders, cues=False):
    """The messages of these folders in a new archive, with the clock set to the day after the last of them."""
    os.environ["TZ"] = "UTC"
    time.tzset()
    last = max(message["at"] for folder in folders for message in rows(folder / "messages.jsonl"))
    os.environ["PU_NOW"] = f"{(datetime.fromisoformat(last) + timedelta(days=1)).isoformat()}Z"
    with tempfile.TemporaryDirectory() as home:
        archive = pu.Archive(home)
        for folder in folders:
            archive.import_files(folder / "messages.jsonl")
        if cues:
            apply_cues(archive, [row for folder in filter(has_cues, folders) for row in rows(folder / "cues.jsonl")])
        yield archive
