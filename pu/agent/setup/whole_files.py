"""The files that are pu's from the first line to the last: the skill, and the scripts that stand in for hooks."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from pu.model.hashing import sha256

SKILL_NOTE = "\n## This computer\n\nOn the command line, `pu` stands for:\n\n    "
SCRIPT_NOTE = "\n// How pu is started on this computer.\nconst HOOK_COMMAND = "
# The digest of the skill from the releases whose receipt did not yet list such digests.
_FIRST_SKILL_DIGEST = "46956b7242dc666abeaa55da081e261c8c5b8d2a0aceae37bec52e506462d672"


class WholeFile(NamedTuple):
    """A shipped text, followed by a note whose last line says how pu is started here.

    It has the three methods of the entries in `config_entries`.
    """

    kind: str  # "Skill" or "Hook script".
    text: str
    note: str
    command: str

    @property
    def digest(self) -> str:
        return _digest(self.text)

    def _command_in(self, text: str) -> str | None:
        """The line that set-up wrote to say how pu is started; None if set-up did not write this text."""
        _, found, rest = text.partition(self.note)
        return rest.partition("\n")[0] if found else None

    def is_edited(self, text: str, digests_written: Collection[str]) -> bool:
        """Whether this differs from every text that pu has shipped, in more than how pu is started."""
        body, _, rest = text.partition(self.note)
        is_shipped = _digest(body) in (self.digest, _FIRST_SKILL_DIGEST, *digests_written)
        return not is_shipped or rest != f"{self._command_in(text)}\n"

    def describe(self, text: str) -> list[str]:
        if not text:
            return []
        summary = f"{self.kind} of {len(text.splitlines())} lines"
        command = self._command_in(text)
        return [f"{summary}, to run: {command}" if command else summary]

    def add(self, text: str) -> str:
        return f"{self.text.rstrip()}\n{self.note}{self.command}\n"

    def remove(self, text: str, before: str) -> str:
        if self._command_in(text) is None:  # The person's own file.
            return text
        return before if self._command_in(before) is None else ""


def _digest(text: str) -> str:
    return sha256(text.rstrip().encode()).hexdigest()
