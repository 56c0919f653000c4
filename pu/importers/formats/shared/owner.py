"""Which speaker is the owner, in a chat that does not say."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from pu.importers.reader_types import Notice, ReadOptions
from pu.model.errors import UsageError, quoted
from pu.model.messages import Message
from pu.model.names import name_key

_SPEAKERS_SHOWN = 12


def owner_names(name: str, options: ReadOptions, speakers: Iterable[str]) -> tuple[set[str], list[Notice]]:
    """The spellings of `options.me` among the speakers of the file `name`. If there is none, a notice that says so."""
    counts = Counter(speakers)
    if not counts:
        return set(), []
    me, search = options.me, options.owner_search
    listed = list_speakers([speaker for speaker, _ in counts.most_common()])
    if me is None or not me.strip():
        return set(), [Notice(Message("importers.owner-not-named", path=name, speakers=listed))]
    spellings = {speaker for speaker in counts if speaker_key(speaker) == speaker_key(me)}
    if spellings:
        if search:
            search.found = True
        return spellings, []
    cause = f"Nobody in {name} is called {quoted(me)}."
    hint = Message("importers.choose-a-speaker", speakers=listed)
    error = UsageError("unknown-speaker", cause, hint, path=name, name=me)
    if search is None:
        raise error
    # Another chat of this import may have the name, so the error waits until all have been read.
    search.first_error = search.first_error or error
    advice = f"If you are one of {listed}, undo this import and bring that chat in by itself."
    return set(), [Notice(f"{cause} No message there is credited to you. {advice}")]


def list_speakers(speakers: list[str]) -> str:
    more = f" and {len(speakers) - _SPEAKERS_SHOWN} more" if len(speakers) > _SPEAKERS_SHOWN else ""
    return ", ".join(quoted(speaker, 40) for speaker in speakers[:_SPEAKERS_SHOWN]) + more


def speaker_key(name: str) -> str:
    """What the spellings of one name or phone number share."""
    key = name_key(name)
    return re.sub(r"\D", "", key) if is_phone_number(key) else key


def is_phone_number(name: str) -> bool:
    return bool(re.fullmatch(r"\+?[\d ().‐-]{6,}", name))
