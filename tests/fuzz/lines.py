"""The bytes of a ledger segment: decoding, salvage, blanking and the walk over its lines."""

import io
import json
from hashlib import sha256

from pu.model.errors import StorageError
from pu.store import ledger, lines

BODIES = [{"type": "capture", "id": "a", "text": 'tab\t"quote" 字\u2028'}, {"type": "link", "entities": [{"a": 1}]}]


def seeds():
    first, head = lines.encode(1, 10**15, lines.Head().hash, BODIES)
    second, head = lines.encode(2, head.time + 1, head.hash, BODIES[:1])
    third, _ = lines.encode(3, head.time + 1, head.hash, BODIES[1:])
    blanked = lines.blank(first, set(lines.decode(first).digests[:1]))
    return [first, blanked + second, first + second + third, first[:-1] + b" " + second + third[:-9]]


def check(data):
    check_written(data.decode(errors="ignore"))
    try:
        entries = list(ledger.entries(io.BytesIO(data), lines.Head(), last=len(data) % 2 == 0))
    except StorageError as error:
        assert error.code == "unknown-format"
        return
    read = b"".join(entry.raw for entry in entries)
    assert data.startswith(read) and b"\n" not in data[len(read) :]
    numbers = [transaction.head.seq for entry in entries for transaction in entry.transactions]
    assert numbers == sorted(set(numbers))
    for entry in entries:
        assert lines.blank(entry.raw, set()) == entry.raw
        for found in entry.transactions:
            # No mutation can forge a hash, so any other body was invented by the reader.
            assert all(body is None or body in BODIES for body in found.bodies)
            left = lines.salvage(lines.blank(entry.raw, set(found.digests)), lines.Head())
            assert not {digest for other in left for digest in other.digests} & set(found.digests)
            if not entry.problem and None not in found.bodies:
                assert lines.encode(found.head.seq, found.head.time, found.prev, found.bodies)[0] == entry.raw


def check_written(text):
    """Whatever a record says, its line reads back, and one changed byte costs no more than one body."""
    bodies = [{"type": "claim", "value": text, text: [text]}, *BODIES]
    line, head = lines.encode(1, 10**15, lines.Head().hash, bodies)
    found = lines.decode(line)
    assert (found.head, found.bodies, json.loads(line)["records"]) == (head, bodies, bodies)
    assert lines.decode(lines.blank(line, {found.digests[0]})) == found._replace(bodies=[None, *BODIES])
    place = int(sha256(line).hexdigest(), 16) % len(line)
    damaged = line[:place] + bytes([line[place] ^ 1]) + line[place + 1 :]
    assert lines.decode(damaged) is None
    rescued = [body for transaction in lines.salvage(damaged, lines.Head()) for body in transaction.bodies]
    assert all(body in bodies for body in rescued) and len(rescued) >= len(bodies) - 1
