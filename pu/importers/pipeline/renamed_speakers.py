"""Speakers whom an earlier export of the same chat called something else, as when a number is saved as a contact.

A message with no id is known by its speaker, so it would be imported again. Yet two people do say "Happy new year" in
the same minute, and taking one for the other would lose words. So a former name needs evidence.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from pu.importers.formats.shared.owner import is_phone_number, speaker_key
from pu.importers.reader_types import EarlierReading, ImportedMessage, Item, Notice
from pu.model.errors import quoted
from pu.model.message_identity import identity, with_occurrence
from pu.store.import_state import KnownMessages
from pu.store.index.capture_queries import CaptureFilter
from pu.store.store import Store
from pu.text.masking import mask

_SAMPLES = 12  # So many of a speaker's messages are looked up, evenly spread, with the first and the last.
CONCLUSIVE_TEXTS = 3  # Two people do not say so many different things at the same times.
MIN_AGREEMENT = 0.8  # Of a speaker's messages from the first match to the last. The rest may have been edited.


def with_former_names(items: Iterable[Item], format: str, store: Store, known: KnownMessages) -> Iterator[Item]:
    """The items of one chat, where each message of a renamed speaker has an earlier reading under each former name."""
    items = list(items)
    former_names = _Search(format, store, known, items).former_names()
    for name, names in former_names.items():
        former = " and ".join(map(quoted, names))
        yield Notice(f"{quoted(name)} was {former} in an earlier import. Those messages keep that name.")
    for item in items:
        if isinstance(item, ImportedMessage) and item.speaker in former_names:
            readings = [EarlierReading(format, item._replace(speaker=name)) for name in former_names[item.speaker]]
            item = item._replace(earlier=(*item.earlier, *readings))
        yield item


def sample_of(messages: list[ImportedMessage]) -> list[ImportedMessage]:
    return [*messages[:: max(1, len(messages) // _SAMPLES)], messages[-1]]


def is_known(known: KnownMessages, format: str, message: ImportedMessage) -> bool:
    """Whether the archive holds or has forgotten a message that has no id."""
    shared = identity(format, message.session, None, message.speaker, message.at, mask(message.text).encode())
    return known.reason_to_skip(with_occurrence(shared, 1)) is not None


class _Search:
    """Compares the messages of one chat with those that the archive holds or has forgotten."""

    def __init__(self, format: str, store: Store, known: KnownMessages, items: list[Item]) -> None:
        self._format = format
        self._store = store
        self._known = known
        self._speakers_in = cache(self._stored_speakers)
        self._by_speaker: dict[str, list[ImportedMessage]] = {}
        for item in items:
            if isinstance(item, ImportedMessage) and item.speaker and item.at and item.ref is None:
                self._by_speaker.setdefault(item.speaker, []).append(item)

    def former_names(self) -> dict[str, list[str]]:
        found = {}
        for name, messages in self._by_speaker.items():
            if former := [other for other in self._candidates(messages) if self._was_called(name, other)]:
                found[name] = former
        return found

    def _candidates(self, messages: list[ImportedMessage]) -> list[str]:
        """The names that are not in this chat, and under which the archive has one of a sample of these messages."""
        names = {
            name
            for message in sample_of(messages)
            if not self._is_known(message, message.speaker)
            for name in self._speakers_in(message.session)
            if name not in self._by_speaker and self._is_known(message, name)
        }
        return sorted(names)

    def _was_called(self, name: str, former: str) -> bool:
        messages = self._by_speaker[name]
        matches = [index for index, message in enumerate(messages) if self._is_known(message, former)]
        if len(matches) < MIN_AGREEMENT * (matches[-1] - matches[0] + 1):
            return False
        if len({messages[index].text for index in matches}) >= CONCLUSIVE_TEXTS:
            return True
        return _may_be_one_person(name, former) and self._was_imported_before()

    def _was_imported_before(self) -> bool:
        """Whether some message of this chat is known as it stands."""
        return any(self._is_known(message, name) for name, said in self._by_speaker.items() for message in said)

    def _is_known(self, message: ImportedMessage, speaker: str | None) -> bool:
        return is_known(self._known, self._format, message._replace(speaker=speaker))

    def _stored_speakers(self, session: str | None) -> set[str]:
        wanted = CaptureFilter(session=session)
        return self._store.read(
            lambda view: {capture.speaker for capture in view.find_captures(wanted, text=False) if capture.speaker}
        )


def _may_be_one_person(name: str, other: str) -> bool:
    """Whether one is a number and the other a name, or they are names with a word in common."""
    if is_phone_number(name) or is_phone_number(other):
        return is_phone_number(name) != is_phone_number(other) or speaker_key(name) == speaker_key(other)
    return not set(speaker_key(name).split()).isdisjoint(speaker_key(other).split())
