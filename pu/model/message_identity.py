"""Identities: the fingerprints by which an import or the hook knows a message that the archive has met before."""

from pu.model.hashing import sha256
from pu.model.time import When

_IDENTITY_BYTES = 16


def identity(
    format: str, session: str | None, ref: str | None, speaker: str | None, at: When | None, data: bytes
) -> bytes:
    """Fingerprint a message by its format, session, ref and words. With no ref, its speaker and date are used."""
    if ref is not None:
        parts = [format, session or "", ref]
    elif at is None:
        parts = [format, session or "", speaker or "", ""]
    else:
        # A time that came without a zone is compared as written, wherever the importing computer is.
        said = at.iso() if at.zoned else at.start.replace(tzinfo=None).isoformat()
        parts = [format, session or "", speaker or "", said]
    # Each part carries its length, so that no two lists of parts give the same text.
    prefix = "".join([f"{len(part)}:{part}," for part in parts])
    return sha256(prefix.encode() + b";" + data).digest()[:_IDENTITY_BYTES]


def with_occurrence(shared_identity: bytes, occurrence: int) -> bytes:
    """Tell apart messages that have no ref and are otherwise the same, by numbering them from 1."""
    return sha256(b"%s%d" % (shared_identity, occurrence)).digest()[:_IDENTITY_BYTES]


def hook_identity(session: str | None, text: str) -> bytes:
    """Fingerprint a prompt by session and text, so that importing the transcript later skips what the hook captured.

    A session may repeat a prompt, so both number the result with `with_occurrence`.
    """
    words = text.replace("\r\n", "\n").strip().encode()
    return identity("hook", session, ref=None, speaker=None, at=None, data=words)


def tombstone_digest(pepper: str, identity_hex: str) -> str:
    """An identity as a tombstone keeps it: enough to stop a re-import, and no use for looking the words up."""
    return sha256((pepper + identity_hex).encode()).hexdigest()[:32]
