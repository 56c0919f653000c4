"""The first half of an import: each message masked, gated, identified and checked against what is known."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from pu.importers.formats.registry import FORMATS
from pu.importers.message import Message, Notice, Reading, Skipped
from pu.importers.readers.source import Source
from pu.model import limits
from pu.model.errors import PuError
from pu.model.message_identity import hook_identity, identity, with_occurrence
from pu.store import location
from pu.store.import_state import Known

# The number of its file, its identity, its words, its fields in the ledger, and anything else that writing it needs.
# Only plain values, so that rows can wait in a temporary file.
Row = tuple[int, bytes, bytes, dict[str, Any], dict[str, Any] | None]


class Choices(NamedTuple):
    everything: bool = False  # Pass over the capture gate and the excluded folders.
    mask: bool = True
    keep_original: bool = False
    private: bool = False
    dry_run: bool = False


class File:
    """One file of an import, and what came of it."""

    def __init__(self, reading: Reading) -> None:
        self.source, self.format = reading.source, reading.format
        self.name = reading.path or reading.source.name
        self.is_member = reading.path is not None
        self.messages = 0
        self.masked = 0
        self.reasons: Counter[str] = Counter()
        self.notices: list[str] = []
        self.attachments: list[Source] = []


class _Gate:
    """What of a coding transcript is personal. An assistant's reply is kept only with the prompt that it answers."""

    def __init__(self) -> None:
        self._excluded = location.excluded_folders()
        self._folders: dict[str, bool] = {}
        self._projects: dict[str | None, str] = {}  # Where each session began.
        self._answering: set[str | None] = set()

    def _is_excluded(self, folder: str) -> bool:
        if folder not in self._folders:
            self._folders[folder] = location.is_within(folder, self._excluded)
        return self._folders[folder]

    def judge(self, message: Message) -> tuple[str | None, str | None]:
        """The reason to skip it, or its tier."""
        from pu.text.gate.rules import judge

        if message.folder:
            self._projects.setdefault(message.session, message.folder)
        # An agent may leave its project's folder, and is still in that project.
        if any(map(self._is_excluded, filter(None, (message.folder, self._projects.get(message.session))))):
            if message.role == "user":
                self._answering.discard(message.session)
            return "in an excluded folder", None
        tier = judge(message.text).tier if message.role == "user" or message.session in self._answering else "skip"
        if message.role == "user":
            (self._answering.discard if tier == "skip" else self._answering.add)(message.session)
        return ("not personal", None) if tier == "skip" else (None, tier if message.role == "user" else None)


def rows(number: int, file: File, reading: Reading, choices: Choices, known: Known) -> Iterator[Row]:
    """The messages of one file that the archive lacks. The rest are counted in `file`."""
    format = FORMATS.get(reading.format)
    masks, gated, edited = (format.masked, format.gated, format.edited) if format else (False, False, False)
    gate = _Gate() if gated and not choices.everything else None
    if masks:
        from pu.text.masking import mask
    occurrences: Counter[bytes] = Counter()

    def counted(found: bytes) -> bytes:
        occurrences[found] += 1
        return with_occurrence(found, occurrences[found])

    for item in reading.items:
        if isinstance(item, Skipped):
            file.reasons[item.reason] += 1
            continue
        if isinstance(item, Notice):
            file.notices.append(item.text)
            continue
        file.messages += 1
        # Identity is always taken from the masked words, so that it tells nothing of a secret.
        safe = mask(item.text) if masks else item.text
        data = safe.encode()
        found = identity(reading.format, item.session, item.ref, item.speaker, item.at, data)
        found = counted(found) if item.ref is None else found
        fields: dict[str, Any] = {"role": item.role, "at": item.at and item.at.encode(), "session": item.session}
        fields |= {"speaker": item.speaker, "ref": item.ref}
        extra: dict[str, Any] | None = {"edited": True} if edited and item.ref else None
        if safe is not item.text and safe != item.text:
            fields["masked"] = choices.mask
            data = data if choices.mask else item.text.encode()
        if item.card:
            extra = (extra or {}) | {"card": (item.card.name, item.card.aliases, item.card.fields)}
        if item.exact:
            fields, data, extra = _exact(file, *item.exact)
            found = bytes.fromhex(fields.get("identity") or fields["id"])
        reason = known.reason_to_skip(found) or ("over the limit for a text" if len(data) > limits.TEXT_BYTES else None)
        if (
            gated
            and item.role == "user"
            and (by_hook := known.reason_to_skip(counted(hook_identity(item.session, safe))))
        ):
            reason = reason or by_hook.replace("already imported", "already captured")
        if gate:
            unwanted, fields["tier"] = gate.judge(item)
            reason = reason or unwanted
        if reason:
            file.reasons[reason] += 1
        else:
            file.masked += bool(fields.get("masked")) and masks
            yield number, found, data, {name: value for name, value in fields.items() if value}, extra


def _exact(file: File, fields: dict[str, Any], content: bytes | Source) -> tuple[dict[str, Any], bytes, dict[str, Any]]:
    if isinstance(content, bytes):
        return fields, content, {"exact": True}
    if content.size > limits.ATTACHMENT_BYTES:
        raise PuError("over-limit", f"{content.name} is over the limit for an attachment, 2 GiB.", "Take it away.")
    file.attachments.append(content)
    return fields, b"", {"exact": True, "attachment": len(file.attachments) - 1}
