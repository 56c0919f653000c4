"""Damage to an archive, as a failing disk would do it."""

from pathlib import Path


def damage(archive, capture):
    """Change the first byte of a capture in its blob."""
    (blob,) = Path(archive.path, "sources").rglob(capture.blob)
    data = bytearray(blob.read_bytes())
    data[capture.start] ^= 1
    blob.chmod(0o600)
    blob.write_bytes(data)
