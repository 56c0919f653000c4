"""What an import read: its dates, its speakers, and who among them is taken for the owner."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pu.importers.formats.shared.owner import speaker_key
from pu.importers.reader_types import CaptureFields
from pu.model.time import When, decode_when
from pu.model.vocabulary import Role


class Speaker(NamedTuple):
    """Someone who speaks in an import. One whose role is "user" was taken for the owner."""

    name: str | None  # None where the file names nobody, as in a note.
    role: Role
    messages: int


class Account:
    """A tally of the messages of an import that the archive holds, or is about to."""

    def __init__(self) -> None:
        self.undated = 0
        # Both as the ledger writes a date, which sorts by the clock of whoever spoke.
        self._first: str | None = None
        self._last: str | None = None
        # By the number of the file, the speaker, the role, and whether that role is only presumed.
        self._counts: Counter[tuple[int, str | None, Role, bool]] = Counter()

    def count(self, file_number: int, fields: CaptureFields, role_presumed: bool) -> None:
        self._counts[file_number, fields.get("speaker"), fields["role"], role_presumed] += 1
        at = fields.get("at")
        if at is None:
            self.undated += 1
            return
        if self._first is None or at < self._first:
            self._first = at
        if self._last is None or at > self._last:
            self._last = at

    def dates(self) -> tuple[When | None, When | None]:
        """The earliest and the latest."""
        return decode_when(self._first), decode_when(self._last)

    def wrongly_presumed(self) -> set[tuple[int, str | None]]:
        """The file number and name of each speaker who was presumed to be the owner, but is one of several.

        A named speaker must be the only person in all the files that leave the owner open, since an export may have a
        file for each day. Rows that name nobody are the owner's notes, unless their file is a chat of several people.
        """
        presumed = {(file, name) for file, name, _, is_presumed in self._counts if is_presumed}
        people: dict[int, set[str | None]] = {file: set() for file, _ in presumed}
        for file, name, role, _ in self._counts:
            if file in people and role in ("user", "other"):
                people[file].add(name and speaker_key(name))
        several_in_all = len(set().union(*people.values())) > 1
        return {(file, name) for file, name in presumed if (several_in_all if name else len(people[file] - {None}) > 1)}

    def speakers(self) -> list[Speaker]:
        """Each with the role that is stored. Whoever said most comes first."""
        others = self.wrongly_presumed()
        totals: Counter[tuple[str | None, Role]] = Counter()
        for (file, name, role, is_presumed), count in self._counts.items():
            totals[name, "other" if is_presumed and (file, name) in others else role] += count
        return [Speaker(name, role, count) for (name, role), count in totals.most_common()]


def names_of(speakers: Iterable[Speaker], role: Role) -> list[str]:
    """The names in this role. A reader gives the role itself for a speaker who has none, and that is left out."""
    return [speaker.name for speaker in speakers if speaker.role == role and speaker.name and speaker.name != role]
