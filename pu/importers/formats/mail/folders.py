"""Where an email was filed, and whether a person wrote it: sent, draft, spam, trash or bulk."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from pu.importers.formats.mail.headers import Headers
from pu.importers.formats.mail.patterns import pattern

UNWANTED = ("draft", "spam", "trash")
_KINDS = {kind: pattern(kind) for kind in (*UNWANTED, "sent", "promotions", "inbox")}
_AUTOMATIC_SENDER = pattern("automatic sender", "%s@")
_FOLDER_SUFFIX = re.compile(r"(?:-[0-9]+)?(?:\.partial)?(?:\.mbox|\.sbd)?$", re.IGNORECASE)
_LABEL = re.compile(r'(?:"[^"]*"|[^,])+')
_IMAP_PREFIX = re.compile(r"^\[[^\]]*\]/")  # As in [Imap]/Trash.
# Thunderbird leaves a deleted email in the file until the folder is compacted, with one of these bits set.
_DELETED_BITS = {"x-mozilla-status": 0x0008, "x-mozilla-status2": 0x0020_0000}


def folder_kinds(path: str, is_mbox: bool) -> set[str]:
    """The kinds of mail folder that a file is, or is in. A subfolder is only as unwanted as its parent, never sent."""
    *parents, name = re.split(r"[/\\]", path)
    if not is_mbox and parents[-1:] in (["cur"], ["new"]):  # A Maildir.
        parents.pop()
    if not is_mbox or name == "mbox":  # Apple Mail exports a folder as NAME.mbox/mbox.
        name = parents.pop() if parents else ""
    above = [parent for parent in parents if parent.endswith((".sbd", ".mbox"))]
    inherited = {_kind(_FOLDER_SUFFIX.sub("", parent)) for parent in above}.intersection(UNWANTED)
    return {kind for kind in (_kind(_FOLDER_SUFFIX.sub("", name)), *inherited) if kind}


def label_kinds(headers: Headers) -> set[str]:
    """The kinds of folder that the email's own headers put it in: Gmail's labels, and other programs' flags."""
    labels = _LABEL.findall(headers.text("x-gmail-labels"))
    kinds = {kind for label in labels if (kind := _kind(label))}
    flags = headers.raw("x-status")
    if "D" in flags or any(_hex(headers.raw(name)) & bit for name, bit in _DELETED_BITS.items()):
        kinds.add("trash")
    is_apple_draft = headers.raw("x-uniform-type-identifier") == "com.apple.mail-draft"
    if "T" in flags or "x-mozilla-draft-info" in headers or headers.raw("x-unsent") == "1" or is_apple_draft:
        kinds.add("draft")
    return kinds


def is_automatic(headers: Headers) -> bool:
    """Whether a program wrote it, even if in a person's name: a notification, a bounce or an absence reply."""
    return (
        headers.raw("auto-submitted").lower().startswith("auto")
        or "x-autoreply" in headers
        or headers.raw("content-type").lower().startswith("multipart/report")
        or bool(_AUTOMATIC_SENDER.match(headers.sender.address))
    )


def is_sent_to_many(headers: Headers, kinds: set[str]) -> bool:
    return (
        "list-id" in headers
        or "list-unsubscribe" in headers
        or headers.raw("precedence").lower() in ("bulk", "list", "junk")
        or headers.raw("x-spam-flag").lower() == "yes"
        or "promotions" in kinds
    )


@lru_cache
def _kind(name: str) -> str | None:
    name = unicodedata.normalize("NFC", _IMAP_PREFIX.sub("", name.strip('" ')))  # macOS decomposes file names.
    return next((kind for kind, names in _KINDS.items() if names.fullmatch(name)), None)


def _hex(value: str) -> int:
    return int(value, 16) if re.fullmatch("[0-9a-fA-F]+", value) else 0
