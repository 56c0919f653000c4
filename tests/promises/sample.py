"""An archive that uses every type of record, and the commands whose output is kept for it.

    python -m tests.promises.sample

writes tests/fixtures/format-N/ for the current format. That folder is never written again: a released archive must
open as it is.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pu
from pu.store import lines

FIXTURES = Path(__file__).parents[1] / "fixtures"
NOW = "2025-06-01T12:00:00Z"
READS = [
    "log -n 0",
    "log -n 0 --as-of 2024-01-15",
    "replay",
    "replay --on 2020",
    "replay --as-of 2024-02-15",
    "replay --changed-since 2024-02-15",
    "history Mei",
    "history me",
    "timeline",
    "pending",
    "policy",
    "entity list",
    "entity show Mei",
    "card me Mei",
    "followup list --all",
    "followup due",
    "lexicon list",
    "check",
    "validate",
]


def output(home, command):
    environment = os.environ | {"PU_HOME": str(home), "PU_NOW": NOW, "TZ": "UTC"}
    done = subprocess.run(
        [sys.executable, "-m", "pu", "--json", *command], env=environment, capture_output=True, cwd=FIXTURES.parents[1]
    )
    return json.loads(done.stdout)


def _at(day):
    os.environ["PU_NOW"] = f"{day}T09:00:00Z"


def _words(archive, scratch):
    _at("2024-01-01")
    archive.capture(b"raw \xff\x00 bytes\r\n", key="first")
    archive.capture("sixteen bits".encode("utf-16"), at="~2019", private=True)
    (scratch / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    photo = archive.attachments(
        archive.capture("我妈下周来", attach=[scratch / "photo.png"], at="2024-01-01T17:00+08:00").id
    )[0]
    archive.capture("a small picture", derived_from=photo.id)
    archive.capture("the words", corrects=archive.capture("teh words").id)
    archive.close(archive.capture("nothing much", session="s1").id, "nothing new")
    archive.hear(archive.consider("My sister's password is hunter2!x9", session="s1", ref="p1"))
    rows = [{"id": n, "text": text, "at": "2023-05-01"} for n, text in enumerate(["kept one", "forgotten", "kept two"])]
    archive.import_files(io.BytesIO(json.dumps(rows).encode()))
    (scratch / "note.md").write_text("A note on bees")
    archive.import_files(scratch / "note.md")
    archive.undo_import(archive.import_files(io.BytesIO(b'{"text": "undone"}')).batch)
    (scratch / "card.vcf").write_text("BEGIN:VCARD\nVERSION:3.0\nFN:Tom Reed\nORG:Acme\nEND:VCARD\n")
    archive.import_files(scratch / "card.vcf")
    archive.import_files(scratch / "note.md", private=True)
    archive.edit(archive.capture("on second thoughts").id, private=True)
    archive.forget(archive.log(grep="forgotten")[0].id, apply=True)


def _facts(archive):
    _at("2024-02-01")
    said = archive.capture("Mei is a product manager, and she plays go.").id
    archive.add_entity("Mei", type="person", aliases=["小梅"])
    archive.set("Mei", "role", "product manager", since="2019", sources=[(said, "product manager")])
    archive.set("Mei", "职位", "product manager")
    archive.assert_("me", "met Mei", about=["Mei"], on="~2018", phase="work", salience=3)
    both = [(said, "plays go"), (archive.capture("Mei won at go again.").id, "won at go")]
    archive.assert_("Mei", "is competitive", layer="hypothesis", sources=both, against=[said])
    archive.note("Mei", "prefers mornings")
    archive.set("May", "car", "a red van")
    archive.set_type("May", "person")
    archive.link("me", "Mei", "friend")
    archive.set("Mei", "role", "astronaut")
    _at("2024-03-01")
    archive.merge("May", "Mei")
    archive.alias_field("car", "vehicle")
    archive.confirm(archive.set("Mei", "role", "CTO", since="2024-03").id)
    archive.reject(archive.set("Mei", "role", "chef").id, reason="a joke")
    archive.set("Mei", "vehicle", None, yes=True)
    archive.set("me", "city", "Berlin", corrects=archive.set("me", "city", "Berln").id, yes=True)
    archive.revert(archive.assert_("me", "plays Hades", footprint=True).id)
    archive.resolve(archive.flag("Mei", "settled doubt").id)
    archive.flag("Mei", "may have moved on", field="role")
    archive.set_policy("L2_FORM", True)
    archive.add_words("go", "围棋")
    archive.feedback(said, "helpful", "that is the one")
    archive.close_followup(archive.add_followup("call Mei", "2024-03-31", about=["Mei"], every="month").id)


def build(home, scratch):
    archive, other = pu.Archive(home), pu.Archive(scratch / "other")
    _words(archive, scratch)
    _facts(archive)
    _at("2025-05-20")
    other.pull(home)
    other.set("me", "city", "Rome", yes=True)
    archive.set("me", "city", "Paris", yes=True)
    archive.pull(other.path)
    archive.reweight(apply=True)
    return archive


def main():
    target = FIXTURES / f"format-{lines.VERSION}"
    with tempfile.TemporaryDirectory() as folder:
        archive = build(Path(folder, "archive"), Path(folder))
        target.mkdir()
        shutil.copy(archive.snapshot().path, target / "snapshot.zip")
        outputs = {command: output(archive.path, command.split()) for command in READS}
        raw = {capture.id: archive.raw(capture.id).hex() for capture in archive.log(0)}
        (target / "golden.json").write_text(
            json.dumps({"outputs": outputs, "raw": raw}, ensure_ascii=False, indent=0) + "\n", "utf-8"
        )
        shutil.copytree(
            archive.path, target / "archive", ignore=shutil.ignore_patterns("index.*", "*lock", "backups", "*.json")
        )


if __name__ == "__main__":
    main()
