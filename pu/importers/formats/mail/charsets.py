"""The text of an email's bytes, whose declared charset may be missing, wrong or unknown."""

from __future__ import annotations

from contextlib import suppress

from pu.derive.attachments.documents import codecs_of, decode
from pu.model.errors import PuError


def decoded(data: bytes, declared: str | None, named: str | None) -> str | None:
    """By the email's charset, or else the one that the person `named`, or else by content. None if nothing fits."""
    for charset in dict.fromkeys([declared or named, named, None]):
        with suppress(PuError):
            return decode(data, charset)
    if declared:
        with suppress(LookupError, ValueError):  # A few damaged bytes are not worth the rest of the email.
            return data.decode(codecs_of(declared)[0], "replace")
    return None
