"""Which senders of a mailbox are the owner."""

from __future__ import annotations

from collections import Counter

from pu.importers.formats.mail import folders
from pu.importers.formats.mail.headers import Headers, Person
from pu.importers.formats.shared.owner import list_speakers, owner_names, speaker_key
from pu.importers.reader_types import Notice, ReadOptions
from pu.model.errors import quoted
from pu.model.messages import Message

_ADDRESS_SEPARATORS = str.maketrans(",;<>", "    ")  # `me` may list several addresses, or be "Name <address>".


class Owner:
    """Shown every email of one file with `note`, and then told to `decide`, it can say which are the owner's."""

    def __init__(self, path: str, options: ReadOptions, is_sent_folder: bool) -> None:
        self._path = path
        self._options = options
        self._me = speaker_key(options.me or "")
        self._is_sent_folder = is_sent_folder
        self._senders: Counter[str] = Counter()
        self._labelled_sent: set[str] = set()  # The addresses of mail with Gmail's Sent label.
        self._named: set[str] = set()  # The addresses of the senders whom `me` names.
        self._me_is_recipient = False
        self._addresses: set[str] = set()
        self._trusts_label = False

    def note(self, headers: Headers, kinds: set[str]) -> None:
        address = headers.sender.address
        self._senders[address] += 1
        if "sent" in kinds:
            self._labelled_sent.add(address)
        if not self._me:
            return
        # Services write in their users' names. A discussion list, which has List-Post, leaves the sender as it is.
        is_mailshot = folders.is_sent_to_many(headers, kinds) and "list-post" not in headers
        is_personal = not is_mailshot and not folders.is_automatic(headers)
        if self._is_me(headers.sender if is_personal else Person("", address)):
            self._named.add(address)
        if not self._named and not self._me_is_recipient:
            self._me_is_recipient = any(map(self._is_me, headers.recipients()))

    def decide(self) -> list[Notice]:
        """Settle who the owner is. Returns what the person should know of that."""
        if self._me:
            return self._decide_by_name()
        self._trusts_label = True
        # Anyone's mail can be dragged into a Sent folder, so the folder proves nothing once it has two senders.
        if self._is_sent_folder and len(self._senders) == 1:
            self._addresses = set(self._senders)
        if self._addresses or self._labelled_sent or not self._senders:
            return []
        return [Notice(Message("importers.mail-owner-not-named"))]

    def wrote(self, headers: Headers, kinds: set[str]) -> bool:
        return headers.sender.address in self._addresses or (self._trusts_label and "sent" in kinds)

    def _decide_by_name(self) -> list[Notice]:
        if not self._named and not self._me_is_recipient:
            # This refuses a name that is in no file of the import. One email without it needs no notice.
            owner_names(self._path, self._options, self._senders.elements())
        elif self._options.owner_search:
            self._options.owner_search.found = True
        confirmed = self._named & self._labelled_sent
        self._trusts_label = bool(confirmed)  # The mailbox is the owner's, and so are its other sending addresses.
        self._addresses = confirmed or self._named
        if self._labelled_sent and not confirmed:
            listed = list_speakers(sorted(self._labelled_sent))
            return [Notice(Message("importers.mail-of-another", path=self._path, addresses=listed))]
        if len(self._named) > 1 and not confirmed:
            me, listed = quoted(self._options.me or ""), list_speakers(sorted(self._named))
            return [Notice(Message("importers.mail-name-has-addresses", me=me, addresses=listed))]
        return []

    def _is_me(self, person: Person) -> bool:
        if "@" in self._me:
            return person.address in (self._options.me or "").lower().translate(_ADDRESS_SEPARATORS).split()
        return speaker_key(person.name) == self._me
