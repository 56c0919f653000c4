"""Chats whose session is their name, and which an earlier export called something else, as when a friend is renamed.

One person may send the same words to two chats at once. So a former name needs several messages, of several speakers.
"""

from collections.abc import Iterable, Iterator

from pu.importers.pipeline.renamed_speakers import CONCLUSIVE_TEXTS, MIN_AGREEMENT, is_known, sample_of
from pu.importers.reader_types import EarlierReading, ImportedMessage, Item, Notice
from pu.model.errors import quoted
from pu.store.import_state import KnownMessages
from pu.store.index.capture_queries import CaptureFilter
from pu.store.index.view import View
from pu.store.store import Store


def with_former_chats(items: Iterable[Item], format: str, store: Store, known: KnownMessages) -> Iterator[Item]:
    """The items of one file, where each message of a renamed chat has an earlier reading under each former name."""
    items = list(items)
    chats: dict[str, list[ImportedMessage]] = {}
    for item in items:
        if isinstance(item, ImportedMessage) and item.session:
            chats.setdefault(item.session, []).append(item)
    unknown = {
        session: [message for message in sample_of(messages) if not is_known(known, format, message)]
        for session, messages in chats.items()
    }
    candidates = store.read(lambda view: {session: _sessions_at(view, said) for session, said in unknown.items()})
    former_sessions: dict[str | None, list[str]] = {}
    for session, others in candidates.items():
        for other in sorted(others - chats.keys()):
            if _was_held_in(other, chats[session], format, known):
                former_sessions.setdefault(session, []).append(other)
                yield Notice(f"The chat {quoted(_name(session))} was {quoted(_name(other))} in an earlier import.")
    for item in items:
        if isinstance(item, ImportedMessage) and item.session in former_sessions:
            forms = (form for former in former_sessions[item.session] for form in _forms_in(former, item))
            item = item._replace(earlier=(*item.earlier, *(EarlierReading(format, form) for form in forms)))
        yield item


def _sessions_at(view: View, messages: list[ImportedMessage]) -> set[str]:
    """The sessions in which something was said at the very time of one of these messages."""
    moments = (CaptureFilter(said=(message.at.first, message.at.first + 1)) for message in messages if message.at)
    return {found.session for moment in moments for found in view.find_captures(moment, text=False) if found.session}


def _was_held_in(former: str, messages: list[ImportedMessage], format: str, known: KnownMessages) -> bool:
    matches = {
        index: message
        for index, message in enumerate(messages)
        if any(is_known(known, format, form) for form in _forms_in(former, message))
    }
    return (
        len({message.text for message in matches.values()}) >= CONCLUSIVE_TEXTS
        and len({message.speaker for message in matches.values()}) > 1
        and len(matches) >= MIN_AGREEMENT * (max(matches) - min(matches) + 1)
    )


def _forms_in(former: str, message: ImportedMessage) -> Iterator[ImportedMessage]:
    """The message as an export of the former session gave it. A chat of two is named after the other person."""
    yield message._replace(session=former)
    if message.session and message.speaker == _name(message.session):
        yield message._replace(session=former, speaker=_name(former))


def _name(session: str) -> str:
    return session.partition(":")[2]
