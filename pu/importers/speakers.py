"""Which speaker is the owner, in a chat that does not say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from pu.importers.message import Notice
from pu.model.errors import UsageError, quoted
from pu.model.names import name_key

_SHOWN = 12


def owner_names(name: str, me: str | None, speakers: Iterable[str]) -> tuple[set[str], list[Notice]]:
    """The spellings of `me` among the speakers of the file `name`. With no `me`, nobody, and a notice that says so."""
    counts = Counter(speakers)
    if not counts:
        return set(), []
    listed = ", ".join(quoted(speaker, 40) for speaker, _ in counts.most_common(_SHOWN))
    if len(counts) > _SHOWN:
        listed += f" and {len(counts) - _SHOWN} more"
    if me is None or not me.strip():
        text = f"{name} does not say which speaker is you, so no message is credited to you."
        return set(), [Notice(f"{text} To credit yours, undo this import and pass --me with one of: {listed}.")]
    found = {speaker for speaker in counts if _key(speaker) == _key(me)}
    if not found:
        raise UsageError("unknown-speaker", f"Nobody in {name} is called {quoted(me)}.", f"Give --me one of: {listed}.")
    return found, []


def _key(name: str) -> str:
    key = name_key(name)
    return re.sub(r"\D", "", key) if re.fullmatch(r"\+?[\d ().‐-]{6,}", key) else key
