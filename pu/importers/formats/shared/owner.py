"""Which speaker is the owner, in a chat that does not say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from pu.importers.message import Notice, ReadOptions
from pu.model.errors import UsageError, quoted
from pu.model.names import name_key

_SHOWN = 12


def owner_names(name: str, options: ReadOptions, speakers: Iterable[str]) -> tuple[set[str], list[Notice]]:
    """The spellings of `me` among the speakers of the file `name`. If there is none, a notice that says so."""
    me, roll_call, counts = options.me, options.roll_call, Counter(speakers)
    if not counts:
        return set(), []
    listed = listing([speaker for speaker, _ in counts.most_common()])
    if me is None or not me.strip():
        text = f"{name} does not say which speaker is you, so no message is credited to you."
        return set(), [Notice(f"{text} To credit yours, undo this import and pass --me with one of: {listed}.")]
    found = {speaker for speaker in counts if speaker_key(speaker) == speaker_key(me)}
    if found:
        if roll_call:
            roll_call.answered = True
        return found, []
    miss = UsageError("unknown-speaker", f"Nobody in {name} is called {quoted(me)}.", f"Give --me one of: {listed}.")
    if roll_call is None:
        raise miss
    roll_call.first_miss = roll_call.first_miss or miss
    advice = f"If you are one of {listed}, undo this import and bring that chat in by itself."
    return set(), [Notice(f"{miss.cause} No message there is credited to you. {advice}")]


def listing(speakers: list[str]) -> str:
    more = f" and {len(speakers) - _SHOWN} more" if len(speakers) > _SHOWN else ""
    return ", ".join(quoted(speaker, 40) for speaker in speakers[:_SHOWN]) + more


def speaker_key(name: str) -> str:
    """What the spellings of one name or phone number share."""
    key = name_key(name)
    return re.sub(r"\D", "", key) if re.fullmatch(r"\+?[\d ().‐-]{6,}", key) else key
