"""The list inside a snapshot: which archive it is of, how far the ledger goes, and each file's size and hash."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from pu.model.errors import StorageError, quoted
from pu.model.time import stamp, unstamp
from pu.store.lines import Head

NAME = "manifest.json"
CODE = "pu.pyz"
README = "README.txt"
VERSION = 1
_ALLOWED = re.compile(r"memory/ledger-[0-9]{6}\.jsonl|sources/([0-9a-f]{2})/\1[0-9a-f]{62}|pu\.pyz|README\.txt")


class Listed(NamedTuple):
    size: int
    sha256: str


class Manifest(NamedTuple):
    archive: str  # The id of its `archive` record.
    created: int
    pu: str  # The version that wrote it.
    head: Head
    tombstones: list[str]
    files: dict[str, Listed]

    @property
    def segments(self) -> list[str]:
        return sorted(name for name in self.files if name.startswith("memory/"))

    @property
    def blobs(self) -> list[str]:
        return [name[-64:] for name in self.files if name.startswith("sources/")]


def blob_member(name: str) -> str:
    return f"sources/{name[:2]}/{name}"


def encode(manifest: Manifest) -> bytes:
    """JSON with a line for each file."""
    head = manifest.head
    about = {
        "snapshot": VERSION,
        "archive": manifest.archive,
        "created": stamp(manifest.created),
        "pu": manifest.pu,
        "head": {"seq": head.seq, "hash": head.hash, "time": stamp(head.time)},
        "tombstones": manifest.tombstones,
    }
    rows = ",\n".join(f'"{name}": {json.dumps(listed._asdict())}' for name, listed in manifest.files.items())
    return f'{json.dumps(about)[:-1]}, "files": {{\n{rows}\n}}}}\n'.encode()


def decode(data: bytes) -> Manifest:
    """Raises ValueError, whose text completes "its manifest …", unless every name in it is one that pu writes."""
    try:
        found = json.loads(data.decode("utf-8-sig"), object_pairs_hook=_without_repeats)
        if _count(found["snapshot"]) != VERSION:
            cause = f"This snapshot has format version {found['snapshot']}, and this pu reads version {VERSION}."
            raise StorageError("unknown-format", cause, "Upgrade pu, or unzip it and run the pu.pyz inside.")
        head = found["head"]
        manifest = Manifest(
            _hex(found["archive"], 20),
            unstamp(found["created"]),
            found["pu"] + "",
            Head(_count(head["seq"]), _hex(head["hash"], 64), unstamp(head["time"])),
            [_hex(id, 20) for id in found["tombstones"]],
            {name: Listed(_count(row["size"]), _hex(row["sha256"], 64)) for name, row in found["files"].items()},
        )
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise ValueError("is malformed") from error
    for name, listed in manifest.files.items():
        if not _ALLOWED.fullmatch(name):
            raise ValueError(f"lists {quoted(name)}, which is no part of a snapshot")
        if name.startswith("sources/") and name[-64:] != listed.sha256:
            raise ValueError(f"gives {name} a hash that is not its name")
    if not manifest.segments or not manifest.head.seq:
        raise ValueError("lists no ledger")
    return manifest


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) != len(pairs):
        raise ValueError("a key is repeated")
    return found


def _count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("not a count")
    return value


def _hex(value: str, digits: int) -> str:
    if len(value) != digits or value.strip("0123456789abcdef"):
        raise ValueError("not hex")
    return value
