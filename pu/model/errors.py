"""Errors. Scripts match the code; people read the cause and the next step."""

from __future__ import annotations


class PuError(Exception):
    """A request that was refused or failed. Unless it says otherwise, nothing was written."""

    exit_status = 1

    def __init__(self, code: str, cause: str, hint: str = "") -> None:
        super().__init__(code, cause, hint)
        self.code = code
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".rstrip()


class UsageError(PuError):
    """The request itself is malformed: a bad flag, date or number."""

    exit_status = 2


class NotFoundError(PuError):
    """The record, entity, file or archive that was named does not exist."""


class StorageError(PuError):
    """The disk refused, the archive is busy, or stored bytes are damaged."""


def quoted(value: object, width: int = 60) -> str:
    """A user's value as it appears inside a one-line message."""
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 1] + "…")
