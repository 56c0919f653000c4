"""One transaction as one line of the ledger: writing it, checking it, and rescuing what a damaged one still proves."""

import json
import re
from hashlib import sha256
from typing import NamedTuple

from pu.model.errors import StorageError
from pu.model.records import Body
from pu.model.time import stamp, unstamp

VERSION = 1
BLANK = b"null"
END = b"\t]}"
_OPENING = b'{"hash":"'
_HASHED_FROM = len(_OPENING) + 64 + 2
_RECORDS = b',"records":['
_BODY = b'{"type":"'
_HEADER = (
    rb'\{"hash":"([0-9a-f]{64})","v":1,"seq":([1-9][0-9]{0,14}),"time":"([-0-9T:.]{26}Z)",'
    rb'"prev":"([0-9a-f]{64})","digests":\["([0-9a-f",]+)"\],"records":\['
)


class Head(NamedTuple):
    """The last transaction of a ledger, or of the part that has been read."""

    seq: int = 0
    hash: str = "0" * 64
    time: int = 0


class Transaction(NamedTuple):
    head: Head
    prev: str
    digests: list[str]
    bodies: list[Body | None]  # None where a body was forgotten.


def on_one_line(text: str) -> str:
    """JSON with the characters escaped that some readers take for line ends."""
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def encode(seq: int, time: int, prev: str, bodies: list[Body]) -> tuple[bytes, Head]:
    encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    text = "\t".join(map(encoder.encode, bodies))  # JSON escapes every tab inside a string.
    stored = on_one_line(text).encode().split(b"\t")
    digests = '","'.join([sha256(body).hexdigest() for body in stored])
    header = f'"v":{VERSION},"seq":{seq},"time":"{stamp(time)}","prev":"{prev}","digests":["{digests}"]'.encode()
    digest = sha256(header).hexdigest()
    return _join(b'%s%s",%s%s' % (_OPENING, digest.encode(), header, _RECORDS), stored), Head(seq, digest, time)


def _join(header: bytes, stored: list[bytes]) -> bytes:
    return header + b"\t" + b",\t".join(stored) + END + b"\n"


def _split(line: bytes) -> tuple[bytes, list[bytes]]:
    header, _, rest = line.partition(b"\t")
    return header, rest[: -len(END) - 1].split(b",\t")


def _header_holds(header: bytes) -> bool:
    return (
        header[len(_OPENING) : _HASHED_FROM - 2] == sha256(header[_HASHED_FROM : -len(_RECORDS)]).hexdigest().encode()
    )


def decode(line: bytes) -> Transaction | None:
    """The transaction in a line that ends with its newline, or None if any byte of the line is wrong."""
    header, stored = _split(line)
    fields = re.fullmatch(_HEADER, header)
    if not fields:
        _refuse_other_version(header)
        return None
    digest, seq, time, prev, listed = (field.decode() for field in fields.groups())
    digests = listed.split('","')
    if not line.endswith(END + b"\n") or len(digests) != len(stored) or not _header_holds(header):
        return None
    if any(body != BLANK and sha256(body).hexdigest() != sum_ for body, sum_ in zip(stored, digests, strict=True)):
        return None
    try:
        bodies = json.loads((b"[" + b",".join(stored) + b"]").decode())
        head = Head(int(seq), digest, unstamp(time))
    except (ValueError, RecursionError):
        return None
    return Transaction(head, prev, digests, bodies) if len(bodies) == len(digests) else None


def _refuse_other_version(header: bytes) -> None:
    found = re.match(rb'\{(?:"hash":"[0-9a-f]*",)?"v":([0-9]{1,9})[,}]', header)
    if found and int(found[1]) != VERSION:
        # A line that holds once its version reads 1 is this format with a damaged digit.
        mended = header[: found.start(1)] + b"%d" % VERSION + header[found.end(1) :]
        if not _header_holds(mended):
            raise StorageError(
                "unknown-format",
                f"This archive has format version {int(found[1])}, and this pu reads version {VERSION}.",
                "Upgrade pu.",
            )


def salvage(damaged: bytes, head: Head) -> list[Transaction]:
    """From damaged lines that follow `head`, every body that still matches a digest beside it."""
    rescued = []
    for piece in damaged.split(_OPENING):
        header, *candidates = piece.split(_BODY)
        listed = {digest.decode() for digest in re.findall(rb"[0-9a-f]{64}", header)}
        if not listed:
            continue
        proven = dict(filter(None, (_proven(_BODY + candidate, listed) for candidate in candidates)))
        claimed = re.search(rb"[0-9a-f]{64}", header[:_HASHED_FROM])
        digest = claimed[0].decode() if claimed else sha256(damaged).hexdigest()
        previous, head = head, Head(head.seq + 1, digest, _plausible_time(header, head.time))
        rescued.append(Transaction(head, previous.hash, list(proven), list(proven.values())))
    return rescued


def _body_end(candidate: bytes, digests: set[str]) -> int:
    """The length of the body that `candidate` begins with, if it has one of these digests; else 0."""
    end = len(candidate)
    for _ in range(4):  # The separator after it may be damaged, or be the end of the line.
        end = candidate.rfind(b"}", 0, end)
        if sha256(candidate[: end + 1]).hexdigest() in digests:
            return end + 1
    return 0


def _proven(candidate: bytes, listed: set[str]) -> tuple[str, Body] | None:
    stored = candidate[: _body_end(candidate, listed)]
    try:
        return sha256(stored).hexdigest(), json.loads(stored.decode())
    except (ValueError, RecursionError):
        return None


def _plausible_time(header: bytes, after: int) -> int:
    """The line's own time if its hash vouches for it. A damaged digit must not push the archive's clock ahead."""
    found = re.search(rb'"time":"([-0-9T:.]{26}Z)"', header)
    if found and _header_holds(_OPENING + header.partition(b"\t")[0]):
        try:
            return max(unstamp(found[1].decode()), after + 1)
        except ValueError:
            pass
    return after + 1


def blank(line: bytes, digests: set[str]) -> bytes:
    """The line with the bodies of these digests forgotten, and no other byte changed. It may be a damaged one."""
    header, *candidates = line.split(_BODY)
    pieces = [header]
    for candidate in (_BODY + candidate for candidate in candidates):
        # Where lines have run together, `salvage` stops at the next one. Whatever it can find must be found here.
        end = _body_end(candidate, digests) or _body_end(candidate.partition(_OPENING)[0], digests)
        pieces.append(BLANK + candidate[end:] if end else candidate)
    return b"".join(pieces)


def spelt(text: str) -> bytes:
    """How a string's contents stand in a line."""
    return on_one_line(json.dumps(text, ensure_ascii=False))[1:-1].encode()
