"""From the emails of one file to messages: each holds what its sender typed, and the rest is counted."""

from __future__ import annotations

from collections.abc import Iterator

from pu.importers.formats.mail import folders, mbox, quotes
from pu.importers.formats.mail.body import UNKNOWN_ENCODING, Body, UnreadableBody
from pu.importers.formats.mail.headers import Headers
from pu.importers.formats.mail.owner import Owner
from pu.importers.formats.mail.patterns import pattern
from pu.importers.reader_types import Item, Notice, ReadOptions, Skipped
from pu.importers.readers.sanitize import MALFORMED, clean_message
from pu.importers.readers.source import Source
from pu.model.errors import PuError, quoted
from pu.model.messages import Message
from pu.model.vocabulary import Role

_REPLY_PREFIX = pattern("reply prefix", r"(?:\[[^\]]*\]\s*)?\[?%s\s*(?:\[\d+\])?[:：]")
_UNKNOWN_SPEAKER = "unknown"


def read_messages(source: Source, options: ReadOptions) -> Iterator[Item]:
    """The file is read twice: for its headers, which show who the owner is, and then for its text."""
    is_mbox = mbox.is_mbox(source)
    folder_kinds = folders.folder_kinds(source.name, is_mbox)
    owner = Owner(source.name, options, is_sent_folder=is_mbox and "sent" in folder_kinds)
    yield from _survey(source, options, folder_kinds, owner)
    notices: dict[Notice, None] = {}
    for mail in mbox.emails(source):
        for item in _items(mail, options, folder_kinds, owner):
            if isinstance(item, Notice):
                notices[item] = None
            else:
                yield item
    yield from notices


def _survey(source: Source, options: ReadOptions, folder_kinds: set[str], owner: Owner) -> Iterator[Notice]:
    has_mail = has_labels = knows_a_label = False
    for mail in mbox.emails(source):
        headers = Headers(mbox.header_block(mail), mail, options.encoding)
        kinds = folders.label_kinds(headers)
        is_wanted = not _unwanted(kinds | folder_kinds)
        has_mail = has_mail or any(headers.sender) or not is_wanted
        has_labels = has_labels or "x-gmail-labels" in headers
        knows_a_label = knows_a_label or bool(kinds)
        if is_wanted and headers.sender.address:
            owner.note(headers, kinds)
    if not has_mail:
        cause = f"{source.name} holds no email with a sender."
        raise PuError("bad-format", cause, Message("importers.not-mail"), path=source.name)
    if has_labels and not knows_a_label:
        yield Notice(
            f"None of the labels in {source.name} is known, so drafts, spam and trash could not be told from the rest. "
            "If it has any, undo this import, set Google Takeout to English and export again."
        )
    yield from owner.decide()


def _unwanted(kinds: set[str]) -> Skipped | None:
    return next((Skipped(kind) for kind in folders.UNWANTED if kind in kinds), None)


def _items(mail: bytearray, options: ReadOptions, folder_kinds: set[str], owner: Owner) -> Iterator[Item]:
    headers = Headers(mbox.header_block(mail), mail, options.encoding)
    kinds = folders.label_kinds(headers)
    if unwanted := _unwanted(kinds | folder_kinds):
        yield unwanted
        return
    is_automatic = folders.is_automatic(headers)
    is_own = owner.wrote(headers, kinds) and not is_automatic
    if not options.everything and not is_own and (is_automatic or folders.is_sent_to_many(headers, kinds)):
        yield from (Skipped("bulk mail"), Notice(Message("importers.mail-bulk-left-out")))
        return
    try:
        body = Body(mail, options.encoding)
    except UnreadableBody as error:
        yield Skipped(str(error))
        if str(error) == UNKNOWN_ENCODING:
            yield Notice(Message("importers.mail-unknown-encoding"))
        return
    except (PuError, RecursionError, ValueError, TypeError):  # From malformed HTML, parameters or nesting.
        yield MALFORMED
        return
    if len(mail) > mbox.MAIL_BYTES:
        limit = f"{mbox.MAIL_BYTES >> 20} MiB"
        yield Notice(
            f"An email is over {limit}, and any text after that was not read: {quoted(headers.text('subject'))}."
        )
    yield from [Skipped("attachment")] * body.attachments
    yield from _messages(headers, body.text, "user" if is_own else "other")


def _messages(headers: Headers, text: str, role: Role) -> Iterator[Item]:
    subject = headers.text("subject")
    is_reply = "in-reply-to" in headers or "references" in headers or bool(_REPLY_PREFIX.match(subject))
    parts = quotes.split(text, is_reply)
    at, ref, thread = headers.date(), headers.message_id(), headers.thread()
    session = f"mail:{thread}" if thread else None

    def message(words: str, speaker: str, role: Role) -> Item:
        return clean_message(words, at, ref=ref, session=session, speaker=speaker, role=role, title=subject)

    sender = headers.sender.name or headers.sender.address or _UNKNOWN_SPEAKER
    if parts.own:
        yield message(parts.own, sender, role)
    elif not parts.has_quotation:
        # A note to oneself is often all subject. The subject of a reply or a forward is someone else's words.
        yield message("" if is_reply else subject, sender, role)
    if parts.mixed:
        yield message(parts.mixed, _UNKNOWN_SPEAKER, "other")
    elif parts.has_quotation:
        yield Skipped("quoted or forwarded text")
