"""The list inside a snapshot: which archive it is of, how far the ledger goes, and each file's size and hash."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from pu.model.errors import StorageError, quoted
from pu.model.time import stamp, unstamp
from pu.store.lines import Head

NAME = "manifest.json"
CODE = "pu.pyz"
README = "README.txt"
VERSION = 1
HASH_DIGITS = 64
_ID_DIGITS = 20
_ALLOWED = re.compile(r"memory/ledger-[0-9]{6}\.jsonl|sources/([0-9a-f]{2})/\1[0-9a-f]{62}|pu\.pyz|README\.txt")


class ListedFile(NamedTuple):
    size: int
    sha256: str


class Manifest(NamedTuple):
    archive: str  # The id of its `archive` record.
    created: int
    pu: str  # The version that wrote it.
    head: Head
    tombstones: list[str]  # Their ids.
    files: dict[str, ListedFile]  # By member, which is a file's path in the zip.

    @property
    def segments(self) -> list[str]:
        """The members that make up the ledger, in order."""
        return sorted(filter(is_segment, self.files))

    @property
    def blobs(self) -> list[str]:
        """The names of its blobs."""
        return [blob_name(member) for member in self.files if is_blob(member)]


def is_segment(member: str) -> bool:
    return member.startswith("memory/")


def is_blob(member: str) -> bool:
    return member.startswith("sources/")


def is_data(member: str) -> bool:
    """Whether a member is part of the archive, as the program and the README are not."""
    return is_segment(member) or is_blob(member)


def blob_member(name: str) -> str:
    return f"sources/{name[:2]}/{name}"


def blob_name(member: str) -> str:
    return member[-HASH_DIGITS:]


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
    opening = json.dumps(about).removesuffix("}")
    rows = ",\n".join(f'"{member}": {json.dumps(listed._asdict())}' for member, listed in manifest.files.items())
    return f'{opening}, "files": {{\n{rows}\n}}}}\n'.encode()


def decode(data: bytes) -> Manifest:
    """Raises ValueError unless it is well formed and lists only files that pu writes.

    The error's text completes a sentence that begins "its manifest".
    """
    try:
        manifest = _parse(data)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise ValueError("is malformed") from error
    for member, listed in manifest.files.items():
        if not _ALLOWED.fullmatch(member):
            raise ValueError(f"lists {quoted(member)}, which is no part of a snapshot")
        if is_blob(member) and blob_name(member) != listed.sha256:
            raise ValueError(f"gives {member} a hash that is not its name")
    if not manifest.segments or not manifest.head.seq:
        raise ValueError("lists no ledger")
    return manifest


def _parse(data: bytes) -> Manifest:
    found = json.loads(data.decode("utf-8-sig"), object_pairs_hook=_without_repeats)
    version = _count(found["snapshot"])
    if version != VERSION:
        cause = f"This snapshot has format version {version}, and this pu reads version {VERSION}."
        hint = "Upgrade pu, or unzip it and run the pu.pyz inside."
        raise StorageError("unknown-format", cause, hint, version=version)
    head = found["head"]
    return Manifest(
        archive=_hex(found["archive"], _ID_DIGITS),
        created=unstamp(found["created"]),
        pu=_text(found["pu"]),
        head=Head(_count(head["seq"]), _hex(head["hash"], HASH_DIGITS), unstamp(head["time"])),
        tombstones=[_hex(id, _ID_DIGITS) for id in found["tombstones"]],
        files={
            member: ListedFile(_count(row["size"]), _hex(row["sha256"], HASH_DIGITS))
            for member, row in found["files"].items()
        },
    )


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) != len(pairs):
        raise ValueError("a key is repeated")
    return found


def _count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("not a count")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("not text")
    return value


def _hex(value: object, digits: int) -> str:
    text = _text(value)
    if len(text) != digits or text.strip("0123456789abcdef"):
        raise ValueError("not hex")
    return text
