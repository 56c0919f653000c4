"""When two messages are the same message."""

from hashlib import sha256

from pu.model.time import When


def identity(
    format: str, session: str | None, ref: str | None, speaker: str | None, at: When | None, data: bytes
) -> bytes:
    """Sixteen bytes that agree if format, session, ref and words do. With no ref, speaker and date stand in for it."""
    if ref is not None:
        parts = [format, session or "", ref]
    else:
        # A time that came without a zone is compared as written, wherever the importing computer is.
        said = "" if at is None else at.iso() if at.zoned else at.start.replace(tzinfo=None).isoformat()
        parts = [format, session or "", speaker or "", said]
    return sha256("".join([f"{len(part)}:{part}," for part in parts]).encode() + b";" + data).digest()[:16]


def with_occurrence(found: bytes, occurrence: int) -> bytes:
    """For messages with no ref: the identity of the first, second or later one that is the same in all else."""
    return sha256(b"%s%d" % (found, occurrence)).digest()[:16]


def hook_identity(session: str | None, text: str) -> bytes:
    """What the hook and a later import of the transcript both know of a prompt. Each `numbered`s it in its session."""
    return identity("hook", session, None, None, None, text.replace("\r\n", "\n").strip().encode())


def tombstone_digest(pepper: str, found: str) -> str:
    """An identity as a tombstone keeps it: enough to stop a re-import, and no use for looking the words up."""
    return sha256((pepper + found).encode()).hexdigest()[:32]
