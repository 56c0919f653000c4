"""One import. Everything is read and checked first, so that a bad row is found before anything is written."""

import marshal
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import IO, NamedTuple

from pu.importers.message import ReadOptions, RollCall
from pu.importers.pipeline import detect
from pu.importers.pipeline.prepare import Choices, File, Row, rows
from pu.importers.pipeline.write import Batch, groups
from pu.importers.readers.source import Source, file_source
from pu.model.errors import PuError
from pu.store import platform
from pu.store.store import Store

Progress = Callable[[int, int | None], None]  # Messages done, and of how many; None while files are being read.

_TURN, _TURN_BYTES = 8192, 4 << 20  # Written under one hold of the lock, with one commit of the index.
_NAMED = 5


class Imported(NamedTuple):
    batch: str | None  # None if nothing was added.
    added: int
    skipped: int
    reasons: dict[str, int]  # Why messages were skipped.
    dry_run: bool
    formats: list[str]
    masked: int  # Messages in which a secret was masked.
    claims: int  # Made from contact cards.
    proposed: int  # Of those, how many wait for the person.
    notices: list[str]


def _zip(target: str | Source) -> Source | None:
    if isinstance(target, str) and not os.path.isfile(target):
        return None
    source = file_source(target) if isinstance(target, str) else target
    with source.open() as stream:
        return source if stream.read(4) == b"PK\3\4" else None


def _why_nothing(target: str | Source, found: list[File]) -> str:
    name = target if isinstance(target, str) else target.name
    reasons = sum((file.reasons for file in found), Counter[str]())
    why = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common(_NAMED))
    return f"{name} holds no messages" + (f": {why}." if why else ".")


def _read(batch: Batch, targets: Sequence[str | Source], format: str | None, options: ReadOptions) -> Iterator[Row]:
    batch.store.read(batch.known.refresh)
    options = options._replace(roll_call=(roll_call := RollCall()))
    for target in targets:
        first, container = len(batch.files), _zip(target)
        for number, reading in enumerate(detect.readings(target, format, options), first):
            batch.files.append(File(reading))
            if container:
                batch.zips[number] = container
            yield from rows(number, batch.files[-1], reading, batch.choices, batch.known)
        if not any(file.messages for file in batch.files[first:]):
            batch.notices.append(_why_nothing(target, batch.files[first:]))
    roll_call.close()


def _write(batch: Batch, spool: IO[bytes], total: int, progress: Progress) -> None:
    done = 0
    while size := int.from_bytes(spool.read(8), "big"):
        turn = marshal.loads(spool.read(size))
        try:
            batch.take_turn(turn)
        except (PuError, KeyboardInterrupt) as error:
            if batch.choices.dry_run:
                raise
            landed = f"{batch.added:,} of {total:,} messages landed; importing again adds the rest."
            if isinstance(error, KeyboardInterrupt):
                raise KeyboardInterrupt(landed) from None
            raise type(error)(error.code, f"{error.cause} {landed}", error.hint) from error
        done += len(turn)
        progress(done, total)


def run(
    store: Store,
    targets: Sequence[str | Source],
    format: str | None,
    options: ReadOptions,
    choices: Choices,
    progress: Progress | None,
) -> Imported:
    """Import the messages that the archive lacks. If writing fails part-way, the error says how many landed."""
    progress = progress or (lambda done, total: None)
    with closing(Batch(store, choices)) as batch, tempfile.SpooledTemporaryFile(32 << 20) as spool:
        total = 0
        try:
            for group in groups(_read(batch, targets, format, options), _TURN, _TURN_BYTES):
                packed = marshal.dumps(group)
                spool.write(len(packed).to_bytes(8, "big") + packed)
                total += len(group)
                progress(total, None)
            spool.seek(0)
        except OSError as error:
            raise platform.refusal(error, "read the import through", tempfile.gettempdir()) from error
        _write(batch, spool, total, progress)
    reasons: Counter[str] = Counter()
    for file in batch.files:
        reasons.update(file.reasons)
    notices = [notice for file in batch.files for notice in file.notices] + batch.notices
    if reasons["not personal"] or reasons["in an excluded folder"]:
        notices.append("Coding transcripts pass the capture gate and the excluded folders; --all imports all of them.")
    return Imported(
        batch.body["id"] if batch.added and not choices.dry_run else None,
        batch.added,
        reasons.total(),
        dict(sorted(reasons.items())),
        choices.dry_run,
        list(dict.fromkeys(file.format for file in batch.files if file.messages)),
        sum(file.masked for file in batch.files),
        batch.claims.total(),
        batch.claims["PROPOSED"],
        list(dict.fromkeys(notices)),
    )
