"""Errors. Scripts match the code and read the facts; people read the cause and the next step."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pu.model.messages import Message, worded

if TYPE_CHECKING:
    from pu.model.error_codes import ErrorCode
    from pu.model.messages import Reader


class PuError(Exception):
    """A request that was refused or failed. Unless it says otherwise, nothing was written.

    `facts` are the values that the error is about, such as the name that was not found. They include those of a
    `cause` or `hint` that is a `Message`.
    """

    exit_status = 1

    def __init__(self, code: ErrorCode, cause: str, hint: str = "", **facts: object) -> None:
        super().__init__(code, cause, hint)
        self.code = code
        self.cause = cause
        self.hint = hint
        self.facts: dict[str, object] = {}
        for part in (cause, hint):
            if isinstance(part, Message):
                self.facts.update(part.facts)
        self.facts.update(facts)

    def worded(self, reader: Reader) -> str:
        """The cause and the next step, in terms of what this reader can do: flags, tools or buttons."""
        return f"{worded(self.cause, reader)} {worded(self.hint, reader)}".rstrip()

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
