"""A small archive with many kinds of record, for harnesses to start from, and a folder for each try."""

import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from running import contents

from pu import Archive

LEDGER = "memory/ledger-000001.jsonl"


@contextmanager
def folder(files=None):
    with tempfile.TemporaryDirectory() as name:
        for path, data in (files or {}).items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            Path(name, path).write_bytes(data)
        yield Path(name)


@cache
def files():
    """Its ledger and blobs, by path."""
    with folder({"chat.jsonl": b'{"text": "Mei moved to Oslo in 2019", "speaker": "Bo"}\n'}) as root:
        archive = Archive(root / "archive")
        said = archive.capture("Mei works at Acme. 小梅住在北京。", session="s", at="2024-03-01", key="k")
        archive.capture("Mei works at Initech", corrects=said.id, attach=[root / "chat.jsonl"])
        archive.add_entity("Mei", type="person", aliases=["小梅"])
        archive.add_entity("May")
        archive.set("Mei", "employer", "Acme", since="2020")
        archive.set("Mei", "employer", "Initech", since="2024-03", yes=True)
        archive.assert_("May", "met Mei", about=["Mei"], on="2019")
        archive.flag("Mei", "may have left", field="employer")
        archive.link("Mei", "me", "knows")
        archive.revert(archive.sql("SELECT id FROM claims LIMIT 1").rows[0]["id"])
        archive.merge("May", "Mei")
        archive.alias_field("employer", "company")
        archive.set_policy("L2_FORM", True)
        archive.add_followup("call Mei", "2024-04-01", about=["Mei"], every="2 weeks")
        archive.close_followup(archive.followups()[0].id)
        archive.add_words("Sekiro", "只狼")
        archive.feedback(said.id, "helpful", "that is it")
        archive.undo_import(archive.import_files([root / "chat.jsonl"]).batch)
        archive.forget(archive.capture("a regret").id, apply=True)
        return {path: data for path, data in contents(root / "archive").items() if path == LEDGER or "sources" in path}
