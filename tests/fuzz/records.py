"""Correctly hashed lines with any bodies, one JSON value a line, through the index and every fold."""

import json
from contextlib import suppress

from fuzz import sample

from pu import Archive
from pu.model.bodies import fault
from pu.model.errors import PuError
from pu.model.records import jsonable
from pu.store import lines

READS = [
    *[(name,) for name in ("log", "survey", "replay", "entities", "pending", "flags", "followups", "due", "brief")],
    *[(name,) for name in ("timeline", "lexicon", "policy", "imports", "status", "review", "reweight", "validate")],
    *[(name, "Mei") for name in ("ask", "trace", "entity", "history", "dossier", "remind")],
    ("card", "me", "Mei"),
    ("sql", "SELECT * FROM claims, fields"),
    ("set", "Mei", "employer", "Globex"),
]


def seeds():
    found = [body for line in sample.files()[sample.LEDGER].splitlines(True) for body in lines.decode(line).bodies]
    return [b"".join(json.dumps(body).encode() + b"\n" for body in found if body)]


def ledger_of(data):
    head, written = lines.Head(time=17 * 10**14), []
    for text in data.splitlines():
        with suppress(ValueError, RecursionError):
            body = json.loads(text)
            line, head = lines.encode(head.seq + 1, head.time + 1, head.hash, [body])
            written.append((line, body))
    return written


def check(data):
    written = ledger_of(data)
    sound = [body for _, body in written if fault(body) is None]
    with sample.folder(sample.files() | {sample.LEDGER: b"".join(line for line, _ in written)}) as root:
        archive = Archive(root)
        for name, *arguments in READS:
            with suppress(PuError):
                json.dumps(jsonable(getattr(archive, name)(*arguments)))
        for body in sound[len(data) % 5 :: 5]:
            with suppress(PuError):
                archive.show(body["id"])
        # No record, however odd, may stop new words from being kept.
        assert archive.raw(archive.capture("still here").id) == b"still here"
